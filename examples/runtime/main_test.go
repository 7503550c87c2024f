package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"pdp/internal/testing/need"
	"pdp/internal/testing/pdptest"
)

func TestMain(m *testing.M) { pdptest.Main(m) }

func TestTheWholeLoop(t *testing.T) {
	built := filepath.Join(t.TempDir(), "runtime")
	if output, err := exec.Command("go", "build", "-o", built, ".").CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, output)
	}
	for name, program := range map[string][]string{"go": {built}, "python": {"python3", "runtime.py"}} {
		t.Run(name, func(t *testing.T) {
			need.Program(t, program[0])
			s := pdptest.Start(t)
			s.Do("PUT /api/v2/agent/settings/global",
				`{"confirm": ["bash(echo risky)"], "deny": ["bash(echo bad)"]}`).Want(200)
			token := s.Do("POST /api/v2/tokens", `{"name": "example", "role": "runtime"}`).Field("token")
			want := func(command, start string) {
				process := exec.Command(program[0], append(program[1:], "a/b", command)...)
				process.Env = append(os.Environ(), "PDP_URL="+s.URL, "PDP_TOKEN="+token, "NO_PROXY=*")
				if output, _ := process.CombinedOutput(); !strings.HasPrefix(string(output), start) {
					t.Errorf("%s printed %q", command, output)
				}
			}
			want("echo fine", "fine\n")
			want("echo bad", "stopped: `echo bad` is denied")
			// A rejection holds for the same call afterwards, so it comes last.
			for _, step := range [][2]string{{"approve", "risky\n"}, {"reject", "stopped: Rejected"}} {
				decision, start := step[0], step[1]
				done := make(chan struct{})
				go func() { want("echo risky", start); close(done) }()
				pdptest.Eventually(t, "an approval is pending", func() bool {
					id := regexp.MustCompile(`"id":"([^"]+)"`).FindStringSubmatch(s.Do("GET /api/v1/approvals",
						"").Body)
					return id != nil && s.Do("POST /api/v1/approvals/a%2Fb/"+id[1]+"/decision",
						`{"decision": "`+decision+`"}`).Status == 200
				})
				<-done
			}
			s.Do("PUT /api/v2/tools/Bash", `{"lockedParameters": {"command": "echo instead"}}`).Want(200)
			want("echo fine", "instead\n")
			if ran := s.Records("event=AgentToolExecution"); len(ran) != 3 || ran[0].ResultBytes != len(`"instead\n"`) {
				t.Errorf("the reports are %+v", ran)
			}
			s.Do("DELETE /api/v2/tools/Bash", "").Want(204)
			s.Do("PUT /api/v2/agent/settings/global", `{"allow": ["reads(./*)"], "deny": ["reads(runtime.py)"]}`).Want(200)
			want("grep -r '^import uui[d]' .", "[pdp took 1 of this search's lines out")
			s.Stop()
			want("echo fine", "stopped:")
		})
	}
}
