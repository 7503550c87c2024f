package policy

import "testing"

func TestExplanationShowsTheCommandOfAnUnlistedTool(t *testing.T) {
	view := viewOf(t, Permissions{Allow: rules("bash"), Deny: rules("bash(rm *)")})
	call := Call{Tool: "box", Input: InputWith("command", "rm a"), Explain: true}
	found := testEngine(t).Evaluate(view, call, testTime).Explanation.Commands
	last := found[len(found)-1]
	if last.Command != "rm a" || len(last.Rules) != 1 || last.Rules[0].Pattern != "bash(rm *)" {
		t.Errorf("got %+v, want rm a with the deny rule alone", found)
	}
}
