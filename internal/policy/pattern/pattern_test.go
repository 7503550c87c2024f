package pattern_test

import (
	"strings"
	"testing"

	"pdp/internal/policy/pattern"
)

func TestParseNamesTheMistake(t *testing.T) {
	for text, want := range map[string]string{
		" ":                     "empty",
		"(ls)":                  "names no tool",
		"bash(ls":               `does not end with ")"`,
		"bash)":                 `no "("`,
		"bash()":                "write bash alone",
		"bash(ls), bash(git *)": "two patterns",
		"bash(\x00)":            "NUL",
	} {
		if _, err := pattern.Parse(text); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want an error with %q", text, err, want)
		}
	}
}

func TestToolNames(t *testing.T) {
	for _, c := range []struct {
		pattern, tool string
		matches       bool
	}{
		{"Read", "read", true},
		{"Read", "readfile", false},
		{"github/*(repo=a)", "github/merge", true},
		{"mcp__notes", "mcp__notes__add", true},
		{"mcp__notes", "mcp__notes2__add", false},
		{"a?c*", "abc", false},
	} {
		p, err := pattern.Parse(c.pattern)
		if err != nil {
			t.Fatal(err)
		}
		if p.MatchesTool(c.tool) != c.matches {
			t.Errorf("%s on %s: want %t", c.pattern, c.tool, c.matches)
		}
	}
}

type argumentCase struct {
	pattern, argument string
	denies            pattern.Outcome
	allows            bool
}

func (c argumentCase) check(t *testing.T, denies pattern.Outcome, allows bool) {
	t.Helper()
	if denies != c.denies || allows != c.allows {
		t.Errorf("%s on %s: denies %d and allows %t, want %d and %t", c.pattern, c.argument, denies, allows, c.denies, c.allows)
	}
}

func TestPaths(t *testing.T) {
	folders := pattern.NewFolders("/srv/app", "/home/dev")
	for _, c := range []argumentCase{
		{"src/*", "/srv/app/src/a.go", pattern.Yes, true},
		{"src/*", "src/../../secret", pattern.No, false},
		{".env", "config/.env", pattern.Yes, false},
		{".env", ".ENV", pattern.Yes, false},
		{".env", ".env::$DATA", pattern.Yes, false},
		{".env", "a.env", pattern.No, false},
		{"~/.ssh/*", "../../home/dev/.ssh/id", pattern.Yes, true},
		{"/etc/*", "/proc/self/root/etc/passwd", pattern.Yes, false},
		{"/etc/*", pattern.Anywhere, pattern.Possible, false},
	} {
		p, file := pattern.NewPath(c.pattern), folders.File(c.argument)
		c.check(t, p.Match(&file), p.Covers(file))
	}
}

func TestURLs(t *testing.T) {
	for _, c := range []argumentCase{
		{"domain:example.com", "https://EXAMPLE.com./a", pattern.Yes, true},
		{"domain:example.com", "https://example.com@other.test/", pattern.No, false},
		{"https://*.example.com/*", "https://other.test/.example.com/", pattern.No, false},
		{"https://example.com/*", "https://example.com:8443/a", pattern.Yes, false},
		{"https://example.com/docs/*", "https://example.com/docs/%2e%2e/admin", pattern.Yes, false},
		{"https://example.com/admin/*", "https://example.com/docs/%2e%2e/admin/a", pattern.Yes, false},
		{"domain:127.0.0.1", "http://0x7f.1/", pattern.Possible, false},
	} {
		p, address := pattern.NewURL(c.pattern), pattern.NewAddress(c.argument)
		c.check(t, p.Match(address), p.Covers(address))
	}
}

func TestTexts(t *testing.T) {
	for _, c := range []argumentCase{
		{"SELECT *", "SELECT 1", pattern.Yes, true},
		{"DROP TABLE *", "drop\n  table a", pattern.Yes, false},
		{"*os.system(*", "import os", pattern.No, false},
	} {
		p, denies := pattern.NewText(c.pattern), pattern.No
		if p.Match(pattern.Fold(c.argument)) {
			denies = pattern.Yes
		}
		c.check(t, denies, p.Covers(c.argument))
	}
}
