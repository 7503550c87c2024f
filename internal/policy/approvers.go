package policy

import (
	"slices"
	"strings"
)

// ApproverSelf in a rule's approvers stands for the person at the agent's keyboard.
const ApproverSelf = "self"

// withApprovers says who may settle an ask. Each rule that waits has its say, not only the one that is reported.
func (j *judgement) withApprovers(v Verdict) Verdict {
	global := j.global()
	if !global.namesApprovers {
		return v
	}
	// Only a rule can hand the question to the agent's own user, and not one that is really a deny.
	selfMay := v.Rule != nil && v.Rule.Effect != EffectDeny && j.call.Hooks.Ask == nil
	anyWaits := false
	waits := func(r *rule) {
		anyWaits, selfMay = true, selfMay && slices.Contains(r.Approvers, ApproverSelf)
		groups := slices.DeleteFunc(slices.Clone(r.Approvers), func(group string) bool { return group == ApproverSelf })
		isSame := func(other []string) bool { return slices.Equal(other, groups) }
		if len(groups) > 0 && !slices.ContainsFunc(v.Approvers, isSame) {
			v.Approvers = append(v.Approvers, groups)
		}
	}
	j.eachHit(global.confirm, func(h hit) {
		if j.stands(h) {
			waits(h.rule)
		}
	})
	if guess := j.asShell; guess != nil {
		guess.eachHit(global.confirm, func(h hit) {
			if guess.countsInGuess(h) {
				waits(h.rule)
			}
		})
	}
	if j.call.Mode != Autonomous && global.ask != nil {
		covered := j.coverage(j.allowLists()...)
		j.eachHit(global.ask, func(h hit) {
			// An ask rule that names nobody is content with anyone's answer.
			if covered[h.part] == nil && len(h.rule.Approvers) > 0 {
				waits(h.rule)
			}
		})
	}
	lendsRights := j.Settings.borrowsRights() && slices.ContainsFunc(j.parts, j.usesCloudRights)
	if v.SelfMayApprove = selfMay && anyWaits && !lendsRights; len(v.Approvers) > 0 && !v.SelfMayApprove {
		v.Reason += " It must be approved by an admin, or by " + DescribeApprovers(v.Approvers) + "."
	}
	return v
}

// DescribeApprovers words a verdict's Approvers, as in "a member of oncall or sre, who is also in finance".
func DescribeApprovers(approvers [][]string) string {
	var each []string
	for _, groups := range approvers {
		each = append(each, strings.Join(groups, " or "))
	}
	return "a member of " + strings.Join(each, ", who is also in ")
}

// An Approver is someone who has approved a call and is no admin. Nil stands for an admin.
type Approver struct {
	Groups []string `json:"groups,omitempty"`
}

// Satisfies reports whether they may settle an ask with these Approvers.
func (a *Approver) Satisfies(approvers [][]string) bool {
	isMember := func(group string) bool { return a == nil || slices.Contains(a.Groups, group) }
	return !slices.ContainsFunc(approvers, func(groups []string) bool { return !slices.ContainsFunc(groups, isMember) })
}
