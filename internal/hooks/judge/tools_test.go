package judge_test

import (
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"pdp/internal/hooks/judge"
)

func TestToolsReadTheMaskedTranscriptAlone(t *testing.T) {
	const transcript = "first\r\nx --password swordfish\nError (code 7\n"
	const whole = "1: first\n2: x --password ***\n3: Error (code 7\n"
	const nothing = "[no such lines among the transcript's 3]"
	file := filepath.Join(t.TempDir(), "private")
	if err := os.WriteFile(file, []byte("not the transcript"), 0o600); err != nil {
		t.Fatal(err)
	}
	for _, c := range []struct{ tool, arguments, want string }{
		{"ReadFile", "", whole},
		{"ReadFile", `{"path": ` + strconv.Quote(file) + `}`, whole},
		{"ReadFile", `{"start_line": -5, "end_line": 99}`, whole},
		{"ReadFile", `{"startLine": "2", "endLine": 2}`, "2: x --password ***\n"},
		{"ReadFile", `{"offset": 1, "limit": 1}`, "1: first\n"},
		{"ReadFile", `{"start_line": 1e30}`, nothing},
		{"GrepSearch", `{"pattern": "^error|FIRST"}`, "1: first\n3: Error (code 7\n"},
		{"GrepSearch", `{"query": "(CODE"}`, "3: Error (code 7\n"},
		{"GrepSearch", `{"pattern": "fish"}`, nothing},
		{"GrepSearch", `{}`, "error: give a pattern of 1 to 512 bytes"},
		{"GrepSearch", `{"pattern"`, "error: the arguments are not a JSON object"},
		{"Bash", `{}`, "error: the only tools are ReadFile and GrepSearch"},
	} {
		e := serve(t, calls(1, c.tool, c.arguments), approves())
		mustAsk(t, e.config(), judge.Question{Transcript: transcript})
		got := e.requests()[1]
		call, result := got.Messages[2], got.Messages[3]
		if len(got.Tools) != 2 || call.Role != "assistant" || call.ToolCalls[0].ID != "call-1" ||
			result.Role != "tool" || result.ToolCallID != "call-1" {
			t.Errorf("not a tool call and its result: %+v", got)
		}
		if result.Content != c.want {
			t.Errorf("%s(%s) = %q, want %q", c.tool, c.arguments, result.Content, c.want)
		}
	}
}

func TestTheEndOfALongLineCanBeFound(t *testing.T) {
	e := serve(t, calls(1, "GrepSearch", `{"pattern": "needle"}`), approves())
	mustAsk(t, e.config(), judge.Question{Transcript: strings.Repeat("€", 100_000) + "needle"})
	if got := e.requests()[1].lastMessage(); !strings.HasSuffix(got, "€needle\n") || len(got) > 3<<10 {
		t.Errorf("got %d bytes: %.40q", len(got), got)
	}
}

func TestToolUseIsBounded(t *testing.T) {
	q := judge.Question{Transcript: strings.Repeat("a line of the transcript\n", 50_000)}
	e := serve(t, calls(8, "ReadFile", "{}"))
	_, err := ask(t, e.config(), q)
	expectError(t, err, "had to give a verdict")
	requests := e.requests()
	last := requests[len(requests)-1]
	if len(requests) != 7 || !strings.Contains(last.lastMessage(), "verdict now") {
		t.Errorf("%d requests, ending in %q", len(requests), last.lastMessage())
	}
	total := 0
	for _, message := range last.Messages {
		total += len(message.Content)
		if message.Role == "tool" &&
			(len(message.Content) > 17<<10 || !strings.Contains(message.Content, "[stopped before line")) {
			t.Errorf("a result of %d bytes is too long or does not say that it is cut", len(message.Content))
		}
	}
	if total > 140<<10 {
		t.Errorf("the conversation has %d bytes", total)
	}

	_, err = ask(t, serve(t, calls(9, "ReadFile", "{}")).config(), q)
	expectError(t, err, "too many tool calls")
}
