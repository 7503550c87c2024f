package lint

import (
	"cmp"
	"slices"
	"strings"

	"pdp/internal/policy"
	"pdp/internal/policy/pattern"
)

// A sample is a call that a rule should match, with a made-up word for each
// wildcard. Since no rule spells that word out, another rule that matches the
// sample matches whatever the wildcard could stand for.
const (
	madeUp    = "zqj"
	sampleCwd = "/zqk"
)

// fill puts a word in the place of each wildcard. An escaped star becomes a plain one.
func fill(glob, word string) string {
	pieces := strings.Split(glob, `\*`)
	for i, piece := range pieces {
		pieces[i] = strings.ReplaceAll(piece, "*", word)
	}
	return strings.Join(pieces, "*")
}

// allTools adds a stand-in for the tools that the catalog does not list.
func (r *rule) allTools() []policy.Tool {
	if _, literal := r.pattern.ToolName(); literal && len(r.tools) > 0 {
		return r.tools
	}
	return append(slices.Clip(r.tools), policy.Tool{Name: fill(r.pattern.Tool, madeUp), Kind: policy.KindNone})
}

func (r *rule) samples(tool policy.Tool) (calls []policy.Call) {
	glob := cmp.Or(argumentOf(r.pattern), "*")
	texts := []string{fill(glob, madeUp)}
	switch tool.Kind {
	case policy.KindNone:
		field, _ := pattern.CutField(glob)
		if _, value, _ := strings.Cut(texts[0], "="); field != "" {
			return []policy.Call{{Tool: tool.Name, Input: policy.InputWith(field, strings.TrimSpace(value))}}
		}
		return []policy.Call{{Tool: tool.Name, Input: policy.InputWith(madeUp, texts[0])}}
	case policy.KindShell:
		if bare, open := strings.CutSuffix(glob, " *"); open {
			texts = append(texts, fill(bare, madeUp))
		}
	case policy.KindPath:
		if strings.HasSuffix(glob, "/") {
			texts[0] += madeUp
		} else if glob == "*" {
			texts = append(texts, "/"+madeUp)
		}
	case policy.KindURL:
		if host, isDomain := strings.CutPrefix(texts[0], "domain:"); isDomain {
			texts[0] = "https://" + strings.TrimSpace(host) + "/" + madeUp
		} else if strings.HasPrefix(glob, "*") || !strings.Contains(glob, "://") {
			parts := strings.SplitN(texts[0], "://", 2)
			texts[0] = "https://" + parts[len(parts)-1]
		}
	default:
	}
	for _, text := range texts {
		calls = append(calls, callOf(tool, text))
	}
	return calls
}

func callOf(tool policy.Tool, text string) policy.Call {
	input, _ := tool.InputFor(text) // It fails only for a tool with no argument.
	return policy.Call{Tool: tool.Name, Input: input, Cwd: sampleCwd}
}

func (p *pass) judge(call policy.Call) policy.Verdict {
	call.Counts = policy.NoCounts()
	verdict := p.Engine.Evaluate(&p.View, call, p.Now)
	p.work += verdict.Work
	return verdict
}

// allowedBy returns the rule of this scope that allows a call, or nil.
func (p *pass) allowedBy(call policy.Call) *rule {
	if verdict := p.judge(call); verdict.Decision == policy.Allow {
		return p.find(verdict.Rule)
	}
	return nil
}

// matching returns a call's verdict, and the rules of this scope that match it or may.
func (p *pass) matching(call policy.Call) (verdict policy.Verdict, rules []*rule) {
	call.Explain = true
	verdict = p.judge(call)
	for _, match := range matchesIn(verdict) {
		if r := p.find(&match); r != nil {
			rules = append(rules, r)
		}
	}
	return verdict, rules
}

// matches returns the rules of any scope that match a call or may.
func (p *pass) matches(call policy.Call) []policy.Match {
	call.Explain = true
	return matchesIn(p.judge(call))
}

func matchesIn(verdict policy.Verdict) (all []policy.Match) {
	for _, command := range cmp.Or(verdict.Explanation, new(policy.Explanation)).Commands {
		all = append(all, command.Rules...)
	}
	return all
}
