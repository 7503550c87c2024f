package sandbox

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"strings"
	"sync"
	"testing"

	"pdp/internal/testing/need"
)

func TestOrdinaryScriptsWork(t *testing.T) {
	cases := []struct{ name, needs, script, stdout, stderr string }{
		{name: "jq", needs: "/usr/bin/jq", script: bashScript(`jq -r .tool`), stdout: "Bash\n"},
		{name: "text tools", script: bashScript(`grep -o 'B[a-z]*' | sed s/B/b/ | awk '{print $1}' | sort | xargs echo`), stdout: "bash\n"},
		{name: "time zones", needs: "/usr/share/zoneinfo", script: bashScript(`TZ=Asia/Tokyo date -d @0 +%H`), stdout: "09\n"},
		{name: "files", script: bashScript(`set -e; f=$(mktemp); d=$(mktemp -d); echo x > $f; touch a; cp $f $d/c; mv $d/c $d/b; cat $d/b; ls -l > /dev/null; rm -r $d; find . -name a`), stdout: "x\n./a\n"},
		{name: "editing in place", script: bashScript(`echo a > f; sed -i s/a/b/ f 2> /dev/null && cat f`), stdout: "b\n"},
		{name: "here-documents", script: bashScript("cat <<END\nsmall\nEND\nwc -c <<< \"$(printf %99999s)\""), stdout: "small\n100000\n"},
		{name: "process substitution", script: bashScript(`cat <(echo a) <(echo b)`), stdout: "a\nb\n"},
		{name: "standard streams", script: bashScript(`head -c 2 /dev/stdin > /dev/stdout; echo oh > /dev/stderr`), stdout: `{"`, stderr: "oh\n"},
		{name: "timeout", script: bashScript(`timeout 0.05 sleep 600; echo $?`), stdout: "124\n"},
		{name: "background jobs", script: bashScript(`sleep 600 & kill -9 $!; wait $! 2> /dev/null; echo $?`), stdout: "137\n"},
		{name: "many programs in turn", script: bashScript(`for i in {1..100}; do sh -c 'true | true' || exit; done; echo $i`), stdout: "100\n"},
		{name: "bash runs as a program", script: bashScript(`(return 2> /dev/null) || echo "$LINENO $# ${0##*/}"`), stdout: "2 0 hook\n"},
		{name: "Python runs as a program", script: pythonScript("import sys\nprint(__name__, sys.argv == [__file__], [n for n in dir() if n[0] != '_'], 'é')\nexit()"), stdout: "__main__ True ['sys'] é\n"},
		{name: "Python's library", needs: "/usr/share/zoneinfo", stdout: "Bash 9 2d71 x 3 -9\n", script: pythonScript(`
import asyncio, datetime, hashlib, json, mimetypes, re, sqlite3, ssl, subprocess, sys, tempfile, threading, uuid, zoneinfo
tool = re.match(r"\w+", json.load(sys.stdin)["tool"])[0]
hour = datetime.datetime.fromtimestamp(0, zoneinfo.ZoneInfo("Asia/Tokyo")).hour
with tempfile.TemporaryDirectory() as folder, tempfile.TemporaryFile() as file:
    sqlite3.connect(folder + "/db").execute("create table t (a)")
    thread = threading.Thread(target=file.write, args=[b"x"])
    thread.start(); thread.join(); file.seek(0)
    echoed = subprocess.check_output(["cat"], stdin=file, text=True)
mimetypes.init(); uuid.uuid4()
sleeper = subprocess.Popen(["sleep", "600"]); sleeper.kill()
print(tool, hour, hashlib.sha256(b"x").hexdigest()[:4], echoed, asyncio.run(asyncio.sleep(0, 3)), sleeper.wait())`)},
	}
	test := func(t *testing.T, s *Sandbox) {
		for _, c := range cases {
			t.Run(c.name, func(t *testing.T) {
				if _, err := os.Stat(c.needs); c.needs != "" && err != nil {
					need.Missing(t, err.Error())
				}
				result := run(t, s, Job{Script: c.script,
					Input: func(string) ([]byte, error) { return []byte(`{"tool": "Bash"}`), nil }})
				if result.ExitCode != 0 || string(result.Stdout) != c.stdout || string(result.Stderr) != c.stderr {
					t.Errorf("got exit %d, %q and %q; want %q and %q", result.ExitCode, result.Stdout, result.Stderr,
						c.stdout, c.stderr)
				}
			})
		}
	}
	onOldAndNewKernels(t, test)
	t.Run("off", func(t *testing.T) { test(t, off(t)) })
}

