package console

import (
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
	Commands []command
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
	return card{Approval: a, Commands: commands, MayDecide: mayDecide}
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
	if err != nil {
		p, _ := showApproval(v) // The first error is the one to show.
		return p, err
	}
	p, err := showInbox(v)
	p.Done = "The call is " + string(result.Document.Status) + ": " + replay.Describe(result.Document.Call)
	p.Warnings = result.Warnings
	return p, err
}
