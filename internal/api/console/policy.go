package console

import (
	"cmp"
	"strings"
	"time"

	"pdp/internal/config"
	"pdp/internal/config/document"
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

	Example document.Example
	// Groups and Context are those of the example, as they were typed.
	Groups, Context string
	Trial           *replay.Trial
	Commands        []command
	Replay          *replay.Report
	Reached         time.Time
}

func editPolicy(v *visit) (_ page, err error) {
	d := &policyPage{Scope: policy.Scope(cmp.Or(v.field("scope"), "global"))}
	d.Key = config.Key{Kind: config.Kind(d.Scope), Name: v.name("name")}
	d.Example = document.Example{Tool: cmp.Or(v.field("tool"), document.DefaultTool), Input: v.text("command")}
	d.Groups, d.Context = v.field("groups"), v.field("context")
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
	case spec.Governs == config.OneAgent:
		d.Example.Agent = d.Key.Name
	default:
		d.Example.Thread = d.Key.Name
	}
	d.MayWrite = admin.MayWrite(v.caller, d.Key) == nil
	if d.Example.Mode, err = policy.ParseMode(cmp.Or(v.field("mode"), "Review")); err != nil {
		return page{}, mistake.List{{Place: "mode", Message: err.Error()}}
	}
	if err := v.load(&d.editor, &p, blank); err != nil || p.redirect != "" {
		return p, err
	}
	action := v.PostFormValue("action")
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
	if d.Example.Input != "" {
		if err := d.readConditions(); err != nil {
			return p, err
		}
		trial, err := replay.Try(d.Draft.Compiled, d.Example)
		if err != nil {
			return p, err
		}
		d.Trial, d.Commands = &trial, commandsOf(trial.Verdict)
	}
	if action == "check" || action == "save" {
		var report replay.Report
		if report, d.Reached, err = v.Admin.Replay(v.Context(), d.Draft, v.Now().Add(-lookBack)); err == nil {
			d.Replay = &report
		}
	}
	return p, err
}

// readConditions gives the example its groups and context, each typed with commas between.
func (d *policyPage) readConditions() error {
	d.Example.Context = map[string]string{}
	for group := range strings.SplitSeq(d.Groups, ",") {
		if group = strings.TrimSpace(group); group != "" {
			d.Example.Groups = append(d.Example.Groups, group)
		}
	}
	for pair := range strings.SplitSeq(d.Context, ",") {
		if key, value, found := strings.Cut(pair, "="); found {
			d.Example.Context[strings.TrimSpace(key)] = strings.TrimSpace(value)
		} else if strings.TrimSpace(pair) != "" {
			return mistake.List{{Place: "context", Message: "must be KEY=VALUE, such as kubeContext=prod"}}
		}
	}
	return nil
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
