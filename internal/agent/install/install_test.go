package install_test

import (
	"os"
	"strings"
	"testing"
	"time"

	"github.com/tailscale/hujson"

	"pdp/internal/agent/install"
	"pdp/internal/agent/runtimes"
)

func setup(t *testing.T) install.Setup {
	program, err := os.Executable()
	if err != nil {
		t.Fatal(err)
	}
	return install.Setup{Program: program, Timeout: 20 * time.Second}
}

func merge(t *testing.T, target install.Target, content string, s install.Setup, remove bool) string {
	t.Helper()
	merged, err := target.Merge([]byte(content), s, remove)
	if err != nil {
		t.Fatalf("%s: %v in %s", target.Name, err, content)
	}
	return string(merged)
}

func TestNothingElseInAFileChanges(t *testing.T) {
	const theirs = `{
	"version": 1,
	"zebra": 12345678901234567890.50,
	"hooks": {
		"PreToolUse": [
			{
				"matcher": "Bash",
				"hooks": [
					{
						"command": "lint && echo <\u00e9> hook claude"
					}
				]
			}
		],
		"preToolUse": [
			{
				"command": "other hook cursor"
			}
		]
	}
}
`
	commented := "// mine\n" + strings.Replace(theirs, `"zebra"`, `/* kept */ "zebra"`, 1)
	for _, r := range runtimes.All() {
		target, s := install.For(r), setup(t)
		for _, original := range []string{theirs, strings.ReplaceAll(theirs, "\n", "\r\n"),
			strings.ReplaceAll(theirs, "\t", "    "), commented} {
			installed := merge(t, target, original, s, false)
			if found, faults, err := target.Inspect([]byte(installed), s); !found || len(faults) > 0 || err != nil {
				t.Errorf("%s: %v, %v, %v in %s", r.Name, found, faults, err, installed)
			}
			if again := merge(t, target, installed, s, false); again != installed {
				t.Errorf("%s: a second time gives %s", r.Name, again)
			}
			moved := merge(t, target, installed, install.Setup{Program: "/new place/pdp", Timeout: time.Minute}, false)
			if tree, _ := hujson.Parse([]byte(moved)); tree.IsStandard() != (original != commented) {
				t.Errorf("%s: the syntax has changed in %s", r.Name, moved)
			}
			for _, content := range []string{installed, original} {
				if removed := merge(t, target, content, s, true); removed != original {
					t.Errorf("%s: removing leaves %s", r.Name, removed)
				}
			}
		}
	}
}

func TestAnEarlierHookIsReplaced(t *testing.T) {
	target, s := install.For(runtimes.All()[0]), setup(t)
	const earlier = "\ufeff" + `{"hooks": {"PreToolUse": [{"matcher": "Bash", "hooks": [{"command": ` +
		`"'/old place/pdp' hook claude", "timeout": 5}, {"command": "mine"}]}]}, "disableAllHooks": true}`
	_, faults, _ := target.Inspect([]byte(earlier), s)
	for _, want := range []string{"/old place/pdp is not there", "times out", "does not fail closed", `match "Bash"`,
		"Stop has no pdp hook", "switches all hooks off"} {
		if !strings.Contains(strings.Join(faults, "; "), want) {
			t.Errorf("no %q in %q", want, faults)
		}
	}
	if merged := merge(t, target, earlier, s, false); strings.Contains(merged, "old place") ||
		!strings.Contains(merged, `"mine"`) || strings.Count(merged, " hook claude") != 4 {
		t.Error(merged)
	}
}

func TestAFileThatIsNotUnderstoodIsRefused(t *testing.T) {
	for _, content := range []string{`{"hooks": `, `[]`, `{"hooks": []}`, `{"hooks": {"Stop": {}}}`, `{"a": 1, "a": 2}`,
		"{\"a\": \"\xe9\"}"} {
		if merged, err := install.For(runtimes.All()[0]).Merge([]byte(content), setup(t), false); err == nil {
			t.Errorf("%s became %s", content, merged)
		}
	}
}

func TestCommentsAndWrappedHooksStay(t *testing.T) {
	target, s := install.For(runtimes.All()[0]), setup(t)
	content := `{"theme": "x", // one
		"hooks": { // two
		"Stop": [ // three
		], "PreToolUse": [{"hooks": [{"command": "pdp hook claude && ./mine.sh"}, // four
			{"command": /* five */ "pdp hook claude"}, {"command": "A=b /bin/pdp hook claude"}, {"command": "pdpa hook claude"}]}]}}`
	for _, remove := range []bool{false, true} {
		content = merge(t, target, content, s, remove)
		for _, want := range []string{"// one", "// two", "// three", "// four", "/* five */", "mine.sh", "A=b",
			"pdpa"} {
			if !strings.Contains(content, want) || strings.Contains(content, `"pdp hook claude"`) {
				t.Errorf("%s, in %s", want, content)
			}
		}
	}
}
