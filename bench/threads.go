package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"time"

	"pdp/bench/rig"
	"pdp/bench/workload"
	"pdp/internal/config"
	"pdp/internal/store"
)

// threads times a thread's PUT and a decision in that thread, beside few and many other live threads.
func (r *run) threads(ctx context.Context) error {
	generator, counts := workload.New(r.seed), []int{100, 100_000}
	put := func(server rig.PDP, thread int) error {
		return server.Put(ctx, fmt.Sprintf("threads/t-%d/permissions", thread), generator.Allows(3))
	}
	servers := make([]rig.PDP, len(counts))
	for i, count := range counts {
		folder := filepath.Join(r.folder, fmt.Sprint(count))
		err := fill(ctx, folder, count, generator)
		if err != nil {
			return err
		}
		began := time.Now()
		if servers[i], err = rig.StartPDP(ctx, r.pdp, folder, ""); err != nil {
			return err
		}
		defer servers[i].Stop()
		started := time.Since(began)
		_, memory, err := servers[i].Usage()
		if err := errors.Join(err, servers[i].Put(ctx, "agent/settings/global", r.policy)); err != nil {
			return err
		}
		fmt.Printf("start with %6d threads %.2f s, %d MiB\n", count, started.Seconds(), memory>>20)
	}
	took := make([][]float64, len(counts))
	for range r.rounds {
		for i, server := range servers {
			began, done := time.Now(), 0
			for ; time.Since(began) < r.duration; done++ {
				thread := done * 7919 % counts[i]
				putErr := put(server, thread)
				_, err := server.Do(ctx, "POST /decide", server.Token,
					r.calls[done%len(r.calls)].Request("triage", fmt.Sprint("t-", thread)))
				if err := errors.Join(putErr, err); err != nil {
					return err
				}
			}
			took[i] = append(took[i], micros(time.Since(began))/float64(done))
		}
	}
	few, many := median(took[0]), median(took[1])
	fmt.Printf("PUT and decision, µs     %.0f with 100,000 threads, against %.0f with 100: %.2f×\n", many, few,
		many/few)
	return nil
}

// fill stores threads of three allows, many to a transaction, which saves minutes of requests.
func fill(ctx context.Context, folder string, threads int, generator workload.Generator) error {
	if err := os.Mkdir(folder, 0o700); err != nil {
		return err
	}
	database, err := store.OpenSQLite(filepath.Join(folder, "pdp.db"))
	if err != nil {
		return err
	}
	err = database.Migrate(ctx)
	for next := 0; next < threads && err == nil; {
		err = database.Update(ctx, "bench", time.Now(), func(ctx context.Context, tx *store.Tx) (err error) {
			for end := min(next+1000, threads); next < end && err == nil; next++ {
				key := config.Key{Kind: config.KindThread, Name: fmt.Sprint("t-", next)}
				_, err = tx.Put(ctx, config.Document{Key: key, Body: []byte(workload.JSON(generator.Allows(3)))})
			}
			return err
		})
	}
	return errors.Join(err, database.Close())
}
