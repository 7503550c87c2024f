package pattern

import (
	"strings"

	"pdp/internal/policy/shell"
)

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
