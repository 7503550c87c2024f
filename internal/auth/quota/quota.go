// Package quota bounds what is held at once, so that no caller can take all of it from the others.
package quota

import (
	"context"
	"sync"

	"golang.org/x/sync/semaphore"
)

// Share is the part of what is free that one caller may hold: three quarters.
func Share(free int64) int64 { return free - free/4 }

// A Quota is a limit that callers share. Each may hold its Share of what the others leave, so there
// is always room for one more. Nothing waits for it. It is safe for concurrent use.
type Quota struct {
	Limit int64
	// Least is what a caller may hold even if that is more than its share.
	Least int64

	mutex sync.Mutex
	total int64
	held  map[string]int64
}

// Take reports whether there was room. If so, the caller must Give the amount back.
func (q *Quota) Take(caller string, amount int64) bool {
	q.mutex.Lock()
	defer q.mutex.Unlock()
	own := q.held[caller]
	free := q.Limit - (q.total - own)
	if own+amount > max(Share(free), min(free, q.Least)) {
		return false
	}
	if q.held == nil {
		q.held = map[string]int64{}
	}
	q.total, q.held[caller] = q.total+amount, own+amount
	return true
}

// Give returns what was taken.
func (q *Quota) Give(caller string, amount int64) {
	q.mutex.Lock()
	defer q.mutex.Unlock()
	q.total -= amount
	if q.held[caller] -= amount; q.held[caller] == 0 {
		delete(q.held, caller)
	}
}

// Lanes make each caller wait behind its own work only. They are safe for concurrent use.
type Lanes struct {
	// Width is how much work one caller may have in progress.
	Width int64

	mutex sync.Mutex
	lanes map[string]*lane
}

type lane struct {
	room *semaphore.Weighted
	// users counts the work in progress or waiting.
	users int
}

// Enter waits for room in a caller's lane, and reports whether it had to. Unless there is an error,
// the caller must Leave with the same weight, which is at most the Width.
func (l *Lanes) Enter(ctx context.Context, caller string, weight int64) (waited bool, err error) {
	l.mutex.Lock()
	own := l.lanes[caller]
	if own == nil {
		if l.lanes == nil {
			l.lanes = map[string]*lane{}
		}
		own = &lane{room: semaphore.NewWeighted(l.Width)}
		l.lanes[caller] = own
	}
	own.users++
	l.mutex.Unlock()
	if own.room.TryAcquire(weight) {
		return false, nil
	}
	if err = own.room.Acquire(ctx, weight); err != nil {
		l.Leave(caller, 0)
	}
	return true, err
}

// Leave makes room for the caller's next work.
func (l *Lanes) Leave(caller string, weight int64) {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	own := l.lanes[caller]
	own.room.Release(weight)
	if own.users--; own.users == 0 {
		delete(l.lanes, caller)
	}
}
