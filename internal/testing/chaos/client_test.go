//go:build linux

package chaos

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"strconv"
	"strings"
	"time"

	"github.com/go-json-experiment/json"

	"pdp/internal/testing/pdptest"
)

// A span is the time from a request to its reply.
type span struct{ from, to time.Time }

// A reply is what came of a request. Unlike pdptest's, it may be a failure.
type reply struct {
	span             `json:"-"`
	err              error
	status           int
	retryAfter, etag string
	body             string

	Decision   string `json:"decision"`
	Source     string `json:"source"`
	Reason     string `json:"reason"`
	DecisionID string `json:"decision_id"`
	ApprovalID string `json:"approval_id"`
	Revision   int64  `json:"revision"`
	Stale      bool   `json:"stale"`
	Token      string `json:"token"`
}

func (r reply) ok() bool { return r.err == nil && r.status/100 == 2 }

func (r reply) unavailable() bool { return r.Decision == deny && r.Source == "unavailable" }

// revision is the one that a write made.
func (r reply) revision() int64 {
	number, _, _ := strings.Cut(r.etag, "-")
	revision, _ := strconv.ParseInt(number, 10, 64)
	return revision
}

func (r reply) String() string {
	if r.err != nil {
		return r.err.Error()
	}
	return fmt.Sprintf("%d %.500s", r.status, strings.TrimSpace(r.body))
}

var errNoReplica = errors.New("there is no replica to call")

// send never repeats a write or a call.
func (r *run) send(address, token, line, body string) reply {
	return r.sendUntil(context.Background(), address, token, line, body)
}

func (r *run) sendUntil(ctx context.Context, address, token, line, body string) reply {
	if address == "" {
		return reply{err: errNoReplica}
	}
	method, path, _ := strings.Cut(line, " ")
	request, err := http.NewRequestWithContext(ctx, method, "http://"+address+path, strings.NewReader(body))
	if err != nil {
		return reply{err: err}
	}
	request.Header.Set("Authorization", "Bearer "+token)
	sent := time.Now()
	response, err := r.http.Do(request)
	if err != nil {
		return reply{err: err}
	}
	defer response.Body.Close()
	answer := readReply(response)
	answer.span = span{sent, time.Now()}
	return answer
}

func readReply(response *http.Response) (answer reply) {
	body, err := io.ReadAll(response.Body)
	if err != nil {
		return reply{err: err}
	}
	_ = json.Unmarshal(body, &answer) // Not every reply is JSON.
	answer.status, answer.body = response.StatusCode, string(body)
	answer.retryAfter, answer.etag = response.Header.Get("Retry-After"), strings.Trim(response.Header.Get("ETag"), `"`)
	return answer
}

// A question is a call to a job.
type question struct {
	job      int
	argument string
	// approval is the one to present.
	approval string
	// thread is empty for the usual one.
	thread string
}

const thread = "incident"

// decide asks a question, and enters the answer in the ledger.
func (r *run) decide(address string, q question) reply {
	answer := r.send(address, r.token, "POST /decide", fmt.Sprintf(
		`{"tool_name": "Bash", "tool_input": {"command": "job%d run %s"}, "thread_id": %q, "request_approval": %t, "approval_id": %q, "tool_use_id": "use-%d"}`,
		q.job, q.argument, cmp.Or(q.thread, thread), q.job == needsApproval, q.approval, r.serials.Add(1)))
	r.ledger.addVerdict(q, answer)
	return answer
}

// write changes a document, and enters it in the ledger if it is acknowledged.
func (r *run) write(address, line, body string) reply {
	r.writing.RLock()
	defer r.writing.RUnlock()
	answer := r.send(address, pdptest.AdminToken, line, body)
	if answer.ok() {
		r.ledger.addWrite(answer, generationOf(body))
	}
	return answer
}

func (r *run) changePolicy(address string) reply {
	return r.write(address, "PUT /api/v2/agent/settings/global", policyOf(*seed, r.generations.Add(1)))
}

// requestApproval returns the question that presents a new, pending approval.
func (r *run) requestApproval(address string) (question, reply) {
	q := question{job: needsApproval, argument: fmt.Sprint(r.serials.Add(1))}
	answer := r.decide(address, q)
	q.approval = answer.ApprovalID
	return q, answer
}

func approvalPath(q question) string { return "/api/v1/approvals/" + thread + "/" + q.approval }

func (r *run) approve(address string, q question) reply {
	answer := r.send(address, pdptest.AdminToken, "POST "+approvalPath(q)+"/decision", `{"decision": "approve"}`)
	if answer.ok() {
		r.ledger.addApproval(q.approval, answer.span)
	}
	return answer
}
