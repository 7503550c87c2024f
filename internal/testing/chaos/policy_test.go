//go:build linux

package chaos

import (
	"fmt"
	"math/rand/v2"
	"regexp"
	"strconv"

	"github.com/go-json-experiment/json"
)

const (
	allow = "allow"
	ask   = "ask"
	deny  = "deny"
)

// A call runs one of a few jobs. Each generation of the policy treats all but the first three differently.
const (
	alwaysAllowed = iota
	needsApproval
	counted
	jobs = 11
)

// expected is what a generation says of a job. It does not use the engine.
func expected(seed uint64, generation int64, job int) string {
	switch {
	case generation == 0:
		return deny
	case job == alwaysAllowed, job == counted:
		return allow
	case job == needsApproval:
		return ask
	}
	return []string{allow, ask, deny}[rand.New(rand.NewPCG(seed, uint64(generation)*jobs+uint64(job))).IntN(3)]
}

// policyOf spells a generation out, with a rule that tells its number.
func policyOf(seed uint64, generation int64) string {
	rules := map[string][]any{deny: {
		fmt.Sprint("Generation", generation),
		map[string]any{"pattern": fmt.Sprintf("bash(job%d *)", counted), "after": map[string]int{"calls": callLimit}},
	}}
	for job := range jobs {
		verdict := expected(seed, generation, job)
		rules[verdict] = append(rules[verdict], fmt.Sprintf("bash(job%d *)", job))
	}
	body, _ := json.Marshal(map[string][]any{"allow": rules[allow], "confirm": rules[ask], "deny": rules[deny]})
	return string(body)
}

// generationOf is 0 for the damaged policy.
func generationOf(body string) (generation int64) {
	if found := regexp.MustCompile(`Generation(\d+)`).FindStringSubmatch(body); found != nil {
		generation, _ = strconv.ParseInt(found[1], 10, 64)
	}
	return generation
}
