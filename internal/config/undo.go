package config

import (
	"bytes"
	"slices"
	"strings"

	"pdp/internal/config/history"
	"pdp/internal/policy"
	"pdp/internal/text/mistake"
)

// Undo returns the edit that takes one change, from the body before to the body after, out of a document.
// It keeps later changes, and fails if one of them has touched the same part.
func Undo(before, after []byte) Edit {
	return func(d *Document) ([]string, error) {
		stored, isLatest := *d, bytes.Equal(after, d.Body)
		body, conflicts := history.Undo(before, after, d.Body)
		holdsRules := d.Kind.Spec().HoldsRules
		// Rules stand each by itself. The fields of a hook make no sense without the rest.
		if !holdsRules && (before == nil || after == nil) && !isLatest && !bytes.Equal(before, d.Body) {
			conflicts = []string{""}
		}
		if len(conflicts) > 0 {
			return nil, overtaken(conflicts...)
		}
		if d.Body = body; body == nil {
			d.Remove()
			return nil, nil
		}
		if !holdsRules {
			return nil, nil
		}
		var old, next policy.Permissions
		if err := d.Decode(&next); err != nil {
			return nil, err
		}
		_ = stored.Decode(&old) // A damaged document has no rules to keep.
		if !isLatest && stored.Body != nil && !next.ExpiresAt.Equal(old.ExpiresAt) {
			// It would also move the end of the rules that came later.
			return nil, overtaken("expiresAt")
		}
		for _, grant := range next.Grants {
			if !slices.ContainsFunc(old.Grants, func(g policy.Grant) bool { return g.ApprovalID == grant.ApprovalID }) {
				return nil, mistake.List{{Message: "that would bring back a grant, which only an approval makes"}}
			}
		}
		err := encodeRules(d, &next)
		d.RemoveIfEmpty()
		return nil, err
	}
}

func overtaken(paths ...string) error {
	touched := strings.Join(paths, " and ")
	if touched == "" {
		touched = "the document"
	} else {
		touched = "the same part of " + touched
	}
	return mistake.List{{Message: "a later change has touched " + touched + ", so this one cannot be undone alone: " +
		"undo the later one first, or edit the document"}}
}

// RemoveIfEmpty removes an agent's or a thread's document that has neither allows nor grants.
func (d *Document) RemoveIfEmpty() {
	var rules policy.Permissions
	if spec := d.Kind.Spec(); spec.HoldsRules && spec.Named && d.Decode(&rules) == nil &&
		len(rules.Allow)+len(rules.Grants) == 0 {
		d.Remove()
	}
}
