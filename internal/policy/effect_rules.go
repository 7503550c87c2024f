package policy

import (
	"slices"
	"strings"

	"pdp/internal/policy/effect"
	"pdp/internal/policy/pattern"
	"pdp/internal/policy/shell"
)

// This file tries the rules on effects, such as reads(.env).

// effectPattern compiles the pattern of a rule on effects, or returns nil if it is about a tool.
func effectPattern(written string, p *pattern.Pattern) *effect.Pattern {
	name, _ := p.ToolName()
	kind := effect.KindNamed(name)
	if kind == 0 || !strings.Contains(written, "(") {
		return nil
	}
	glob := p.Argument
	if kind == effect.Connects {
		glob = strings.TrimPrefix(glob, "domain:")
	}
	if glob == "" {
		glob = "*"
	}
	return effect.NewPattern(kind, glob)
}

// impliedPattern compiles what a restriction on a general file or fetch tool means for all tools:
// Read(.env) is reads(.env). It returns nil for any other pattern.
func impliedPattern(p *pattern.Pattern) *effect.Pattern {
	name, _ := p.ToolName()
	kind := generalEffect(name)
	if kind == 0 || p.Argument == "" || pattern.NamesField(p.Argument) {
		return nil
	}
	if kind != effect.Connects {
		return effect.NewPattern(kind, p.Argument)
	}
	if host, isDomain := strings.CutPrefix(strings.ToLower(p.Argument), "domain:"); isDomain {
		return effect.NewPattern(kind, strings.TrimSpace(host))
	}
	return nil
}

// holdsForEffects reports whether a rule on effects is in force for the call.
func (j *judgement) holdsForEffects(r *rule) bool {
	if r.namesTool {
		// On its own tool it is tried as it stands.
		return j.Settings.Profile != ProfileAzure && !r.Expired(j.now) && !r.pattern.MatchesTool(j.tool.key)
	}
	return !r.Expired(j.now)
}

// matchEffects tries the effect rules of a deny, confirm or ask list.
func (j *judgement) matchEffects(list *ruleList, found func(hit)) {
	for _, r := range list.onEffects {
		if !j.holdsForEffects(r) {
			continue
		}
		onEveryHost := r.isOnEveryHost()
		for i, set := range j.effects() {
			if !j.work.Spend(costOfStep) {
				return
			}
			if c := j.parts[i].command; c != nil && hidesAnything(c) {
				found(hit{rule: r, part: i, outcome: pattern.Possible})
			}
			for k := range set.Effects {
				e := &set.Effects[k]
				if outcome := j.meets(r, e); outcome != pattern.No {
					found(hit{rule: r, part: i, outcome: outcome, effect: e})
				}
			}
			if onEveryHost {
				found(j.onlineHit(r, i))
			}
		}
	}
}

// isOnEveryHost reports whether it makes no difference to a rule which host a command connects to.
func (r *rule) isOnEveryHost() bool {
	return r.onEffects.TakesEveryHost() && !slices.ContainsFunc(r.except.rules(), func(exception *rule) bool {
		return exception.onEffects != nil && exception.onEffects.Kinds() == effect.Connects
	})
}

// onlineHit tries such a rule on a command that may take its host from its own settings.
func (j *judgement) onlineHit(r *rule, part int) hit {
	h, c := hit{rule: r, part: part}, j.parts[part].command
	if c == nil || !j.work.Spend(costOf(c)) {
		return h
	}
	switch may, surely := j.programs.GoesOnline(c); {
	case surely:
		h.outcome, h.effect = pattern.Yes, effect.ConnectionBySettings()
	case may && c.Certainty <= shell.Implied:
		h.outcome = pattern.Possible
	}
	return h
}

