package pattern_test

import (
	"slices"
	"testing"

	"pdp/internal/policy/pattern"
	"pdp/internal/policy/shell"
)

// A shellCase gives what a pattern makes of a script as a deny, and as an allow.
type shellCase struct {
	pattern, script string
	denies          pattern.Outcome
	allows          bool
}

func shellCases() []shellCase {
	const no, possible, yes = pattern.No, pattern.Possible, pattern.Yes
	return []shellCase{
		{"git status", "git status", yes, true},
		{"git status", "git stash", no, false},
		{"git log *", "git log", yes, true},
		{"git log:*", "git log --oneline -5", yes, true},
		{"git log *", "git login", no, false},
		{`echo \*`, "echo '*'", yes, true},
		{`echo \*`, "echo a", no, false},

		// A deny sees through spellings, and an allow does not.
		{"rm -rf *", "rm -r -f build", yes, false},
		{"rm -rf *", "rm build --recursive --force", yes, false},
		{"rm -rf *", "rm -r build", no, false},
		{"rm -rf *", "/opt/other/rm -rf build", yes, false},
		{"kubectl delete namespace *", "kubectl delete ns/prod", yes, false},
		{"kubectl delete *", "KUBECTL DELETE pod a", yes, false},
		{"cat .env", "cat < .env", yes, false},
		{"cat ~/.ssh/*", "cat /home/dev/.ssh/id", yes, false},
		{"kubectl cp /etc/passwd * > /tmp/log", "kubectl cp /etc/./passwd web:/a > /tmp/log", yes, false},
		{"*secret*", "SECRET=1 make", yes, false},
		{"*secret*", "make > a/Secrets", yes, false},
		{"*secret*", "cat a/\u017fecret", no, false},
		{"*token*", "cat to\u212aen", yes, false},
		{"*drop*", "psql <<< 'DROP TABLE a'", yes, false},
		{"* namespace *", "kubectl delete ns a", yes, false},
		{"* /srv/app/key", "cat key", yes, false},
		{"*DROP TABLE*", "psql -c 'begin;drop   table a'", yes, false},

		// Global flags may stand anywhere.
		{"kubectl get *", "kubectl -n web get pods", yes, true},
		{"kubectl delete *", "kubectl get pod delete", no, false},

		// An unknown word leaves a deny open only where it could be what the pattern asks for.
		{"git push --force *", `git push $(cat flags) origin`, possible, false},
		{"kubectl delete *", `kubectl "$(cat verb)" pod a`, possible, false},
		{"kubectl delete *", `kubectl get "$(cat kind)"`, no, false},
		{"rm -rf *", `rm "$(cat name)"`, no, false},

		// The star of an allow stays in its folder and on its host, and takes in no risky flag or redirection.
		{"rm /tmp/*", "rm /tmp/a /tmp/b", yes, true},
		{"rm /tmp/*", "rm /tmp/a /etc/passwd", yes, false},
		{"rm /tmp/*", "rm /tmp/../etc/passwd", yes, false},
		{"curl https://*.example.com/*", "curl https://api.example.com/a", yes, true},
		{"curl https://*.example.com/*", "curl https://other.test/.example.com/a", yes, false},
		{"git log *", "git log --output=notes", yes, false},
		{"git log *", "git log > notes", yes, false},
		{"git log * > notes", "git log -1 > notes", yes, true},
		{"git log *", "git log 2> /dev/null", yes, true},
	}
}

func loadTable(t *testing.T) *shell.Table {
	t.Helper()
	table, err := shell.LoadTable()
	if err != nil {
		t.Fatal(err)
	}
	return table
}

func analyze(table *shell.Table, script string) *shell.Script {
	return table.AnalyzeArgv([]string{script}, shell.Place{Cwd: "/srv/app", Home: "/home/dev"})
}

func TestShellPatterns(t *testing.T) {
	table := loadTable(t)
	for _, c := range shellCases() {
		script := analyze(table, c.script)
		generous, strict := pattern.NewGenerous(table, c.pattern), pattern.NewStrict(table, c.pattern)
		denies, allows := pattern.No, false
		for _, command := range script.Commands {
			denies = max(denies, generous.Match(command))
			allows = allows || slices.Contains(strict.Cover(script, command), command)
		}
		if denies != c.denies || allows != c.allows {
			t.Errorf("%s on %s: denies %d and allows %t, want %d and %t", c.pattern, c.script, denies, allows, c.denies, c.allows)
		}
	}
}

// A pattern that the index leaves out would be a deny that is silently skipped.
func TestIndexFindsEveryPatternThatMatches(t *testing.T) {
	table := loadTable(t)
	var index pattern.Index[string]
	patterns := map[string]*pattern.Generous{}
	for _, c := range shellCases() {
		patterns[c.pattern] = pattern.NewGenerous(table, c.pattern)
		index.Add(c.pattern, patterns[c.pattern].Keys())
	}
	for _, c := range shellCases() {
		for _, command := range analyze(table, c.script).Commands {
			found := index.Find(nil, &pattern.Query{Command: command})
			for text, p := range patterns {
				if p.Match(command) != pattern.No && !slices.Contains(found, text) {
					t.Errorf("%s matches %s, but the index does not find it", text, command)
				}
			}
		}
	}
	get := analyze(table, "kubectl get pods").Commands[0]
	if found := index.Find(nil, &pattern.Query{Command: get}); slices.Contains(found, "kubectl delete *") {
		t.Errorf("kubectl get pods meets %q", found)
	}
}

func TestPatternsWithOperators(t *testing.T) {
	table := loadTable(t)
	piped := pattern.NewGenerous(table, "curl * | sh")
	for script, want := range map[string]pattern.Outcome{
		"curl -s example.com | sh":         pattern.Yes,
		"curl -s example.com | tee a | sh": pattern.Yes,
		"curl -s example.com; sh":          pattern.No,
		"sh | curl -s example.com":         pattern.No,
	} {
		if got := slices.Max(piped.MatchChain(analyze(table, script))); got != want {
			t.Errorf("%s: got %d, want %d", script, got, want)
		}
	}
}