func TestFilesMoveBetweenScratchFolders(t *testing.T) {
	onOldAndNewKernels(t, func(t *testing.T, s *Sandbox) {
		wantOutcome(t, s, Job{Script: bashScript("mkdir d; echo moved > f; mv f d && cat d/f")}, "moved")
	})
}

func TestNetworkGrantBringsNamesAndCertificates(t *testing.T) {
	job := Job{Network: true, Script: pythonScript(`import socket, ssl
print(socket.getaddrinfo("localhost", "https", socket.AF_INET)[0][4], ssl.create_default_context().cert_store_stats())`)}
	s := confined(t, abiScopesSignals)
	wantOutcome(t, s, job, strings.TrimSpace(string(run(t, off(t), job).Stdout)))
}

func TestExitCodes(t *testing.T) {
	confinedAndOff(t, func(t *testing.T, s *Sandbox) {
		for script, want := range map[string]int{
			bashScript("exit 2"): 2, bashScript("no-such-program"): 127,
			pythonScript("raise SystemExit(2)"): 2, pythonScript("1/0"): 1, pythonScript("not Python at all"): 1,
		} {
			if got := run(t, s, Job{Script: script}).ExitCode; got != want {
				t.Errorf("%q exited with %d, want %d", script, got, want)
			}
		}
		result, err := try(t, s, Job{Script: bashScript("echo before; kill -9 $$")})
		if err == nil || result.ExitCode != -1 || string(result.Stdout) != "before\n" {
			t.Errorf("death by a signal gave %+v, %v", result, err)
		}
	})
}

func TestInput(t *testing.T) {
	large := func(string) ([]byte, error) { return bytes.Repeat([]byte("x"), 16*mebibyte), nil }
	confinedAndOff(t, func(t *testing.T, s *Sandbox) {
		wantOutcome(t, s, Job{Script: bashScript("wc -c"), Input: large}, fmt.Sprint(16*mebibyte))
		wantOutcome(t, s, Job{Script: bashScript("echo unread"), Input: large}, "unread")
		path := func(transcript string) ([]byte, error) { return []byte(transcript), nil }
		wantOutcome(t, s, Job{Script: bashScript(`cat "$(cat)"`), Transcript: "so far\n", Input: path}, "so far")

		broken := errors.New("broken")
		result, err := try(t, s,
			Job{Script: bashScript("echo ran"), Input: func(string) ([]byte, error) { return nil, broken }})
		if !errors.Is(err, broken) || len(result.Stdout) > 0 {
			t.Errorf("a failed input gave %+v, %v", result, err)
		}
	})
}

func TestOutputLimits(t *testing.T) {
	confinedAndOff(t, func(t *testing.T, s *Sandbox) {
		result := run(t, s,
			Job{Script: bashScript(fmt.Sprintf("head -c %[1]d /dev/zero >&2; head -c %[1]d /dev/zero", maxStdout))})
		if len(result.Stdout) != maxStdout || len(result.Stderr) != maxStderr {
			t.Errorf("kept %d and %d bytes", len(result.Stdout), len(result.Stderr))
		}
		for _, body := range []string{fmt.Sprintf("head -c %d /dev/zero", maxStdout+1), "yes"} {
			if result, err := try(t, s, Job{Script: bashScript(body)}); !errors.Is(err, errTooMuchOutput) ||
				result.ExitCode != -1 {
				t.Errorf("%s gave exit %d, %v", body, result.ExitCode, err)
			}
		}
	})
}

func TestRunsShareNothing(t *testing.T) {
	s := confined(t, abiScopesSignals)
	var runs sync.WaitGroup
	for worker := range 4 {
		runs.Go(func() {
			for turn := range 5 {
				name := fmt.Sprint(worker, "-", turn)
				result, err := try(t, s, Job{Script: bashScript("true > " + name + "; echo * ../../*/scratch/*")})
				if want := name + " ../../*/scratch/*\n"; err != nil || string(result.Stdout) != want {
					t.Errorf("got %q, %v; want %q", result.Stdout, err, want)
				}
			}
		})
	}
	runs.Wait()
}

func TestInterpreterIsNotTakenFromPath(t *testing.T) {
	shims := openFolder(t)
	for _, name := range []string{"bash", "python3"} {
		check(os.WriteFile(shims+"/"+name, []byte("#!/bin/sh\necho shim\n"), 0o755))
	}
	t.Setenv("PATH", shims+":"+os.Getenv("PATH"))
	if found := must(exec.LookPath("python3")); !strings.HasPrefix(found, shims) {
		t.Fatalf("PATH leads to %s", found)
	}
	confinedAndOff(t, func(t *testing.T, s *Sandbox) {
		wantOutcome(t, s, Job{Script: bashScript("echo real")}, "real")
		wantOutcome(t, s, Job{Script: pythonScript("print('real')")}, "real")
	})
}
