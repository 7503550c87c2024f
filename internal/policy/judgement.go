package policy

import (
	"slices"
	"time"

	"github.com/go-json-experiment/json/jsontext"

	"pdp/internal/policy/pattern"
	"pdp/internal/policy/shell"
)

// A judgement is one call under one view, with its input as it will run.
type judgement struct {
	*View
	call Call
	tool *Tool
	now  time.Time
	// input is as it will run, and updated says that this is not what was sent.
	input   jsontext.Value
	updated bool
	subject subject
	work    *work
	// fields is the whole input, which is the subject too for a tool of no kind.
	fields fieldsArgument
	// parts describes each part of the subject; there is at least one.
	parts []part
	// settled caches spelledOut.
	settled []bool
	// asShell is the same call, read as a shell command, if a tool of no known kind seems to carry one.
	asShell *judgement
	// programs is set only in such a judgement.
	programs *shell.Table

	// The remaining fields are the memory that an ordinary call needs.
	script    scriptSubject
	partRoom  [4]part
	probeRoom [4]pattern.Probe
}

// A subject is what a tool acts on, in parts that rules judge one by one: the
// commands of a script, the statements of a query, the files of a patch.
// Each also has match and cover, which try a list's argument patterns generously
// and strictly. Called through an interface, they would put their callbacks on the heap.
type subject interface {
	// parts appends a description of each.
	parts([]part) []part
	// text spells a part for a verdict.
	text(part int) string
	// doubt says what is unknown about a part, and what would resolve it.
	doubt(part int) (reason, remedy string)
}

type part struct {
	// free parts need no allow rule.
	free bool
	// incidental parts are guesses and transparent wrappers, which stand or fall with other parts.
	incidental bool
	// reads is set if the part is known to change nothing, and toolReads if it
	// is also what a reading tool is meant for.
	reads, toolReads bool
}

// A hit is a deny, confirm or ask rule that matches a part, or may.
type hit struct {
	rule    *rule
	part    int
	outcome pattern.Outcome
}

func (e *Engine) prepare(view *View, call Call, now time.Time) (*judgement, error) {
	j, _ := e.judgements.Get().(*judgement)
	if j == nil {
		j = &judgement{}
	}
	j.View, j.call, j.tool, j.now = view, call, view.Catalog.tool(call.Tool), now
	if j.input = call.Input; call.Hooks.Input != nil {
		j.input, j.updated = call.Hooks.Input, true
	}
	if len(j.tool.LockedParameters) > 0 {
		locked, err := lockParameters(j.input, j.tool.LockedParameters)
		if err != nil {
			return nil, err
		}
		j.input, j.updated = locked, true
	}
	j.work = new(work)
	input, err := readInput(j.input, j.work)
	if err != nil {
		return nil, err
	}
	j.fields.input = &input
	j.subject = j.subjectOf(e.programs, &input)
	j.parts = j.subject.parts(j.partRoom[:0])
	j.asShell = j.readAsShell(e.programs, &input)
	return j, j.pinPath(&input)
}

// release offers a judgement for another call. Nothing but strings may have been kept of it.
func (e *Engine) release(j *judgement) {
	*j = judgement{}
	e.judgements.Put(j)
}

// restrictions returns the global rules that deny, confirm or ask.
func (j *judgement) restrictions() RuleSet {
	if j.Global == nil {
		return RuleSet{}
	}
	return *j.Global
}

