package shell

import (
	"bytes"
	_ "embed"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"

	"github.com/go-json-experiment/json"
)

//go:generate go test -run TestCompactTableIsCurrent -update

// compactTable is generated from programs/*.yaml, which would take longer to parse than a command takes to run.
// A line has a section's name, the names of a program or role, a tab, and the value as JSON.
//
//go:embed programs/compact.txt
var compactTable []byte

// A Table is what we know about particular programs. It is safe for concurrent use.
type Table struct {
	programs      map[string]func() (*program, error)
	variables     variableNames
	systemFolders []string
	names         otherNames
	powerShell    powerShellNames
	secrets       map[string][]secretRule
	roles         namedForms
	context       []contextRule
	online        map[string][]onlineRule
}

type variableNames struct {
	Harmless names `json:"harmless"`
	Steering names `json:"steering"`
	Volatile names `json:"volatile"`
	Numeric  names `json:"numeric"`
	Named    names `json:"named"`
}

// LoadTable reads the embedded table. A program's entry is decoded on first use, since a run meets few of them.
func LoadTable() (*Table, error) { return loadTable(compactTable) }

func loadTable(lines []byte) (*Table, error) {
	table := &Table{
		programs: map[string]func() (*program, error){}, secrets: map[string][]secretRule{}, roles: namedForms{},
		online: map[string][]onlineRule{},
	}
	for line := range bytes.Lines(lines) {
		if err := table.addLine(bytes.TrimSpace(line)); err != nil {
			return nil, err
		}
	}
	return table, errors.Join(table.powerShell.prepare(), table.names.prepare())
}

func (t *Table) addLine(line []byte) error {
	heading, encoded, _ := bytes.Cut(line, []byte("\t"))
	switch section, name, _ := strings.Cut(string(heading), " "); section {
	case "programs":
		return t.addProgram(strings.Fields(name), encoded)
	case "roles":
		return t.roles.add(name, encoded)
	case "variables":
		return decodeStrictly(encoded, &t.variables)
	case "otherNames":
		return decodeStrictly(encoded, &t.names)
	case "powerShell":
		return decodeStrictly(encoded, &t.powerShell)
	case "systemFolders":
		folders, err := decodeList[string](encoded)
		t.systemFolders = append(t.systemFolders, folders...)
		return err
	case "context":
		rules, err := decodeList[contextRule](encoded)
		t.context = append(t.context, rules...)
		return err
	case "online":
		rules, err := decodeList[onlineRule](encoded)
		t.addOnline(rules)
		return err
	case "secrets":
		rules, err := decodeList[secretRule](encoded)
		return errors.Join(err, t.addSecrets(rules))
	case "#":
		return nil
	default:
		return fmt.Errorf("%q is not a section of the table", section)
	}
}

func decodeStrictly(encoded []byte, target any) error {
	return json.Unmarshal(encoded, target, json.RejectUnknownMembers(true))
}

func decodeList[T any](encoded []byte) (list []T, err error) {
	err = decodeStrictly(encoded, &list)
	return list, err
}

// addProgram files an entry under all its names.
func (t *Table) addProgram(names []string, encoded []byte) error {
	decode := sync.OnceValues(func() (*program, error) {
		p, err := t.decodeProgram(encoded)
		if err != nil {
			return nil, fmt.Errorf("the table's entry for %s: %w", names[0], err)
		}
		return p, nil
	})
	for _, name := range names {
		if t.programs[name] != nil || name != strings.ToLower(name) {
			return fmt.Errorf("%q is listed twice, or not in lower case", name)
		}
		t.programs[name] = decode
	}
	return nil
}

// program returns an entry, or nil if there is none. The tests decode every entry. Should a bad one still be built in,
// it must not pass for a program that is not listed, so this panics, which denies the call.
func (t *Table) program(name string) *program {
	decode := t.programs[name]
	if decode == nil {
		return nil
	}
	p, err := decode()
	if err != nil {
		panic(err)
	}
	return p
}

func (t *Table) decodeProgram(encoded []byte) (p *program, _ error) {
	if err := decodeStrictly(encoded, &p); err != nil {
		return nil, err
	}
	if p == nil {
		return nil, errors.New("the entry is empty")
	}
	if p.Verbs != nil && !isOneOf(p.Verbs.At, "first", "second", "last") {
		return nil, fmt.Errorf("verbs.at is %q, not first, second or last", p.Verbs.At)
	}
	p.nouns = map[string]string{}
	for _, group := range p.Nouns {
		for _, noun := range group {
			p.nouns[noun] = group[0]
		}
	}
	if err := p.prepare(nil); err != nil {
		return nil, err
	}
	return p, p.prepareRoles(t.roles)
}

// prepare indexes and checks an entry and its subcommands.
func (e *entry) prepare(parent *entry) error {
	e.parent, e.flags = parent, map[string]*flag{}
	for _, line := range e.Flags {
		f, err := parseFlag(line)
		if err != nil {
			return err
		}
		f.global = parent == nil
		e.traits |= f.traits
		for _, name := range f.names {
			if e.flags[name] != nil {
				return fmt.Errorf("flag %s is listed twice", name)
			}
			e.flags[name] = f
		}
	}
	e.flagNames = slices.Sorted(maps.Keys(e.flags))
	for _, name := range slices.Concat(slices.Collect(maps.Keys(e.ReadsWith)), slices.Collect(maps.Keys(e.Hides))) {
		if !e.flag(name).is(takesWords | takesOptional) {
			return fmt.Errorf("%s is not a listed flag that takes a value", name)
		}
	}
	if err := e.Runs.check(); err != nil {
		return err
	}
	for _, p := range e.Prints {
		if err := p.check(e); err != nil {
			return err
		}
	}
	e.traitsBelow = e.traits
	return e.prepareCommands()
}

func (e *entry) prepareCommands() error {
	for _, name := range slices.Sorted(maps.Keys(e.Commands)) {
		sub := e.Commands[name]
		if sub == nil {
			return fmt.Errorf("%s: the entry is empty", name)
		}
		sub.name = name
		if err := sub.prepare(e); err != nil {
			return fmt.Errorf("%s: %w", name, err)
		}
		e.traitsBelow |= sub.traitsBelow
		for _, other := range sub.Also {
			if e.Commands[other] != nil {
				return fmt.Errorf("subcommand %s is listed twice", other)
			}
			e.Commands[other] = sub
		}
	}
	return nil
}

func (w *wrapper) check() error {
	switch {
	case w == nil:
		return nil
	case !isOneOf(w.Role, Transparent, Elsewhere, Both):
		return fmt.Errorf("runs.role %q is not a role", w.Role)
	case !isOneOf(w.As, asArgv, asJoined, asFirst, asShell, asSource, asFlags):
		return fmt.Errorf("runs.as %q is not a form", w.As)
	}
	return nil
}

// Has reports whether there is an entry of this name.
func (t *Table) Has(program string) bool { return t.programs[program] != nil }
