package policy

import (
	"strings"
	"testing"
)

func TestReplaceIsKeptFromSearching(t *testing.T) {
	const relative = `{"file_path":"hooks/a","old_string":"b"}`
	guarded := Permissions{Allow: rules("replace"), Deny: rules("replace(.husky/*)")}
	for _, c := range []struct {
		policy         Permissions
		input, updated string
	}{
		{guarded, relative, `{"file_path":"./hooks/a","old_string":"b"}`},
		{guarded, `{"FILE_PATH":"/srv/a","file_path":"hooks/a"}`, `{"file_path":"./hooks/a"}`},
		{guarded, `{"file_path":"/srv/hooks/a","old_string":"b"}`, ""},
		{guarded, `{"file_path":"hooks/a","old_string":""}`, ""},
		{Permissions{Allow: rules("replace"), Deny: rules("Grep(.env)")}, relative, ""},
		{Permissions{Allow: rules("replace"), Deny: rules("writes(.husky/*)")}, relative,
			`{"file_path":"./hooks/a","old_string":"b"}`},
	} {
		call := Call{Tool: "replace", Input: []byte(c.input), Cwd: "/srv"}
		v := testEngine(t).Evaluate(viewOf(t, c.policy), call, testTime)
		if v.Decision != Allow || string(v.UpdatedInput) != c.updated {
			t.Errorf("%s: got %s with input %q, want allow with %q", c.input, v.Decision, v.UpdatedInput, c.updated)
		}
	}
}

func TestArgumentsPastALimitAreUnresolved(t *testing.T) {
	view := viewOf(t, Permissions{
		Allow: rules("Read", "WebFetch"),
		Deny:  rules("Read(~/.ssh/*)", "WebFetch(https://example.com/admin/*)"),
	})
	for _, call := range []Call{
		{Tool: "Read", Input: InputWith("file_path", strings.Repeat("a/../", 1000)+".ssh/id")},
		{Tool: "Read", Input: InputWith("file_path", strings.Repeat("/a~1", 9))},
		{Tool: "WebFetch", Input: InputWith("url", "https://example.com/%"+strings.Repeat("25", 100)+"61dmin/a")},
	} {
		call.Cwd, call.Home = "/home/dev", "/home/dev"
		if v := testEngine(t).Evaluate(view, call, testTime); v.Decision != Deny || v.Source != SourceUnresolved {
			t.Errorf("%.60s: got %s/%s, want deny/unresolved", call.Input, v.Decision, v.Source)
		}
	}
}
