package install

import (
	"fmt"
	"os/exec"
	"regexp"
	"slices"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/tailscale/hujson"

	"pdp/internal/agent/runtimes"
)

// SwitchedOff is a fault even in a file that does not hold the hook.
const SwitchedOff = "the file switches all hooks off"

// Inspect reports whether a settings file has the hook, and what would let a call past it.
func (t Target) Inspect(content []byte, s Setup) (installed bool, faults []string, _ error) {
	file, err := parseSettings(content)
	if err != nil {
		return false, nil, err
	}
	var switches struct {
		DisableAll bool `json:"disableAllHooks"`
		Config     struct {
			Enabled *bool `json:"enabled"`
		} `json:"hooksConfig"`
		Hooks map[string][]struct {
			Matcher string    `json:"matcher"`
			Hooks   []handler `json:"hooks"`
			handler `json:",embed"`
		} `json:"hooks"`
	}
	_ = json.Unmarshal(standard(file.tree), &switches) // Whatever can be read is enough.
	root, _ := file.tree.Value.(*hujson.Object)
	hooks, err := member(root, "hooks", new(hujson.Object), false)
	if err != nil {
		return false, nil, err
	}
	for _, e := range t.events {
		list, err := member(hooks, e.name, new(hujson.Array), false)
		if err != nil {
			return false, nil, err
		}
		found := t.strip(list, s)
		if len(found) == 0 {
			faults = append(faults, e.name+" has no pdp hook")
			continue
		}
		installed, faults = true, append(faults, t.faultsOf(found[0], e)...)
		for _, entry := range switches.Hooks[e.name] {
			ours := slices.ContainsFunc(append(entry.Hooks, entry.handler), func(h handler) bool {
				return t.owns(h, s)
			})
			if ours && !slices.Contains([]string{"", "*", ".*"}, entry.Matcher) {
				faults = append(faults, fmt.Sprintf("%s runs only for tools that match %q", e.name, entry.Matcher))
			}
		}
	}
	if switches.DisableAll || switches.Config.Enabled != nil && !*switches.Config.Enabled {
		faults = append(faults, SwitchedOff)
	}
	return installed, slices.Compact(faults), nil
}

var timeoutFlag = regexp.MustCompile(`--timeout[ =](\S+)`)

func (t Target) faultsOf(h handler, e event) (faults []string) {
	program, _ := h.program(t)
	if _, err := exec.LookPath(program); err != nil {
		faults = append(faults, fmt.Sprintf("the program %s is not there", program))
	}
	timeout := runtimes.DefaultTimeout
	if found := timeoutFlag.FindStringSubmatch(h.Command + h.Bash); found != nil {
		timeout, _ = time.ParseDuration(found[1])
	}
	var least handler
	t.fill(&least, "", timeout, !e.stops)
	if given := h.Timeout + h.TimeoutSec; given > 0 && given <= least.Timeout+least.TimeoutSec {
		faults = append(faults, e.name+" times out before the hook has answered")
	}
	if h.Async {
		faults = append(faults, e.name+" is async, so its answer is not waited for")
	}
	if least.OnFailure != "" && h.OnFailure != least.OnFailure || least.FailClosed && !h.FailClosed {
		faults = append(faults, e.name+" does not fail closed")
	}
	return faults
}
