package shell

import (
	"slices"
	"strings"
	"unicode/utf8"
)

// A word's shape spells it as a file name. To rules on commands, "$HOME"/*.go is two holes around some text. To rules
// on files it is the home folder, a slash, a star and ".go". The marks are private-use characters, so that a shape
// can be joined, cut and cleaned like any path. A Hole in it still stands for anything at all.
const (
	// AnyText and AnyChar are the shell's * and ?, which take no slash and no leading dot.
	AnyText = "\U00100000"
	AnyChar = "\U00100001"
	// AnyName is a star in a program's filter, which takes a leading dot too.
	AnyName = "\U00100002"
	// AnyNumber is a count or a date.
	AnyNumber = "\U00100003"
	// AnyDepth is a whole segment that stands for any number of folders, even none.
	AnyDepth = "\U00100004"
	// ThenFrom follows a folder, from which the rest starts unless it is absolute.
	ThenFrom = "\U00100005"
	// HomeFolder and StartFolder are $HOME and the folder that the script starts in.
	HomeFolder  = "\U00100006"
	StartFolder = "\U00100007"

	// One of several shapes is written like {a,b}.
	openChoice  = "\U00100008"
	nextChoice  = "\U00100009"
	closeChoice = "\U0010000A"
	// mayBreak is where the shell may cut the word in two.
	mayBreak = "\U0010000B"
	// unlessChanged marks a shape that holds only if Script.trapValuesHold.
	unlessChanged = "\U0010000C"
	// firstListing and the characters after it stand for a name that a command prints.
	firstListing = '\U00100100'

	// markByte starts each mark in UTF-8.
	markByte = '\xf4'
)

// maxShapes bounds the alternatives of one word. With more it is unknown.
const maxShapes = 64

// HasMarks reports whether a shape is more than plain text and holes.
func HasMarks(shape string) bool { return strings.IndexByte(shape, markByte) >= 0 }

// ShapeOfText keeps a text from passing for marks.
func ShapeOfText(text string) string {
	if HasMarks(text) {
		return hole
	}
	return text
}

func (w Word) shaped(shape string) Word {
	w.shape = shape
	return w
}

func (w Word) spelledShape() string {
	switch {
	case w.shape != "":
		return w.shape
	case w.isNumber():
		return strings.ReplaceAll(ShapeOfText(w.Text), hole, AnyNumber)
	}
	return ShapeOfText(w.Text)
}

// isNumber reports whether the shell itself has computed the word's unknown parts as numbers.
func (w Word) isNumber() bool { return !w.Known() && !w.obtained && w.Source().Only(Digits|Arithmetic) }

func oneOfShapes(shapes []string) string {
	if slices.Contains(shapes, hole) || len(shapes) > maxShapes {
		return hole
	}
	if len(shapes) == 1 {
		return shapes[0]
	}
	return openChoice + strings.Join(shapes, nextChoice) + closeChoice
}

// holdsSeveral reports whether a shape may stand for a list of names, as that of $(find .) does.
func holdsSeveral(shape string) bool {
	return strings.ContainsFunc(shape, func(r rune) bool { return r >= firstListing }) ||
		strings.Contains(shape, nextChoice)
}

// Shapes returns each shape that an argument from this word may have.
func (w Word) Shapes() []string {
	shape := w.spelledShape()
	if w.Splits() && w.Source().Has(Computed) && strings.Contains(shape, hole) {
		// What $(cat list)/a.txt is cut into need not end in a.txt.
		return []string{hole}
	}
	return expandShape(shape)
}

func expandShape(shape string) (shapes []string) {
	if !HasMarks(shape) {
		return []string{shape}
	}
	for pending := []string{shape}; len(pending) > 0; pending = pending[1:] {
		if len(pending)+len(shapes) > maxShapes {
			return []string{hole}
		}
		before, after, found := strings.Cut(pending[0], closeChoice)
		if !found {
			shapes = append(shapes, piecesOf(before)...)
			continue
		}
		start := strings.LastIndex(before, openChoice)
		for choice := range strings.SplitSeq(before[start+len(openChoice):], nextChoice) {
			pending = append(pending, before[:start]+choice+after)
		}
	}
	slices.Sort(shapes)
	return slices.Compact(shapes)
}

// piecesOf returns the arguments that build/$(ls) may be cut into: the second name has no folder in front.
func piecesOf(shape string) (arguments []string) {
	const mostPieces = 9
	pieces := strings.Split(shape, mayBreak)
	if len(pieces) > mostPieces {
		return []string{hole}
	}
	for first := range pieces {
		for last := first; last < len(pieces); last++ {
			// The pieces at odd places are the lists, and text between two of them never stands alone.
			if first < last || first%2 == 1 || len(pieces) == 1 {
				arguments = append(arguments, strings.Join(pieces[first:last+1], ""))
			}
		}
	}
	return arguments
}

// CutListing splits a shape around its first name from a command's output, and returns that command.
func (s *Script) CutListing(shape string) (before string, lister *Command, after string) {
	if !HasMarks(shape) {
		return shape, nil, ""
	}
	if !s.trapValuesHold && strings.Contains(shape, unlessChanged) {
		return hole, nil, ""
	}
	shape = strings.ReplaceAll(shape, unlessChanged, "")
	at := strings.IndexFunc(shape, func(r rune) bool { return r >= firstListing })
	if at < 0 {
		return shape, nil, ""
	}
	mark, size := utf8.DecodeRuneInString(shape[at:])
	return shape[:at], s.listers[mark-firstListing], shape[at+size:]
}

// listingOf returns the mark for the names that a command prints. The same words get the same mark, so that
// the variables of a loop come to rest.
func (w *walker) listingOf(c *Command) string {
	const mostListers = 256
	at := slices.IndexFunc(w.listers, func(other *Command) bool {
		return w.spend(wordCost) && other.Program == c.Program && slices.Equal(other.Args, c.Args)
	})
	if at < 0 && len(w.listers) == mostListers {
		return hole
	}
	if at < 0 {
		at, w.listers = len(w.listers), append(w.listers, c)
	}
	return string(firstListing + rune(at)) //nolint:gosec // It is at most mostListers.
}
