package shell

import (
	"regexp"
	"slices"
	"strings"
)

// This file says which variables a command gets from around it, beyond those that a rule must allow.

// An inheritance holds the assignments in front of a function's call, or of a wrapper that keeps them to itself.
type inheritance struct {
	assignments []Assignment
	outer       *inheritance
}

// leaveToOuter lets the command that is being entered answer for its own assignments and redirections.
func (w *walker) leaveToOuter() {
	if len(w.assignments) > 0 {
		w.inherited = &inheritance{w.assignments, w.inherited}
	}
	w.assignments, w.redirections = nil, nil
}

// environment returns the assignments that hold for a command, the innermost last.
func (c *Command) environment() []Assignment {
	all := c.Assignments
	for from := c.inherited; from != nil; from = from.outer {
		all = slices.Concat(from.assignments, all)
	}
	return all
}

var foreignAssignment = regexp.MustCompile(`(?i)env:(\w+)\}?\s*\+?=|-Item\s+(?:-Path\s+)?["']?env:\\?(\w+)|` +
	`\bset\s+"?(\w+)=|SetEnvironmentVariable\(\s*["'](\w+)`)

// foreignAssignments returns the variables of a context that PowerShell or cmd set. Their readers follow none.
func (w *walker) foreignAssignments() []Assignment {
	if w.foreign != nil {
		return *w.foreign
	}
	var found []Assignment
	for _, match := range foreignAssignment.FindAllStringSubmatch(w.original, -1) {
		name := strings.ToUpper(strings.Join(match[1:], ""))
		a := Assignment{Name: name, Value: unknownWord("$"+name, One)}
		matters := func(rule contextRule) bool { return rule.dependsOn(name) }
		if slices.ContainsFunc(w.table.context, matters) && !slices.Contains(found, a) {
			found = append(found, a)
		}
	}
	w.foreign = &found
	return found
}
