package console_test

import (
	"html"
	"net/url"
	"regexp"
	"strings"
	"testing"
	"time"

	"pdp/internal/server"
	"pdp/internal/testing/pdptest"
)

const (
	conditionalAllows = `{"pattern":"Write","when":"\"<b>\" in caller.groups"},{"pattern":"Write","shadow":true}`
	conditionalAsks   = `{"pattern":"Write","after":{"calls":3,"within":"1h"}},` +
		`{"pattern":"Write","approvers":["oncall"],"silence":{"dead-ask":"yes"}}`
	conditionalRules = `{"allow":[` + conditionalAllows + `],"ask":[` + conditionalAsks + `]}`
)

func TestToolsLeaveConditionalRulesAlone(t *testing.T) {
	s := pdptest.Start(t)
	s.Do("PUT "+global, conditionalRules).Want(200)
	v := signedIn(t, s)
	v.shows(200, "GET /console/tools", "", `value="default Write" class="default" aria-pressed="true"`,
		"&lt;b&gt;", "only as a shadow", "after 3 within 1h per thread", "approved by oncall")
	v.want(200, "POST /console/tools", "one=allow+Write")
	s.Do("GET "+global, "").Want(200, `"allow":[`+conditionalAllows+`,"Write"]`, `"ask":[`+conditionalAsks+`]`)
	v.want(200, "POST /console/tools", "one=ask+Write")
	s.Do("GET "+global, "").Want(200, `"allow":[`+conditionalAllows+`]`, `"ask":[`+conditionalAsks+`,"Write"]`)
	v.want(200, "POST /console/tools", "one=default+Write")
	s.Do("GET "+global, "").Want(200, `"allow":[`+conditionalAllows+`]`, `"ask":[`+conditionalAsks+`]`)
}

func TestEditorKeepsAndTriesConditionalRules(t *testing.T) {
	s := pdptest.Start(t)
	version := strings.Trim(s.Do("PUT "+global, conditionalRules).Header.Get("ETag"), `"`)
	v := signedIn(t, s)
	const editor = " /console/policy?scope=global"
	find := func(expression, page string) string {
		found := regexp.MustCompile(expression).FindStringSubmatch(page)
		if found == nil {
			t.Fatalf("no %s in %s", expression, page)
		}
		return html.UnescapeString(found[1])
	}
	text := find(`(?s)<textarea[^>]*>(.*)</textarea>`, v.want(200, "GET"+editor, ""))
	text = strings.Replace(text, "deny: []",
		`deny: [{pattern: Edit, when: 'context.env == "prod" && "a" in caller.groups'}, {pattern: Read, shadow: true}]`, 1)
	form := url.Values{"text": {text}, "version": {version}}.Encode()

	try := form + "&action=try&command=/a&groups=b,+a&tool="
	v.shows(200, "POST"+editor, try+"Edit&context=env%3Dprod", "<strong>denied</strong>")
	v.shows(200, "POST"+editor, try+"Edit&context=env%3Ddev", "not met: ")
	v.shows(400, "POST"+editor, try+"Edit&context=prod", "must be KEY=VALUE")
	v.shows(200, "POST"+editor, try+"Read", "With the shadow rules")
	v.shows(200, "POST"+editor, try+"Write", "not met: ", "after 3 within 1h")

	checked := find(`name="checked" value="(\w+)"`, v.want(200, "POST"+editor, form+"&action=check"))
	v.shows(200, "POST"+editor, form+"&action=save&checked="+checked, "Saved")
	s.Do("GET "+global, "").Want(200, `"allow":[`+conditionalAllows+`]`, `"ask":[`+conditionalAsks+`]`, "context.env")
}

func TestEditorsReplayCountsOlderCallsOfOtherAgents(t *testing.T) {
	clock := new(pdptest.Clock)
	s := pdptest.Start(t, func(c *server.Config) { c.Now = clock.Now })
	makeBy := func(agent string) string { return strings.Replace(call("make a"), "triage", agent, 1) }
	const limit = `"deny": [{"pattern": "bash(make *)", "after": {"within": "30d", "per": "all"}}]`
	s.Do("PUT "+global, `{"allow": ["bash(make *)"], `+limit+`}`).Want(200)
	s.Do("POST /decide", makeBy("early")).Want(200, `"decision":"allow"`)
	s.Drained()
	clock.Advance(8 * 24 * time.Hour)
	version := strings.Trim(s.Do("PUT /api/v2/extendedAgent/late/permissions", `{"allow": ["Read"]}`).Header.Get("ETag"), `"`)
	s.Do("POST /decide", makeBy("late")).Want(200, `"decision":"deny"`, `"source":"policy"`)
	s.Do("POST /decide", makeBy("other")).Want(200)
	s.Drained()
	form := url.Values{"text": {"allow: [Edit]"}, "version": {version}, "action": {"check"}}.Encode()
	signedIn(t, s).shows(200, "POST /console/policy?scope=agent&name=late", form, "<strong>0 of 1</strong>")
}
