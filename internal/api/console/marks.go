package console

import (
	"errors"

	"pdp/internal/config"
	"pdp/internal/text/mistake"
)

// maxMarks is more than anyone reads, and bounds the reply.
const maxMarks = 500

// A mark is a mistake or a lint finding, as the editor's script shows it.
type mark struct {
	mistake.Position `json:",embed"`
	// Severity is error for what cannot be saved, and warning for a finding.
	Severity string `json:"severity"`
	Message  string `json:"message"`
}

// showMarks checks a text while it is being typed.
func showMarks(v *visit) (page, error) {
	key := config.Key{Kind: config.Kind(v.field("kind")), Name: v.name("name")}
	if !key.Kind.Spec().HoldsRules && key.Kind != config.KindHook {
		return page{}, config.ErrNotFound
	}
	draft, err := v.Admin.Draft(v.Context(), v.caller, key, []byte(v.text("text")))
	mistakes, isMistaken := errors.AsType[mistake.List](err)
	if err != nil && !isMistaken {
		return page{}, err
	}
	var marks, findings []mark
	if err == nil {
		mistakes = draft.Lost
		for _, f := range draft.Findings {
			findings = append(findings, mark{f.Position, "warning", f.Message + ". Fix: " + f.Fix + "."})
		}
	}
	for _, m := range mistakes {
		marks = append(marks, mark{m.Position, "error", mistake.Mistake{Place: m.Place, Message: m.Message}.String()})
	}
	marks = append(marks, findings...)
	return page{asJSON: true, Data: marks[:min(len(marks), maxMarks)]}, nil
}
