package policy

import (
	"slices"
	"time"

	"github.com/go-json-experiment/json/jsontext"

	"pdp/internal/policy/effect"
	"pdp/internal/policy/shell"
)

// Opinions are what hooks have said about a call. The zero value is silence.
type Opinions struct {
	// Each is the first hook to say so. Override asked or allowed, with the right to beat a deny.
	Block, Ask, Allow, Override *Opinion
	// Input is set if a hook has rewritten the call's input.
	Input jsontext.Value
}

// An Opinion is one hook's word.
type Opinion struct {
	Hook, Reason string
	// SubstituteResult is what a blocking hook hands back in place of the tool's result.
	SubstituteResult jsontext.Value
}

// Verdict gives a decision in the hook's name.
func (o *Opinion) Verdict(decision Decision) Verdict {
	return Verdict{
		Decision: decision, Source: SourceHook, Hook: o.Hook, Reason: o.Reason, SubstituteResult: o.SubstituteResult,
	}
}

// An Override is a deny or confirm rule that a hook has beaten.
type Override struct {
	Hook string `json:"hook"`
	Rule Match  `json:"rule"`
}

// An Inspection is a call as it would run, for a hook to look at.
type Inspection struct {
	// Input has the locked parameters filled in.
	Input jsontext.Value
	// Commands are a script's canonical commands, with unknown parts spelled as in the script.
	Commands [][]string
	// Unresolved is set if the script also runs something that Commands cannot show.
	Unresolved bool
	// Effects are the files and hosts that the call is known to touch.
	Effects []effect.Summary
	// Reads is set if the call is known to change nothing.
	Reads bool
}

// Inspect analyses a call without judging it.
func (e *Engine) Inspect(view *View, call Call) (Inspection, error) {
	j, err := e.prepare(view, call, time.Time{})
	if err != nil {
		return Inspection{}, err
	}
	seen := Inspection{Input: j.input, Unresolved: j.work.usedUp()}
	seen.Reads = !j.work.usedUp() && !slices.ContainsFunc(j.parts, part.mayWrite)
	if len(seen.Input) == 0 {
		seen.Input = jsontext.Value("{}")
	}
	for i, p := range j.parts {
		if len(seen.Effects) < maxArguments {
			seen.Effects = append(seen.Effects, j.summaries(i, nil)...)
		}
		c := p.command
		if c == nil && j.tool.Kind == KindShell || c != nil && hidesAnything(c) {
			seen.Unresolved = true
		}
		if c != nil && c.HasProgram() && c.Certainty == shell.Certain {
			seen.Commands = append(seen.Commands, c.Argv())
		}
	}
	seen.Unresolved = seen.Unresolved || j.work.usedUp()
	return seen, nil
}
