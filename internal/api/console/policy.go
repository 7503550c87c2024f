package console

import (
	"cmp"
	"time"

	"pdp/internal/config"
	"pdp/internal/config/presets"
	"pdp/internal/policy"
	"pdp/internal/service/admin"
	"pdp/internal/service/replay"
	"pdp/internal/text/mistake"
)

// lookBack is the time that a replay covers, and the list of failed hooks.
const lookBack = 7 * 24 * time.Hour

type policyPage struct {
	editor
	Scope policy.Scope
	// Names are the scope's documents, or its latest.
	Names []string

	tryBox
	// FirstVisit is set while no agent has made a call.
	FirstVisit bool
	Replay     *replay.Report
	Reached    time.Time
}

func editPolicy(v *visit) (_ page, err error) {
	d := &policyPage{Scope: policy.Scope(cmp.Or(v.field("scope"), "global"))}
	d.Key = config.Key{Kind: config.Kind(d.Scope), Name: v.name("name")}
	p := page{template: "policy", Title: "Policy", Section: "policy", Data: d}
	spec, blank := d.Key.Kind.Spec(), "allow: []\n"
	switch {
	case !spec.HoldsRules:
		return page{}, config.ErrNotFound
	case !spec.Named:
		d.Key.Name, blank = "", "allow: []\nask: []\nconfirm: []\ndeny: []\n"
	case d.Key.Name == "":
		d.Names, err = v.namesOf(d.Key.Kind)
		return p, err
	}
	d.MayWrite = admin.MayWrite(v.caller, d.Key) == nil
	if d.tryBox, err = v.readTryBox(d.Key); err != nil {
		return page{}, err
	}
	action := v.PostFormValue("action")
	if name := v.field("preset"); name != "" && !spec.Named {
		if d.offered, err = presets.Text(name); err != nil {
			return page{}, mistake.List{{Place: "preset", Message: err.Error()}}
		}
		action = cmp.Or(action, "check")
	}
	if err = v.load(&d.editor, &p, blank); p.redirect != "" {
		return p, err
	} else if err != nil {
		// A mistake in the text does not stop a call from being tried on the stored policy.
		return p, cmp.Or(err, v.try(&d.tryBox, &d.editor))
	}
	d.FirstVisit = d.Exists && !d.Unsaved && v.isFirstVisit()
	// Only the text whose effect has been shown is saved.
	if action == "save" && (v.field("checked") == d.Digest() || !d.MayWrite) {
		err := v.save(&d.editor, &p)
		return p, err
	}
	if action == "save" {
		p.Warnings = []string{
			"The text has changed since it was checked, so it is not saved yet. This is what it would do now.",
		}
	}
	if err := v.try(&d.tryBox, &d.editor); err != nil {
		return p, err
	}
	if action == "check" || action == "save" {
		var report replay.Report
		if report, d.Reached, err = v.Admin.Replay(v.Context(), d.Draft, v.Now().Add(-lookBack)); err == nil {
			d.Replay = &report
		}
	}
	return p, err
}

// namesOf lists all agents that have allows. Threads can be very many, so it lists those changed last.
func (v *visit) namesOf(kind config.Kind) (names []string, _ error) {
	if kind == config.KindAgent {
		documents, err := v.Admin.Documents(v.Context(), v.caller)
		for _, d := range documents.Value {
			if d.Kind == kind {
				names = append(names, d.Name)
			}
		}
		return names, err
	}
	changes, err := v.Admin.Revisions(v.Context(), v.caller, config.Key{Kind: kind}, admin.Paging{})
	seen := map[string]bool{}
	for _, r := range changes.Value {
		if !seen[r.Name] && !r.Deleted {
			names = append(names, r.Name)
		}
		seen[r.Name] = true
	}
	return names, err
}
