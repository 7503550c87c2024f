// Package store keeps documents, their history, approvals and the audit log in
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

	"pdp/internal/auth/quota"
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

// A dialect is what differs between the databases.
type dialect interface {
	gooseDialect() goose.Dialect
	// lockSchema keeps other replicas from migrating until unlock is called.
	lockSchema(ctx context.Context, db *sql.DB) (unlock func(), err error)
	// admitWriter waits until this process may begin a write transaction.
	admitWriter(ctx context.Context) (release func(), err error)
	// limitIdling has the database end tx if this replica goes silent, so that
	// it cannot hold a lock against the others.
	limitIdling(ctx context.Context, tx *sql.Tx) error
	// lockWrites makes tx the only Update until it ends.
	lockWrites(ctx context.Context, tx *sql.Tx) error
	// lockRequester makes tx the only one that adds approvals for a requester.
	lockRequester(ctx context.Context, tx *sql.Tx, requester string) error
	// shareHead ends a query on the head, so that it waits for a replica of 0.1 but for no Update.
	shareHead() string
	// tableID is an expression that differs between a database and a restored dump of it, where that can be told.
	tableID() string
	// incarnation is an expression that differs whenever the database may have been restored.
	incarnation() string
	// checkFiles returns ErrFileLost if what is written would not be found at the next start.
	checkFiles() error
	// resume is for a replica that starts. It reports whether an embedded database is just as the last one left it.
	resume() (untouched bool)
	close(db *sql.DB) error
	// notify tells listeners of a change once tx commits.
	notify(ctx context.Context, tx *sql.Tx) error
	listen(ctx context.Context, changed func()) error
}

// A Store is safe for concurrent use. It is unavailable until Migrate succeeds.
type Store struct {
	db       *sql.DB
	dialect  dialect
	migrated atomic.Bool
	// writer queues this process's writers, so that they do not fill the pool
	// while they wait for the database's lock.
	writer turnstile
	// requesters and approvals queue the work of InTurn.
	requesters quota.Lanes
	approvals  turnstile
}

func newStore(db *sql.DB, d dialect) *Store {
	db.SetMaxOpenConns(maxConnections)
	db.SetMaxIdleConns(maxConnections)
	db.SetConnMaxLifetime(30 * time.Minute)
	return &Store{
		db: db, dialect: d, writer: make(turnstile, 1),
		requesters: quota.Lanes{Width: 1}, approvals: make(turnstile, approvalTurns),
	}
}

// Close releases the connections.
func (s *Store) Close() error { return s.dialect.close(s.db) }

// Listen calls changed when another replica may have written, until ctx ends
// or the connection fails. Notifications can be lost, so callers also poll.
func (s *Store) Listen(ctx context.Context, changed func()) error {
	return s.dialect.listen(ctx, changed)
}

func unavailable(err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("%w: %w", ErrUnavailable, err)
}
