package policy

import (
	"regexp"
	"slices"
	"strings"

	"pdp/internal/policy/pattern"
	"pdp/internal/policy/shell"
)

// subjectOf finds what a call acts on, by the kind of its tool.
func (j *judgement) subjectOf(programs *shell.Table, input *toolInput) subject {
	tool, reads := j.tool, j.tool.Nature == Reads
	if tool.Kind == KindNone {
		return &argumentSubject{items: []argument{&j.fields}, reads: reads}
	}
	values := input.find(nil, tool.Argument)
	for _, name := range tool.otherArguments {
		values = input.find(values, name)
	}
	if len(values) == 0 && tool.socket != "" {
		values = input.find(nil, tool.socket)
		if items := addressArguments(input, values, plain); len(items) > 0 {
			return &argumentSubject{items: items}
		}
		values = nil
	}
	texts, wellTyped := make([]string, 0, 1), len(values) > 0
	for i := 0; i < len(values) && wellTyped; i++ {
		texts, wellTyped = input.strings(texts, values[i])
	}
	if tool.dialect == search && (wellTyped || len(values) == 0) {
		texts, wellTyped = searched(texts, input), true
	}
	if wellTyped && len(texts) > 0 && tool.Kind == KindShell && len(values) == 1 {
		return j.scriptOf(programs, texts, input)
	}
	s := &argumentSubject{reads: reads}
	switch {
	case !wellTyped || len(texts) == 0:
	case (tool.Kind == KindText || tool.Kind == KindSQL) && len(values) == 1 && values[0].kind == '"':
		s.items = textArguments(texts[0], tool, j.work)
	case tool.Kind == KindPath:
		s.items = j.fileArguments(texts, input)
	case tool.Kind == KindURL:
		s.items = addressArguments(input, values, tool.dialect)
	}
	if len(s.items) == 0 {
		s.items = []argument{missingArgument{tool}}
		s.reads = reads && tool.Kind != KindShell && tool.Kind != KindSQL
	}
	return s
}

// searched returns the folders of a search, and its filter of files as a name in the first.
func searched(folders []string, input *toolInput) []string {
	if len(folders) == 0 {
		folders = []string{"."}
	}
	if len(folders[0]) > pattern.MaxPath {
		return folders
	}
	paths := slices.Clone(folders)
	for _, field := range [...]string{"glob", "include", "include_pattern"} {
		filter, _ := input.member(field)
		for _, name := range namesIn(filter) {
			paths = append(paths, folders[0]+"/"+name)
		}
	}
	return paths
}

// oneFilter is one of the globs in a filter such as "*.go, *.{pem,key}", in parts around its braces.
var oneFilter = regexp.MustCompile(`([^\s,{]*)(?:\{([^{}]*)\}([^\s,]*))?`)

// namesIn returns the names that a filter spells out: for ".env*", that text and ".env".
func namesIn(filter string) (names []string) {
	const longest = 1024
	if filter == "" || strings.HasPrefix(filter, "!") && !strings.ContainsAny(filter, " ,") {
		return nil
	}
	if names = []string{filter}; len(filter) > longest {
		return names
	}
	for _, parts := range oneFilter.FindAllStringSubmatch(filter, -1) {
		for choice := range strings.SplitSeq(parts[2], ",") {
			name := strings.ReplaceAll(parts[1]+choice+parts[3], "*", "")
			if strings.Trim(name, "./") != "" && !slices.Contains(names, name) {
				names = append(names, name)
			}
		}
	}
	return names
}

// An argument is one part of a call to a tool that is not a shell.
type argument interface {
	String() string
	// cost is the work of trying one pattern.
	cost() int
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
		return "`" + s.text(part) + "` may lead to more than one file", "give the absolute path, spelled out in full"
	case *textArgument:
		return "databases would read `" + s.text(part) + "` in different ways", "write it with plain quotes and comments"
	}
	return "clients would read `" + s.text(part) + "` in different ways", "write the URL in its plain form"
}

func (s *argumentSubject) match(j *judgement, list *ruleList, found func(hit)) {
	for _, r := range j.forTool(new(candidates), &list.withArgument) {
		for i, item := range s.items {
			if !j.work.spend(item.cost()) {
				return
			}
			if outcome := item.match(r.others()); outcome != pattern.No {
				found(hit{r, i, outcome})
			}
		}
	}
}

func (s *argumentSubject) cover(j *judgement, list *ruleList, mark func(*rule, int)) {
	for _, r := range j.forTool(new(candidates), &list.withArgument) {
		for i, item := range s.items {
			if j.work.spend(item.cost()) && item.covered(r.others()) {
				mark(r, i)
			}
		}
	}
}
