package pattern

import (
	"strings"
	"unicode/utf8"

	"pdp/internal/policy/shell"
)

// A sketch sums up some texts in bits. A pattern whose literal text has a bit that
// a command lacks cannot match it, which takes a nanosecond to find out.
type sketch struct {
	// operands has a bit for each operand of a CLI as a whole.
	operands uint64
	runs     runBits
}

// runBits has a bit for each run of three bytes.
type runBits [4]uint64

func (b *runBits) lacks(needed *runBits) bool {
	return needed[0]&^b[0]|needed[1]&^b[1]|needed[2]&^b[2]|needed[3]&^b[3] != 0
}

const spread, lowerCase = 0x9e3779b1, 0x20

func (s *sketch) addOperand(word string) {
	if n := len(word); n > 0 {
		feature := uint32(n)<<24 | uint32(word[0]|lowerCase)<<16 | uint32(word[n/2]|lowerCase)<<8 | uint32(word[n-1]|lowerCase) //nolint:gosec // Any bits will do.
		s.operands |= 1 << (feature * spread >> 26)
	}
}

// requireOperands takes in the pieces of a pattern for a CLI that only a whole operand can match.
func (s *sketch) requireOperands(pieces []piece) {
	for _, p := range pieces {
		if !p.loose && !strings.HasPrefix(p.text, "-") && !strings.ContainsAny(p.text, star+spaces) {
			s.addOperand(p.text)
		}
	}
}

// add takes in a text that may be matched, in any letter case.
func (s *sketch) add(text string) {
	var window uint32
	var seen byte
	for i := range len(text) {
		seen |= text[i]
		if window = window<<8 | uint32(text[i]|lowerCase); i >= 2 {
			bit := (window & 0xffffff) * spread >> 24
			s.runs[bit/64] |= 1 << (bit % 64)
		}
	}
	// A letter beyond ASCII may fold into one within it.
	if seen >= utf8.RuneSelf {
		const all = 1<<64 - 1
		*s = sketch{all, runBits{all, all, all, all}}
	}
}

// require takes in a pattern's texts, less the bytes that matching may move or
// change: white space is folded, and paths are cleaned.
func (s *sketch) require(texts ...string) {
	for _, text := range texts {
		for run := range strings.FieldsFuncSeq(text, func(r rune) bool { return r <= ' ' || r == '/' || r == ';' || r >= utf8.RuneSelf }) {
			s.add(run)
		}
	}
}

// An openness says how much of a command is unknown, and so could be what a deny looks for.
type openness uint8

const (
	allKnown openness = iota
	// valuesOpen is a CLI whose operands are all known.
	valuesOpen
	allOpen
)

// A Probe is what an Index needs to know of a command or of a tool's name.
type Probe struct {
	program  string
	text     sketch
	openness openness
}

// ProbeTool describes a tool's name.
func ProbeTool(name string) (p Probe) {
	p.program = serverOf(name)
	p.text.add(name)
	return p
}

// serverOf is the part of a tool's name before any slash. It files tools as the program does commands.
func serverOf(name string) string {
	server, _, _ := strings.Cut(name, "/")
	return server
}

// Describe takes in every form in which any pattern reads a command.
func (p *Probe) Describe(c *shell.Command) {
	p.program = c.Name
	p.addWord(&c.Program, allKnown)
	for i := range c.Args {
		arg := &c.Args[i]
		if arg.Part == shell.Flag || arg.Part == shell.Value {
			p.addWord(&arg.Word, valuesOpen)
			continue
		}
		p.addWord(&arg.Word, allOpen)
		p.text.addOperand(arg.Text)
		p.text.addOperand(arg.Shown())
		p.text.add(arg.AliasOf)
		p.text.addOperand(arg.AliasOf)
		nounForms(&c.Invocation, arg.Shown(), func(noun, name string) {
			if p.text.addOperand(name); noun != arg.Text {
				p.text.add(noun)
				p.text.addOperand(noun)
			}
		})
	}
	for i := range c.Flags {
		for _, name := range c.Flags[i].Names() {
			if name != c.Flags[i].Spelled {
				p.text.add(name)
			}
		}
	}
	for _, a := range c.Assignments {
		p.text.add(a.Name + "=" + a.Value.Shown())
	}
	for i := range c.Redirections {
		p.addWord(&c.Redirections[i].Target, valuesOpen)
	}
	for i := range c.Input {
		p.addWord(&c.Input[i], allKnown)
	}
	if p.openness == valuesOpen && !c.IsCLI() {
		p.openness = allOpen
	}
}

func (p *Probe) addWord(word *shell.Word, ifUnknown openness) {
	if p.text.add(word.Text); !word.Known() {
		p.text.add(word.Shown())
		p.openness = max(p.openness, ifUnknown)
	}
}
