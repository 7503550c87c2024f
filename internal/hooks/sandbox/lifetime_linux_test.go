package sandbox

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"strconv"
	"strings"
	"syscall"
	"testing"
)

func TestScriptEndsWithItsContext(t *testing.T) {
	confinedAndOff(t, func(t *testing.T, s *Sandbox) {
		temp := openFolder(t)
		t.Setenv("TMPDIR", temp)
		ctx, cancel := context.WithCancel(t.Context())
		var result Result
		ended := make(chan error)
		go func() {
			var err error
			result, err = s.Run(ctx, Job{Script: lingering})
			ended <- err
		}()
		pids := awaitReport(t, temp)
		cancel()
		if err := <-ended; !errors.Is(err, context.Canceled) || result.ExitCode != -1 ||
			string(result.Stdout) != string(pids) {
			t.Errorf("got %+v, %v", result, err)
		}
		wantGone(t, pids, 2)
		s.Close()
		if !isEmpty(temp) {
			t.Error("files were left")
		}
	})
}

func TestBackgroundJobHoldingThePipesIsKilled(t *testing.T) {
	confinedAndOff(t, func(t *testing.T, s *Sandbox) {
		wantGone(t, run(t, s, Job{Script: bashScript("sleep 600 & echo $!")}).Stdout, 1)
	})
}

func TestNothingLeavesTheGroup(t *testing.T) {
	s := confined(t, abiScopesSignals)
	for _, leave := range []string{"setsid", "setpgrp"} {
		job := Job{Script: pythonScript(`import contextlib, os, subprocess
def leave():
    with contextlib.suppress(OSError):
        os.` + leave + `()
print(subprocess.Popen(["sleep", "600"], preexec_fn=leave, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL).pid)`)}
		wantGone(t, run(t, s, job).Stdout, 1)

		survivor := must(strconv.Atoi(strings.TrimSpace(string(run(t, off(t), job).Stdout))))
		if group, err := syscall.Getpgid(survivor); err != nil || group != survivor {
			t.Fatalf("unconfined, %s left its process in group %d: %v", leave, group, err)
		}
		check(syscall.Kill(survivor, syscall.SIGKILL))
	}
}

func TestWatchdog(t *testing.T) {
	s := confined(t, abiScopesSignals)
	// Each script passes one limit by a bounded amount.
	for name, c := range map[string]struct{ body, complaint string }{
		"processes": {fmt.Sprintf(`for _ in range(%d): os.posix_spawnp("sleep", ["sleep", "600"], os.environ)`, maxTasks), "processes and threads"},
		"threads": {fmt.Sprintf("threading.stack_size(1 << 18)\nfor _ in range(%d): threading.Thread(target=time.sleep, args=[600], daemon=True).start()", maxTasks),
			"processes and threads"},
		"memory": {fmt.Sprintf("held = b'x' * %d\nfor _ in range(16): os.fork() or time.sleep(600)", maxMemory/16), "of memory"},
		"disk":   {fmt.Sprintf(`for n in range(%d): open(str(n), "w").truncate(%d)`, maxScratchSize/maxFileSize+1, maxFileSize), "in its scratch folder"},
		"files":  {fmt.Sprintf(`for n in range(%d): open(str(n), "w")`, maxScratchFiles), "in its scratch folder"},
	} {
		t.Run(name, func(t *testing.T) {
			script := pythonScript("import os, threading, time\n" + c.body)
			if _, err := try(t, s, Job{Script: script + "time.sleep(600)"}); err == nil ||
				!strings.Contains(err.Error(), c.complaint) {
				t.Errorf("got %v, want a complaint about %q", err, c.complaint)
			}
			wantOutcome(t, off(t), Job{Script: script +
				fmt.Sprintf("time.sleep(%f); print('worked')", 3*watchInterval.Seconds())}, "worked")
		})
	}
}

