package console

import (
	"slices"
	"strings"

	"pdp/internal/audit"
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
		if found.Command == "" {
			continue
		}
		has := func(effect policy.Effect) bool {
			return slices.ContainsFunc(found.Rules, func(m policy.Match) bool { return m.Effect == effect })
		}
		c := command{found, "ask"}
		switch {
		case has(policy.EffectDeny) && verdict.Decision == policy.Deny:
			c.State = "deny"
		case has(policy.EffectConfirm), has(policy.EffectDeny),
			verdict.Source == policy.SourceIdentity && strings.HasPrefix(verdict.Reason, "`"+found.Command+"`"):
		case has(policy.EffectAllow):
			c.State = "allow"
		case (found.Free || verdict.Decision == policy.Allow && !verdict.AutoApproved) && !has(policy.EffectAsk):
			c.State = "free"
		}
		commands = append(commands, c)
	}
	return commands
}

// explain judges a recorded call again, by today's policy and without effect.
func (c *console) explain(v *visit, call audit.Call) decide.Response {
	// A call that cannot be judged is shown without its commands.
	response, _ := c.Pipeline.Decide(v.Context(), v.caller, &decide.Request{Request: wire.Request{
		ToolName: call.ToolName, ToolInput: call.Input, AgentName: call.AgentName, ThreadID: call.ThreadID,
		RunMode: call.RunMode, RequiresApproval: call.RequiresApproval, Cwd: call.Cwd, Home: call.Home,
	}}, decide.Options{DryRun: true, Explain: true})
	return response
}
