package deploy

import (
	"os"
	"os/exec"
	"regexp"
	"slices"
	"strings"
	"testing"

	seccomp "github.com/elastic/go-seccomp-bpf"
	"github.com/elastic/go-seccomp-bpf/arch"

	"pdp/internal/testing/need"
	"pdp/internal/testing/pdptest"
)

const unit = "systemd/pdp.service"

func TestUnitIsValid(t *testing.T) {
	analyze := need.Program(t, "systemd-analyze")
	// The program must exist, and any will do.
	path := copyInto(t, t.TempDir(), unit, "/usr/local/bin/pdp", analyze)
	// A misspelled setting is only a warning.
	if output, err := exec.Command(analyze, "verify", path).CombinedOutput(); err != nil || strings.Contains(string(output), "pdp.service") {
		t.Errorf("%v\n%s", err, output)
	}
}

// TestHooksRunUnderTheUnitsFilter runs itself again, since a filter cannot be taken off.
func TestHooksRunUnderTheUnitsFilter(t *testing.T) {
	const variable = "ALLOWED_SYSTEM_CALLS"
	if os.Getenv(variable) == "" {
		// systemd adds @default to every allow list.
		names := []string{"@default"}
		for _, line := range regexp.MustCompile(`(?m)^SystemCallFilter=(.*)`).FindAllStringSubmatch(read(t, unit), -1) {
			if strings.HasPrefix(line[1], "~") {
				t.Fatalf("this test knows only allow lists, not %s", line[0])
			}
			names = append(names, strings.Fields(line[1])...)
		}
		again := exec.Command(os.Args[0], "-test.run=^"+t.Name()+"$")
		again.Env = append(os.Environ(), variable+"="+strings.Join(expand(t, names), " "))
		if output, err := again.CombinedOutput(); err != nil {
			t.Errorf("%v\n%s", err, output)
		}
		return
	}

	machine, err := arch.GetInfo("")
	must(t, err)
	calls := slices.DeleteFunc(strings.Fields(os.Getenv(variable)), func(name string) bool {
		_, known := machine.SyscallNames[name]
		return !known
	})
	must(t, seccomp.LoadFilter(seccomp.Filter{NoNewPrivs: true, Flag: seccomp.FilterFlagTSync, Policy: seccomp.Policy{
		DefaultAction: seccomp.ActionErrno,
		Syscalls:      []seccomp.SyscallGroup{{Action: seccomp.ActionAllow, Names: slices.Compact(slices.Sorted(slices.Values(calls)))}},
	}}))
	s := pdptest.Start(t)
	for _, script := range []string{`#!/bin/bash\necho got $((6 * 7)) >&2; exit 2`, `#!/usr/bin/env python3\nimport sys; print('got', 6 * 7, file=sys.stderr); sys.exit(2)`} {
		s.Loosely().Do("PUT /api/v2/extendedAgent/hooks/sum", `{"name": "sum", "properties": {"eventType": "PreToolUse",
			"hook": {"type": "command", "matcher": "*", "script": "`+script+`"}}}`)
		s.Do("POST /decide", `{"tool_name": "Bash", "tool_input": {"command": "ls"}}`).Want(200, "got 42")
	}
}

// expand replaces systemd's groups of system calls by their members.
func expand(t *testing.T, names []string) (calls []string) {
	for _, name := range names {
		if !strings.HasPrefix(name, "@") {
			calls = append(calls, name)
			continue
		}
		output, err := exec.Command(need.Program(t, "systemd-analyze"), "syscall-filter", name).Output()
		must(t, err)
		// The first word is the group's own name.
		members := strings.Fields(regexp.MustCompile(`#.*`).ReplaceAllString(string(output), ""))[1:]
		calls = append(calls, expand(t, members)...)
	}
	return calls
}
