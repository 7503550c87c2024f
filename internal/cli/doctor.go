package cli

import (
	"cmp"
	"context"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"pdp/internal/agent/client"
	"pdp/internal/agent/install"
	"pdp/internal/agent/runtimes"
	"pdp/internal/wire"
)

// A check is one line of pdp doctor. Only the state "FAIL" makes the command fail.
type check struct {
	State   string `json:"state"`
	Subject string `json:"subject"`
	Detail  string `json:"detail"`
}

const (
	passed  = "ok"
	warned  = "warn"
	failed  = "FAIL"
	skipped = "-"
)

func doctorCommand(process Process) *cobra.Command {
	command := &cobra.Command{
		Use:   "doctor",
		Short: "Check the service, the hook's token and the installed hooks",
		Long:  "Check what pdp hook needs, with the settings that it would use here. Exit 1 if something is wrong.",
		Args:  cobra.NoArgs,
	}
	return reports(process, command, func(ctx context.Context, _ []string) ([]check, error) {
		checks := append(process.checkService(ctx), process.checkHooks()...)
		return checks, findings(slices.ContainsFunc(checks, func(c check) bool { return c.State == failed }), nil)
	}, func(out *printer, checks []check) {
		for _, c := range checks {
			out.line("%-4s  %s: %s", c.State, c.Subject, c.Detail)
		}
	})
}

type checklist []check

func (l *checklist) add(state, subject, detail string) {
	*l = append(*l, check{state, subject, detail})
}

func (p Process) checkService(ctx context.Context) (checks checklist) {
	service, config, err := p.Env.ConnectHook()
	if err = cmp.Or(err, checkMode(config)); err != nil {
		checks.add(failed, "settings", err.Error())
		return checks
	}
	path := p.Env.ConfigPath()
	if info, err := os.Stat(path); err == nil && info.Mode().Perm()&0o077 != 0 && runtime.GOOS != "windows" {
		checks.add(warned, "settings", "other users can read "+path+": give it mode 0600")
	}
	if strings.HasPrefix(service.URL, "http:") && !client.IsLocal(service.URL) {
		checks.add(warned, "settings", "the token and the verdicts travel unencrypted: use https")
	}
	ctx, cancel := context.WithTimeout(ctx, probeTimeout)
	defer cancel()
	state, detail := checkReady(ctx, service)
	checks.add(state, "service", detail)
	if state != failed {
		state, detail = checkToken(ctx, service)
		checks.add(state, "token", detail)
	}
	return checks
}

func checkReady(ctx context.Context, service *client.Client) (state, detail string) {
	ready, err := client.Call[struct {
		Status   string `json:"status"`
		Revision int64  `json:"revision"`
		Stale    bool   `json:"stale"`
	}](ctx, service, client.Request{Path: "/readyz"})
	switch {
	case err != nil:
		return failed, err.Error()
	case ready.Status != "ready":
		return failed, service.URL + " is not a pdp service"
	case ready.Stale:
		return warned, service.URL + " has lost its database, and will soon deny every call"
	}
	return passed, fmt.Sprintf("%s is ready, at revision %d", service.URL, ready.Revision)
}

func checkToken(ctx context.Context, service *client.Client) (state, detail string) {
	// A call with no tool is refused only after the token has passed, and leaves no record.
	_, err := client.Call[struct{}](ctx, service, client.Request{Path: "/decide", Body: wire.Request{}})
	if !client.HasStatus(err, http.StatusBadRequest) {
		return failed, fmt.Sprint("it cannot ask for verdicts: ", err)
	}
	if admin, _ := isAdmin(ctx, service); admin {
		return warned, "it is an admin's, with which an agent could change its own policy: " +
			"pdp install saves a runtime token"
	}
	return passed, "it is a runtime token"
}

func (p Process) checkHooks() (checks checklist) {
	setup := p.setup()
	if strings.HasPrefix(filepath.Base(setup.Program), "pdp-lite") && !isThisBuild(setup.Program) {
		checks.add(warned, "hook", setup.Program+" is from another build than this pdp: install the two together")
	}
	for _, r := range runtimes.All() {
		target, found := install.For(r), len(checks)
		userFile, _ := target.UserFile(p.Env.Home(), p.Env.Get) // With no home folder, there is no such file.
		var off []check
		localFile := strings.TrimSuffix(target.ProjectFile(), ".json") + ".local.json"
		for _, path := range []string{userFile, target.ProjectFile(), localFile} {
			content, err := install.Read(path)
			installed, faults := false, []string(nil)
			if err == nil {
				installed, faults, err = target.Inspect(content, setup)
			}
			switch {
			case err != nil:
				checks.add(failed, r.Name, path+": "+err.Error())
			case installed && len(faults) > 0:
				remedy := " (pdp install " + r.Name + " writes the hook anew)"
				checks.add(failed, r.Name, path+": "+strings.Join(faults, "; ")+remedy)
			case installed:
				checks.add(passed, r.Name, "installed in "+path)
			case slices.Contains(faults, install.SwitchedOff):
				off = append(off, check{failed, r.Name, path + ": " + install.SwitchedOff})
			}
		}
		if len(checks) == found {
			checks.add(skipped, r.Name, "not installed")
		} else {
			checks = append(checks, off...)
		}
	}
	return checks
}
