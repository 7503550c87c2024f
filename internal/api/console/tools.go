package console

import (
	"slices"
	"strings"
	"time"

	"github.com/go-json-experiment/json"

	"pdp/internal/config"
	"pdp/internal/policy"
	"pdp/internal/policy/effect"
	"pdp/internal/policy/pattern"
	"pdp/internal/service/admin"
	"pdp/internal/text/mistake"
)

// mostRulesInRow bounds the page: a rule on bash is in the row of every shell, so longer lists get a page of their own.
const mostRulesInRow = 10

// A toolRow is a tool, and the global rules for all its calls.
type toolRow struct {
	policy.Tool
	// Own is allow, ask or default, by the rule that is just the tool's name.
	Own string
	// Until is when that rule ends, if it does.
	Until time.Time
	// Others are the further rules, which the grid does not change.
	Others []*otherRule
	// OnSomeCalls are the rules with an argument that name the tool, as bash(rm *) names every shell.
	OnSomeCalls []*otherRule
	// AlsoAllowed and AlsoAsked are the other tools that the row's own rule stands for.
	AlsoAllowed, AlsoAsked []string
}

// HasManyRules reports whether the row only links to its rules on some calls.
func (r toolRow) HasManyRules() bool { return len(r.OnSomeCalls) > mostRulesInRow }

// An otherRule has Limits that say what, beside its condition, sets it apart from a plain rule.
type otherRule struct {
	policy.Match
	Limits []string
}

func otherRuleOf(list policy.Effect, rule policy.Rule) *otherRule {
	other := &otherRule{Match: policy.Match{Effect: list, Pattern: rule.Pattern, Condition: rule.DescribeCondition()}}
	switch {
	case rule.ReadOnly == nil:
	case *rule.ReadOnly:
		other.Limits = []string{"if it only reads"}
	default:
		other.Limits = []string{"unless it only reads"}
	}
	if len(rule.Approvers) > 0 {
		other.Limits = append(other.Limits, "approved by "+strings.Join(rule.Approvers, " or "))
	}
	if rule.Shadow {
		other.Limits = append(other.Limits, "only as a shadow")
	}
	return other
}

type toolGrid struct {
	Rows []toolRow
	// OnEffects are the rules on files and hosts, which hold for every tool.
	OnEffects       []*otherRule
	Search, Version string
}

func showTools(v *visit) (page, error) {
	var rules policy.Permissions
	version, err := v.read(config.KindGlobal, &rules)
	if err != nil {
		return page{}, err
	}
	catalog, err := v.Admin.Catalog(v.Context(), v.caller)
	if err != nil {
		return page{}, err
	}
	grid := gridOf(catalog, rules, v.Now())
	grid.Search, grid.Version = v.field("search"), version
	if name := v.field("rules"); name != "" {
		at := slices.IndexFunc(grid.Rows, func(row toolRow) bool { return row.Name == name })
		if at < 0 {
			return page{}, config.ErrNotFound
		}
		return page{template: "tool", Title: "Tools", Section: "tools", Data: grid.Rows[at]}, nil
	}
	return page{template: "tools", Title: "Tools", Section: "tools", Data: grid}, nil
}

func gridOf(catalog *policy.Catalog, rules policy.Permissions, now time.Time) (grid toolGrid) {
	at := map[string]int{}
	for i, tool := range catalog.Tools() {
		row := toolRow{Tool: tool, Own: "default"}
		row.AlsoAllowed = alsoNamed(catalog, policy.EffectAllow, tool.Name)
		row.AlsoAsked = alsoNamed(catalog, policy.EffectAsk, tool.Name)
		grid.Rows, at[tool.Name] = append(grid.Rows, row), i
	}
	for _, list := range rules.Lists() {
		settable := list.Effect == policy.EffectAllow || list.Effect == policy.EffectAsk
		// Most rules share a few names, and finding a name's tools takes a pass over the catalog.
		rowsNamed := map[string][]*toolRow{}
		for _, rule := range list.Rules {
			p, err := pattern.Parse(rule.Pattern)
			if err != nil || rule.Expired(now) {
				continue
			}
			other := otherRuleOf(list.Effect, rule)
			if effect.KindNamed(strings.ToLower(p.Tool)) != 0 {
				grid.OnEffects = append(grid.OnEffects, other)
				continue
			}
			rows, known := rowsNamed[p.Tool]
			if !known {
				for _, tool := range catalog.Named(p, list.Effect) {
					rows = append(rows, &grid.Rows[at[tool.Name]])
				}
				rowsNamed[p.Tool] = rows
			}
			for _, row := range rows {
				switch {
				case p.Argument != "":
					row.OnSomeCalls = append(row.OnSomeCalls, other)
				case settable && isOwn(rule, row.Name) && row.Own == "default":
					row.Own, row.Until = string(list.Effect), rule.ExpiresAt
				default:
					row.Others = append(row.Others, other)
				}
			}
		}
	}
	return grid
}

