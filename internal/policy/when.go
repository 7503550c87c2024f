package policy

import (
	"fmt"
	"maps"
	"slices"
	"strconv"

	"pdp/internal/policy/condition"
	"pdp/internal/policy/pattern"
)

// This file evaluates a rule's condition, once its pattern has matched.

// A truth is what a condition gives for a part, over all the contexts that the part may have.
type truth struct {
	some, all bool
	// failure is set if it could not be evaluated in one of them.
	failure error
}

type rulePart struct {
	condition *condition.Condition
	part      int
}

// admits reports whether an allow's readOnly and condition hold for a part. A condition that fails does not.
func (j *judgement) admits(r *rule, part int, onlyReads bool) bool {
	if !r.fits(onlyReads) {
		return false
	}
	holds := r.when == nil || j.truthOf(r, part).all
	if !holds && j.onUnmet != nil {
		j.onUnmet(r, part)
	}
	return holds
}

// conditioned applies a restricting rule's condition to its hit. One that fails never helps the caller.
func (j *judgement) conditioned(h hit) hit {
	if h.rule.when == nil || h.outcome == pattern.No {
		return h
	}
	switch t := j.truthOf(h.rule, h.part); {
	case t.some:
	case t.failure == nil:
		h.outcome = pattern.No
	case h.rule.effect != EffectAsk && j.stands(h):
		h.outcome, h.failure = pattern.Possible, t.failure
	}
	return h
}

func (j *judgement) truthOf(r *rule, part int) truth {
	t, known := j.truths[rulePart{r.when, part}]
	if known {
		return t
	}
	facts := condition.Facts{
		CallerName: j.call.Caller.Name, CallerGroups: j.call.Caller.Groups, Agent: j.call.Agent, Thread: j.call.Thread,
		Mode: j.call.Mode.String(), Tool: j.tool.Name, Cwd: j.call.Cwd, Now: j.now, Input: j.inputObject,
	}
	t.all = true
	for _, facts.Context = range j.contextsOf(r.when, part) {
		holds, work, err := r.when.Holds(&facts)
		if err != nil {
			t.failure = err
		}
		if t.some, t.all = t.some || holds, t.all && holds; !j.work.Spend(work) {
			break
		}
	}
	if len(j.parts) > 1 {
		// A rule may meet one command of a script in several ways.
		if j.truths == nil {
			j.truths = map[rulePart]truth{}
		}
		j.truths[rulePart{r.when, part}] = t
	}
	return t
}

// unknownValue in a call's context is one that the runtime could not find out. It is wire.UnknownValue.
const unknownValue = "?"

// contextsOf returns each context that a part may run in, as far as a condition looks at it.
func (j *judgement) contextsOf(when *condition.Condition, part int) []condition.Object {
	const mostContexts = 16
	if !when.Reads("context") {
		return []condition.Object{nil}
	}
	contexts := []condition.Object{{}}
	for key, text := range j.call.Context {
		switch {
		case !when.MayRead(key):
		case text == unknownValue:
			contexts[0][key] = condition.Unknown(fmt.Sprintf(
				"context.%s is not known, since the runtime could not find it out; spell it out with a flag", key))
		default:
			contexts[0][key] = text
		}
	}
	script, isScript := j.subject.(*scriptSubject)
	for _, key := range j.programs.ContextKeys() {
		if !isScript || !when.MayRead(key) || !j.work.Spend(costOfContext*len(script.Commands)) {
			continue
		}
		value := j.programs.ContextOf(script.Script, script.Commands[part], key)
		var values []any
		for _, text := range value.Texts {
			values = append(values, text)
		}
		if len(contexts)*(len(values)+1) > mostContexts || slices.ContainsFunc(value.Texts, isTooLong) {
			value.Unknown, values = "the script gives it too many values", nil
		}
		if value.Unknown != "" {
			values = append(values, condition.Unknown(fmt.Sprintf("context.%s is not known, since %s; spell it out",
				key, value.Unknown)))
		}
		staysUnknown := value.LacksFlag && j.call.Context[key] == unknownValue
		contexts = withEach(contexts, key, values, value.KeepsGiven || staysUnknown)
	}
	return contexts
}

func isTooLong(text string) bool { return len(text) > condition.MaxText }

// withEach returns the contexts with each of some values under a key, and also as they are if keepsGiven.
func withEach(contexts []condition.Object, key string, values []any, keepsGiven bool) (all []condition.Object) {
	if keepsGiven {
		all = contexts
	}
	for _, context := range contexts {
		for _, value := range values {
			changed := maps.Clone(context)
			changed[key] = value
			all = append(slices.Clip(all), changed)
		}
	}
	return all
}

// maxConditionInput bounds the part of a tool's input that conditions can read. Members past it are unknown.
const maxConditionInput = 256 << 10

func (j *judgement) inputObject() condition.Object {
	if j.inputValues != nil {
		return j.inputValues
	}
	input, room := j.fields.input, maxConditionInput
	j.inputValues = condition.Object{}
	folded := map[string]string{}
	for _, member := range input.members {
		var value any = condition.Unknown("a part of the input is too large for a condition; send less")
		// Short members always count, so that a long one cannot crowd them out.
		const short = 256
		if size := len(member.raw) + len(member.text); size <= short {
			value = input.valueOf(member)
		} else if size <= room {
			value, room = input.valueOf(member), room-size
		}
		if j.work.Spend(costOfDecoder) {
			j.inputValues.With(member.name, value, folded)
		}
	}
	return j.inputValues
}

// valueOf reads a node whole.
func (in *toolInput) valueOf(n node) any {
	switch n.kind {
	case '{':
		object, folded := condition.Object{}, map[string]string{}
		for member := range in.children(n) {
			object.With(member.name, in.valueOf(member), folded)
		}
		return object
	case '[':
		list := []any{}
		for element := range in.children(n) {
			list = append(list, in.valueOf(element))
		}
		return list
	case '0':
		if whole, err := strconv.ParseInt(n.text, 10, 64); err == nil {
			return whole
		}
		decimal, _ := strconv.ParseFloat(n.text, 64) // Past the range it is infinite, which still compares.
		return decimal
	case 't', 'f':
		return n.kind == 't'
	case 'n':
		return nil
	default:
		return n.text
	}
}
