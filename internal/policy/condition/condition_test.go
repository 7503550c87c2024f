package condition

import (
	"strings"
	"testing"
	"time"
)

func sampleFacts() *Facts {
	rows := make([]any, 2000)
	for i := range rows {
		rows[i] = int64(i)
	}
	input := Object{
		"amount": 199.5, "replicas": int64(0), "count": "0", "force": true, "rows": rows, "long": strings.Repeat("a", 200_000),
		"to": Object{"team": "ops", "lost": Unknown("the team is lost")},
	}
	return &Facts{
		CallerName: "ci", CallerGroups: []string{"ops"}, Agent: "sre", Mode: "Review",
		Now:     time.Date(2030, 7, 1, 22, 30, 0, 0, time.UTC),
		Input:   func() Object { return input },
		Context: Object{"gitBranch": "main", "kubeContext": Unknown("the cluster is not known")},
	}
}

func TestHolds(t *testing.T) {
	compiler := NewCompiler()
	for text, want := range map[string]string{
		`"ops" in caller.groups && caller.name == "ci"`: "true",
		`agent != "sre" || thread != ""`:                "false",
		`input.amount <= 200 && input.replicas == 0.0`:  "true",
		`input.force`:                                             "true",
		`input.to.team.matches("^o")`:                             "true",
		`now.getHours("Europe/Berlin") == 0`:                      "true",
		`now.getDayOfWeek("Asia/Tokyo") == 2`:                     "true",
		`now.getHours("-02:00") == 20`:                            "true",
		`has(context.awsProfile) || "awsProfile" in context`:      "false",
		`context.gitBranch == "main" || context.kubeContext < ""`: "true",
		`input.rows.exists(n, n == 1999)`:                         "true",

		`input.amount`:                  "neither true nor false",
		`input.count == 0`:              "type",
		`input.count <= 200`:            "type",
		`input.other != 1`:              "needs `other`",
		`context.awsProfile != "prod"`:  "needs `awsProfile`",
		`context.kubeContext != "prod"`: "cluster is not known",
		`!has(context.kubeContext)`:     "cluster is not known",
		`!("kubeContext" in context)`:   "cluster is not known",
		`has(input.to.lost)`:            "team is lost",

		`input.rows.all(a, input.rows.all(b, input.rows.all(c, a + b + c >= 0)))`: "limit on its cost",
		`size(` + strings.Repeat("input.long + ", 25) + `"") > 0`:                 "limit on its cost",
		`input.long.matches("(a?){200}b")`:                                        "too long",
	} {
		condition, err := compiler.Compile(text)
		if err != nil {
			t.Errorf("%s: %v", text, err)
			continue
		}
		holds, work, err := condition.Holds(sampleFacts())
		got := map[bool]string{true: "true", false: "false"}[holds]
		if err != nil {
			got = "failed: " + err.Error()
		}
		if isAnswer := want == "true" || want == "false"; isAnswer && got != want ||
			!isAnswer && (holds || !strings.Contains(got, want)) || work <= 0 {
			t.Errorf("%s: got %s after %d units of work, want %s", text, got, work, want)
		}
	}
}

func TestMistakesAreNamed(t *testing.T) {
	const ten = "[0,1,2,3,4,5,6,7,8,9]"
	compiler := NewCompiler()
	for text, want := range map[string]string{
		`calller.name == "a"`:              "column 8: undeclared reference to 'calller",
		`caller.role == "admin"`:           "the variables are",
		"true &&\n  agent = 1":             "line 2, column 9",
		`agent`:                            "gives a string",
		`agent == 1`:                       "no matching overload",
		`agent.matches("(")`:               "invalid matches argument",
		`agent.matches(thread)`:            "in quotes",
		`agent.matches("(a{30}){30}{30}")`: "invalid matches argument",
		`agent.matches("(ab){600}")`:       "too large",
		`now.getHours("Berlin") < 9`:       "not a time zone",
		`now < timestamp("2030-01-01")`:    "invalid timestamp",
		strings.Repeat("true && ", 300):    "longer than",
		strings.Repeat(ten+".map(a, ", 6) + "1" + strings.Repeat(")", 6) + " == []": "limit on its cost",
	} {
		if _, err := compiler.Compile(text); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.60s: got %v, want an error with %q", text, err, want)
		}
	}
}

func BenchmarkHolds(b *testing.B) {
	for name, text := range map[string]string{
		"groups": `"contractors" in caller.groups`, "context": `context.gitBranch.startsWith("release")`,
		"input": `input.amount <= 200`, "zone": `now.getHours("Europe/Berlin") < 9`,
	} {
		condition, err := NewCompiler().Compile(text)
		if err != nil {
			b.Fatal(err)
		}
		facts := sampleFacts()
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				if _, _, err := condition.Holds(facts); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
