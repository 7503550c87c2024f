package document_test

import (
	"errors"
	"strings"
	"testing"
	"time"

	"github.com/go-json-experiment/json"
	"golang.org/x/text/encoding/unicode"

	"pdp/internal/config/document"
	"pdp/internal/policy"
	"pdp/internal/text/mistake"
)

func reader(t testing.TB, scope policy.Scope) document.RuleReader {
	t.Helper()
	engine, err := policy.NewEngine()
	if err != nil {
		t.Fatal(err)
	}
	return document.RuleReader{Engine: engine, Scope: scope, Now: time.Date(2030, 1, 1, 0, 0, 0, 0, time.UTC)}
}

func encoded(t testing.TB, value any) string {
	t.Helper()
	text, err := json.Marshal(value, json.Deterministic(true))
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

const clean = `{"allow":["Read",{"pattern":"Café"}],"ask":[],"confirm":[],"deny":[{"pattern":"bash(helm *)",` +
	`"reason":"Use the pipeline.","except":["bash(helm list *)"],"expiresAt":"2031-01-01T00:00:00Z"}]}`

var spellings = map[string]string{
	"clean":   clean,
	"wrapped": `{"permissions": ` + clean + `, "warnings": ["from an earlier reply"]}`,
	"commented JSON": `// team policy
{
	"Permissions": { /* reviewed */
		"ALLOW": [" Read ", {"Pattern": "Caf\u00e9"},],
		"Ask": null,
		"Deny": [{"pattern": "bash(helm *)", "Reason": "Use the pipeline.",
			"except": ["bash(helm list *)"], "expiresat": "2031-01-01 00:00:00+0000",},], // why
	},
} // end`,
	"YAML": `# team policy
---
permissions:
  Allow:
    - Read  # harmless (mostly)
    - pattern: Café
  ask:
  deny:
  - pattern: bash(helm *)
    reason: >
      Use the
      pipeline.
    except: [bash(helm list *)]
    expiresAt: 2031-01-01T00:00:00Z
---
`,
}

func TestEverySpellingIsTheSamePolicy(t *testing.T) {
	utf16 := func(order unicode.Endianness) func(string) string {
		return func(text string) string {
			saved, _ := unicode.UTF16(order, unicode.UseBOM).NewEncoder().String(text)
			return saved
		}
	}
	savers := map[string]func(string) string{
		"as is":     func(text string) string { return text },
		"CRLF":      func(text string) string { return strings.ReplaceAll(text, "\n", "\r\n") },
		"CR":        func(text string) string { return strings.ReplaceAll(text, "\n", "\r") },
		"BOM":       func(text string) string { return "\uFEFF" + text },
		"UTF-16 LE": utf16(unicode.LittleEndian),
		"UTF-16 BE": utf16(unicode.BigEndian),
	}
	r := reader(t, policy.ScopeGlobal)
	for spelling, body := range spellings {
		for saver, save := range savers {
			rules, err := r.Read([]byte(save(body)))
			if got := encoded(t, rules.Permissions); err != nil || got != clean {
				t.Errorf("%s, %s: %s, %v", spelling, saver, got, err)
			}
		}
	}
}

// refusals maps a body to the start of each mistake that it must get.
var refusals = map[string][]string{
	"":                   {"the document is empty"},
	"# only a comment":   {"the document is empty"},
	"{}":                 {"the body has no list"},
	"deny:":              {"the body has no list"},
	"[]":                 {"the body must be an object"},
	"policy.json":        {`the body must be an object, not the text "policy.json" (with curl`},
	"{\"deny\": [\xe9]}": {"the body is not text in a known encoding"},
	"{\x00}\x00":         {"the body is not text in a known encoding"},

	"```yaml\ndeny: [a]\n```":    {"line 1 is a Markdown code fence"},
	"Here it is\n\n~~~\n[]\n~~~": {"line 3 is a Markdown code fence"},
	"{\"deny\": []}\n```":        {"line 2 is a Markdown code fence"},

	`{"deny": [Bash]}`:                {"the body starts as JSON but is not valid JSON: line 1"},
	"{\"deny\": [\"a\"\n\"b\"]}":      {"the body starts as JSON but is not valid JSON: line 2"},
	`{"deny": ["a"]} {"deny": []}`:    {"the body starts as JSON but is not valid JSON"},
	`{"deny": ["\ud800"]}`:            {"the body is not valid JSON: line 1"},
	"deny: [a]\n---\nallow: [b]":      {"line 2: a second YAML document"},
	`{"deny": ["a"], "DENY": []}`:     {"DENY: is a duplicate key"},
	"deny: [a]\ndeny: [b]":            {"deny: is a duplicate key"},
	`{"permisions": {"deny": []}}`:    {"permisions: is not a known key"},
	`{"permissions": {}, "deny": []}`: {`deny: stands beside "permissions"`},
	`{"deny": ["bash(rm\u00a0*)"]}`:   {"deny[0]: holds the invisible character U+00A0"},
	`{"deny": "Bash"}`:                {"deny: must be a list, not text"},
	`{"deny": [], "ttl": "1h"}`:       {"ttl: the global policy cannot expire"},

	"deny:\n  - bash(echo $(id) #x)":                                   {`deny[0]: YAML takes "#x)" on line 2 for a comment`},
	"deny:\n  - pattern: a\n    reason: See #12":                       {`deny[0].reason: YAML takes "#12"`},
	"deny:\n  - bash(curl -H Host: x)":                                 {`deny[0]: YAML splits the text on line 2 at ": "`},
	"deny:\n  - Bash\n    - Write":                                     {"deny[0]: YAML joins line 2 with the next"},
	"deny:\n  - !Bash":                                                 {`line 2: YAML reads "!Bash" as a tag`},
	"deny:\n  -\n  - a":                                                {"deny[0]: is empty"},
	"deny: [{pattern: a, expiresAt: 2031-01-01}]":                      {`deny[0].expiresAt: "2031-01-01" is not a time`},
	`{"ask": [{"pattern": "a", "expiresAt": "0001-01-01T00:00:00Z"}]}`: {"ask[0].expiresAt: "},

	`{"permissions": {"denied": [], "allow": [7, {"why": ""}], "deny": ["ok", "bash(rm *", {"pattern": "a", "except": ["b("]}]}}`: {
		"permissions.denied: is not a known key", "permissions.allow[0]: must be text, not a number",
		"permissions.allow[1].why: is not a known key", "permissions.allow[1].pattern: is required",
		"permissions.deny[1]: ", "permissions.deny[2].except[0]: ",
	},
}

func wantMistakes(t *testing.T, body string, err error, want ...string) {
	t.Helper()
	mistakes, _ := errors.AsType[mistake.List](err)
	ok := len(mistakes) == len(want)
	for i := 0; ok && i < len(want); i++ {
		ok = strings.HasPrefix(mistakes[i].String(), want[i])
	}
	if !ok {
		t.Errorf("%.80q:\n got %v\nwant %q", body, err, want)
	}
}

func TestMistakesAreNamedWithTheirPlace(t *testing.T) {
	r := reader(t, policy.ScopeGlobal)
	for body, want := range refusals {
		_, err := r.Read([]byte(body))
		wantMistakes(t, body, err, want...)
	}
	for _, body := range []string{"allow:\n  - *", "deny:\n  - *_delete_*"} {
		if _, err := r.Read([]byte(body)); err == nil || !strings.Contains(err.Error(), "line 2, text that starts with * needs quotes") {
			t.Errorf("%q: %v", body, err)
		}
	}
}

func TestOversizedStructuresAreRefused(t *testing.T) {
	bomb := "a: &a [x, x, x, x, x, x, x, x, x]\n"
	for name := 'b'; name <= 'k'; name++ {
		bomb += string(name) + ": &" + string(name) + " [" + strings.Repeat("*"+string(name-1)+", ", 9) + "]\n"
	}
	for body, want := range map[string]string{
		bomb:         "the body holds too many values",
		"a: &a [*a]": "the body nests more than",
		strings.Repeat("[", 100) + strings.Repeat("]", 100): "the body nests more than",
		strings.Repeat("[", 8<<20):                          "a body with over 20000 brackets",
		"a: " + strings.Repeat("[", 1<<20):                  "YAML may have at most 100000",
	} {
		err := document.Parse([]byte(body)).Err()
		wantMistakes(t, body, err, want)
	}
}

func TestNarrowScopes(t *testing.T) {
	r := reader(t, policy.ScopeThread)
	r.NamedToolsOnly = true
	for body, want := range map[string]string{
		`{"allow": [], "deny": ["a"]}`:                                    "deny: the thread scope can only allow: put deny rules in the global policy",
		"allow: [a]\nttl:":                                                "ttl: is blank",
		"allow:\n- pattern: a\n  expiresAt:":                              "allow[0].expiresAt: is blank",
		`{"allow": ["a", "*"]}`:                                           `allow[1]: "*" does not name a tool`,
		`{"allow": [], "ttl": 3600}`:                                      `ttl: "3600" is not a positive length of time`,
		`{"allow": [], "ttl": "-1h"}`:                                     `ttl: "-1h" is not a positive length of time`,
		`{"allow": [], "ttl": "1h", "expiresAt": "2031-01-01T00:00:00Z"}`: "ttl: give ttl or expiresAt, not both",
	} {
		_, err := r.Read([]byte(body))
		wantMistakes(t, body, err, want)
	}
	for _, body := range []string{`{"allow": ["a"], "deny": [], "ttl": "2d"}`, `{"permissions": {"allow": ["a"]}, "TTL": "48H"}`} {
		if rules, err := r.Read([]byte(body)); err != nil || !rules.ExpiresAt.Equal(r.Now.Add(48*time.Hour)) {
			t.Errorf("%s: expires at %v, %v", body, rules.ExpiresAt, err)
		}
	}
}

func TestFreeFormValuesKeepTheirSpelling(t *testing.T) {
	root := document.Parse([]byte("To: ' a '\nid: 12345678901234567890\nzip: 007\nok: True\ncc: [{x: ~}]\n"))
	if err := root.Err(); err != nil {
		t.Fatal(err)
	}
	const want = `{"To":" a ","cc":[{"x":null}],"id":12345678901234567890,"ok":true,"zip":"007"}`
	if got := encoded(t, root.RawObject()); got != want || root.Err() != nil {
		t.Errorf("got %s, %v", got, root.Err())
	}
}

// FuzzRead checks that any body is either refused with mistakes, or means the
// same after it has been written out and read again.
func FuzzRead(f *testing.F) {
	for _, body := range spellings {
		f.Add([]byte(body))
	}
	for body := range refusals {
		f.Add([]byte(body))
	}
	r := reader(f, policy.ScopeGlobal)
	f.Fuzz(func(t *testing.T, body []byte) {
		rules, err := r.Read(body)
		if err != nil {
			if mistakes, _ := errors.AsType[mistake.List](err); len(mistakes) == 0 {
				t.Fatalf("not a list of faults: %v", err)
			}
			return
		}
		written := encoded(t, rules.Permissions)
		if again, err := r.Read([]byte(written)); err != nil || encoded(t, again.Permissions) != written {
			t.Fatalf("%s reads back as %+v, %v", written, again, err)
		}
	})
}
