package console_test

import (
	"strings"
	"testing"

	"pdp/internal/testing/pdptest"
)

func TestTheGridShowsAPinAndKeepsIt(t *testing.T) {
	s, pin := pdptest.Start(t), "sha256:"+strings.Repeat("7", 64)
	s.Do("PUT /api/v2/tools/mcp__a__b", `{"digest": "`+pin+`"}`).Want(200)
	v := newVisitor(t, s)
	v.want(200, "POST /console/sign-in", "token="+pdptest.AdminToken)
	if body := v.want(200, "POST /console/tools", "one=off+mcp__a__b"); !strings.Contains(body, ">sha256:77777777<") {
		t.Error("the grid does not show the pin")
	}
	s.Do("GET /api/v2/tools/mcp__a__b", "").Want(200, pin, `"enabled":false`)
}
