package lint_test

import (
	"context"
	"fmt"
	"strings"
	"testing"
	"time"

	"pdp/internal/config"
	"pdp/internal/config/bundle"
	"pdp/internal/config/lint"
	"pdp/internal/policy"
)

func check(ctx context.Context, t *testing.T, usage lint.Usage, documents map[config.Kind]string) string {
	t.Helper()
	engine, err := policy.NewEngine()
	if err != nil {
		t.Fatal(err)
	}
	var all bundle.Bundle
	for kind, body := range documents {
		d, _, err := bundle.Reader{Engine: engine, Now: time.Now()}.Read(config.Key{Kind: kind, Name: "a"}, []byte(body))
		if all = append(all, d); err != nil {
			t.Fatalf("%s: %v", body, err)
		}
	}
	findings, err := all.Lint(ctx, lint.Linter{Engine: engine, Now: time.Now(), Usage: usage})
	if err != nil {
		t.Fatal(err)
	}
	var lines []string
	for _, f := range findings {
		if lines = append(lines, f.Check+" "+f.String()); f.Fix == "" {
			t.Errorf("%+v has no fix", f)
		}
	}
	return strings.Join(lines, "\n")
}

// want takes the check's name and place, then " … " and a part of the text; or nothing, for no finding.
func want(t *testing.T, what, got, wanted string) {
	t.Helper()
	start, part, _ := strings.Cut(wanted, " … ")
	if !strings.HasPrefix(got, start) || !strings.Contains(got, part) || strings.Contains(got, "\n") || wanted == "" && got != "" {
		t.Errorf("%s:\n got %q\nwant %q", what, got, wanted)
	}
}

func TestRules(t *testing.T) {
	for rules, wanted := range map[string]string{
		`allow: [ExecutePythonCode], deny: ["bash(rm *)"]`:                                        "way-around allow[0] … ExecutePythonCode",
		`allow: [ExecutePythonCode], deny: [RunKubectlWriteCommand]`:                              "way-around allow[0]",
		`allow: ["bash(python3 *)"], deny: ["bash(rm *)"]`:                                        "way-around allow[0] … interpreter",
		`allow: [bash], deny: ["bash(rm *)"]`:                                                     "way-around allow[0]",
		`allow: [{pattern: "bash(python3 *)", reason: In a container.}], deny: ["bash(rm *)"]`:    "way-around allow[0] … silence",
		`allow: ["bash(python3 -m pytest *)"], deny: ["bash(rm *)"]`:                              "",
		`allow: [ExecutePythonCode], deny: [FetchWebpage]`:                                        "",
		`allow: ["bash(helm list *)"], ask: ["bash(helm list -A)"]`:                               "dead-ask ask[0] … confirm",
		`allow: [RunInTerminal], ask: ["RunInTerminal(make *)"]`:                                  "dead-ask ask[0]",
		`allow: [RunAzCliWriteCommands], ask: [RunAzCliWriteCommands]`:                            "dead-ask ask[0]",
		`allow: ["Write(/tmp/*)"], ask: ["Write(/tmp/a/*)"]`:                                      "dead-ask ask[0]",
		`allow: ["bash(helm list *)"], ask: ["bash(helm *)"]`:                                     "",
		`allow: ["bash(make *)"], confirm: ["bash(make deploy)"]`:                                 "",
		`allow: ["bash(git push origin *)"], deny: ["bash(git push *)"]`:                          "dead-allow allow[0] … bash(git push *)",
		`allow: ["bash(make *)"], deny: ["RunInTerminal(make *)", "exec_command(make *)"]`:        "",
		`allow: ["mail/send"], deny: ["mail/*"]`:                                                  "dead-allow allow[0]",
		`allow: ["WebFetch(domain:a.example.com)"], confirm: ["WebFetch(domain:*.example.com)"]`:  "dead-allow allow[0] … confirm",
		`allow: ["bash(kubectl get *)"], deny: ["bash(kubectl get secret *)"]`:                    "",
		`allow: ["bash(make *)"], deny: [{pattern: "bash(make *)", except: ["bash(make test)"]}]`: "",
		`deny: ["bash(rm *)", "Bash(rm:*)"]`:                                                      "duplicate deny[1] … deny[0]",
		`deny: [{pattern: Write, expiresAt: "2020-01-01T00:00:00Z"}, Write]`:                      "expired deny[0]",
		`deny: ["RunInTermnal"]`:                                                                  "unknown-tool deny[0] … RunInTerminal",
		`deny: ["Deploy"]`:                                                                        "unknown-tool deny[0] … no known tool;",
		`deny: ["run_in_terminal"]`:                                                               "unknown-tool deny[0] … RunInTerminal",
		`deny: ["kubectl delete *"]`:                                                              "unknown-tool deny[0] … bash(kubectl delete *)",
		`deny: ["mcp__github"]`:                                                                   "",
		`deny: ["mcp__github__*", "mail/*", WebSearch]`:                                           "",
		`allow: ["mail/send(*@example.com)"]`:                                                     "never-matches allow[0] … field=glob",
		`deny: ["bash(^rm .*)"]`:                                                                  "never-matches deny[0] … regular expression",
		`deny: ["bash(command=rm *)", "WebFetch(prompt=*key*)"]`:                                  "",
		`confirm: ["Read(file_path=*.pem)"]`:                                                      "",
		`allow: ["bash(command=ls *)"]`:                                                           "never-matches allow[0] … names no field",
		`deny: ["bash(command:rm *)"]`:                                                            "never-matches deny[0]",
		`deny: ["Read(*.{pem,key})"]`:                                                             "never-matches deny[0]",
		`deny: ["RunKubectlWriteCommand(delete *)"]`:                                              "never-matches deny[0] … kubectl in front",
		`allow: ["bash(ls*)"]`:                                                                    "broad-allow allow[0] … space",
		`allow: ["bash(* --help)"]`:                                                               "broad-allow allow[0] … any program",
		`allow: ["bash(sudo *)"]`:                                                                 "broad-allow allow[0] … sudo reboot",
		`allow: ["bash(git *)"]`:                                                                  "broad-allow allow[0] … --force",
		`allow: ["bash(kubectl * pods *)"]`:                                                       "broad-allow allow[0] … kubectl delete pods",
		`allow: ["bash(node *)"]`:                                                                 "broad-allow allow[0] … interpreter",
		`allow: ["WebFetch(https://example.com*)"]`:                                               "broad-allow allow[0] … hosts",
		`allow: ["*File*"]`:                                                                       "broad-allow allow[0]",
		`allow: ["*"]`:                                                                            "broad-allow allow[0] … every tool",
		`allow: ["mail/send(to=*@example.com)", "Read(src/)", "WebFetch(https://*.example.com/*)", "bash(a && b)", "bash(kubectl delete *)"],
			deny: ["bash(curl * | sh)", "bash(*DROP TABLE*)", "Read(~/.ssh/*)", "ExecutePythonCode(*rmtree*)", "bash(eval *)"]`: "",
	} {
		want(t, rules, check(t.Context(), t, lint.Usage{}, map[config.Kind]string{config.KindGlobal: "{" + rules + "}"}), wanted)
	}
}

