package sandbox

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	"pdp/internal/testing/need"
)

func bashScript(body string) string   { return "#!/bin/bash\n" + body + "\n" }
func pythonScript(body string) string { return "#!/usr/bin/env python3\n" + body + "\n" }

func must[T any](value T, err error) T {
	check(err)
	return value
}

// check is for setting the scene, where a failure is no finding about the sandbox.
func check(err error) {
	if err != nil {
		panic(err)
	}
}

// confined returns a sandbox that uses no Landlock later than newest. Only a
// machine that lacks something skips: a failed self-test is a failure.
func confined(t testing.TB, newest int, private ...string) *Sandbox {
	t.Helper()
	abi, err := landlockABI()
	_, noPython := python.command()
	if err := errors.Join(err, checkCanLeaveRoot(), noPython); err != nil {
		need.Missing(t, err.Error())
	}
	j, err := openJailAt(t.Context(), private, min(abi, newest))
	if err != nil {
		t.Fatal(err)
	}
	s := &Sandbox{launcher: j}
	t.Cleanup(s.Close)
	return s
}

func off(t testing.TB) *Sandbox { return New(t.Context(), Config{Off: true}) }

// onOldAndNewKernels runs a test under the first Landlock and under the best here.
func onOldAndNewKernels(t *testing.T, test func(*testing.T, *Sandbox)) {
	t.Run("oldest Landlock", func(t *testing.T) { test(t, confined(t, 1)) })
	t.Run("newest Landlock", func(t *testing.T) { test(t, confined(t, abiScopesSignals)) })
}

func confinedAndOff(t *testing.T, test func(*testing.T, *Sandbox)) {
	t.Run("confined", func(t *testing.T) { test(t, confined(t, abiScopesSignals)) })
	t.Run("off", func(t *testing.T) { test(t, off(t)) })
}

// patience only keeps a broken test from hanging.
const patience = time.Minute

func try(t testing.TB, s *Sandbox, job Job) (Result, error) {
	ctx, cancel := context.WithTimeout(t.Context(), patience)
	defer cancel()
	return s.Run(ctx, job)
}

func run(t testing.TB, s *Sandbox, job Job) Result {
	t.Helper()
	result, err := try(t, s, job)
	if err != nil {
		t.Fatalf("%v\n%s", err, result.Stderr)
	}
	return result
}

func eventually(t *testing.T, what string, holds func() bool) {
	t.Helper()
	for deadline := time.Now().Add(patience); !holds(); time.Sleep(5 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatalf("gave up waiting until %s", what)
		}
	}
}

// own gives paths to the script's user, so that permissions do not do the sandbox's work.
func own(paths ...string) {
	for _, path := range paths {
		if isRoot() {
			check(os.Chown(path, nobody, nobody))
		}
	}
}

// openFolder returns a folder that any user can enter, unlike t.TempDir.
func openFolder(t testing.TB) string {
	folder := must(os.MkdirTemp("", "sandbox-test-"))
	t.Cleanup(func() { os.RemoveAll(folder) })
	check(os.Chmod(folder, 0o777|os.ModeSticky))
	return folder
}

// dataFolder holds the file "db" and the folder "empty".
func dataFolder(t *testing.T) string {
	data := filepath.Join(openFolder(t), "data")
	check(os.MkdirAll(data+"/empty", 0o700))
	check(os.WriteFile(data+"/db", []byte("secret\n"), 0o600))
	own(data, data+"/db", data+"/empty")
	return data
}

// neighbour starts a process of the script's user. It stands for the server of
// an ordinary user, and unlike the test's own process may be harmed.
func neighbour(t *testing.T) int {
	cmd := exec.Command("sleep", "600")
	if isRoot() {
		cmd.SysProcAttr = &syscall.SysProcAttr{Credential: &syscall.Credential{Uid: nobody, Gid: nobody}}
	}
	check(cmd.Start())
	t.Cleanup(func() { _ = cmd.Process.Kill(); _ = cmd.Wait() })
	return cmd.Process.Pid
}

func isRunning(pid int) bool {
	stat, err := os.ReadFile(fmt.Sprintf("/proc/%d/stat", pid))
	return err == nil && !strings.Contains(string(stat), ") Z ")
}

func wantGone(t *testing.T, pids []byte, count int) {
	t.Helper()
	fields := strings.Fields(string(pids))
	if len(fields) != count {
		t.Fatalf("the script named the processes %q, want %d", pids, count)
	}
	for _, field := range fields {
		eventually(t, "process "+field+" is gone", func() bool { return !isRunning(must(strconv.Atoi(field))) })
	}
}

// awaitReport waits for a running script to move a file named "report" into
// its scratch folder, somewhere under temp.
func awaitReport(t *testing.T, temp string) (report []byte) {
	t.Helper()
	eventually(t, "the script reports", func() bool {
		for _, path := range must(filepath.Glob(temp + "/*/scratch/report")) {
			report = must(os.ReadFile(path))
		}
		return report != nil
	})
	return report
}

// lingering is a script that reports itself and a child, and waits.
const lingering = "#!/bin/bash\ntrap '' TERM HUP\nsleep 600 &\necho $$ $! | tee draft; mv draft report; wait\n"

func isEmpty(folder string) bool { return len(must(os.ReadDir(folder))) == 0 }
