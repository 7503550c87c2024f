package policy

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/go-json-experiment/json/jsontext"

	"pdp/internal/policy/pattern"
)

// This file serves the tools that try a policy out.

// InputFor makes an input from a JSON object, or else from the text of the tool's argument.
func (t Tool) InputFor(text string) (jsontext.Value, error) {
	switch value := jsontext.Value(text); {
	case value.Kind() == '{' && value.IsValid():
		return value, nil
	case t.Kind == KindNone && strings.TrimSpace(text) == "":
		return jsontext.Value("{}"), nil
	case t.Kind == KindNone:
		const advice = `give its whole input as JSON, such as {"to": "oncall"}`
		return nil, fmt.Errorf("the catalog names no argument for %.80s, so %s", t.Name, advice)
	case t.dialect == patch && !strings.Contains(text, "*** "):
		text = "*** Update File: " + text
	}
	return InputWith(t.Argument, text), nil
}

// InputWith makes an input that has a text at a dotted path.
func InputWith(path, text string) jsontext.Value {
	value, _ := jsontext.AppendQuote(nil, text) // Invalid UTF-8 is replaced, and only reported.
	for _, name := range slices.Backward(strings.Split(path, ".")) {
		key, _ := jsontext.AppendQuote(nil, name)
		value = fmt.Appendf(nil, "{%s:%s}", key, value)
	}
	return value
}

// Program is the CLI that a shell tool is made for; it is empty for a general shell.
func (t Tool) Program() string { return t.program }

// Named returns, by name, the catalog's tools that a rule with this pattern and effect is about.
func (c *Catalog) Named(p *pattern.Pattern, effect Effect) (tools []Tool) {
	r := rule{pattern: p, effect: effect, shells: shellsOf(p, effect)}
	for _, tool := range c.tools {
		if r.appliesTo(tool, time.Time{}) {
			tools = append(tools, *tool)
		}
	}
	slices.SortFunc(tools, func(a, b Tool) int { return strings.Compare(a.key, b.key) })
	return tools
}

// A List is the rules of one effect.
type List struct {
	Effect Effect
	Rules  Rules
}

// Lists returns the four lists.
func (p Permissions) Lists() []List {
	return []List{{EffectAllow, p.Allow}, {EffectAsk, p.Ask}, {EffectConfirm, p.Confirm}, {EffectDeny, p.Deny}}
}

// Knows reports whether the table of programs has an entry of this name.
func (e *Engine) Knows(program string) bool { return e.programs.Has(program) }

// IsAbsolute reports whether the set has the matched rule, with no exception, condition or expiry.
func (s *RuleSet) IsAbsolute(match Match) bool {
	if s == nil {
		return false
	}
	return slices.ContainsFunc((*s.list(match.Effect)).rules(), func(r *rule) bool {
		return r.Pattern == match.Pattern && r.HasSameLimits(&Rule{Approvers: r.Approvers}) && r.ExpiresAt.IsZero()
	})
}

// DeniesCommands reports whether some deny rule in force is about a shell tool.
func (s *RuleSet) DeniesCommands(catalog *Catalog, now time.Time) bool {
	for _, tool := range catalog.tools {
		applies := func(r *rule) bool { return r.appliesTo(tool, now) }
		if s != nil && tool.Kind == KindShell && slices.ContainsFunc(s.deny.rules(), applies) {
			return true
		}
	}
	return false
}
