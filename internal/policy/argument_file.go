package policy

import (
	"net/url"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"pdp/internal/policy/effect"
	"pdp/internal/policy/pattern"
	"pdp/internal/policy/shell"
)

// A fileArgument is a path. A deny matches if it matches any reading, and an allow must cover all.
type fileArgument struct {
	readings []pattern.File
	// suffix is the path as sent, if the runtime may search for a file whose path ends so.
	suffix string
	// relatives are the readings that the tool may start from a folder of its own, as origin says.
	relatives []pattern.Relative
	origin    effect.Origin
	// uses say what the tool does with each reading.
	uses []effect.ToolPath
}

func (a fileArgument) effects(finder *effect.Finder) effect.Set {
	set := effect.Set{Complete: true}
	for _, use := range a.uses {
		finder.AddPath(&set, use)
	}
	return set
}

func (a fileArgument) String() string {
	return strings.ReplaceAll(a.readings[0].String(), string(shell.Hole), "*")
}

func (fileArgument) mayWrite() bool { return false }

func (fileArgument) doubt(text string) (reason, remedy string) {
	return text + " may lead to more than one file", "give the absolute path, spelled out in full"
}

func (a fileArgument) cost() int {
	return (len(a.readings) + 4*len(a.relatives)) * (4*costOfMatch + 4*len(a.readings[0].String()))
}

