package console_test

import (
	"html"
	"regexp"
	"strings"
	"testing"

	"pdp/internal/testing/pdptest"
)

func TestEachShadowRuleShowsWhatItWouldHaveDone(t *testing.T) {
	t.Parallel()
	s := pdptest.Start(t)
	s.Do("PUT "+global, `{"allow": ["bash"], "confirm": [{"pattern": "bash(make *)", "shadow": true}],
		"deny": [{"pattern": ["bash(npm publish *)", "bash(tar '<b>' *)"], "shadow": true}]}`).Want(200)
	var id string
	for _, command := range []string{"npm test", "make all", "npm publish", "npm publish --tag next"} {
		id = s.Do("POST /decide", `{"tool_name": "Bash", "tool_input": {"command": "`+command+`"},
			"context": {"gitBranch": "main"}}`).Want(200).Field("decision_id")
	}
	s.Drained()
	v := signedIn(t, s)
	tags := regexp.MustCompile(`<[^>]*>`)
	shows := func(page string, texts ...string) {
		t.Helper()
		words := strings.Join(strings.Fields(html.UnescapeString(tags.ReplaceAllString(page, " "))), " ")
		for _, text := range texts {
			if !strings.Contains(words, text) {
				t.Errorf("no %q in %s", text, words)
			}
		}
	}
	page := v.want(200, "GET /console/decisions", "")
	shows(page, "2 allow → deny by deny bash(npm publish *) 1 allow → ask by confirm bash(make *) "+
		"No change by deny bash(tar '<b>' *) Command")

	first := regexp.MustCompile(`href="([^"]*shadowRule=[^"]*)"`).FindStringSubmatch(page)[1]
	calls := v.want(200, "GET "+html.UnescapeString(first), "")
	if shows(calls, "allow shadow: deny Bash npm publish --tag next"); strings.Count(calls, `class="call"`) != 2 {
		t.Errorf("the rule's calls are %s", calls)
	}
	shows(v.want(200, "GET /console/decision?id="+id, ""),
		"Context gitBranch=main", "it would have been deny by deny bash(npm publish *)")
}
