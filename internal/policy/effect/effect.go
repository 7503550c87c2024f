// Package effect works out which files and hosts a call touches, and matches rules such as reads(.env) against them.
// For cd src && cp ../.env /tmp it finds "reads /repo/.env" and "writes /tmp/.env". It is pure: it never looks at a
// disk, so it does not know which files exist or where a link leads.
package effect

import (
	"slices"

	"pdp/internal/policy/pattern"
	"pdp/internal/policy/shell"
)

// A Kind is a set of things that are done to a file or a host.
type Kind uint8

// The kinds.
const (
	Reads Kind = 1 << iota
	Writes
	Deletes
	Connects
	// Lists sees names and attributes, but no content.
	Lists
)

// String names the kind, or the first of several.
func (k Kind) String() string {
	for i, name := range [...]string{"reads", "writes", "deletes", "connects"} {
		if k&(1<<i) != 0 {
			return name
		}
	}
	return "lists"
}

// KindNamed returns the kind that a rule or the catalog names, or 0.
func KindNamed(name string) Kind {
	for kind := Reads; kind <= Connects; kind <<= 1 {
		if kind.String() == name {
			return kind
		}
	}
	return 0
}

// An Effect is something that a call does to some files, or a connection that it opens.
type Effect struct {
	Kind  Kind
	Files pattern.Files
	// Host is set instead of Files if the kind is Connects.
	Host *Host
	// IsGuess is set for a word that only names the file or host, such as an argument of an unknown program.
	// It can leave a rule unresolved, but matches none for certain.
	IsGuess bool
	// mayBeText marks a guess from a word such as /api/v1, which only a rule that names a path should meet.
	mayBeText bool
	// IsIncidental is set where restricting rules count the effect but an allow need not, as for the read in an edit.
	IsIncidental bool
	// IsUnlikely is set for a destination that only an unknown name or a missing folder would lead to, as with
	// mv "$f" ~ or mv a ~/.config/. Rules count all below it, but the guard only the destination itself.
	IsUnlikely bool
	// IsRedirection is set where the shell opens the file, not the program.
	IsRedirection bool
	// IsSearch is set if lines from the files are printed behind their names.
	IsSearch bool
	// IsUnfiltered is set for a search through all in a folder, if its lines may reach the model unchecked.
	IsUnfiltered bool
	// skipsHidden is set if that search leaves out the names that start with a dot.
	skipsHidden bool
	// Suffix is the path as sent, if the runtime may look for any file whose path ends so.
	Suffix string

	// Relative is the path as sent, if the tool may start it from a folder of its own.
	Relative pattern.Relative

	// startsAnywhere is set if that is so likely that only an allow of all files covers it.
	startsAnywhere bool
	// searchedFrom are the folders from which a search may spell the names in its result.
	searchedFrom []string
}

// IntoNames returns an unfiltered search as a deny sees it: as one that also meets a bare name in the working folder.
func (e *Effect) IntoNames() *Effect {
	walk := *e
	walk.Files.Reach = pattern.IntoKeptNames
	if e.skipsHidden {
		hidden := pattern.Skip{Name: "." + shell.AnyName, Files: true}
		walk.Files.Skips = append(slices.Clip(e.Files.Skips), hidden)
	}
	return &walk
}

// Target spells the files or the host. An ellipsis stands for what is not known.
func (e *Effect) Target() string {
	if e.Host != nil {
		return shell.Shorten(e.Host.name)
	}
	return shell.Shorten(e.Files.String())
}

// A Set is the effects of one command, or of one argument of a tool.
type Set struct {
	Effects []Effect
	// Complete is set if it does nothing else, so that allows on its effects can cover it.
	Complete bool
	// RunsElsewhere is set under a wrapper such as ssh or sudo, where no allow on effects holds.
	RunsElsewhere bool
}

// A Summary is an effect as people and hooks are shown it.
type Summary struct {
	Kind   string `json:"kind"`
	Target string `json:"target"`
	// Possible marks a guess.
	Possible bool `json:"possible,omitzero"`
}

func (s Summary) String() string {
	if s.Kind == Connects.String() {
		return "connects to " + s.Target
	}
	return s.Kind + " " + s.Target
}

// Summaries describes the effect, once for each of its kinds that is among the given ones.
func (e *Effect) Summaries(kinds Kind) (all []Summary) {
	for kind := Reads; kind <= Lists; kind <<= 1 {
		if e.Kind&kinds&kind != 0 {
			all = append(all, Summary{kind.String(), e.Target(), e.IsGuess})
		}
	}
	return all
}

// AllKinds is the set of every kind.
const AllKinds = Reads | Writes | Deletes | Connects | Lists
