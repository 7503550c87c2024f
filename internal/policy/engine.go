// Package policy decides tool calls. It is pure: rules, catalog, settings and
// the time all come in as arguments.
package policy

import (
	"fmt"
	"slices"
	"sync/atomic"
	"time"

	"pdp/internal/policy/azure"
	"pdp/internal/policy/condition"
	"pdp/internal/policy/shell"
)

// An Engine compiles rules and evaluates calls. It is safe for concurrent use.
type Engine struct {
	// OnPanic, if set before the first call, is given what Evaluate recovers, while the stack is still there.
	OnPanic func(cause any)

	programs   *shell.Table
	conditions *condition.Compiler
	guarded    []guardedFile
	// checked has the arguments of the global rules that last passed Check. Those rules are compiled next, and the
	// ones after them mostly differ in a pattern or two.
	checked atomic.Pointer[shellPatterns]
}

// NewEngine loads the table of programs.
func NewEngine() (*Engine, error) {
	programs, err := shell.LoadTable()
	if err != nil {
		return nil, fmt.Errorf("loading the table of programs: %w", err)
	}
	return &Engine{programs: programs, conditions: condition.NewCompiler(), guarded: guardedFiles()}, nil
}

// Programs returns the table of programs, which masking reads too.
func (e *Engine) Programs() *shell.Table { return e.programs }

// A View is everything that governs one call. Nil rule sets and locks are empty.
type View struct {
	Global, Agent, Thread *RuleSet
	Catalog               *Catalog
	Locks                 *azure.Locks
	Settings              Settings
}

// Evaluate judges a call. A nil view means that there is no usable policy.
// Whatever goes wrong inside, the verdict is a deny.
func (e *Engine) Evaluate(view *View, call Call, now time.Time) (verdict Verdict) {
	defer func() {
		if cause := recover(); cause != nil {
			if e.OnPanic != nil {
				e.OnPanic(cause)
			}
			const reason = "The call could not be judged because of an internal error (%T); tell an administrator."
			verdict = Verdict{Source: SourceUnavailable, Reason: fmt.Sprintf(reason, cause)}
		}
	}()
	if view == nil {
		const reason = "No current policy is available, so nothing is allowed; try again shortly."
		return Verdict{Source: SourceUnavailable, Reason: reason}
	}
	j, err := e.prepare(view, call, now)
	if err != nil {
		return Verdict{Source: SourceUnresolved, Reason: fmt.Sprintf("The tool input cannot be read: %v.", err)}
	}
	verdict = j.decide()
	needsCounts := slices.ContainsFunc(*j.tallies, func(t Tally) bool { return t.Needed })
	if needsCounts && call.Counts == nil && verdict.Decision != Deny {
		verdict = Verdict{Source: SourceUnavailable, Work: verdict.Work,
			Reason: "The call is denied because the counts that its rules need are out of reach; try again later."}
	}
	if verdict.Decision != Deny && j.updated {
		verdict.UpdatedInput = j.input
	}
	if call.Explain {
		verdict.Explanation = j.explain()
	}
	if view.hasShadows() {
		verdict.Shadow = e.shadowOf(j, verdict, now)
	}
	verdict.Tallies = *j.tallies
	return verdict
}
