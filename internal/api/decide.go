package api

import (
	"cmp"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"pdp/internal/service/decide"
	"pdp/internal/text/mistake"
	"pdp/internal/wire"
)

const decidePath = "/decide"

func (a *api) decide(r *request) (reply, error) {
	options := r.decideOptions()
	options.Explain, options.DryRun = r.flag("explain"), r.flag("dryRun")
	if len(r.mistakes) > 0 {
		return reply{}, r.mistakes
	}
	body, err := r.receive(r.Request, a.Limits.decisions)
	if err != nil {
		return reply{}, err
	}
	call, err := DecodeRequest(body)
	if err != nil {
		return reply{}, err
	}
	response, err := a.Pipeline.Decide(r.Context(), r.caller, call, options)
	return ok(&response, err)
}

func (a *api) deniedTools(r *request) (reply, error) {
	body, err := r.receive(r.Request, a.Limits.decisions)
	if err != nil {
		return reply{}, err
	}
	var offered wire.ToolsRequest
	// A name that is not UTF-8 must not fail the whole list.
	if err := json.Unmarshal(body, &offered, jsontext.AllowInvalidUTF8(true)); err != nil {
		return reply{}, mistake.List{decodingMistake(err)}
	}
	return ok(a.Pipeline.DeniedTools(r.Context(), r.caller, &offered))
}

// DecodeRequest reads the body of /decide.
func DecodeRequest(body []byte) (*decide.Request, error) {
	var call decide.Request
	text, err := decode(body, &call)
	if errors.Is(err, errTooManyKeys) {
		return nil, err
	}
	if err != nil {
		return nil, decodingMistakes(text, err)
	}
	call.Raw = text
	return &call, nil
}

// decode reads a body into target, and returns it as UTF-8.
func decode(body []byte, target any) ([]byte, error) {
	text, err := wire.UTF8(body)
	if err == nil {
		err = checkKeys(text)
	}
	if err != nil {
		return text, err
	}
	// Unmarshal refuses duplicate keys at any depth, also in fields that it ignores.
	return text, json.Unmarshal(text, target)
}

// decodingMistakes tries each field alone, since the decoder stops at the first of a wrong type.
func decodingMistakes(body []byte, first error) (mistakes mistake.List) {
	var fields map[string]jsontext.Value
	if json.Unmarshal(body, &fields) != nil {
		return mistake.List{decodingMistake(first)}
	}
	var call decide.Request
	for field := range reflect.TypeFor[wire.Request]().Fields() {
		name, _, _ := strings.Cut(field.Tag.Get("json"), ",")
		if value, given := fields[name]; given {
			if err := json.Unmarshal(fmt.Appendf(nil, `{%q:%s}`, name, value), &call); err != nil {
				mistakes = append(mistakes, decodingMistake(err))
			}
		}
	}
	for _, f := range call.Mistakes() {
		if !slices.ContainsFunc(mistakes, func(known mistake.Mistake) bool { return known.Place == f.Place }) {
			mistakes = append(mistakes, f)
		}
	}
	return mistakes
}

// decodingMistake words a decoder's error in the caller's terms, not Go's.
func decodingMistake(err error) mistake.Mistake {
	if syntax, found := errors.AsType[*jsontext.SyntacticError](err); found {
		if errors.Is(err, jsontext.ErrDuplicateName) {
			return mistake.Mistake{Place: place(syntax.JSONPointer), Message: "is a duplicate key"}
		}
		return mistake.Mistake{
			Message: fmt.Sprintf("the body is not valid JSON at byte %d: %v", syntax.ByteOffset, syntax.Err),
		}
	}
	if semantic, found := errors.AsType[*json.SemanticError](err); found && semantic.JSONPointer != "" {
		want := "text"
		if semantic.GoType != nil {
			kinds := map[reflect.Kind]string{
				reflect.Bool: "true or false", reflect.Int: "a whole number", reflect.Struct: "an object",
				reflect.Slice: "a list",
			}
			want = cmp.Or(kinds[semantic.GoType.Kind()], want)
		}
		return mistake.Mistake{Place: place(semantic.JSONPointer), Message: "must be " + want}
	}
	return mistake.Mistake{Message: "the body must be a JSON object"}
}

func place(pointer jsontext.Pointer) string {
	return fmt.Sprintf("%.200s", strings.Join(slices.Collect(pointer.Tokens()), "."))
}
