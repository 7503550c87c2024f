package sandbox

import (
	"runtime"
	"strings"
	"testing"
)

func TestOnlyLinuxConfines(t *testing.T) {
	if runtime.GOOS == "linux" {
		t.Skip("this is Linux")
	}
	s := New(t.Context(), Config{})
	defer s.Close()
	if _, err := s.Run(t.Context(), Job{Script: "#!/bin/bash\n"}); err == nil ||
		!strings.Contains(err.Error(), "only on Linux") {
		t.Errorf("got %v", err)
	}
}

func TestOtherFirstLinesAreRefused(t *testing.T) {
	s := New(t.Context(), Config{Off: true})
	defer s.Close()
	for _, script := range []string{"", "true", "#!/bin/sh\ntrue", "#!/bin/bashful\ntrue", "#!/bin/bash -e\ntrue"} {
		if result, err := s.Run(t.Context(), Job{Script: script}); err == nil || result.ExitCode != -1 {
			t.Errorf("%q gave %+v, %v", script, result, err)
		}
	}
}
