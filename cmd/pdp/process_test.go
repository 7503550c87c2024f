package main

import (
	"bufio"
	"io"
	"os/exec"
	"regexp"
	"syscall"
	"testing"
)

// A running is a pdp process that serves on a free port.
type running struct {
	address string
	command *exec.Cmd
	// rest gets the remainder of the log when the process ends.
	rest chan []byte
}

// startServer runs pdp until the test ends, when it must stop cleanly on SIGTERM.
func startServer(t testing.TB, folder string, env []string, args ...string) *running {
	t.Helper()
	r := &running{command: exec.Command("pdp", args...), rest: make(chan []byte, 1)}
	r.command.Dir, r.command.Env = folder, append([]string{"PDP_LISTEN=127.0.0.1:0"}, env...)
	log, err := r.command.StderrPipe()
	if err == nil {
		err = r.command.Start()
	}
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { r.stop(t) })
	defer func() {
		go func() {
			rest, _ := io.ReadAll(log)
			r.rest <- rest
		}()
	}()
	listening := regexp.MustCompile(`"url":"http://([^"]+)"`)
	for lines := bufio.NewScanner(log); lines.Scan(); {
		t.Log(lines.Text())
		if found := listening.FindStringSubmatch(lines.Text()); found != nil {
			r.address = found[1]
			return r
		}
	}
	t.Fatal("pdp did not start")
	return nil
}

func (r *running) stop(t testing.TB) {
	if r.command.ProcessState != nil {
		return
	}
	_ = r.command.Process.Signal(syscall.SIGTERM)
	rest := <-r.rest
	if err := r.command.Wait(); err != nil {
		t.Errorf("pdp ended with %v:\n%s", err, rest)
	}
}

func (r *running) kill() {
	_ = r.command.Process.Kill()
	_ = r.command.Wait()
}
