// Package lint finds rules and hooks that do not do what their author is likely
// to think. It tries sample calls on the real engine, and so has no matching of its own.
package lint

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"pdp/internal/config/document"
	"pdp/internal/config/hookdef"
	"pdp/internal/policy"
	"pdp/internal/policy/effect"
	"pdp/internal/policy/pattern"
	"pdp/internal/text/mistake"
)

// A Finding says what is wrong, and how to put it right.
type Finding struct {
	// Document is set where several are checked together.
	Document string `json:"document,omitzero"`
	Place    string `json:"place"`
	Check    string `json:"check"`
	Message  string `json:"message"`
	Fix      string `json:"fix"`
	// Position is set where the document's text is at hand.
	mistake.Position `json:",embed"`
}

func (f Finding) String() string { return f.Place + ": " + f.Message + "; " + f.Fix }

// Locate gives the findings of a document their positions in its text.
func Locate(findings []Finding, text []byte) {
	if len(findings) == 0 {
		return
	}
	root := document.Parse(text)
	for i, f := range findings {
		// A hook's findings have the place "hook NAME".
		place, _, _ := strings.Cut(f.Place, " ")
		findings[i].Position = root.Locate(place)
	}
}

// Usage is what the audit log has seen. A nil function means that there is no log.
type Usage struct {
	Tool       func(name string) bool
	Autonomous func() bool
}

// A Linter checks documents against the rest of a policy.
type Linter struct {
	Engine *policy.Engine
	// View has the catalog, the settings and the global rules.
	View policy.View
	// ViewHasChecked says that global rules under check are the very ones in View, which spares compiling them.
	ViewHasChecked bool
	Now            time.Time
	Usage          Usage
	// HooksUnavailable, if set, says why hooks of a type cannot run here.
	HooksUnavailable func(hookdef.Type) error
	// MaxWork, if set, bounds the trying of sample calls, in the units of policy.MaxWork.
	MaxWork int
}

// A rule is a written one with its place, such as deny[2].
type rule struct {
	policy.Rule
	effect policy.Effect
	place  string
	// written is the place of the whole rule, which may have a list of patterns.
	written string
	pattern *pattern.Pattern
	// kind is set for an effect rule, such as reads(.env).
	kind effect.Kind
	// tools are those in the catalog that the pattern names. An effect rule has one that stands for all.
	tools []policy.Tool
	// isAlive is set once the rule has been seen to decide a call.
	isAlive bool
}

// onlyReads reports whether the rule is limited to what is known to only read.
func (r *rule) silences(check string) bool { return r.Silence[check] != "" }

func (r *rule) onlyReads() bool { return r.ReadOnly != nil && *r.ReadOnly }

// A pass is one check of one scope's rules.
type pass struct {
	Linter
	scope policy.Scope
	rules []*rule
	// byPattern files the same rules by their text.
	byPattern map[string][]*rule
	// named caches toolsNamed.
	named map[toolName][]policy.Tool
	// denies are the global deny rules, also those that View leaves out since they have a condition.
	denies   *policy.RuleSet
	findings []Finding
	work     int
}

// A toolName is the part of a pattern before its argument, which names other tools in an allow than elsewhere.
type toolName struct {
	text string
	list policy.Effect
}

// toolsNamed returns the catalog's tools that a pattern is about. They must not be changed.
func (p *pass) toolsNamed(parsed *pattern.Pattern, list policy.Effect) []policy.Tool {
	name := toolName{parsed.Tool, list}
	if _, known := p.named[name]; !known {
		p.named[name] = p.View.Catalog.Named(parsed, list)
	}
	return p.named[name]
}

// Permissions checks a scope's rules, which must compile. If ctx ends first, the last finding says so.
func (l Linter) Permissions(ctx context.Context, scope policy.Scope, written policy.Permissions) []Finding {
	set := l.View.Global
	if scope != policy.ScopeGlobal || !l.ViewHasChecked || set == nil {
		var err error
		if set, err = l.Engine.Compile(scope, written); err != nil {
			return []Finding{{Place: "rules", Check: "invalid", Message: err.Error(), Fix: "correct them"}}
		}
	}
	// Samples are made up, so guards and the access level would only muddle their verdicts.
	l.View.Settings.Guards, l.View.Settings.AccessLevel = policy.Guards{}, nil
	l.View.Agent, l.View.Thread = nil, nil
	if scope == policy.ScopeGlobal {
		l.View.Global = set
	} else {
		l.View.Agent = atLoosest(set)
	}
	p := pass{
		Linter: l, scope: scope, denies: enforcedDenies(l.View.Global),
		byPattern: map[string][]*rule{}, named: map[toolName][]policy.Tool{},
	}
	p.View.Global = atLoosest(l.View.Global)
	p.gather(written)
	for _, r := range p.rules {
		if ctx.Err() != nil || p.MaxWork > 0 && p.work > p.MaxWork {
			p.add(r, "unfinished", "there was no time to check from here on", "run pdp lint on the file")
			return p.findings
		}
		switch {
		case !p.checkName(r) || !p.checkCanMatch(r) || !p.checkAlive(r):
		case r.effect == policy.EffectAllow:
			p.checkBreadth(r)
		default:
			p.checkBetterAsEffect(r)
		}
		if !r.InList {
			p.checkAgentName(r)
			p.checkCounted(r)
		}
	}
	p.checkWaysAround()
	p.checkDangers()
	p.checkUnattended()
	return p.findings
}

