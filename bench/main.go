// Command bench measures pdp beside OPA, cedar-go and an empty handler, in one run. It needs Linux and two cores.
package main

import (
	"context"
	"flag"
	"fmt"
	"log"
	"os"
	"os/signal"
	"slices"
	"strings"
	"syscall"
	"time"

	"pdp/bench/rig"
	"pdp/bench/workload"
)

// A run is the settings, programs and workload that all measurements share.
type run struct {
	seed     uint64
	rounds   int
	duration time.Duration
	folder   string
	filter   string

	pdp, opa, empty string
	policy          workload.Policy
	calls           []workload.Call
}

func main() {
	if err := measure(); err != nil {
		log.Fatal(err)
	}
}

func measure() (err error) {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	var r run
	flag.Uint64Var(&r.seed, "seed", 1, "picks the policy and the calls")
	flag.IntVar(&r.rounds, "rounds", 9, "how often the rivals take turns; each figure is the median")
	flag.DurationVar(&r.duration, "duration", 2*time.Second, "of one turn")
	only := flag.String("only", "engine,http,threads,cost", "the parts to run")
	flag.StringVar(&r.filter, "request", "", "of the costly requests, send only those with this `text` in their name")
	from := flag.String("from", "", "a `folder` with policy.json and calls.jsonl, in place of the generated ones")
	flag.Parse()

	generator := workload.New(r.seed)
	if r.policy, r.calls = generator.Policy(1000), generator.Calls(20_000); *from != "" {
		if r.policy, r.calls, err = workload.Read(*from); err != nil {
			return err
		}
	}
	if r.folder, err = os.MkdirTemp("", "pdp-bench"); err != nil {
		return err
	}
	defer os.RemoveAll(r.folder)
	all := map[string]*string{"pdp/cmd/pdp": &r.pdp, "github.com/open-policy-agent/opa": &r.opa, "./empty": &r.empty}
	for pkg, program := range all {
		if strings.Contains(*only, "http") || program == &r.pdp && *only != "engine" {
			if *program, err = rig.Build(ctx, r.folder, pkg); err != nil {
				return err
			}
		}
	}
	if err := rig.PinSelf(ctx); err != nil {
		return fmt.Errorf("taskset: %w", err)
	}
	parts := map[string]func(context.Context) error{
		"engine": r.engine, "http": r.http, "threads": r.threads, "cost": r.cost,
	}
	for name := range strings.SplitSeq(*only, ",") {
		if parts[name] == nil {
			return fmt.Errorf("%q is not a part: use engine, http, threads or cost", name)
		}
		if err := parts[name](ctx); err != nil {
			return err
		}
	}
	return nil
}

func median(values []float64) float64 { return slices.Sorted(slices.Values(values))[len(values)/2] }

func micros(d time.Duration) float64 { return float64(d) / float64(time.Microsecond) }
