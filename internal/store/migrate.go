package store

import (
	"context"
	"errors"
	"fmt"

	"github.com/pressly/goose/v3"

	"pdp/migrations"
)

// ErrTooNew means that a later release has migrated the database.
var ErrTooNew = errors.New("the database was written by a newer pdp: upgrade this one")

// Migrate brings the schema up to date. After one success it does nothing: if
// the tables vanish later, making new ones would pass for an empty policy.
func (s *Store) Migrate(ctx context.Context) error {
	if s.migrated.Load() {
		return nil
	}
	if err := timed(ctx, callTimeout, s.db.PingContext); err != nil {
		return unavailable(err)
	}

	ctx, cancel := context.WithTimeout(ctx, migrateTimeout)
	defer cancel()
	unlock, err := s.backend.lockSchema(ctx, s.db)
	if err != nil {
		return unavailable(err)
	}
	defer unlock()

	provider, err := s.migrations()
	if err != nil {
		return err
	}
	found, known, err := provider.GetVersions(ctx)
	if err != nil {
		return unavailable(err)
	}
	if found > known {
		return fmt.Errorf("%w (its schema is version %d, and this release knows %d)", ErrTooNew, found, known)
	}
	if _, err := provider.Up(ctx); err != nil {
		return unavailable(err)
	}
	s.migrated.Store(true)
	return nil
}

// UseAsIs is Migrate for a program that only reads: the schema must already be this release's.
func (s *Store) UseAsIs(ctx context.Context) error {
	provider, err := s.migrations()
	if err != nil {
		return err
	}
	var found int64
	if err := timed(ctx, callTimeout, func(ctx context.Context) error {
		return s.db.QueryRowContext(ctx, `SELECT max(version_id) FROM schema_versions`).Scan(&found)
	}); err != nil {
		return unavailable(err)
	}
	sources := provider.ListSources()
	if known := sources[len(sources)-1].Version; found != known {
		return fmt.Errorf("the database's schema is version %d, and this release has %d: "+
			"use the release that serves it", found, known)
	}
	s.migrated.Store(true)
	return nil
}

func (s *Store) migrations() (*goose.Provider, error) {
	return goose.NewProvider(s.dialect.goose, s.db, migrations.Files,
		goose.WithTableName("schema_versions"), goose.WithDisableGlobalRegistry(true))
}
