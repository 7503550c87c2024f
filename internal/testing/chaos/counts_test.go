//go:build linux

package chaos

import (
	"fmt"
	"math/rand/v2"
	"sync"
)

// callLimit is how often each thread may run the job that is counted.
const callLimit = 3

// raceForCount makes more calls in a thread than its limit allows, on all replicas at once.
// Every other race goes back to an earlier thread, whose count has lived through faults since.
func (r *run) raceForCount(random *rand.Rand) {
	number := r.countedThreads.Add(1)
	if number%2 == 0 {
		number = 1 + 2*random.Int64N(number/2)
	}
	q := question{job: counted, thread: fmt.Sprint("counted-", number)}
	var callers sync.WaitGroup
	for _, address := range r.balancer.addresses() {
		for range 2 {
			callers.Go(func() { r.balancer.note(r.decide(address, q)) })
		}
	}
	callers.Wait()
}

// limitsPassed finds the threads that had too many allows. A restore forgets the calls since its backup,
// so those are held against the limit only before it.
func (l *ledger) limitsPassed() (found []string) {
	for i, e := range l.eras {
		allows := map[string]int{}
		earlier := ledger{eras: l.eras[:i]}
		for _, v := range l.verdicts {
			// A call that overlaps the restore may have been counted on either side of it.
			isLater := i+1 < len(l.eras) && !v.to.Before(l.eras[i+1].began)
			if v.job != counted || v.Decision != allow || isLater || earlier.undone(v.span) {
				continue
			}
			if allows[v.thread]++; allows[v.thread] == callLimit+1 {
				found = append(found, fmt.Sprintf("a limit was passed in %s, in the era since %v", v.thread, e.began))
			}
		}
	}
	return found
}
