package document

import (
	"slices"

	"github.com/dustin/go-humanize/english"
)

// ruleChecks names the checks of lint that a rule can silence.
var ruleChecks = []string{
	"agent-name", "better-as-effect", "broad-allow", "dead-allow", "dead-ask", "dead-confirm", "duplicate", "expired",
	"never-matches", "unattended-ask", "unknown-tool", "way-around",
}

// readSilence reads the reason for each check that is not to report a rule.
func readSilence(v Value) (reasons map[string]string) {
	if v.is(text) || v.is(list) {
		v.Mistake("must give a reason for each check, as in {way-around: The agent runs in a container.}")
		return nil
	}
	for _, check := range v.members() {
		name, reason := check.node.key, check.Text()
		switch {
		case !slices.Contains(ruleChecks, name):
			check.Mistake("is not a check that a rule can silence: use %s", english.WordSeries(ruleChecks, "or"))
		case reason == "" && (check.is(text) || check.is(null)):
			check.Mistake("needs a reason: say why the rule is right as it is")
		case reasons == nil:
			reasons = map[string]string{name: reason}
		default:
			reasons[name] = reason
		}
	}
	return reasons
}
