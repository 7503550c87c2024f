package server_test

import (
	"context"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"
	"testing"
	"time"

	"pdp/internal/api"
	"pdp/internal/server"
	"pdp/internal/store"
	"pdp/internal/testing/pdptest"
	"pdp/internal/testing/pgtest"
)

func oneOfEach(config *server.Config) { config.MaxRequests, config.MaxBodyBytes = 1, api.MaxBody }

// post sends a call that may be held up, and ignores how it ends.
func post(ctx context.Context, s *pdptest.Server, body string) {
	request, _ := http.NewRequestWithContext(ctx, http.MethodPost, s.URL+"/decide", strings.NewReader(body))
	request.Header.Set("Authorization", "Bearer "+pdptest.AdminToken)
	if response, err := s.HTTP.Do(request); err == nil {
		response.Body.Close()
	}
}

func TestTooManyCallsAreRefused(t *testing.T) {
	// The clock is the one thing that every decision waits for, and probes of health do not.
	var stopped sync.RWMutex
	s := pdptest.Start(t, oneOfEach, func(config *server.Config) {
		config.Now = func() time.Time {
			stopped.RLock()
			defer stopped.RUnlock()
			return time.Now()
		}
	})
	stopped.Lock()
	resume := sync.OnceFunc(stopped.Unlock)
	defer resume()
	ended := make(chan struct{}, 2)
	for range cap(ended) {
		go func() {
			post(t.Context(), s, callDeploy)
			ended <- struct{}{}
		}()
	}
	<-ended
	s.Do("POST /decide", callDeploy).Want(503, denied, unavailable, "overloaded")
	s.Do("POST /access/v1/evaluation", `{}`).Want(503, "overloaded")
	s.Do("GET /healthz", "").Want(200)
	resume()
	<-ended
	s.Do("POST /decide", callDeploy).Want(200)
	s.Do("GET /metrics", "").Want(200, `pdp_overload_refusals_total{kind="decisions"} 3`)
}

func TestCallsThatWaitOnTheStoreStarveNoOthers(t *testing.T) {
	db := pdptest.Database{URL: pgtest.Any(t).NewDatabase(t), Dir: t.TempDir()}
	s := pdptest.Start(t, db.Use, oneOfEach)
	const asks = `{"tool_name": "Deploy", "thread_id": "t", "request_approval": true}`
	var callers sync.WaitGroup
	defer callers.Wait()
	// The store ends a transaction that lasts, so on a slow machine it may take another try.
	pdptest.Eventually(t, "a call is refused while another waits for the write lock", func() (refused bool) {
		_ = db.Store(t).Update(t.Context(), "test", time.Now(), func(context.Context, *store.Tx) error {
			ended := make(chan struct{}, 2)
			for range cap(ended) {
				callers.Go(func() {
					post(t.Context(), s, asks)
					ended <- struct{}{}
				})
			}
			<-ended
			refused = strings.Contains(s.Do("POST /decide", asks).Body, "too many calls are waiting") && s.Do("POST /decide", callDeploy).Status == 200
			return nil
		})
		return refused
	})
}

func TestConsoleFormsTakeNoRoomFromCalls(t *testing.T) {
	s := pdptest.Start(t, oneOfEach)
	for range 3 {
		conn, err := net.Dial("tcp", strings.TrimPrefix(s.URL, "http://"))
		must(t, err)
		defer conn.Close()
		// The server may cut this short.
		_, _ = fmt.Fprintf(conn, "POST /console/signin HTTP/1.1\r\nHost: pdp\r\nContent-Length: %d\r\n\r\n%s", api.MaxBody, strings.Repeat("a", api.MaxBody-1))
	}
	pdptest.Eventually(t, "a form is refused", func() bool {
		return !strings.Contains(s.Do("GET /metrics", "").Body, `pdp_overload_refusals_total{kind="forms"} 0`)
	})
	for range 2 {
		s.Do("POST /decide", callDeploy+strings.Repeat(" ", api.MaxBody-len(callDeploy))).Want(200)
	}
}

func TestShutdownTurnsUnreadyFirst(t *testing.T) {
	t.Parallel()
	s := pdptest.Start(t, func(config *server.Config) { config.ShutdownDelay = time.Second })
	s.Do("GET /readyz", "").Want(200)
	// A request in progress keeps the server up, and the handler can be called whenever the listener closes.
	conn, _ := beginCall(t, s)
	defer conn.Close()
	go s.Stop()
	call := func(method, path, body string) *httptest.ResponseRecorder {
		request, recorder := httptest.NewRequest(method, path, strings.NewReader(body)), httptest.NewRecorder()
		request.Header.Set("Authorization", "Bearer "+pdptest.AdminToken)
		s.Handler.ServeHTTP(recorder, request)
		return recorder
	}
	pdptest.Eventually(t, "the server is unready", func() bool { return call(http.MethodGet, "/readyz", "").Code == http.StatusServiceUnavailable })
	if reply := call(http.MethodPost, "/decide", callDeploy); reply.Code != http.StatusOK || reply.Header().Get("Connection") != "close" {
		t.Errorf("a call during shutdown: %d %v", reply.Code, reply.Header())
	}
}

// A stalledReader is a client that asks for a page and does not read it.
type stalledReader struct {
	*httptest.ResponseRecorder
	meanwhile func()
}

func (r stalledReader) Write(page []byte) (int, error) {
	r.meanwhile()
	return len(page), nil
}

func TestASlowReaderDoesNotLockTheConsole(t *testing.T) {
	s, other := pdptest.Start(t, oneOfEach), httptest.NewRecorder()
	other.Code = 0
	styles := func() *http.Request { return httptest.NewRequest(http.MethodGet, "/console/assets/console.css", nil) }
	s.Handler.ServeHTTP(stalledReader{httptest.NewRecorder(), func() { s.Handler.ServeHTTP(other, styles()) }}, styles())
	if other.Code != http.StatusOK {
		t.Errorf("the next visitor got status %d", other.Code)
	}
}

func TestShutdownDeniesAndRecordsACallWhoseHookStillRuns(t *testing.T) {
	t.Parallel()
	asked := make(chan struct{})
	model := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) {
		_, _ = io.Copy(io.Discard, r.Body)
		close(asked)
		<-r.Context().Done()
	}))
	defer model.Close()
	folder := t.TempDir()
	configure := func(config *server.Config) {
		config.DataDir, config.ShutdownTimeout, config.Model.BaseURL, config.Model.Model = folder, 5*time.Second, model.URL, "m"
	}
	s := pdptest.Start(t, configure)
	s.Do("PUT /api/v2/extendedAgent/hooks/slow",
		`{"properties": {"eventType": "PreToolUse", "hook": {"type": "prompt", "matcher": "*", "prompt": "Fine?", "failMode": "allow"}}}`).Want(200)
	// A client that never sends its body must not make the stop a failure.
	stalled, _ := beginCall(t, s)
	defer stalled.Close()
	var stopping sync.WaitGroup
	stopping.Go(func() {
		<-asked
		s.Stop()
	})
	id := s.Do("POST /decide", callDeploy).Want(200, denied, "shutting down").Field("decision_id")
	stopping.Wait()
	pdptest.Start(t, configure).Do("GET /api/v2/audit?decisionId="+id, "").Want(200, id)
}
