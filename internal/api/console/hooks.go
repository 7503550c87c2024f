package console

import (
	"cmp"
	"net/http"
	"slices"
	"strings"
	"time"

	"github.com/go-json-experiment/json"
	"go.uber.org/zap"

	"pdp/internal/api"
	"pdp/internal/audit"
	"pdp/internal/auth"
	"pdp/internal/config"
	"pdp/internal/config/bundle"
	"pdp/internal/config/hookdef"
	"pdp/internal/config/lint"
	"pdp/internal/hooks"
	"pdp/internal/policy"
	"pdp/internal/text/mistake"
)

const (
	newHook = `eventType: PreToolUse
description: What this hook is for
hook:
  type: command
  matcher: Bash|RunInTerminal
  failMode: block
  script: |
    #!/bin/bash
    set -euo pipefail
    # jq prints the answer itself, so a mistake in the filter fails the hook, and that blocks the call.
    jq 'select(.commands | any(.[0] == "reboot"))
      | {decision: "block", reason: "Ask the on-call engineer to reboot."}'
`
	newSample = `{"tool_name": "Bash", "tool_input": {"command": "sudo reboot"}}`
)

type hookRow struct {
	*hookdef.Hook
	// Agent is set for a custom agent's hook.
	Agent, Description                  string
	Off, OnDemand, Overrides, FailsOpen bool
	// Faults keep the hook from working at all.
	Faults []lint.Finding
}

type hookList struct {
	Rows     []hookRow
	Failures []audit.Record
}

type hookPage struct {
	editor
	Sample string
	Trial  *hooks.Trial
}

func showHooks(v *visit) (page, error) {
	documents, err := v.Admin.Documents(v.Context(), v.caller)
	if err != nil {
		return page{}, err
	}
	settings := policy.DefaultSettings()
	if _, err := v.read(config.KindEnforcement, &settings); err != nil {
		return page{}, err
	}
	var list hookList
	for _, d := range documents.Value {
		for _, row := range rowsOf(d) {
			if row.Event() == hookdef.PreToolUse {
				row.Overrides = row.Hook.Overrides(settings.Profile)
				row.FailsOpen = !row.BlocksOnFailure(settings.Profile)
			}
			if row.Faults, err = v.Admin.LintHook(v.Context(), v.caller, row.Hook); err != nil {
				return page{}, err
			}
			row.Faults = slices.DeleteFunc(row.Faults, func(f lint.Finding) bool {
				return f.Check != lint.HookNeverRuns && f.Check != lint.HookCannotRun
			})
			list.Rows = append(list.Rows, row)
		}
	}
	failed := audit.Query{Equal: map[string]string{"hookFailed": "true"}, Since: v.Now().Add(-lookBack)}
	list.Failures, _, err = v.records(failed, "", 20)
	return page{template: "hooks", Title: "Hooks", Section: "hooks", Data: list}, err
}

// rowsOf passes over a damaged document, which the log and the metrics report.
func rowsOf(d bundle.Document) (rows []hookRow) {
	var definition hookdef.Definition
	var agent hookdef.Agent
	if d.Kind == config.KindHook && json.Unmarshal(d.Body, &definition) == nil {
		if h, err := definition.Compile(); err == nil {
			p := definition.Properties
			return []hookRow{
				{Hook: h, Description: p.Description, Off: !p.Enabled, OnDemand: p.ActivationMode == hookdef.OnDemand},
			}
		}
	}
	if d.Kind == config.KindCustomAgent && json.Unmarshal(d.Body, &agent) == nil {
		set, _ := agent.Compile()
		for _, h := range set {
			rows = append(rows, hookRow{Hook: h, Agent: d.Name})
		}
	}
	return rows
}

func editHook(v *visit) (page, error) {
	d := &hookPage{Sample: cmp.Or(v.text("sample"), newSample)}
	d.Key, d.MayWrite = config.Key{Kind: config.KindHook, Name: v.name("name")}, v.caller.Role.Includes(auth.Admin)
	if d.Key.Name == "" {
		return page{redirect: link("/hooks")}, nil
	}
	p, action := page{template: "hook", Title: "Hook", Section: "hooks", Data: d}, v.PostFormValue("action")
	err := v.load(&d.editor, &p, newHook)
	switch {
	case action == "delete" && !d.Overtaken:
		if err = v.Admin.Delete(v.Context(), v.caller, d.Key, v.options()); err == nil {
			p.redirect = link("/hooks")
			p.Done = "Deleted " + d.Key.Name + ". History can restore it."
		}
	case err != nil:
	case action == "save":
		err = v.save(&d.editor, &p)
	case action == "try":
		err = aboutSample(v.tryHook(d))
	}
	return p, err
}

func (v *visit) tryHook(d *hookPage) error {
	var definition hookdef.Definition
	if err := json.Unmarshal(d.Draft.Document.Body, &definition); err != nil {
		return err
	}
	sample, err := api.DecodeRequest([]byte(d.Sample))
	if err != nil {
		return err
	}
	trial, err := v.Pipeline.TryHook(v.Context(), v.caller, &definition, sample, func(limit time.Duration) {
		// It fails only if the browser has gone.
		_ = http.NewResponseController(v.w).SetWriteDeadline(time.Now().Add(limit + v.WriteTimeout))
	})
	if err == nil {
		d.Trial = &trial
	}
	return err
}

// aboutSample names the sample in the mistakes of a trial, whose definition has been checked already.
func aboutSample(err error) error {
	if err == nil {
		return nil
	}
	status, problem, found := api.Describe(err, zap.NewNop())
	if status != http.StatusBadRequest {
		return err
	}
	if found == nil {
		found = mistake.List{{Message: problem}}
	}
	var named mistake.List
	for _, m := range found {
		named.Add("sample event", "%s", strings.TrimPrefix(m.String(), "the body "))
	}
	return named
}
