package pattern

import (
	"slices"
	"strings"

	"pdp/internal/policy/shell"
)

// A Key is what a command must have for a pattern to match it. For "kubectl delete *" that is
// the program kubectl and the operand "delete". An empty field asks for nothing.
type Key struct{ program, operand string }

// keyOf takes a pattern's program and operands. Only for a CLI with subcommands must a literal word be a whole operand.
func keyOf(inv *shell.Invocation, operands []piece) Key {
	key := Key{program: inv.Name}
	at := slices.IndexFunc(operands, func(p piece) bool {
		return !p.loose && !strings.HasPrefix(p.text, "-") && !strings.ContainsAny(p.text, star+" \t\n\v\f\r")
	})
	if at >= 0 && inv.IsCLI() {
		key.operand = strings.ToLower(operands[at].text)
	}
	return key
}

// An Index files items by the keys of their patterns, so that a command meets few that cannot match it.
type Index[T any] struct {
	byKey map[Key][]T
	// byProgram has all that name a program, for a command whose operands are not known.
	byProgram map[string][]T
}

// Add files an item under each of its keys.
func (x *Index[T]) Add(item T, keys []Key) {
	if x.byKey == nil {
		x.byKey, x.byProgram = map[Key][]T{}, map[string][]T{}
	}
	for _, key := range keys {
		x.byKey[key] = append(x.byKey[key], item)
		if key.program != "" {
			x.byProgram[key.program] = append(x.byProgram[key.program], item)
		}
	}
}

// Find returns lists of the items that may match a command. An item may be in several.
// The caller must not change the lists.
func (x *Index[T]) Find(c *shell.Command) [][]T {
	found := append(make([][]T, 0, 4), x.byKey[Key{}])
	if !c.AllKnown() || !c.IsCLI() {
		return append(found, x.byProgram[c.Name])
	}
	operands := []string{""}
	for _, arg := range c.Args {
		if arg.MayBeOperand() {
			operands = append(operands, strings.ToLower(arg.Text), arg.AliasOf)
			nounForms(&c.Invocation, arg.Text, func(noun, name string) {
				operands = append(operands, noun, strings.ToLower(name))
			})
		}
	}
	slices.Sort(operands)
	for _, operand := range slices.Compact(operands) {
		if items := x.byKey[Key{c.Name, operand}]; items != nil {
			found = append(found, items)
		}
	}
	return found
}
