package pgtest

import (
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
	process     *exec.Cmd
}

// Private starts a cluster. Without PostgreSQL's programs it skips the test, or
// fails it under CI=true.
func Private(t testing.TB) *Cluster {
	t.Helper()
	bin := findPrograms()
	if bin == "" {
		need.Missing(t, "PostgreSQL's server is not installed: `apt-get install postgresql` or `brew install postgresql`, or set "+urlVariable)
	}
	// Not t.TempDir: another user must reach it, and a socket's path must be short.
	folder, err := os.MkdirTemp("/tmp", "pgtest")
	if err != nil {
		t.Fatal(err)
	}
	c := &Cluster{
		Server: Server("postgres://pdp@/postgres?host=" + url.QueryEscape(folder)),
		Socket: filepath.Join(folder, ".s.PGSQL.5432"),
		t:      t, bin: bin, folder: folder,
	}
	t.Cleanup(func() {
		c.Stop()
		if err := os.RemoveAll(folder); err != nil {
			t.Error(err)
		}
	})
	initdb := c.command("initdb", "--pgdata=data", "--username=pdp", "--auth=trust", "--no-sync", "--encoding=UTF8", "--locale=C")
	if output, err := initdb.CombinedOutput(); err != nil {
		t.Fatalf("initdb: %v\n%s", err, output)
	}
	c.Start()
	return c
}

// Start runs a stopped cluster and waits until it answers.
func (c *Cluster) Start() {
	c.t.Helper()
	var log strings.Builder
	c.process = c.command("postgres", "-D", "data", "-k", c.folder, "-p", "5432",
		"-c", "listen_addresses=", "-c", "fsync=off", "-c", "shared_buffers=16MB")
	c.process.Stderr = &log
	if err := c.process.Start(); err != nil {
		c.t.Fatal(err)
	}
	for deadline := time.Now().Add(time.Minute); c.exec("SELECT 1") != nil; time.Sleep(20 * time.Millisecond) {
		if time.Now().After(deadline) {
			c.Stop()
			c.t.Fatalf("PostgreSQL did not start:\n%s", log.String())
		}
	}
}

// Stop shuts the cluster down, cutting off its clients.
func (c *Cluster) Stop() {
	if c.process == nil || c.process.Process == nil {
		return
	}
	// Errors mean that it has ended already.
	_ = c.process.Process.Signal(os.Interrupt)
	_ = c.process.Wait()
	c.process = nil
}

func (c *Cluster) command(program string, args ...string) *exec.Cmd {
	c.t.Helper()
	if !filepath.IsAbs(program) {
		program = filepath.Join(c.bin, program)
	}
	command := exec.Command(program, args...)
	command.Dir = c.folder
	if err := leaveRoot(command); err != nil {
		c.t.Fatal(err)
	}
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
