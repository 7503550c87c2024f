package lint

import (
	"fmt"
	"maps"
	"slices"
	"strings"
)

// ruleChecks names the checks that a rule can silence.
func ruleChecks() []string {
	return []string{
		"agent-name", "better-as-effect", tooBroad, "dead-allow", "dead-ask", "dead-confirm", "duplicate", "expired",
		"never-matches", "unattended-ask", "unknown-tool", wayAround,
	}
}

func (r *rule) silences(check string) bool { return r.Silence[check] != "" }

// checkSilence finds a name under silence that no check has.
func (p *pass) checkSilence(r *rule) {
	for _, name := range slices.Sorted(maps.Keys(r.Silence)) {
		if !slices.Contains(ruleChecks(), name) {
			p.findings = append(p.findings, Finding{
				Place: r.written + ".silence", Check: "unknown-check",
				Message: fmt.Sprintf("%.80q is not one of the checks on rules%s", name, nearest(name, ruleChecks())),
				Fix:     "use one of " + strings.Join(ruleChecks(), ", "),
			})
		}
	}
}
