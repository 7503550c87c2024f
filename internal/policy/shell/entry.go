package shell

import (
	"regexp"
	"slices"
	"strings"
)

// A program is a top-level entry of the table. docs/programs.md explains the keys.
type program struct {
	entry             `yaml:",inline"`
	CLI               bool       `yaml:"cli"`
	Cloud             bool       `yaml:"cloud"`
	WordFlags         bool       `yaml:"wordFlags"`
	Abbreviates       bool       `yaml:"abbreviates"`
	ValuesFollowFlags bool       `yaml:"valuesFollowFlags"`
	BundlesFlags      bool       `yaml:"bundlesFlags"`
	URLs              bool       `yaml:"urls"`
	SQL               string     `yaml:"sql"`
	Ignored           []string   `yaml:"ignored"`
	Synonyms          [][]string `yaml:"synonyms"`
	Nouns             [][]string `yaml:"nouns"`
	Verbs             *verbs     `yaml:"verbs"`

	// nouns maps each noun to the first of its group.
	nouns map[string]string
	// isCmdlet marks the one entry that describes PowerShell's own commands.
	// cmdletRoles then says what some of them do with their paths.
	isCmdlet    bool
	cmdletRoles map[string]*WordRole
}

// An entry describes a program or one of its subcommands.
type entry struct {
	Also        []string                  `yaml:"also"`
	Flags       []string                  `yaml:"flags"`
	Commands    map[string]*entry         `yaml:"commands"`
	FlagsFirst  bool                      `yaml:"flagsFirst"`
	Reads       *bool                     `yaml:"reads"`
	MaxOperands *int                      `yaml:"maxOperands"`
	ReadsWith   map[string][]string       `yaml:"readsWith"`
	Builtin     bool                      `yaml:"builtin"`
	Filter      *int                      `yaml:"filter"`
	UnsafeCode  *regexp.Regexp            `yaml:"unsafeCode"`
	Hides       map[string]*regexp.Regexp `yaml:"hides"`
	Data        bool                      `yaml:"data"`
	EachOperand bool                      `yaml:"eachOperand"`
	Counts      bool                      `yaml:"counts"`
	Assigns     bool                      `yaml:"assigns"`
	Prints      []promise                 `yaml:"prints"`
	Runs        *wrapper                  `yaml:"runs"`
	Effects     synopses                  `yaml:"effects"`
	Complete    bool                      `yaml:"complete"`
	Governs     bool                      `yaml:"governs"`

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
	Role         Role           `yaml:"role"`
	As           form           `yaml:"as"`
	Skip         int            `yaml:"skip"`
	Assignments  bool           `yaml:"assignments"`
	Input        bool           `yaml:"input"`
	Placeholders *regexp.Regexp `yaml:"placeholders"`
	Until        []string       `yaml:"until"`
	Interactive  bool           `yaml:"interactive"`
	SameShell    bool           `yaml:"sameShell"`
	Later        bool           `yaml:"later"`
	Repeats      bool           `yaml:"repeats"`
	ShellFlag    string         `yaml:"shellFlag"`
}

type verbs struct {
	At     string `yaml:"at"`
	Reads  names  `yaml:"reads"`
	Writes names  `yaml:"writes"`
}

func (v *verbs) has(word string) bool { return v != nil && (v.Reads.has(word) || v.Writes.has(word)) }

// names is a set whose members may start or end with a star, such as LC_* or *_PROXY.
type names struct {
	exact              map[string]bool
	prefixes, suffixes []string
}

func (n *names) UnmarshalYAML(unmarshal func(any) error) error {
	var list []string
	if err := unmarshal(&list); err != nil {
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
