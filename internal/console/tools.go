package console

import (
	"cmp"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"

	"pdp/internal/admin"
	"pdp/internal/fault"
	"pdp/internal/pattern"
	"pdp/internal/policy"
)

// A toolRow is a tool, and the global rules for all its calls.
type toolRow struct {
	policy.Tool
	// Own is allow, ask or default, by the rule that is just the tool's name.
	Own string
	// Others are the further rules, which the grid does not change.
	Others []policy.Match
}

type toolGrid struct {
	Rows            []toolRow
	Search, Version string
}

func (c *console) routeTools() {
	c.get("/tools", c.tools)
	c.post("/tools", c.changeTools)
}

func (c *console) tools(v *visit) (page, error) {
	rules, err := c.Admin.Permissions(v.Context(), v.caller, admin.Target{Scope: policy.ScopeGlobal})
	if err != nil {
		return page{}, err
	}
	catalog, err := c.Admin.Catalog(v.Context(), v.caller)
	if err != nil {
		return page{}, err
	}
	grid, at := toolGrid{Search: v.field("search"), Version: rules.Version}, map[string]int{}
	for i, tool := range catalog.Tools() {
		grid.Rows, at[tool.Name] = append(grid.Rows, toolRow{Tool: tool, Own: "default"}), i
	}
	for _, list := range rules.Document.Lists() {
		for _, rule := range list.Rules {
			p, err := pattern.Parse(rule.Pattern)
			if err != nil || p.Argument != "" || !rule.ExpiresAt.IsZero() && !rule.ExpiresAt.After(c.Now()) {
				continue
			}
			for _, tool := range catalog.Named(p, list.Effect) {
				row := &grid.Rows[at[tool.Name]]
				if isOwn(rule, tool.Name) && row.Own == "default" && (list.Effect == policy.EffectAllow || list.Effect == policy.EffectAsk) {
					row.Own = string(list.Effect)
				} else {
					row.Others = append(row.Others, policy.Match{Effect: list.Effect, Pattern: rule.Pattern})
				}
			}
		}
	}
	return page{template: "tools", Title: "Tools", Section: "tools", Data: grid}, nil
}

func isOwn(rule policy.Rule, tool string) bool {
	return strings.EqualFold(rule.Pattern, tool) && len(rule.Except) == 0
}

// changeTools takes "set=VALUE" for the ticked tools, or "one=VALUE TOOL".
func (c *console) changeTools(v *visit) (page, error) {
	value, tools := v.field("set"), v.PostForm["tool"]
	if one, name, single := strings.Cut(v.field("one"), " "); single {
		value, tools = one, []string{name}
	}
	var warnings []string
	var failure error
	switch {
	case len(tools) == 0:
		failure = fault.List{{Message: "tick the tools to change"}}
	case value == "on" || value == "off":
		failure = c.Admin.SwitchTools(v.Context(), v.caller, tools, value == "on", admin.Options{Trace: v.options().Trace})
	case value == "allow" || value == "ask" || value == "default":
		warnings, failure = c.setOwnRules(v, tools, value)
	default:
		failure = fault.List{{Place: "set", Message: "must be on, off, allow, ask or default"}}
	}
	p, err := c.tools(v)
	if p.Warnings = warnings; failure == nil {
		p.Done = "Set to " + value + ": " + strings.Join(tools, ", ")
	}
	return p, cmp.Or(failure, err)
}

func (c *console) setOwnRules(v *visit, tools []string, value string) (warnings []string, _ error) {
	global := admin.Target{Scope: policy.ScopeGlobal}
	stored, err := c.Admin.Permissions(v.Context(), v.caller, global)
	if err != nil {
		return nil, err
	}
	patch := map[string]map[string][]string{"add": {"allow": nil}, "remove": {}}
	for list, rules := range map[string][]policy.Rule{"allow": stored.Document.Allow, "ask": stored.Document.Ask} {
		for _, tool := range tools {
			own := slices.IndexFunc(rules, func(rule policy.Rule) bool { return isOwn(rule, tool) })
			if list == value && (own < 0 || !rules[own].ExpiresAt.IsZero()) {
				patch["add"][list] = append(patch["add"][list], tool)
			} else if list != value && own >= 0 {
				patch["remove"][list] = append(patch["remove"][list], rules[own].Pattern)
			}
		}
	}
	body, err := json.Marshal(patch)
	if err != nil {
		return nil, err
	}
	result, err := c.Admin.PatchPermissions(v.Context(), v.caller, global, body, v.options())
	return result.Warnings, err
}
