//go:build linux

package policy

import (
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"go.yaml.in/yaml/v3"
)

// This file takes the ways to call each complete program from the table of programs.

type tableEntry struct {
	Also     []string
	Flags    []string
	Complete bool
	Effects  tableSynopses
	Commands map[string]tableEntry
}

type tableSynopsis struct {
	With, Unless      []string
	MaxOperands       *int `yaml:"maxOperands"`
	Operands, Default string
	Values, Also      map[string]string
}

type tableSynopses []tableSynopsis

func (s *tableSynopses) UnmarshalYAML(node *yaml.Node) error {
	if node.Kind == yaml.ScalarNode {
		*s = tableSynopses{{Operands: node.Value}}
		return nil
	}
	return node.Decode((*[]tableSynopsis)(s))
}

type tableFlag struct {
	names, traits []string
	role          string
}

func (f tableFlag) is(traits ...string) bool { return haveInCommon(f.traits, traits) }

func haveInCommon(a, b []string) bool {
	return slices.ContainsFunc(a, func(text string) bool { return slices.Contains(b, text) })
}

// A callable is a complete program or subcommand that is installed.
type callable struct {
	// program is such as "cp" or "git add".
	program  string
	flags    []tableFlag
	synopses []tableSynopsis
	recipe
}

// A recipe says what a program needs in order to get to work, beyond what the table says.
type recipe struct {
	// before and after are arguments around the generated ones. In them, <role> stands for a word with that role.
	before, after string
	// text is the word for an operand that is only text. By default it is 1.
	text string
	// input is the ending of the files that it unpacks.
	input string
	// avoid lists the flags that keep it running, or let the input name the files that it writes.
	avoid string
	// usesNetwork limits the flags to those with no value or with a file, so that no value is taken for a host.
	usesNetwork bool
}

func recipeFor(name string) (r recipe, found bool) {
	for names, r := range map[string]recipe{
		"yes":                 {after: "| head -n 1"},
		"tail":                {avoid: "-f -F"},
		"shuf":                {avoid: "-r"},
		"date":                {text: "+%s"},
		"cut":                 {before: "-f 1"},
		"readlink":            {before: "-f"},
		"tty logname":         {after: "|| test $? = 1"},
		"basenc":              {before: "--base64"},
		"truncate":            {before: "-s 1"},
		"tr":                  {before: "-s"},
		"chown chgrp":         {text: "$UID"},
		"id groups":           {text: "root"},
		"getconf":             {text: "PAGESIZE"},
		"which type":          {text: "cat"},
		"jq yq":               {text: "."},
		"time xargs":          {after: "cat <read>"},
		"gzip gunzip zcat":    {input: ".gz", avoid: "-N"},
		"bzip2 bunzip2 bzcat": {input: ".bz2"},
		"xz unxz xzcat":       {input: ".xz"},
		"zstd unzstd zstdcat": {input: ".zst"},
		"tar":                 {input: ".tar", text: "member"},
		"unzip":               {input: ".zip", text: "member"},
		"curl wget":           {usesNetwork: true},
		"rsync":               {},
	} {
		if slices.Contains(strings.Fields(names), name) {
			return r, true
		}
	}
	return recipe{}, false
}

// localSubjects are the files of the table whose programs reach no server, and so may be called with no recipe.
var localSubjects = []string{"files", "filters", "shell", "system", "wrappers"}

func loadCallables(t *testing.T) (all []callable, forms map[string]string) {
	t.Helper()
	paths, err := filepath.Glob("shell/programs/*.yaml")
	check(t, err)
	forms = map[string]string{}
	for _, path := range paths {
		data, err := os.ReadFile(path)
		check(t, err)
		var file struct {
			Programs map[string]tableEntry
			Roles    map[string][]struct{ Is string }
		}
		check(t, yaml.Unmarshal(data, &file))
		for name, list := range file.Roles {
			forms[name] = list[len(list)-1].Is
		}
		isLocal := slices.Contains(localSubjects, strings.TrimSuffix(filepath.Base(path), ".yaml"))
		for _, first := range slices.Sorted(maps.Keys(file.Programs)) {
			for _, name := range append([]string{first}, file.Programs[first].Also...) {
				if _, err := exec.LookPath("/usr/bin/" + name); err != nil && name != "type" {
					continue
				}
				r, hasRecipe := recipeFor(name)
				found := callablesOf(callable{program: name, recipe: r}, file.Programs[first])
				if len(found) > 0 && !isLocal && !hasRecipe {
					t.Errorf("%s is complete but is not tried: add a recipe that keeps it to the test's own server",
						name)
					continue
				}
				all = append(all, found...)
			}
		}
	}
	return all, forms
}

func callablesOf(c callable, entry tableEntry) (all []callable) {
	c.flags, c.synopses = nil, entry.Effects
	for _, line := range entry.Flags {
		var f tableFlag
		for _, word := range strings.Fields(line) {
			switch word[0] {
			case '-':
				f.names = append(f.names, word)
			case '=':
				f.role = word[1:]
			default:
				f.traits = append(f.traits, word)
			}
		}
		// The table makes no promise about a risky flag with no role, and it may do harm, as date -s does.
		if !f.is("exec", "script") && (!f.is("risky") || f.role != "") &&
			!haveInCommon(f.names, strings.Fields(c.avoid)) {
			c.flags = append(c.flags, f)
		}
	}
	if entry.Complete {
		all = append(all, c)
	}
	for _, name := range slices.Sorted(maps.Keys(entry.Commands)) {
		sub := c
		sub.program += " " + name
		all = append(all, callablesOf(sub, entry.Commands[name])...)
	}
	return all
}
