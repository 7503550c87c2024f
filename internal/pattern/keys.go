package pattern

import (
	"strings"

	"pdp/internal/shell"
)

// A Key is what a command must have for a pattern to match it: a program and,
// for a CLI, one operand. An empty field asks for nothing.
type Key struct{ Program, Operand string }

// maxKeyArgs is the most arguments for which looking each up beats a scan.
const maxKeyArgs = 24

// Operands appends the operands under which a command finds its patterns. It
// returns false if any pattern for the command's program may match.
func Operands(operands []string, c *shell.Command) ([]string, bool) {
	if !c.IsCLI() {
		return operands, true
	}
	if len(c.Args) > maxKeyArgs {
		return operands, false
	}
	for _, arg := range c.Args {
		if arg.Part == shell.Flag || arg.Part == shell.Value {
			continue
		}
		if !arg.Known() || len(operands) > maxKeyArgs {
			return operands, false
		}
		operands = append(operands, strings.ToLower(arg.Text))
		if arg.AliasOf != "" {
			operands = append(operands, arg.AliasOf)
		}
		nounForms(&c.Invocation, arg.Text, func(noun, name string) {
			operands = append(operands, noun, strings.ToLower(name))
		})
	}
	return operands, len(operands) <= maxKeyArgs
}

// nounForms finds the nouns in an operand such as "ns", "pods,secrets" or
// "deploy.apps/web", with the name that follows each, if any.
func nounForms(inv *shell.Invocation, operand string, found func(noun, name string)) {
	if !inv.HasNouns() {
		return
	}
	for item := range strings.SplitSeq(operand, ",") {
		kind, name, _ := strings.Cut(item, "/")
		kind, _, _ = strings.Cut(kind, ".")
		if noun, ok := inv.Noun(strings.ToLower(kind)); ok {
			found(noun, name)
		}
	}
}

// actionOf finds the verb in a pattern such as "az * delete *".
func actionOf(inv *shell.Invocation) string {
	afterStar := false
	for _, word := range inv.Operands() {
		if text := strings.ToLower(word.Text); afterStar && !strings.Contains(text, star) {
			if inv.NamesAction(text) && !inv.ActsOtherwise(text) {
				return text
			}
			break
		}
		afterStar = afterStar || word.Text == star
	}
	return ""
}

// keyOf picks the first operand among the pieces that is a literal word.
func keyOf(inv *shell.Invocation, operands []piece) Key {
	key := Key{Program: inv.Name}
	for _, p := range operands {
		if inv.IsCLI() && !p.loose && !strings.HasPrefix(p.text, "-") && !strings.ContainsAny(p.text, star+" \t\n") {
			key.Operand = strings.ToLower(p.text)
			break
		}
	}
	return key
}
