package policy

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"sync"
	"time"

	"pdp/internal/policy/condition"
	effects "pdp/internal/policy/effect"
	"pdp/internal/policy/pattern"
	"pdp/internal/policy/shell"
	"pdp/internal/text/mistake"
)

// A RuleSet is the compiled rules of one scope. It is immutable.
type RuleSet struct {
	allow, ask, confirm, deny *ruleList
	// limited are the rules with an After. namesApprovers is set if any rule does.
	limited        []*rule
	namesApprovers bool
	// The lists leave the shadow rules out. If there are any, shadows has only those, and withShadows all rules.
	shadows, withShadows *RuleSet
	shadowRules          []Match
}

// A rule is a compiled Rule.
type rule struct {
	Rule
	scope  Scope
	effect Effect
	// name is how a reason refers to the rule.
	name string
	// order is the rule's place in its list; of two that match, the first is reported.
	order   int
	pattern *pattern.Pattern
	// shells is set by the names that stand for shell tools.
	shells      shells
	except      *ruleList
	isException bool

	when  *condition.Condition
	limit *limit
	// seesSearches is set where taking lines out of a result would not do, since the rule counts or waits for a count.
	seesSearches bool

	// onEffects is set for a rule such as reads(.env). With namesTool, it is what Read(.env) means for other tools.
	onEffects *effects.Pattern
	namesTool bool

	shellPattern
	// others compiles the argument for tools that are no shell, on first use, since most rules never meet one.
	others func() argumentPatterns
}

// A shellPattern is a pattern's argument as shell tools meet it. One field is set if there is an argument.
type shellPattern struct {
	generous *pattern.Generous
	strict   *pattern.Strict
}

type shellPatterns map[listedArgument]shellPattern

type listedArgument struct {
	effect   Effect
	argument string
}

type argumentPatterns struct {
	text, fields *pattern.Text
	path         *pattern.Path
	url          *pattern.URL
}

// shells says which shell tools a tool name stands for.
type shells uint8

const (
	noShells shells = iota
	generalShells
	allShells
)

// Compile checks and compiles the rules of a scope. Its error is a mistake.List
// with places such as "deny[3]".
func (e *Engine) Compile(scope Scope, p Permissions) (*RuleSet, error) {
	return e.compile(scope, p, math.MaxInt, nil)
}

// maxCompiledSize bounds the memory, in about bytes, that the rules of one scope may take.
const maxCompiledSize = 16 << 20

// Check is Compile for rules that are about to be stored. It also bounds their size, which Compile
// does not, so that whatever has been stored still loads.
func (e *Engine) Check(scope Scope, p Permissions) error {
	kept := shellPatterns{}
	_, err := e.compile(scope, p, maxCompiledSize, kept)
	if err == nil && scope == ScopeGlobal {
		e.checked.Store(&kept)
	}
	return err
}

func (e *Engine) compile(scope Scope, p Permissions, bytesLeft int, kept shellPatterns) (*RuleSet, error) {
	count := 0
	for _, list := range p.Lists() {
		for i, r := range list.Rules {
			if count++; !list.Rules.continues(i) {
				count += len(r.Except)
			}
			if r.After != nil {
				count += len(r.After.Pattern)
			}
		}
	}
	c := compiler{
		programs: e.programs, conditions: e.conditions, scope: scope, expiresAt: p.ExpiresAt, bytesLeft: bytesLeft,
		kept: kept,
	}
	if checked := e.checked.Load(); checked != nil {
		c.earlier = *checked
	}
	if count > MaxPatterns {
		c.mistakes.Add("", "there are %d patterns, exceptions included, and a scope holds at most %d",
			count, MaxPatterns)
	}
	// A list that is only a little too long is still compiled, so that its other mistakes are reported too.
	if count > 2*MaxPatterns {
		return nil, c.mistakes
	}
	if scope == ScopeGlobal && !p.ExpiresAt.IsZero() {
		c.mistakes.Add("expiresAt", "the global policy cannot expire as a whole; set expiresAt on single rules")
	}
	var all []*rule
	for _, list := range p.Lists() {
		all = append(all, c.list(list.Effect, list.Rules)...)
	}
	if len(c.mistakes) > 0 {
		return nil, c.mistakes
	}
	isShadow := func(r *rule) bool { return r.Shadow }
	set := setOf(all, func(r *rule) bool { return !r.Shadow })
	if slices.ContainsFunc(all, isShadow) {
		set.shadows, set.withShadows = setOf(all, isShadow), setOf(all, func(*rule) bool { return true })
		set.shadowRules = shadowRulesOf(scope, p)
	}
	return set, nil
}

