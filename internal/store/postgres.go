package store

import (
	"context"
	"database/sql"
	"errors"
	"strings"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"
	"github.com/jackc/pgx/v5/stdlib"
	"github.com/pressly/goose/v3"
)

const (
	// lockID names this program's advisory locks. It is 0x706470, which is "pdp" in ASCII.
	lockID          = `7365744`
	countsLockID    = `7365745`
	schemaLockRetry = 100 * time.Millisecond
	// listenProbe is how long a silent listening connection is trusted.
	listenProbe = 30 * time.Second
)

// OpenPostgres prepares a store without connecting. Nothing in it outlives a
// transaction, so it works behind a pooler in transaction mode.
func OpenPostgres(url string) (*Store, error) {
	config, err := pgx.ParseConfig(url)
	// pgx's error quotes the URL. An unescaped password can also spill into the
	// host or the database name, which connection errors quote.
	if err != nil || strings.Contains(config.Host+config.Database, "@") {
		return nil, errors.New("the database URL is not usable: " +
			"write it as postgres://user:password@host:5432/database, " +
			"percent-encode special characters in the password, " +
			"and check its options and the certificate files that they name")
	}
	config.DefaultQueryExecMode = pgx.QueryExecModeExec
	if config.ConnectTimeout == 0 {
		config.ConnectTimeout = callTimeout
	}
	pooled := config.Copy()
	// A pooler can hand notifications to any connection, and pgx would hoard them.
	pooled.OnNotification = func(*pgconn.PgConn, *pgconn.Notification) {}
	return newStore(stdlib.OpenDB(*pooled), postgresDialect(), postgres{config}), nil
}

func postgresDialect() dialect {
	// A restore makes the table anew, while a failover keeps it.
	const tableID = `'approvals'::regclass::oid::text`
	return dialect{
		goose:         goose.DialectPostgres,
		limitIdling:   `SET LOCAL idle_in_transaction_session_timeout = '` + callTimeout.String() + `'`,
		lockWrites:    `SELECT 1 FROM head FOR NO KEY UPDATE`,
		lockRequester: `SELECT pg_advisory_xact_lock(` + lockID + `, hashtext($1))`,
		notify:        `NOTIFY pdp_changes`,
		lockCounter: `SELECT pg_advisory_xact_lock_shared(` + countsLockID + `),
			pg_advisory_xact_lock(` + countsLockID + `, $1)`,
		lockAllCounters: `SELECT pg_advisory_xact_lock(` + countsLockID + `)`,
		skipLocked:      ` FOR UPDATE SKIP LOCKED`,
		// This conflicts with FOR UPDATE, under which release 0.1 spends approvals, and not with lockWrites.
		shareHead:  ` FOR KEY SHARE`,
		tableID:    tableID,
		holdsBytes: `position(decode('%[2]x', 'hex') in %[1]s) > 0`,
		// No files can be put back while the server runs, so its start marks an incarnation.
		incarnation: tableID + ` || ' ' || extract(epoch FROM pg_postmaster_start_time())::text`,
	}
}

type postgres struct {
	config *pgx.ConnConfig
}

// lockSchema holds a transaction open beside the migration. Waiting replicas
// retry instead of blocking, which could take all of a pooler's connections.
func (postgres) lockSchema(ctx context.Context, db *sql.DB) (func(), error) {
	for {
		tx, err := db.BeginTx(ctx, nil)
		if err != nil {
			return nil, err
		}
		unlock := func() { _ = tx.Rollback() }
		var locked bool
		err = tx.QueryRowContext(ctx, `SELECT pg_try_advisory_xact_lock(`+lockID+`)`).Scan(&locked)
		if err == nil && locked {
			return unlock, nil
		}
		unlock()
		if err != nil {
			return nil, err
		}
		select {
		case <-ctx.Done():
			return nil, ctx.Err()
		case <-time.After(schemaLockRetry):
		}
	}
}

func (postgres) admitWriter(context.Context) (func(), error) { return func() {}, nil }

func (postgres) checkFiles() error { return nil }

func (postgres) close(db *sql.DB) error { return db.Close() }

func (postgres) resume() bool { return false }

func (p postgres) listen(ctx context.Context, changed func()) error {
	conn, err := pgx.ConnectConfig(ctx, p.config)
	if err != nil {
		return err
	}
	defer func() { _ = timed(context.WithoutCancel(ctx), callTimeout, conn.Close) }()

	subscribe := func(ctx context.Context) error {
		_, err := conn.Exec(ctx, `LISTEN pdp_changes`)
		return err
	}
	wait := func(ctx context.Context) error {
		_, err := conn.WaitForNotification(ctx)
		return err
	}
	for {
		// Subscribing again after a silence shows whether the connection is alive.
		err := timed(ctx, callTimeout, subscribe)
		if err != nil {
			return err
		}
		for err == nil {
			changed()
			err = timed(ctx, listenProbe, wait)
		}
		if ctx.Err() != nil || !pgconn.Timeout(err) {
			return err
		}
	}
}
