package sqltext

import (
	"testing"

	"github.com/jackc/pgx/v5"

	"pdp/internal/testing/pgtest"
)

func TestAgreesWithPostgres(t *testing.T) {
	ctx := t.Context()
	db, err := pgx.Connect(ctx, pgtest.Any(t).NewDatabase(t))
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _ = db.Close(ctx) }()
	_, err = db.Exec(ctx, `CREATE SEQUENCE s;
		CREATE FUNCTION bump(regclass) RETURNS bigint LANGUAGE sql AS 'SELECT nextval($1)';
		CREATE FUNCTION value(regclass) RETURNS bigint LANGUAGE sql AS 'SELECT nextval($1)'`)
	if err != nil {
		t.Fatal(err)
	}

	for i, text := range fieldCalls {
		var got int
		if err := db.QueryRow(ctx, text).Scan(&got); err != nil || got != i+1 {
			t.Fatalf("%q did not advance the sequence: %d, %v", text, got, err)
		}
		if reads(SplitPostgres, text) {
			t.Errorf("%q is taken for a read", text)
		}
	}

	// No name of a system table or column may be mistaken for a function.
	rows, _ := db.Query(ctx, `SELECT format('SELECT a.%I FROM pg_catalog.%I a', column_name, table_name)
		FROM information_schema.columns WHERE table_schema = 'pg_catalog'`)
	queries, err := pgx.CollectRows(rows, pgx.RowTo[string])
	if err != nil || len(queries) == 0 {
		t.Fatalf("found %d columns: %v", len(queries), err)
	}
	for _, query := range queries {
		if !reads(SplitPostgres, query) {
			t.Errorf("%q is not taken for a read", query)
		}
	}
}