func setOf(rules []*rule, belongs func(*rule) bool) *RuleSet {
	set := &RuleSet{}
	for _, r := range rules {
		if !belongs(r) {
			continue
		}
		list := set.list(r.effect)
		if *list == nil {
			*list = &ruleList{}
		}
		(*list).add(r)
		if set.namesApprovers = set.namesApprovers || len(r.Approvers) > 0; r.limit != nil {
			set.limited = append(set.limited, r)
		}
	}
	return set
}

// list returns the field that holds the rules of an effect.
func (s *RuleSet) list(effect Effect) **ruleList {
	switch effect {
	case EffectAllow:
		return &s.allow
	case EffectAsk:
		return &s.ask
	case EffectConfirm:
		return &s.confirm
	default:
		return &s.deny
	}
}

// NamesTool reports whether a pattern names a tool or a family such as
// "github/*", rather than nearly all tools as "*" and "*e*" do.
func NamesTool(text string) bool {
	const shortestPrefix = 3
	p, err := pattern.Parse(text)
	if err != nil {
		return true
	}
	wildcard := strings.IndexByte(p.Tool, '*')
	return wildcard < 0 || wildcard >= shortestPrefix
}

type compiler struct {
	programs   *shell.Table
	conditions *condition.Compiler
	scope      Scope
	expiresAt  time.Time
	mistakes   mistake.List
	// bytesLeft is the memory that further rules may take.
	bytesLeft int
	// earlier need no compiling. kept, unless it is nil, collects all that the rules use.
	earlier, kept shellPatterns
}

func (c *compiler) list(effect Effect, rules Rules) (compiled []*rule) {
	if len(rules) > 0 && effect != EffectAllow && c.scope != ScopeGlobal {
		c.mistakes.Add(string(effect), "an agent or a thread can only allow; put %s rules in the global policy", effect)
		return nil
	}
	// shared has what the rules from one list of patterns have in common.
	var shared rule
	for i, place := range rules.Places(effect) {
		written := rules[i]
		r := c.rule(place.Pattern, effect, written)
		if !rules.continues(i) {
			shared = c.options(place.Rule, effect, written)
		} else if shared.limit != nil && shared.limit.isOwn && len(c.mistakes) == 0 {
			shared.limit = c.limit(place.Rule, effect, written)
		}
		if r != nil {
			r.order, r.except, r.when, r.limit = i, shared.except, shared.when, shared.limit
			r.seesSearches = r.limit != nil
			compiled = append(compiled, r)
		}
	}
	return compiled
}

// options compiles what a rule has beside its patterns.
func (c *compiler) options(place string, effect Effect, written Rule) (r rule) {
	if len(written.Reason) > MaxPatternBytes {
		c.mistakes.Add(place+".reason", "the reason is longer than %d bytes", MaxPatternBytes)
	}
	if effect == EffectAllow && len(written.Except) > 0 {
		c.mistakes.Add(place+".except",
			"only deny, confirm and ask rules have exceptions; add a deny or confirm rule instead")
	}
	if len(written.Approvers) > 0 && effect != EffectConfirm && effect != EffectAsk {
		c.mistakes.Add(place+".approvers", "only confirm and ask rules have approvers")
	}
	// A compiled condition takes about this much, and so much more for each byte.
	const conditionSize, byteSize = 20_000, 500
	if written.When != "" && c.bytesLeft >= 0 {
		var err error
		if r.when, err = c.conditions.Compile(written.When); err != nil {
			c.mistakes.Add(place+".when", "%v", err)
		} else if c.bytesLeft -= conditionSize + byteSize*len(written.When); c.bytesLeft < 0 {
			c.mistakes.Add(place+".when",
				"the conditions up to here are too large together: give one rule a list of patterns")
		}
	}
	r.except, r.limit = c.exceptions(place, written.Except), c.limit(place, effect, written)
	return r
}

