package shell

import (
	"strings"
	"testing"
)

func TestTable(t *testing.T) {
	table, err := loadWhole(compactTable)
	if err != nil {
		t.Fatal(err)
	}
	for name := range table.programs {
		p := table.program(name)
		if (len(p.Commands) > 0 || p.Verbs != nil || p.Synonyms != nil) && !p.CLI {
			t.Errorf("%s has subcommands but is not marked cli", name)
		}
		checkEntry(t, name, &p.entry)
	}
	variables := table.variables
	if len(table.systemFolders) == 0 || !variables.Steering.has("LD_PRELOAD") || variables.Harmless.has("PATH") {
		t.Error("the variables or system folders are missing")
	}
}

// checkEntry finds keys and traits that the analysis would silently ignore.
func checkEntry(t *testing.T, name string, e *entry) {
	t.Helper()
	for spelling, f := range e.flags {
		describesInner := f.is(runsScript | splits | execs | placeholder | commandString | scriptOnStdin | direct)
		if describesInner && e.Runs == nil && len(e.Commands) == 0 {
			t.Errorf("%s %s describes an inner command, but the entry has no runs", name, spelling)
		}
	}
	if e.Runs != nil && e.Filter != nil {
		t.Errorf("%s is both a wrapper and a filter", name)
	}
	for subName, sub := range e.Commands {
		if subName != strings.ToLower(subName) {
			t.Errorf("%s %s is not in lower case", name, subName)
		}
		checkEntry(t, name+" "+subName, sub)
	}
}

func TestOtherNamesRefuseMistakes(t *testing.T) {
	for names, want := range map[string]string{
		`{sameAs: {a: ""}}`:       "lacks a side",
		"{scripts: [a b]}":        "one flag",
		"{languages: {a: cobol}}": "not a language",
	} {
		_, err := loadYAML(t, "otherNames: "+names)
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want an error with %q", names, err, want)
		}
	}
}

func TestTableRefusesMistakes(t *testing.T) {
	for entry, want := range map[string]string{
		"{raeds: true}":                      "raeds",
		"{flags: [-a valeu]}":                "valeu",
		"{flags: [value]}":                   "no spelling",
		"{flags: [-a value pair]}":           "two ways",
		"{flags: [-a script]}":               "takes none",
		"{flags: [-a, -a --all]}":            "twice",
		"{also: [a]}":                        "twice",
		"{hides: {-a: x}}":                   "not a listed flag",
		"{unsafeCode: '('}":                  "missing closing",
		"{runs: {role: clear, as: argv}}":    "not a role",
		"{runs: {role: both}}":               "not a form",
		"{verbs: {at: third}}":               "verbs.at",
		"{commands: {b: {flags: [-c odd]}}}": "a: b: flag",
	} {
		_, err := loadYAML(t, "programs: {a: "+entry+"}")
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want an error with %q", entry, err, want)
		}
	}
}
