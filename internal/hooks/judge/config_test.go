package judge_test

import (
	"strings"
	"testing"

	"pdp/internal/hooks/judge"
)

func TestBadConfigurationIsRefused(t *testing.T) {
	const base = "http://127.0.0.1/v1"
	for _, c := range []struct {
		config judge.Config
		want   string
	}{
		{judge.Config{BaseURL: "localhost:11434", Model: "m"}, "base URL"},
		{judge.Config{BaseURL: "http://%" + apiKey, Model: "m"}, "base URL"},
		{judge.Config{BaseURL: "http://me:" + apiKey + "@127.0.0.1", Model: "m"}, "user or password"},
		{judge.Config{BaseURL: base + "/chat/completions", Model: "m"}, "must stop before"},
		{judge.Config{BaseURL: base, Model: "m", APIKey: apiKey + "\n"}, "line break"},
		{judge.Config{BaseURL: base}, "no model"},
		{judge.Config{BaseURL: base, Tiers: map[string]string{"ReasoningFast": "m"}}, "no model is set for the tier Reasoning:"},
		{judge.Config{Tiers: map[string]string{"Quick": "m"}}, `unknown model tier "Quick"`},
		{judge.Config{Tiers: map[string]string{"Fast": ""}}, "names no model"},
		{judge.Config{Tiers: map[string]string{"Fast": "a", "fast": "b"}}, "twice"},
	} {
		_, err := judge.New(c.config)
		expectError(t, err, c.want)
		if err != nil && strings.Contains(err.Error(), apiKey) {
			t.Errorf("the error holds the key: %v", err)
		}
	}
}

func TestEnvironmentHasNoEffect(t *testing.T) {
	named, other := serve(t, approves()), serve(t, approves())
	t.Setenv("OPENAI_BASE_URL", other.URL)
	for _, name := range []string{"API_KEY", "ADMIN_KEY", "ORG_ID", "PROJECT_ID", "CUSTOM_HEADERS"} {
		t.Setenv("OPENAI_"+name, "X-Extra: ambient")
	}
	expectError(t, newJudge(t, judge.Config{}).Unavailable(), "no model endpoint")
	_, err := ask(t, judge.Config{}, judge.Question{})
	expectError(t, err, "no model endpoint")

	mustAsk(t, judge.Config{BaseURL: named.URL, Model: "m"}, judge.Question{})
	for name, values := range named.requests()[0].header {
		if name == "Authorization" || strings.Contains(values[0], "ambient") {
			t.Errorf("sent %s: %s", name, values[0])
		}
	}
	if len(other.requests()) > 0 {
		t.Error("OPENAI_BASE_URL was used")
	}
}

func TestEachProviderGetsItsPathAndKey(t *testing.T) {
	for _, c := range []struct{ base, url, bearer, azureKey string }{
		{"", "/chat/completions", "Bearer " + apiKey, ""},
		{"/v1", "/v1/chat/completions", "Bearer " + apiKey, ""},
		{"/openai/v1/", "/openai/v1/chat/completions", "Bearer " + apiKey, ""},
		{"/openai/deployments/d?api-version=2024-10-21", "/openai/deployments/d/chat/completions?api-version=2024-10-21", "", apiKey},
	} {
		e := serve(t, approves())
		mustAsk(t, judge.Config{BaseURL: e.URL + c.base, APIKey: apiKey, Model: "m"}, judge.Question{})
		if got := e.requests()[0]; got.url != c.url || got.header.Get("Authorization") != c.bearer ||
			got.header.Get("Api-Key") != c.azureKey {
			t.Errorf("base %q: got %s with %v", c.base, got.url, got.header)
		}
	}
}

func TestTiersChooseTheModel(t *testing.T) {
	for name, want := range map[string]string{"": "small", "ReasoningFast": "small", "longcontext": "wide",
		"Fast": "standard", "My-Deployment": "My-Deployment"} {
		e := serve(t, approves())
		config := e.config()
		config.Tiers = map[string]string{"REASONINGFAST": "small", "LongContext": "wide"}
		mustAsk(t, config, judge.Question{Model: name})
		if got := e.requests()[0].Model; got != want {
			t.Errorf("%q went to %q, want %q", name, got, want)
		}
	}
}
