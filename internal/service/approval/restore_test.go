package approval_test

import (
	"os"
	"path/filepath"
	"runtime"
	"testing"

	"pdp/internal/server"
	"pdp/internal/testing/pdptest"
	"pdp/internal/testing/pgtest"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// restart stops the service, does something meanwhile, and starts another.
func (s *scene) restart(t *testing.T, db *pdptest.Database, meanwhile func()) {
	s.Stop()
	meanwhile()
	s.Server = pdptest.Start(t, db.Use)
	s.agent = s.As(s.secret)
}

// A backup is taken from a stopped service.
type backup func(t *testing.T, db *pdptest.Database, cluster *pgtest.Cluster) (putBack func())

func ofTheFile(t *testing.T, db *pdptest.Database, _ *pgtest.Cluster) func() {
	path := filepath.Join(db.Dir, server.DatabaseFile)
	data, err := os.ReadFile(path)
	must(t, err)
	return func() { must(t, os.WriteFile(path, data, 0o600)) }
}

func ofTheFolder(t *testing.T, db *pdptest.Database, _ *pgtest.Cluster) func() {
	copied := t.TempDir()
	must(t, os.CopyFS(copied, os.DirFS(db.Dir)))
	return func() { db.Dir = copied }
}

func ofTheDisk(_ *testing.T, _ *pdptest.Database, cluster *pgtest.Cluster) func() {
	return cluster.Snapshot()
}

func intoANewCluster(t *testing.T, db *pdptest.Database, cluster *pgtest.Cluster) func() {
	dump := cluster.Dump(db.URL)
	return func() {
		other := pgtest.Private(t)
		db.URL = other.NewDatabase(t)
		other.Restore(db.URL, dump)
	}
}

func TestARestoreRevivesNothing(t *testing.T) {
	t.Parallel()
	for name, way := range map[string]struct {
		backup                backup
		postgres, losesFolder bool
	}{
		"file": {backup: ofTheFile}, "folder": {backup: ofTheFolder, losesFolder: true},
		"disk": {backup: ofTheDisk, postgres: true}, "dump": {backup: intoANewCluster, postgres: true},
	} {
		t.Run(name, func(t *testing.T) {
			db := &pdptest.Database{Dir: t.TempDir()}
			var cluster *pgtest.Cluster
			if way.postgres {
				cluster = pgtest.Private(t)
				db.URL = cluster.NewDatabase(t)
			}
			s := start(t, db.Use)
			leaked := s.Do("POST /api/v2/tokens", `{"name": "leaked", "role": "runtime"}`)
			s.Do("PUT "+thread, `{"allow": ["bash(make docs)"]}`).Want(200)
			id := s.approved()
			s.decide(s.request("make"), forHour).Want(200)

			var putBack func()
			s.restart(t, db, func() { putBack = way.backup(t, db, cluster) })
			s.agent.Do("POST /decide", call(apply, with(id))).Want(200)
			s.Do("DELETE "+thread, "").Want(204)
			s.Do("DELETE /api/v2/tokens/"+leaked.Field("id"), "").Want(204)
			s.restart(t, db, putBack)

			s.agent.Do("POST /decide", call(apply, with(id))).Want(200, denied, byApproval)
			s.agent.Do("POST /decide", call("make")).Want(200, asked)
			s.agent.Do("POST /decide", call("make docs")).Want(200, allowed)
			s.agent.Do("POST /decide", call(apply, with(s.approved()))).Want(200, allowed)
			if !way.losesFolder {
				s.As(leaked.Field("token")).Do("POST /decide", call("ls")).Want(401)
			}
			if way.postgres {
				fresh := pdptest.Start(t, pdptest.Database{URL: db.URL, Dir: t.TempDir()}.Use)
				fresh.As(leaked.Field("token")).Do("POST /decide", call("ls")).Want(401)
			}
		})
	}
}

func TestARestoreUnderARunningReplicaRevivesNothing(t *testing.T) {
	t.Parallel()
	cluster := pgtest.Private(t)
	db := pdptest.Database{URL: cluster.NewDatabase(t), Dir: t.TempDir()}
	s := start(t, db.Use)
	leaked, leakedID := s.Issue(`{"name": "leaked", "role": "runtime"}`)
	s.decide(s.request("make"), forHour).Want(200)
	dump := cluster.Dump(db.URL)
	s.Do("DELETE "+thread, "").Want(204)
	s.Do("DELETE /api/v2/tokens/"+leakedID, "").Want(204)
	cluster.Restore(db.URL, dump)
	s.Do("PUT "+global, policy).Want(200)
	s.agent.Do("POST /decide", call("make")).Want(200, asked)
	leaked.Do("POST /decide", call("ls")).Want(401)
}

func TestACleanRestartKeepsApprovals(t *testing.T) {
	t.Parallel()
	pdptest.OnBothStores(t, func(t *testing.T, db pdptest.Database) {
		s := start(t, db.Use)
		pending, approved := s.request("make test"), s.approved()
		s.decide(s.request("make"), forHour).Want(200)
		s.restart(t, &db, func() {})
		s.decide(pending, approve).Want(200)
		s.agent.Do("POST /decide", call("make test", with(pending))).Want(200, allowed)
		if db.URL != "" || runtime.GOOS == "linux" {
			s.agent.Do("POST /decide", call(apply, with(approved))).Want(200, allowed)
			s.agent.Do("POST /decide", call("make")).Want(200, allowed)
		}
	})
}
