// Package shell turns a script into the commands that a shell would run for it.
// It runs nothing, and reads neither files nor the environment.
package shell

import (
	"cmp"
	"slices"
	"strings"
)

// Limits past which a script is unresolved.
const (
	MaxScriptBytes = 1 << 20
	MaxNesting     = 64
	MaxCommands    = 10_000
	// MaxWords counts the words of all commands, after expansion.
	MaxWords = 100_000
	// maxOperators counts the characters that can start a node of the syntax tree, outside quoted here-documents.
	maxOperators = 100_000
)

// A Script is every command that may run. A command comes after its
// substitutions and, if it is a wrapper, before its inner commands.
type Script struct {
	Commands []*Command
	// LooseTexts are PowerShell's strings that are no command's arguments, as in $f = '.env'.
	LooseTexts []Word
	// Work is what the analysis cost, in about bytes of text handled.
	Work int

	listers        []*Command
	trapValuesHold bool
}

// Inner returns the commands that a wrapper runs, at any depth.
func (s *Script) Inner(c *Command) []*Command { return s.Commands[c.Index+1 : c.end] }

// Within returns c, its substitutions and its inner commands.
func (s *Script) Within(c *Command) []*Command { return s.Commands[c.start:c.end] }

// A Command is one simple command after expansion, or a piece of Unresolved code. Assignments and
// redirections that stand alone make a Command with no Program.
type Command struct {
	Invocation
	// Assignments and Redirections include those of enclosing groups and
	// transparent wrappers.
	Assignments  []Assignment
	Redirections []Redirection
	// Input holds the texts that may arrive on standard input, where the script spells them.
	Input []Word
	// Unresolved is set where the script runs something that cannot be seen.
	Unresolved *Unresolved

	// Free is set where the program and arguments need no allow rule.
	Free bool
	// Reads is set where the program and arguments are known to change nothing.
	Reads     bool
	Certainty Certainty
	// IsAnnounced is set for a Suspected command that follows "--" or a program such as retry.
	IsAnnounced bool
	// Spelling is the statement as written. It is empty if the rest of the
	// script shaped the command, since the same text could then mean anything.
	Spelling string

	// Site numbers the places in the script at which a command runs. The expansions of one statement share theirs.
	// Times is how often it may run there, or 0 if there is no telling, as in a while loop.
	Site, Times int

	// Index is the command's place in Script.Commands.
	Index int
	// Wrapper is the command that runs this one, if any.
	Wrapper *Command
	// Stage is the innermost pipeline stage that holds the command, if any.
	Stage *Stage
	// Previous is the simple command that Operator joins to this one, if any.
	Previous *Command
	Operator Operator

	// Place is where the script starts.
	Place *Place

	// Captured is set inside a substitution, whose output goes to the script.
	Captured bool

	// folders are the working folders that cd may have led to, or nil if there was no cd.
	folders []value
	// movesTo are the working folders after a cd that succeeds.
	movesTo []value
	// inputSource says what the words on standard input may be, and inputShape which file names, if that is known.
	inputSource Source
	inputShape  string

	origin    *Command
	inherited *inheritance
	// Script.Commands[start:end] are the command's substitutions, itself, and its inner commands.
	start, end int
	// readsFile is set if standard input is a file, and callsBody if the program may be one of the script's functions.
	readsFile bool
	callsBody bool
	delegates bool
}

// Origin returns the command that this one is another name for, or else itself.
func (c *Command) Origin() *Command { return cmp.Or(c.origin, c) }

// Certainty says how sure we are that a Command is one.
type Certainty uint8

// Only a Certain command needs to be allowed; the others are readings for
// deny, confirm and ask rules to try.
const (
	Certain Certainty = iota
	// Implied surely runs, but an allow looks only at the command that implies it:
	// "terraform destroy" for "tofu destroy", or the script of "pwsh -c".
	Implied
	// Guessed is another way to read an ambiguous command.
	Guessed
	// Suspected is a known CLI among the arguments of an unknown program.
	Suspected
)

// An Operator joins two commands.
type Operator string

// The operators. A newline counts as Then, and |& as Pipe.
const (
	Then       Operator = ";"
	And        Operator = "&&"
	Or         Operator = "||"
	Pipe       Operator = "|"
	Background Operator = "&"
)

// A Stage is one position in one pipeline.
type Stage struct {
	Pipeline, Position int
	Outer              *Stage
}

