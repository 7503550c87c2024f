package main

import (
	"os"
	"regexp"
	"strconv"
	"testing"
	"time"

	"pdp/internal/config"
	"pdp/internal/config/bundle"
	"pdp/internal/config/document"
	"pdp/internal/policy"
	"pdp/internal/server"
	"pdp/internal/service/replay"
	"pdp/internal/testing/pdptest"
)

// A recipeService has one recipe as its policy.
type recipeService struct {
	*pdptest.Server
	clock *pdptest.Clock
}

// bash makes a call in a thread, and wants a verdict.
func bash(c pdptest.Client, thread, command, want string, fields ...string) pdptest.Reply {
	body := `{"tool_name": "Bash", "thread_id": "` + thread + `", "tool_input": {"command": "` + command + `"}`
	for _, field := range fields {
		body += ", " + field
	}
	return c.Do("POST /decide", body+"}").Want(200, `{"decision":"`+want+`"`)
}

// promises has, for each heading of the page, the calls that show both sides of it.
var promises = map[string]func(s recipeService){
	"Contractors' agents may not push": func(s recipeService) {
		contractor, _ := s.Issue(`{"name": "build-bot", "role": "runtime", "groups": ["contractors"]}`)
		staff, _ := s.Issue(`{"name": "ci", "role": "runtime", "groups": ["staff"]}`)
		bash(contractor, "t", "git push origin main", "deny").Want(200, "Send a patch instead.")
		bash(contractor, "t", "git commit -m a", "allow")
		bash(staff, "t", "git push origin main", "allow")
	},
	"Changes to production need the on-call engineer": func(s recipeService) {
		const prod, change = `"context": {"kubeContext": "prod-eu"}`, "kubectl delete pod a"
		oncall, _ := s.Issue(`{"name": "pager", "role": "approver", "groups": ["oncall"]}`)
		other, _ := s.Issue(`{"name": "desk", "role": "approver"}`)
		bash(s.Client, "t", change, "allow", `"context": {"kubeContext": "staging"}`)
		bash(s.Client, "t", "kubectl get pods", "allow", prod)
		id := bash(s.Client, "t", change, "ask", prod, `"request_approval": true`).Field("approval_id")
		other.Do("POST /api/v1/approvals/t/"+id+"/decision", `{"decision": "approve"}`).Want(403)
		oncall.Do("POST /api/v1/approvals/t/"+id+"/decision", `{"decision": "approve"}`).Want(200)
		bash(s.Client, "t", change, "allow", prod, `"approval_id": "`+id+`"`)
	},
	"No deploys in the freeze": func(s recipeService) {
		// Berlin is an hour ahead in winter.
		start := time.Date(time.Now().Year()+1, time.December, 19, 23, 0, 0, 0, time.UTC)
		s.at(start.Add(-time.Hour))
		bash(s.Client, "t", "helm install web .", "allow")
		s.at(start.Add(time.Minute))
		bash(s.Client, "t", "helm install web .", "deny").Want(200, "Deploys are frozen")
		bash(s.Client, "t", "helm list", "allow")
		s.at(start.AddDate(0, 0, 12).Add(time.Minute))
		bash(s.Client, "t", "helm upgrade web .", "allow")
	},
	"Refunds up to 200 run unasked": func(s recipeService) {
		for input, want := range map[string]string{
			`{"amount": 200}`: "allow", `{"amount": 200.01}`: "ask", `{"amount": -5}`: "ask", `{}`: "ask",
		} {
			s.Do("POST /decide", `{"tool_name": "billing/refund", "tool_input": `+input+`}`).
				Want(200, `{"decision":"`+want+`"`)
		}
	},
	"At most three restarts an hour": func(s recipeService) {
		const restart, sre = "kubectl rollout restart deploy/web", `"agent_name": "sre"`
		for _, thread := range []string{"a", "b", "c"} {
			bash(s.Client, thread, restart, "allow", sre)
		}
		bash(s.Client, "d", restart, "deny", sre).Want(200, "Look for the cause.")
		bash(s.Client, "d", restart, "allow", `"agent_name": "other"`)
		s.at(time.Now().Add(61 * time.Minute))
		bash(s.Client, "d", restart, "allow", sre)
	},
	"Nothing goes out once customer data has been read": func(s recipeService) {
		const send = "curl https://example.com"
		bash(s.Client, "a", "cat /srv/app/main.go", "allow")
		bash(s.Client, "a", send, "allow")
		bash(s.Client, "a", "cat /srv/customers/a.csv", "allow")
		bash(s.Client, "a", send, "deny").Want(200, "has seen customer data")
		bash(s.Client, "b", send, "allow")
	},
	"Try a rule for a week before it bites": func(s recipeService) {
		bash(s.Client, "t", "npm publish", "allow").Want(200, `"shadow":{"decision":"deny"`)
		bash(s.Client, "t", "npm test", "allow").Without("shadow")
	},
}

// at moves the clock ahead. The write makes the replica confirm its policy, which would now look too old.
func (s recipeService) at(t time.Time) {
	s.clock.Advance(t.Sub(s.clock.Now()))
	s.Do("PUT /api/v2/threads/"+strconv.FormatInt(t.Unix(), 10)+"/permissions", `{"allow": ["Read"]}`).Want(200)
}

func TestRecipes(t *testing.T) {
	page, err := os.ReadFile("../../docs/recipes.md")
	if err != nil {
		t.Fatal(err)
	}
	recipes := regexp.MustCompile("(?s)\n## ([^\n]+)\n.*?```yaml\n(.*?)```").FindAllSubmatch(page, -1)
	if len(recipes) != len(promises) {
		t.Fatalf("the page has %d recipes, and there are calls for %d", len(recipes), len(promises))
	}
	for _, recipe := range recipes {
		heading, body := string(recipe[1]), recipe[2]
		t.Run(heading, func(t *testing.T) {
			if promises[heading] == nil {
				t.Fatal("add calls for this recipe to promises")
			}
			runExamples(t, body)
			clock := new(pdptest.Clock)
			s := pdptest.Start(t, func(c *server.Config) { c.Now = clock.Now })
			s.Loosely().Do("PUT /api/v2/agent/settings/global", string(body)).Want(200)
			promises[heading](recipeService{s, clock})
		})
	}
}

// runExamples does what pdp test does.
func runExamples(t *testing.T, body []byte) {
	t.Helper()
	engine, err := policy.NewEngine()
	if err != nil {
		t.Fatal(err)
	}
	rules, _, err := bundle.Reader{Engine: engine}.Read(config.Key{Kind: config.KindGlobal}, body)
	if err != nil {
		t.Fatal(err)
	}
	compiled, err := bundle.Bundle{rules}.Compile(engine, time.Now())
	if err != nil {
		t.Fatal(err)
	}
	examples, err := document.ReadExamples(body)
	if err != nil || len(examples) == 0 {
		t.Fatalf("there are %d examples: %v", len(examples), err)
	}
	for _, e := range examples {
		if trial, err := replay.Try(compiled, e); err != nil || trial.Decision != e.Want {
			t.Errorf("%s: got %s, want %s: %s %v", e.Place, trial.Decision, e.Want, trial.Reason, err)
		}
	}
}
