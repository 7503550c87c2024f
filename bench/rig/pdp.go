package rig

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"

	"github.com/go-json-experiment/json"
	"golang.org/x/sys/unix"

	"pdp/bench/workload"
)

// AdminToken is that of every PDP.
const AdminToken = "the-benchmark-admin-token"

// Build compiles a package into a folder, and returns the program's path. One of
// pdp's is built in pdp's module, whose versions of libraries the peers do not raise.
func Build(ctx context.Context, folder, pkg string) (string, error) {
	program := filepath.Join(folder, filepath.Base(pkg))
	build := exec.CommandContext(ctx, "go", "build", "-o", program, pkg)
	if build.Stderr = os.Stderr; strings.HasPrefix(pkg, "pdp/cmd/") {
		build.Dir = ".."
	}
	if err := build.Run(); err != nil {
		return "", err
	}
	return program, evict(program)
}

// evict makes a program start from the disk. Fresh from the linker it lies in the page
// cache in pieces of 2 MiB, each of which counts as resident at the first touch.
func evict(program string) error {
	file, err := os.Open(program)
	if err != nil {
		return err
	}
	return errors.Join(file.Sync(), unix.Fadvise(int(file.Fd()), 0, 0, unix.FADV_DONTNEED), file.Close())
}

// A PDP is pdp serve with its default settings.
type PDP struct {
	*Process
	// Token is a runtime's.
	Token string
}

// StartPDP starts the program on a data folder, and on PostgreSQL if there is a URL.
func StartPDP(ctx context.Context, program, folder, databaseURL string, env ...string) (PDP, error) {
	env = append(env, "PDP_ADMIN_TOKEN="+AdminToken, "PDP_DATA_DIR="+folder, "PDP_DATABASE_URL="+databaseURL)
	process, err := Start(ctx, "/readyz", env, program, "serve", "--listen")
	if err != nil {
		return PDP{}, err
	}
	p := PDP{Process: process}
	if p.Token, err = p.IssueToken(ctx); err != nil {
		process.Stop()
	}
	return p, err
}

// IssueToken returns a new runtime's token.
func (p PDP) IssueToken(ctx context.Context) (string, error) {
	var issued struct {
		Token string `json:"token"`
	}
	reply, err := p.Do(ctx, "POST /api/v2/tokens", AdminToken, `{"name": "agent", "role": "runtime"}`)
	if err == nil {
		err = json.Unmarshal([]byte(reply), &issued)
	}
	return issued.Token, err
}

// Put stores a policy at a path under /api/v2.
func (p PDP) Put(ctx context.Context, path string, policy workload.Policy) error {
	_, err := p.Do(ctx, "PUT /api/v2/"+path, AdminToken, workload.JSON(policy))
	return err
}

// Requests spells out calls for Drive as a fleet sends them: 2,000 threads of 200 agents take turns.
func (p PDP) Requests(calls []workload.Call) [][]byte { return p.requests(calls, false) }

// TracedRequests are Requests of which each has a trace id of its own.
func (p PDP) TracedRequests(calls []workload.Call) [][]byte { return p.requests(calls, true) }

func (p PDP) requests(calls []workload.Call, traced bool) (requests [][]byte) {
	const agents, threads = 200, 2000
	for i, call := range calls {
		body := call.Request(fmt.Sprint("agent-", i%agents), fmt.Sprint("thread-", i%threads))
		var headers []string
		if traced {
			//nolint:gosec // An id is no secret.
			headers = append(headers, fmt.Sprintf("Traceparent: 00-%016x%016x-%016x-01",
				rand.Uint64(), rand.Uint64(), rand.Uint64()))
		}
		requests = append(requests, Post("/decide", p.Token, body, headers...))
	}
	return requests
}

// Drain waits until every audit record is in the store.
func (p PDP) Drain(ctx context.Context) error {
	for {
		metrics, err := p.Do(ctx, "GET /metrics", AdminToken, "")
		if err != nil || strings.Contains(metrics, "\npdp_audit_backlog_bytes 0\n") {
			return err
		}
		time.Sleep(50 * time.Millisecond)
	}
}
