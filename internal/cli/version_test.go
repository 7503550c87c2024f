package cli

import (
	"runtime"
	"runtime/debug"
	"strings"
	"testing"
)

func TestBuildIsDescribed(t *testing.T) {
	installed := &debug.BuildInfo{Main: debug.Module{Version: "v1.2.3+dirty"}, Settings: []debug.BuildSetting{
		{Key: "vcs.revision", Value: "abc123"}, {Key: "vcs.time", Value: "2026-01-02T03:04:05Z"}, {Key: "vcs.modified", Value: "true"},
	}}
	toolchain := ", " + runtime.Version() + ", " + runtime.GOOS + "/" + runtime.GOARCH + "\n"
	const commit = "commit abc123 of 2026-01-02T03:04:05Z, with uncommitted changes\n"
	for want, report := range map[string]buildReport{
		"pdp v2.0.0" + toolchain + commit:       describeBuild("v2.0.0", installed),
		"pdp v1.2.3+dirty" + toolchain + commit: describeBuild("", installed),
		"pdp (devel)" + toolchain:               describeBuild("", new(debug.BuildInfo)),
	} {
		var got strings.Builder
		if report.print(&got); got.String() != want {
			t.Errorf("got %q, want %q", got.String(), want)
		}
	}
}
