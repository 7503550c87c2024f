package policy

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"pdp/internal/policy/effect"
	"pdp/internal/policy/pattern"
	"pdp/internal/policy/shell"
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
	filter := effect.LineFilter{Searches: j.searches(), Finder: j.newFinder()}
	filter.IsProtected = func(e *effect.Effect) bool {
		at := slices.IndexFunc(rules, func(r *rule) bool { return j.meets(r, e) != pattern.No })
		if at >= 0 && first == nil {
			first = rules[at]
		}
		return at >= 0
	}
	if script, isScript := j.subject.(*scriptSubject); isScript {
		filter.Finder.Place = *script.Commands[0].Place
		filter.MayRunOn = slices.ContainsFunc(script.Commands, func(c *shell.Command) bool {
			return c.Operator != "" && c.Operator != shell.Pipe && (c.Previous == nil || c.Previous.Name != "cd")
		})
	}
	if (len(rules) == 0 || filter.Searches == nil) && !j.work.usedUp() {
		return Verdict{}, false
	}
	notice := func(count int) string {
		if first == nil {
			return fmt.Sprintf("pdp took %d of this search's lines out: their files are not known.", count)
		}
		return fmt.Sprintf("pdp took %d of this search's lines out: they came from files under %s.", count, first.name)
	}
	substitute, err := filterTexts(result, &filter, notice, 0)
	switch {
	case err != nil || j.work.usedUp():
		return withheld(), true
	case filter.Removed == 0:
		return Verdict{}, false
	}
	return Verdict{
		Source: SourcePolicy, Rule: cmp.Or(first, rules[0]).match(""), Reason: notice(filter.Removed),
		SubstituteResult: substitute,
	}, true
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
// The first text that loses lines ends with the notice.
// Depth is the number of texts that the result lies in. Only the outermost has a notice.
func filterTexts(
	result jsontext.Value, filter *effect.LineFilter, notice func(count int) string, depth int,
) ([]byte, error) {
	var out bytes.Buffer
	decoder, encoder := jsontext.NewDecoder(bytes.NewBuffer(result), lenient()), jsontext.NewEncoder(&out, lenient())
	records, hasNotice := protectedRecords(result, filter), depth > 0
	for {
		token, err := decoder.ReadToken()
		if errors.Is(err, io.EOF) {
			return bytes.TrimSpace(out.Bytes()), nil
		} else if err != nil {
			return nil, err
		}
		container, length := decoder.StackIndex(decoder.StackDepth())
		switch isKey := container == '{' && length%2 != 0; {
		case token.Kind() == '{' && records[decoder.InputOffset()]:
			filter.Removed++
			for err == nil && decoder.PeekKind() != '}' {
				err = decoder.SkipValue()
			}
			token = jsontext.BeginObject
		case isKey && strings.ContainsAny(token.String(), "./") && filter.Protects(token.String()):
			filter.Removed++
			if err := decoder.SkipValue(); err != nil {
				return nil, err
			}
			continue
		case token.Kind() == '"' && !isKey:
			before := filter.Removed
			kept := filterText(token.String(), filter, depth)
			switch removed := filter.Removed - before; {
			case removed == 0:
			case kept == "" && container == '[':
				continue
			case hasNotice:
				token = jsontext.String(kept)
			default:
				if kept != "" && !strings.HasSuffix(kept, "\n") {
					kept += "\n"
				}
				token, hasNotice = jsontext.String(kept+"["+notice(removed)+"]\n"), true
			}
		}
		if err = errors.Join(err, encoder.WriteToken(token)); err != nil {
			return nil, err
		}
	}
}

// protectedRecords finds the objects such as {"file": ".env", "text": "KEY=1"}, by the offsets after their braces.
// The file may also be an object of its own, as in {"path": {"text": ".env"}, "lines": {"text": "KEY=1"}}.
func protectedRecords(result jsontext.Value, filter *effect.LineFilter) map[int64]bool {
	type object struct {
		offset int64
		// atFile is set while the latest key says that its value is a file.
		atFile bool
	}
	records, open := map[int64]bool{}, []object{{}}
	for decoder := jsontext.NewDecoder(bytes.NewBuffer(result), lenient()); ; {
		token, err := decoder.ReadToken()
		if err != nil {
			return records
		}
		container, length := decoder.StackIndex(decoder.StackDepth())
		switch last := len(open) - 1; {
		case token.Kind() == '{':
			open = append(open, object{offset: decoder.InputOffset()})
		case token.Kind() == '}':
			open = open[:last]
		case token.Kind() != '"' || container != '{':
		case length%2 != 0:
			open[last].atFile = saysFile(token.String())
		default:
			for _, o := range open[last-1:] {
				if o.atFile && filter.Protects(strings.TrimPrefix(token.String(), "file://")) {
					records[o.offset] = true
				}
			}
		}
	}
}

func saysFile(key string) bool {
	endsKey := func(end string) bool { return strings.EqualFold(key[max(0, len(key)-len(end)):], end) }
	return slices.ContainsFunc([]string{"file", "path", "filename", "file_name", "uri"}, endsKey)
}

func lenient() json.Options {
	return json.JoinOptions(jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(true))
}
