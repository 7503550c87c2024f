package decide_test

import (
	"errors"
	"fmt"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"go.uber.org/zap"
	"go.uber.org/zap/zaptest/observer"

	"pdp/internal/audit"
	"pdp/internal/audit/journal"
	"pdp/internal/auth"
	"pdp/internal/policy"
	"pdp/internal/policy/mask"
	"pdp/internal/service/decide"
	"pdp/internal/service/metrics"
	"pdp/internal/service/replica"
	"pdp/internal/store"
	"pdp/internal/wire"
)

func TestFailuresDeny(t *testing.T) {
	source, err := store.OpenSQLite(filepath.Join(t.TempDir(), "pdp.db"))
	if err != nil {
		t.Fatal(err)
	}
	defer source.Close()
	replica := replica.New(replica.Config{Source: source, MaxStaleness: time.Hour, Now: time.Now, Log: zap.NewNop()})
	core, logs := observer.New(zap.DebugLevel)
	records, err := journal.Open(t.TempDir(), 1<<20)
	if err != nil {
		t.Fatal(err)
	}
	defer records.Close()
	engine, err := policy.NewEngine()
	if err != nil {
		t.Fatal(err)
	}
	pipeline := decide.Pipeline{Masker: mask.Masker{Programs: engine.Programs()},
		Engine: engine, Replica: replica, Recorder: audit.NewRecorder(records, source, zap.NewNop()),
		Metrics: metrics.New(metrics.Sources{}), Now: time.Now, Log: zap.New(core)}
	wantUnavailable := func(request *decide.Request) {
		t.Helper()
		response, err := pipeline.Decide(t.Context(), auth.Caller{Role: auth.Runtime}, request, decide.Options{})
		if err != nil || response.Decision != policy.Deny || response.Source != policy.SourceUnavailable {
			t.Errorf("%+v, %v", response, err)
		}
	}

	wantUnavailable(&decide.Request{Request: wire.Request{Event: "Stop"}})
	if err := replica.Sync(t.Context()); err != nil {
		t.Fatal(err)
	}
	// The pipeline has no approvals, so asking for one is a real panic outside the engine.
	request := wire.Request{ToolName: "Bash", ToolInput: []byte(`{"command": "deploy --password hunter2"}`), ThreadID: "t", RequestApproval: true}
	wantUnavailable(&decide.Request{Request: request})
	if entries := logs.All(); len(entries) != 1 || strings.Contains(fmt.Sprint(entries[0].ContextMap()), "hunter2") {
		t.Errorf("the panic was logged as %v", entries)
	}

	for _, options := range []decide.Options{{}, {Explain: true}, {DryRun: true}} {
		if _, err := pipeline.Decide(t.Context(), auth.Caller{}, &decide.Request{Request: wire.Request{Event: "Stop"}}, options); !errors.Is(err, auth.ErrForbidden) {
			t.Errorf("a caller with no role got %v with %+v", err, options)
		}
	}
}