// meets tries a restricting rule on one effect, which its exceptions may take out.
func (j *judgement) meets(r *rule, e *effect.Effect) pattern.Outcome {
	if !j.work.Spend(r.onEffects.Cost(e)) {
		return pattern.No
	}
	if r.seesSearches && e.Files.Reach == pattern.NoFurther {
		walk := *e
		walk.Files.Reach = pattern.IntoFolders
		e = &walk
	}
	outcome, kinds := r.onEffects.Match(e), e.Kind&r.onEffects.Kinds()
	if outcome == pattern.No && e.IsUnfiltered && r.effect == EffectDeny && !r.seesSearches {
		// An agent can narrow a search that is denied, while a confirm would have a person answer each one.
		outcome = r.onEffects.Match(e.IntoNames())
	}
	if outcome == pattern.No || r.except == nil || r.onEffects.MatchesOnlyElsewhere(e) {
		return outcome
	}
	for _, exception := range r.except.onEffects {
		if j.work.Spend(costOfCover) {
			kinds &^= exception.onEffects.Excepts(e)
		}
	}
	if kinds == 0 {
		return pattern.No
	}
	return outcome
}

// demandRulesForFiles takes the freedom from harmless commands that open a file, as read < file and flock do.
// An admin who says which files may be used means those too.
func (j *judgement) demandRulesForFiles() {
	allowsEffects := func(list *ruleList) bool { return list != nil && list.onEffects != nil }
	if !slices.ContainsFunc(j.allowLists(), allowsEffects) {
		return
	}
	for i, set := range j.effects() {
		p := &j.parts[i]
		opens := func(e effect.Effect) bool {
			// A wrapper's inner commands answer for its redirections.
			return !e.IsGuess && e.Kind != effect.Lists && (!e.IsRedirection || !p.command.Delegates())
		}
		if p.free && p.command.Certainty == shell.Certain && slices.ContainsFunc(set.Effects, opens) {
			p.free, p.incidental = false, false
		}
	}
}

// coverByEffects finds the parts that the effect rules among some allows or exceptions cover together.
func (j *judgement) coverByEffects(lists []*ruleList, covered coverage) {
	var rules []*rule
	for _, list := range lists {
		for i := 0; list != nil && i < len(list.onEffects); i++ {
			if r := list.onEffects[i]; !r.namesTool && !r.Expired(j.now) {
				rules = append(rules, r)
			}
		}
	}
	if rules == nil {
		return
	}
	for i, set := range j.effects() {
		if covered[i] != nil || set.RunsElsewhere || !j.parts[i].needsRule() {
			continue
		}
		fit := slices.DeleteFunc(slices.Clone(rules), func(r *rule) bool { return !j.admits(r, i, j.parts[i].reads) })
		if !j.work.Spend(costOfStep*len(rules)) || len(fit) == 0 {
			continue
		}
		// A command such as date has no effects, and needs nothing more than that effects are allowed at all.
		if set.Complete && (len(set.Effects) > 0 || !fit[0].isException) {
			covered[i] = j.coverOfAll(fit, set.Effects, func(*effect.Effect) bool { return true })
		}
		script, isScript := j.subject.(*scriptSubject)
		isOutput := func(e *effect.Effect) bool { return e.IsRedirection && e.Kind != effect.Reads }
		if isScript && covered[i] == nil && !script.isPowerShell() && script.Commands[i].Redirects() &&
			j.coverOfAll(fit, set.Effects, isOutput) != nil {
			for _, list := range lists {
				script.coverCommand(j, list, script.Commands[i].WithoutRedirections(), covered.mark)
			}
		}
	}
}

// coverOfAll returns the rule to report if all the effects that count are covered, and otherwise nil.
func (j *judgement) coverOfAll(rules []*rule, effects []effect.Effect, counts func(*effect.Effect) bool) *rule {
	reported := rules[0]
	for i := range effects {
		e := &effects[i]
		if e.IsGuess || e.IsIncidental || !counts(e) {
			continue
		}
		missing := e.Kind
		for k := 0; k < len(rules) && missing != 0 && j.work.Spend(costOfCover); k++ {
			kinds := rules[k].onEffects.Allows(e)
			if rules[k].isException {
				kinds = rules[k].onEffects.Excepts(e)
			}
			if missing&kinds != 0 {
				missing, reported = missing&^kinds, rules[k]
			}
		}
		if missing != 0 {
			return nil
		}
	}
	return reported
}
