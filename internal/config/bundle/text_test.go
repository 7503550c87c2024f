package bundle_test

import (
	"strings"
	"testing"
	"time"

	"pdp/internal/config"
	"pdp/internal/config/bundle"
	"pdp/internal/config/presets"
	"pdp/internal/policy"
	"pdp/internal/testing/need"
	"pdp/internal/wire"
)

func TestATextIsShownOnlyAsFarAsItSaysWhatIsEnforced(t *testing.T) {
	engine, err := policy.NewEngine()
	need.NoError(t, err)
	r := bundle.Reader{Engine: engine, Now: time.Now()}
	global, agent := config.Key{Kind: config.KindGlobal}, config.Key{Kind: config.KindAgent, Name: "a"}
	hook, thread := config.Key{Kind: config.KindHook, Name: "h"}, config.Key{Kind: config.KindThread, Name: "t"}
	const rules = "# Top\ndeny:\n  # Why\n  - Write # one\n  - Edit # two\nallow: [Read] # three\ntests: {deny: [ls]}\n"
	for _, c := range []struct {
		name string
		key  config.Key
		// enforced is written after text, without one of its own.
		text, enforced string
		want, without  []string
	}{
		{"as written", global, rules, "", []string{rules}, nil},
		{"changed since", global, rules, `{"deny": ["Write", "Bash"], "allow": ["Read"]}`,
			[]string{"# Top\ndeny:\n  # Why\n  - Write # one\n  - Bash\nallow: [Read] # three\ntests:"}, []string{"Edit", "two"}},
		{"wrapped", global, "# Top\npermissions:\n  deny:\n    - Write # one\n", `{"deny": ["Write", "Bash"]}`,
			[]string{"# Top", "- Write # one", "- Bash"}, nil},
		{"a list of patterns", global, "deny:\n  # Why\n  - pattern: [a, b]\n", `{"deny": [{"pattern": ["a", "c"]}]}`,
			[]string{"# Why\n  - pattern: [a, c]"}, nil},
		{"an anchor that has gone", global, "ask: [&x Write]\ndeny: [*x] # one\n", `{"deny": ["Write"]}`,
			[]string{"# one", "- Write"}, []string{"*x"}},
		{"JSON", global, "// Top\n{\"deny\": [\"a//b\"]}", "", []string{"// Top\n{"}, nil},
		{"JSON, changed since", global, "// Top\n{\"deny\": [\"a//b\"]}", `{"deny": ["c"]}`,
			[]string{"# Top\nallow:"}, []string{"b"}},
		{"a ttl", agent, "allow: [Read] # one\nttl: 2h\n", "", []string{"# one", "expiresAt"}, []string{"ttl"}},
		{"a rule behind an invisible line end", global, "deny: [a] # one\u2028allow: [Bash]\n", "",
			[]string{"\nallow:\n  - Bash"}, []string{"\u2028"}},
		{"a change of direction", global, "deny: [a] # one\u202e\n", "", []string{`# one\u202e`}, nil},
		{"a grant that is not there", thread, "allow: [Read] # one\ngrants: [{approvalId: x}]\n", "",
			[]string{"# one"}, []string{"grants"}},
		{"another name", hook, "name: other\neventType: Stop # one\nhook: {prompt: Done}\n", "",
			[]string{"name: h\n", "Stop # one"}, []string{"other"}},
	} {
		d, _, err := r.Read(c.key, []byte(c.text))
		need.NoError(t, err)
		if c.enforced != "" {
			later, _, err := r.Read(c.key, []byte(c.enforced))
			need.NoError(t, err)
			d.Body = later.Body
		}
		shown := string(r.YAML(d))
		if back, _, err := r.Read(c.key, []byte(shown)); err != nil || !wire.SameJSON(back.Body, d.Body) {
			t.Errorf("%s: %q reads as %s, %v", c.name, shown, back.Body, err)
		}
		for _, want := range c.want {
			if !strings.Contains(shown, want) {
				t.Errorf("%s: %q lacks %q", c.name, shown, want)
			}
		}
		for _, unwanted := range c.without {
			if strings.Contains(shown, unwanted) {
				t.Errorf("%s: %q has %q", c.name, shown, unwanted)
			}
		}
	}

	for _, name := range presets.Names() {
		text, _ := presets.Text(name)
		d, _, err := r.Read(global, text)
		need.NoError(t, err)
		d.Body = []byte(strings.Replace(string(d.Body), `"allow":[`, `"allow":["Added",`, 1))
		shown := string(r.YAML(d))
		if !strings.Contains(shown, "Added") || !strings.Contains(shown, "\ntests:") ||
			strings.Count(shown, "# ") != strings.Count(string(text), "# ") {
			t.Errorf("%s has lost something:\n%.600s", name, shown)
		}
	}
}
