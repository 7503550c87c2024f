package store

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"reflect"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"

	"pdp/internal/config"
	"pdp/internal/testing/pgtest"
)

var noon = time.Date(2030, 1, 1, 12, 0, 0, 0, time.UTC)

// An opener opens one more store on the test's database.
type opener func() *Store

var suite = map[string]func(*testing.T, opener){
	"documents round trip":                   testRoundTrip,
	"a failed change stores nothing":         testRollback,
	"an overlooked failure stores nothing":   testOverlookedFailure,
	"concurrent writers lose nothing":        testConcurrentWriters,
	"the log keeps author and time":          testLog,
	"changes follow in order":                testChanges,
	"a restore is noticed after catching up": testRestore,
	"a partial database is not loaded":       testPartial,
	"expired documents are deleted":          testExpiry,
	"a newer schema is refused":              testTooNew,
	"lists leave out long requests":          testListApprovals,
	"an approval is spent once":              testSpendOnce,
	"an announcement is claimed once":        testAnnouncements,
	"batches form a chain":                   testBatches,
	"a revived token is revoked again":       testRevokedAgain,
	"the index finds what a scan would":      testIndexAgainstScan,
	"a damaged index is noticed":             testDamagedIndex,
	"retention empties the index":            testIndexRetention,
	"replicas fill the index together":       testIndexTogether,
}

func TestSQLite(t *testing.T) {
	for name, test := range suite {
		t.Run(name, func(t *testing.T) {
			path := filepath.Join(t.TempDir(), "a b?c#%.db")
			test(t, func() *Store { return open(t, OpenSQLite, path) })
		})
	}
}

func TestPostgres(t *testing.T) {
	server := pgtest.Any(t)
	run := func(name string, test func(*testing.T, opener)) {
		t.Run(name, func(t *testing.T) {
			url := server.NewDatabase(t)
			test(t, func() *Store { return open(t, OpenPostgres, url) })
		})
	}
	for name, test := range suite {
		run(name, test)
	}
	run("replicas migrate together", testMigrateTogether)
	run("a write is announced", testNotify)
}

func open(t *testing.T, driver func(string) (*Store, error), source string) *Store {
	t.Helper()
	s, err := driver(source)
	must(t, err)
	t.Cleanup(func() { must(t, s.Close()) })
	return s
}

