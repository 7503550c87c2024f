package pgtest

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"pdp/internal/testing/need"
)

// PgBouncer is the path of that program.
type PgBouncer string

// FindPgBouncer skips the test if PgBouncer is not installed, or fails it under CI=true.
func FindPgBouncer(t testing.TB) PgBouncer {
	t.Helper()
	for _, candidate := range []string{"pgbouncer", "/usr/sbin/pgbouncer"} {
		if path, err := exec.LookPath(candidate); err == nil {
			return PgBouncer(path)
		}
	}
	need.Missing(t, "PgBouncer is not installed: `apt-get install pgbouncer` or `brew install pgbouncer`")
	return ""
}

// Before runs it in transaction mode in front of a cluster until the test ends, and returns the path of its socket.
// It has fewer connections to the server than one replica may open, so clients share them.
func (p PgBouncer) Before(c *Cluster) (socket string) {
	c.t.Helper()
	config := filepath.Join(c.folder, "pgbouncer.ini")
	if err := os.WriteFile(config, fmt.Appendf(nil, `[databases]
* = host=%[1]s user=pdp
[pgbouncer]
unix_socket_dir = %[1]s
listen_port = 6432
auth_type = any
pool_mode = transaction
default_pool_size = 4
server_login_retry = 1
`, c.folder), 0o644); err != nil {
		c.t.Fatal(err)
	}
	var log strings.Builder
	process := c.command(string(p), config)
	process.Stderr = &log
	if err := process.Start(); err != nil {
		c.t.Fatal(err)
	}
	stop := func() {
		// Errors mean that it has ended already.
		_ = process.Process.Kill()
		_ = process.Wait()
	}
	c.t.Cleanup(stop)
	for deadline := time.Now().Add(time.Minute); (c.Server + "&port=6432").exec("SELECT 1") != nil; time.Sleep(20 * time.Millisecond) {
		if time.Now().After(deadline) {
			stop()
			c.t.Fatalf("PgBouncer did not start:\n%s", log.String())
		}
	}
	return filepath.Join(c.folder, ".s.PGSQL.6432")
}
