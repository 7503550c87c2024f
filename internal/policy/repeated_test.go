package policy

import (
	"reflect"
	"testing"

	"github.com/go-json-experiment/json/jsontext"
)

func TestARepeatedCallHasTheVerdictsThatItWouldHaveAlone(t *testing.T) {
	withTool := func(change ToolChange) *View {
		g := newGroup()
		change.Name = g.Tool
		g.Tools, g.Policy.Deny = []ToolChange{change}, rules("reads(/etc/*)", "bash(reboot)")
		return g.view(t)
	}
	others := []*View{
		viewOf(t, Permissions{}), viewOf(t, Permissions{Allow: rules("reads(*)", "writes(*)")}),
		withTool(ToolChange{Effects: map[string]string{"command": "reads"}}),
		withTool(ToolChange{LockedParameters: map[string]jsontext.Value{"command": []byte(`"reboot"`)}}),
		withTool(ToolChange{LockedParameters: map[string]jsontext.Value{"cwd": []byte(`"/etc"`)}}),
	}
	for _, g := range loadCases(t) {
		own := g.view(t)
		for _, texts := range g.Want {
			for _, text := range texts {
				call := g.call(t, text)
				repeated := call.Repeated()
				for i, view := range []*View{own, others[0], others[1], others[2], own, others[3], own, others[4], own} {
					got, want := testEngine(t).Evaluate(view, repeated, testTime), testEngine(t).Evaluate(view, call, testTime)
					if !reflect.DeepEqual(got, want) {
						t.Fatalf("%s: %q under view %d:\n got %+v\nwant %+v", g.Name, text, i, got, want)
					}
				}
			}
		}
	}
}

func TestARepeatedCallIsParsedOnce(t *testing.T) {
	view, call := viewOf(t, Permissions{}), shellCall(t, "cd a && git log | head -n 3 > b")
	allocations := func(call Call) float64 {
		return testing.AllocsPerRun(5, func() { testEngine(t).Evaluate(view, call, testTime) })
	}
	if alone, repeated := allocations(call), allocations(call.Repeated()); repeated > alone/2 {
		t.Errorf("%v allocations when repeated, and %v alone", repeated, alone)
	}
}
