package console

import (
	"cmp"
	"errors"
	"strconv"
	"strings"

	"github.com/go-json-experiment/json"

	"pdp/internal/policy"
	"pdp/internal/service/admin"
	"pdp/internal/service/approval"
	"pdp/internal/service/replay"
	"pdp/internal/text/mistake"
)

const inboxSize = 50

// A card is an approval as it is shown.
type card struct {
	*approval.Approval
	Commands breakdown
	// Part is set in place of Commands if the input is long.
	Part      *part
	MayDecide bool
}

type inbox struct {
	FirstVisit bool
	Cards      []card
	More       bool
}

func (v *visit) card(a *approval.Approval) card {
	mayDecide := a.CheckDecider(v.caller) == nil
	if len(a.Input) > maxLaidOut {
		number, _ := strconv.Atoi(v.field("part")) // Anything else is the first.
		shown := partOf(a.Input, number)
		return card{Approval: a, Part: &shown, MayDecide: mayDecide}
	}
	commands := commandsOf(v.explain(v.caller, a.Call).Verdict)
	// The rule that asked may have gone since, or have matched a secret that is now masked.
	askedByRule := a.Rule != nil && a.Rule.Effect != policy.EffectAllow
	unquoted := strings.NewReplacer("'", "", `"`, "").Replace
	for i, found := range commands {
		if askedByRule && found.State != "deny" && unquoted(found.Command) == unquoted(a.Rule.Matched) {
			commands[i].State = "ask"
		}
	}
	return card{Approval: a, Commands: breakdownOf(commands), MayDecide: mayDecide}
}

func showInbox(v *visit) (page, error) {
	pending, err := v.Admin.PendingApprovals(v.Context(), v.caller, "", admin.Paging{Limit: inboxSize})
	if err != nil {
		return page{}, err
	}
	shown := inbox{More: pending.NextCursor != ""}
	for _, a := range pending.Value {
		if a.Summary {
			shown.Cards = append(shown.Cards, card{Approval: a})
		} else {
			shown.Cards = append(shown.Cards, v.card(a))
		}
	}
	shown.FirstVisit = len(pending.Value) == 0 && v.isFirstVisit()
	return page{template: "approvals", Title: "Approvals", Section: "approvals", Data: shown}, nil
}

func showApproval(v *visit) (page, error) {
	a, err := v.Admin.Approval(v.Context(), v.caller, v.name("thread"), v.field("id"), 0)
	if err != nil {
		return page{}, err
	}
	return page{template: "approval", Title: "Approval", Section: "approvals", Data: v.card(a)}, nil
}

func decideApproval(v *visit) (page, error) {
	decision := admin.ApprovalDecision{Decision: v.field("decision"), Reason: v.field("reason")}
	if decision.Decision == "remember" {
		decision.Decision, decision.RememberFor = "approve", "1h"
	}
	body, err := json.Marshal(decision)
	if err != nil {
		return page{}, mistake.List{{Place: "reason", Message: "is not valid text"}}
	}
	result, err := v.Admin.DecideApproval(v.Context(), v.caller, v.name("thread"), v.field("id"), body, v.options())
	if errors.Is(err, approval.ErrSettled) {
		// The second half of a double tap finds its own decision, which is no error.
		a, failure := v.Admin.Approval(v.Context(), v.caller, v.name("thread"), v.field("id"), 0)
		if failure == nil && a.DecidedBy == v.caller.String() && isOutcome(decision, a) {
			result.Document, err = a, nil
		}
	}
	if err != nil || v.PostForm.Has("inPlace") {
		p, failure := showApproval(v)
		p.Warnings = result.Warnings
		return p, cmp.Or(err, failure)
	}
	done := "The call is " + string(result.Document.Status) + ": " + replay.Describe(result.Document.Call)
	if !result.Document.GrantedUntil.IsZero() {
		done = "The call is approved for an hour, and listed under Grants: " + replay.Describe(result.Document.Call)
	}
	return page{redirect: link("/approvals"), Done: done, Warnings: result.Warnings}, nil
}

// isOutcome reports whether an approval has been decided in just this way.
func isOutcome(decision admin.ApprovalDecision, a *approval.Approval) bool {
	return (decision.Decision == "reject") == (a.Status == approval.Rejected) && a.Status != approval.Expired &&
		(decision.RememberFor == "") == a.GrantedUntil.IsZero()
}
