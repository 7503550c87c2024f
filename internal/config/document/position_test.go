package document_test

import (
	"errors"
	"strings"
	"testing"

	"pdp/internal/config/document"
	"pdp/internal/policy"
	"pdp/internal/text/mistake"
)

// marked takes the ‸ out of a text, and returns where it stood.
func marked(text string) (string, mistake.Position) {
	before, after, _ := strings.Cut(text, "‸")
	lines := strings.Split(before, "\n")
	return before + after, mistake.Position{Line: len(lines), Column: len([]rune(lines[len(lines)-1])) + 1}
}

func TestMistakesNameTheirLineAndColumn(t *testing.T) {
	r, items := reader(t, policy.ScopeGlobal), strings.Repeat("  - bash(make *)\n", 19)
	for text, want := range map[string]string{
		"deny:\n… ‸- Write\n…":                          "does not line up",
		"deny:\n…  - pattern: a\n   ‸reason: b\n…":      "does not line up",
		"deny:\n…  - pattern: a\n     reason‸: b\n…":    "check the indentation",
		"deny:\n…‸\t- Write\n…":                         "not with a tab",
		"deny:\n…  ‸-Write\n…":                          "the space after it",
		"deny:\n…  ‸Write\n…":                           "the space after it",
		"allow:\n…‸deny\n…":                             "check the colon",
		"‸allow\n…deny:\n…":                             "a colon or a dash",
		"deny:\n…  - ‸\"Write\n…":                       "quote that opens here",
		"deny:\n…  - ‸\"Write\n…  - \"Edit\"\n":         "quote that opens here",
		"deny:\n…  - 'bash(echo '‸a')'\n…":              "not valid YAML",
		"deny:\n…  - \"bash(grep ‸\\d)\"\n…":            "single quotes",
		"allow: ‸[Read, Write\ndeny:\n…":                "bracket that opens here",
		"deny:\n…  - ‸{pattern: a\n…":                   "bracket that opens here",
		"deny:\n…ask: ‸[a,\n  b,\n":                     "bracket that opens here",
		"deny:\n…ask: [a,\n  \"b\" ‸\"c\"]\n":           "expected ','",
		"deny:\n…ask: [a,\n  ‸bash(ls a?)]\n":           "holds a ?",
		"deny:\n…  - ‸bash(rm –rf *)\n":                 `"bash(rm –rf *)"`,
		"allow:\n…‸deny\n  - pattern: a\n":              "check the colon",
		"deny:\n  - [a,\n    b]\n ‸- c\n":               "does not line up",
		"# a\n ‸allow:\n…deny:\n…":                      "this is indented",
		"deny:\n…‸\t# why\n…":                           "not with a tab",
		"deny:\n…  - ‸*_delete\n…":                      "needs quotes",
		"deny:\n…  - ‸@a\n…":                            "cannot start",
		"deny:\n…  - ‸!Bash\n…":                         "as a tag",
		"deny:\n…  - ‸bash(rm *\n…":                     `"bash(rm *"`,
		"Permissions:\n Deny:\n…  - pattern: ‸bash(é\n": `"bash(é"`,
		"deny:\n…  - pattern: [é, ‸b(]\n":               `"b("`,
		"deny:\n…  - pattern: a\n    except: [‸b(]\n":   `"b("`,
		"deny:\n…  - pattern: a\n    when: ‸agent ==\n": "deny[19].when",
		"deny:\n…  - pattern: a\n    ‸reson: b\n":       "not a known key",
		"deny:\n…  - ‸reason: b\n":                      "is required",
		"{\"deny\": [\n \"a\", /* é */ ‸\"b(\",\n]}":    `"b("`,
		"{\"deny\": [],\n \"ask\": [\"é\", ‸7]}":        "must be text",
		"{\"deny\": [],\n  ‸\"denny\": []}":             "not a known key",
		"{\"deny\": [\"a\",\n \"b\" ‸\"c\"]}":           "not valid JSON",
	} {
		body, at := marked(strings.ReplaceAll(text, "…", items))
		_, err := r.Read([]byte(body))
		found, _ := errors.AsType[mistake.List](err)
		if len(found) != 1 || found[0].Position != at || !strings.Contains(err.Error(), want) ||
			!strings.Contains(err.Error(), strings.Split(at.String(), ",")[0]) {
			t.Errorf("%q:\n got %v\nwant %s at %s", text, err, want, at)
		}
	}
}

func TestLocatingAPlaceOfTheStoredForm(t *testing.T) {
	for text, place := range map[string]string{
		"permissions:\n  DENY: [a, ‸b]":               "deny[1]",
		"deny:\n- reason: r\n  pattern: ‸a":           "deny[0]",
		"deny:\n- pattern: [a, ‸b]":                   "deny[0].pattern[1]",
		"name: h\nproperties:\n  ‸hook:\n    type: a": "hook",
	} {
		body, want := marked(text)
		if got := document.Parse([]byte(body)).Locate(place); got != want {
			t.Errorf("%q: %s is at %s", text, place, got)
		}
	}
	for _, body := range []string{"deny: [a]", "deny: ["} {
		if got := document.Parse([]byte(body)).Locate("confirm[0]"); got.Line != 0 {
			t.Errorf("%q has confirm[0] at %s", body, got)
		}
	}
}
