package replay

import (
	"cmp"

	"pdp/internal/config/document"
	"pdp/internal/config/hookdef"
	"pdp/internal/config/snapshot"
	"pdp/internal/policy"
	"pdp/internal/text/mistake"
	"pdp/internal/wire"
)

// A Trial is the explained verdict on an example.
type Trial struct {
	policy.Verdict
	// SkippedHooks would have run on a real call.
	SkippedHooks []string
}

// Try judges an example by documents that need not be stored anywhere. No earlier call has been counted.
func Try(documents *snapshot.Static, e document.Example) (Trial, error) {
	if e.Home != "" && !wire.IsAbsolute(e.Home) {
		return Trial{}, mistake.List{{Place: "home", Message: "must be an absolute path, such as /home/dev"}}
	}
	view := documents.View(e.Agent, e.Thread)
	tool, _ := view.Catalog.Lookup(e.Tool)
	input, err := tool.InputFor(e.Input)
	if err != nil {
		return Trial{}, mistake.List{{Message: err.Error()}}
	}
	call := policy.Call{
		Tool: e.Tool, Input: input, Mode: e.Mode, Cwd: e.Cwd, Home: e.Home, Agent: e.Agent, Thread: e.Thread,
		Caller: policy.Caller{ID: e.Caller, Name: e.Caller, Groups: e.Groups}, Context: e.Context,
		Counts: policy.NoCounts(), Explain: true,
	}
	verdict := documents.Engine.Evaluate(&view.View, call, cmp.Or(e.At, documents.Now))
	return Trial{verdict, view.Hooks.Plan(hookdef.PreToolUse, e.Tool).Names()}, nil
}
