package policy

import (
	"strings"

	"pdp/internal/policy/effect"
	"pdp/internal/policy/pattern"
	"pdp/internal/policy/shell"
)

// This file words the verdicts. A reason says what was stopped and what to do next.

// named returns how a sentence refers to a part: by its text, or else by the tool's name.
func (j *judgement) named(part int) string {
	if text := j.subject.text(part); text != "" {
		return "`" + text + "`"
	}
	return shell.Shorten(j.tool.Name)
}

func nameRule(scope Scope, list Effect, pattern string) string {
	return "the " + string(scope) + " " + string(list) + " rule " + shell.Shorten(strings.TrimSpace(pattern))
}

func (j *judgement) switchedOff() Verdict {
	return Verdict{Source: SourceTool, Reason: j.tool.Name + " is switched off; use another tool."}
}

// RedefinedReason follows the name of a tool that differs from its pin.
const RedefinedReason = " is held back because its definition has changed; " +
	"an admin must review it and run `pdp mcp import` again."

func (j *judgement) redefined() Verdict {
	return Verdict{Source: SourceTool, Reason: j.tool.Name + RedefinedReason}
}

func (j *judgement) byGuard(o objection) Verdict {
	reason := j.named(o.part) + " is denied by the " + o.Guard + " guard: " + o.Why + "."
	return Verdict{Source: SourceGuard, Reason: reason}
}

func (j *judgement) guardInDoubt(decision Decision, o objection) Verdict {
	return Verdict{Decision: decision, Source: SourceUnresolved, Reason: j.inDoubt("the "+o.Guard+" guard", o.part)}
}

func (j *judgement) inDoubt(control string, part int) string {
	reason, remedy := j.subject.doubt(part)
	return "The call cannot be checked against " + control + " because " + reason + "; " + remedy + "."
}

func (j *judgement) notARead(part int) Verdict {
	const why = " is not known to only read, and the run mode is ReadOnly; report what should change instead."
	return Verdict{Source: SourceMode, Reason: j.named(part) + why}
}

func (j *judgement) byRule(decision Decision, h hit) Verdict {
	v := Verdict{Decision: decision, Source: SourcePolicy, Rule: h.rule.match(j.subject.text(h.part))}
	verb, end := " needs approval under ", "."
	switch {
	case h.failure != nil:
		v.Source, v.Rule.Possible = SourceUnresolved, true
		v.Reason = j.named(h.part) + " cannot be checked against the condition of " + h.rule.name + " because " +
			h.failure.Error() + "."
		return v
	case h.outcome == pattern.Possible && h.effect != nil:
		v.Source, v.Rule.Possible, v.Reason = SourceUnresolved, true, j.effectInDoubt(h)
		return v
	case h.outcome == pattern.Possible:
		v.Source, v.Rule.Possible, v.Reason = SourceUnresolved, true, j.inDoubt(h.rule.name, h.part)
		return v
	case decision == Deny:
		verb, end = " is denied by ", "; do not rephrase it, but find another way or ask an administrator."
	}
	if h.rule.Reason != "" {
		end = ": " + h.rule.Reason
	}
	if h.rule.limit != nil {
		end = j.countOf(h) + end
	}
	if h.effect != nil {
		verb = " " + h.summary().String() + ", which" + verb
	}
	if decision == Deny && h.effect != nil && h.effect.IsUnfiltered && h.rule.limit == nil {
		if h.rule.Reason == "" {
			end = "."
		}
		end += " Its result cannot be filtered, so search one folder or one type of file, or exclude those files."
	}
	v.Reason = j.actor(h) + verb + h.rule.name + end
	return v
}

func (h hit) summary() effect.Summary { return h.effect.Summaries(h.rule.onEffects.Kinds())[0] }

// actor returns what a sentence about a hit starts with. A tool's path is not said twice.
func (j *judgement) actor(h hit) string {
	if h.effect != nil && j.parts[h.part].command == nil {
		return shell.Shorten(j.tool.Name)
	}
	return j.named(h.part)
}

func (j *judgement) effectInDoubt(h hit) string {
	start := "The call cannot be checked against " + h.rule.name + " because " + j.actor(h)
	if h.startsElsewhere() {
		return start + " is given a relative path, which may start in a folder of its own; give the absolute path."
	}
	if !h.effect.IsGuess {
		return start + " " + h.summary().String() + ", which is not known well enough; spell that out in full."
	}
	if h.rule.Reason != "" {
		return start + " names " + h.effect.Target() + ", and what it does with that is not known: " + h.rule.Reason
	}
	return start + " names " + h.effect.Target() + ", and what it does with that is not known; leave that out."
}

func (j *judgement) allowedBy(r *rule, part int) Verdict {
	reason := "Allowed by " + r.name + "."
	if r.Reason != "" {
		reason = "Allowed by " + r.name + ": " + r.Reason
	}
	return Verdict{Decision: Allow, Source: SourcePolicy, Rule: r.match(j.subject.text(part)), Reason: reason}
}

// allowedByDefault takes the first part that needed the default, or -1 if all are free.
func (j *judgement) allowedByDefault(part int) Verdict {
	v := Verdict{Decision: Allow, Source: SourceDefault, Reason: "No rule matches, and this tool needs no approval."}
	if part < 0 {
		v.Reason = "The commands are harmless and need no rule."
	} else if j.parts[part].toolReads {
		v.Reason = "No rule matches, and the call only reads."
	}
	return v
}

func (j *judgement) needsApproval(part int) Verdict {
	reason := "No allow rule covers " + j.named(part) + ", so it needs approval."
	if c := j.parts[part].command; c != nil && c.Unresolved != nil {
		cause, remedy := j.subject.doubt(part)
		reason = "The call needs approval because " + cause + "; to avoid that, " + remedy + "."
	}
	return Verdict{Decision: Ask, Source: SourceDefault, Reason: reason}
}

func (j *judgement) needsRights(part int, override *Override) Verdict {
	const why = " may change cloud resources, and the agent's access level is Low, " +
		"so an administrator must lend their rights for this call."
	return Verdict{Decision: Ask, Source: SourceIdentity, Override: override, Reason: j.named(part) + why}
}

func autoApproved(ask Verdict) Verdict {
	ask.Decision, ask.AutoApproved, ask.Reason = Allow, true, "Approved by Autonomous mode. "+ask.Reason
	return ask
}

// overridden gives the verdict of the hooks, and names the first of the rules that they have beaten.
func (j *judgement) overridden(hooks Opinions, beaten ...restriction) Verdict {
	v := hooks.Override.Verdict(Allow)
	if hooks.Ask != nil {
		v = hooks.Ask.Verdict(Ask)
	}
	for _, h := range beaten {
		if h.outcome != pattern.No {
			v.Override = &Override{Hook: hooks.Override.Hook, Rule: *h.verdict(Deny).Rule}
			break
		}
	}
	return v
}

func nobodyToAsk(ask Verdict) Verdict {
	ask.Override = nil
	ask.Decision, ask.Source, ask.Reason = Deny, SourceMode, "ReadOnly mode denies what needs approval. "+ask.Reason
	return ask
}

func (j *judgement) pastLimit() Verdict {
	why := "it is too large to check against so many rules"
	if j.work.tooMany {
		why = "it has more than 10,000 paths, URLs, statements or words"
	}
	reason := "The call passes a limit: " + why + "; split it into smaller calls."
	return Verdict{Source: SourceUnresolved, Reason: reason}
}
