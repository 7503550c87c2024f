package policy

import (
	"slices"
	"strings"

	"pdp/internal/policy/effect"
	"pdp/internal/policy/pattern"
	"pdp/internal/policy/sqltext"
)

// A textArgument is a program, or one SQL statement.
type textArgument struct {
	text string
	// forms are the spellings that a deny is tried on, folded on first use.
	forms  []string
	folded []pattern.Folded
	// unclear marks SQL whose statements could not be told apart.
	unclear, writes bool
	// isCode marks a program, which may name files and hosts.
	isCode bool
}

// maxSQL is the size of the largest text that is split into statements. A larger one counts as unclear.
const maxSQL = 512 << 10

func textArguments(text string, tool *Tool, work *work) []argument {
	if tool.Kind != KindSQL {
		return []argument{&textArgument{text: text, forms: []string{text}, isCode: true}}
	}
	split := sqltext.Split
	if tool.dialect == postgres {
		split = sqltext.SplitPostgres
	}
	var statements []sqltext.Statement
	ok := len(text) <= maxSQL && work.Spend(costOfSQLByte*len(text))
	if ok {
		statements, ok = split(text)
	}
	if !work.Admit(len(statements)) || !ok && !work.Admit(strings.Count(text, ";")) {
		return nil
	}
	whole := &textArgument{text: text, forms: []string{text}, unclear: !ok, writes: !ok}
	if !ok || len(statements) == 0 {
		whole.forms = append(whole.forms, strings.Split(text, ";")...)
		return []argument{whole}
	}
	items := make([]argument, len(statements))
	for i, statement := range statements {
		item := &textArgument{text: statement.Text, forms: []string{statement.Text}, writes: !statement.Reads}
		if i == 0 {
			item.forms = append(item.forms, text)
		}
		items[i] = item
	}
	return items
}

func (a *textArgument) String() string { return a.text }

func (a *textArgument) effects(finder *effect.Finder) (set effect.Set) {
	if a.isCode {
		finder.AddCode(&set, a.text)
	}
	return set
}

func (a *textArgument) mayWrite() bool { return a.writes }

func (*textArgument) doubt(text string) (reason, remedy string) {
	return "databases would read " + text + " in different ways", "write it with plain quotes and comments"
}

func (a *textArgument) cost() (cost int) {
	for _, form := range a.forms {
		cost += costOfMatch + len(form)/2
	}
	return cost
}

func (a *textArgument) match(patterns argumentPatterns) pattern.Outcome {
	for _, form := range a.forms[len(a.folded):] {
		a.folded = append(a.folded, pattern.Fold(form))
	}
	switch {
	case slices.ContainsFunc(a.folded, patterns.text.Match):
		return pattern.Yes
	case a.unclear && patterns.text.MayHideIn(a.folded[0]):
		return pattern.Possible
	}
	return pattern.No
}

func (a *textArgument) covered(patterns argumentPatterns) bool {
	return !a.unclear && patterns.text.Covers(a.text)
}