// hits finds every match of a deny, confirm or ask list that no exception takes out.
// It may leave out a rule whose certain match would not be wanted.
func (j *judgement) hits(list *ruleList, wanted func(hit) bool, found func(hit)) {
	if list == nil {
		return
	}
	var exceptions map[*rule][]*rule
	excepted := func(r *rule) []*rule {
		if exceptions[r] == nil {
			if exceptions == nil {
				exceptions = map[*rule][]*rule{}
			}
			j.work.spend(costOfMatch * len(j.parts))
			exceptions[r] = j.coverage(nil, r.except)
		}
		return exceptions[r]
	}
	report := func(h hit) {
		if h.rule.except == nil || excepted(h.rule)[h.part] == nil {
			found(h)
		}
	}
	for _, r := range j.forTool(new(candidates), &list.bare) {
		// "All but these" does not mean to catch the cd and the grep around them.
		if !j.work.spend(costOfMatch * len(j.parts)) {
			return
		}
		narrowed := r.except != nil && slices.ContainsFunc(excepted(r), isRule)
		for i, p := range j.parts {
			if !narrowed || !p.free && !p.incidental {
				report(hit{r, i, pattern.Yes})
			}
		}
	}
	if j.fields.input != nil && j.tool.Kind != KindNone {
		for _, r := range j.forTool(new(candidates), &list.onFields) {
			if j.fields.match(r.others()) == pattern.Yes {
				report(hit{r, 0, pattern.Yes})
			}
		}
	}
	switch s := j.subject.(type) {
	case *scriptSubject:
		s.match(j, list, wanted, report)
	case *argumentSubject:
		s.match(j, list, report)
	}
}

func isRule(r *rule) bool { return r != nil }

// before orders hits for reporting: certain ones first, then by part and by rule.
func (h hit) before(other hit) bool {
	switch {
	case h.outcome != other.outcome:
		return h.outcome > other.outcome
	case h.part != other.part:
		return h.part < other.part
	}
	return h.rule.order < other.rule.order
}

// firstHit returns the strongest of a list's hits that count; its outcome is No if there is none.
func (j *judgement) firstHit(list *ruleList, counts func(hit) bool) hit {
	var first hit
	wanted := func(h hit) bool { return h.before(first) && counts(h) }
	j.hits(list, wanted, func(h hit) {
		if wanted(h) {
			first = h
		}
	})
	return first
}

// stands reports whether a hit is certain, or a doubt that nothing settles.
func (j *judgement) stands(h hit) bool { return h.outcome == pattern.Yes || !j.spelledOut(h.part) }

// covers finds every part that each rule of an allow list covers. It may leave
// out what would not change a coverage that is known.
func (j *judgement) covers(list *ruleList, known coverage, mark func(r *rule, part int)) {
	if list == nil {
		return
	}
	for _, r := range j.forTool(new(candidates), &list.bare) {
		onlyReads := j.tool.Nature == Reads && r.shells == noShells && !r.pattern.EveryTool()
		for i, p := range j.parts {
			if !onlyReads || p.toolReads {
				mark(r, i)
			}
		}
	}
	switch s := j.subject.(type) {
	case *scriptSubject:
		s.cover(j, list, known, mark)
	case *argumentSubject:
		s.cover(j, list, mark)
	}
}

// A coverage has, for each part, the first rule that covers it, or nil.
type coverage []*rule

// wants reports whether a rule would come first for a part. Wider scopes are tried before narrower ones.
func (c coverage) wants(r *rule, part int) bool {
	return c[part] == nil || c[part].scope == r.scope && r.order < c[part].order
}

// coverage fills an empty one, which may bring its own memory.
func (j *judgement) coverage(covered coverage, lists ...*ruleList) coverage {
	covered = append(covered, make(coverage, len(j.parts))...)
	for _, list := range lists {
		j.covers(list, covered, func(r *rule, part int) {
			if covered.wants(r, part) {
				covered[part] = r
			}
		})
	}
	return covered
}

// allowLists returns the allow rules of the three scopes, widest first.
func (j *judgement) allowLists() [3]*ruleList {
	var lists [3]*ruleList
	for i, set := range [...]*RuleSet{j.Global, j.Agent, j.Thread} {
		if set != nil {
			lists[i] = set.allow
		}
	}
	return lists
}

// spelledOut reports whether a global allow with no wildcard covers a part,
// which settles any doubt about it.
func (j *judgement) spelledOut(part int) bool {
	if j.settled == nil {
		j.settled = make([]bool, len(j.parts))
		if _, isScript := j.subject.(*scriptSubject); isScript {
			j.covers(j.restrictions().allow, nil, func(r *rule, part int) {
				if r.strict != nil {
					_, exact := r.strict.Exact()
					j.settled[part] = j.settled[part] || exact
				}
			})
		}
	}
	return j.settled[part]
}
