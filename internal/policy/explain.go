package policy

import (
	"cmp"
	"maps"
	"slices"

	"pdp/internal/policy/pattern"
)

// maxExplained bounds the matches in an explanation, which a large script
// under a large policy would multiply.
const maxExplained = 20_000

func (j *judgement) explain() *Explanation {
	findings := make([]Finding, len(j.parts))
	for i, p := range j.parts {
		findings[i] = Finding{Command: j.subject.text(i), Free: p.free, Rules: []Match{}}
		if script, ok := j.subject.(*scriptSubject); ok && script.Commands[i].Unresolved != nil {
			findings[i].Unresolved = script.Commands[i].Unresolved.Reason
		}
	}
	type key struct {
		rule *rule
		part int
	}
	room, outcomes := maxExplained, map[key]pattern.Outcome{}
	note := func(h hit) {
		if k := (key{h.rule, h.part}); len(outcomes) < room {
			outcomes[k] = max(outcomes[k], h.outcome)
		}
	}
	flush := func() {
		for _, k := range slices.SortedFunc(maps.Keys(outcomes), func(a, b key) int { return cmp.Compare(a.rule.order, b.rule.order) }) {
			match := k.rule.match("")
			match.Possible = outcomes[k] == pattern.Possible
			findings[k.part].Rules = append(findings[k.part].Rules, *match)
		}
		room -= len(outcomes)
		clear(outcomes)
	}
	global, all := j.restrictions(), func(hit) bool { return true }
	for _, list := range []*ruleList{global.deny, global.confirm} {
		j.hits(list, all, note)
		flush()
	}
	for _, list := range j.allowLists() {
		j.covers(list, nil, func(r *rule, part int) { note(hit{r, part, pattern.Yes}) })
		flush()
	}
	j.hits(global.ask, all, note)
	flush()
	if j.asShell != nil {
		findings = slices.Concat(findings, j.asShell.explainGuess())
	}
	return &Explanation{Commands: findings}
}

// explainGuess describes the commands in a call that was read as a shell's, with the rules that count for them.
func (j *judgement) explainGuess() []Finding {
	findings := make([]Finding, len(j.parts))
	for i := range findings {
		findings[i] = Finding{Command: j.subject.text(i), Rules: []Match{}}
	}
	for _, list := range []*ruleList{j.restrictions().deny, j.restrictions().confirm} {
		if h := j.firstHit(list, j.countsInGuess); h.outcome != pattern.No {
			match := h.rule.match("")
			match.Possible = h.outcome == pattern.Possible
			findings[h.part].Rules = append(findings[h.part].Rules, *match)
		}
	}
	return findings
}
