//go:build unix

package server_test

import (
	"os"
	"path/filepath"
	"testing"

	"pdp/internal/pdptest"
	"pdp/internal/server"
)

func TestALostSQLiteFileIsNoticed(t *testing.T) {
	t.Parallel()
	for name, lose := range map[string]func(path string) error{
		"deleted":     os.Remove,
		"log deleted": func(path string) error { return os.Remove(path + "-wal") },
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
