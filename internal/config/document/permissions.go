package document

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"pdp/internal/policy"
	"pdp/internal/policy/effect"
	"pdp/internal/policy/pattern"
)

// A RuleReader reads the documents that hold the rules of one scope.
type RuleReader struct {
	Engine *policy.Engine
	Scope  policy.Scope
	// Now is what a ttl counts from.
	Now time.Time
	// NamedToolsOnly refuses an allow that covers every tool, as "*" and any effect rule do.
	NamedToolsOnly bool
}

// Rules are a permissions document that compiles.
type Rules struct {
	policy.Permissions
	// HasConfirm tells an empty confirm list from one that was left out.
	HasConfirm bool
	Warnings   []string
}

var listKeys = []string{"allow", "ask", "confirm", "deny"}

// lists returns the lists of p in the order of listKeys.
func lists(p *policy.Permissions) []*policy.Rules {
	return []*policy.Rules{&p.Allow, &p.Ask, &p.Confirm, &p.Deny}
}

// Read reads a whole document, with or without the "permissions" wrapper. Its
// error is a mistake.List.
func (r RuleReader) Read(body []byte) (Rules, error) {
	root := Parse(body)
	keys := append(slices.Clone(listKeys), "ttl", "expiresAt")
	// A reply can be sent back as it is, so its warnings are passed over. Tests are for pdp test.
	holder, fields := root, root.Object(append(slices.Clone(keys), "permissions", "warnings", "tests")...)
	if wrapper := fields["permissions"]; wrapper.Given() {
		holder, fields = wrapper, unwrap(fields, wrapper.Object(keys...), keys)
	}

	rules := r.readLists(holder, fields)
	hasList := fields["allow"].Given() || r.Scope == policy.ScopeGlobal && anyGiven(fields, listKeys)
	if !hasList && root.Err() == nil {
		holder.Mistake(`the body has no list of rules: to remove all rules, send {"allow": []} or use DELETE`)
	}

	ttl, expiresAt := fields["ttl"], fields["expiresAt"]
	for _, field := range []Value{ttl, expiresAt} {
		if r.Scope == policy.ScopeGlobal && field.Given() {
			field.Mistake("the global policy cannot expire as a whole: give single rules an expiresAt")
		}
	}
	rules.ExpiresAt = Expiry(ttl, expiresAt, r.Now)
	if end := rules.ExpiresAt; !end.IsZero() && !end.After(r.Now) {
		rules.Warnings = append(rules.Warnings,
			fmt.Sprintf("%s: expired at %s, so it has no effect", expiresAt.place, end.Format(time.RFC3339)))
	}
	return rules, root.Err()
}

// unwrap returns the fields inside "permissions". A ttl or an expiresAt may also stand beside it, but a list may not.
func unwrap(outer, inner Fields, keys []string) Fields {
	for _, key := range keys {
		switch beside := outer[key]; {
		case !beside.Given():
		case slices.Contains(listKeys, key):
			beside.Mistake(`stands beside "permissions": move it inside`)
		case inner[key].Given():
			beside.Mistake(`is also given inside "permissions"`)
		default:
			inner[key] = beside
		}
	}
	return inner
}

func anyGiven(fields Fields, keys []string) bool {
	return slices.ContainsFunc(keys, func(key string) bool { return fields[key].Given() })
}

// readLists reads and compiles the lists of holder.
func (r RuleReader) readLists(holder Value, fields Fields) Rules {
	rules := Rules{HasConfirm: fields["confirm"].Given()}
	for i, target := range lists(&rules.Permissions) {
		field := fields[listKeys[i]]
		items := field.List()
		if len(items) > 0 && r.Scope != policy.ScopeGlobal && target != &rules.Allow {
			field.Mistake("the %s scope can only allow: put %s rules in the global policy, "+
				"/api/v2/agent/settings/global", r.Scope, listKeys[i])
			continue
		}
		*target = slices.Grow(*target, len(items))
		for _, item := range items {
			for _, rule := range readRule(item) {
				switch {
				case !r.NamedToolsOnly || rule.Pattern == "":
				case EffectKind(rule.Pattern) != 0:
					item.Mistake("%.80q holds for every tool, so only an admin may allow it: name a tool, "+
						"as in Read(src/*)", rule.Pattern)
				case !policy.NamesTool(rule.Pattern):
					item.Mistake("%.80q does not name a tool: only an admin may allow every tool", rule.Pattern)
				}
				*target = append(*target, rule)
			}
		}
	}
	holder.Adopt(r.Engine.Check(r.Scope, rules.Permissions))
	return rules
}

