package api

import (
	"cmp"
	"errors"
	"fmt"
	"net/http"
	"reflect"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"pdp/internal/auth"
	"pdp/internal/service/decide"
	"pdp/internal/text/mistake"
	"pdp/internal/wire"
)

const decidePath = "/decide"

func (a *api) decide(r *http.Request, caller auth.Caller, t *ticket) (reply, error) {
	q := parseQuery(r)
	options := t.deciding(TraceOf(r))
	options.Explain, options.DryRun = q.flag("explain"), q.flag("dryRun")
	if len(q.mistakes) > 0 {
		return reply{}, q.mistakes
	}
	body, err := t.receive(r, a.Limits.decisions)
	if err != nil {
		return reply{}, err
	}
	request, err := DecodeRequest(body)
	if err != nil {
		return reply{}, err
	}
	response, err := a.Pipeline.Decide(r.Context(), caller, request, options)
	return reply{status: http.StatusOK, body: &response}, err
}

// DecodeRequest reads the body of /decide.
func DecodeRequest(body []byte) (*decide.Request, error) {
	body, err := wire.UTF8(body)
	var request decide.Request
	if err == nil {
		if err := checkKeys(body); err != nil {
			return nil, err
		}
		// Unmarshal refuses duplicate keys at any depth, also in fields that it ignores.
		err = json.Unmarshal(body, &request)
	}
	if err != nil {
		return nil, decodingMistakes(body, err)
	}
	request.Raw = body
	return &request, nil
}

// decodingMistakes tries each field alone, since the decoder stops at the first of a wrong type.
func decodingMistakes(body []byte, first error) (mistakes mistake.List) {
	var fields map[string]jsontext.Value
	if json.Unmarshal(body, &fields) != nil {
		return mistake.List{decodingMistake(first)}
	}
	var request decide.Request
	for field := range reflect.TypeFor[wire.Request]().Fields() {
		name, _, _ := strings.Cut(field.Tag.Get("json"), ",")
		if value, given := fields[name]; given {
			if err := json.Unmarshal(fmt.Appendf(nil, `{%q:%s}`, name, value), &request); err != nil {
				mistakes = append(mistakes, decodingMistake(err))
			}
		}
	}
	for _, f := range request.Mistakes() {
		if !slices.ContainsFunc(mistakes, func(known mistake.Mistake) bool { return known.Place == f.Place }) {
			mistakes = append(mistakes, f)
		}
	}
	return mistakes
}

// decodingMistake words a decoder's error in the caller's terms, not Go's.
func decodingMistake(err error) mistake.Mistake {
	if syntax, ok := errors.AsType[*jsontext.SyntacticError](err); ok {
		if errors.Is(err, jsontext.ErrDuplicateName) {
			return mistake.Mistake{Place: place(syntax.JSONPointer), Message: "is a duplicate key"}
		}
		return mistake.Mistake{
			Message: fmt.Sprintf("the body is not valid JSON at byte %d: %v", syntax.ByteOffset, syntax.Err),
		}
	}
	if semantic, ok := errors.AsType[*json.SemanticError](err); ok && semantic.JSONPointer != "" {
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