func (a fileArgument) match(patterns argumentPatterns) pattern.Outcome {
	outcome := pattern.No
	if a.suffix != "" && patterns.path.EndsLike(strings.TrimLeft(a.suffix, `@/\`)) {
		outcome = pattern.Possible
	}
	if slices.ContainsFunc(a.relatives, func(r pattern.Relative) bool { return r.MayLeadTo(patterns.path) }) {
		outcome = pattern.Possible
	}
	for _, file := range a.readings {
		outcome = max(outcome, patterns.path.Match(&file))
	}
	return outcome
}

func (a fileArgument) covered(patterns argumentPatterns) bool {
	if a.origin == effect.AnyFolder && len(a.relatives) > 0 {
		return false
	}
	return !slices.ContainsFunc(a.readings, func(file pattern.File) bool { return !patterns.path.Covers(file) })
}

var (
	// wildcards reach from the first special character of a glob to the last.
	wildcards = regexp.MustCompile(`(?s)[*?](?:.*[*?\]})])?|(?:[\[{]|[+@!]\().*[*?\]})]`)
	// direct starts a path that no search by suffix can find.
	direct = regexp.MustCompile(`^(?:/|[A-Za-z]:[/\\]|\\\\|\.\.?[/\\]|~/)`)
)

// fileArguments takes the paths that the call gives, and after them those that a search's filter spells out.
func (j *judgement) fileArguments(names []string, given int, input *toolInput) (items []argument) {
	kinds := slices.Repeat([]effect.Kind{j.tool.kindOfEffect()}, given)
	if j.tool.dialect == patch {
		names, kinds = effect.PatchedFiles(strings.Join(names, "\n"))
	}
	at := pattern.NewFolders(j.call.Cwd, j.call.Home)
	for i, name := range names {
		if !j.work.Admit(i+1) || !j.work.Spend(costOfPathByte*(min(len(name), pattern.MaxPath)+len(j.call.Cwd))) {
			break
		}
		item := fileArgument{origin: j.origin()}
		readings := []string{pattern.Anywhere}
		if len(name) <= pattern.MaxPath {
			readings = readingsOf(name, j.tool.decodes)
			if j.searchesFor(name, input) {
				item.suffix = name
			}
		}
		for _, reading := range readings {
			if i < len(kinds) {
				item.uses = append(item.uses, j.usesOf(reading, kinds[i], item.suffix, input)...)
			}
			if j.tool.dialect == fileGlobs {
				reading = wildcards.ReplaceAllLiteralString(reading, string(shell.Hole))
			}
			item.readings = append(item.readings, at.File(reading))
			if item.origin == effect.WorkingFolder {
				continue
			}
			if relative := pattern.NewRelative(reading); relative.IsGiven() {
				item.relatives = append(item.relatives, relative)
			}
		}
		items = append(items, item)
	}
	return items
}

// usesOf says what the tool does with a path.
func (j *judgement) usesOf(name string, kind effect.Kind, suffix string, input *toolInput) []effect.ToolPath {
	use := effect.ToolPath{
		Name: name, IsGlob: j.tool.dialect == fileGlobs,
		IsTree: j.tool.does == searches || j.tool.does == deletes || j.tool.dialect == fileGlobs,
		Effect: effect.Effect{Kind: kind, IsSearch: j.tool.does == searches, Suffix: strings.TrimLeft(suffix, `@/\`)},
	}
	if use.Effect.IsSearch {
		use.Filter = filterOf(input)
	}
	if kind != effect.Edits && (j.tool.does != edits || kind != effect.Writes) {
		return []effect.ToolPath{use}
	}
	// An edit succeeds or fails by what is in the file, and its result may show that.
	read := use
	use.Effect.Kind, read.Effect.Kind, read.Effect.IsIncidental = effect.Writes, effect.Reads, true
	return []effect.ToolPath{use, read}
}

func filterFields() []string { return []string{"glob", "include", "include_pattern"} }

func filterOf(input *toolInput) (filter string) {
	for _, field := range filterFields() {
		if text, _ := input.member(field); text != "" {
			filter += text + " "
		}
	}
	return filter
}

// searchesFor reports whether the runtime may look for a file by this suffix. It does not when it creates one.
func (j *judgement) searchesFor(name string, input *toolInput) bool {
	if j.tool.dialect != suffix || direct.MatchString(name) {
		return false
	}
	old, given := input.member("old_string")
	return !given || old != ""
}

// pinPath puts "./" before a path for which the runtime would search, so that the file that was
// judged is the one that is changed. It leaves the call alone if no rule is about the tool's paths.
func (j *judgement) pinPath(input *toolInput) error {
	if j.tool.dialect != suffix {
		return nil
	}
	name, given := input.member(j.tool.Argument)
	lists := append(j.allowLists(), j.global().ask, j.global().confirm, j.global().deny)
	if !given || !j.searchesFor(name, input) || !slices.ContainsFunc(lists, j.hasArgumentRule) {
		return nil
	}
	pinned, err := json.Marshal("./" + name)
	if err != nil {
		return err
	}
	return j.force(map[string]jsontext.Value{j.tool.Argument: pinned})
}

func (j *judgement) hasArgumentRule(list *ruleList) bool {
	return list != nil &&
		(len(j.forTool(&list.withArgument)) > 0 || slices.ContainsFunc(list.onEffects, j.holdsForEffects))
}

// readingsOf returns each path that a runtime may take a name for. The first is the name with no NUL in it.
func readingsOf(name string, decodes bool) []string {
	readings := []string{strings.ReplaceAll(name, "\x00", "")}
	add := func(reading string) {
		if !slices.Contains(readings, reading) {
			readings = append(readings, reading)
		}
	}
	also := func(read func(name string) string) {
		for _, name := range readings {
			add(read(name))
		}
	}
	beforeNUL, _, _ := strings.Cut(name, "\x00")
	add(beforeNUL)
	also(func(name string) string { return strings.TrimFunc(name, effect.IsSpace) })
	also(fromFileURL)
	also(withPlainTilde)
	if decodes {
		also(withoutMention)
		// Gemini CLI decodes a path each time that it resolves it.
		const resolutions = 3
		for range resolutions {
			also(decoded)
		}
	}
	return readings
}

func fromFileURL(name string) string {
	if len(name) < len("file:") || !strings.EqualFold(name[:len("file:")], "file:") {
		return name
	}
	u, err := url.Parse(strings.ReplaceAll(name, `\`, "/"))
	if err != nil {
		return pattern.Unescape(name[len("file:"):])
	}
	return u.Path + u.Opaque
}

// withPlainTilde reads "~/../a" as a runtime does to which "~" is a folder's name like any other.
func withPlainTilde(name string) string {
	if !strings.HasPrefix(name, "~") {
		return name
	}
	if plain := path.Clean(strings.ReplaceAll(name, `\`, "/")); !strings.HasPrefix(plain, "~") {
		return plain
	}
	return name
}

// withoutMention reads "@a" and "@/a" as "./a".
func withoutMention(name string) string {
	rest, mentioned := strings.CutPrefix(name, "@")
	if !mentioned {
		return name
	}
	if rest = strings.TrimLeft(rest, `/\`); strings.HasPrefix(rest, "~") {
		return "./" + rest
	}
	return rest
}

// decoded undoes percent escapes after the path is resolved, so that a relative path stays relative.
func decoded(name string) string {
	cleaned := path.Clean(name)
	switch plain := pattern.Unescape(cleaned); {
	case plain == cleaned:
		return name
	case direct.MatchString(cleaned):
		return plain
	default:
		return "./" + plain
	}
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
	for _, field := range filterFields() {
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
