package pgtest

import (
	"errors"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
	"time"

	"pdp/internal/testing/need"
)

// A Cluster is a server that belongs to one test, which may stop it. It listens
// only on a socket in a folder that other users cannot open.
type Cluster struct {
	Server
	// Socket is the path of the server's Unix socket.
	Socket string

	t           testing.TB
	bin, folder string
	stop        func()
}

// Private starts a cluster. Without PostgreSQL's programs it skips the test, or
// fails it under CI=true.
func Private(t testing.TB) *Cluster {
	t.Helper()
	bin := findPrograms()
	if bin == "" {
		need.Missing(t, "PostgreSQL's server is not installed: "+
			"`apt-get install postgresql` or `brew install postgresql`, or set "+urlVariable)
	}
	// Not t.TempDir: another user must reach it, and a socket's path must be short.
	folder, err := os.MkdirTemp("/tmp", "pgtest")
	need.NoError(t, err)
	c := &Cluster{
		Server: Server("postgres://pdp@/postgres?host=" + url.QueryEscape(folder)),
		Socket: filepath.Join(folder, ".s.PGSQL.5432"),
		t:      t, bin: bin, folder: folder, stop: func() {},
	}
	t.Cleanup(func() {
		c.Stop()
		if err := os.RemoveAll(folder); err != nil {
			t.Error(err)
		}
	})
	c.run("initdb", "--pgdata=data", "--username=pdp", "--auth=trust", "--no-sync", "--encoding=UTF8", "--locale=C")
	c.Start()
	return c
}

// Start runs a stopped cluster and waits until it answers.
func (c *Cluster) Start() {
	c.t.Helper()
	c.stop = c.serve(c.Server, os.Interrupt, "postgres", "-D", "data", "-k", c.folder, "-p", "5432",
		"-c", "listen_addresses=", "-c", "fsync=off", "-c", "shared_buffers=16MB")
}

// serve starts a program and waits until it answers as a server. stop sends it the signal, and waits for its end.
func (c *Cluster) serve(as Server, end os.Signal, program string, args ...string) (stop func()) {
	c.t.Helper()
	var log strings.Builder
	command := c.command(program, args...)
	command.Stderr = &log
	need.NoError(c.t, command.Start())
	stop = func() {
		// Errors mean that it has ended already.
		_ = command.Process.Signal(end)
		_ = command.Wait()
	}
	for deadline := time.Now().Add(time.Minute); as.exec("SELECT 1") != nil; time.Sleep(20 * time.Millisecond) {
		if time.Now().After(deadline) {
			stop()
			c.t.Fatalf("%s did not start:\n%s", program, log.String())
		}
	}
	return stop
}

// Stop shuts the cluster down, cutting off its clients.
func (c *Cluster) Stop() { c.stop() }

// run runs a program to its end, which must be a success.
func (c *Cluster) run(program string, args ...string) (output []byte) {
	c.t.Helper()
	output, err := c.command(program, args...).Output()
	if exit, failed := errors.AsType[*exec.ExitError](err); failed {
		c.t.Fatalf("%s: %v\n%s", program, err, exit.Stderr)
	}
	need.NoError(c.t, err)
	return output
}

func (c *Cluster) command(program string, args ...string) *exec.Cmd {
	c.t.Helper()
	if !filepath.IsAbs(program) {
		program = filepath.Join(c.bin, program)
	}
	command := exec.Command(program, args...)
	command.Dir = c.folder
	need.NoError(c.t, leaveRoot(command))
	return command
}

// findPrograms returns the folder of initdb, which Debian keeps off the PATH.
func findPrograms() string {
	if runtime.GOOS == "windows" {
		return ""
	}
	candidates := []string{"initdb"}
	if folder, err := exec.Command("pg_config", "--bindir").Output(); err == nil {
		candidates = append(candidates, filepath.Join(strings.TrimSpace(string(folder)), "initdb"))
	}
	packaged, _ := filepath.Glob("/usr/lib/postgresql/*/bin/initdb")
	for _, candidate := range append(candidates, packaged...) {
		if path, err := exec.LookPath(candidate); err == nil {
			// The other programs may have no link beside this one.
			if target, err := filepath.EvalSymlinks(path); err == nil {
				path = target
			}
			return filepath.Dir(path)
		}
	}
	return ""
}
