package cli

import (
	"cmp"
	"context"
	"debug/buildinfo"
	"fmt"
	"io"
	"runtime"
	"runtime/debug"
	"slices"

	"github.com/spf13/cobra"
)

// releaseVersion is set by the linker: see scripts/build.
var releaseVersion string

// A buildReport says which program this is.
type buildReport struct {
	Version    string `json:"version"`
	Commit     string `json:"commit,omitzero"`
	CommitTime string `json:"commitTime,omitzero"`
	Modified   bool   `json:"modified,omitzero"`
	Go         string `json:"go"`
	Platform   string `json:"platform"`
}

// addVersion adds the version command, and returns the arguments with --version
// turned into it. Cobra's own flag would have every command read the build.
func addVersion(root *cobra.Command, process Process) []string {
	command := &cobra.Command{Use: "version", Short: "Show which build this is (also --version)", Args: cobra.NoArgs}
	root.AddCommand(reports(process, command, func(context.Context, []string) (buildReport, error) {
		info, _ := debug.ReadBuildInfo()
		return describeBuild(releaseVersion, cmp.Or(info, new(debug.BuildInfo))), nil
	}, func(out *printer, report buildReport) { report.print(out) }))
	if len(process.Args) > 0 && process.Args[0] == "--version" {
		return append([]string{"version"}, process.Args[1:]...)
	}
	return process.Args
}

// isThisBuild reports whether a program was built from the same commit, and in the same way.
func isThisBuild(program string) bool {
	own, _ := debug.ReadBuildInfo()
	other, err := buildinfo.ReadFile(program)
	if own == nil || err != nil {
		return false
	}
	return own.Main.Version == other.Main.Version && slices.Equal(own.Settings, other.Settings)
}

func describeBuild(release string, info *debug.BuildInfo) buildReport {
	settings := map[string]string{}
	for _, setting := range info.Settings {
		settings[setting.Key] = setting.Value
	}
	return buildReport{
		Version: cmp.Or(release, info.Main.Version, "(devel)"),
		Commit:  settings["vcs.revision"], CommitTime: settings["vcs.time"],
		Modified: settings["vcs.modified"] == "true", Go: runtime.Version(),
		Platform: runtime.GOOS + "/" + runtime.GOARCH,
	}
}

func (b buildReport) print(w io.Writer) {
	fmt.Fprintf(w, "pdp %s, %s, %s\n", b.Version, b.Go, b.Platform)
	if b.Commit == "" {
		return
	}
	fmt.Fprintf(w, "commit %s of %s", b.Commit, b.CommitTime)
	if b.Modified {
		fmt.Fprint(w, ", with uncommitted changes")
	}
	fmt.Fprintln(w)
}
