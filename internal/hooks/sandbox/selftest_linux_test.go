package sandbox

import (
	"context"
	"os"
	"strings"
	"testing"

	"golang.org/x/sys/unix"
)

func TestSelfTestNoticesEveryBreach(t *testing.T) {
	err := selfTest(t.Context(), func(ctx context.Context) (*process, error) {
		return unconfined{}.launch(ctx, bash, false)
	})
	const want = "a script read a file outside, wrote to a file outside, changed the mode of a file outside, " +
		"read the server's environment, opened a socket, signalled the server"
	if err == nil || err.Error() != want {
		t.Errorf("got %v", err)
	}
}

func TestFailedSelfTestRefusesScripts(t *testing.T) {
	confined(t, abiScopesSignals)
	s := New(t.Context(), Config{Private: []string{"/"}})
	defer s.Close()
	if err := s.Unavailable(); err == nil || !strings.Contains(err.Error(), "self-test failed") {
		t.Fatalf("with nothing readable, got %v", err)
	}
	if result, err := try(t, s, Job{Script: bashScript("true")}); err == nil || result.ExitCode != -1 {
		t.Errorf("got %+v, %v", result, err)
	}
}

func TestHelperFailureIsNoExitCode(t *testing.T) {
	for name, filter := range map[string][]unix.SockFilter{
		"rejected filter": {{Code: 0xffff}},
		"helper killed":   {{Code: unix.BPF_RET, K: unix.SECCOMP_RET_KILL_PROCESS}},
		"helper crashes":  nil, // Go exits with 2, which from a script means "block"
	} {
		t.Run(name, func(t *testing.T) {
			temp := openFolder(t)
			t.Setenv("TMPDIR", temp)
			s := confined(t, abiScopesSignals)
			s.launcher.(*jail).filters[true] = filter
			result, err := try(t, s, Job{Script: bashScript("echo ran"), Network: true})
			if err == nil || result.ExitCode != -1 || len(result.Stdout) > 0 {
				t.Errorf("got %+v, %v", result, err)
			}
			if left := must(os.ReadDir(temp)); len(left) > 0 {
				t.Errorf("%v were left", left)
			}
		})
	}
}
