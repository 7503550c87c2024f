// Package deploy checks the files that deploy pdp against the service and against the tools that read them.
package deploy

import (
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"go.yaml.in/yaml/v3"

	"pdp/internal/cli"
	"pdp/internal/testing/need"
	"pdp/internal/testing/pdptest"
)

func TestMain(m *testing.M) { pdptest.Main(m) }

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func read(t *testing.T, path string) string {
	t.Helper()
	content, err := os.ReadFile(path)
	must(t, err)
	return string(content)
}

// copyInto copies a file with each old text replaced by the new one that follows it.
func copyInto(t *testing.T, folder, path string, oldNew ...string) string {
	t.Helper()
	content := read(t, path)
	for pair := range slices.Chunk(oldNew, 2) {
		if !strings.Contains(content, pair[0]) {
			t.Fatalf("%s does not hold %q", path, pair[0])
		}
		content = strings.ReplaceAll(content, pair[0], pair[1])
	}
	path = filepath.Join(folder, filepath.Base(path))
	must(t, os.WriteFile(path, []byte(content), 0o644))
	return path
}

func TestEveryVariableExists(t *testing.T) {
	var help strings.Builder
	cli.Run(t.Context(), cli.Process{Args: []string{"serve", "--help"}, Env: func(string) (string, bool) { return "", false }, Stdout: &help, Stderr: &help})
	cli.Run(t.Context(), cli.Process{Args: []string{"mcp", "run", "--help"}, Env: func(string) (string, bool) { return "", false }, Stdout: &help, Stderr: &help})
	paths := []string{"../Dockerfile", "../docs/deploy.md"}
	must(t, filepath.WalkDir(".", func(path string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() && filepath.Ext(path) != ".go" && !strings.HasPrefix(entry.Name(), ".") {
			paths = append(paths, path)
		}
		return err
	}))
	for _, path := range paths {
		for _, name := range regexp.MustCompile(`\bPDP_\w+`).FindAllString(read(t, path), -1) {
			if !regexp.MustCompile(`\b` + name + `\b`).MatchString(help.String()) {
				t.Errorf("%s names %s, which neither pdp serve nor pdp mcp reads", path, name)
			}
		}
	}
}

func TestCompose(t *testing.T) {
	compose := need.Program(t, "docker-compose")
	config := func(secrets ...string) ([]byte, error) {
		// An empty file, in place of a .env that someone keeps here.
		empty := filepath.Join(t.TempDir(), "env")
		must(t, os.WriteFile(empty, nil, 0o600))
		command := exec.CommandContext(t.Context(), compose, "--env-file", empty, "config")
		command.Dir, command.Env = "compose", append([]string{"PATH=" + os.Getenv("PATH")}, secrets...)
		return command.CombinedOutput()
	}
	secrets := []string{"PDP_ADMIN_TOKEN=a-token-for-this-test", "POSTGRES_PASSWORD=a-password-for-this-test"}
	for i, secret := range secrets {
		name, _, _ := strings.Cut(secret, "=")
		if output, err := config(secrets[1-i]); err == nil || !strings.Contains(string(output), "set it in .env") {
			t.Errorf("without %s: %v\n%s", name, err, output)
		}
	}
	output, err := config(secrets...)
	if err != nil {
		t.Fatalf("%v\n%s", err, output)
	}
	var project struct {
		Services map[string]struct{ Environment map[string]string }
	}
	must(t, yaml.Unmarshal(output, &project))
	if password := project.Services["pdp"].Environment["PGPASSWORD"]; password == "" || password != project.Services["postgres"].Environment["POSTGRES_PASSWORD"] {
		t.Errorf("pdp does not get the database's password:\n%s", output)
	}
}
