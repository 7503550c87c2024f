package console_test

import (
	"errors"
	"flag"
	"fmt"
	"math"
	"math/rand/v2"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/chromedp"

	"pdp/internal/config/presets"
	"pdp/internal/server"
	"pdp/internal/testing/pdptest"
)

var screenshots = flag.String("screenshots", "",
	"save a picture of every page in this `folder`, with 100,000 decisions")

// TestEveryPageFitsAPhoneAndWorksByKeyboard also takes the screenshots.
func TestEveryPageFitsAPhoneAndWorksByKeyboard(t *testing.T) {
	s := pdptest.Start(t, func(c *server.Config) { c.MaxStaleness = 48 * time.Hour })
	b := openBrowser(t, s)
	b.visit("/")
	b.look("sign-in")
	b.signIn("/", pdptest.AdminToken)
	pages := []string{"approvals", "decisions", "tools", "policy", "policy?scope=agent", "history", "hooks",
		"grants", "start", "hook?name=new", "missing"}
	for _, page := range pages {
		b.visit("/console/" + page)
		b.look("empty-" + page)
	}

	count := 200
	if *screenshots != "" {
		count = 100_000
	}
	pages = append(pages[:len(pages)-2], "hook?name=change-freeze", "decision?id="+populate(s, count),
		"history?undo=3", "history?revision=1", "decisions?command=nothing", "approval?thread=inc/42&id="+addGrant(s))
	everyRouteIsAmong(t, s, pages)
	for _, page := range pages {
		b.visit("/console/" + page)
		b.look("full-" + page)
	}
	b.visit("/console/policy")
	b.fill("#text", "allow: [bash(kubectl get *), ExecutePythonCode]\ndeny: [bash(helm *), RunInTermnal]\nconfirm: []")
	b.fill("#command", "kubectl get pods | grep web && helm list")
	b.click("[value=check]")
	b.look("full-policy-checked")
}

func (b *browser) look(name string) {
	b.t.Helper()
	for _, width := range []int64{1280, 390} {
		b.do(chromedp.EmulateViewport(width, 800))
		if b.overflows() {
			b.t.Errorf("%s is wider than %d pixels", name, width)
		}
		for _, scheme := range []string{"light", "dark"} {
			if *screenshots == "" {
				break
			}
			_, err := chromedp.Call(b.ctx, emulation.SetEmulatedMedia,
				emulation.SetEmulatedMediaParams{Features: []*emulation.MediaFeature{{Name: "prefers-color-scheme",
					Value: scheme}}})
			picture, failed := chromedp.Run(b.ctx, chromedp.FullScreenshot(100))
			file := fmt.Sprintf("%.24s-%d-%s.png", strings.NewReplacer("?", "-", "=", "-").Replace(name), width, scheme)
			unsaved := os.WriteFile(filepath.Join(*screenshots, file), picture, 0o600)
			if err := errors.Join(err, failed, unsaved); err != nil {
				b.t.Fatal(err)
			}
		}
	}
	for _, fault := range slices.Concat(b.unnamed(), b.unreachable()) {
		b.t.Errorf("%s: %s", name, fault)
	}
	b.do(chromedp.EmulateViewport(1280, 800))
}

// addGrant approves a call for an hour, leaves a long script waiting, and returns the id of the first.
func addGrant(s *pdptest.Server) string {
	id := s.Do("POST /decide", call("make deploy", requests)).Field("approval_id")
	s.Do("POST /api/v1/approvals/inc%2F42/"+id+"/decision", `{"decision": "approve", "rememberFor": "1h"}`).Want(200)
	s.Do("POST /decide", call("set -e\ncd /srv/"+strings.Repeat("checkout", 9)+"\nmake build\nmake test\nhelm lint .\n"+
		"helm upgrade checkout .\nkubectl -n prod get pods\nmake smoke", requests)).Want(200, "approval_id")
	return id
}

// populate makes a day's decisions, and returns the id of one that waits for approval.
func populate(s *pdptest.Server, count int) string {
	preset, _ := presets.Text("sre")
	s.Loosely().Do("PUT "+global, string(preset)).Want(200)
	s.Do("PUT /api/v2/extendedAgent/triage/permissions", `{"allow": ["bash(kubectl label *)"]}`).Want(200)
	s.Do("PATCH "+global, `{"add": {"ask": ["CreateFile"]}, "remove": {"allow": ["bash(az --version)"]}}`).Want(200)
	s.Do("PUT /api/v2/tools/create", `{"enabled": false}`).Want(200)
	commands := []string{
		"kubectl -n prod get pods -o wide", "kubectl logs deploy/checkout --since 1h | grep -i error", "az monitor metrics list --resource checkout", "helm list -A",
		"kubectl describe node aks-7", "git log --oneline -20", "kubectl -n prod rollout restart deploy/checkout", "kubectl scale deploy/checkout --replicas 6",
		"make deploy", "sudo kubectl delete ns prod",
	}
	random := rand.New(rand.NewPCG(1, 2))
	s.Clock.Advance(-24 * time.Hour)
	for i := range count {
		wave := 1 + 0.6*math.Sin(4*math.Pi*float64(i)/float64(count))
		s.Clock.Advance(time.Duration(float64(24*time.Hour) / float64(count) * wave))
		request := httptest.NewRequest(http.MethodPost, "/decide",
			strings.NewReader(call(commands[min(random.IntN(10), random.IntN(14))])))
		request.Header.Set("Authorization", "Bearer "+pdptest.AdminToken)
		s.Handler.ServeHTTP(httptest.NewRecorder(), request)
	}
	s.Do("PUT /api/v2/extendedAgent/hooks/change-freeze",
		`{"properties": {"eventType": "PreToolUse", "description": "No changes over the holidays",
		"hook": {"prompt": "Is this a change?", "matcher": "Write"}}}`).Want(200)
	s.Do("PUT /api/v2/extendedAgent/hooks/break-glass",
		`{"properties": {"eventType": "PreToolUse", "activationMode": "onDemand",
		"hook": {"prompt": "Is this an emergency?", "matcher": "Bash|RunInTerminal", "overridePolicy": true, "failMode": "allow"}}}`).Want(200)
	s.Do("POST /decide", `{"tool_name": "Write", "tool_input": {"file_path": "/etc/hosts"}}`)
	agent, _ := s.Issue(`{"name": "sre-agent", "role": "runtime"}`)
	id := agent.Do("POST /decide",
		call("kubectl -n prod get deploy checkout | tail -1 && kubectl -n prod scale deploy/checkout --replicas 6",
			requests)).Field("decision_id")
	agent.Do("POST /decide", call("az webapp deployment slot swap -g prod -n checkout --slot staging", requests))
	s.Drained()
	return id
}
