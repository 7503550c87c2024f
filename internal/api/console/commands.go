package console

import (
	"slices"
	"strings"

	"pdp/internal/audit"
	"pdp/internal/auth"
	"pdp/internal/policy"
	"pdp/internal/service/decide"
	"pdp/internal/wire"
)

// A command is one that a call would run, and what the rules make of it.
type command struct {
	policy.Finding
	// State is allow, ask, deny or free.
	State string
}

func commandsOf(verdict policy.Verdict) (commands []command) {
	if verdict.Explanation == nil {
		return nil
	}
	for _, found := range verdict.Explanation.Commands {
		if found.Command != "" || len(found.Effects) > 0 {
			commands = append(commands, command{found, stateOf(found, verdict)})
		}
	}
	return commands
}

func stateOf(found policy.Finding, verdict policy.Verdict) string {
	has := func(effect policy.Effect) bool {
		return slices.ContainsFunc(found.Rules, func(m policy.Match) bool { return m.Effect == effect })
	}
	lacksRole := verdict.Source == policy.SourceIdentity && strings.HasPrefix(verdict.Reason, "`"+found.Command+"`")
	allowedOutright := verdict.Decision == policy.Allow && !verdict.AutoApproved
	switch {
	case has(policy.EffectDeny) && verdict.Decision == policy.Deny:
		return "deny"
	case has(policy.EffectConfirm), has(policy.EffectDeny), lacksRole:
		return "ask"
	case has(policy.EffectAllow):
		return "allow"
	case (found.Free || allowedOutright) && !has(policy.EffectAsk):
		return "free"
	}
	return "ask"
}

// explain judges a recorded call again, by today's policy and without effect.
func (v *visit) explain(caller auth.Caller, call audit.Call) decide.Response {
	// A call that cannot be judged is shown without its commands.
	response, _ := v.Pipeline.Decide(v.Context(), caller, &decide.Request{Request: wire.Request{
		ToolName: call.ToolName, ToolInput: call.Input, AgentName: call.AgentName, ThreadID: call.ThreadID,
		RunMode: call.RunMode, RequiresApproval: call.RequiresApproval, Cwd: call.Cwd, Home: call.Home,
		FixedResult: call.FixedResult, Context: call.Context,
	}, Proxied: call.Proxied}, decide.Options{DryRun: true, Explain: true})
	return response
}

// A breakdown is the commands of a call whose input is shown above them.
type breakdown struct {
	All []command
	// Folded is set where showing them all would repeat a long script. Then only the Marked ones are in sight:
	// the first that a rule stops.
	Folded bool
	Marked []command
	// Stopped counts those that are denied or need approval.
	Stopped int
}

func breakdownOf(commands []command) breakdown {
	const fewCommands, fewBytes = 6, 400
	b, size := breakdown{All: commands}, 0
	for _, c := range commands {
		size += len(c.Command)
		b.Folded = b.Folded || strings.ContainsAny(c.Command, "\n…")
		if c.State != "ask" && c.State != "deny" {
			continue
		}
		if b.Stopped++; (len(c.Rules) > 0 || c.Unresolved != "") && len(b.Marked) < fewCommands && len(commands) > 1 {
			b.Marked = append(b.Marked, c)
		}
	}
	b.Folded = b.Folded || len(commands) > fewCommands || size > fewBytes
	return b
}
