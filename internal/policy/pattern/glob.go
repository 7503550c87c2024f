package pattern

import (
	"slices"
	"strings"
)

// A textGlob is the literal pieces between a glob's wildcards. Matching takes
// the leftmost place for each piece, and so stays linear in the text.
type textGlob []string

func newGlob(text string) textGlob {
	for strings.Contains(text, star+star) {
		text = strings.ReplaceAll(text, star+star, star)
	}
	return strings.Split(text, star)
}

func (g textGlob) match(text string) bool {
	if len(g) == 1 {
		return text == g[0]
	}
	text, ok := strings.CutPrefix(text, g[0])
	for i := 1; ok && i < len(g)-1; i++ {
		_, text, ok = strings.Cut(text, g[i])
	}
	return ok && strings.HasSuffix(text, g[len(g)-1])
}

// mayMatch reports whether filling the holes of a text could make it match.
func (g textGlob) mayMatch(text string) bool {
	other := newGlob(text)
	if len(g) == 1 {
		return other.match(g[0])
	}
	if len(other) == 1 {
		return g.match(text)
	}
	// With a wildcard on each side, only the two ends can disagree.
	last, otherLast := g[len(g)-1], other[len(other)-1]
	return (strings.HasPrefix(g[0], other[0]) || strings.HasPrefix(other[0], g[0])) &&
		(strings.HasSuffix(last, otherLast) || strings.HasSuffix(otherLast, last))
}

// globs are the readings of one glob.
type globs []textGlob

// textGlobs lets a final " *" or ":*" match nothing too.
func textGlobs(argument string) globs {
	all := globs{newGlob(readStars(argument))}
	if prefix, ok := strings.CutSuffix(prefixForm(argument), " *"); ok {
		all = append(all, newGlob(readStars(prefix)), newGlob(readStars(prefix)+" "+star))
	}
	return all
}

func (all globs) match(text string) bool {
	return slices.ContainsFunc(all, func(g textGlob) bool { return g.match(text) })
}

// fold drops the differences of letter case and white space.
func fold(text string) string {
	var b strings.Builder
	for field := range strings.FieldsSeq(text) {
		if b.Len() > 0 {
			b.WriteByte(' ')
		}
		b.WriteString(field)
	}
	return strings.ToLower(b.String())
}
