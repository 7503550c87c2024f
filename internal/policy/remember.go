package policy

import (
	"strings"
	"time"

	"pdp/internal/policy/pattern"
)

// Remember returns the thread allow for exactly this shell command, or "" if
// the call is no such command or no allow would settle it.
func (e *Engine) Remember(view View, call Call, now time.Time) string {
	j, err := e.prepare(&view, call, now)
	if err != nil {
		return ""
	}
	defer e.release(j)
	script, ok := j.subject.(*scriptSubject)
	if !ok || script.source == "" || strings.ContainsAny(j.tool.Name, "*(") {
		return ""
	}
	allow := j.tool.Name + "(" + pattern.Exact(script.source) + ")"
	if call.Explain = false; e.EvaluateWithAllow(view, call, allow, now).Decision != Allow {
		return ""
	}
	return allow
}
