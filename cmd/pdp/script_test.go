package main

import (
	"errors"
	"fmt"
	"os/exec"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"pdp/internal/testing/pdptest"
)

type scriptCommand = func(script *testscript.TestScript, negated bool, args []string)

// A scriptService is the service of one script.
type scriptService struct{ *pdptest.Server }

func TestScripts(t *testing.T) {
	onService := func(run func(s *scriptService, script *testscript.TestScript, args []string)) scriptCommand {
		return func(script *testscript.TestScript, _ bool, args []string) {
			s, _ := script.Value("service").(*scriptService)
			run(s, script, args)
		}
	}
	testscript.Run(t, testscript.Params{
		Dir: "testdata",
		Setup: func(env *testscript.Env) error {
			env.Values["service"] = new(scriptService)
			return nil
		},
		Cmds: map[string]scriptCommand{
			"status": wantStatus, "capture": capture,
			// service starts one, in PDP_URL and PDP_TOKEN.
			"service": onService(func(s *scriptService, script *testscript.TestScript, _ []string) {
				s.Server = pdptest.Start(t)
				script.Defer(s.Stop)
				script.Setenv("PDP_URL", s.URL)
				script.Setenv("PDP_TOKEN", pdptest.AdminToken)
			}),
			// request METHOD PATH FILE prints the reply.
			"request": onService(func(s *scriptService, script *testscript.TestScript, args []string) {
				fmt.Fprint(script.Stdout(),
					s.Loosely().Do(args[0]+" "+args[1], script.ReadFile(args[2])).Want(200).Body)
			}),
			// decide COMMAND [FIELDS] is a runtime's call in thread t, and approve COMMAND one that is approved and
			// made.
			"decide": onService(func(s *scriptService, _ *testscript.TestScript, args []string) { s.decide(args[0], args[1:]...) }),
			"approve": onService(func(s *scriptService, _ *testscript.TestScript, args []string) {
				id := s.decide(args[0], `"request_approval": true`).Field("approval_id")
				s.Do("POST /api/v1/approvals/t/"+id+"/decision", `{"decision": "approve"}`).Want(200)
				s.decide(args[0], `"approval_id": "`+id+`"`).Want(200, `"allow"`)
			}),
			"drained": onService(func(s *scriptService, _ *testscript.TestScript, _ []string) { s.Drained() }),
		},
	})
}

func (s *scriptService) decide(command string, fields ...string) pdptest.Reply {
	fields = append(fields, `"tool_name": "Bash", "thread_id": "t", "tool_input": {"command": "`+command+`"}`)
	return s.Do("POST /decide", "{"+strings.Join(fields, ", ")+"}").Want(200)
}

// capture NAME EXPRESSION sets a variable to what the expression's group matches in the last output.
func capture(script *testscript.TestScript, _ bool, args []string) {
	found := regexp.MustCompile(args[1]).FindStringSubmatch(script.ReadFile("stdout"))
	if found == nil {
		script.Fatalf("no match for %s", args[1])
	}
	script.Setenv(args[0], found[1])
}

// wantStatus is exec for a command that must end with the status in its first argument.
func wantStatus(script *testscript.TestScript, _ bool, args []string) {
	got := 0
	if err := script.Exec(args[1], args[2:]...); err != nil {
		ended, ok := errors.AsType[*exec.ExitError](err)
		if !ok {
			script.Fatalf("%v", err)
		}
		got = ended.ExitCode()
	}
	if strconv.Itoa(got) != args[0] {
		script.Fatalf("the status is %d, want %s", got, args[0])
	}
}
