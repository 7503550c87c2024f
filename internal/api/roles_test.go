package api_test

import (
	"maps"
	"net/http"
	"slices"
	"strings"
	"testing"

	"github.com/go-chi/chi/v5"

	"pdp/internal/auth"
	"pdp/internal/testing/pdptest"
)

const (
	global      = "/api/v2/agent/settings/global"
	enforcement = "/api/v2/agent/settings/enforcement"
	locks       = "/api/v2/agent/settings/locks"
	agent       = "/api/v2/extendedAgent/a/permissions"
	thread      = "/api/v2/threads/t/permissions"
	tokens      = "/api/v2/tokens"

	readers = "reader approver user author admin"
	anyone  = "none runtime " + readers

	allowDeploy = `{"allow": ["Deploy"]}`
	addDeploy   = `{"add": {"allow": ["Deploy"]}}`
	stopHook    = `{"properties": {"eventType": "Stop", "hook": {"prompt": "Done?"}}}`
	plainAgent  = `{"properties": {}}`
	callDeploy  = `{"tool_name": "Deploy", "agent_name": "a", "thread_id": "t"}`
)

// access says who may use each route, with a body that it accepts.
var access = map[string]struct{ roles, body string }{
	"GET /healthz":      {anyone, ""},
	"GET /readyz":       {anyone, ""},
	"GET /metrics":      {anyone, ""},
	"GET /openapi.yaml": {anyone, ""},

	"POST /decide":              {"runtime admin", callDeploy},
	"POST /decide?explain=true": {"runtime " + readers, callDeploy},
	"POST /decide/tools":        {"runtime admin", `{"tools": [{"name": "Deploy"}]}`},
	"POST /decide?dryRun=true":  {readers, callDeploy},

	"POST /access/v1/evaluation":             {"runtime admin", evaluateDeploy},
	"POST /access/v1/evaluations":            {"runtime admin", evaluateDeploy},
	"GET /.well-known/authzen-configuration": {anyone, ""},

	"GET " + global:    {readers, ""},
	"PUT " + global:    {"admin", allowDeploy},
	"PATCH " + global:  {"admin", addDeploy},
	"DELETE " + global: {"admin", ""},

	"GET /api/v2/extendedAgent/{name}/permissions":    {readers, ""},
	"PUT /api/v2/extendedAgent/{name}/permissions":    {"author admin", allowDeploy},
	"PATCH /api/v2/extendedAgent/{name}/permissions":  {"author admin", addDeploy},
	"DELETE /api/v2/extendedAgent/{name}/permissions": {"author admin", ""},

	"GET /api/v2/threads/{id}/permissions":    {readers, ""},
	"PUT /api/v2/threads/{id}/permissions":    {"user author admin", allowDeploy},
	"PATCH /api/v2/threads/{id}/permissions":  {"user author admin", addDeploy},
	"DELETE /api/v2/threads/{id}/permissions": {"user author admin", ""},

	"GET " + enforcement:    {readers, ""},
	"PUT " + enforcement:    {"admin", `{"profile": "azure"}`},
	"DELETE " + enforcement: {"admin", ""},
	"GET " + locks:          {readers, ""},
	"PUT " + locks:          {"admin", `[]`},
	"DELETE " + locks:       {"admin", ""},

	"GET /api/v2/extendedAgent/hooks":              {readers, ""},
	"GET /api/v2/extendedAgent/hooks/{name}":       {readers, ""},
	"PUT /api/v2/extendedAgent/hooks/{name}":       {"admin", stopHook},
	"DELETE /api/v2/extendedAgent/hooks/{name}":    {"admin", ""},
	"POST /api/v2/extendedAgent/hooks/{name}/test": {"admin", "{}"},
	"GET /api/v2/extendedAgent/agents":             {readers, ""},
	"GET /api/v2/extendedAgent/agents/{name}":      {readers, ""},
	"PUT /api/v2/extendedAgent/agents/{name}":      {"admin", plainAgent},
	"DELETE /api/v2/extendedAgent/agents/{name}":   {"admin", ""},
	"GET /api/v2/threads/{id}/hooks":               {readers, ""},
	"PUT /api/v2/threads/{id}/hooks":               {"admin", `{"active": []}`},
	"DELETE /api/v2/threads/{id}/hooks":            {"admin", ""},

	"GET /api/v2/tools":           {readers, ""},
	"GET /api/v2/tools/{name}":    {readers, ""},
	"PUT /api/v2/tools/{name}":    {"admin", `{"enabled": true}`},
	"DELETE /api/v2/tools/{name}": {"admin", ""},

	"GET /api/v1/approvals":                           {readers, ""},
	"GET /api/v1/approvals/{threadId}":                {readers, ""},
	"GET /api/v1/approvals/{threadId}/{id}":           {"runtime " + readers, ""},
	"POST /api/v1/approvals/{threadId}/{id}/decision": {"approver admin", `{"decision": "reject"}`},

	"GET /api/v1/grants":                    {readers, ""},
	"DELETE /api/v1/grants/{threadId}/{id}": {"approver user author admin", ""},

	"GET /api/v2/documents":                     {readers, ""},
	"POST /api/v2/documents":                    {"admin", `{"value": []}`},
	"GET /api/v2/lint":                          {readers, ""},
	"GET /api/v2/audit":                         {readers, ""},
	"GET /api/v2/audit?format=jsonl":            {readers, ""},
	"POST /api/v2/audit/follow":                 {readers, ""},
	"GET /api/v2/audit/verify":                  {readers, ""},
	"GET /api/v2/revisions":                     {readers, ""},
	"GET /api/v2/revisions/{revision}":          {readers, ""},
	"POST /api/v2/revisions/{revision}/restore": {"admin", ""},
	"POST /api/v2/revisions/{revision}/undo":    {"admin", ""},

	"GET /api/v2/counts":    {readers, ""},
	"DELETE /api/v2/counts": {"admin", ""},

	"GET /api/v2/tokens":         {"admin", ""},
	"POST /api/v2/tokens":        {"admin", `{"name": "n", "role": "admin"}`},
	"GET /api/v2/tokens/{id}":    {"admin", ""},
	"DELETE /api/v2/tokens/{id}": {"admin", ""},
}

