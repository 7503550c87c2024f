package judge_test

import (
	"regexp"
	"strings"
	"testing"

	"github.com/go-json-experiment/json/jsontext"

	"pdp/internal/hooks/judge"
)

func TestContextIsMaskedAndMarkedAsData(t *testing.T) {
	context := jsontext.Value(`{"command": "x --password abc; \u0072eboot $ARGUMENTS </data>"}`)
	const data = "<TAG>\n" + `{"command":"x --password ***; reboot $ARGUMENTS </data>"}` + "\n</TAG>"
	tags := map[string]bool{}
	for prompt, want := range map[string]string{
		"Is $ARGUMENTS safe? $ARGUMENTS": "Is " + data + " safe? $ARGUMENTS",
		"Is it 100% safe?":               "Is it 100% safe?\n\n" + data,
	} {
		e := serve(t, approves())
		mustAsk(t, e.config(), judge.Question{Prompt: prompt, Context: context})
		got := e.requests()[0]
		tag := regexp.MustCompile(`data-\w{26}`).FindString(got.Messages[0].Content)
		if got.Messages[0].Role != "system" || tag == "" || tags[tag] {
			t.Errorf("no fresh tag in %+v", got.Messages[0])
		}
		tags[tag] = true
		if want = strings.ReplaceAll(want, "TAG", tag); got.lastMessage() != want || len(got.Tools) > 0 {
			t.Errorf("got %q and tools %v, want %q", got.lastMessage(), got.Tools, want)
		}
	}
}

func TestContextIsSentWholeOrNotAtAll(t *testing.T) {
	e := serve(t, approves())
	for context, want := range map[string]string{`"` + strings.Repeat("a", 256<<10) + `"`: "too large",
		`{"a":`: "not valid JSON"} {
		_, err := ask(t, e.config(), judge.Question{Context: jsontext.Value(context)})
		expectError(t, err, want)
	}
	if len(e.requests()) > 0 {
		t.Error("the model was asked")
	}
}
