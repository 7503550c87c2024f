package policy

import (
	"slices"
	"strings"

	"pdp/internal/lazy"
	"pdp/internal/pattern"
	"pdp/internal/shell"
	"pdp/internal/sqltext"
)

// subjectOf finds what a call acts on, by the kind of its tool.
func (j *judgement) subjectOf(programs *shell.Table, input node) subject {
	tool, reads := j.tool, j.tool.Nature == Reads
	if tool.Kind == KindNone {
		return &argumentSubject{items: []argument{&fieldsArgument{input: input}}, reads: reads}
	}
	values, _ := input.find(make([]*node, 0, 1), tool.Argument)
	for _, name := range tool.otherArguments {
		values, _ = input.find(values, name)
	}
	texts, wellTyped := make([]string, 0, 1), len(values) > 0
	for i := 0; i < len(values) && wellTyped; i++ {
		texts, wellTyped = values[i].strings(texts)
	}
	if tool.dialect == search && (wellTyped || len(values) == 0) {
		texts, wellTyped = searched(texts, &input), true
	}
	if wellTyped && len(texts) > 0 && tool.Kind == KindShell && len(values) == 1 {
		return j.scriptOf(programs, texts)
	}
	s := &argumentSubject{reads: reads}
	switch {
	case !wellTyped || len(texts) == 0:
	case tool.Kind == KindText && len(values) == 1 && values[0].kind == '"':
		s.items = textArguments(texts[0], tool.dialect)
	case tool.Kind == KindPath:
		s.items = fileArguments(texts, tool.dialect, j.call.Cwd)
	case tool.Kind == KindURL:
		s.items = addressArguments(texts, tool.dialect)
	}
	if len(s.items) == 0 {
		s.items = []argument{missingArgument{tool}}
		s.reads = reads && tool.Kind != KindShell && tool.dialect != sql
	}
	return s
}

// searched returns the folders of a search, and its filter of files as a name in the first.
func searched(folders []string, input *node) []string {
	if len(folders) == 0 {
		folders = []string{"."}
	}
	paths := slices.Clone(folders)
	for _, field := range [...]string{"glob", "include", "include_pattern"} {
		if filters, _ := input.find(nil, field); len(filters) > 0 && filters[0].text != "" {
			paths = append(paths, folders[0]+"/"+filters[0].text)
		}
	}
	return paths
}

// An argument is one part of a call to a tool that is not a shell.
type argument interface {
	String() string
	match(patterns otherKinds) pattern.Outcome
	covered(patterns otherKinds) bool
}

type argumentSubject struct {
	items []argument
	reads bool
}

func (s *argumentSubject) parts(parts []part) []part {
	for _, item := range s.items {
		reads := s.reads
		if text, ok := item.(*textArgument); ok && text.mayWrite {
			reads = false
		}
		parts = append(parts, part{reads: reads, toolReads: reads})
	}
	return parts
}

func (s *argumentSubject) text(part int) string { return shell.Shorten(s.items[part].String()) }

func (s *argumentSubject) doubt(part int) (reason, remedy string) {
	switch item := s.items[part].(type) {
	case missingArgument:
		return "the input has no usable `" + item.tool.Argument + "`", "send that field once, as text"
	case fileArgument:
		return "`" + s.text(part) + "` is relative to an unknown folder", "give the absolute path"
	}
	return "the host of `" + s.text(part) + "` is unclear", "write the URL in its plain form"
}

func (s *argumentSubject) match(j *judgement, list *ruleList, found func(hit)) {
	for _, r := range j.forTool(new(candidates), &list.withArgument) {
		for i, item := range s.items {
			if outcome := item.match(r.others()); outcome != pattern.No {
				found(hit{r, i, outcome})
			}
		}
	}
}

func (s *argumentSubject) cover(j *judgement, list *ruleList, mark func(*rule, int)) {
	for _, r := range j.forTool(new(candidates), &list.withArgument) {
		for i, item := range s.items {
			if item.covered(r.others()) {
				mark(r, i)
			}
		}
	}
}

// A missingArgument could have been anything.
type missingArgument struct{ tool *Tool }

func (missingArgument) String() string                   { return "" }
func (missingArgument) match(otherKinds) pattern.Outcome { return pattern.Possible }
func (missingArgument) covered(otherKinds) bool          { return false }

// A textArgument is a program, or one SQL statement.
type textArgument struct {
	text string
	// forms are the spellings that a deny is tried on, folded on first use.
	forms  []string
	folded []pattern.Folded
	// unclear marks SQL whose statements could not be told apart.
	unclear, mayWrite bool
}

