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
	var argv []string
	for _, field := range j.tool.commandFields {
		values, _ := input.find(nil, field)
		for _, value := range values {
			words, _ := value.strings(nil)
			if len(argv) > 0 && len(words) > 0 {
				// The tool may run either field.
				words = []string{strings.Join(argv, " ") + "\n" + strings.Join(words, " ")}
			}
			if len(words) > 0 {
				argv = words
			}
		}
	}
	if len(argv) == 0 {
		return nil
	}
	args, _ := input.find(nil, "args")
	if len(args) == 1 && len(argv) == 1 && !strings.ContainsAny(argv[0], " \t\n;|&") {
		words, _ := args[0].strings(nil)
		argv = append(argv, words...)
	}
	tool := *j.tool
	tool.Kind = KindShell
	guess := &judgement{View: j.View, call: j.call, tool: &tool, now: j.now, room: j.room, programs: programs}
	guess.subject = guess.scriptOf(programs, argv, input)
	guess.parts = guess.subject.parts(guess.partRoom[:0])
	return guess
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
