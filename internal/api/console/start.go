package console

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"github.com/go-json-experiment/json"
	"mvdan.cc/sh/v3/syntax"

	"pdp/internal/audit"
	"pdp/internal/auth"
	"pdp/internal/config"
	"pdp/internal/config/presets"
	"pdp/internal/text/mistake"
)

// installCookie carries a new token to the page that shows it, so that reloading issues no second one.
const installCookie cookie[string] = "pdp_install"

// progress is how far a new service has come.
type progress struct {
	HasRules bool
	// Latest is the latest verdict, if there is one.
	Latest *audit.Record
}

type startPage struct {
	progress
	Presets  []presets.Preset
	Runtimes []agentRuntime
	// Install is the command that connects an agent, with its new token.
	Install string
}

// An agentRuntime has the name that pdp install takes.
type agentRuntime struct{ Name, Title string }

func agentRuntimes() []agentRuntime {
	return []agentRuntime{
		{"claude", "Claude Code"}, {"codex", "Codex"}, {"gemini", "Gemini CLI"}, {"copilot", "Copilot CLI"},
		{"cursor", "Cursor"},
	}
}

func (v *visit) progress() (p progress, _ error) {
	rules, err := v.Admin.Get(v.Context(), v.caller, config.Key{Kind: config.KindGlobal})
	p.HasRules = rules.Body != nil
	verdicts := audit.Query{Equal: map[string]string{"event": string(audit.ToolDecision)}}
	latest, _, failure := v.records(verdicts, "", 1)
	if len(latest) > 0 {
		p.Latest = &latest[0]
	}
	return p, cmp.Or(err, failure)
}

// isFirstVisit reports whether the service lacks rules, or has never given a verdict.
func (v *visit) isFirstVisit() bool {
	// The live inbox fetches its page every two seconds, and takes only the cards.
	if v.Header.Get("Sec-Fetch-Dest") == "empty" {
		return false
	}
	p, err := v.progress()
	return err == nil && (!p.HasRules || p.Latest == nil)
}

func showStart(v *visit) (_ page, err error) {
	d := startPage{Presets: presets.All(), Runtimes: agentRuntimes()}
	if d.progress, err = v.progress(); err != nil {
		return page{}, err
	}
	if install := installCookie.read(v).Value; install != "" && v.caller.Role.Includes(auth.Admin) {
		installCookie.clear(v)
		d.Install = install
	}
	return page{template: "start", Title: "Get started", Data: d}, nil
}

func connectAgent(v *visit) (page, error) {
	name := v.field("runtime")
	if !slices.ContainsFunc(agentRuntimes(), func(r agentRuntime) bool { return r.Name == name }) {
		return page{}, mistake.List{{Place: "runtime", Message: "is not one that pdp install knows"}}
	}
	address, err := syntax.Quote(v.serviceURL(), syntax.LangBash)
	if err != nil {
		return page{}, err
	}
	body, _ := json.Marshal(map[string]string{"name": name, "role": "runtime"}) // Both are known words.
	issued, err := v.Admin.CreateToken(v.Context(), v.caller, body, v.options())
	if err != nil {
		return page{}, err
	}
	install := fmt.Sprintf("PDP_URL=%s PDP_TOKEN=%s pdp install %s\npdp doctor", address, issued.Document.Secret, name)
	return page{redirect: link("/start") + "#connect"}, installCookie.set(v, install, v.Now().Add(time.Minute))
}

// serviceURL is the service's address, as the browser has reached it unless a public one is set.
func (v *visit) serviceURL() string {
	scheme := "http://"
	if v.isHTTPS() {
		scheme = "https://"
	}
	return cmp.Or(v.PublicURL, scheme+v.Host)
}
