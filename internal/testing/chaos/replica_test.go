//go:build linux

package chaos

import (
	"fmt"
	"os"
	"os/exec"
	"regexp"
	"strconv"
	"strings"
	"sync/atomic"
	"time"

	"pdp/internal/testing/pdptest"
)

// The limits are low, so that a small test reaches them.
const (
	maxStaleness  = 4 * time.Second
	shutdownDelay = 3 * time.Second
	maxRequests   = 16
	bodyMebibytes = 12
	hookWorkers   = 4
	hookQueue     = 20
)

// A replica is a data folder and a way to the database, which outlast each process.
type replica struct {
	run     *run
	env     []string
	proxy   *proxy
	process *pdptest.Process
	address atomic.Value
}

func (r *run) newReplica(folder string, through *proxy, database string) *replica {
	return &replica{run: r, proxy: through, env: []string{
		"PDP_DATA_DIR=" + folder, "PDP_DATABASE_URL=" + through.url(database), "PDP_ADMIN_TOKEN=" + pdptest.AdminToken,
		fmt.Sprint("PDP_MAX_STALENESS=", maxStaleness), fmt.Sprint("PDP_SHUTDOWN_DELAY=", shutdownDelay),
		fmt.Sprint("PDP_MAX_REQUESTS=", maxRequests), fmt.Sprint("PDP_MAX_BODY_BYTES=", bodyMebibytes, "MiB"),
		"PDP_READ_TIMEOUT=5m",
		fmt.Sprint("PDP_HOOK_WORKERS=", hookWorkers), fmt.Sprint("PDP_HOOK_QUEUE=", hookQueue),
	}}
}

func (p *replica) launch() {
	t := p.run.t
	program, err := os.Executable()
	p.run.must(err)
	command := exec.Command(program, "serve")
	command.Env = p.env
	process := pdptest.Launch(t, command)
	p.process = process
	t.Cleanup(func() {
		// The rolling restart has tried the gentle way, which takes its time.
		process.Kill()
		log := process.Log()
		if at := regexp.MustCompile(`DATA RACE|panic|fatal error`).FindStringIndex(log); at != nil {
			t.Errorf("a replica logged %.4000s", log[at[0]:])
		} else if last := lastLines(log); t.Failed() && p.process == process && last != "" {
			t.Logf("the end of a replica's log:\n%s", last)
		}
	})
}

func lastLines(log string) string {
	lines := regexp.MustCompile(`(?m)^.*"level":"(warn|error)".*$`).FindAllString(log, -1)
	return strings.Join(lines[max(len(lines)-5, 0):], "\n")
}

func start(replicas ...*replica) {
	for _, p := range replicas {
		p.launch()
	}
	for _, p := range replicas {
		p.address.Store(p.process.Address())
	}
}

// at is where the replica listens; it is empty while it does not run.
func (p *replica) at() string {
	address, _ := p.address.Load().(string)
	return address
}

func (p *replica) kill() {
	p.address.Store("")
	p.process.Kill()
}

func (p *replica) probe(path string) reply { return p.run.send(p.at(), "", "GET "+path, "") }

// metrics are the samples of one scrape, by name with labels.
func (p *replica) metrics() map[string]float64 {
	p.run.t.Helper()
	reply := p.probe("/metrics")
	if !reply.ok() {
		p.run.t.Fatalf("/metrics: %v", reply)
	}
	samples := map[string]float64{}
	for line := range strings.Lines(reply.body) {
		if at := strings.LastIndexByte(line, ' '); line[0] != '#' && at > 0 {
			samples[line[:at]], _ = strconv.ParseFloat(strings.TrimSpace(line[at:]), 64)
		}
	}
	return samples
}
