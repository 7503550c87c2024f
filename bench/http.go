package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"time"

	"pdp/bench/peers"
	"pdp/bench/rig"
	"pdp/bench/workload"
)

// A rival is a server, and what has been measured of it in each round.
type rival struct {
	*rig.Process
	requests [][]byte
	// settle waits for the work that the replies have left behind.
	settle     func(context.Context) error
	rates, p99 []float64
}

// http measures the servers in turns, so that a machine whose speed drifts treats them alike.
func (r *run) http(ctx context.Context) error {
	server, err := rig.StartPDP(ctx, r.pdp, filepath.Join(r.folder, "data"), "")
	if err != nil {
		return err
	}
	defer server.Stop()
	module := filepath.Join(r.folder, "p.rego")
	err = os.WriteFile(module, []byte(peers.Rego(r.policy)), 0o600)
	if err := errors.Join(err, server.Put(ctx, "agent/settings/global", r.policy)); err != nil {
		return err
	}
	ours := &rival{Process: server.Process, requests: server.Requests(r.calls), settle: server.Drain}
	opa, empty := &rival{}, &rival{requests: ours.requests}
	opa.Process, err = rig.Start(ctx, "/health", nil, r.opa, "run", "--server", "--skip-version-check",
		"--log-level", "error", "--set", "decision_logs.console=true", module, "--addr")
	if err != nil {
		return err
	}
	defer opa.Stop()
	if empty.Process, err = rig.Start(ctx, "/decide", nil, r.empty); err != nil {
		return err
	}
	defer empty.Stop()
	for _, call := range r.calls {
		opa.requests = append(opa.requests, rig.Post("/v1/data/p/decision", "", `{"input":`+workload.JSON(call)+`}`))
	}

	for range r.rounds {
		for _, v := range []*rival{ours, opa, empty} {
			if err := v.saturate(ctx, r.duration); err != nil {
				return err
			}
		}
	}
	rate := median(opa.rates) / 2
	for range r.rounds {
		for _, v := range []*rival{ours, opa, empty} {
			load, err := v.Drive(v.requests, rate, r.duration)
			if err != nil {
				return err
			}
			v.p99 = append(v.p99, micros(load.P99()))
			time.Sleep(time.Second) // Its background work must not fall into the next one's turn.
		}
	}
	_, ourMemory, err := ours.Usage()
	_, opaMemory, opaErr := opa.Usage()
	fmt.Printf("requests a second        pdp %.0f, OPA %.0f, empty handler %.0f: %.1f× OPA's\n",
		median(ours.rates), median(opa.rates), median(empty.rates), median(ours.rates)/median(opa.rates))
	fmt.Printf("p99 at %5.0f a second, µs pdp %.0f, OPA %.0f, empty handler %.0f: %.2f× OPA's\n",
		rate, median(ours.p99), median(opa.p99), median(empty.p99), median(ours.p99)/median(opa.p99))
	fmt.Printf("peak memory, MiB         pdp %d, OPA %d: %.2f× OPA's\n", ourMemory>>20, opaMemory>>20,
		float64(ourMemory)/float64(opaMemory))
	return errors.Join(err, opaErr)
}

// saturate measures the rate over the time of the load and the processor time that it left owing.
func (v *rival) saturate(ctx context.Context, duration time.Duration) error {
	load, err := v.Drive(v.requests, 0, duration)
	before, _, usageErr := v.Usage()
	if err = errors.Join(err, usageErr); err == nil && v.settle != nil {
		err = v.settle(ctx)
	}
	after, _, usageErr := v.Usage()
	v.rates = append(v.rates, float64(len(load.Latencies))/(load.Elapsed+after-before).Seconds())
	return errors.Join(err, usageErr)
}
