package main

import (
	"context"
	"errors"
	"fmt"
	"runtime"
	"slices"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"pdp/bench/peers"
	"pdp/bench/workload"
	"pdp/internal/policy"
)

// engine times decisions in process. Ours starts from the tool's input as JSON, and ends with a reason.
func (r *run) engine(ctx context.Context) error {
	opa, opaErr := peers.OPA(ctx, r.policy, r.calls)
	cedar, cedarErr := peers.Cedar(r.policy, r.calls, false)
	grouped, groupedErr := peers.Cedar(r.policy, r.calls, true)
	ours, err := judgeOf(r.calls, r.policy)
	generator := workload.New(r.seed + 1)
	few, fewErr := judgeOf(r.calls, generator.Policy(10))
	many, manyErr := judgeOf(r.calls, r.policy, generator.Allows(1000), generator.Allows(1000))
	effects, effectsErr := judgeOf(r.calls, withEffectRules(r.policy))
	if err := errors.Join(opaErr, cedarErr, groupedErr, err, fewErr, manyErr, effectsErr); err != nil {
		return err
	}
	verdicts := map[string]int{}
	for i, call := range r.calls {
		if verdicts[ours(i)]++; opa(i) != cedar(i) || cedar(i) != grouped(i) {
			return fmt.Errorf("the peers disagree on %v: %s, %s and %s", call, opa(i), cedar(i), grouped(i))
		}
	}

	judges := []peers.Judge{ours, opa, cedar, grouped, few, many, effects}
	took := make([][]float64, len(judges))
	for range r.rounds {
		for i, judge := range judges {
			runtime.GC()
			began, count := time.Now(), 0
			for ; time.Since(began) < r.duration/4; count += len(r.calls) {
				for call := range r.calls {
					judge(call)
				}
			}
			took[i] = append(took[i], micros(time.Since(began))/float64(count))
		}
	}
	us, withFew, withMany := median(took[0]), median(took[4]), median(took[5])
	fmt.Printf("verdicts                 %v\n", verdicts)
	for i, peer := range []string{"OPA", "cedar-go, chained", "cedar-go, grouped"} {
		fmt.Printf("in process, µs           pdp %.1f, %s %.1f: %.1f× faster\n", us, peer, median(took[i+1]),
			median(took[i+1])/us)
	}
	fmt.Printf("3 × 1,000 patterns, µs   %.2f, against %.2f with 10: %.2f×\n", withMany, withFew, withMany/withFew)
	fmt.Printf("with effect rules, µs    %.2f: %.2f×\n", median(took[6]), median(took[6])/us)
	return nil
}

// withEffectRules puts ten rules on files and hosts in the place of a policy's last ones.
func withEffectRules(p workload.Policy) workload.Policy {
	replaceLast := func(rules []string, others ...string) []string {
		return slices.Concat(rules[:max(0, len(rules)-len(others))], others)
	}
	p.Allow = replaceLast(p.Allow, "reads(./*)", "writes(./*)", "deletes(./*)", "connects(github.com)")
	p.Deny = replaceLast(p.Deny, "reads(.env)", "reads(*.pem)", "reads(~/.ssh/*)", "writes(/etc/*)", "writes(.git/*)",
		"connects(paste.example)")
	return p
}

// judgeOf takes the policies of the scopes, widest first.
func judgeOf(calls []workload.Call, policies ...workload.Policy) (peers.Judge, error) {
	engine, err := policy.NewEngine()
	if err != nil {
		return nil, err
	}
	scopes := []policy.Scope{policy.ScopeGlobal, policy.ScopeAgent, policy.ScopeThread}
	var sets [3]*policy.RuleSet
	for i, p := range policies {
		var permissions policy.Permissions
		if err := json.Unmarshal([]byte(workload.JSON(p)), &permissions); err != nil {
			return nil, err
		}
		if sets[i], err = engine.Compile(scopes[i], permissions); err != nil {
			return nil, err
		}
	}
	catalog, err := policy.NewCatalog(nil)
	view := &policy.View{
		Global: sets[0], Agent: sets[1], Thread: sets[2], Catalog: catalog, Settings: policy.DefaultSettings(),
	}
	ready, now := make([]policy.Call, len(calls)), time.Now()
	for i, call := range calls {
		tool, input := call.Input()
		ready[i] = policy.Call{Tool: tool, Input: jsontext.Value(input)}
	}
	return func(call int) string { return engine.Evaluate(view, ready[call], now).Decision.String() }, err
}
