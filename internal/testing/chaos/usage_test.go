//go:build linux

package chaos

import (
	"fmt"
	"math"
	"time"

	"pdp/internal/testing/pdptest"
)

const mebibyte = 1 << 20

type usage struct{ heap, resident, goroutines, files float64 }

func (u usage) String() string {
	return fmt.Sprintf("heap %.1f MiB, resident %.1f MiB, %.0f goroutines, %.0f open files", u.heap/mebibyte,
		u.resident/mebibyte, u.goroutines, u.files)
}

// measure takes the smallest heap over enough collections to empty the pools. The scrapes make the garbage that brings
// them on.
func (p *replica) measure() usage {
	const collections = "go_gc_duration_seconds_count"
	now := p.metrics()
	enough, heap := now[collections]+4, math.Inf(1)
	pdptest.Eventually(p.run.t, "garbage is collected", func() bool {
		now = p.metrics()
		heap = min(heap, now["go_memstats_heap_alloc_bytes"])
		return now[collections] >= enough
	})
	return usage{heap, now["process_resident_memory_bytes"], now["go_goroutines"], now["process_open_fds"]}
}

// checkFlat allows for pools that have filled since the start: connections, spare sandboxes and buffers.
func (r *run) checkFlat(before usage) {
	flat := func(u usage) bool {
		return u.heap <= before.heap+6*mebibyte && u.goroutines <= before.goroutines+20 && u.files <= before.files+30
	}
	after := r.replicas[0].measure()
	for deadline := time.Now().Add(30 * time.Second); !flat(after) && time.Now().Before(deadline); {
		after = r.replicas[0].measure()
	}
	r.t.Logf("the first replica at the start: %v", before)
	r.t.Logf("the first replica at the end: %v", after)
	if !flat(after) {
		r.t.Error("the first replica has grown")
	}
}
