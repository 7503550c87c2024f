package pattern

import (
	"regexp"
	"slices"
	"strings"

	"pdp/internal/policy/shell"
)

// A Key is what a command must have for a pattern to match it. For "kubectl delete pod *" that is the program kubectl
// and the operands "delete" and "pod". For "*.tfstate*", which names no program, it is the text "tfstate" anywhere.
// An empty field asks for nothing.
type Key struct {
	program, firstOperand, secondOperand string
	text                                 string
}

// keyOf takes a pattern's program and operands. Only for a CLI with subcommands must a literal word be a whole operand.
func keyOf(inv *shell.Invocation, operands []piece) Key {
	var literals []string
	for _, p := range operands {
		isPlain := !strings.HasPrefix(p.text, "-") && !strings.ContainsAny(p.text, star+" \t\n\v\f\r")
		if inv.IsCLI() && !p.loose && isPlain {
			literals = append(literals, strings.ToLower(p.text))
		}
	}
	literals = append(literals, "", "")
	return Key{program: inv.Name, firstOperand: literals[0], secondOperand: literals[1]}
}

// letters finds text that no spelling of a word changes, as cleaning a path changes slashes and dots.
var letters = regexp.MustCompile(`[a-z0-9]+`)

// textKeyOf takes the words of a generous pattern that names no program, and asks for their longest run of letters.
func textKeyOf(words []piece) (key Key) {
	for _, p := range words {
		for _, run := range letters.FindAllString(p.text, -1) {
			if len(run) > len(key.text) {
				key.text = run
			}
		}
	}
	return key
}

// An Index files items by the keys of their patterns, so that a command meets few that cannot match it.
// Without it, trying the rules would be most of the time of a decision.
type Index[T any] struct {
	byProgram map[string]*programIndex[T]
	// nameless are the items that name no program, in groups that ask for the same text.
	nameless []textGroup[T]
}

type textGroup[T any] struct {
	text  string
	items []T
}

type programIndex[T any] struct {
	all []filed[T]
	// byOperand has the items of a CLI again, by their first operand.
	byOperand map[string][]filed[T]
}

type filed[T any] struct {
	Key
	item T
}

// Add files an item under each of its keys.
func (x *Index[T]) Add(item T, keys []Key) {
	if x.byProgram == nil {
		x.byProgram = map[string]*programIndex[T]{}
	}
	for _, key := range keys {
		if key.program == "" {
			x.addNameless(item, key.text)
			continue
		}
		p := x.byProgram[key.program]
		if p == nil {
			p = &programIndex[T]{byOperand: map[string][]filed[T]{}}
			x.byProgram[key.program] = p
		}
		p.all = append(p.all, filed[T]{key, item})
		p.byOperand[key.firstOperand] = append(p.byOperand[key.firstOperand], filed[T]{key, item})
	}
}

func (x *Index[T]) addNameless(item T, text string) {
	at := slices.IndexFunc(x.nameless, func(group textGroup[T]) bool { return group.text == text })
	if at < 0 {
		at, x.nameless = len(x.nameless), append(x.nameless, textGroup[T]{text: text})
	}
	x.nameless[at].items = append(x.nameless[at].items, item)
}

// A Query is a command as indexes look it up. What one of them works out about it serves the others too.
type Query struct {
	Command  *shell.Command
	operands []string
	text     string
}

// Find appends the items that may match a command, some perhaps more than once.
func (x *Index[T]) Find(found []T, q *Query) []T {
	c, p := q.Command, x.byProgram[q.Command.Name]
	if p == nil && x.nameless == nil {
		return found
	}
	if q.operands == nil {
		q.operands = operandsOf(c)
	}
	for _, group := range x.nameless {
		if q.text == "" && group.text != "" {
			q.text = textOf(c, q.operands)
		}
		if strings.Contains(q.text, group.text) {
			found = append(found, group.items...)
		}
	}
	switch {
	case p == nil:
	case !c.AllKnown() || !c.IsCLI():
		for i := range p.all {
			found = append(found, p.all[i].item)
		}
	default:
		for _, operand := range q.operands {
			filed := p.byOperand[operand]
			for i := range filed {
				if _, has := slices.BinarySearch(q.operands, filed[i].secondOperand); has {
					found = append(found, filed[i].item)
				}
			}
		}
	}
	return found
}

// operandsOf returns "" and every name for each operand of a CLI, sorted and in lower case.
func operandsOf(c *shell.Command) []string {
	operands := make([]string, 1, 8)
	for i := range c.Args {
		arg := &c.Args[i]
		if arg.AliasOf != "" {
			operands = append(operands, arg.AliasOf)
		}
		if arg.MayBeOperand() && c.IsCLI() {
			operands = append(operands, strings.ToLower(arg.Text))
		}
		nounForms(&c.Invocation, arg.Shown(), func(noun, name string) {
			operands = append(operands, noun, strings.ToLower(name))
		})
	}
	slices.Sort(operands)
	return slices.Compact(operands)
}

// textOf joins all that a generousRun reads of a command, in lower case.
func textOf(c *shell.Command, operands []string) string {
	texts := append(make([]string, 0, 32), c.Name, c.Program.Shown())
	for _, a := range c.Assignments {
		texts = append(texts, a.Name, a.Value.Shown())
	}
	for _, arg := range c.Args {
		texts = append(texts, arg.Shown())
	}
	for _, r := range c.Redirections {
		texts = append(texts, r.Target.Shown())
	}
	for _, input := range c.Input {
		texts = append(texts, input.Shown())
	}
	return strings.ToLower(strings.Join(append(texts, operands...), " "))
}
