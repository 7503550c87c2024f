package judge_test

import (
	"context"
	"errors"
	"net/http"
	"strings"
	"testing"
	"time"

	"pdp/internal/hooks/judge"
)

// fails quotes the key, as real endpoints do.
func fails(status int, code string, headers ...string) http.HandlerFunc {
	body := `{"error":{"message":"about ` + apiKey + `","type":"error","param":null,"code":"` + code + `"}}`
	return responds(status, body, headers...)
}

func TestFailuresAreErrorsThatQuoteNothing(t *testing.T) {
	const ok = `{"ok": true}`
	tomorrow := time.Now().Add(24 * time.Hour).UTC().Format(http.TimeFormat)
	for name, c := range map[string]struct {
		reply    http.HandlerFunc
		want     string
		attempts int
	}{
		"rate limit":      {fails(429, "rate_limit_exceeded", "Retry-After", "0"), "429 (rate_limit_exceeded)", 3},
		"long wait":       {fails(429, "", "Retry-After", "61"), "429", 1},
		"long wait in ms": {fails(429, "", "Retry-After-Ms", "61000"), "429", 1},
		"wait for a date": {fails(503, "", "Retry-After", tomorrow), "503", 1},
		"no quota":        {fails(429, "insufficient_quota"), "insufficient_quota", 1},
		"told not to":     {fails(500, "", "X-Should-Retry", "false"), "500", 1},
		"told to":         {fails(400, "", "X-Should-Retry", "true", "Retry-After", "0"), "400", 3},
		"gateway page":    {responds(502, "<html>"+apiKey, "Retry-After", "0"), "502", 3},
		"bad key":         {fails(401, "invalid_api_key"), "401 (invalid_api_key)", 1},
		"unknown code":    {fails(400, apiKey), "400", 1},
		"filtered prompt": {fails(400, "content_filter"), "content_filter", 1},
		"long prompt":     {fails(400, "context_length_exceeded"), "context_length_exceeded", 1},
		"redirect":        {responds(307, "{}", "Location", "/elsewhere"), "307", 1},
		"refusal":         {finishes("stop", object{"content": ok, "refusal": apiKey}), "refused", 1},
		"filtered reply":  {finishes("content_filter", object{"content": ok}), "content filter", 1},
		"length":          {finishes("length", object{"content": ok}), "cut short", 1},
		"aborted":         {finishes("abort", object{"content": ok}), "unknown reason", 1},
		"no choices":      {responds(200, `{"choices":[]}`), "no choices", 1},
		"null":            {responds(200, `null`), "no choices", 1},
		"no content":      {finishes("stop", object{"content": nil}), "no verdict", 1},
		"not JSON":        {responds(200, apiKey), "not a chat completion", 1},
		"oversize":        {says(ok + strings.Repeat(" ", 1<<20)), "over 1 MiB", 1},
		"unoffered tool":  {calls(1, "ReadFile", "{}"), "called a tool", 1},
	} {
		t.Run(name, func(t *testing.T) {
			e := serve(t, c.reply)
			verdict, err := ask(t, e.config(), judge.Question{})
			expectError(t, err, c.want)
			if verdict != nil || err != nil && strings.Contains(err.Error(), apiKey) {
				t.Errorf("got %s, %v", verdict, err)
			}
			if got := len(e.requests()); got != c.attempts {
				t.Errorf("%d attempts, want %d", got, c.attempts)
			}
		})
	}
}

func TestPassingFailuresAreRetried(t *testing.T) {
	e := serve(t, fails(429, "rate_limit_exceeded", "Retry-After-Ms", "1"), fails(500, "", "Retry-After", "0"),
		approves())
	if verdict, err := ask(t, e.config(), judge.Question{}); err != nil || string(verdict) != `{"ok": true}` {
		t.Errorf("got %s, %v", verdict, err)
	}
}

func TestABrokenConnectionIsRetried(t *testing.T) {
	e := serve(t, func(http.ResponseWriter, *http.Request) { panic(http.ErrAbortHandler) }, approves())
	mustAsk(t, e.config(), judge.Question{})
}

func TestBrokenConnectionNamesNoURL(t *testing.T) {
	e := serve(t, func(http.ResponseWriter, *http.Request) { panic(http.ErrAbortHandler) })
	_, err := ask(t, judge.Config{BaseURL: e.URL + "?key=" + apiKey, Model: "m"}, judge.Question{})
	expectError(t, err, "connection to the model endpoint failed")
	if err != nil && strings.Contains(err.Error(), apiKey) {
		t.Errorf("the error holds the key: %v", err)
	}
}

func TestAskEndsWithItsContext(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	e := serve(t, func(_ http.ResponseWriter, r *http.Request) {
		cancel()
		<-r.Context().Done()
	})
	if _, err := newJudge(t, e.config()).Ask(ctx, judge.Question{}); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}
