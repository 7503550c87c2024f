//go:build linux

package policy

import (
	"context"
	"flag"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"
)

var (
	scriptCount = flag.Int("scripts", 300, "scripts for each differential test")
	firstSeed   = flag.Uint64("seed", 1, "seed of the first script")
)

// A sandbox runs scripts in real bash, with a PATH of logging stubs and harmless tools.
type sandbox struct{ bin, work string }

func newSandbox(t *testing.T) sandbox {
	t.Helper()
	s := sandbox{bin: t.TempDir(), work: t.TempDir()}
	for _, tool := range strings.Fields("bash sh env timeout nice nohup stdbuf xargs find cat head echo true tr") {
		path, err := exec.LookPath(tool)
		check(t, err)
		check(t, os.Symlink(path, filepath.Join(s.bin, tool)))
	}
	stub := "#!" + filepath.Join(s.bin, "sh") + "\nline=${0##*/}; for a; do line=\"$line\037$a\"; done; printf '%s\036' \"$line\" >&9\n"
	for _, name := range []string{"kubectl", "git", "rm", "deploy"} {
		check(t, os.WriteFile(filepath.Join(s.bin, name), []byte(stub), 0o700))
	}
	return s
}

// run returns the argument lists that the stubs were called with.
func (s sandbox) run(t *testing.T, script string) (calls [][]string) {
	t.Helper()
	log, err := os.OpenFile(filepath.Join(s.work, "log"), os.O_CREATE|os.O_TRUNC|os.O_APPEND|os.O_WRONLY, 0o600)
	check(t, err)
	ctx, cancel := context.WithTimeout(t.Context(), 5*time.Second)
	defer cancel()
	cmd := exec.CommandContext(ctx, filepath.Join(s.bin, "bash"), "--norc", "--noprofile", "-c", script)
	cmd.Dir, cmd.Env = s.work, []string{"PATH=" + s.bin, "HOME=" + s.work, "FUNCNEST=8"}
	cmd.ExtraFiles = append(make([]*os.File, 6), log)
	cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
	check(t, cmd.Start())
	// A script may fail, and leave jobs behind; what it ran by then is in the log.
	_ = cmd.Wait()
	_ = syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL)
	check(t, log.Close())
	data, err := os.ReadFile(log.Name())
	check(t, err)
	check(t, os.Remove(log.Name()))
	for call := range strings.SplitSeq(string(data), "\036") {
		if call != "" {
			calls = append(calls, strings.Split(call, "\037"))
		}
	}
	return calls
}

// subcommand and hasFlag are the oracle: they read real argument lists, and share nothing with the engine.
func subcommand(argv []string) string {
	for i := 1; i < len(argv); i++ {
		if argv[i] == "-n" || argv[i] == "-C" {
			i++
		} else if !strings.HasPrefix(argv[i], "-") {
			return argv[0] + " " + argv[i]
		}
	}
	return argv[0]
}

func hasFlag(argv []string, short, long string) bool {
	if end := slices.Index(argv, "--"); end >= 0 {
		argv = argv[:end]
	}
	return slices.ContainsFunc(argv, func(arg string) bool {
		return arg == long || strings.HasPrefix(arg, "-") && strings.Trim(arg[1:], "rfuv") == "" && strings.Contains(arg, short)
	})
}

func isDenied(argv []string) bool {
	return subcommand(argv) == "kubectl delete" || subcommand(argv) == "git push" && hasFlag(argv, "f", "--force") ||
		argv[0] == "rm" && hasFlag(argv, "r", "--recursive") && hasFlag(argv, "f", "--force")
}

// risks reports whether a flag is given, and not as another flag's value or after "--".
func risks(argv []string, flag string) bool {
	for i := 1; i < len(argv) && argv[i] != "--"; i++ {
		if name, _, _ := strings.Cut(argv[i], "="); name == flag {
			return true
		} else if argv[i] == "-n" || argv[i] == "-C" || argv[i] == "--grep" {
			i++
		}
	}
	return false
}

func operandsFit(argv []string, fit *regexp.Regexp) bool {
	return !slices.ContainsFunc(argv[1:], func(arg string) bool {
		return !strings.HasPrefix(arg, "-") && (!fit.MatchString(arg) || slices.Contains(strings.Split(arg, "/"), ".."))
	})
}

func isUncovered(argv []string) bool {
	switch subcommand(argv) {
	case "kubectl get":
		return risks(argv, "--kubeconfig")
	case "git log":
		return risks(argv, "--output")
	case "git status":
		return false
	}
	return (argv[0] != "rm" || !operandsFit(argv, regexp.MustCompile(`^out/`))) &&
		(argv[0] != "deploy" || !operandsFit(argv, regexp.MustCompile(`^https://[^/]*\.corp\.example/`)))
}

// A tally leaves scripts that compute words out of the harmless ones, since a deny cannot tell them apart.
type tally struct{ ranDenied, harmless, falseDenies, allowed, allowedComputing int }

func compareWithBash(t *testing.T, write func(*generator) string) (n tally) {
	t.Helper()
	box := newSandbox(t)
	denying := viewOf(t, Permissions{Allow: rules("bash"), Deny: rules("bash(kubectl delete *)", "bash(git push --force *)", "bash(rm -rf *)")})
	allowing := viewOf(t, Permissions{Allow: rules("bash(kubectl get *)", "bash(git status *)", "bash(find *)",
		"bash(git log *)", "bash(rm out/*)", "bash(deploy https://*.corp.example/*)")})
	for seed := *firstSeed; seed < *firstSeed+uint64(*scriptCount); seed++ {
		g := newGenerator(seed)
		script := write(g)
		if strings.Contains(script, "/") && !g.paths {
			t.Fatalf("seed %d: a path could lead out of the scratch folder: %q", seed, script)
		}
		calls := box.run(t, script)
		verdict := judge(t, denying, script)
		if verdict.Source == SourceUnavailable {
			t.Errorf("seed %d: %q: %s", seed, script, verdict.Reason)
		}
		if at := slices.IndexFunc(calls, isDenied); at >= 0 {
			n.ranDenied++
			if verdict.Decision != Deny {
				t.Errorf("seed %d: missed %q in %q", seed, calls[at], script)
			}
		} else if !g.computes {
			if n.harmless++; verdict.Decision == Deny {
				n.falseDenies++
				t.Logf("seed %d: false deny of %q: %q", seed, script, verdict.Reason)
			}
		}
		if judge(t, allowing, script).Decision == Allow {
			if n.allowed++; g.computes {
				n.allowedComputing++
			}
			if at := slices.IndexFunc(calls, isUncovered); at >= 0 {
				t.Errorf("seed %d: allowed %q in %q", seed, calls[at], script)
			}
		}
	}
	t.Logf("%+v", n)
	if n.ranDenied == 0 || n.allowedComputing == 0 {
		t.Errorf("the scripts do not exercise both verdicts: %+v", n)
	}
	return n
}

func TestAgreesWithBash(t *testing.T) {
	n := compareWithBash(t, func(g *generator) string {
		g.paths = true
		return g.script(g.IntN(5))
	})
	if n.falseDenies*100 > n.harmless*2 {
		t.Errorf("%d of %d harmless scripts were denied, which is over 2%%", n.falseDenies, n.harmless)
	}
}

// Most mangled scripts are not valid, so denying them is right and is not counted.
func TestMissesNothingInMangledScripts(t *testing.T) {
	compareWithBash(t, func(g *generator) string { return g.mangle(g.script(g.IntN(3))) })
}
