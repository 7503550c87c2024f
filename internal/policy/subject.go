package policy

import (
	"pdp/internal/policy/effect"
	"pdp/internal/policy/shell"
)

// A subject is what a call acts on, in parts that rules judge one by one:
// the commands of a script, the statements of a query, or the files of a patch.
type subject interface {
	parts() []part
	// text spells a part for a verdict.
	text(part int) string
	// doubt says what is unknown about a part, and what would resolve it.
	doubt(part int) (reason, remedy string)
	// match tries the argument patterns of a deny, confirm or ask list.
	match(j *judgement, list *ruleList, found func(hit))
	// cover tries those of an allow list.
	cover(j *judgement, list *ruleList, mark func(r *rule, part int))
	// effects returns a set for each part.
	effects(finder *effect.Finder) []effect.Set
}

type part struct {
	// command is set for a part of a script.
	command *shell.Command
	// free parts, such as cd, need no allow rule.
	free bool
	// incidental parts are guesses and transparent wrappers, which stand or fall with other parts.
	incidental bool
	// reads is set if the part is known to change nothing, and toolReads if it is also what a reading tool is meant
	// for.
	reads, toolReads bool
}

func (p part) needsRule() bool { return !p.free && !p.incidental }

func (p part) mayWrite() bool { return !p.reads && !p.incidental }

// subjectOf finds what a call acts on, by the kind of its tool.
func (j *judgement) subjectOf(input *toolInput) subject {
	tool, reads := j.tool, j.tool.Nature == Reads
	if tool.Kind == KindNone {
		return &argumentSubject{[]argument{j.fields}, reads}
	}
	values := input.find(nil, tool.Argument)
	for _, name := range tool.otherArguments {
		values = input.find(values, name)
	}
	if len(values) == 0 && tool.socket != "" {
		if urls := addressArguments(input, input.find(nil, tool.socket), tool); len(urls) > 0 {
			return &argumentSubject{items: urls}
		}
	}

	texts, wellTyped := input.strings(values...)
	given := max(len(texts), 1)
	if wellTyped && tool.dialect == search {
		texts = searched(texts, input)
	}
	var items []argument
	switch {
	case len(texts) == 0:
	case tool.Kind == KindPath:
		items = j.fileArguments(texts, given, input)
	case tool.Kind == KindURL:
		items = addressArguments(input, values, tool)
	case len(values) > 1:
		// The tool may run any of them.
	case tool.Kind == KindShell:
		return j.scriptOnce(texts, input)
	case values[0].kind == '"':
		items = textArguments(texts[0], tool, j.work)
	}
	if len(items) == 0 {
		// A shell or a database is known to only read by its argument alone.
		reads = reads && tool.Kind != KindShell && tool.Kind != KindSQL
		return &argumentSubject{[]argument{missingArgument{tool}}, reads}
	}
	return &argumentSubject{items, reads}
}