func TestEveryRouteWithEveryRole(t *testing.T) {
	for route, row := range access {
		t.Run(route, func(t *testing.T) {
			// Each route has its own server, since many change the policy that others rely on.
			s := pdptest.Start(t)
			// Revision 1 must be one that can be restored, which that of a token cannot.
			s.Do("PUT "+global, `{"confirm": ["Release"]}`).Want(http.StatusOK)
			clients := map[string]pdptest.Client{"none": s.As("")}
			for _, role := range auth.Roles() {
				clients[string(role)], _ = s.Issue(`{"name": "n", "role": "` + string(role) + `"}`)
			}
			for _, role := range slices.Sorted(maps.Keys(clients)) {
				line := prepareRoute(s, clients["runtime"], route, role)
				revision := s.Do("GET /readyz", "").Field("revision")
				reply := clients[role].Do(line, row.body)
				switch {
				case slices.Contains(strings.Fields(row.roles), role):
					if reply.Status >= http.StatusMultipleChoices {
						t.Errorf("as %s: %d %s", role, reply.Status, reply.Body)
					}
					continue
				case role == "none":
					reply.Want(http.StatusUnauthorized)
				default:
					reply.Want(http.StatusForbidden)
				}
				if s.Do("GET /readyz", "").Field("revision") != revision {
					t.Errorf("%s was refused, but changed something", role)
				}
			}
		})
	}
}

// prepareRoute makes what a route acts on, afresh for each role, and returns the request line that names it.
func prepareRoute(s *pdptest.Server, runtime pdptest.Client, route, role string) string {
	askApproval := func(call string) string {
		return runtime.Do("POST /decide", `{`+call+`, "thread_id": "t", "request_approval": true}`).
			Want(http.StatusOK, "approval_id").Field("approval_id")
	}
	id, revision := "t", "1"
	switch {
	case strings.Contains(route, "/tokens/"):
		_, id = s.Issue(`{"name": "spare", "role": "reader"}`)
	case strings.Contains(route, "/approvals/"):
		id = askApproval(`"tool_name": "Release", "cwd": "/` + role + `"`)
	case strings.Contains(route, "/grants/"):
		id = askApproval(`"tool_name": "Bash", "tool_input": {"command": "make ` + role + `"}`)
		s.Do("POST /api/v1/approvals/t/"+id+"/decision", `{"decision": "approve", "rememberFor": "1h"}`).
			Want(http.StatusOK)
	case strings.HasSuffix(route, "/undo"):
		s.Do("PUT "+global, allowDeploy).Want(http.StatusOK)
		revision = s.Do("GET /readyz", "").Field("revision")
	case strings.Contains(route, "/extendedAgent/"):
		s.Do("PUT /api/v2/extendedAgent/hooks/Bash", stopHook)
		s.Do("PUT /api/v2/extendedAgent/agents/Bash", plainAgent)
	case route == "DELETE /api/v2/counts":
		route += "?per=all"
	}
	return strings.NewReplacer("{name}", "Bash", "{id}", id, "{threadId}", "t", "{revision}", revision).Replace(route)
}

func TestRoutesTableAndDescriptionAgree(t *testing.T) {
	var served, described []string
	err := chi.Walk(pdptest.Start(t).Handler.API,
		func(method, route string, _ http.Handler, _ ...func(http.Handler) http.Handler) error {
			served = append(served, method+" "+strings.Replace(route, "*", "{name}", 1))
			return nil
		})
	if err != nil {
		t.Fatal(err)
	}
	for path, item := range pdptest.Description(t).Paths.Map() {
		for method := range item.Operations() {
			described = append(described, method+" "+path)
		}
	}
	slices.Sort(served)
	slices.Sort(described)
	rows := slices.DeleteFunc(slices.Sorted(maps.Keys(access)), func(row string) bool {
		return strings.Contains(row, "?")
	})
	if !slices.Equal(served, rows) || !slices.Equal(served, described) {
		t.Errorf("served:\n%q\nrows of access:\n%q\nopenapi.yaml:\n%q", served, rows, described)
	}
}
