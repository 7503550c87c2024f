package main

import (
	"os"
	"os/exec"
	"regexp"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"pdp/internal/hooks/sandbox"
	"pdp/internal/testing/need"
)

// TestMain puts this program on the PATH as "pdp".
func TestMain(m *testing.M) {
	sandbox.Child()
	testscript.Main(m, map[string]func(){"pdp": main})
}

// TestREADME starts the service as the README says, runs its console blocks in
// one shell, and compares the output. There, "…" stands for any text. Then it runs the pdp commands.
func TestREADME(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("the walk-through needs a POSIX shell")
	}
	need.Program(t, "curl")
	readme, err := os.ReadFile("../../README.md")
	if err != nil {
		t.Fatal(err)
	}
	start := regexp.MustCompile(`(?m)^go run \./cmd/pdp ([^#\n]+)`).FindSubmatch(readme)
	script, want := walkThrough(string(readme))
	if start == nil || len(want) == 0 {
		t.Fatal("the README has no start command or no walk-through")
	}

	folder := t.TempDir()
	address := startServer(t, folder, nil, strings.Fields(string(start[1]))...).address
	shell := exec.Command("sh", "-ec", strings.ReplaceAll(script, "127.0.0.1:8080", address))
	shell.Dir, shell.Env = folder, []string{"PATH=" + os.Getenv("PATH")}
	output, err := shell.CombinedOutput()
	got := strings.Split(strings.TrimSpace(string(output)), "\n")
	matches := func(line, pattern string) bool {
		return regexp.MustCompile("^" + strings.ReplaceAll(regexp.QuoteMeta(pattern), "…", ".*") +
			"$").MatchString(line)
	}
	if err != nil || !slices.EqualFunc(got, want, matches) {
		t.Errorf("the walk-through printed (%v):\n%s\nthe README shows:\n%s", err, output, strings.Join(want, "\n"))
	}

	// Status 1 is a deny from pdp check, and a fault that pdp doctor finds shows as FAIL.
	blocks := regexp.MustCompile("(?s)```sh\n.*?```").FindAllString(string(readme), -1)
	commands := regexp.MustCompile(`(?m)^(?:pdp|export) .*`).FindAllString(strings.Join(blocks, "\n"), -1)
	script = strings.Join(append(commands, ""), "\n[ $? -le 1 ] || exit 2\n")
	shell = exec.Command("sh", "-c", strings.ReplaceAll(script, "127.0.0.1:8080", address))
	shell.Dir, shell.Env = folder, []string{"PATH=" + os.Getenv("PATH"), "HOME=" + t.TempDir()}
	if output, err := shell.CombinedOutput(); err != nil || strings.Contains(string(output), "FAIL") ||
		!strings.Contains(string(output), "installed in") {
		t.Errorf("the README's pdp commands printed (%v):\n%s", err, output)
	}
}

// walkThrough splits console blocks into commands, which start with "$ " and go on in indented lines, and output.
func walkThrough(readme string) (script string, output []string) {
	var commands strings.Builder
	for _, block := range regexp.MustCompile("(?s)```console\n(.*?)```").FindAllStringSubmatch(readme, -1) {
		for line := range strings.Lines(block[1]) {
			if command, ok := strings.CutPrefix(line, "$ "); ok || strings.HasPrefix(line, "  ") {
				commands.WriteString(command)
			} else if line != "\n" {
				output = append(output, strings.TrimSpace(line))
			}
		}
	}
	return commands.String(), output
}
