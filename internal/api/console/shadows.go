package console

import (
	"slices"

	"pdp/internal/audit"
	"pdp/internal/policy"
)

// WithShadow links to the calls that a shadow rule would have decided otherwise.
func (d decisions) WithShadow(pattern string) string {
	return d.Only("shadowRule", pattern, "shadow", "true")
}

// idleShadowRules returns the global shadow rules that have no count.
func (v *visit) idleShadowRules(counts []audit.ShadowCount) []policy.Match {
	view, _ := v.Pipeline.Replica.View("", "", v.Now()) // With no policy, there are none to list.
	return slices.DeleteFunc(view.Global.ShadowRules(), func(rule policy.Match) bool {
		return slices.ContainsFunc(counts, func(count audit.ShadowCount) bool { return count.Rule == rule })
	})
}
