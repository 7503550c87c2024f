package hookdef

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"time"
)

// Compile compiles an agent-level hook.
func (d *Definition) Compile() (*Hook, error) {
	spec := d.Properties.Hook
	spec.PermissionDecision = cmp.Or(d.Properties.PermissionDecision, spec.PermissionDecision)
	h, err := Compile(d.Name, d.Properties.EventType, spec)
	if err == nil {
		h.AgentLevel = true
		h.onDemand = d.Properties.ActivationMode == OnDemand
	}
	return h, err
}

// A Set holds the hooks of one level, in the order in which they run. It must not be changed.
type Set []*Hook

// Compile compiles a custom agent's hooks, which run in list order.
func (a Agent) Compile() (set Set, _ error) {
	for _, event := range slices.Sorted(maps.Keys(a.Properties.Hooks)) {
		for i, spec := range a.Properties.Hooks[event] {
			h, err := Compile(cmp.Or(spec.Name, fmt.Sprintf("%s/%s[%d]", a.Name, event, i)), event, spec)
			if err != nil {
				return nil, err
			}
			set = append(set, h)
		}
	}
	return set, nil
}

// A Scope is the hooks that govern one agent in one thread.
type Scope struct {
	Global, Agent Set
	Active        *Active
}

// A Plan is the hooks to run for one event, in order.
type Plan []Step

// A Step is one hook of a plan.
type Step struct {
	*Hook
	// Err is set if it is not known whether the hook matches, which counts as its failure.
	Err error
}

// Plan selects the hooks for an event. It runs none.
func (s Scope) Plan(event Event, tool string) (plan Plan) {
	for _, set := range [...]Set{s.Global, s.Agent} {
		for _, h := range set {
			if h.event != event || h.onDemand && !s.Active.has(h.Name) {
				continue
			}
			if matched, err := h.Matches(tool); matched || err != nil {
				plan = append(plan, Step{Hook: h, Err: err})
			}
		}
	}
	return plan
}

// Names lists the plan's hooks.
func (p Plan) Names() (names []string) {
	for _, s := range p {
		names = append(names, s.Name)
	}
	return names
}

// Limit is the longest that the plan may take.
func (p Plan) Limit() (total time.Duration) {
	for _, s := range p {
		total += s.Limit()
	}
	return total
}

// MaxRejections is the largest limit among the plan's prompt hooks.
func (p Plan) MaxRejections() (limit int) {
	for _, s := range p {
		if s.Type == Prompt {
			limit = max(limit, cmp.Or(s.MaxRejections, defaultRejections))
		}
	}
	return cmp.Or(limit, defaultRejections)
}
