// Package pdptest runs the real service for tests, and holds every request and
// reply to openapi.yaml.
package pdptest

import (
	"context"
	"net/http"
	"os"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/getkin/kin-openapi/openapi3"
	"github.com/getkin/kin-openapi/routers/gorillamux"

	"pdp"
	"pdp/internal/hooks/sandbox"
	"pdp/internal/server"
	"pdp/internal/testing/need"
)

// AdminToken is the first admin token of every test server.
const AdminToken = "an-admin-token-for-tests"

// A Server is a running service. As a Client, it calls it as an admin.
type Server struct {
	Client
	Handler server.Routes
	Clock   *Clock
	// Stop shuts the service down and waits for it. The end of the test does too.
	Stop func()
}

// Main must be the TestMain of a package that calls Start: the service runs
// scripts by starting its own program again.
func Main(m *testing.M) {
	sandbox.Child()
	os.Exit(m.Run())
}

// Start runs a service on a free port, on SQLite unless adjust says otherwise.
func Start(t testing.TB, adjust ...func(*server.Config)) *Server {
	t.Helper()
	clock := new(Clock)
	config := server.DefaultConfig()
	config.Listen, config.DataDir = "127.0.0.1:0", t.TempDir()
	config.AdminToken, config.Now = new(AdminToken), clock.Now
	for _, change := range adjust {
		change(&config)
	}
	router, err := gorillamux.NewRouter(Description(t))
	need.NoError(t, err)

	ctx, cancel := context.WithCancel(context.Background())
	service, err := server.New(ctx, config)
	if err != nil {
		cancel()
		t.Fatal(err)
	}
	ended := make(chan error)
	go func() { ended <- service.Run(ctx) }()
	client := &http.Client{Transport: &http.Transport{}}
	stop := sync.OnceFunc(func() {
		client.CloseIdleConnections()
		cancel()
		if err := <-ended; err != nil {
			t.Errorf("the server ended with: %v", err)
		}
	})
	t.Cleanup(stop)
	return &Server{
		Client:  Client{URL: service.URL(), HTTP: client, t: t, router: router, header: http.Header{}}.As(AdminToken),
		Handler: service.Handler(),
		Clock:   clock,
		Stop:    stop,
	}
}

// Description loads openapi.yaml and checks that it is valid.
func Description(t testing.TB) *openapi3.T {
	t.Helper()
	description, err := openapi3.NewLoader().LoadFromData([]byte(pdp.OpenAPI))
	need.NoError(t, err)
	need.NoError(t, description.Validate(t.Context()))
	return description
}

// A Clock runs with real time, and can be pushed ahead.
type Clock struct{ ahead atomic.Int64 }

// Now returns the clock's time.
func (c *Clock) Now() time.Time { return time.Now().Add(time.Duration(c.ahead.Load())) }

// Advance moves the clock ahead.
func (c *Clock) Advance(by time.Duration) { c.ahead.Add(int64(by)) }

// Eventually waits for a condition. Its deadline only ends a test that would hang.
func Eventually(t testing.TB, what string, holds func() bool) {
	t.Helper()
	for deadline := time.Now().Add(time.Minute); !holds(); time.Sleep(5 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatalf("gave up waiting until %s", what)
		}
	}
}
