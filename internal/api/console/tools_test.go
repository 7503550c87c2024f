package console_test

import (
	"fmt"
	"strings"
	"testing"

	"pdp/internal/testing/pdptest"
)

func TestAToolsRowSaysAllThatHolds(t *testing.T) {
	s := pdptest.Start(t)
	s.Do("PUT "+global, `{"allow": ["bash(ls *)"], "deny": ["bash(rm *)", "reads(.env)", "Write(/etc/*)"]}`).Want(200)
	b := openBrowser(t, s)
	b.signIn("/console/tools", pdptest.AdminToken)
	row := func(tool string) string { return `tr[data-search^="` + tool + ` "]` }
	for _, shell := range []string{"Bash", "RunInTerminal"} {
		if rules := b.text(row(shell) + " .tool-rules code"); rules != "bash(rm *)|bash(ls *)" {
			t.Errorf("the rules of %s are %s", shell, rules)
		}
	}
	b.want(row("Write"), "Write(/etc/*)")
	b.want("#on-effects", "reads(.env)")
	b.lacks(row("Write") + " .also")

	t.Log("the tools that the row, the question and the notice name are those that Allow reaches")
	told := []string{b.text(row("Bash") + " .also p:first-of-type"),
		b.eval(`document.querySelector('[value="allow Bash"]').dataset.confirm`)}
	b.click(`[value="allow Bash"]`)
	told = append(told, b.text(".notice.ask li:first-child"))
	shells := strings.Split(b.text(`tr[data-search*=" shell "] strong`), "|")
	if len(shells) < 10 {
		t.Fatalf("the shells are %q", shells)
	}
	for _, tool := range shells {
		reply := s.Do("POST /decide", `{"tool_name": "`+tool+`", "tool_input": {"command": "make"}}`)
		isAllowed := tool != "Bash" && strings.Contains(reply.Body, `"pattern":"Bash"`)
		for _, text := range told {
			if strings.Contains(strings.ReplaceAll(text, ".", ","), " "+tool+",") != isAllowed {
				t.Errorf("%s gets %s, but the page says %q", tool, reply.Body, text)
			}
		}
	}
}

func TestManyRulesOfAToolAreOnAPageOfTheirOwn(t *testing.T) {
	s := pdptest.Start(t)
	var allows []string
	for i := range 11 {
		allows = append(allows, fmt.Sprintf("bash(make step%d)", i))
	}
	s.Do("PUT "+global, `{"allow": ["`+strings.Join(allows, `", "`)+`"], "deny": ["bash(rm <b>)", "Write(/etc/*)"]}`).
		Want(200)
	b := openBrowser(t, s)
	b.signIn("/console/tools", pdptest.AdminToken)
	const row = `tr[data-search^="RunInTerminal "]`
	b.want(row, "12 rules on some calls")
	b.lacks(row + " .tool-rules")
	b.click(row + " a")
	b.want("h1", "RunInTerminal")
	if rules := b.text(".tool-rules code"); rules != "bash(rm <b>)|"+strings.Join(allows, "|") {
		t.Errorf("the rules are %s", rules)
	}
}