// EffectKind returns what a pattern such as reads(.env) is about, or 0 for a pattern that names tools.
func EffectKind(text string) effect.Kind {
	parsed, err := pattern.Parse(text)
	if err != nil || !strings.Contains(text, "(") {
		return 0
	}
	name, _ := parsed.ToolName()
	return effect.KindNamed(name)
}

// readRule returns a rule for each of its patterns.
func readRule(v Value) (rules policy.Rules) {
	if !v.isWrittenAsObject() {
		if v.is(null) {
			v.Mistake("is empty: write a pattern or remove the item")
		}
		return policy.Rules{{Pattern: readPattern(v)}}
	}
	fields := v.Object("pattern", "reason", "except", "expiresAt", "readOnly", "when", "after", "approvers", "shadow",
		"silence")
	rule := policy.Rule{
		Object:    true,
		Reason:    fields["reason"].Text(),
		ExpiresAt: fields["expiresAt"].Time(),
		ReadOnly:  optional(fields["readOnly"], Value.Bool),
		After:     optional(fields["after"], readAfter),
		Silence:   readSilence(fields["silence"]),
	}
	if shadow := fields["shadow"]; shadow.Given() {
		rule.Shadow = shadow.Bool()
	}
	// A key that is there but empty must not make the rule wider than it looks.
	for _, key := range []string{"when", "after", "approvers", "readOnly"} {
		if field := fields[key]; field.is(null) || field.is(list) && len(field.List()) == 0 && key == "approvers" {
			field.Mistake("is empty: give it a value or remove it")
		}
	}
	if when := fields["when"]; when.Given() {
		if rule.When = when.Text(); rule.When == "" && when.is(text) {
			when.Mistake("is empty: write a condition or remove it")
		}
	}
	for _, group := range oneOrList(fields["approvers"]) {
		rule.Approvers = append(rule.Approvers, group.Required().Name())
	}
	for _, item := range fields["except"].List() {
		rule.Except = append(rule.Except, readPattern(item.Required()))
	}
	patterns := []Value{fields["pattern"]}
	if patterns[0].is(list) {
		if patterns = patterns[0].List(); len(patterns) == 0 {
			fields["pattern"].Mistake("is empty: write a pattern or remove the rule")
			return policy.Rules{rule}
		}
	}
	for i, pattern := range patterns {
		rule.Pattern, rule.InList = readPattern(pattern.Required()), i > 0
		rules = append(rules, rule)
	}
	return rules
}

func oneOrList(v Value) []Value {
	if v.Given() && !v.is(list) {
		return []Value{v}
	}
	return v.List()
}

func readAfter(v Value) policy.After {
	fields := v.Object("pattern", "calls", "within", "per")
	after := policy.After{Per: OneOf(fields["per"], policy.PerThread, policy.PerAgent, policy.PerCaller, policy.PerAll)}
	if counted := fields["pattern"]; counted.is(null) || counted.is(list) && len(counted.List()) == 0 {
		counted.Mistake("is empty: say which calls count, or remove it to count the rule's own")
	}
	for _, pattern := range oneOrList(fields["pattern"]) {
		after.Pattern = append(after.Pattern, readPattern(pattern.Required()))
	}
	if calls := fields["calls"]; calls.Given() {
		after.Calls = calls.Count(policy.MaxCalls, "calls")
	}
	if within := fields["within"]; within.Given() && within.Duration() > 0 {
		after.Within = within.node.text
	}
	return after
}

// lookAlike finds what comes along with text copied from a page: invisible
// characters, odd spaces, and a dash in place of a flag's hyphens.
var lookAlike = regexp.MustCompile(`(\p{Cf}|[^\P{Z} ])|\s([\x{2010}-\x{2015}\x{2212}])[a-zA-Z-]`)

// readPattern refuses look-alike characters, with which a deny would look right and match nothing.
func readPattern(v Value) string {
	pattern := v.Text()
	refuseLookAlikes(v, pattern)
	return pattern
}

func refuseLookAlikes(v Value, pattern string) {
	if utf8.RuneCountInString(pattern) == len(pattern) {
		return // None is ASCII.
	}
	switch found := lookAlike.FindStringSubmatch(pattern); {
	case found == nil:
	case found[1] != "":
		v.Mistake("holds the invisible character %U: type the pattern %.80q again", []rune(found[1])[0], pattern)
	default:
		v.Mistake("holds the dash %U where a flag has hyphens: type the pattern %.80q again",
			[]rune(found[2])[0], pattern)
	}
}
