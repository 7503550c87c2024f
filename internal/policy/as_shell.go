package policy

import (
	"strings"

	"pdp/internal/pattern"
	"pdp/internal/shell"
)

// A tool that the catalog lacks may be a shell. This file reads its command as a script,
// for guards and for deny and confirm rules. No allow ever sees that reading.

// readAsShell returns nil unless the tool's input has a field that may hold a command.
func (j *judgement) readAsShell(programs *shell.Table, input *node) *judgement {
	if j.Settings.Profile == ProfileAzure {
		return nil
	}
	var args, scripts []string
	if values, _ := input.find(nil, "args"); len(values) == 1 {
		args = shellWords(values[0])
	}
	for _, field := range j.tool.commandFields {
		values, _ := input.find(nil, field)
		for _, value := range values {
			if len(value.children) == 1 && value.kind == '[' {
				value = &value.children[0] // A list of one may hold a whole script.
			}
			words := shellWords(value)
			if len(words) == 0 {
				continue
			}
			// The tool may run any of the fields.
			script := strings.Join(words, " ")
			if len(args) > 0 {
				script = strings.TrimRight(script, "\n") + " " + strings.Join(args, " ")
			}
			scripts = append(scripts, script)
		}
	}
	if len(scripts) == 0 {
		return nil
	}
	tool := *j.tool
	tool.Kind = KindShell
	guess := &judgement{View: j.View, call: j.call, tool: &tool, now: j.now, room: j.room, programs: programs}
	guess.subject = guess.scriptOf(programs, []string{strings.Join(scripts, "\n")}, input)
	guess.parts = guess.subject.parts(guess.partRoom[:0])
	return guess
}

// shellWords returns a text as it is, and each element of a list as one quoted word.
func shellWords(value *node) (words []string) {
	if value.kind == '"' {
		return []string{value.text}
	}
	if value.kind != '[' {
		return nil
	}
	for _, leaf := range value.leaves(nil) {
		words = append(words, "'"+strings.ReplaceAll(leaf.text, "'", `'\''`)+"'")
	}
	return words
}

// countsInGuess reports whether a hit stands although the text may be no shell command at all.
func (j *judgement) countsInGuess(h hit) bool {
	command := j.script.Commands[h.part]
	switch {
	case h.rule.shells == noShells || !j.stands(h):
		return false
	case h.rule.pattern.Argument == "":
		// A rule on all shells is not about a tool whose command is "list" or "undo".
		return j.programs.Has(command.Name)
	case h.outcome == pattern.Possible && command.Gap != nil && command.Gap.Unread != "":
		return mayRun(command.Gap.Unread, h.rule.pattern.Argument)
	}
	return true
}

// mayRun reports whether a text that is not valid shell names a pattern's first word, or could compute it.
func mayRun(text, argument string) bool {
	if strings.ContainsAny(text, "$`|") {
		return true
	}
	separates := func(r rune) bool { return isSpace(r) || strings.ContainsRune("*:;&()/<>", r) }
	wanted := append(strings.FieldsFunc(argument, separates), "")[0]
	unquoted := strings.NewReplacer(`'`, "", `"`, "", `\`, "").Replace(text)
	for word := range strings.FieldsFuncSeq(unquoted, separates) {
		if strings.EqualFold(word, wanted) {
			return true
		}
	}
	return false
}

// A restriction is a hit, with the reading of the call in which it was found.
type restriction struct {
	hit
	in *judgement
}

func (r restriction) verdict(decision Decision) Verdict { return r.in.byRule(decision, r.hit) }

// restriction returns the strongest hit of a deny or confirm list in either reading of the call.
func (j *judgement) restriction(list *ruleList) restriction {
	found := restriction{j.firstHit(list, j.stands), j}
	if guess := j.asShell; guess != nil {
		if h := guess.firstHit(list, guess.countsInGuess); h.outcome > found.outcome {
			return restriction{h, guess}
		}
	}
	return found
}
