// Package workload makes seeded policies and tool calls that look like an operations agent's.
package workload

import (
	"fmt"
	"math/rand/v2"
	"strings"
)

// Shell is the tool of the calls whose argument is a command.
const Shell = "bash"

// A Policy is three lists of patterns.
type Policy struct {
	Allow []string `json:"allow"`
	Ask   []string `json:"ask,omitempty"`
	Deny  []string `json:"deny,omitempty"`
}

// A Call is a tool and its one argument.
type Call struct {
	Tool string `json:"tool"`
	Arg  string `json:"arg"`
}

// A Generator gives the same sequence for the same seed.
type Generator struct{ random *rand.Rand }

// New starts a sequence.
func New(seed uint64) Generator { return Generator{rand.New(rand.NewPCG(seed, 0))} } //nolint:gosec // It has to repeat.

// A program's fields are words separated by spaces.
type program struct{ name, firsts, seconds, flags string }

var programs = [...]program{
	{"kubectl", "get describe logs top apply create delete scale patch label annotate edit",
		"pods services deployments jobs secrets configmaps nodes ingress pvc statefulsets namespaces daemonsets",
		"-n -o -l --context --field-selector"},
	{"az", "vm aks disk sql acr redis webapp storage network monitor group cosmosdb eventhubs servicebus container " +
		"appservice",
		"list show create update start stop restart wait export import delete",
		"--name --resource-group --query --output --subscription"},
	{"aws", "ec2 s3api iam rds eks ecs ecr sqs sns kms lambda logs route53 dynamodb",
		"describe-instances list-tags list-keys get-policy put-policy update-config create-role terminate-instances",
		"--region --profile --output --query --filters"},
	{"git", "log diff status fetch pull push merge rebase checkout branch tag stash reset",
		"origin upstream main HEAD --all --quiet --verbose", "--since --author --grep --depth"},
	{"helm", "list status history get install upgrade rollback uninstall", "api web redis postgres grafana",
		"-n --set --values --version --kube-context"},
	{"terraform", "init plan apply destroy validate output state taint", "list show rm -no-color -input=false",
		"-var -var-file -target -state"},
}

const (
	teams  = "prod staging dev qa edge data shared billing search payments"
	alarms = "--force --yes --hard --purge --prune --debug --raw --token --password --insecure --privileged " +
		"--recursive --no-wait --no-verify --overwrite --mirror --admin"
	words   = "mkfs shred base64 tfstate kube-system .env .ssh/"
	servers = "github jira slack datadog grafana pagerduty vault argocd sentry notion stripe postgres okta splunk"
	verbs   = "get list search create update delete"
	things  = "issues users items alerts records comments"
)

func (g Generator) pick(choices string) string {
	all := strings.Fields(choices)
	return all[g.random.IntN(len(all))]
}

func (g Generator) program() program { return programs[g.random.IntN(len(programs))] }

func (g Generator) tool() string { return g.pick(servers) + "/" + g.pick(verbs) + "_" + g.pick(things) }

// Policy has this many patterns: half allow, a quarter ask and a quarter deny.
func (g Generator) Policy(patterns int) Policy {
	seen := map[string]bool{}
	allow := g.patterns(patterns-patterns/4*2, false, seen)
	return Policy{Allow: allow, Ask: g.patterns(patterns/4, true, seen), Deny: g.patterns(patterns/4, true, seen)}
}

// Allows is a policy for an agent or a thread.
func (g Generator) Allows(patterns int) Policy {
	return Policy{Allow: g.patterns(patterns, false, map[string]bool{})}
}

func (g Generator) patterns(count int, restricting bool, seen map[string]bool) (list []string) {
	for len(list) < count {
		if pattern := g.pattern(restricting); !seen[pattern] {
			seen[pattern], list = true, append(list, pattern)
		}
	}
	return list
}

func (g Generator) pattern(restricting bool) string {
	p := g.program()
	first, second := g.pick(p.firsts), g.pick(p.seconds)
	shell := func(parts ...string) string { return Shell + "(" + strings.Join(parts, " ") + ")" }
	switch n := g.random.IntN(100); {
	case n < 6:
		return g.tool()
	case n < 9:
		return g.pick(servers) + "/" + g.pick(verbs) + "_*"
	case n < 18 && restricting:
		return shell(fmt.Sprintf([]string{"*%s*", "* %s *", "* %s"}[n%3], g.pick(alarms+" "+words)))
	case n < 30:
		return shell(p.name, first, "*", g.pick(p.flags), g.pick(teams)+"-*")
	case n < 35:
		return shell(p.name, first, "*", g.pick(alarms))
	case n < 39:
		return shell(p.name, "*", second, "*", g.pick(alarms)+"*")
	case n < 56:
		return shell(p.name, first, second, g.pick(p.flags), "*")
	default:
		return shell(p.name, first, second, "*")
	}
}

// Calls are nine in ten to the shell, and a third of those are compound.
func (g Generator) Calls(count int) []Call {
	calls := make([]Call, count)
	for i := range calls {
		if calls[i] = (Call{Shell, g.script()}); g.random.IntN(10) == 0 {
			calls[i] = Call{g.tool(), g.name()}
		}
	}
	return calls
}

func (g Generator) script() string {
	filters := []string{"head -n 20", "grep -i error", "wc -l", "jq -r '.items[].name'", "sort | uniq -c",
		"awk '{print $1}'"}
	switch n := g.random.IntN(30); {
	case n < 2:
		return "cd /srv/" + g.pick(teams) + " && " + g.command()
	case n < 4:
		return g.command() + " && " + g.command()
	case n < 5:
		return g.command() + " 2>&1 | tail -n 50"
	case n < 10:
		return g.command() + " | " + filters[g.random.IntN(len(filters))]
	default:
		return g.command()
	}
}

func (g Generator) command() string {
	if g.random.IntN(10) == 0 {
		return []string{"ls -la ", "cat ", "go test ", "make "}[g.random.IntN(4)] + g.name()
	}
	p := g.program()
	command := p.name + " " + g.pick(p.firsts) + " " + g.pick(p.seconds)
	for range 1 + g.random.IntN(3) {
		command += " " + g.pick(p.flags) + " " + g.name()
	}
	if g.random.IntN(8) == 0 {
		command += " " + g.pick(alarms)
	}
	return command
}

func (g Generator) name() string {
	if g.random.IntN(4) == 0 {
		return fmt.Sprintf("envs/%s/app-%d.yaml", g.pick(teams), g.random.IntN(1000))
	}
	return fmt.Sprintf("%s-%s-%d", g.pick(teams), g.pick("api web db cache"), g.random.IntN(1000))
}
