package shell

import (
	"bytes"
	"embed"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"
)

//go:embed programs/*.yaml
var tableFiles embed.FS

// A Table is what we know about particular programs. It is immutable.
type Table struct {
	programs      map[string]*program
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
	Harmless names `yaml:"harmless"`
	Steering names `yaml:"steering"`
	Volatile names `yaml:"volatile"`
	Numeric  names `yaml:"numeric"`
	Named    names `yaml:"named"`
}

// LoadTable reads and validates the embedded table.
func LoadTable() (*Table, error) { return loadTable(tableFiles) }

func loadTable(files fs.FS) (*Table, error) {
	paths, err := fs.Glob(files, "programs/*.yaml")
	if err != nil {
		return nil, err
	}
	table := &Table{
		programs: map[string]*program{}, secrets: map[string][]secretRule{}, roles: namedForms{},
		online: map[string][]onlineRule{},
	}
	for _, path := range paths {
		if err := table.addFile(files, path); err != nil {
			return nil, fmt.Errorf("%s: %w", path, err)
		}
	}
	for name, p := range table.programs {
		if slices.Contains(p.Also, name) {
			continue
		}
		if err := p.prepareRoles(table.roles); err != nil {
			return nil, fmt.Errorf("%s: %w", name, err)
		}
	}
	return table, errors.Join(table.powerShell.prepare(), table.names.prepare())
}

func (t *Table) addFile(files fs.FS, path string) error {
	data, err := fs.ReadFile(files, path)
	if err != nil {
		return err
	}
	var file struct {
		Programs      map[string]*program `yaml:"programs"`
		Variables     *variableNames      `yaml:"variables"`
		SystemFolders []string            `yaml:"systemFolders"`
		OtherNames    *otherNames         `yaml:"otherNames"`
		PowerShell    *powerShellNames    `yaml:"powerShell"`
		Secrets       []secretRule        `yaml:"secrets"`
		Roles         namedForms          `yaml:"roles"`
		Context       []contextRule       `yaml:"context"`
		Online        []onlineRule        `yaml:"online"`
	}
	// These parts are decoded straight into the table.
	file.Variables, file.OtherNames, file.PowerShell = &t.variables, &t.names, &t.powerShell
	decoder := yaml.NewDecoder(bytes.NewReader(data))
	decoder.KnownFields(true)
	if err := decoder.Decode(&file); err != nil {
		return err
	}
	t.context = append(t.context, file.Context...)
	t.addOnline(file.Online)
	t.systemFolders = append(t.systemFolders, file.SystemFolders...)
	mistakes := []error{t.addSecrets(file.Secrets), t.roles.add(file.Roles)}
	for _, name := range slices.Sorted(maps.Keys(file.Programs)) {
		if err := t.addProgram(name, file.Programs[name]); err != nil {
			mistakes = append(mistakes, fmt.Errorf("%s: %w", name, err))
		}
	}
	return errors.Join(mistakes...)
}

func (t *Table) addProgram(name string, p *program) error {
	if p == nil {
		return errors.New("the entry is empty")
	}
	for _, name := range append([]string{name}, p.Also...) {
		if t.programs[name] != nil || name != strings.ToLower(name) {
			return fmt.Errorf("%q is listed twice, or not in lower case", name)
		}
		t.programs[name] = p
	}
	if p.Verbs != nil && !isOneOf(p.Verbs.At, "first", "second", "last") {
		return fmt.Errorf("verbs.at is %q, not first, second or last", p.Verbs.At)
	}
	p.nouns = map[string]string{}
	for _, group := range p.Nouns {
		for _, noun := range group {
			p.nouns[noun] = group[0]
		}
	}
	return p.prepare(nil)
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
