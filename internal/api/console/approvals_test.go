package console_test

import (
	"strings"
	"testing"

	"pdp/internal/testing/pdptest"
)

func TestALongCallIsDecidedOnlyWhereItEnds(t *testing.T) {
	t.Parallel()
	s := pdptest.Start(t)
	s.Do("PUT /api/v2/agent/settings/global", `{"confirm": ["Mail"]}`).Want(200)
	request := func(text string) (page string) {
		return "GET /console/approval?thread=t&id=" + s.Do("POST /decide", `{"tool_name": "Mail", "thread_id": "t",
			"request_approval": true, "tool_input": {"text": "`+text+`the-end"}}`).Want(200).Field("approval_id")
	}
	ordinary, swelling := request(strings.Repeat("word ", 1<<19)), request(strings.Repeat("<\x7f", 1<<20))
	v := signedIn(t, s)
	const button = `value="approve"`
	for line, wantsEnd := range map[string]bool{
		"GET /console/approvals": false, ordinary: true, swelling: false, swelling + "&part=2": true,
	} {
		page := v.want(200, line, "")
		if strings.Contains(page, "the-end") != wantsEnd || strings.Contains(page, button) != wantsEnd {
			t.Fatalf("%s: want the end of the call and the button: %t", line, wantsEnd)
		}
		if len(page) > 13<<20 || strings.Contains(page, "<\x7f") {
			t.Errorf("%s has %d bytes, or raw text", line, len(page))
		}
	}
}
