package policy

import (
	"cmp"
	"time"

	"github.com/go-json-experiment/json/jsontext"

	"pdp/internal/policy/condition"
	"pdp/internal/policy/effect"
	"pdp/internal/policy/shell"
)

// A judgement is the work on one call: the call, the policy that governs it, and what the call acts on.
type judgement struct {
	*View
	programs *shell.Table
	guarded  []guardedFile
	call     Call
	tool     *Tool
	now      time.Time
	work     *work

	// input is what will run, after hooks' rewrites and locked parameters. updated says that it is not what was sent.
	input   jsontext.Value
	updated bool
	// fields is the same input, for patterns such as to=*@example.com.
	fields *fieldsArgument

	subject subject
	// source is a shell tool's script as sent. It is empty for an argument list, and for other tools.
	source string
	// parts describes each part of the subject. There is at least one.
	parts []part
	// exactlyAllowed caches isExactlyAllowed for each part.
	exactlyAllowed []bool
	// truths, inputValues and counted cache truthOf, inputObject and countedBy.
	truths      map[rulePart]truth
	inputValues condition.Object
	counted     map[*limit]countedHits
	// tallies collects the counters that the call meets, in all its readings. allLimited has shadow rules too.
	tallies    *[]Tally
	allLimited []*rule
	// isProbe is set while only looking for shadow rules that match, whatever their counts.
	isProbe bool
	// onUnmet, if set, is told of a rule that matches a part and is held back by its when or after.
	onUnmet func(r *rule, part int)
	// effectSets caches effects. showsEffects is set once they are wanted for people, whatever the rules need.
	effectSets   []effect.Set
	showsEffects bool
	// asShell is the same call read as a shell command, if a tool of no known kind seems to carry one.
	// isGuess is set in that reading.
	asShell *judgement
	isGuess bool
}

// prepare works out the input that will run, and what it acts on. It tries no rule yet.
func (e *Engine) prepare(view *View, call Call, now time.Time) (*judgement, error) {
	j := &judgement{
		View: view, programs: e.programs, guarded: e.guarded, call: call, tool: view.Catalog.tool(call.Tool),
		now: now, work: new(work), input: call.Input,
	}
	if j.tallies = new([]Tally); view.Global != nil {
		j.allLimited = cmp.Or(view.Global.withShadows, view.Global).limited
	}
	if call.Hooks.Input != nil {
		j.input, j.updated = call.Hooks.Input, true
	}
	if err := j.force(j.tool.LockedParameters); err != nil {
		return nil, err
	}
	input, err := readInput(j.input, j.work)
	if err != nil {
		return nil, err
	}
	j.fields = &fieldsArgument{input: &input}
	j.subject = j.subjectOf(&input)
	j.parts = j.subject.parts()
	j.asShell = j.readAsShell(&input)
	return j, j.pinPath(&input)
}

// force puts values into the input that will run.
func (j *judgement) force(values map[string]jsontext.Value) (err error) {
	if len(values) > 0 {
		j.input, err = lockParameters(j.input, values)
		j.updated = true
	}
	return err
}

// global returns the global rules, which alone may deny, confirm or ask.
func (j *judgement) global() RuleSet {
	if j.Global == nil {
		return RuleSet{}
	}
	return *j.Global
}

// allowLists returns the allow rules of the three scopes, widest first.
func (j *judgement) allowLists() (lists []*ruleList) {
	for _, set := range []*RuleSet{j.Global, j.Agent, j.Thread} {
		if set != nil {
			lists = append(lists, set.allow)
		}
	}
	return lists
}