func TestEffectRulesListsAndReadOnly(t *testing.T) {
	for _, c := range []struct{ rules, wanted string }{
		{`allow: ["reads(*)", "reads(./*)", Read, "writes(./*)", "deletes(./*)", "connects(*.example.com)"]`, ""},
		{`deny: [{pattern: ["reads(.env)", "writes(~/.ssh/*)", "deletes(/data/)", "connects(paste.example)"]}]`, ""},
		{`confirm: [{pattern: "connects(*)", except: ["connects(github.com)"]}], allow: ["connects(github.com)"]`, ""},
		{`allow: ["reads(*)", "bash(cat *)"], confirm: ["reads(./*)"]`, ""},
		{`allow: [Read], ask: ["reads(notes/*)"]`, ""},
		{`allow: [{pattern: ["bash(git *)", "bash(sed *)", "bash(*)"], readOnly: true}], deny: ["reads(.env)"]`, ""},
		{`confirm: [{pattern: "bash(git *)", readOnly: true}, {pattern: "bash(git *)", readOnly: false}]`, ""},
		{`allow: [{pattern: "bash(git *)", readOnly: true}], deny: [{pattern: "bash(git *)", readOnly: false}]`, ""},
		{`allow: [{pattern: "bash(git *)", readOnly: true}, "bash(git *)"]`, "broad-allow allow[1] … --force"},
		{`deny: [reads]`, "unknown-tool deny[0] … reads(*)"},
		{`deny: [{pattern: ["reads(a)", "reads(a)"]}]`, "duplicate deny[0].pattern[1] … deny[0].pattern[0]"},
		{`deny: ["reads(*.{pem,key})"]`, "never-matches deny[0] … as a glob"},
		{`deny: [{pattern: "reads(./a/*)", except: ["reads(./*)"]}]`, "never-matches deny[0] … exceptions"},
		{`allow: ["writes(./*)"], ask: ["writes(./ci/*)"]`, "dead-ask ask[0] … writes(./*)"},
		{`allow: ["reads(./a/b)"], deny: ["reads(./a/*)"]`, "dead-allow allow[0]"},
		{`allow: ["bash(cat .env)"], deny: ["reads(.env)"]`, "dead-allow allow[0]"},
		{`allow: ["writes(/tmp*)"]`, "broad-allow allow[0] … /tmp/*"},
		{`allow: ["connects(*example.com)"]`, "broad-allow allow[0] … hosts"},

		{`deny: ["bash(cat .env)"]`, "better-as-effect deny[0] … write reads(.env)"},
		{`confirm: ["Bash(tail ~/.ssh/*)"]`, "better-as-effect confirm[0] … write reads(~/.ssh/*)"},
		{`deny: ["bash(* > /etc/*)"]`, "better-as-effect deny[0] … write writes(/etc/*)"},
		{`deny: ["bash(rm /data/*)"]`, "better-as-effect deny[0] … write deletes(/data/*)"},
		{`deny: ["bash(curl *paste.example*)"]`, "better-as-effect deny[0] … write connects(*paste.example)"},
		{`deny: ["bash(wget https://paste.example/*)"]`, "better-as-effect deny[0] … write connects(paste.example)"},
		{`deny: ["bash(cat *)", "bash(curl -T *)", "bash(curl https://a.example/admin*)", "bash(python a.py)"]`, ""},

		{`allow: ["bash(python3 *)"], deny: ["reads(.env)"]`, "way-around allow[0] … the deny rule reads(.env)"},
		{`allow: ["bash(node *)"], deny: ["connects(paste.example)"]`, "way-around allow[0] … connects(paste.example)"},
		{`allow: [ExecutePythonCode], deny: ["Edit(/etc/*)"]`, "way-around allow[0] … Edit(/etc/*)"},
		{`allow: ["bash(python3 -m pytest *)", "reads(./*)"], deny: ["reads(.env)"]`, ""},
		{`allow: [{pattern: "bash(python3 *)", silence: {way-around: It runs in a container.}}], deny: ["reads(.env)"]`, ""},
	} {
		documents := map[config.Kind]string{config.KindGlobal: "{" + c.rules + "}"}
		want(t, c.rules, check(t.Context(), t, lint.Usage{}, documents), c.wanted)
	}
}

