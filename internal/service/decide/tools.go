package decide

import (
	"context"
	"errors"
	"slices"
	"strings"
	"time"

	"pdp/internal/auth"
	"pdp/internal/config/document"
	"pdp/internal/config/hookdef"
	"pdp/internal/policy"
	"pdp/internal/text/mistake"
	"pdp/internal/wire"
)

// maxOffers bounds the tools of one request.
const maxOffers = 10_000

// ErrNeedsDigest means that a call cannot be judged until the runtime has fetched the tool's definition.
var ErrNeedsDigest = errors.New("the catalog pins this tool: send the digest of its definition as tool_digest")

// DeniedTools says which tools the caller could not use with any input. It grants nothing, and so records nothing.
func (p *Pipeline) DeniedTools(
	ctx context.Context, caller auth.Caller, request *wire.ToolsRequest,
) (reply wire.ToolsReply, _ error) {
	if err := caller.Require(auth.Runtime); err != nil {
		return reply, err
	}
	if len(request.Tools) > maxOffers {
		var mistakes mistake.List
		mistakes.Add("tools", "has %d tools, and the limit is %d", len(request.Tools), maxOffers)
		return reply, mistakes
	}
	// Start is an event that needs no tool.
	start := Request{Request: wire.Request{
		Event:     string(hookdef.Start),
		AgentName: request.AgentName, ThreadID: request.ThreadID, RunMode: request.RunMode,
	}}
	q, err := start.question(caller)
	if err != nil {
		return reply, err
	}
	now := p.Now()
	view, status := p.Replica.View(q.agent, q.thread, now)
	if status.Err != nil {
		return reply, status.Err
	}
	reply.Caller = caller.Key()
	if len(request.Tools) == 0 {
		return reply, nil
	}

	var offers []policy.Offer
	for _, tool := range request.Tools {
		var mistakes mistake.List
		if document.CheckName(&mistakes, "its name", tool.Name); strings.TrimSpace(tool.Name) == "" {
			mistakes.Add("its name", "is empty")
		}
		if len(mistakes) > 0 {
			reason := "The tool cannot be called, because its name " + mistakes[0].Message + "."
			reply.Denied = append(reply.Denied, wire.DeniedTool{Name: tool.Name, Reason: reason})
			continue
		}
		if tool.Digest == wire.UnknownDigest {
			tool.Digest = ""
		}
		offers = append(offers, policy.Offer{Tool: tool.Name, Digest: tool.Digest})
	}
	// The matchers of hooks can be slow.
	ctx, cancel := context.WithTimeout(ctx, time.Second)
	defer cancel()
	overrides := func(s hookdef.Step) bool { return s.Overrides(view.Settings.Profile) }
	mayOverride := func(tool string) bool {
		return ctx.Err() != nil || slices.ContainsFunc(view.Hooks.Plan(hookdef.PreToolUse, tool), overrides)
	}
	for i, reason := range view.DeniedOutright(offers, q.call, mayOverride, now) {
		if reason != "" {
			reply.Denied = append(reply.Denied, wire.DeniedTool{Name: offers[i].Tool, Reason: reason})
		}
	}
	return reply, nil
}

// checkDigest refuses to judge a pinned tool whose definition the runtime has yet to fetch.
func (p *Pipeline) checkDigest(q *question) error {
	if q.call.ToolDigest != wire.UnknownDigest {
		return nil
	}
	view, status := p.Replica.View(q.agent, q.thread, p.Now())
	if status.Err == nil && view.Catalog.Redefined(q.call) {
		return ErrNeedsDigest
	}
	return nil
}
