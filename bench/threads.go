package main

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"time"

	"pdp/bench/rig"
	"pdp/bench/workload"
)

// threads times a thread's PUT and a decision in that thread, beside few and many other live threads.
func (r *run) threads(ctx context.Context) error {
	generator, counts := workload.New(r.seed), []int{100, 100_000}
	put := func(server rig.PDP, thread int) error {
		return server.Put(ctx, fmt.Sprintf("threads/t-%d/permissions", thread), generator.Allows(3))
	}
	servers := make([]rig.PDP, len(counts))
	for i, count := range counts {
		var err error
		if servers[i], err = rig.StartPDP(ctx, r.pdp, filepath.Join(r.folder, fmt.Sprint(count)), ""); err != nil {
			return err
		}
		defer servers[i].Stop()
		err = servers[i].Put(ctx, "agent/settings/global", r.policy)
		for thread := 0; thread < count && err == nil; thread++ {
			err = put(servers[i], thread)
		}
		if err != nil {
			return err
		}
	}
	took := make([][]float64, len(counts))
	for range r.rounds {
		for i, server := range servers {
			began, done := time.Now(), 0
			for ; time.Since(began) < r.duration; done++ {
				thread := done * 7919 % counts[i]
				putErr := put(server, thread)
				_, err := server.Do(ctx, "POST /decide", server.Token, r.calls[done%len(r.calls)].Request(fmt.Sprint("t-", thread)))
				if err := errors.Join(putErr, err); err != nil {
					return err
				}
			}
			took[i] = append(took[i], micros(time.Since(began))/float64(done))
		}
	}
	few, many := median(took[0]), median(took[1])
	fmt.Printf("PUT and decision, µs     %.0f with 100,000 threads, against %.0f with 100: %.2f×\n", many, few, many/few)

	_, memory, err := servers[1].Usage()
	if servers[1].Stop(); err != nil {
		return err
	}
	began := time.Now()
	again, err := rig.StartPDP(ctx, r.pdp, filepath.Join(r.folder, fmt.Sprint(counts[1])), "")
	if err == nil {
		fmt.Printf("with 100,000 threads     starts in %.1f s, peak memory %d MiB\n", time.Since(began).Seconds(), memory>>20)
		again.Stop()
	}
	return err
}
