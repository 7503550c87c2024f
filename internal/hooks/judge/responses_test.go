package judge_test

import (
	"net/http"
	"slices"
	"strings"
	"testing"

	"pdp/internal/hooks/judge"
)

const (
	thinksAndReads = `{"status": "completed", "output": [
		{"type": "reasoning", "id": "rs_1", "summary": [], "encrypted_content": "sealed"},
		{"type": "function_call", "id": "fc_1", "call_id": "call-1", "name": "ReadFile", "arguments": "{}"}]}`
	verdictItem = `{"type": "message", "role": "assistant", "content": [{"type": "output_text", "text": "{\"ok\": ` +
		`true}"}]}`
)

func TestReasoningModelsReadTheTranscript(t *testing.T) {
	for base, want := range map[string]string{
		"/v1":        "/v1/responses",
		"/openai/v1": "/openai/v1/responses",
		"/openai/deployments/" + alwaysReasoningModel + "?api-version=2024-10-21": "/openai/v1/responses",
	} {
		e := serve(t, responds(200, thinksAndReads),
			responds(200, `{"status": "completed", "output": [`+verdictItem+`]}`))
		config := judge.Config{BaseURL: e.URL + base, APIKey: apiKey, Model: alwaysReasoningModel}
		mustAsk(t, config, judge.Question{Prompt: "Were the tests run?", Transcript: "ran the tests"})
		last := e.requests()[1]
		if last.url != want || last.Store == nil || *last.Store || len(last.Tools) != 2 || len(last.Input) != 5 ||
			!slices.Contains(last.Include, "reasoning.encrypted_content") ||
			!strings.HasSuffix(last.header.Get("Authorization")+last.header.Get("Api-Key"), apiKey) {
			t.Fatalf("%s: the last request is %+v", base, last)
		}
		result, _ := last.Input[4]["output"].(string)
		if last.Input[2]["encrypted_content"] != "sealed" || last.Input[4]["call_id"] != "call-1" ||
			!strings.Contains(result, "ran the tests") {
			t.Errorf("%s: the input is %v", base, last.Input)
		}
	}
}

func TestAGatewayWithOnlyChatGetsReasoningSwitchedOff(t *testing.T) {
	e := serve(t, http.NotFound, calls(1, "ReadFile", "{}"), approves())
	mustAsk(t, e.config(), judge.Question{Model: reasoningModel, Transcript: "ran the tests"})
	if last := e.requests()[2]; last.Effort != "none" || !strings.Contains(last.lastMessage(), "ran the tests") {
		t.Errorf("the last request is %+v", last)
	}
}

func TestOnlyAFinishedResponseIsAVerdict(t *testing.T) {
	for want, fields := range map[string]string{
		"cut short":      `"status": "incomplete", "incomplete_details": {"reason": "max_output_tokens"}, "output": [`,
		"content filter": `"status": "incomplete", "incomplete_details": {"reason": "content_filter"}, "output": [`,
		"unknown reason": `"status": "failed", "output": [`,
		"refused":        `"status": "completed", "output": [{"type": "message", "content": [{"type": "refusal"}]},`,
	} {
		e := serve(t, responds(200, "{"+fields+verdictItem+"]}"))
		_, err := ask(t, e.config(), judge.Question{Model: reasoningModel, Transcript: "text"})
		expectError(t, err, want)
	}
}
