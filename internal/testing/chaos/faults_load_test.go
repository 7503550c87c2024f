//go:build linux

package chaos

import (
	"bufio"
	"context"
	"fmt"
	"net"
	"net/http"
	"strings"
	"sync"
	"testing"
	"time"
)

// wantUnstarved checks that ordinary calls and probes get through while a replica is held.
func (r *run) wantUnstarved(p *replica) {
	r.t.Helper()
	for range 20 {
		if answer := r.decide(p.at(), question{}); !answer.ok() || answer.Decision != allow && !answer.Stale {
			r.t.Fatalf("an ordinary call was starved: %v", answer)
		}
	}
	r.await("the replica is ready and alive", func() bool {
		return p.probe("/readyz").ok() && p.probe("/healthz").ok() && p.probe("/metrics").ok()
	})
}

// begin opens a connection and sends the start of a request.
func (r *run) begin(p *replica, text string) net.Conn {
	r.t.Helper()
	conn, err := net.Dial("tcp", p.at())
	r.must(err)
	r.t.Cleanup(func() { _ = conn.Close() })
	r.must(conn.SetDeadline(time.Now().Add(time.Minute)))
	go func() { _, _ = conn.Write([]byte(text)) }() // It may block, or be cut off.
	return conn
}

func (r *run) callOfLength(length int) string {
	return fmt.Sprintf("POST /decide HTTP/1.1\r\nHost: pdp\r\nAuthorization: Bearer %s\r\nContent-Length: %d\r\n\r\n",
		r.token, length)
}

// sendSlowly stops in the headers, stops in the body, and never reads a reply.
func (r *run) sendSlowly() {
	victim := r.replicas[0]
	const each = 2 * maxRequests
	before := victim.metrics()["go_goroutines"]
	for range each {
		for _, text := range []string{
			"POST /decide HTTP/1.1\r\nHost: p",
			r.callOfLength(100) + `{"tool_name"`,
			r.callOfLength(8*mebibyte) + `{"tool_name"`,
			strings.Repeat("GET /openapi.yaml HTTP/1.1\r\nHost: pdp\r\n\r\n", 100),
		} {
			defer r.begin(victim, text).Close()
		}
	}
	r.await("the slow clients are being served", func() bool {
		return victim.metrics()["go_goroutines"] >= before+2*each
	})
	r.wantUnstarved(victim)
	if answer := r.decide(victim.at(), question{argument: strings.Repeat("x", 100<<10)}); !answer.ok() {
		r.t.Errorf("bodies that were only announced kept out a large call: %v", answer)
	}
}

// flood sends requests at once, and passes on the replies that come before leave is called.
func (r *run) flood(requests int, p *replica, line, body string) (replies <-chan reply, leave func()) {
	ctx, cancel := context.WithCancel(context.Background())
	answered := make(chan reply, requests)
	var callers sync.WaitGroup
	for range requests {
		callers.Go(func() { answered <- r.sendUntil(ctx, p.at(), r.token, line, body) })
	}
	return answered, func() {
		cancel()
		callers.Wait()
	}
}

func (r *run) floodHooks() {
	const hook, held, excess = "/api/v2/extendedAgent/hooks/hangs", hookWorkers + hookQueue, 20
	victim := r.replicas[0]
	if strings.Contains(victim.process.Log(), "command hooks are refused") {
		r.t.Run("hooks", func(t *testing.T) { t.Skip("this system has no sandbox for hooks") })
		return
	}
	r.await("the hook is in force", func() bool {
		return r.write(victim.at(), "PUT "+hook,
			`{"eventType": "PreToolUse", "hook": {"type": "command", "matcher": "Slow", "command": "sleep 300", "timeout": 300}}`).ok()
	})
	const call, turnedAway = `{"tool_name": "Slow"}`,
		`pdp_hook_runs_total{event="PreToolUse",outcome="overloaded",type="command"}`
	// Callers come at the replica's pace, since a burst may be refused before it reaches the hooks.
	for sent, enough := 0, victim.metrics()[turnedAway]+excess; victim.metrics()[turnedAway] < enough; sent++ {
		if sent > 10*(held+excess) {
			r.t.Fatal("the queue for hooks has no bound")
		}
		_, leave := r.flood(1, victim, "POST /decide", call)
		defer leave()
	}
	if answer := r.send(victim.at(), r.token, "POST /decide", call); answer.Decision != deny {
		r.t.Errorf("a call whose hook cannot run: %v", answer)
	}
	r.wantUnstarved(victim)
}

// overload fills the room for waits, and then for bodies. A refusal is quick if it comes while the room is still taken.
func (r *run) overload() {
	victim := r.replicas[0]
	refused := func(answer reply) {
		r.t.Helper()
		if answer.status != http.StatusServiceUnavailable || answer.retryAfter == "" ||
			!strings.Contains(answer.body, "overloaded") {
			r.t.Fatalf("a request beyond the limit: %v", answer)
		}
		r.ledger.mu.Lock()
		defer r.ledger.mu.Unlock()
		r.ledger.counts.overloaded++
	}

	var pending question
	r.await("an approval is pending", func() bool {
		pending, _ = r.requestApproval(victim.at())
		return pending.approval != ""
	})
	const excess = 24
	waits, leave := r.flood(maxRequests+excess, victim, "GET "+approvalPath(pending)+"?wait=5m", "")
	defer leave()
	for range excess {
		refused(<-waits)
	}

	// There is room for one of these bodies, and neither ever ends.
	answers := make(chan reply, 2)
	for range cap(answers) {
		conn := r.begin(victim, r.callOfLength(8*mebibyte)+strings.Repeat(" ", 7*mebibyte))
		defer conn.Close()
		go func() {
			response, err := http.ReadResponse(bufio.NewReader(conn), nil)
			if err != nil {
				answers <- reply{err: err}
				return
			}
			defer response.Body.Close()
			answers <- readReply(response)
		}()
	}
	answer := <-answers
	if refused(answer); !answer.unavailable() {
		r.t.Errorf("a refused call does not say deny: %v", answer)
	}
	r.wantUnstarved(victim)
}
