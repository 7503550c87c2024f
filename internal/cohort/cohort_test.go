package cohort

import (
	"runtime"
	"sync"
	"testing"
)

func TestOnlyABusyServerKeepsYielding(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(1))
	for requests, busy := range map[int]bool{1: false, 32: true} {
		var c Cohort
		var group sync.WaitGroup
		for range requests {
			group.Go(func() {
				for range 1000 {
					c.Yield()
				}
			})
		}
		if group.Wait(); (c.busyUntil.Load() > 0) != busy {
			t.Errorf("with %d at once, it yields until turn %d", requests, c.busyUntil.Load())
		}
	}
}
