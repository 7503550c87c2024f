package shell

import (
	"bytes"
	"errors"
	flags "flag"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/go-json-experiment/json"
	"go.yaml.in/yaml/v3"
)

var update = flags.Bool("update", false, "write programs/compact.txt")

func TestCompactTableIsCurrent(t *testing.T) {
	paths, err := filepath.Glob("programs/*.yaml")
	if err != nil {
		t.Fatal(err)
	}
	want := []byte("# Code generated from the YAML files by go generate. DO NOT EDIT.\n")
	for _, path := range paths {
		source, err := os.ReadFile(path)
		lines, compactErr := compact(source)
		if err := errors.Join(err, compactErr); err != nil {
			t.Fatalf("%s: %v", path, err)
		}
		want = append(want, lines...)
	}
	if _, err := loadWhole(want); err != nil {
		t.Fatal(err)
	}
	if *update {
		if err := os.WriteFile("programs/compact.txt", want, 0o600); err != nil {
			t.Fatal(err)
		}
	} else if !bytes.Equal(compactTable, want) {
		t.Error("programs/compact.txt is out of date: run go generate ./internal/policy/shell")
	}
}

// compact turns one YAML file into lines of the compact table.
func compact(source []byte) (lines []byte, _ error) {
	var sections map[string]any
	mistakes := []error{yaml.Unmarshal(source, &sections)}
	add := func(heading string, value any) {
		encoded, err := json.Marshal(value, json.Deterministic(true))
		lines, mistakes = fmt.Appendf(lines, "%s\t%s\n", heading, encoded), append(mistakes, err)
	}
	for _, section := range slices.Sorted(maps.Keys(sections)) {
		if section != "programs" && section != "roles" {
			add(section, sections[section])
			continue
		}
		entries, hasNames := sections[section].(map[string]any)
		if !hasNames {
			return nil, fmt.Errorf("%s must map names to entries: quote a name such as true", section)
		}
		for _, name := range slices.Sorted(maps.Keys(entries)) {
			keys, _ := entries[name].(map[string]any)
			also, _ := keys["also"].([]any)
			add(strings.TrimSpace(fmt.Sprintln(append([]any{section, name}, also...)...)), entries[name])
		}
	}
	return lines, errors.Join(mistakes...)
}

// loadWhole decodes every role and program, as no run of pdp does.
func loadWhole(lines []byte) (*Table, error) {
	table, err := loadTable(lines)
	if err != nil {
		return nil, err
	}
	var mistakes []error
	for _, decode := range table.roles {
		_, err := decode()
		mistakes = append(mistakes, err)
	}
	for _, decode := range table.programs {
		_, err := decode()
		mistakes = append(mistakes, err)
	}
	return table, errors.Join(mistakes...)
}

func loadYAML(t *testing.T, source string) (*Table, error) {
	t.Helper()
	lines, err := compact([]byte(source))
	if err != nil {
		t.Fatal(err)
	}
	return loadWhole(lines)
}

func TestABadEntryDoesNotPassForAnUnlistedProgram(t *testing.T) {
	table, err := loadTable([]byte("programs a\t{\"raeds\": true}\n"))
	if err != nil {
		t.Fatal(err)
	}
	for range 2 {
		func() {
			defer func() {
				if cause := recover(); !strings.Contains(fmt.Sprint(cause), "raeds") {
					t.Errorf("the analysis ended with %v", cause)
				}
			}()
			table.Analyze("a b")
		}()
	}
}
