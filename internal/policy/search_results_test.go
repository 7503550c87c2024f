package policy

import (
	"strings"
	"testing"

	"github.com/go-json-experiment/json/jsontext"
)

func TestSearchResultsLoseOnlyProtectedLines(t *testing.T) {
	view := viewOf(t, Permissions{Deny: rules("reads(.env)", "reads(secrets/*)", "reads(*.pem)")})
	call := shellCall(t, "grep -rn KEY .")
	call.Cwd = "/repo"
	for name, result := range map[string]string{
		"context":                 `"./.env-1-LEAK\n./.env:2:LEAK\n--\n./a-b.go-1-KEEP\n"`,
		"context with a name":     `"a.go-5-KEEP cert.pem\n/repo/secrets/a:LEAK\n"`,
		"function line":           `".env=LEAK\na:KEEP"`,
		"label":                   `"Output: .env:LEAK\na:KEEP\nExit Code: 0"`,
		"heading with a dash":     `"File: secrets/a-b\nL1: LEAK\n---\nFile: a\nL1: KEEP\n"`,
		"object":                  `{"stdout": ".env:LEAK\na:KEEP", "stderr": "a.pem:LEAK"}`,
		"list of lines":           `[".env", "1:LEAK", "a", "1:KEEP"]`,
		"records":                 `{"matches": [{"lines": ["LEAK"], "file": ".env"}, {"file": "a", "text": "KEEP"}]}`,
		"JSON in a text":          `{"content": [{"text": "{\"matches\": [{\"file\": \".env\", \"text\": \"LEAK\"}, \"a:KEEP\"]}"}]}`,
		"lines in JSON in a text": `"{\"output\": \"a:KEEP\\n.env:LEAK\"} "`,
		"JSON after a sentence":   `"Found 2:\n[\n {\n  \"text\": \"LEAK\",\n  \"fileName\": \".env\"\n }\n]\n.env:LEAK\na:KEEP\n"`,
		"JSON lines":              `"{\"data\":{\"path\":{\"text\":\"a.pem\"},\"lines\":{\"text\":\"LEAK\"}}}\n{\"uri\":\"file:///repo/secrets/a\",\"a\":\"LEAK\"}\n{\"a\":\"KEEP\"}\n"`,
		"JSON that is cut off":    `"a:KEEP\n{\"output\": \"a:b\\n.env:LEAK\\nb"`,
		"no JSON after all":       `"{\n \"name\": \"a\",\n.env:LEAK\n[id].tsx:KEEP\n"`,
		"cut inside a line":       `"a:1:KEEP…120 tokens truncated…v:1:LEAK\nb:1:b\n"`,
		"cut between lines":       `"a:1:a\n\n... [1,234 characters omitted] ...\n\nEY=LEAK\nb:1:KEEP\n"`,
		"cut heading":             `"File: a\nL1: a\n... [9 lines omitted] ...\nL7: LEAK\nL8: LEAK\n---\nFile: b\nL1: KEEP\n"`,
		"names as keys":           `{".env": ["LEAK"], "a.go": ["KEEP"]}`,
	} {
		t.Run(name, func(t *testing.T) {
			verdict, filtered := testEngine(t).FilterResult(view, call, jsontext.Value(result), testTime)
			got := string(verdict.SubstituteResult)
			if !filtered || strings.Contains(got, "LEAK") || !strings.Contains(got, "KEEP") {
				t.Errorf("got %s", got)
			}
			if strings.Contains(result, `KEEP"`) && strings.Contains(result, `\n`) &&
				!strings.Contains(got, `KEEP\n[pdp took 1 `) {
				t.Errorf("the notice has no line of its own in %s", got)
			}
		})
	}
}

func TestASearchResultWithNothingProtectedIsLeftAlone(t *testing.T) {
	view := viewOf(t, Permissions{Deny: rules("reads(.env)")})
	for _, result := range []string{
		`"{\n  \"file\": \"a\"\n}\na.go:1:load(\".env\")\n"`, `"a:1:a\n\n... [9 lines truncated] ...\n"`,
		`"{\"a\": \"cut"`,
	} {
		verdict, filtered := testEngine(t).FilterResult(view, shellCall(t, "grep -rn KEY ."), jsontext.Value(result), testTime)
		if filtered {
			t.Errorf("%s became %s", result, verdict.SubstituteResult)
		}
	}
}

func TestOtherOutputDoesNotHideAFilesName(t *testing.T) {
	view := viewOf(t, Permissions{Deny: rules("reads(./secrets/*)")})
	call := shellCall(t, "printf 'a: b'; grep -r KEY .")
	verdict, _ := testEngine(t).FilterResult(view, call, jsontext.Value(`"a: b./secrets/a:LEAK\n./a:KEEP\n"`), testTime)
	if got := string(verdict.SubstituteResult); strings.Contains(got, "LEAK") || !strings.Contains(got, "KEEP") {
		t.Errorf("got %s", got)
	}
}

func TestASearchResultPastTheLimitIsWithheld(t *testing.T) {
	view := viewOf(t, Permissions{Deny: rules("reads(.env)")})
	result := jsontext.Value(`"` + numbered(`f%d:%d:text\n`, 400_000) + `"`)
	verdict, filtered := testEngine(t).FilterResult(view, shellCall(t, "grep -rn KEY ."), result, testTime)
	if !filtered || verdict.Source != SourceUnresolved || strings.Contains(string(verdict.SubstituteResult), ":text") {
		t.Errorf("got %s: %s", verdict.Source, verdict.Reason)
	}
}
