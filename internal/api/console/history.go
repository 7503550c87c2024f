package console

import (
	"errors"
	"fmt"

	"pdp/internal/config"
	"pdp/internal/service/admin"
)

type historyPage struct {
	admin.Page[admin.Revision]
	Kind, Name string
	// Superseded has the revisions that a later one of the same document follows. Only they can be restored.
	Superseded map[int64]bool
}

// A reversal is the preview of an undo or a restore.
type reversal struct {
	// Action is undo or restore.
	Action string
	Of     admin.Revision
	// Back is the address of the list that it was chosen from.
	Back string
	// Outcome is nil if the action is refused.
	Outcome *admin.Result[admin.Revision]
}

func showHistory(v *visit) (_ page, err error) {
	if v.field("undo")+v.field("revision") != "" {
		return previewReversal(v)
	}
	d := historyPage{Kind: v.field("kind"), Name: v.name("name"), Superseded: map[int64]bool{}}
	d.Page, err = v.Admin.Revisions(v.Context(), v.caller, config.Key{Kind: config.Kind(d.Kind), Name: d.Name},
		admin.Paging{Cursor: v.field("cursor"), Limit: 20})
	seen := map[config.Key]bool{}
	for _, r := range d.Value {
		key := config.Key{Kind: r.Kind, Name: r.Name}
		// On a later page it is not known, and the preview will tell.
		d.Superseded[r.Revision], seen[key] = seen[key] || v.field("cursor") != "", true
	}
	return page{template: "history", Title: "History", Section: "policy", Data: d}, err
}

// reversal reads which revision the form is to undo or to restore.
func (v *visit) reversal() (r reversal, number string) {
	r.Back = link("/history", "kind", v.field("kind"), "name", v.name("name"))
	if r.Action, number = "undo", v.field("undo"); number == "" {
		r.Action, number = "restore", v.field("revision")
	}
	return r, number
}

func (v *visit) reverse(action, number string, options admin.Options) (admin.Result[admin.Revision], error) {
	if action == "undo" {
		return v.Admin.Undo(v.Context(), v.caller, number, options)
	}
	return v.Admin.Restore(v.Context(), v.caller, number, options)
}

func previewReversal(v *visit) (_ page, err error) {
	r, number := v.reversal()
	if r.Of, err = v.Admin.Revision(v.Context(), v.caller, number); err != nil {
		return page{}, err
	}
	outcome, err := v.reverse(r.Action, number, admin.Options{DryRun: true})
	if err == nil {
		r.Outcome = &outcome
	}
	return page{template: "reversal", Title: "History", Section: "policy", Data: r}, err
}

// restore carries out the undo or the restore that a preview has shown, and no other.
func restore(v *visit) (page, error) {
	r, number := v.reversal()
	options := v.options()
	options.IfMatch = []string{v.field("version")}
	_, failure := v.reverse(r.Action, number, options)
	if failure == nil {
		done := map[string]string{"undo": " is undone.", "restore": " is restored."}
		return page{redirect: r.Back, Done: "Revision " + number + done[r.Action]}, nil
	}
	if errors.Is(failure, admin.ErrChanged) {
		failure = fmt.Errorf("%w. Nothing was changed, and the preview below is a new one", failure)
	}
	p, _ := previewReversal(v) // The first error is the one to show.
	return p, failure
}
