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

// TestREADME starts the service as the README says, follows it, and then runs its other pdp commands.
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
	if start == nil {
		t.Fatal("the README has no start command")
	}
	folder := t.TempDir()
	address := startServer(t, folder, nil, strings.Fields(string(start[1]))...).address
	follow(t, strings.ReplaceAll(string(readme), "127.0.0.1:8080", address), folder, nil)

	// Status 1 is a deny from pdp check, and a fault that pdp doctor finds shows as FAIL.
	blocks := regexp.MustCompile("(?s)```sh\n.*?```").FindAllString(string(readme), -1)
	commands := regexp.MustCompile(`(?m)^(?:pdp|export) .*`).FindAllString(strings.Join(blocks, "\n"), -1)
	script := strings.Join(append(commands, ""), "\n[ $? -le 1 ] || exit 2\n")
	shell := exec.Command("sh", "-c", strings.ReplaceAll(script, "127.0.0.1:8080", address))
	shell.Dir, shell.Env = folder, []string{"PATH=" + os.Getenv("PATH"), "HOME=" + t.TempDir()}
	if output, err := shell.CombinedOutput(); err != nil || strings.Contains(string(output), "FAIL") ||
		!strings.Contains(string(output), "installed in") {
		t.Errorf("the README's pdp commands printed (%v):\n%s", err, output)
	}
}

// follow runs a page's console blocks in one shell, and compares the output. There, "…" stands for any text.
func follow(t *testing.T, page, folder string, env []string) {
	script, want := walkThrough(page)
	shell := exec.Command("sh", "-ec", script)
	shell.Dir, shell.Env = folder, slices.Concat(env, []string{"PATH=" + os.Getenv("PATH")})
	output, err := shell.CombinedOutput()
	matches := func(line, pattern string) bool {
		return regexp.MustCompile("^" + strings.ReplaceAll(regexp.QuoteMeta(pattern), "…", ".*") + "$").MatchString(line)
	}
	if err != nil || !slices.EqualFunc(strings.Split(strings.TrimSpace(string(output)), "\n"), want, matches) {
		t.Errorf("the commands printed (%v):\n%s\nthe page shows:\n%s", err, output, strings.Join(want, "\n"))
	}
}

// walkThrough splits console blocks into commands and output. A command starts with "$ ", and goes on in
// indented lines or to the END of its here-document.
func walkThrough(page string) (script string, output []string) {
	var commands strings.Builder
	isInDocument := false
	for _, block := range regexp.MustCompile("(?s)```console\n(.*?)```").FindAllStringSubmatch(page, -1) {
		for line := range strings.Lines(block[1]) {
			if command, ok := strings.CutPrefix(line, "$ "); ok || isInDocument || strings.HasPrefix(line, "  ") {
				commands.WriteString(command)
				isInDocument = isInDocument && line != "END\n" || strings.HasSuffix(line, "<<'END'\n")
			} else if line != "\n" {
				output = append(output, strings.TrimSpace(line))
			}
		}
	}
	return commands.String(), output
}
