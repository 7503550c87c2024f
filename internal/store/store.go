// Package store keeps documents, their history, approvals, counts and the audit log in
// PostgreSQL or SQLite. The SQL is shared; postgres.go and sqlite.go hold the differences.
package store

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"sync/atomic"
	"time"

	"github.com/pressly/goose/v3"
	"golang.org/x/sync/semaphore"
)

// Every call has a time-out, because a connection can hang without closing.
const (
	callTimeout    = 5 * time.Second
	bulkTimeout    = 15 * time.Second
	loadTimeout    = time.Minute
	migrateTimeout = 2 * time.Minute
)

const maxConnections = 8

// ErrUnavailable wraps every failure of the database.
var ErrUnavailable = errors.New("the store is out of reach")

// ErrFileLost is among the causes of ErrUnavailable.
var ErrFileLost = errors.New("the SQLite database has been deleted or replaced under the server, " +
	"which must be restarted")

// A dialect is the SQL that differs between the databases. A statement that a database does not need is empty.
type dialect struct {
	goose goose.Dialect
	// limitIdling has the database end the transaction if this replica goes silent, so that
	// it cannot hold a lock against the others.
	limitIdling string
	// lockWrites makes the transaction the only Update until it ends.
	lockWrites string
	// lockRequester makes the transaction the only one that adds approvals for the requester $1.
	lockRequester string
	// lockCounter makes the transaction the only one that changes the counters with the lock number $1.
	// lockAllCounters makes it the only one that changes any.
	lockCounter, lockAllCounters string
	// skipLocked ends a query for rows to delete, so that it cannot deadlock with those who change them.
	skipLocked string
	// notify tells listeners of a change once the transaction commits.
	notify string
	// shareHead ends a query on the head table, so that it waits for a replica of release 0.1 but for no Update.
	shareHead string
	// tableID is an expression that differs between a database and a restored dump of it, where that can be told.
	tableID string
	// incarnation is an expression that differs whenever the database may have been restored.
	incarnation string
	// holdsBytes is a format for the condition that a column, given first, has the bytes that are given second in hex.
	holdsBytes string
}

// A backend is the behaviour that differs between the databases.
type backend interface {
	// lockSchema keeps other replicas from migrating until unlock is called.
	lockSchema(ctx context.Context, db *sql.DB) (unlock func(), err error)
	// admitWriter waits until this process may begin a write transaction.
	admitWriter(ctx context.Context) (release func(), err error)
	// checkFiles returns ErrFileLost if what is written would not be found at the next start.
	checkFiles() error
	// resume is for a replica that starts. It reports whether an embedded database is just as the last one left it.
	resume() (untouched bool)
	close(db *sql.DB) error
	listen(ctx context.Context, changed func()) error
}

// A Store is safe for concurrent use. It is unavailable until Migrate succeeds.
type Store struct {
	db       *sql.DB
	dialect  dialect
	backend  backend
	migrated atomic.Bool
	// writer queues this process's writers, so that they do not fill the pool
	// while they wait for the database's lock.
	writer *semaphore.Weighted
	// Callers take turns for the work that their calls bring.
	approvals, counts, shadowCounts *turns
}

func newStore(db *sql.DB, d dialect, b backend) *Store {
	db.SetMaxOpenConns(maxConnections)
	db.SetMaxIdleConns(maxConnections)
	db.SetConnMaxLifetime(30 * time.Minute)
	return &Store{
		db: db, dialect: d, backend: b, writer: semaphore.NewWeighted(1),
		approvals: newTurns(approvalTurns), counts: newTurns(countTurns), shadowCounts: newTurns(shadowCountTurns),
	}
}

// Close releases the connections.
func (s *Store) Close() error { return s.backend.close(s.db) }

// Listen calls changed when another replica may have written, until ctx ends
// or the connection fails. Notifications can be lost, so callers also poll.
func (s *Store) Listen(ctx context.Context, changed func()) error {
	return s.backend.listen(ctx, changed)
}

func unavailable(err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("%w: %w", ErrUnavailable, err)
}
