package audit_test

import (
	"strings"
	"testing"

	"pdp/internal/audit"
)

func TestResultsAndQuotesOfThemAreWithheldFromOlderRecords(t *testing.T) {
	const stored = `{"id":"01a00000-0000-7000-8000-000000000000","event":"AgentToolExecution","time":"2026-01-01T00:00:00Z",` +
		`"caller":"a","decision":"deny","source":"hook","reason":"saw pin 4711","hook":"scan",` +
		`"hooks":[{"hook":"scan","outcome":"deny","reason":"saw pin 4711","durationMs":1}],"result":"pin 4711","revision":1}`
	shown, err := audit.Found{JSON: []byte(stored)}.WithoutResult()
	if text := string(shown.JSON); err != nil || strings.Contains(text, "4711") || !strings.Contains(text, `"outcome":"deny"`) {
		t.Errorf("a reader sees %s, %v", text, err)
	}
}
