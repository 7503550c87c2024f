package shell

import (
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// A promise is what the table vouches for in a command's output. docs/programs.md explains the keys.
type promise struct {
	Is          string                    `json:"is"`
	With        []string                  `json:"with"`
	Unless      []string                  `json:"unless"`
	Values      map[string]*regexp.Regexp `json:"values"`
	Operands    *regexp.Regexp            `json:"operands"`
	MinOperands int                       `json:"minOperands"`
	Part        string                    `json:"part"`
}

// check takes the entry that makes the promise.
func (p *promise) check(e *entry) error {
	kinds := []string{"names", "hashes", "above", "identifiers", "operands", "digits", "input", "parts", "anything"}
	if !slices.Contains(kinds, p.Is) {
		return fmt.Errorf("prints.is is %q, not one of %s", p.Is, strings.Join(kinds, ", "))
	}
	if !isOneOf(p.Part, "", "whole", "folder", "name") {
		return fmt.Errorf("prints.part is %q, not whole, folder or name", p.Part)
	}
	for _, name := range slices.Concat(p.With, p.Unless, slices.Collect(maps.Keys(p.Values))) {
		if e.flag(name) == nil {
			return fmt.Errorf("prints: %s is not a listed flag", name)
		}
	}
	return nil
}

// holds reports whether a command's arguments are among those that the promise was made for.
func (p *promise) holds(c *Command) bool {
	uses := func(name string) bool {
		return slices.ContainsFunc(c.Flags, func(use FlagUse) bool { return use.Is(name) && !c.Cancels(&use) })
	}
	flagsFit := !slices.ContainsFunc(p.Unless, uses) && (p.With == nil || slices.ContainsFunc(p.With, uses))
	if !flagsFit || !c.AllFlagsListed() || c.has(code) {
		return false
	}
	for name, allowed := range p.Values {
		if !all(textsOf(c.Values(name)), allowed.MatchString) {
			return false
		}
	}
	operands := textsOf(c.ownOperands())
	return len(operands) >= p.MinOperands && (p.Operands == nil || all(operands, p.Operands.MatchString))
}

// outputSource says what the words that a command prints may be.
func (c *Command) outputSource() Source {
	if texts := c.output(); texts != nil {
		return sourceOfText(texts...)
	}
	if !c.HasProgram() && !c.readsFile && c.Unresolved == nil {
		return Digits
	}
	mayBeAnyFlag := func(arg Arg) bool { return arg.AsFlag.Has(Computed) }
	if c.callsBody || !c.trusted() || slices.ContainsFunc(c.Args, mayBeAnyFlag) {
		return Computed
	}
	for _, p := range c.entry.Prints {
		if !p.holds(c) {
			continue
		}
		switch p.Is {
		case "names", "hashes", "above":
			return Names
		case "anything":
		case "identifiers":
			return Identifiers
		case "parts":
			if c.readsOnlyInput() && c.inputSource.Only(Identifiers|Digits) {
				return c.inputSource
			}
		case "digits":
			return Digits
		case "input":
			if c.readsOnlyInput() {
				return c.inputSource
			}
		default:
			return sourceOfOperands(c.ownOperands())
		}
	}
	return Computed
}

// readsOnlyInput reports whether a filter, or a program with a script as its one operand, names no file.
func (c *Command) readsOnlyInput() bool {
	if c.entry.Filter != nil {
		return c.Free
	}
	return atMost(1, c.ownOperands())
}

// sourceOfOperands describes output that is made of parts of the operands, as that of dirname is.
func sourceOfOperands(operands []Word) Source {
	for _, operand := range operands {
		if sourceOfText(operand).Has(Computed) || strings.ContainsAny(operand.Text, " \t\n") {
			return Computed
		}
	}
	return Spelled
}

// A printout is what is known of the words that some statements print.
type printout struct {
	source Source
	// shapes are those of its lines, as file names.
	shapes []string
}

// collect runs walk, and says what the words may be that its statements print. The shape is "" if it is not known.
func (w *walker) collect(walk func()) (source Source, shape string) {
	outer, printed := w.printedSoFar, printout{}
	w.printedSoFar = &printed
	walk()
	w.printedSoFar = outer
	return printed.source.orComputed(), knownShape(printed.shapes)
}

// notePrinted adds a statement that has just been walked to the output being collected, if any.
func (w *walker) notePrinted(stmt *syntax.Stmt, commands []*Command) {
	printed := w.printedSoFar
	if printed == nil {
		return
	}
	if slices.ContainsFunc(stmt.Redirs, mayJoinOutput) {
		printed.source, printed.shapes = printed.source|Computed, append(printed.shapes, hole)
	}
	for _, c := range commands {
		source := c.outputSource()
		if printed.source |= source; len(printed.shapes) <= maxShapes {
			printed.shapes = append(printed.shapes, w.printedShapes(c, source)...)
		}
	}
}

// mayJoinOutput reports whether a redirection may send other text, such as an error that quotes an
// argument, to standard output.
func mayJoinOutput(r *syntax.Redirect) bool {
	return r.Op == syntax.DplOut && r.N != nil && r.N.Value != "1" || r.Op == syntax.DplIn && !isInput(r) ||
		r.Op != syntax.DplOut && !isInput(r) && r.Word.Lit() != "/dev/null"
}
