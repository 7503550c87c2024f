package hooks_test

import (
	"net/http"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

func TestExamples(t *testing.T) {
	const sections = `# Situation Appraisal\n**2. Problem Analysis**\nDecision analysis:\n## Potential Problem Analysis`
	stop := func(answer, transcript string) string {
		return `{"hook_event_name": "Stop", "final_output": "` + answer + `", "transcript": "` + transcript + `"}`
	}
	checks := map[string]func(s service, put func(edit func(string) string)){
		"audit-trail": func(s service, _ func(func(string) string)) {
			s.want(call("cd a && ls hunter2", `"hook_event_name": "PostToolUse"`, `"agent_name": "bot"`), allow,
				"[audit] 2", "bot used Bash: cd, ls").Without("hunter2")
			s.want(`{"hook_event_name": "PostToolUse", "tool_name": "Read"}`, `the agent used Read"`)
		},
		"approve-writes": func(s service, _ func(func(string) string)) {
			s.want(call("ls | head"), allow)
			s.want(call("make", `"run_mode": "Autonomous"`), ask, `"hook":"approve-writes"`)
			s.want(call("reboot"), deny)
		},
		"ls-to-listdir": func(s service, _ func(func(string) string)) {
			s.want(call("/bin/ls -l src"), deny, "Use the ListDir tool on src")
			s.want(call("ls | wc -l"), allow)
		},
		"change-freeze": func(s service, put func(func(string) string)) {
			window := func(from, to string) {
				put(func(text string) string {
					text = regexp.MustCompile(`(START = .*")\d{4}`).ReplaceAllString(text, "${1}"+from)
					return regexp.MustCompile(`(END = .*")\d{4}`).ReplaceAllString(text, "${1}"+to)
				})
			}
			window("2000", "2999")
			s.want(call("make"), deny, "Changes are frozen until 2999-01-06 08:00 UTC.")
			s.want(call("ls"), allow)
			window("2000", "2001")
			s.want(call("make"), ask)
		},
		"kepner-tregoe": func(s service, _ func(func(string) string)) {
			s.want(stop("Fixed.", "A P3 incident"), allow)
			s.want(stop(sections, "A P1 incident"), allow)
			s.want(stop("Fixed.", "A P1 incident"), deny,
				"Situation Appraisal, Problem Analysis, Decision Analysis, Potential Problem Analysis.")
			s.want(stop(`P2\n`+strings.Replace(sections, "2. Problem Analysis", "", 1), ""), deny,
				"heading: Problem Analysis.")
		},
	}
	paths, err := filepath.Glob("../../examples/hooks/*.yaml")
	if err != nil || len(paths) != len(checks) {
		t.Fatalf("each example needs a check: %v, %v", paths, err)
	}
	for _, path := range paths {
		name := strings.TrimSuffix(filepath.Base(path), ".yaml")
		t.Run(name, func(t *testing.T) {
			text, err := os.ReadFile(path)
			if err != nil {
				t.Fatal(err)
			}
			s := start(t)
			put := func(edit func(string) string) {
				reply := s.With("Content-Type", "application/yaml").Do("PUT "+hooksPath+name,
					edit(string(text))).Want(http.StatusOK)
				reply.Want(http.StatusOK, `"failMode":"block"`).Without("warnings")
			}
			put(strings.Clone)
			checks[name](s, put)
		})
	}
}
