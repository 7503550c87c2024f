package effect

import (
	"regexp"
	"strings"

	"pdp/internal/policy/pattern"
	"pdp/internal/policy/shell"
)

// A ToolPath is a path in the input of a tool that is no shell, and what the tool does with it.
type ToolPath struct {
	// Name may have a shell.Hole.
	Name string
	// Effect has all but the Files.
	Effect Effect
	// IsGlob is set if the tool expands wildcards, and IsTree if it goes into folders.
	IsGlob, IsTree bool
	// Filter holds the globs of a search, as in "*.go, *.{md,txt}".
	Filter string
}

// oneGlob is one of the globs in a filter.
var oneGlob = regexp.MustCompile(`(?:\{[^{}]*\}|[^\s,])+`)

// AddPath adds the effects of a tool on one path.
func (f *Finder) AddPath(set *Set, p ToolPath) {
	const longestFilter = 1024
	word, limits := named{target: target{shape: shell.ShapeOfText(p.Name), acts: shell.Lists}}, walkLimits{}
	if p.IsGlob {
		word.acts |= shell.Globs
	}
	if p.IsTree {
		word.acts |= shell.Tree
	}
	if p.Filter != "" && len(p.Filter) <= longestFilter {
		var globs []named
		for _, glob := range oneGlob.FindAllString(shell.ShapeOfText(p.Filter), -1) {
			globs = append(globs, named{target: target{shape: glob, acts: shell.Filters}})
		}
		limits = walkLimitsOf(&shell.Command{}, globs)
	}
	if p.Effect.IsSearch {
		// Some tools spell names from the working folder, and others from the one that is searched.
		p.Effect.Files.Reach, p.Effect.searchedFrom = pattern.NoFurther, []string{"", word.shape}
		p.Effect.IsUnfiltered = f.FixedResult
	}
	for _, t := range f.spread(word, nil, 0, limits) {
		f.addFiles(set, p.Effect, []string{""}, t)
	}
}

// AddURL adds the effect of fetching a URL.
func (f *Finder) AddURL(set *Set, url string) {
	f.addHosts(set, []string{""}, target{shape: shell.ShapeOfText(strings.TrimSpace(url)), acts: shell.ConnectsToURL})
}

// AddGuess adds what a tool may do with a text in a field whose name says path, file or URL.
func (f *Finder) AddGuess(set *Set, kinds Kind, text string) {
	if len(text) > pattern.MaxPath {
		text = hole
		f.addFiles(set, Effect{Kind: kinds, IsGuess: true}, []string{""}, target{shape: text})
	}
	if kinds == Connects {
		text = strings.TrimPrefix(text, "//")
		if file := fileURL.FindString(text); file == "" && !strings.HasPrefix(text, "/") && text != "" {
			f.guessAtHost(set, shell.ShapeOfText(text), !strings.Contains(text, "/"))
			return
		}
		kinds = Reads
	}
	f.guessAtName(set, kinds, []string{""}, shell.ShapeOfText(text))
}

// AddCode adds the files and hosts that a program names.
func (f *Finder) AddCode(set *Set, code string) {
	if f.Depth == Guesses {
		f.guessAtCode(set, []string{""}, strings.ToValidUTF8(code, ""))
	}
}
