package policy

import (
	"slices"

	"pdp/internal/policy/pattern"
)

// A ruleList holds the rules of one effect, filed so that a call meets few
// that cannot match it. A nil list is empty.
type ruleList struct {
	all []*rule
	// bare rules have no argument; the others are in withArgument.
	bare, withArgument byTool
	// The remaining fields file the rules with an argument for shell tools.
	byCommand pattern.Index[*rule]
	byText    map[string][]*rule
	chains    []*rule
	// onFields are the restrictive rules of the form field=glob, which hold for a tool of any kind.
	onFields byTool
}

// byTool files rules by the tool that they name.
type byTool struct {
	named     map[string][]*rule
	wildcards pattern.Index[*rule]
	// shells have a name that stands for the shell tools.
	shells []*rule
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
	default:
		b.wildcards.Add(r, r.pattern.ToolKey())
	}
}

func (l *ruleList) rules() []*rule {
	if l == nil {
		return nil
	}
	return l.all
}

func (l *ruleList) add(r *rule) {
	r.order, l.all = len(l.all), append(l.all, r)
	switch {
	case r.strict != nil:
		l.byCommand.Add(r, r.strict.Keys()...)
		if text, exact := r.strict.Exact(); exact {
			file(&l.byText, text, r)
		}
	case r.generous != nil:
		l.byCommand.Add(r, r.generous.Keys()...)
		if pattern.ForFields(r.pattern.Argument).Field != "" {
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

// candidates is room on the stack for the rules that a lookup usually finds.
type candidates [16]*rule

// forTool returns the rules that apply to the call's tool.
func (j *judgement) forTool(room *candidates, rules *byTool) []*rule {
	found := rules.wildcards.Find(append(room[:0], rules.named[j.tool.key]...), &j.tool.probe)
	if j.tool.Kind == KindShell || namesShells(j.tool.key) {
		found = append(found, rules.shells...)
	}
	return j.applying(found)
}

// forCommand returns, some perhaps twice, the rules that may match a command.
func (j *judgement) forCommand(room *candidates, l *ruleList, command *pattern.Probe) []*rule {
	return j.applying(l.byCommand.Find(room[:0], command))
}

// among returns those of some filed rules that apply to the call.
func (j *judgement) among(room *candidates, rules []*rule) []*rule {
	return j.applying(append(room[:0], rules...))
}

func (j *judgement) applying(rules []*rule) []*rule {
	if len(rules) == 0 {
		return nil
	}
	return slices.DeleteFunc(rules, func(r *rule) bool { return !r.appliesTo(j.tool, j.now) })
}