// AgentName checks the name of a document that governs one agent.
func AgentName(name string) []Finding {
	if !strings.Contains(name, "*") {
		return nil
	}
	return []Finding{{
		Place: "name", Check: "wildcard-name",
		Message: fmt.Sprintf("%.80q is no pattern, so this applies only to an agent with a * in its name", name),
		Fix:     `write a document for each agent, or a global rule with a condition such as agent.startsWith("sre-")`,
	}}
}

// add records a finding, unless the rule silences it or has one already.
func (p *pass) add(r *rule, check, message, fix string) {
	if !r.silences(check) && !slices.ContainsFunc(p.findings, func(f Finding) bool { return f.Place == r.place }) {
		p.findings = append(p.findings, Finding{
			Place: r.place, Check: check, Message: fmt.Sprintf("%.200s %s", r.Pattern, message), Fix: fix,
		})
	}
}

// gather keeps the rules that are worth a closer look: those that have not expired and are not repeats.
func (p *pass) gather(written policy.Permissions) {
	for _, list := range written.Lists() {
		alike := map[string][]*rule{}
		for i, place := range list.Rules.Places(list.Effect) {
			w := list.Rules[i]
			r := p.newRule(w, list.Effect, place.Pattern)
			r.written = place.Rule
			if w.Expired(p.Now) {
				p.add(r, "expired", "expired at "+w.ExpiresAt.Format(time.RFC3339)+", so it has no effect",
					"remove it, or give it a later expiresAt")
				continue
			}
			name, _ := r.pattern.ToolName()
			key := fmt.Sprint(name, len(r.tools), strings.Fields(argumentOf(r.pattern)))
			isSame := func(earlier *rule) bool { return earlier.HasSameLimits(&w) }
			if at := slices.IndexFunc(alike[key], isSame); at >= 0 {
				p.add(r, "duplicate", "is a duplicate of "+alike[key][at].place, "remove one of them")
				continue
			}
			alike[key] = append(alike[key], r)
			p.rules, p.byPattern[r.Pattern] = append(p.rules, r), append(p.byPattern[r.Pattern], r)
		}
	}
}

func (p *pass) newRule(written policy.Rule, list policy.Effect, place string) *rule {
	parsed, _ := pattern.Parse(written.Pattern) // It has compiled.
	r := &rule{Rule: written, effect: list, place: place, pattern: parsed, tools: p.toolsNamed(parsed, list)}
	if r.kind = document.EffectKind(written.Pattern); r.kind != 0 {
		p.standIn(r)
	}
	return r
}

// argumentOf returns a pattern's glob, with Claude Code's npm:* spelled as npm *.
func argumentOf(p *pattern.Pattern) string {
	if prefix, ok := strings.CutSuffix(p.Argument, ":*"); ok && !strings.EqualFold(prefix, "domain") {
		return prefix + " *"
	}
	return p.Argument
}

// find returns the rule of this scope that a verdict names, if it is one.
func (p *pass) find(match *policy.Match) (found *rule) {
	if match == nil || (match.Scope == policy.ScopeGlobal) != (p.scope == policy.ScopeGlobal) {
		return nil
	}
	for _, r := range p.byPattern[match.Pattern] {
		// Of two with one pattern, the one that is not limited is the one to warn of.
		isWider := found == nil || found.onlyReads() || !found.IsPlain() && r.IsPlain()
		if r.effect == match.Effect && isWider {
			found = r
		}
	}
	return found
}

func withEffect(rules []*rule, list policy.Effect) []*rule {
	return slices.DeleteFunc(slices.Clone(rules), func(r *rule) bool { return r.effect != list })
}

func (p *pass) checkUnattended() {
	asks := withEffect(p.rules, policy.EffectAsk)
	if len(asks) == 0 || p.Usage.Autonomous == nil || !p.Usage.Autonomous() {
		return
	}
	for _, r := range asks {
		p.add(r, "unattended-ask", "is approved unattended in Autonomous mode, which the audit log shows in use",
			"move it to confirm if a person must always look")
	}
}
