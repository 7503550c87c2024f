package policy

import (
	"cmp"
	"slices"

	"pdp/internal/policy/pattern"
)

// decide denies a call that could not be judged whole within the limits.
func (j *judgement) decide() Verdict {
	verdict := j.applyControls()
	if verdict.Decision == Ask {
		verdict = j.withApprovers(verdict)
	}
	if verdict.Decision != Deny {
		j.tallyCall(j.limitedRules())
	}
	if j.work.usedUp() && (verdict.Decision != Deny || verdict.Source == SourceUnresolved) {
		verdict = j.pastLimit()
	}
	verdict.Work = j.work.spent
	return verdict
}

// applyControls holds the order of controls. The first that gives a verdict decides.
func (j *judgement) applyControls() Verdict {
	if !j.tool.Enabled {
		return j.switchedOff()
	}
	commands := cmp.Or(j.asShell, j)
	guard := commands.guards()
	if guard.Outcome == pattern.Yes {
		return commands.byGuard(guard)
	}
	if at := slices.IndexFunc(j.parts, part.mayWrite); at >= 0 && j.call.Mode == ReadOnly {
		return j.notARead(at)
	}

	hooks := j.call.Hooks
	if hooks.Block != nil {
		return hooks.Block.Verdict(Deny)
	}

	onDoubt := Deny
	if j.Settings.Unresolved == UnresolvedAsk {
		onDoubt = Ask
	}
	denied, confirmed := j.restriction(j.global().deny), j.restriction(j.global().confirm)
	self, selfIn := j.selfGuard(), j
	if self.Outcome == pattern.No && j.asShell != nil {
		self, selfIn = j.asShell.selfGuard(), j.asShell
	}
	var verdict Verdict
	switch {
	case self.Outcome == pattern.Yes && (denied.outcome != pattern.Yes || hooks.Override != nil):
		// Where an admin's own rule denies the call too, that says more.
		verdict = selfIn.byGuard(self)
	case hooks.Override != nil && guard.Outcome == pattern.No:
		verdict = j.overridden(hooks, denied, confirmed)
	case denied.outcome == pattern.Yes:
		verdict = denied.verdict(Deny)
	case denied.outcome == pattern.Possible:
		verdict = denied.verdict(onDoubt)
	case guard.Outcome == pattern.Possible:
		verdict = commands.guardInDoubt(onDoubt, guard)
	case confirmed.outcome != pattern.No:
		verdict = confirmed.verdict(Ask)
	case hooks.Ask != nil:
		verdict = hooks.Ask.Verdict(Ask)
	case hooks.Allow != nil:
		verdict = hooks.Allow.Verdict(Allow)
	default:
		verdict = j.allowOrAsk()
		if verdict.Decision == Ask && j.call.Mode == Autonomous {
			verdict = autoApproved(verdict)
		}
	}

	if verdict.Decision == Allow && j.Settings.borrowsRights() {
		if at := slices.IndexFunc(j.parts, j.usesCloudRights); at >= 0 {
			verdict = j.needsRights(at, verdict.Override)
		}
	}
	if verdict.Decision == Ask && j.call.Mode == ReadOnly {
		verdict = nobodyToAsk(verdict)
	}
	return verdict
}

// usesCloudRights reports whether a part may change something with the agent's cloud identity.
func (j *judgement) usesCloudRights(p part) bool {
	c := p.command
	if c == nil {
		return j.tool.Kind == KindShell
	}
	return c.UsesCloudIdentity() && !c.Reads || hidesAnything(c) && !j.isExactlyAllowed(c.Index)
}

// allowOrAsk judges each part by the allow rules, then the ask rules, then
// the default. The strictest result stands.
func (j *judgement) allowOrAsk() Verdict {
	j.demandRulesForFiles()
	covered := j.coverage(j.allowLists()...)
	// allowedAt is the covered part to report. unruled is the first part that needs a
	// rule and has none, and unapproved the first of those that may not run by default.
	allowedAt, unruled, unapproved := -1, -1, -1
	for i, p := range j.parts {
		switch {
		case covered[i] != nil:
			if allowedAt < 0 || !j.parts[allowedAt].needsRule() && p.needsRule() {
				allowedAt = i
			}
		case !p.needsRule():
		case unapproved < 0 && !j.runsByDefault(p):
			unruled, unapproved = i, i
		case unruled < 0:
			unruled = i
		}
	}

	var asked hit
	if slices.Contains(covered, nil) {
		asked = j.firstHit(j.global().ask, func(h hit) bool {
			p := j.parts[h.part]
			followsOthers := p.incidental && unruled < 0
			// An ask on all of bash is not meant for the cd beside an allowed command.
			harmless := p.free && h.rule.generous == nil && allowedAt >= 0
			return covered[h.part] == nil && !followsOthers && !harmless
		})
	}
	switch {
	case asked.outcome == pattern.Yes, asked.outcome == pattern.Possible && unapproved < 0:
		return j.byRule(Ask, asked)
	case unapproved >= 0:
		return j.needsApproval(unapproved)
	case allowedAt >= 0 && unruled < 0:
		return j.allowedBy(covered[allowedAt], allowedAt)
	case j.flagged():
		return j.needsApproval(0)
	}
	return j.allowedByDefault(unruled)
}

// flagged reports whether the runtime or the catalog asks for approval of this tool.
func (j *judgement) flagged() bool {
	return j.tool.RequiresApproval || j.call.RequiresApproval != nil && *j.call.RequiresApproval
}

// runsByDefault reports whether a part that no rule matches runs without approval.
func (j *judgement) runsByDefault(p part) bool {
	switch {
	case j.flagged():
		return false
	case j.tool.Nature == Reads:
		return p.toolReads
	case !j.tool.listed && j.call.RequiresApproval != nil:
		return true
	}
	return j.tool.Nature == Either && j.Settings.Profile == ProfileAzure
}
