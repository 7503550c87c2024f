package pgtest

import (
	"fmt"
	"os"
	"path/filepath"
	"testing"

	"pdp/internal/testing/need"
)

// PgBouncer is the path of that program.
type PgBouncer string

// FindPgBouncer skips the test if PgBouncer is not installed, or fails it under CI=true.
func FindPgBouncer(t testing.TB) PgBouncer {
	t.Helper()
	return PgBouncer(need.Program(t, "pgbouncer", "/usr/sbin/pgbouncer"))
}

// Before runs it in transaction mode in front of a cluster until the test ends, and returns the path of its socket.
// It has fewer connections to the server than one replica may open, so clients share them.
func (p PgBouncer) Before(c *Cluster) (socket string) {
	c.t.Helper()
	config := filepath.Join(c.folder, "pgbouncer.ini")
	need.NoError(c.t, os.WriteFile(config, fmt.Appendf(nil, `[databases]
* = host=%[1]s user=pdp
[pgbouncer]
unix_socket_dir = %[1]s
listen_port = 6432
auth_type = any
pool_mode = transaction
default_pool_size = 4
server_login_retry = 1
`, c.folder), 0o644))
	c.t.Cleanup(c.serve(c.Server+"&port=6432", os.Kill, string(p), config))
	return filepath.Join(c.folder, ".s.PGSQL.6432")
}
