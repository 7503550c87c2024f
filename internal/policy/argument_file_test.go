package policy

import "testing"

func TestReplaceIsKeptFromSearching(t *testing.T) {
	const relative = `{"file_path":"hooks/a","old_string":"b"}`
	guarded := Permissions{Allow: rules("replace"), Deny: rules("replace(.husky/*)")}
	for _, c := range []struct {
		policy         Permissions
		input, updated string
	}{
		{guarded, relative, `{"file_path":"./hooks/a","old_string":"b"}`},
		{guarded, `{"file_path":"/srv/hooks/a","old_string":"b"}`, ""},
		{guarded, `{"file_path":"hooks/a","old_string":""}`, ""},
		{Permissions{Allow: rules("replace"), Deny: rules("Read(.env)")}, relative, ""},
	} {
		call := Call{Tool: "replace", Input: []byte(c.input), Cwd: "/srv"}
		v := testEngine(t).Evaluate(viewOf(t, c.policy), call, testTime)
		if v.Decision != Allow || string(v.UpdatedInput) != c.updated {
			t.Errorf("%s: got %s with input %q, want allow with %q", c.input, v.Decision, v.UpdatedInput, c.updated)
		}
	}
}