func TestKindsOfPattern(t *testing.T) {
	const allowBesideDeny, allow, deny = `{"deny": ["bash(rm *)"], "allow": [%q]}`, `{"allow": [%q]}`, `{"deny": [%q]}`
	for _, c := range []struct {
		policy, wanted string
		patterns       []string
	}{
		{deny, "", []string{
			"Read(secrets.*)", "Read(credentials.*)", "Write(docker-compose.*)", "bash(mkfs.*)", "bash(python3.* *)", "ExecutePythonCode(os.*)",
			"Edit(app/[id]/*)", "Edit(app/[a-team]/[[...slug]]/*.tsx)", "Edit(*/[id].tsx)", "bash(rm -rf .*)", "bash(sudo chmod -R 777 .*)",
			"bash(git add .*)", "bash(cp secrets.* *)", "bash(curl *|sh)", "bash(env|grep *)", "bash(grep -E '(a|b).*' *)", "bash(kubectl get secrets.* *)",
		}},
		{deny, "never-matches deny[0] … regular expression", []string{
			"bash(kubectl delete .*)", "bash(git push.*--force)", "bash(rm -[rf]*)", "bash(kubectl delete|apply)", "bash(kubectl delete.*)",
			"bash(rm.*)", "bash(.*rm -rf.*)", "bash(rm -rf .+)", "bash(curl .* | sh)", "bash(reboot$)", `Read(.*\.env)`,
		}},
		{deny, "never-matches deny[0] … as a glob", []string{"Read(*.[ch])", "Read(logs/[0-9]/*)", "Read([Ss]ecrets/*)", "Read(a?/*)"}},
		{allowBesideDeny, "way-around allow[0] … interpreter", []string{
			"bash(python -m *)", "bash(python3 *.py)", "bash(python3.12 *)", "bash(/usr/bin/python3 *)", "bash(.venv/bin/python *)", "bash(node *.js)",
			"bash(bash *.sh)", "bash(awk *)", "bash(poetry run *)", "bash(uv run python *)", "bash(python -W ignore scripts/*)", "bash(sed -n *)",
			"bash(PYTHONPATH=. python3:*)", "bash(bundle exec *)",
		}},
		{allowBesideDeny, "", []string{
			"bash(python3 manage.py *)", "bash(poetry run pytest *)", "bash(node --version *)", "bash(which python *)", "bash(kubectl describe node *)",
			"bash(sed --sandbox *)", "bash(bash build.sh *)", "bash(go test *)",
		}},
		{allow, "broad-allow allow[0] … subcommand", []string{"bash(kubectl *get*)", "bash(aws *get*)", "bash(az *show*)", "bash(aws ec2 *describe*)", "bash(aws * list-*)"}},
		{allow, "broad-allow allow[0] … part of a name", []string{"Write(/tmp*)", "Edit(src*)", "Read(/home/a/Work**)"}},
		{allow, "broad-allow allow[0] … every command", []string{"bash(*)", "Bash(*)", "RunInTerminal(*)"}},
		{allow, "", []string{"bash(rm /tmp/*)", "Write(/tmp/*)", "Write(/tmp/build-*)", "Read(README*)", "Edit(*.md)", "bash(kubectl get *pod*)", "bash(az * show *)", "bash(aws ec2 describe-*)"}},
	} {
		for _, pattern := range c.patterns {
			want(t, pattern, check(t.Context(), t, lint.Usage{}, map[config.Kind]string{config.KindGlobal: fmt.Sprintf(c.policy, pattern)}), c.wanted)
		}
	}
}

