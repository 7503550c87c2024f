package effect

import (
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"pdp/internal/policy/pattern"
	"pdp/internal/policy/shell"
)

// A findExpression reads the tests of find for what they say about the files that it acts on.
// In find . -path ./vendor -prune -o -name '*.go' -print those are outside vendor, and end in .go.
type findExpression struct {
	c *shell.Command
	// at is the next argument, and flags are those from there on.
	at    int
	flags []shell.FlagUse
	// acted holds the limits under which each action is reached.
	acted []walkLimits
	depth int
	// unclear is set if the expression is not understood.
	unclear bool
}

func findLimits(c *shell.Command) walkLimits {
	mayBeTest := func(arg shell.Arg) bool { return arg.AsFlag.Has(shell.Computed) }
	if !c.AllFlagsListed() || slices.ContainsFunc(c.Args, mayBeTest) || len(c.Args) > 8*maxLimits {
		return walkLimits{}
	}
	e := findExpression{c: c, flags: c.Flags}
	if whole := e.alternatives(walkLimits{}); e.acted == nil {
		e.acted = []walkLimits{whole}
	}
	if e.unclear || e.at < len(c.Args) {
		return walkLimits{}
	}
	limits := e.acted[0]
	for _, other := range e.acted[1:] {
		limits = either(limits, other)
	}
	limits.filtersFolder = true
	limits.shallow = isDepth(c, "-maxdepth", func(depth int) bool { return depth <= 1 })
	limits.onlyBelow = limits.onlyBelow || isDepth(c, "-mindepth", func(depth int) bool { return depth > 0 })
	return limits
}

func isDepth(c *shell.Command, flag string, fits func(int) bool) bool {
	values := c.Values(flag)
	if len(values) != 1 {
		return false
	}
	depth, err := strconv.Atoi(values[0].Text)
	return err == nil && fits(depth)
}

// either returns the limits that hold for the files of both.
func either(a, b walkLimits) walkLimits {
	both := walkLimits{onlyBelow: a.onlyBelow && b.onlyBelow}
	if a.names != nil && b.names != nil {
		both.names = slices.Compact(slices.Sorted(slices.Values(slices.Concat(a.names, b.names))))
	}
	for _, skip := range a.skips {
		if slices.Contains(b.skips, skip) {
			both.skips = append(both.skips, skip)
		}
	}
	return both
}

// take consumes the next argument if it is one of the words.
func (e *findExpression) take(words ...string) bool {
	found := e.at < len(e.c.Args) && slices.Contains(words, e.c.Args[e.at].Text)
	if found {
		if e.at++; len(e.flags) > 0 && e.flags[0].At < e.at {
			e.flags = e.flags[1:]
		}
	}
	return found
}

// alternatives reads tests that -o joins, given the limits that hold before them. It returns those that
// hold if they are true.
func (e *findExpression) alternatives(given walkLimits) walkLimits {
	result, pruned := e.conjunction(given)
	for e.take("-o", "-or") {
		given.skips = slices.Concat(given.skips, pruned)
		var other walkLimits
		other, pruned = e.conjunction(given)
		result = either(result, other)
	}
	return result
}

// conjunction reads tests that must all hold. If they are only a name and -prune, it returns that as a skip.
func (e *findExpression) conjunction(limits walkLimits) (_ walkLimits, pruned []pattern.Skip) {
	var tests []*shell.FlagUse
	for e.at < len(e.c.Args) && !slices.Contains([]string{"-o", "-or", ")"}, e.c.Args[e.at].Text) && !e.unclear {
		negated := e.take("!", "-not")
		switch {
		case e.take("-a", "-and"):
		case e.take("("):
			e.depth++
			if inner := e.alternatives(limits); !negated {
				limits = inner
			}
			e.unclear, tests = e.unclear || !e.take(")") || e.depth > maxLimits, append(tests, nil)
		case len(e.flags) > 0 && e.flags[0].At == e.at:
			test := &e.flags[0]
			e.at, e.flags = test.End, e.flags[1:]
			if limits = e.after(test, negated, limits); negated {
				test = nil
			}
			tests = append(tests, test)
		default:
			// Only the folders to start from are no tests, and they come first.
			e.unclear = e.unclear || negated || len(tests) > 0 && slices.ContainsFunc(tests, isNoOption) ||
				e.c.Args[e.at].Text == ","
			e.at++
		}
	}
	if tests = slices.DeleteFunc(tests, func(test *shell.FlagUse) bool { return !isNoOption(test) }); len(tests) == 2 &&
		tests[0] != nil && tests[1] != nil && tests[1].Is("-prune") && !e.walksDepthFirst() {
		pruned = skipOf(tests[0], true)
	}
	return limits, pruned
}

