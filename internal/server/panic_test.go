package server

import (
	"context"
	"fmt"
	"net/http/httptest"
	"strings"
	"testing"
	"time"

	"go.uber.org/zap"
	"go.uber.org/zap/zaptest/observer"

	"pdp/internal/policy"
)

func TestAPanicInTheEngineIsLoggedAndCounted(t *testing.T) {
	core, logs := observer.New(zap.ErrorLevel)
	config := DefaultConfig()
	config.Listen, config.DataDir, config.Log = "127.0.0.1:0", t.TempDir(), zap.New(core)
	s, err := New(t.Context(), config)
	if err != nil {
		t.Fatal(err)
	}
	ended, end := context.WithCancel(t.Context())
	end()
	defer func() { _ = s.Run(ended) }()

	// A view with no catalog makes the engine follow a nil pointer.
	call := policy.Call{Tool: "Bash", Input: []byte(`{"command": "login hunter2"}`)}
	if verdict := s.engine.Evaluate(&policy.View{}, call, time.Now()); verdict.Source != policy.SourceUnavailable {
		t.Fatalf("the verdict is %+v", verdict)
	}
	if log := fmt.Sprint(logs.All()); !strings.Contains(log, "(*Engine).Evaluate") || strings.Contains(log, "hunter2") {
		t.Errorf("the log has %s", log)
	}
	scrape := httptest.NewRecorder()
	s.Handler().ServeHTTP(scrape, httptest.NewRequestWithContext(t.Context(), "GET", "/metrics", nil))
	if !strings.Contains(scrape.Body.String(), "pdp_decision_panics_total 1\n") {
		t.Error("the panic is not counted")
	}
}
