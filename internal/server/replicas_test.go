package server_test

import (
	"io"
	"net"
	"net/url"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"pdp/internal/server"
	"pdp/internal/testing/pdptest"
	"pdp/internal/testing/pgtest"
)

const (
	global      = "/api/v2/agent/settings/global"
	allowDeploy = `{"allow": ["Deploy"]}`
	callDeploy  = `{"tool_name": "Deploy"}`

	allowed     = `"decision":"allow"`
	denied      = `"decision":"deny"`
	unavailable = `"source":"unavailable"`
)

func onDatabase(url string) func(*server.Config) {
	return func(config *server.Config) { config.DatabaseURL = url }
}

// await repeats a call until a field of the reply has a value.
func await(t *testing.T, client pdptest.Client, field, value string) {
	t.Helper()
	pdptest.Eventually(t, field+" is "+value, func() bool { return client.Do("POST /decide", callDeploy).Field(field) == value })
}

func TestTwoReplicasThroughAnOutage(t *testing.T) {
	t.Parallel()
	cluster := pgtest.Private(t)
	database := onDatabase(cluster.NewDatabase(t))
	a, b := pdptest.Start(t, database), pdptest.Start(t, database)
	secret := a.Do("POST /api/v2/tokens", `{"name": "agent", "role": "runtime"}`).Want(201).Field("token")

	t.Log("a change is in force at once where it was written, and spreads")
	a.Do("PUT "+global, allowDeploy).Want(200)
	a.As(secret).Do("POST /decide", callDeploy).Want(200, allowed, `"revision":2`)
	await(t, b.As(secret), "decision", "allow")

	t.Log("the database stops: verdicts are stale, and writes fail")
	cluster.Stop()
	for _, replica := range []*pdptest.Server{a, b} {
		await(t, replica.As(secret), "stale", "true")
		replica.As(secret).Do("POST /decide", callDeploy).Want(200, allowed, `"revision":2`)
		replica.Do("PUT "+global, `{"allow": []}`).Want(503)
		replica.Do("GET /readyz", "").Want(200, `"stale":true`)
		replica.Do("GET /metrics", "").Want(200, "pdp_store_up 0")
	}

	t.Log("past the limit every call is denied, as on a replica that starts now")
	late := pdptest.Start(t, database)
	late.As(secret).Do("POST /decide", callDeploy).Want(503, denied, unavailable)
	replicas := []*pdptest.Server{a, b, late}
	for _, replica := range replicas {
		replica.Clock.Advance(server.DefaultConfig().MaxStaleness)
		replica.Do("POST /decide", callDeploy).Want(200, denied, unavailable, `"stale":true`)
		replica.Do("POST /decide", `{"hook_event_name": "Stop"}`).Want(200, denied, unavailable)
		replica.Do("GET /readyz", "").Want(503)
		replica.Do("GET /healthz", "").Want(200)
	}

	t.Log("the database returns, and all recover by themselves")
	cluster.Start()
	for _, replica := range replicas {
		await(t, replica.As(secret), "stale", "false")
		replica.As(secret).Do("POST /decide", callDeploy).Want(200, allowed)
		replica.Do("GET /readyz", "").Want(200)
	}
	b.Do("PUT "+global, `{"deny": ["Deploy"]}`).Want(200)
	await(t, a.As(secret), "decision", "deny")
	a.As(secret).Do("POST /decide", callDeploy).Want(200, `"source":"policy"`, `"revision":3`)
}

func TestConnectionsThatHang(t *testing.T) {
	t.Parallel()
	cluster := pgtest.Private(t)
	database, err := url.Parse(cluster.NewDatabase(t))
	if err != nil {
		t.Fatal(err)
	}
	var swallow atomic.Bool
	database.Host, database.RawQuery = startProxy(t, cluster.Socket, &swallow), "sslmode=disable"
	s := pdptest.Start(t, onDatabase(database.String()))
	s.Do("PUT "+global, allowDeploy).Want(200)

	swallow.Store(true)
	s.Do("PUT "+global, `{"allow": []}`).Want(503)
	s.Do("POST /decide", callDeploy).Want(200, allowed, `"stale":true`)
	s.Clock.Advance(time.Hour)
	s.Do("POST /decide", callDeploy).Want(200, denied, unavailable)

	swallow.Store(false)
	await(t, s.Client, "decision", "allow")
}

// startProxy forwards to a socket. While swallow is set it drops what clients send, and closes nothing.
func startProxy(t *testing.T, socket string, swallow *atomic.Bool) (address string) {
	t.Helper()
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	var group sync.WaitGroup
	t.Cleanup(func() {
		listener.Close()
		group.Wait()
	})
	forward := func(client net.Conn) {
		defer client.Close()
		upstream, err := net.Dial("unix", socket)
		if err != nil {
			return
		}
		defer upstream.Close()
		group.Go(func() {
			defer client.Close()
			_, _ = io.Copy(client, upstream)
		})
		_, _ = io.Copy(lossyWriter{upstream, swallow}, client)
	}
	group.Go(func() {
		for client, err := listener.Accept(); err == nil; client, err = listener.Accept() {
			group.Go(func() { forward(client) })
		}
	})
	return listener.Addr().String()
}

type lossyWriter struct {
	to      io.Writer
	swallow *atomic.Bool
}

func (w lossyWriter) Write(data []byte) (int, error) {
	if w.swallow.Load() {
		return len(data), nil
	}
	return w.to.Write(data)
}
