package judge_test

import (
	"context"
	"io"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"pdp/internal/hooks/judge"
	"pdp/internal/policy/shell"
)

const apiKey = "key-of-the-test"

type object = map[string]any

// A request is what the endpoint received.
type request struct {
	url    string
	header http.Header

	Model    string `json:"model"`
	Messages []struct {
		Role       string `json:"role"`
		Content    string `json:"content"`
		ToolCallID string `json:"tool_call_id"`
		ToolCalls  []struct {
			ID string `json:"id"`
		} `json:"tool_calls"`
	} `json:"messages"`
	Tools []struct {
		Function struct {
			Name string `json:"name"`
		} `json:"function"`
	} `json:"tools"`
	Effort string `json:"reasoning_effort"`

	// These are the Responses API's.
	Input   []object `json:"input"`
	Store   *bool    `json:"store"`
	Include []string `json:"include"`
}

// Both models reason by default, and the second cannot be told not to.
const reasoningModel, alwaysReasoningModel = "gpt-6-luna", "gpt-6-astra"

func reasons(model string) bool { return model == reasoningModel || model == alwaysReasoningModel }

// refusalOf says what OpenAI's chat completions have against a request.
func refusalOf(path string, r request) string {
	switch {
	case !strings.HasSuffix(path, "/chat/completions"):
	case r.Effort == "none" && r.Model == alwaysReasoningModel:
		return "reasoning_effort cannot be 'none' with this model"
	case len(r.Tools) > 0 && r.Effort != "none" && reasons(r.Model):
		return "function tools need /v1/responses, or reasoning_effort 'none'"
	}
	return ""
}

func (r request) lastMessage() string { return r.Messages[len(r.Messages)-1].Content }

// An endpoint gives its replies in turn, and repeats the last.
type endpoint struct {
	*httptest.Server
	mu       sync.Mutex
	received []request
}

func serve(t *testing.T, replies ...http.HandlerFunc) *endpoint {
	t.Helper()
	e := new(endpoint)
	e.Server = httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		got := request{url: r.URL.String(), header: r.Header}
		var parameters object
		if json.Unmarshal(body, &got) != nil || json.Unmarshal(body, &parameters) != nil {
			t.Errorf("the request is not JSON: %s", body)
		}
		for name := range parameters {
			if name != "model" && name != "messages" && name != "tools" && !reasons(got.Model) {
				t.Errorf("the request has %q, which not every model takes", name)
			}
		}
		if refusal := refusalOf(r.URL.Path, got); refusal != "" {
			responds(http.StatusBadRequest,
				`{"error": {"message": "`+refusal+`", "param": "reasoning_effort", "code": null}}`)(w, r)
			return
		}
		e.mu.Lock()
		e.received = append(e.received, got)
		reply := replies[min(len(e.received), len(replies))-1]
		e.mu.Unlock()
		reply(w, r)
	}))
	t.Cleanup(e.Close)
	return e
}

func (e *endpoint) requests() []request {
	e.mu.Lock()
	defer e.mu.Unlock()
	return slices.Clone(e.received)
}

func (e *endpoint) config() judge.Config {
	return judge.Config{BaseURL: e.URL + "/v1", APIKey: apiKey, Model: "standard"}
}

func ask(t *testing.T, config judge.Config, q judge.Question) (jsontext.Value, error) {
	t.Helper()
	programs, err := shell.LoadTable()
	if err != nil {
		t.Fatal(err)
	}
	q.Masker.Programs = programs
	ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
	defer cancel()
	return newJudge(t, config).Ask(ctx, q)
}

func mustAsk(t *testing.T, config judge.Config, q judge.Question) {
	t.Helper()
	if _, err := ask(t, config, q); err != nil {
		t.Fatal(err)
	}
}

func newJudge(t *testing.T, config judge.Config) *judge.Judge {
	t.Helper()
	j, err := judge.New(config)
	if err != nil {
		t.Fatal(err)
	}
	return j
}

func expectError(t *testing.T, err error, want string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), want) {
		t.Errorf("got the error %v, want one with %q", err, want)
	}
}

// responds takes headers as names and values in turn.
func responds(status int, body string, headers ...string) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", "application/json")
		for pair := range slices.Chunk(headers, 2) {
			w.Header().Set(pair[0], pair[1])
		}
		w.WriteHeader(status)
		_, _ = io.WriteString(w, body)
	}
}

func finishes(reason string, message object) http.HandlerFunc {
	message["role"] = "assistant"
	body, _ := json.Marshal(object{
		"id": "chatcmpl-1", "object": "chat.completion", "created": 1, "model": "standard",
		"choices": []object{{"index": 0, "finish_reason": reason, "message": message}},
	})
	return responds(http.StatusOK, string(body))
}

func says(content string) http.HandlerFunc { return finishes("stop", object{"content": content}) }

func approves() http.HandlerFunc { return says(`{"ok": true}`) }

func calls(times int, tool, arguments string) http.HandlerFunc {
	call := object{"id": "call-1", "type": "function", "function": object{"name": tool, "arguments": arguments}}
	return finishes("tool_calls", object{"content": nil, "tool_calls": slices.Repeat([]object{call}, times)})
}