func TestProcessLimitLeavesRoomBesideABusyUser(t *testing.T) {
	for range maxTasks + 1 {
		neighbour(t)
	}
	s := confined(t, abiScopesSignals)
	wantOutcome(t, s, Job{Script: bashScript("sleep 0.2 | cat; echo worked")}, "worked")
	limit := Job{Script: bashScript("ulimit -Hu")}
	if got, free := run(t, s, limit).Stdout, run(t, off(t), limit).Stdout; string(got) == string(free) {
		t.Errorf("RLIMIT_NPROC is still %s", got)
	}
}

func TestProcessLimitBindsEvenUnderRoot(t *testing.T) {
	// Lowering the limit shows that it binds, with no need to reach it.
	job := Job{Script: attempt("resource.setrlimit(resource.RLIMIT_NPROC, (1, 1)); os.fork() or os._exit(0)")}
	wantOutcome(t, confined(t, abiScopesSignals), job, "refused")
	if isRoot() {
		wantOutcome(t, off(t), job, "worked")
	}
}

func TestUnreadableFoldersAreRemoved(t *testing.T) {
	temp, data := openFolder(t), dataFolder(t)
	t.Setenv("TMPDIR", temp)
	w := must(nameWorkspace())
	check(os.MkdirAll(w.scratch()+"/a/b/c", 0o700))
	check(os.Symlink(data+"/db", w.scratch()+"/a/link"))
	check(errors.Join(os.Chmod(w.scratch()+"/a/b", 0), os.Chmod(w.scratch()+"/a", 0o300)))
	if err := w.remove(); err != nil || !isEmpty(temp) {
		t.Errorf("files were left: %v", err)
	}
	if mode := must(os.Stat(data + "/db")).Mode(); mode != 0o600 {
		t.Errorf("a file behind a link now has mode %v", mode)
	}
}

func TestKilledServerLeavesNothing(t *testing.T) {
	const role = "SANDBOX_TEST_SERVER"
	s := confined(t, abiScopesSignals)
	if os.Getenv(role) != "" {
		run(t, s, Job{Script: pythonScript("pass")}) // so that spares are starting, or started
		run(t, s, Job{Script: lingering})
		return
	}
	temp := openFolder(t)
	server := exec.CommandContext(t.Context(), ownProgram, "-test.run=^"+t.Name()+"$")
	server.Env = []string{role + "=1", "TMPDIR=" + temp}
	check(server.Start())
	pids := awaitReport(t, temp)
	check(server.Process.Kill())
	_ = server.Wait()
	wantGone(t, pids, 2)
	eventually(t, "all is swept away", func() bool { return isEmpty(temp) && interpretersIn(temp) == 0 })
}

// interpretersIn counts the interpreters whose script lies in temp.
func interpretersIn(temp string) (count int) {
	for _, entry := range must(os.ReadDir("/proc")) {
		command, _ := os.ReadFile("/proc/" + entry.Name() + "/cmdline")
		if strings.Contains(string(command), temp) {
			count++
		}
	}
	return count
}

func TestDeadHelpersAreReplaced(t *testing.T) {
	s := confined(t, abiScopesSignals)
	j := s.launcher.(*jail)
	job := Job{Script: bashScript("echo worked")}
	wantOutcome(t, s, job, "worked")
	ready := j.spares[bash].ready
	eventually(t, "the spares have started", func() bool { return len(ready) == cap(ready) })
	j.spares[bash].stop()
	<-j.spares[bash].stopped
	for range cap(ready) {
		spare := <-ready
		spare.kill()
		ready <- spare
	}
	old := j.janitor.cmd.Process
	check(old.Kill())
	must(old.Wait())

	wantOutcome(t, s, job, "worked")
	if now := j.janitor.cmd.Process.Pid; now == old.Pid || !isRunning(now) {
		t.Error("no new janitor is running")
	}
}

func TestClosedSandboxRefuses(t *testing.T) {
	s := confined(t, abiScopesSignals)
	s.Close()
	if _, err := try(t, s, Job{Script: bashScript("true")}); !errors.Is(err, errClosed) {
		t.Errorf("got %v", err)
	}
}
