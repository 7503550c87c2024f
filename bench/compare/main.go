// Command compare measures the processor time that builds of pdp take for a request, on a fleet's traffic:
//
//	go run ./compare -traced /tmp/pdp-before /tmp/pdp-after
//
// The builds take turns, and the time to store the audit records counts.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"log"
	"os"
	"os/signal"
	"path/filepath"
	"slices"
	"syscall"
	"time"

	"pdp/bench/rig"
	"pdp/bench/workload"
)

// A build is a running program, and its microseconds for a request in each round.
type build struct {
	rig.PDP
	program  string
	requests [][]byte
	micros   []float64
}

func main() {
	if err := compare(); err != nil {
		log.Fatal(err)
	}
}

func compare() error {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	rounds := flag.Int("rounds", 5, "how often the builds take turns")
	duration := flag.Duration("duration", 2*time.Second, "of one turn")
	traced := flag.Bool("traced", false, "give each call a trace id of its own")
	if flag.Parse(); flag.NArg() == 0 || *rounds < 1 {
		return errors.New("name at least one pdp program, and run at least one round")
	}
	folder, err := os.MkdirTemp("", "pdp-compare")
	if err != nil {
		return err
	}
	defer os.RemoveAll(folder)
	if err := rig.PinSelf(ctx); err != nil {
		return fmt.Errorf("taskset: %w", err)
	}

	generator := workload.New(1)
	policy, calls := generator.Policy(1000), generator.Calls(20_000)
	var builds []*build
	for i, program := range flag.Args() {
		server, err := rig.StartPDP(ctx, program, filepath.Join(folder, fmt.Sprint(i)), "")
		if err != nil {
			return err
		}
		defer server.Stop()
		if err := server.Put(ctx, "agent/settings/global", policy); err != nil {
			return err
		}
		requests := server.Requests
		if *traced {
			requests = server.TracedRequests
		}
		builds = append(builds, &build{PDP: server, program: program, requests: requests(calls)})
	}
	for range *rounds {
		for _, b := range builds {
			if err := b.takeTurn(ctx, *duration); err != nil {
				return err
			}
		}
	}
	for _, b := range builds {
		_, memory, err := b.Usage()
		if err != nil {
			return err
		}
		slices.Sort(b.micros)
		fmt.Printf("%-30s %5.1f µs a request (%.1f to %.1f), %d MiB at most\n",
			b.program, b.micros[*rounds/2], b.micros[0], b.micros[*rounds-1], memory>>20)
	}
	return nil
}

func (b *build) takeTurn(ctx context.Context, duration time.Duration) error {
	before, _, err := b.Usage()
	if err != nil {
		return err
	}
	load, err := b.Drive(b.requests, 0, duration)
	if err := errors.Join(err, b.Drain(ctx)); err != nil {
		return err
	}
	after, _, err := b.Usage()
	b.micros = append(b.micros, (after-before).Seconds()*1e6/float64(len(load.Latencies)))
	return err
}