// Unresolved describes code that the script runs and we cannot see, as in `curl example.com | sh`.
type Unresolved struct {
	// Reason says what is unknown, and Remedy what the author can do about it.
	Reason, Remedy string
	// Unread is the script text that was not analysed, if that is the cause.
	Unread string
	// Remote marks code that only hostile data could fill. No argument
	// pattern allows it, but it leaves no deny unresolved.
	Remote bool
}

// An Assignment sets a variable for a command, or for the rest of the script.
type Assignment struct {
	Name  string
	Value Word
	// Free is set where the assignment needs no allow rule.
	Free bool
	// appends is set for +=, where Value is only the end of the new value.
	appends bool
}

// A Redirection connects a command to a file.
type Redirection struct {
	Direction Direction
	Target    Word
	// from is the shape of the folder in which the file is opened, which the command may have left by its time.
	from string
}

// FolderShapes returns the shapes of the folders that a relative target may start from.
func (r Redirection) FolderShapes() []string { return expandShape(cmp.Or(r.from, StartFolder)) }

// A Direction is the way in which a Redirection uses its file.
type Direction string

// The directions.
const (
	Read   Direction = "<"
	Write  Direction = ">"
	Append Direction = ">>"
)

// Writes reports whether the redirection changes a file or opens a connection.
func (r Redirection) Writes() bool {
	name := r.Target.Text
	if r.Direction == Read {
		return strings.HasPrefix(name, "/dev/tcp/") || strings.HasPrefix(name, "/dev/udp/")
	}
	return !isOneOf(name, "/dev/null", "/dev/stdout", "/dev/stderr")
}

// Redirects reports whether a redirection of the command writes.
func (c *Command) Redirects() bool { return slices.ContainsFunc(c.Redirections, Redirection.Writes) }

// WithoutRedirections returns the command as it would be with none.
func (c *Command) WithoutRedirections() *Command {
	bare := *c
	bare.Redirections = nil
	return &bare
}

// plain reports whether the command's assignments and redirections need no rule.
func (c *Command) plain() bool {
	isFree := func(a Assignment) bool { return a.Free }
	return all(c.Assignments, isFree) && !c.Redirects()
}

// Delegates reports whether the command only runs its inner commands, which
// carry its assignments and redirections.
func (c *Command) Delegates() bool { return c.delegates }

// NeedsNoRule reports whether the command is harmless as a whole.
func (c *Command) NeedsNoRule() bool { return c.Delegates() || c.Free && c.plain() }

// OnlyReads reports whether the command as a whole is known to change nothing.
func (c *Command) OnlyReads() bool { return c.NeedsNoRule() || c.Reads && c.plain() }

// String gives the canonical command, cut short if it is long.
func (c *Command) String() string {
	if c.Unresolved != nil || c.isSpelledPlainly() {
		return Shorten(c.Spelling)
	}
	// Each word takes at least two bytes, so further ones would be cut off.
	const maxWords = maxShown/2 + 1
	words := make([]string, 0, 16)
	for _, a := range c.Assignments[:min(len(c.Assignments), maxWords)] {
		words = append(words, a.Name+"="+a.Value.quoted())
	}
	if c.HasProgram() {
		words = append(words, c.Program.quoted())
	}
	for _, arg := range c.Args[:min(len(c.Args), maxWords)] {
		words = append(words, arg.quoted())
	}
	for _, r := range c.Redirections[:min(len(c.Redirections), maxWords)] {
		words = append(words, string(r.Direction), r.Target.quoted())
	}
	return Shorten(strings.Join(words, " "))
}

// isSpelledPlainly reports whether the statement is just the words, which then need no quotes.
func (c *Command) isSpelledPlainly() bool {
	rest, ok := strings.CutPrefix(c.Spelling, c.Program.Text)
	for i := 0; ok && i < len(c.Args); i++ {
		ok = strings.HasPrefix(rest, " ") && strings.HasPrefix(rest[1:], c.Args[i].Text)
		rest = rest[min(len(rest), 1+len(c.Args[i].Text)):]
	}
	return ok && rest == "" && c.HasProgram() && len(c.Assignments)+len(c.Redirections) == 0
}

// maxShown bounds the text of a command in a verdict.
const maxShown = 400

// Shorten cuts text to a length that suits a message.
func Shorten(text string) string {
	if len(text) <= maxShown {
		return text
	}
	return strings.ToValidUTF8(text[:maxShown], "") + "…"
}

// Nothing returns a script of one command that does nothing.
func Nothing() *Script {
	return &Script{Commands: []*Command{{Free: true, Reads: true, Place: &Place{}, Times: 1, end: 1}}}
}
