//go:build linux

package chaos

import (
	"context"
	"fmt"
	"net/http"
	"strings"
	"sync"
	"time"

	"github.com/go-json-experiment/json"

	"pdp/internal/testing/pdptest"
)

// makeNoise has one token take all that it can of a replica. Nobody else may be refused even once.
func (r *run) makeNoise() {
	victim := r.replicas[0]
	at := victim.at()
	served := func(what string, answer reply) reply {
		r.t.Helper()
		if !answer.ok() || answer.unavailable() {
			r.t.Fatalf("beside a noisy caller, %s: %v", what, answer)
		}
		return answer
	}
	issued := served("a token is issued", r.write(at, "POST /api/v2/tokens", `{"name": "noisy", "role": "runtime"}`))
	var noisy struct {
		ID string `json:"id"`
	}
	r.must(json.Unmarshal([]byte(issued.body), &noisy))
	ctx, cancel := context.WithCancel(context.Background())
	request := func() reply {
		return r.sendUntil(ctx, at, issued.Token, "POST /decide", fmt.Sprintf(
			`{"tool_name": "Bash", "tool_input": {"command": "job%d run %d"}, "thread_id": %q, "request_approval": true}`,
			needsApproval, r.serials.Add(1), thread))
	}
	var callers sync.WaitGroup
	defer callers.Wait()
	defer cancel()
	repeat := func(clients int, send func()) {
		for range clients {
			callers.Go(func() {
				for tick := time.Tick(50 * time.Millisecond); ctx.Err() == nil; <-tick {
					send()
				}
			})
		}
	}
	own := question{approval: served("its first approval", request()).ApprovalID}
	before := victim.metrics()
	awaitRefusal := func(kind string) {
		series := `pdp_overload_refusals_total{kind="` + kind + `"}`
		r.await("the noisy caller has filled its share of "+kind, func() bool {
			return victim.metrics()[series] > before[series]
		})
	}

	// Small uploads leave no gap in the room that they fill.
	upload := strings.Replace(r.callOfLength(mebibyte), r.token, issued.Token, 1) + strings.Repeat(" ", mebibyte/4)
	for range bodyMebibytes * 6 {
		defer r.begin(victim, upload).Close()
	}
	awaitRefusal("bodies")
	repeat(2*maxRequests, func() { r.sendUntil(ctx, at, issued.Token, "GET "+approvalPath(own)+"?wait=5m", "") })
	awaitRefusal("waits")
	repeat(maxRequests, func() { request() })

	for range 10 {
		served("a large call", r.decide(at, question{argument: strings.Repeat("x", 400<<10)}))
		q, answer := r.requestApproval(at)
		served("an approval is requested", answer)
		served("its owner waits", r.send(at, r.token, "GET "+approvalPath(q)+"?wait=1ms", ""))
		served("the admin reads it", r.send(at, pdptest.AdminToken, "GET "+approvalPath(q), ""))
		served("the admin approves", r.approve(at, q))
		if answer := r.decide(at, q); answer.Decision != allow {
			r.t.Fatalf("beside a noisy caller, an approval is used: %v", answer)
		}
		served("the policy changes", r.changePolicy(at))
	}
	served("it is revoked", r.send(at, pdptest.AdminToken, "DELETE /api/v2/tokens/"+noisy.ID, ""))
	if answer := request(); answer.status != http.StatusUnauthorized {
		r.t.Errorf("a revoked token got %v", answer)
	}
}
