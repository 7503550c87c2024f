package shell

import (
	"regexp"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
)

// A program is a top-level entry of the table. docs/programs.md explains the keys.
type program struct {
	entry             `json:",embed"`
	CLI               bool       `json:"cli"`
	Cloud             bool       `json:"cloud"`
	ChangesItsFolder  bool       `json:"changesItsFolder"`
	WordFlags         bool       `json:"wordFlags"`
	Abbreviates       bool       `json:"abbreviates"`
	ValuesFollowFlags bool       `json:"valuesFollowFlags"`
	BundlesFlags      bool       `json:"bundlesFlags"`
	URLs              bool       `json:"urls"`
	SQL               string     `json:"sql"`
	Ignored           []string   `json:"ignored"`
	Synonyms          [][]string `json:"synonyms"`
	Nouns             [][]string `json:"nouns"`
	Verbs             *verbs     `json:"verbs"`

	// nouns maps each noun to the first of its group.
	nouns map[string]string
	// isCmdlet marks the one entry that describes PowerShell's own commands.
	// cmdletRoles then says what some of them do with their paths.
	isCmdlet    bool
	cmdletRoles map[string]*WordRole
}

// An entry describes a program or one of its subcommands.
type entry struct {
	Also        []string                  `json:"also"`
	Flags       []string                  `json:"flags"`
	Commands    map[string]*entry         `json:"commands"`
	FlagsFirst  bool                      `json:"flagsFirst"`
	Reads       *bool                     `json:"reads"`
	MaxOperands *int                      `json:"maxOperands"`
	ReadsWith   map[string][]string       `json:"readsWith"`
	Builtin     bool                      `json:"builtin"`
	Filter      *int                      `json:"filter"`
	UnsafeCode  *regexp.Regexp            `json:"unsafeCode"`
	Hides       map[string]*regexp.Regexp `json:"hides"`
	Data        bool                      `json:"data"`
	EachOperand bool                      `json:"eachOperand"`
	Counts      bool                      `json:"counts"`
	Assigns     bool                      `json:"assigns"`
	Prints      []promise                 `json:"prints"`
	Runs        *wrapper                  `json:"runs"`
	Effects     synopses                  `json:"effects"`
	Complete    bool                      `json:"complete"`
	Governs     bool                      `json:"governs"`

	name   string
	flags  map[string]*flag
	parent *entry
	// flagNames are sorted.
	flagNames []string
	// traits are those of the entry's own flags together; traitsBelow adds those of its subcommands.
	traits, traitsBelow trait
}

// isLastSubcommand reports whether the entry is a listed subcommand with no others below it.
func (e *entry) isLastSubcommand() bool { return e.name != "" && len(e.Commands) == 0 }

// flag finds a spelling here or among the inherited flags.
func (e *entry) flag(name string) *flag {
	for ; e != nil; e = e.inherited() {
		if f := e.flags[name]; f != nil {
			return f
		}
	}
	return nil
}

// inherited returns the nearest entry whose flags are valid here too.
func (e *entry) inherited() *entry {
	above := e.parent
	for above != nil && above.FlagsFirst {
		above = above.parent
	}
	return above
}

// abbreviated finds the one long flag that starts with prefix.
func (e *entry) abbreviated(prefix string) *flag {
	var found *flag
	for above := e; above != nil; above = above.inherited() {
		first, _ := slices.BinarySearch(above.flagNames, prefix)
		for _, name := range above.flagNames[first:] {
			if !strings.HasPrefix(name, prefix) {
				break
			}
			if found != nil && found != e.flag(name) {
				return nil
			}
			found = e.flag(name)
		}
	}
	return found
}

// A Role says how a wrapper relates to its inner command.
type Role string

// The roles. A command that is no wrapper has the empty one.
const (
	// Transparent wrappers are covered when their inner commands are.
	Transparent Role = "transparent"
	// Elsewhere changes who runs the command or where, and needs its own pattern.
	Elsewhere Role = "elsewhere"
	// Both is a command of its own whose inner commands need patterns too.
	Both Role = "both"
)

// A form is the way in which a wrapper is given its inner command.
type form string

const (
	asArgv   form = "argv"
	asJoined form = "joined"
	asFirst  form = "first"
	asShell  form = "shell"
	asSource form = "source"
	asFlags  form = "flags"
)

type wrapper struct {
	Role         Role           `json:"role"`
	As           form           `json:"as"`
	Skip         int            `json:"skip"`
	Assignments  bool           `json:"assignments"`
	Input        bool           `json:"input"`
	Placeholders *regexp.Regexp `json:"placeholders"`
	Until        []string       `json:"until"`
	Interactive  bool           `json:"interactive"`
	SameShell    bool           `json:"sameShell"`
	Later        bool           `json:"later"`
	Repeats      bool           `json:"repeats"`
	ShellFlag    string         `json:"shellFlag"`
}

type verbs struct {
	At     string `json:"at"`
	Reads  names  `json:"reads"`
	Writes names  `json:"writes"`
}

func (v *verbs) has(word string) bool { return v != nil && (v.Reads.has(word) || v.Writes.has(word)) }

// names is a set whose members may start or end with a star, such as LC_* or *_PROXY.
type names struct {
	exact              map[string]bool
	prefixes, suffixes []string
}

func (n *names) UnmarshalJSONFrom(decoder *jsontext.Decoder) error {
	var list []string
	if err := json.UnmarshalDecode(decoder, &list); err != nil {
		return err
	}
	n.exact = map[string]bool{}
	for _, name := range list {
		if prefix, ok := strings.CutSuffix(name, "*"); ok {
			n.prefixes = append(n.prefixes, prefix)
		} else if suffix, ok := strings.CutPrefix(name, "*"); ok {
			n.suffixes = append(n.suffixes, suffix)
		} else {
			n.exact[name] = true
		}
	}
	return nil
}

func (n *names) has(name string) bool {
	return n.exact[name] ||
		slices.ContainsFunc(n.prefixes, func(prefix string) bool { return strings.HasPrefix(name, prefix) }) ||
		slices.ContainsFunc(n.suffixes, func(suffix string) bool { return strings.HasSuffix(name, suffix) })
}
