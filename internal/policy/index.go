package policy

import (
	"slices"

	"pdp/internal/policy/pattern"
)

// A ruleList holds the rules of one effect, filed so that a call meets few that cannot match it. A nil list is empty.
type ruleList struct {
	all []*rule
	// bare rules have no argument, and the others are in withArgument.
	bare, withArgument byTool
	// onFields are the restrictive rules of the form field=glob, which hold for a tool of any kind.
	onFields byTool
	// onEffects are the rules about files and hosts, whatever the tool.
	// exceptsEffects is set if an exception of some rule is such a rule.
	onEffects      []*rule
	exceptsEffects bool

	// For shell tools, the rules with an argument are also filed by the command that they are about.
	byCommand pattern.Index[*rule]
	// byText has the allows with no wildcard, and chains the restrictive rules with operators, such as curl * | sh.
	byText map[string][]*rule
	chains []*rule
}

// byTool files rules by the tool that they name.
type byTool struct {
	named map[string][]*rule
	// wildcards name several tools, and shells have a name that stands for the shell tools.
	wildcards, shells []*rule
}

func file(files *map[string][]*rule, key string, r *rule) {
	if *files == nil {
		*files = map[string][]*rule{}
	}
	(*files)[key] = append((*files)[key], r)
}

func (b *byTool) add(r *rule) {
	switch name, literal := r.pattern.ToolName(); {
	case r.shells != noShells:
		b.shells = append(b.shells, r)
	case literal:
		file(&b.named, name, r)
		for _, other := range r.pattern.MCPNames() {
			file(&b.named, other, r)
		}
	default:
		b.wildcards = append(b.wildcards, r)
	}
}

func (l *ruleList) rules() []*rule {
	if l == nil {
		return nil
	}
	return l.all
}

func (l *ruleList) add(r *rule) {
	l.all = append(l.all, r)
	l.exceptsEffects = l.exceptsEffects || slices.ContainsFunc(r.except.rules(), func(exception *rule) bool {
		return exception.onEffects != nil && !exception.namesTool
	})
	if r.onEffects != nil {
		l.onEffects = append(l.onEffects, r)
	}
	switch {
	case r.onEffects != nil && !r.namesTool:
		return
	case r.strict != nil:
		l.byCommand.Add(r, r.strict.Keys())
		if text := r.strict.Exact(); text != "" {
			file(&l.byText, text, r)
		}
	case r.generous != nil:
		l.byCommand.Add(r, r.generous.Keys())
		if pattern.NamesField(r.pattern.Argument) {
			l.onFields.add(r)
		}
		if r.generous.HasOperators() {
			l.chains = append(l.chains, r)
		}
	default:
		l.bare.add(r)
		return
	}
	l.withArgument.add(r)
}

// forTool returns the rules that apply to the call's tool.
func (j *judgement) forTool(rules *byTool) []*rule {
	if j.tool.Kind == KindShell || namesShells(j.tool.key) {
		return j.inForce(rules.named[j.tool.key], rules.wildcards, rules.shells)
	}
	return j.inForce(rules.named[j.tool.key], rules.wildcards)
}

// inForce returns those of some rules that name the call's tool and have not expired.
func (j *judgement) inForce(lists ...[]*rule) []*rule { return j.keepInForce(slices.Concat(lists...)) }

// keepInForce is inForce for a list that it may change.
func (j *judgement) keepInForce(rules []*rule) []*rule {
	return slices.DeleteFunc(rules, func(r *rule) bool { return !r.appliesTo(j.tool, j.now) })
}