func textArguments(text string, d dialect) []argument {
	if d != sql {
		return []argument{&textArgument{text: text, forms: []string{text}}}
	}
	statements, ok := sqltext.Split(text)
	whole := &textArgument{text: text, forms: []string{text}, unclear: !ok, mayWrite: !ok}
	if !ok || len(statements) == 0 {
		whole.forms = append(whole.forms, strings.Split(text, ";")...)
		return []argument{whole}
	}
	items := make([]argument, len(statements))
	for i, statement := range statements {
		item := &textArgument{text: statement.Text, forms: []string{statement.Text}, mayWrite: !statement.Reads}
		if i == 0 {
			item.forms = append(item.forms, text)
		}
		items[i] = item
	}
	return items
}

func (a *textArgument) String() string { return a.text }

func (a *textArgument) match(patterns otherKinds) pattern.Outcome {
	for _, form := range a.forms[len(a.folded):] {
		a.folded = append(a.folded, pattern.Fold(form))
	}
	return matchAny(a.folded, patterns.text)
}

func (a *textArgument) covered(patterns otherKinds) bool {
	return !a.unclear && patterns.text.Covers(a.text)
}

func matchAny(texts []pattern.Folded, p *pattern.Text) pattern.Outcome {
	if slices.ContainsFunc(texts, p.Match) {
		return pattern.Yes
	}
	return pattern.No
}

type fileArgument struct{ pattern.File }

// patchedFile finds the files in the patch of apply_patch.
var patchedFile = lazy.Regexp(`(?m)^[ \t]*\*\*\* (?:(?:Add|Update|Delete) File|Move to):(.*)$`)

func fileArguments(texts []string, d dialect, cwd string) (items []argument) {
	for _, text := range texts {
		if d != patch {
			items = append(items, fileArgument{pattern.NewFile(text, cwd)})
			continue
		}
		for _, header := range patchedFile().FindAllStringSubmatch(text, -1) {
			items = append(items, fileArgument{pattern.NewFile(strings.TrimSpace(header[1]), cwd)})
		}
	}
	return items
}

func (a fileArgument) match(patterns otherKinds) pattern.Outcome { return patterns.path.Match(a.File) }
func (a fileArgument) covered(patterns otherKinds) bool          { return patterns.path.Covers(a.File) }

type addressArgument struct{ pattern.Address }

var mentionedURL = lazy.Regexp(`(?i)\b[a-z][a-z0-9+]*://\S*[^\s.,;:!?)'"]`)

func addressArguments(texts []string, d dialect) (items []argument) {
	for _, text := range texts {
		urls := []string{text}
		if d == prose {
			urls = mentionedURL().FindAllString(text, -1)
		}
		for _, url := range urls {
			items = append(items, addressArgument{pattern.NewAddress(url)})
		}
	}
	return items
}

func (a addressArgument) match(patterns otherKinds) pattern.Outcome {
	return patterns.url.Match(a.Address)
}
func (a addressArgument) covered(patterns otherKinds) bool { return patterns.url.Covers(a.Address) }

// A fieldsArgument is the whole input of a tool with no argument kind.
type fieldsArgument struct {
	input node
	// folded caches the folded values of each field asked for; "" is the whole input.
	folded map[string][]pattern.Folded
}

func (*fieldsArgument) String() string { return "" }

func (a *fieldsArgument) match(patterns otherKinds) pattern.Outcome {
	field := patterns.fields.Field
	texts, cached := a.folded[field]
	if !cached {
		values := []*node{&a.input}
		if field != "" {
			values, _ = a.input.find(nil, field)
		}
		for _, value := range values {
			for _, leaf := range value.leaves(nil) {
				if field != "" || leaf.kind == '"' {
					texts = append(texts, pattern.Fold(leaf.text))
				}
			}
		}
		if a.folded == nil {
			a.folded = map[string][]pattern.Folded{}
		}
		a.folded[field] = texts
	}
	return matchAny(texts, patterns.fields)
}

func (a *fieldsArgument) covered(patterns otherKinds) bool {
	if patterns.fields.Field == "" {
		return false
	}
	values, complete := a.input.find(nil, patterns.fields.Field)
	for _, value := range values {
		elements := []node{*value}
		if value.kind == '[' {
			elements = value.children
		}
		complete = complete && len(elements) > 0 && !slices.ContainsFunc(elements, func(element node) bool {
			return element.kind == '{' || element.kind == '[' || element.kind == 'n' || !patterns.fields.Covers(element.text)
		})
	}
	return complete
}
