package api_test

import (
	"testing"

	"pdp/internal/testing/pdptest"
)

// With no pattern the rule would be a rate limit, which is not what an empty list looks like.
func TestAnEmptyCountedPatternIsRefused(t *testing.T) {
	s := pdptest.Start(t)
	for _, empty := range []string{"[]", "null"} {
		s.Do("PUT /api/v2/agent/settings/global", `{"deny": [{"pattern": "Write", "after": {"pattern": `+empty+`}}]}`).
			Want(400, "deny[0].after.pattern", "is empty")
	}
}
