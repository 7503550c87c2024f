//go:build unix

package server_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"pdp/internal/server"
	"pdp/internal/testing/pdptest"
)

func TestALostSQLiteFileIsNoticed(t *testing.T) {
	t.Parallel()
	for name, lose := range map[string]func(path string) error{
		"deleted":     os.Remove,
		"log deleted": func(path string) error { return os.Remove(path + "-wal") },
		"copied over": func(path string) error {
			// Not by this process, which would lose SQLite's locks on closing the file.
			return exec.Command("sh", "-c", `cp "$0" "$0.copy" && sleep 0.05 && cp "$0.copy" "$0"`, path).Run()
		},
		"replaced": func(path string) error {
			if err := os.WriteFile(path+".new", nil, 0o600); err != nil {
				return err
			}
			return os.Rename(path+".new", path)
		},
	} {
		t.Run(name, func(t *testing.T) {
			db := pdptest.Database{Dir: t.TempDir()}
			s := pdptest.Start(t, db.Use)
			s.Do("PUT "+global, allowDeploy).Want(200)
			if err := lose(filepath.Join(db.Dir, server.DatabaseFile)); err != nil {
				t.Fatal(err)
			}
			if s.Do("PUT "+global, allowDeploy).Want(503); t.Failed() {
				return
			}
			pdptest.Eventually(t, "it is unready", func() bool { return s.Do("GET /readyz", "").Status == 503 })
			s.Do("POST /decide", callDeploy).Want(200, denied, unavailable)
		})
	}
}

func TestAnotherProgramsCheckpointIsNoLoss(t *testing.T) {
	t.Parallel()
	db := pdptest.Database{Dir: t.TempDir()}
	s := pdptest.Start(t, db.Use)
	for _, mode := range []string{"PASSIVE", "TRUNCATE", "TRUNCATE", "PASSIVE"} {
		s.Do("PUT "+global, allowDeploy).Want(200)
		db.Exec(t, "PRAGMA wal_checkpoint("+mode+")")
	}
	for _, table := range []string{"one", "two"} {
		db.Exec(t, "CREATE TABLE "+table+" (x); PRAGMA wal_checkpoint(TRUNCATE)")
		s.Do("GET "+global, "").Want(200)
	}
}
