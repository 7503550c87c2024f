package policy

import (
	"maps"
	"slices"

	"pdp/internal/policy/effect"
	"pdp/internal/policy/pattern"
	"pdp/internal/policy/shell"
)

// maxExplained bounds the matches in an explanation, which a large script
// under a large policy would multiply.
const maxExplained = 20_000

func (j *judgement) explain() *Explanation {
	findings := make([]Finding, len(j.parts))
	for i, p := range j.parts {
		findings[i] = Finding{Command: j.subject.text(i), Free: p.free, Rules: []Match{}}
		if p.command != nil && p.command.Unresolved != nil {
			findings[i].Unresolved = p.command.Unresolved.Reason
		}
	}
	type key struct {
		rule *rule
		part int
	}
	room, outcomes := maxExplained, map[key]pattern.Outcome{}
	met := map[*effect.Effect]effect.Kind{}
	note := func(h hit) {
		if h.effect != nil {
			met[h.effect] |= h.rule.onEffects.Kinds()
		}
		if k := (key{h.rule, h.part}); len(outcomes) < room {
			outcomes[k] = max(outcomes[k], h.outcome)
		}
	}
	flush := func() {
		byRule := func(a, b key) int { return a.rule.order - b.rule.order }
		for _, k := range slices.SortedFunc(maps.Keys(outcomes), byRule) {
			findings[k.part].add(k.rule, outcomes[k])
		}
		room -= len(outcomes)
		clear(outcomes)
	}
	noteUnmet := func(r *rule, part int) { note(hit{rule: r, part: part, outcome: pattern.No}) }
	global := j.global()
	j.onUnmet = noteUnmet
	for _, list := range []*ruleList{global.deny, global.confirm} {
		j.eachHit(list, note)
		flush()
	}
	for _, list := range j.allowLists() {
		j.eachCover(list, func(r *rule, part int) { note(hit{rule: r, part: part, outcome: pattern.Yes}) })
		flush()
	}
	// Here the conditions of allows on effects are tried before their patterns.
	j.onUnmet = nil
	for part, r := range j.coverage(j.allowLists()...) {
		isNoted := func(m Match) bool { return m.Effect == EffectAllow && m.Pattern == r.Pattern }
		if r != nil && !slices.ContainsFunc(findings[part].Rules, isNoted) {
			findings[part].add(r, pattern.Yes)
		}
	}
	j.onUnmet = noteUnmet
	j.eachHit(global.ask, note)
	flush()
	j.onUnmet = nil
	for i := range findings {
		findings[i].Effects = j.summaries(i, met)
	}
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
	for _, list := range []*ruleList{j.global().deny, j.global().confirm} {
		if h := j.firstHit(list, j.countsInGuess); h.outcome != pattern.No {
			findings[h.part].add(h.rule, h.outcome)
		}
	}
	return findings
}

func (f *Finding) add(r *rule, outcome pattern.Outcome) {
	match := r.match("")
	match.Possible, match.Condition = outcome == pattern.Possible, shell.Shorten(r.DescribeCondition())
	if outcome != pattern.No {
		f.Rules = append(f.Rules, *match)
	} else if !slices.Contains(f.Unmet, *match) {
		f.Unmet = append(f.Unmet, *match)
	}
}