func (c *compiler) exceptions(place string, patterns []string) *ruleList {
	if len(patterns) == 0 {
		return nil
	}
	list := &ruleList{}
	for i, text := range patterns {
		if r := c.rule(fmt.Sprintf("%s.except[%d]", place, i), EffectAllow, Rule{Pattern: text}); r != nil {
			r.order = i
			if r.isException = true; r.onEffects == nil {
				r.onEffects, r.namesTool = impliedPattern(r.pattern), true
			}
			list.add(r)
		}
	}
	return list
}

func (c *compiler) rule(place string, effect Effect, written Rule) *rule {
	if c.bytesLeft < 0 {
		return nil
	}
	if len(written.Pattern) > MaxPatternBytes {
		c.mistakes.Add(place, "the pattern is longer than %d bytes", MaxPatternBytes)
		return nil
	}
	p, err := pattern.Parse(written.Pattern)
	if err != nil {
		c.mistakes.Add(place, "%.80q: %v", written.Pattern, err)
		return nil
	}
	r := &rule{Rule: written, scope: c.scope, effect: effect, pattern: p, shells: shellsOf(p, effect)}
	r.name = nameRule(c.scope, effect, written.Pattern)
	if r.ExpiresAt.IsZero() || !c.expiresAt.IsZero() && c.expiresAt.Before(r.ExpiresAt) {
		r.ExpiresAt = c.expiresAt
	}
	if r.onEffects = effectPattern(written.Pattern, p); r.onEffects != nil {
		if err := r.onEffects.Check(); err != nil {
			c.mistakes.Add(place, "%.80q: %v", written.Pattern, err)
		}
		return r
	}
	if effect != EffectAllow {
		r.onEffects, r.namesTool = impliedPattern(p), true
	}
	if p.Argument == "" {
		return r
	}
	r.shellPattern = c.shellPattern(listedArgument{effect, p.Argument})
	// A reading takes about this much, and so much more for each byte of the pattern.
	const readingSize, byteSize = 1000, 32
	if c.bytesLeft -= r.generous.Readings() * (readingSize + byteSize*len(p.Argument)); c.bytesLeft < 0 {
		c.mistakes.Add(place, "the patterns up to here are too large together: shorten them, or write flags as "+
			"--name=value, since one that pdp does not know is tried with and without a value")
	}
	r.others = sync.OnceValue(func() argumentPatterns {
		return argumentPatterns{
			text: pattern.NewText(p.Argument), fields: pattern.ForFields(p.Argument),
			path: pattern.NewPath(p.Argument), url: pattern.NewURL(p.Argument),
		}
	})
	return r
}

func (c *compiler) shellPattern(key listedArgument) shellPattern {
	compiled, isKnown := c.earlier[key]
	switch {
	case isKnown:
	case key.effect == EffectAllow:
		compiled.strict = pattern.NewStrict(c.programs, key.argument)
	default:
		if compiled.generous = pattern.NewGenerous(c.programs, key.argument); key.effect != EffectDeny {
			compiled.generous.OnlyAsks()
		}
	}
	if c.kept != nil {
		c.kept[key] = compiled
	}
	return compiled
}

func namesShells(name string) bool {
	return name == "bash" || name == "shell" || name == "execute_bash"
}

func shellsOf(p *pattern.Pattern, effect Effect) shells {
	switch name, _ := p.ToolName(); {
	case !namesShells(name):
		return noShells
	case effect == EffectAllow && name != "execute_bash" && p.Tool != name:
		// With a capital it is a runtime's own tool.
		return generalShells
	}
	return allShells
}

// appliesTo reports whether the rule is in force and names the tool.
func (r *rule) appliesTo(tool *Tool, now time.Time) bool {
	if r.Expired(now) {
		return false
	}
	if tool.Kind == KindShell && (r.shells == allShells || r.shells == generalShells && tool.program == "") {
		return true
	}
	if r.effect == EffectAllow {
		return r.pattern.CoversTool(tool.key)
	}
	return r.pattern.MatchesTool(tool.key)
}

// fits reports whether the rule's readOnly, if it has one, is true of a part.
func (r *rule) fits(onlyReads bool) bool { return r.ReadOnly == nil || *r.ReadOnly == onlyReads }

func (r *rule) match(matched string) *Match {
	return &Match{Scope: r.scope, Effect: r.effect, Pattern: r.Pattern, Matched: matched}
}
