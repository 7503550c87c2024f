package shell

import (
	"regexp"
	"slices"
	"strings"
)

// This file follows file names from the command that prints them to the one that is given them,
// as in find src -name '*.go' | sort | xargs wc.

// printedShapes returns the shapes of the lines that a command prints, given the source of its words.
func (w *walker) printedShapes(c *Command, source Source) []string {
	if texts := c.output(); texts != nil {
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
	case source == Names && slices.ContainsFunc(c.entry.Prints, func(p promise) bool { return p.Is == "hashes" }):
		return []string{AnyNumber}
	case c.Delegates() && c.runs().As == asArgv:
		return w.innerShapes(c)
	case c.inputShape != "" && c.passesWordsOn():
		return []string{c.inputShape}
	case c.listsFiles():
		return []string{w.listingOf(c)}
	case source == Digits && c.inputSource != Digits:
		return []string{AnyNumber}
	}
	return []string{hole}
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
	return c.trusted() && !c.hasFlag("--bytes") && c.readsOnlyInput() && slices.ContainsFunc(c.entry.Prints, passes)
}

func (c *Command) listing() Listing {
	if s := c.chooseSynopsis(); s != nil && c.Bare == c.Name && c.AllFlagsListed() && !c.MayHideRiskyFlag() {
		return s.Lists
	}
	return ""
}

func (c *Command) listsFiles() bool { return isOneOf(c.listing(), ListsPaths, ListsNames) }

// KeepsLines reports whether a filter prints some lines of its input as they are, or only counts them.
func (c *Command) KeepsLines() bool { return c.Free && (c.listing() == ListsLines || c.printsNumber()) }
