package replay

import (
	"cmp"
	"maps"
	"slices"

	"pdp/internal/audit"
	"pdp/internal/policy"
)

const maxExamples = 3

// A Comparison is the calls to which a draft gives another verdict.
type Comparison struct {
	Changed int `json:"changed"`
	// Groups has the largest first.
	Groups []*Group `json:"groups"`

	byChange map[Change]*Group
}

// A Group is the calls that change in the same way for the same reason.
type Group struct {
	Change   `json:",embed"`
	Count    int      `json:"count"`
	Examples []string `json:"examples"`
}

// A Change is two verdicts, and the rule or control behind each.
type Change struct {
	From string `json:"from"`
	To   string `json:"to"`
	// By decides now. Was is the rule that decided before, where no rule does now.
	By  string `json:"by"`
	Was string `json:"was,omitzero"`
}

// An outcome is what records and verdicts have in common.
type outcome struct {
	decision string
	source   policy.Source
	rule     *policy.Match
}

func outcomeOf(v policy.Verdict) outcome { return outcome{v.Decision.String(), v.Source, v.Rule} }

func (c *Comparison) add(call audit.Call, from, to outcome) {
	if from.decision == to.decision {
		return
	}
	change := Change{From: from.decision, To: to.decision, By: grounds(to.source, to.rule)}
	if to.rule == nil {
		change.Was = grounds(from.source, from.rule)
	}
	// The log can name any number of rules that are long gone, so past a limit they share a group.
	if len(c.byChange) > 4*policy.MaxPatterns && c.byChange[change] == nil {
		change.Was = ""
	}
	if c.byChange == nil {
		c.byChange = map[Change]*Group{}
	}
	group := c.byChange[change]
	if group == nil {
		group = &Group{Change: change}
		c.byChange[change] = group
	}
	c.Changed++
	group.Count++
	if len(group.Examples) < maxExamples && !slices.Contains(group.Examples, Describe(call)) {
		group.Examples = append(group.Examples, Describe(call))
	}
}

func (c *Comparison) sort() {
	c.Groups = slices.SortedFunc(maps.Values(c.byChange), func(a, b *Group) int {
		return cmp.Or(b.Count-a.Count, cmp.Compare(a.By+a.Was+a.From, b.By+b.Was+b.From))
	})
}
