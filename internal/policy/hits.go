package policy

import (
	"slices"

	"pdp/internal/policy/azure"
	"pdp/internal/policy/effect"
	"pdp/internal/policy/pattern"
)

// A hit is a deny, confirm or ask rule that matches a part of a call, or may.
type hit struct {
	rule    *rule
	part    int
	outcome pattern.Outcome
	// effect is what a rule on effects has met, if that is known.
	effect *effect.Effect
	// failure is set if the hit is only possible because the rule's condition could not be evaluated.
	failure error
}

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

// startsElsewhere reports whether the hit is owed to a relative path that may start outside the working folder.
func (h hit) startsElsewhere() bool {
	return h.effect != nil && h.rule.onEffects.MatchesOnlyElsewhere(h.effect)
}

// firstHit returns the strongest of a list's hits that count. Its outcome is No if there is none.
func (j *judgement) firstHit(list *ruleList, counts func(hit) bool) (first hit) {
	j.eachHit(list, func(h hit) {
		if h.before(first) && counts(h) {
			first = h
		}
	})
	return first
}

// stands reports whether a hit is certain, or a doubt that no exact allow settles.
func (j *judgement) stands(h hit) bool {
	return h.outcome == pattern.Yes || h.failure != nil || !j.isExactlyAllowed(h.part)
}

// eachHit finds every match of a deny, confirm or ask list that no exception takes out.
func (j *judgement) eachHit(list *ruleList, found func(hit)) {
	if list == nil {
		return
	}
	exceptions := map[*rule]coverage{}
	excepted := func(r *rule) coverage {
		if exceptions[r] == nil {
			j.work.Spend(costOfMatch * len(j.parts))
			exceptions[r] = j.coverage(r.except)
		}
		return exceptions[r]
	}
	report := func(h hit) {
		fits := h.outcome != pattern.No && h.rule.fits(j.parts[h.part].reads)
		if !fits || h.rule.except != nil && excepted(h.rule)[h.part] != nil && !h.startsElsewhere() {
			return
		}
		if h = j.limited(j.conditioned(h)); h.outcome != pattern.No {
			found(h)
		} else if j.onUnmet != nil {
			j.onUnmet(h.rule, h.part)
		}
	}

	for _, r := range j.forTool(&list.bare) {
		if !j.work.Spend(costOfMatch * len(j.parts)) {
			return
		}
		// A deny on bash with an exception for git is not meant for the cd in "cd a && git status".
		narrowed := r.except != nil && slices.ContainsFunc(excepted(r), func(r *rule) bool { return r != nil })
		for i, p := range j.parts {
			if !narrowed || p.needsRule() {
				report(hit{rule: r, part: i, outcome: pattern.Yes})
			}
		}
	}
	if j.tool.Kind != KindNone && !j.isGuess {
		for _, r := range j.forTool(&list.onFields) {
			report(hit{rule: r, part: 0, outcome: j.fields.match(r.others())})
		}
	}
	j.subject.match(j, list, report)
	j.matchEffects(list, report)
}

// An objection is a guard's finding on one part of a call.
type objection struct {
	azure.Objection
	part int
}

// guards returns the strongest objection of the Azure guards. An allow that spells a command out settles a doubt.
func (j *judgement) guards() (strongest objection) {
	for i, p := range j.parts {
		if p.command == nil {
			continue
		}
		found := j.Settings.Guards.Check(p.command, j.Locks)
		if found.Outcome > strongest.Outcome && (found.Outcome == pattern.Yes || !j.isExactlyAllowed(i)) {
			strongest = objection{found, i}
		}
	}
	return strongest
}
