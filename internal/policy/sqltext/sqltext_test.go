package sqltext

import (
	"slices"
	"testing"
)

type splitter func(string) ([]Statement, bool)

func reads(split splitter, text string) bool {
	statements, ok := split(text)
	return ok && len(statements) > 0 && !slices.ContainsFunc(statements, func(s Statement) bool { return !s.Reads })
}

func TestReads(t *testing.T) {
	for _, text := range []string{
		"SELECT a.name, a.id, 1.5e3, 0x1F FROM accounts a -- it's fine",
		"SELECT (a).*, c.relname FROM pg_catalog.pg_class c, pg_catalog.pg_stat_activity a",
		"SELECT t.n, e.key FROM generate_series(1, 3) AS t(n), jsonb_each('{}') e",
		"SELECT s.total FROM (SELECT count(*) total FROM a) s JOIN (SELECT 1 b) u ON (s.total = u.b)",
		"SELECT n.n FROM generate_series(1, 3) n",
		"SELECT e.value FROM a, jsonb_array_elements(a.b) e",
		"SELECT 'it''s', tags[1], data #> '{a}' FROM a",
		"SELECT `a`.`b`, IFNULL(c, 0) FROM `a` # note",
		"SELECT TOP (3) [a].[b], [a].c FROM [dbo].[a] WITH (NOLOCK) ORDER BY [a].c",
		"SHOW CREATE TABLE a; DESCRIBE a",
	} {
		if !reads(Split, text) {
			t.Errorf("%q is not taken for a read", text)
		}
	}
}

// fieldCalls each advance the sequence s.
var fieldCalls = []string{
	"SELECT ('s'::regclass).nextval",
	"SELECT ('s'::regclass) /**/ . bump",
	"SELECT (ARRAY['s'::regclass])[1].bump",
	"SELECT a.ids[1].bump FROM (SELECT ARRAY['s'::regclass] ids) a",
	"SELECT x.nextval FROM unnest(ARRAY['s'::regclass]) x",
	`SELECT "x"."bump" FROM unnest(ARRAY['s'::regclass]) AS x(a)`,
	`SELECT x.U&"b\0075mp" FROM unnest(ARRAY['s'::regclass]) x`,
	"SELECT bump.bump FROM unnest(ARRAY['s'::regclass]) AS bump(a)",
	"SELECT unnest.bump FROM unnest(ARRAY['s'::regclass])",
	"SELECT x.bump FROM CAST('s' AS regclass) x",
	"SELECT x.bump FROM ROWS FROM (unnest(ARRAY['s'::regclass])) x",
	"SELECT unnest.bump FROM ROWS FROM (unnest(ARRAY['s'::regclass]))",
	"SELECT regclass.bump FROM CAST('s' AS regclass)",
	"SELECT x.value FROM unnest(ARRAY['s'::regclass]) x",
}

func TestMayWrite(t *testing.T) {
	for _, text := range []string{
		// MySQL
		"SELECT 1 /*! INTO OUTFILE 'a' */",
		"SELECT 1 /*M!100000 , sleep(9) */",
		"SELECT 1 # '\n; DELETE FROM a; -- '",
		"SELECT 1--1; DELETE FROM a",
		"SELECT 1 /* /* */; DELETE FROM a; -- */",
		"SELECT 1 AS `'`; DELETE FROM a; -- '",
		`SELECT "\""; DELETE FROM a; -- "`,
		"SELECT 1 AS $a$; DELETE FROM a; -- $a$",
		"SELECT `purge`(1)",
		"SELECT @a := 1",
		"SELECT 1 -- a\r'\n; DELETE FROM a; -- '",
		// SQLite
		"SELECT 1 AS [']; DELETE FROM a; -- '",
		"SELECT * FROM pragma_optimize",
		"EXPLAIN PRAGMA foreign_keys = 0",
		// SQL Server
		"SELECT 1 EXEC sp_a",
		"SELECT 1 KILL 52",
		"SELECT 1. SHUTDOWN",
		"SELECT 1eexec sp_a",
		"SELECT 1\u00a0SHUTDOWN",
		"SELECT 1 DISABLE TRIGGER ALL ON a",
		"SELECT 1 AS [a]]'] SHUTDOWN -- '",
		"SELECT [dbo].[purge](1)",
		"SELECT NEXT VALUE FOR s",
		"SELECT 1\nGO\nsp_a",
		// Oracle, Snowflake and BigQuery
		"SELECT s.nextval FROM dual",
		"SELECT q'[']' FROM dual; DELETE FROM a; -- '",
		"SELECT 1 // '\n; DELETE FROM a; -- '",
		"SELECT '''a'b'''; DELETE FROM a; -- '",
	} {
		if reads(Split, text) {
			t.Errorf("%q is taken for a read", text)
		}
	}
}

func TestStatements(t *testing.T) {
	for text, want := range map[string][]string{
		" ; -- nothing":                                     nil,
		"SELECT ';'/**/a; VACUUM;":                          {"SELECT ';' a", "VACUUM"},
		"SELECT 1 DROP TABLE a":                             {"SELECT 1 DROP TABLE a", "SELECT 1", "DROP TABLE a"},
		"SELECT 1 after DELETE a":                           {"SELECT 1 after DELETE a", "SELECT 1 after", "DELETE a"},
		"SELECT a FROM b FOR UPDATE":                        {"SELECT a FROM b FOR UPDATE"},
		"ALTER TABLE a DROP COLUMN b":                       {"ALTER TABLE a DROP COLUMN b"},
		"GRANT INSERT, DELETE ON a TO b":                    {"GRANT INSERT, DELETE ON a TO b"},
		"CREATE TABLE a (b REFERENCES c ON DELETE CASCADE)": {"CREATE TABLE a (b REFERENCES c ON DELETE CASCADE)"},
	} {
		statements, ok := Split(text)
		var got []string
		for _, statement := range statements {
			got = append(got, statement.Text)
		}
		if !ok || !slices.Equal(got, want) {
			t.Errorf("%q: got %q (%v), want %q", text, got, ok, want)
		}
	}
}

func FuzzSplit(f *testing.F) {
	for _, text := range fieldCalls {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		if reads(Split, text) && !reads(SplitPostgres, text) {
			t.Errorf("%q reads in every database, but not in PostgreSQL", text)
		}
	})
}
