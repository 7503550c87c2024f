package shell

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
)

// This file follows file names from the command that prints them to the one that is given them,
// as in find src -name '*.go' | sort | xargs wc.

// printedShapes returns the shapes of the lines that a command prints, given the source of its words.
func (w *walker) printedShapes(c *Command, source Source) []string {
	if texts := c.output(); texts != nil {
		if !c.endsItsLine(texts) {
			// The next text, or the same one in a loop, would go on in the same word.
			return []string{hole}
		}
		return shapesOfLines(texts)
	}
	switch {
	case c.callsBody || c.Bare != c.Name || c.Unresolved != nil || c.readsFile:
	case !c.HasProgram(), c.Name == "cd" && source == Names && !slices.Contains(c.Argv(), "-"):
		return nil
	case c.Name == "pwd" && source == Names:
		return []string{c.folderShape()}
	case c.Name == "date" && source == Digits:
		return []string{dateField.ReplaceAllString(c.ownOperands()[0].Text[1:], AnyNumber)}
	case c.Delegates() && c.runs().As == asArgv:
		return w.innerShapes(c)
	case c.inputShape != "" && c.passesWordsOn():
		return []string{c.inputShape}
	case c.listsFiles():
		return []string{w.listingOf(c)}
	case source == Digits && c.inputSource != Digits:
		return []string{AnyNumber}
	case c.entry != nil && c.entry.Prints != nil && c.trusted():
		if at := slices.IndexFunc(c.entry.Prints, func(p promise) bool { return p.holds(c) }); at >= 0 {
			return c.entry.Prints[at].shapes(c)
		}
	}
	return []string{hole}
}

func (c *Command) endsItsLine(texts []Word) bool {
	if c.Bare == "printf" {
		return strings.HasSuffix(texts[0].Text, "\n")
	}
	return c.Bare != "echo" || !c.hasFlag("-n")
}

// shapes returns those of what a command prints under a promise.
func (p *promise) shapes(c *Command) (shapes []string) {
	operands := c.ownOperands()
	switch {
	case p.Is == "hashes":
		return []string{AnyNumber}
	case p.Is == "above" && len(c.Flags) == 1 && len(c.Assignments) == 0:
		// The top of a repository is taken to lie at most this far up.
		above := []string{".", "..", "../..", "../../..", "../../../..", "/"}
		return []string{c.folderShape() + ThenFrom + oneOfShapes(above)}
	case p.Part == "" || len(operands) != 1 || c.hasFlag("--zero", "--no-newline"):
		return []string{hole}
	}
	for _, shape := range operands[0].Shapes() {
		folder, name, isPath := cutLast(strings.TrimRight(shape, "/"), '/')
		switch {
		case p.Part == "whole":
			shape = c.folderShape() + ThenFrom + shape
		case !isOneName(name):
			shape = hole
		case p.Part == "name":
			shape = name
		case isPath:
			shape = cmp.Or(folder, "/")
		default:
			shape = "."
		}
		shapes = append(shapes, shape)
	}
	return shapes
}

// isOneName reports whether a shape stands for a single segment of a path.
func isOneName(shape string) bool {
	rest := strings.NewReplacer(AnyText, "a", AnyChar, "a", AnyNumber, "a").Replace(shape)
	return rest != "" && rest[0] != '~' && !HasMarks(rest) && !strings.Contains(rest, hole)
}

// joinsNames reports whether a shape has names that are printed with a NUL after each, which $(...) drops.
func (w *walker) joinsNames(shape string) bool {
	return strings.ContainsFunc(shape, func(r rune) bool {
		return r >= firstListing && w.listers[r-firstListing].hasFlag("-print0", "--print0", "--null", "--zero", "-z")
	})
}

// withoutEnd returns the shape of ${file%.txt}, or "" if it is not known.
func withoutEnd(word Word, end string) string {
	shape := word.spelledShape()
	if _, name, _ := cutLast(shape, '/'); end == ".*" && isOneName(name) {
		if _, extension, found := cutLast(name, '.'); found && !HasMarks(extension) {
			end = "." + extension
		}
	}
	if rest, found := strings.CutSuffix(shape, end); found && !strings.ContainsAny(end, `*?[\`+hole) {
		return rest
	}
	return ""
}

var dateField = regexp.MustCompile(`%.`)

func (w *walker) innerShapes(wrapper *Command) (shapes []string) {
	for _, c := range w.commands[min(wrapper.Index+1, len(w.commands)):] {
		if w.spend(1) && c.Wrapper == wrapper && c.Certainty == wrapper.Certainty {
			shapes = append(shapes, w.printedShapes(c, Computed)...)
		}
	}
	return shapes
}

// shapesOfLines takes the texts that echo prints, or a here-string gives.
func shapesOfLines(texts []Word) (shapes []string) {
	const longest = 4096
	for _, text := range texts {
		shape := text.spelledShape()
		if len(shape) > longest || strings.ContainsAny(shape, `'"\*?[`+hole) ||
			!text.Known() && strings.ContainsAny(shape, " \t\n") {
			return []string{hole}
		}
		for line := range strings.Lines(shape) {
			if words := strings.Fields(line); len(words) > 1 {
				shapes = append(append(shapes, words...), strings.TrimSpace(line))
			} else {
				shapes = append(shapes, words...)
			}
		}
	}
	return shapes
}

// inputShape returns the shape of the lines on standard input, or "" if nothing is known of them.
func (w *walker) inputShape() string {
	if w.stdinReplaced || w.stdin.isShared && w.inputCut {
		return ""
	}
	return w.stdin.shape
}

// knownShape joins the shapes of some lines, or returns "" if one is not known.
func knownShape(shapes []string) string {
	if shape := oneOfShapes(shapes); len(shapes) > 0 && shape != hole {
		return shape
	}
	return ""
}

// passesWordsOn reports whether a filter prints only whole words of its input.
func (c *Command) passesWordsOn() bool {
	passes := func(p promise) bool { return p.Is == "input" && p.holds(c) }
	// Inside $(...), tr could run the names together.
	return c.trusted() && !c.hasFlag("--bytes") && (c.Name != "tr" || !c.Captured) &&
		c.readsOnlyInput() && slices.ContainsFunc(c.entry.Prints, passes)
}

func (c *Command) listing() Listing {
	if s := c.chooseSynopsis(); s != nil && c.Bare == c.Name && c.AllFlagsListed() && !c.MayHideRiskyFlag() {
		return s.Lists
	}
	return ""
}

func (c *Command) listsFiles() bool { return isOneOf(c.listing(), ListsPaths, ListsNames) }

// PrintsNoLines reports whether a search prints only the names of files, or numbers.
func (c *Command) PrintsNoLines() bool { return c.listsFiles() || c.has(counts) }

// KeepsLines reports whether a filter prints some lines of its input as they are, or only counts them.
func (c *Command) KeepsLines() bool { return c.Free && (c.listing() == ListsLines || c.printsNumber()) }
