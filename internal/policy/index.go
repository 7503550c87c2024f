package policy

import (
	"pdp/internal/pattern"
	"pdp/internal/shell"
)

// A ruleList holds the rules of one effect, filed so that a call meets few
// that cannot match it. A nil list is empty.
type ruleList struct {
	all []*rule
	// bare rules have no argument; the others are in withArgument.
	bare, withArgument byTool
	// The remaining fields file the rules with an argument for shell tools.
	byKey     map[pattern.Key][]*rule
	byProgram map[string][]*rule
	byText    map[string][]*rule
	chains    []*rule
}

// byTool files rules by the tool that they name.
type byTool struct {
	named map[string][]*rule
	// others have a wildcard in the tool's name, or stand for the shell tools.
	others []*rule
}

func file[K comparable](files *map[K][]*rule, key K, r *rule) {
	if *files == nil {
		*files = map[K][]*rule{}
	}
	if filed := (*files)[key]; len(filed) == 0 || filed[len(filed)-1] != r {
		(*files)[key] = append(filed, r)
	}
}

func (b *byTool) add(r *rule) {
	if name, literal := r.pattern.ToolName(); literal && r.shells == noShells {
		file(&b.named, name, r)
	} else {
		b.others = append(b.others, r)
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
	var keys []pattern.Key
	switch {
	case r.strict != nil:
		keys = r.strict.Keys()
		if text, exact := r.strict.Exact(); exact {
			file(&l.byText, text, r)
		}
	case r.generous != nil:
		keys = r.generous.Keys()
		if r.generous.HasOperators() {
			l.chains = append(l.chains, r)
		}
	default:
		l.bare.add(r)
		return
	}
	l.withArgument.add(r)
	for _, key := range keys {
		file(&l.byKey, key, r)
		file(&l.byProgram, key.Program, r)
	}
}

// forTool visits the rules that apply to the call's tool.
func (j *judgement) forTool(rules *byTool, visit func(*rule)) {
	j.visit(rules.named[j.tool.key], visit)
	j.visit(rules.others, visit)
}

// forCommand visits, some perhaps twice, the rules that may match a command.
func (j *judgement) forCommand(l *ruleList, c *shell.Command, visit func(*rule)) {
	j.visit(l.byProgram[""], visit)
	all := l.byProgram[c.Name]
	if c.Name == "" || len(all) == 0 {
		return
	}
	var space [16]string
	operands, selective := pattern.Operands(space[:0], c)
	if !selective {
		j.visit(all, visit)
		return
	}
	j.visit(l.byKey[pattern.Key{Program: c.Name}], visit)
	for _, operand := range operands {
		if operand != "" {
			j.visit(l.byKey[pattern.Key{Program: c.Name, Operand: operand}], visit)
		}
	}
}

func (j *judgement) visit(rules []*rule, visit func(*rule)) {
	for _, r := range rules {
		if r.appliesTo(j.tool, j.now) {
			visit(r)
		}
	}
}