// isNoOption is false for a flag such as -L or -maxdepth, which is true of every file.
func isNoOption(test *shell.FlagUse) bool {
	return test == nil || !slices.ContainsFunc([]string{"-H", "-L", "-P", "-maxdepth", "-mindepth", "-xdev"}, test.Is)
}

// walksDepthFirst reports whether -prune comes too late to keep find out of a folder.
func (e *findExpression) walksDepthFirst() bool {
	return slices.ContainsFunc(e.c.Flags, func(use shell.FlagUse) bool { return use.Is("-depth") || use.Is("-delete") })
}

// after returns the limits that hold once a test is true.
func (e *findExpression) after(test *shell.FlagUse, negated bool, limits walkLimits) walkLimits {
	isName, isPath := test.Is("-name") || test.Is("-iname"), test.Is("-path") || test.Is("-ipath")
	switch {
	case test.TakesList(), test.Is("-delete"), strings.Contains(test.Name, "print"), strings.HasSuffix(test.Name, "ls"):
		e.acted = append(e.acted, limits)
	case len(test.Values) != 1:
	case negated:
		limits.skips = slices.Concat(limits.skips, skipOf(test, false))
	case test.Is("-type") && test.Values[0].Text == "f":
		// The folder itself would only count if it were a file, which a rule on it still meets as the walk's start.
		limits.onlyBelow = !slices.ContainsFunc(e.c.Operands(), mayBeFile)
	case (isName || isPath) && len(test.Values[0].Shapes()) == 1:
		glob := test.Values[0].Shapes()[0]
		if star := strings.LastIndexAny(glob, "*?]"+shell.AnyText); isPath && star > strings.LastIndexByte(glob, '/') {
			// Here a wildcard crosses folders, so only the end of the name is known.
			_, size := utf8.DecodeRuneInString(glob[star:])
			glob = "*" + glob[star+size:]
		}
		if name := ownWildcards(baseName(glob), shell.AnyName); !strings.Contains(name, hole) && !isListed(name) &&
			(limits.names == nil || !strings.ContainsAny(name, shell.AnyName)) {
			limits.names = []string{name}
		}
	}
	return limits
}

// mayBeFile is false for a start such as "." or "src/", which is surely a folder.
func mayBeFile(start shell.Word) bool {
	return !slices.Contains([]string{"(", ")", "!"}, start.Text) &&
		!strings.HasSuffix(start.Text, "/") && baseName(start.Text) != "."
}

// isListed reports whether a name has a mark that is no wildcard, such as one for another command's output.
func isListed(name string) bool {
	return shell.HasMarks(strings.NewReplacer(shell.AnyName, "", shell.AnyChar, "", shell.AnyNumber, "").Replace(name))
}

// skipOf returns what a test leaves out if it is negated, or if -prune follows it.
func skipOf(test *shell.FlagUse, prunes bool) []pattern.Skip {
	if len(test.Values) != 1 || !test.Values[0].Known() {
		return nil
	}
	var limits walkLimits
	glob := test.Values[0].Text
	folder, hasContents := strings.CutSuffix(glob, "/*")
	name, atAnyDepth := strings.CutPrefix(folder, "*/")
	switch {
	case test.Is("-name") && prunes:
		limits.skip(glob, shell.SkipsFile|shell.SkipsFolder)
	case test.Is("-name"):
		limits.skip(glob, shell.SkipsFile)
	case !test.Is("-path") || !hasContents && !prunes:
	case atAnyDepth && !strings.Contains(name, "/"):
		limits.skip(name, shell.SkipsFolder)
	default:
		limits.skip(folder, shell.SkipsPath)
	}
	return limits.skips
}