// strictestFirst returns the rules in the order in which a page lists them.
func strictestFirst(rules []*otherRule) []*otherRule {
	order := []policy.Effect{policy.EffectDeny, policy.EffectConfirm, policy.EffectAsk, policy.EffectAllow}
	return slices.SortedStableFunc(slices.Values(rules), func(a, b *otherRule) int {
		return slices.Index(order, a.Effect) - slices.Index(order, b.Effect)
	})
}

// alsoNamed returns the further tools that some tools' names stand for in a rule, as Bash does for other shells.
func alsoNamed(catalog *policy.Catalog, list policy.Effect, tools ...string) (others []string) {
	for _, name := range tools {
		p, err := pattern.Parse(name)
		if err != nil {
			continue
		}
		for _, tool := range catalog.Named(p, list) {
			if !slices.Contains(tools, tool.Name) && !slices.Contains(others, tool.Name) {
				others = append(others, tool.Name)
			}
		}
	}
	return others
}

// isOwn reports whether a rule is just a tool's name, which is the only kind that the grid changes.
func isOwn(rule policy.Rule, tool string) bool {
	return strings.EqualFold(rule.Pattern, tool) && rule.IsPlain()
}

// changeTools takes "set=VALUE" for the ticked tools, or "one=VALUE TOOL".
func changeTools(v *visit) (page, error) {
	value, tools := v.field("set"), v.PostForm["tool"]
	if one, name, single := strings.Cut(v.field("one"), " "); single {
		value, tools = one, []string{name}
	}
	var warnings []string
	var failure error
	switch {
	case len(tools) == 0:
		failure = mistake.List{{Message: "tick the tools to change"}}
	case value == "on" || value == "off":
		failure = v.Admin.SwitchTools(v.Context(), v.caller, tools, value == "on",
			admin.Options{Trace: v.options().Trace})
	case value == "allow" || value == "ask" || value == "default":
		warnings, failure = v.setOwnRules(tools, value)
	default:
		failure = mistake.List{{Place: "set", Message: "must be on, off, allow, ask or default"}}
	}
	if failure != nil {
		p, _ := showTools(v) // The first error is the one to show.
		return p, failure
	}
	done := "Set to " + value + ": " + strings.Join(tools, ", ")
	if catalog, err := v.Admin.Catalog(v.Context(), v.caller); err == nil && (value == "allow" || value == "ask") {
		if others := alsoNamed(catalog, policy.Effect(value), tools...); others != nil {
			warnings = slices.Insert(warnings, 0, "That also holds for "+strings.Join(others, ", ")+".")
		}
	}
	return page{redirect: link("/tools", "search", v.field("search")), Done: done, Warnings: warnings}, nil
}

func (v *visit) setOwnRules(tools []string, value string) (warnings []string, _ error) {
	var stored policy.Permissions
	if _, err := v.read(config.KindGlobal, &stored); err != nil {
		return nil, err
	}
	for _, tool := range tools {
		if strings.ContainsAny(tool, "(*") {
			return nil, mistake.List{
				{Place: tool, Message: "as a rule, this name would stand for other calls, so nothing was changed"},
			}
		}
	}
	add, remove := map[string]policy.Rules{}, map[string]policy.Rules{}
	for list, rules := range map[string][]policy.Rule{"allow": stored.Allow, "ask": stored.Ask} {
		add[list] = nil
		for _, tool := range tools {
			if list == value {
				add[list] = append(add[list], lasting(rules, tool)...)
			} else {
				gone, kept := v.withoutOwn(rules, tool)
				remove[list], add[list] = append(remove[list], gone...), append(add[list], kept...)
			}
		}
	}
	body, err := json.Marshal(map[string]any{"add": add, "remove": remove})
	if err != nil {
		return nil, err
	}
	result, err := v.Admin.Patch(v.Context(), v.caller, config.Key{Kind: config.KindGlobal}, body, v.options())
	return result.Warnings, err
}

// lasting returns what to add so that a tool has a rule of its own with no end.
func lasting(rules []policy.Rule, tool string) []policy.Rule {
	own := policy.Rule{Pattern: tool}
	for _, rule := range rules {
		if !isOwn(rule, tool) {
			continue
		}
		if rule.ExpiresAt.IsZero() {
			return nil
		}
		own.Pattern, own.Reason, own.Silence = rule.Pattern, rule.Reason, rule.Silence
	}
	return []policy.Rule{own}
}

// withoutOwn returns a tool's own rules, and those to add again because a patch removes all that share a pattern.
func (v *visit) withoutOwn(rules []policy.Rule, tool string) (gone, kept []policy.Rule) {
	patterns := map[string]bool{}
	for _, rule := range rules {
		if isOwn(rule, tool) && !patterns[rule.Pattern] {
			gone, patterns[rule.Pattern] = append(gone, rule), true
		}
	}
	for _, rule := range rules {
		if patterns[rule.Pattern] && !isOwn(rule, tool) && !rule.Expired(v.Now()) {
			kept = append(kept, rule)
		}
	}
	return gone, kept
}