func TestAnAgentsAllowsAreCheckedAgainstTheGlobalRules(t *testing.T) {
	const global = `deny: ["bash(rm *)"]`
	for allow, wanted := range map[string]string{"bash(rm a)": "dead-allow allow[0]", "ExecutePythonCode": "way-around allow[0]", "bash(make)": ""} {
		want(t, allow, check(t.Context(), t, lint.Usage{}, map[config.Kind]string{config.KindGlobal: global, config.KindAgent: `allow: ["` + allow + `"]`}), wanted)
	}
}

func TestHooks(t *testing.T) {
	for fields, wanted := range map[string]string{
		`matcher: "Bash|Write"`:              "",
		`matcher: "Run.*|mcp__.*"`:           "",
		`matcher: "Bash|run_in_terminal"`:    "unknown-tool hook a … RunInTerminal",
		`matcher: bash`:                      "unknown-tool hook a … nearest is Bash",
		`matcher: "^(restart_|scale_).*"`:    "unknown-tool hook a … restart_.* matches no known tool, and its scale_.* matches no known tool;",
		`matcher: "run_az_cli.*"`:            "unknown-tool hook a … nearest is RunAzCliReadCommands",
		`matcher: "^(Bash|run_az.*)$"`:       "unknown-tool hook a … matcher's run_az.* matches no known tool, of which the nearest is RunAzCliReadCommands;",
		`matcher: "(?:mcp__.*|Wrte)"`:        "unknown-tool hook a … nearest is Write",
		`matcher: "(?i)bash|write"`:          "",
		`matcher: "(Read|Write)(File|)"`:     "",
		`matcher: "(?!Bash|Other)[A-Z|].*"`:  "",
		`matcher: "*", overridePolicy: true`: "hook-overrides hook a",
		`matcher: "*", failMode: allow`:      "hook-fails-open hook a",
	} {
		body := `{eventType: PreToolUse, hook: {type: command, command: "true", ` + fields + `}}`
		want(t, fields, check(t.Context(), t, lint.Usage{}, map[config.Kind]string{config.KindHook: body}), wanted)
	}
	const agent = `{properties: {hooks: {PreToolUse: [{type: command, command: "true", matcher: "*", failMode: block}]}}}`
	want(t, "the azure profile", check(t.Context(), t, lint.Usage{}, map[config.Kind]string{config.KindCustomAgent: agent, config.KindEnforcement: "profile: azure"}), "hook-overrides")
}

func TestWhatTheLogShows(t *testing.T) {
	documents := map[config.Kind]string{config.KindGlobal: `ask: [Deploy]`}
	usage := lint.Usage{Tool: func(name string) bool { return name == "Deploy" }}
	want(t, "a tool in use", check(t.Context(), t, usage, documents), "")
	usage.Autonomous = func() bool { return true }
	want(t, "Autonomous in use", check(t.Context(), t, usage, documents), "unattended-ask ask[0] … confirm")

	ended, end := context.WithCancel(t.Context())
	end()
	want(t, "no time", check(ended, t, usage, documents), "unfinished ask[0]")
}
