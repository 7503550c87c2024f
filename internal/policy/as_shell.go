package policy

import (
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"pdp/internal/policy/effect"
	"pdp/internal/policy/pattern"
)

// A tool that the catalog lacks may be a shell. This file reads its command as a script,
// for guards and for deny and confirm rules. No allow ever sees that reading.

// readAsShell returns nil unless the tool's input has a field that may hold a command.
func (j *judgement) readAsShell(input *toolInput) *judgement {
	if j.Settings.Profile == ProfileAzure {
		return nil
	}
	var scripts []string
	for _, field := range j.tool.commandFields {
		for _, value := range input.find(nil, field) {
			// A list of one may hold a whole script.
			if words := shellWords(input, value, true); len(words) > 0 {
				scripts = append(scripts, strings.Join(words, " "))
			}
		}
	}
	if len(scripts) == 0 {
		return nil
	}
	if values := input.find(nil, "args"); len(values) == 1 {
		args := shellWords(input, values[0], false)
		for i := 0; i < len(scripts) && len(args) > 0 && j.work.Spend(len(values[0].raw)); i++ {
			scripts[i] = strings.TrimRight(scripts[i], "\n") + " " + strings.Join(args, " ")
		}
	}
	tool := *j.tool
	tool.Kind = KindShell
	guess := &judgement{
		View: j.View, programs: j.programs, guarded: j.guarded, call: j.call, tool: &tool, now: j.now, work: j.work,
		fields: j.fields, isGuess: true, tallies: j.tallies, allLimited: j.allLimited,
	}
	guess.subject = guess.scriptOf([]string{strings.Join(scripts, "\n")}, input)
	guess.parts = guess.subject.parts()
	return guess
}

// shellWords returns a text as it is, and each element of a list as one quoted word.
func shellWords(input *toolInput, value node, aloneIsScript bool) (words []string) {
	if value.kind == '{' || value.isScalar() && value.kind != '"' {
		return nil
	}
	input.eachScalar(value, func(_ jsontext.Kind, text string) {
		if input.work.Admit(len(words) + 1) {
			words = append(words, text)
		}
	})
	if value.kind == '"' || aloneIsScript && len(words) == 1 {
		return words
	}
	for i, word := range words {
		words[i] = "'" + strings.ReplaceAll(word, "'", `'\''`) + "'"
	}
	return words
}

// countsInGuess reports whether a hit stands although the text may be no shell command at all.
func (j *judgement) countsInGuess(h hit) bool {
	command := j.parts[h.part].command
	switch {
	case h.rule.onEffects != nil:
		return h.outcome == pattern.Yes || h.failure != nil && h.effect != nil && !h.effect.IsGuess
	case h.rule.shells == noShells || !j.stands(h):
		return false
	case h.rule.pattern.Argument == "":
		// A rule on all shells is not about a tool whose command is "list" or "undo".
		return j.programs.Has(command.Name)
	case h.outcome == pattern.Possible && command.Unresolved != nil && command.Unresolved.Unread != "":
		return mayRun(command.Unresolved.Unread, h.rule.pattern.Argument)
	}
	return true
}

// mayRun reports whether a text that is not valid shell names a pattern's first word, or could compute it.
func mayRun(text, argument string) bool {
	if strings.ContainsAny(text, "$`|") {
		return true
	}
	separates := func(r rune) bool { return effect.IsSpace(r) || strings.ContainsRune("*:;&()/<>", r) }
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
