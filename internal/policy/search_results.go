package policy

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"slices"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"pdp/internal/policy/effect"
	"pdp/internal/policy/pattern"
)

// FilterResult judges the result of a call that has run. If the call was a search, and lines in its result came from
// files that a deny or confirm rule protects, the verdict withholds the result and has the rest as a substitute.
func (e *Engine) FilterResult(view *View, call Call, result jsontext.Value, now time.Time) (_ Verdict, filtered bool) {
	j := &judgement{View: view, tool: view.Catalog.tool(call.Tool), now: now}
	var rules []*rule
	for _, list := range []*ruleList{j.global().deny, j.global().confirm} {
		for i := 0; list != nil && i < len(list.onEffects); i++ {
			r := list.onEffects[i]
			if r.onEffects.Kinds() == effect.Reads && j.holdsForEffects(r) && r.fits(true) && r.limit == nil {
				rules = append(rules, r)
			}
		}
	}
	if rules == nil || len(result) == 0 {
		return Verdict{}, false
	}
	j, err := e.prepare(view, call, now)
	if err != nil {
		return withheld(), true
	}
	rules = slices.DeleteFunc(rules, func(r *rule) bool {
		for part := range j.parts {
			if j.conditioned(hit{rule: r, part: part, outcome: pattern.Yes}).outcome != pattern.No {
				return false
			}
		}
		return true
	})
	var first *rule
	filter := effect.LineFilter{Searches: j.searches(), Finder: j.newFinder(), IsProtected: func(e *effect.Effect) bool {
		at := slices.IndexFunc(rules, func(r *rule) bool { return j.meets(r, e) != pattern.No })
		if at >= 0 && first == nil {
			first = rules[at]
		}
		return at >= 0
	}}
	if script, isScript := j.subject.(*scriptSubject); isScript {
		filter.Finder.Place = *script.Commands[0].Place
	}
	if filter.Searches == nil && !j.work.usedUp() {
		return Verdict{}, false
	}
	substitute, err := filterTexts(result, &filter)
	switch {
	case err != nil || j.work.usedUp():
		return withheld(), true
	case filter.Removed == 0:
		return Verdict{}, false
	}
	reason := fmt.Sprintf("pdp took %d of this search's lines out: they came from files under %s.",
		filter.Removed, first.name)
	if text := ""; json.Unmarshal(substitute, &text) == nil {
		substitute, _ = json.Marshal(text + "[" + reason + "]\n") // It has just been read as text.
	}
	return Verdict{Source: SourcePolicy, Rule: first.match(""), Reason: reason, SubstituteResult: substitute}, true
}

func withheld() Verdict {
	const reason = "The result is withheld, since it could not be checked for lines from protected files; " +
		"search for less at a time."
	return Verdict{Source: SourceUnresolved, Reason: reason, SubstituteResult: jsontext.Value(`"` + reason + `"`)}
}

func (j *judgement) searches() (all []*effect.Effect) {
	for _, set := range j.effects() {
		for i := range set.Effects {
			if set.Effects[i].IsSearch {
				all = append(all, &set.Effects[i])
			}
		}
	}
	return all
}

// filterTexts filters each text in a result, and keeps its shape. Runtimes send a text, or an object with several.
func filterTexts(result jsontext.Value, filter *effect.LineFilter) (jsontext.Value, error) {
	var out bytes.Buffer
	lenient := json.JoinOptions(jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(true))
	decoder, encoder := jsontext.NewDecoder(bytes.NewBuffer(result), lenient), jsontext.NewEncoder(&out, lenient)
	for {
		token, err := decoder.ReadToken()
		if errors.Is(err, io.EOF) {
			return bytes.TrimSpace(out.Bytes()), nil
		} else if err != nil {
			return nil, err
		}
		container, length := decoder.StackIndex(decoder.StackDepth())
		if isKey := container == '{' && length%2 != 0; token.Kind() == '"' && !isKey {
			text := token.String()
			kept := filter.Filter(text)
			if kept == "" && text != "" && container == '[' {
				continue
			}
			token = jsontext.String(kept)
		}
		if err := encoder.WriteToken(token); err != nil {
			return nil, err
		}
	}
}