func (o opener) migrated(t *testing.T) *Store {
	t.Helper()
	s := o()
	must(t, s.Migrate(t.Context()))
	return s
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func thread(name, body string) config.Document {
	d := config.Document{Key: config.Key{Kind: config.KindThread, Name: name}}
	if body != "" {
		d.Body = []byte(body)
	}
	return d
}

func put(t *testing.T, s *Store, documents ...config.Document) (last config.Version) {
	t.Helper()
	must(t, s.Update(t.Context(), "ada", noon, func(ctx context.Context, tx *Tx) (err error) {
		for _, d := range documents {
			if last, err = tx.Put(ctx, d); err != nil {
				return err
			}
		}
		return nil
	}))
	return last
}

func execute(t *testing.T, s *Store, statement string, args ...any) {
	t.Helper()
	_, err := s.db.ExecContext(t.Context(), statement, args...)
	must(t, err)
}

func wantChanges(t *testing.T, s *Store, since config.Version, whole bool, want ...string) {
	t.Helper()
	changes, err := s.ChangesSince(t.Context(), since)
	must(t, err)
	var got []string
	for _, d := range changes.Documents {
		got = append(got, d.Name+"="+string(d.Body))
	}
	if changes.Whole {
		slices.Sort(got)
	}
	if changes.Whole != whole || !slices.Equal(got, want) {
		t.Errorf("since %v: whole %v %q, want whole %v %q", since, changes.Whole, got, whole, want)
	}
}

func testRoundTrip(t *testing.T, o opener) {
	s := o.migrated(t)
	written := thread(`café'); DROP TABLE head; --\`, `{"a":"\u0000é"}`)
	written.ExpiresAt = noon
	absent, err := s.Get(t.Context(), written.Key)
	must(t, err)
	written.Version = put(t, s, written)

	got, err := o.migrated(t).Get(t.Context(), written.Key)
	must(t, err)
	if !reflect.DeepEqual(got, written) {
		t.Errorf("read %+v, wrote %+v", got, written)
	}
	if others, err := s.List(t.Context(), config.KindAgent); err != nil || len(others) != 0 {
		t.Errorf("another kind lists %v, %v", others, err)
	}

	put(t, s, thread(written.Name, ""))
	deleted, err := s.Get(t.Context(), written.Key)
	must(t, err)
	if deleted.Body != nil || deleted.Version == absent.Version || deleted.Version == written.Version {
		t.Errorf("after deletion: body %q at version %v", deleted.Body, deleted.Version)
	}
}

func testRollback(t *testing.T, o opener) {
	s, refusal := o.migrated(t), errors.New("no")
	version := put(t, s, thread("a", "1"))
	err := s.Update(t.Context(), "ada", noon, func(ctx context.Context, tx *Tx) error {
		_, err := tx.Put(ctx, thread("a", "2"))
		return errors.Join(err, refusal)
	})
	if !errors.Is(err, refusal) || errors.Is(err, ErrUnavailable) {
		t.Errorf("Update returned %v", err)
	}
	wantChanges(t, s, version, false)
	wantChanges(t, s, config.Version{}, true, "a=1")
}

func testOverlookedFailure(t *testing.T, o opener) {
	s := o.migrated(t)
	version := put(t, s, thread("a", "1"))
	for name, fail := range map[string]func(context.Context, *Tx){
		"statement": func(ctx context.Context, tx *Tx) { tx.exec(ctx, `DELETE FROM missing`) },
		"query":     func(ctx context.Context, tx *Tx) { _, _ = value[int](ctx, tx, `SELECT 'no number'`) },
	} {
		err := s.Update(t.Context(), "ada", noon, func(ctx context.Context, tx *Tx) error {
			_, err := tx.Put(ctx, thread("a", "2"))
			fail(ctx, tx)
			return err
		})
		if !errors.Is(err, ErrUnavailable) {
			t.Errorf("after a failed %s, Update returned %v", name, err)
		}
		wantChanges(t, s, version, false)
	}
}

func testConcurrentWriters(t *testing.T, o opener) {
	const writers = 20
	replicas := []*Store{o.migrated(t), o.migrated(t)}
	start := put(t, replicas[0], thread("counter", "0"))
	var group sync.WaitGroup
	var want []string
	for i := range writers {
		want = append(want, "counter="+strconv.Itoa(i+1))
		group.Go(func() {
			err := replicas[i%2].Update(t.Context(), "ada", noon, func(ctx context.Context, tx *Tx) error {
				d, err := tx.Get(ctx, config.Key{Kind: config.KindThread, Name: "counter"})
				var count int
				if err := errors.Join(err, d.Decode(&count)); err != nil {
					return err
				}
				_, err = tx.Put(ctx, thread("counter", strconv.Itoa(count+1)))
				return err
			})
			if err != nil {
				t.Error(err)
			}
		})
	}
	group.Wait()
	wantChanges(t, replicas[1], start, false, want...)
}

func testLog(t *testing.T, o opener) {
	s := o.migrated(t)
	put(t, s, thread("a", "1"), thread("a", ""))
	var author string
	var millis int64
	const deletion = `SELECT author, created_at FROM revisions WHERE revision = 2 AND body IS NULL`
	must(t, s.db.QueryRowContext(t.Context(), deletion).Scan(&author, &millis))
	if author != "ada" || millis != noon.UnixMilli() {
		t.Errorf("the deletion was logged by %q at %d", author, millis)
	}
}

func testChanges(t *testing.T, o opener) {
	s := o.migrated(t)
	first := put(t, s, thread("a", "1"))
	last := put(t, s, thread("b", "2"), thread("a", ""), thread("b", "3"))
	wantChanges(t, s, first, false, "b=2", "a=", "b=3")
	wantChanges(t, s, last, false)

	execute(t, s, `DELETE FROM revisions WHERE revision = 3`)
	wantChanges(t, s, first, true, "b=3")
}

func testRestore(t *testing.T, o opener) {
	s := o.migrated(t)
	backup := put(t, s, thread("kept", "1"))
	seen := put(t, s, thread("lost", "2"))
	execute(t, s, `DELETE FROM revisions WHERE revision > 1`)
	execute(t, s, `DELETE FROM documents WHERE revision > 1`)
	execute(t, s, `UPDATE head SET revision = 1, stamp = $1, documents = 1`, backup.Stamp)
	wantChanges(t, s, seen, true, "kept=1")

	if again := put(t, s, thread("new", "3")); again.Revision != seen.Revision || again.String() == seen.String() {
		t.Errorf("version %v follows the restore; %v was lost", again, seen)
	}
	wantChanges(t, s, seen, true, "kept=1", "new=3")
	put(t, s, thread("newer", "4"))
	wantChanges(t, s, seen, true, "kept=1", "new=3", "newer=4")
}

func testPartial(t *testing.T, o opener) {
	s := o.migrated(t)
	put(t, s, thread("a", "1"))
	for _, damage := range []string{`DELETE FROM documents`, `DELETE FROM head`, `DROP TABLE documents`} {
		execute(t, s, damage)
		must(t, s.Migrate(t.Context()))
		if changes, err := s.Load(t.Context()); !errors.Is(err, ErrUnavailable) {
			t.Errorf("after %s: loaded %+v, %v", damage, changes, err)
		}
	}
}

func testExpiry(t *testing.T, o opener) {
	s := o.migrated(t)
	documents := []config.Document{thread("lasting", "1"), thread("later", "2")}
	documents[1].ExpiresAt = noon.Add(time.Millisecond)
	for i := range expiryBatch + 1 {
		d := thread(strconv.Itoa(i), "0")
		d.ExpiresAt = noon
		documents = append(documents, d)
	}
	before := put(t, s, documents...)
	must(t, s.DeleteExpired(t.Context(), noon))
	wantChanges(t, s, config.Version{}, true, "lasting=1", "later=2")
	if changes, err := s.ChangesSince(t.Context(), before); err != nil || len(changes.Documents) != expiryBatch+1 {
		t.Errorf("replicas learn of %d deletions, %v", len(changes.Documents), err)
	}
}

func testTooNew(t *testing.T, o opener) {
	execute(t, o.migrated(t), `INSERT INTO schema_versions (version_id, is_applied) VALUES (9999, true)`)
	s := o()
	if err := s.Migrate(t.Context()); !errors.Is(err, ErrTooNew) {
		t.Errorf("Migrate returned %v", err)
	}
	if _, err := s.Load(t.Context()); !errors.Is(err, ErrUnavailable) {
		t.Errorf("Load returned %v", err)
	}
}

func testMigrateTogether(t *testing.T, o opener) {
	var group sync.WaitGroup
	for range 6 {
		s := o()
		group.Go(func() {
			if err := s.Migrate(t.Context()); err != nil {
				t.Error(err)
			}
		})
	}
	group.Wait()
	wantChanges(t, o.migrated(t), config.Version{}, false)
}

func testNotify(t *testing.T, o opener) {
	listener, writer := o.migrated(t), o.migrated(t)
	ctx, cancel := context.WithCancel(t.Context())
	heard, ended := make(chan struct{}, 2), make(chan error, 1)
	go func() { ended <- listener.Listen(ctx, func() { heard <- struct{}{} }) }()
	hear := func() {
		select {
		case <-heard:
		case err := <-ended:
			t.Fatal(err)
		case <-time.After(listenProbe / 2):
			t.Fatal("no notification came")
		}
	}
	hear() // Subscribing counts as a change.
	put(t, writer, thread("a", "1"))
	hear()
	cancel()
	if err := <-ended; !errors.Is(err, context.Canceled) {
		t.Errorf("Listen ended with %v", err)
	}
}

func TestSQLiteIsDurableAndPrivate(t *testing.T) {
	path := filepath.Join(t.TempDir(), "pdp.db")
	s := open(t, OpenSQLite, path)
	must(t, s.Migrate(t.Context()))
	for pragma, want := range map[string]string{"journal_mode": "wal", "synchronous": "2"} {
		var got string
		if must(t, s.db.QueryRowContext(t.Context(), "PRAGMA "+pragma).Scan(&got)); got != want {
			t.Errorf("%s is %s, want %s", pragma, got, want)
		}
	}
	for _, suffix := range []string{"", "-wal", "-shm"} {
		info, err := os.Stat(path + suffix)
		if must(t, err); info.Mode().Perm() != 0o600 && runtime.GOOS != "windows" {
			t.Errorf("%s has mode %v", info.Name(), info.Mode())
		}
	}
}

func TestBadURLKeepsItsPassword(t *testing.T) {
	for _, url := range []string{
		"postgres://pdp:hunter2@127.0.0.1:port/db",
		"postgres://pdp:a@hunter2@127.0.0.1/db?sslmode=never",
		"postgres://pdp:12/hunter2@127.0.0.1/db",
		"hunter2",
	} {
		if _, err := OpenPostgres(url); err == nil || strings.Contains(err.Error(), "hunter2") {
			t.Errorf("%s: %v", url, err)
		}
	}
}
