// Package pgtest gives tests a real PostgreSQL server.
package pgtest

import (
	"context"
	"crypto/rand"
	"net/url"
	"os"
	"strings"
	"testing"

	"github.com/jackc/pgx/v5"

	"pdp/internal/testing/need"
)

const urlVariable = "PDP_TEST_DATABASE_URL"

// A Server is the URL of a PostgreSQL server on which tests may create databases.
type Server string

// Any returns the server that PDP_TEST_DATABASE_URL names, or else starts a private one.
func Any(t testing.TB) Server {
	t.Helper()
	if given := os.Getenv(urlVariable); given != "" {
		return Server(given)
	}
	return Private(t).Server
}

// NewDatabase creates an empty database for one test and returns its URL.
func (s Server) NewDatabase(t testing.TB) string {
	t.Helper()
	address, err := url.Parse(string(s))
	if err != nil || address.Scheme == "" {
		t.Fatalf("%s must be a postgres:// URL", urlVariable)
	}
	name := "pdp_test_" + strings.ToLower(rand.Text())
	need.NoError(t, s.exec("CREATE DATABASE "+name))
	t.Cleanup(func() {
		if err := s.exec("DROP DATABASE " + name + " WITH (FORCE)"); err != nil {
			t.Logf("could not drop %s: %v", name, err)
		}
	})
	address.Path = "/" + name
	return address.String()
}

func (s Server) exec(statement string) error {
	ctx := context.Background()
	conn, err := pgx.Connect(ctx, string(s))
	if err != nil {
		return err
	}
	defer conn.Close(ctx)
	_, err = conn.Exec(ctx, statement)
	return err
}
