package shell

import (
	"errors"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
)

// This file reads the part of the table that says what a program does with its words. docs/programs.md explains it.

// An Act is a set of things that a program does with a word: cp reads one file and writes into another.
type Act uint32

// The acts. The empty set is for a word that is only text.
const (
	Lists Act = 1 << iota
	ReadsFile
	WritesFile
	DeletesFile
	ConnectsToHost
	ConnectsToURL
	// MayUse is for a word of which the table does not know what is done with it.
	MayUse
	RunsCode
	AppliesPatch

	// These refine an act on a file.
	Tree
	Into
	Links
	Parents
	Searches
	Globs
	OrStream
	// FirstOfPair gives the role to the first of a flag's two words, not to the second.
	FirstOfPair

	// These bear on the command's other words.
	ChangesFolder
	EntersFolder
	Filters
	SkipsFile
	SkipsFolder
	SkipsPath
	AddsSuffix
	NamesOperands
	Recursive
	HidesNames
	ShowsNames
	Opaque

	// The word is a script in one of these languages.
	sedCode
	awkCode
)

// actNames spells the acts, in the order of their bits.
var actNames = strings.Fields(`list read write delete host url guess code patch tree into link parents search glob
	stream first chdir enter filter skipFile skipFolder skipPath suffix operands recursive nameless named opaque
	sed awk`)

// Has reports whether any of the other acts is in the set.
func (a Act) Has(other Act) bool { return a&other != 0 }

// A WordRole says what a program does with one word.
type WordRole struct {
	Acts Act
	// Forms are for a word with a syntax of its own, such as of=FILE. Acts then adds to each.
	Forms []WordForm
}

// A WordForm is one shape that a word may have.
type WordForm struct {
	// Match is nil in the form that applies if no other does.
	Match *regexp.Regexp `json:"match"`
	// As is the file or host, with ${1} for a group of Match. By default it is the first group, or else the word.
	As   string `json:"as"`
	Is   string `json:"is"`
	Acts Act    `json:"-"`
}

// namedForms are the roles that the table defines itself. Each is decoded on first use.
type namedForms map[string]func() ([]WordForm, error)

func (n namedForms) add(name string, encoded jsontext.Value) error {
	if n[name] != nil || name == "text" || slices.Contains(actNames, name) {
		return fmt.Errorf("the role %s is defined twice", name)
	}
	n[name] = sync.OnceValues(func() (forms []WordForm, _ error) {
		if err := decodeStrictly(encoded, &forms); err != nil {
			return nil, fmt.Errorf("the role %s: %w", name, err)
		}
		for i := range forms {
			role, err := namedForms{}.parse(forms[i].Is)
			if err != nil {
				return nil, fmt.Errorf("the role %s: %w", name, err)
			}
			forms[i].Acts = role.Acts
		}
		return forms, nil
	})
	return nil
}

// parse reads a role such as "read+tree".
func (n namedForms) parse(text string) (*WordRole, error) {
	role := &WordRole{}
	for name := range strings.SplitSeq(text, "+") {
		switch bit := slices.Index(actNames, name); {
		case bit >= 0:
			role.Acts |= 1 << bit
		case n[name] != nil:
			forms, err := n[name]()
			if err != nil {
				return nil, err
			}
			role.Forms = append(role.Forms, forms...)
		case name != "text":
			return nil, fmt.Errorf("%q is not a role", name)
		}
	}
	return role, nil
}

// A Listing says which file names a command prints, one to a line.
type Listing string

// The listings. A command that prints anything else has the empty one.
const (
	// ListsPaths is for the files that the operands lead to, as grep -l prints them.
	ListsPaths Listing = "paths"
	// ListsNames is for ls, which leaves the folder out.
	ListsNames Listing = "names"
	// ListsLines is for a filter that prints lines of its input as they are.
	ListsLines Listing = "lines"
)

// A synopsis is one way to call a program, like a line at the top of its manual page.
type synopsis struct {
	With        []string `json:"with"`
	Leading     bool     `json:"leading"`
	Unless      []string `json:"unless"`
	MaxOperands *int     `json:"maxOperands"`

	Operands string            `json:"operands"`
	Default  string            `json:"default"`
	Values   map[string]string `json:"values"`
	Also     map[string]string `json:"also"`
	Input    string            `json:"input"`
	Lists    Listing           `json:"lists"`
	Opaque   bool              `json:"opaque"`

	// roles are those of the operands. The one at repeats takes any number of them; that is -1 if none does.
	roles   []*WordRole
	repeats int
	values  map[*flag]*WordRole
	also    []WordUse
	input   *WordRole
}

// synopses may be written as the operands of the only one.
type synopses []*synopsis

func (s *synopses) UnmarshalJSONFrom(decoder *jsontext.Decoder) error {
	if decoder.PeekKind() != '"' {
		return json.UnmarshalDecode(decoder, (*[]*synopsis)(s))
	}
	only := &synopsis{}
	*s = synopses{only}
	return json.UnmarshalDecode(decoder, &only.Operands)
}

// prepareRoles resolves the names of roles in an entry and its subcommands.
func (e *entry) prepareRoles(named namedForms) (err error) {
	for _, name := range e.flagNames {
		if f := e.flags[name]; f.roleName != "" {
			if f.role, err = named.parse(f.roleName); err != nil {
				return fmt.Errorf("flag %s: %w", name, err)
			}
		}
	}
	for _, s := range e.Effects {
		if err := s.prepare(e, named); err != nil {
			return fmt.Errorf("effects: %w", err)
		}
	}
	if e.Complete && e.Effects == nil {
		return errors.New("it is complete, but has no effects")
	}
	for name, sub := range e.Commands {
		if name != sub.name {
			continue
		}
		if err := sub.prepareRoles(named); err != nil {
			return fmt.Errorf("%s: %w", name, err)
		}
	}
	return nil
}

func (s *synopsis) prepare(e *entry, named namedForms) error {
	var mistakes []error
	parse := func(text string) *WordRole {
		role, err := named.parse(text)
		mistakes = append(mistakes, err)
		return role
	}
	s.repeats, s.values = -1, map[*flag]*WordRole{}
	for i, text := range strings.Fields(s.Operands) {
		text, repeats := strings.CutSuffix(text, "...")
		if s.roles = append(s.roles, parse(text)); repeats && s.repeats >= 0 {
			return errors.New("only one operand may repeat")
		} else if repeats {
			s.repeats = i
		}
	}
	for _, name := range slices.Concat(s.With, s.Unless, slices.Collect(maps.Keys(s.Values))) {
		if e.flag(name) == nil {
			return fmt.Errorf("%s is not a listed flag", name)
		}
	}
	for name, text := range s.Values {
		s.values[e.flag(name)] = parse(text)
	}
	for _, name := range slices.Sorted(maps.Keys(s.Also)) {
		s.also = append(s.also, WordUse{Word: Literal(name), Role: parse(s.Also[name]), At: AfterAll, IsOperand: true})
	}
	if s.Input != "" {
		s.input = parse(s.Input)
	}
	if !isOneOf(s.Lists, "", ListsPaths, ListsNames, ListsLines) {
		return fmt.Errorf("lists is %q, not paths, names or lines", s.Lists)
	}
	return errors.Join(mistakes...)
}
