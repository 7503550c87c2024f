//go:build linux

package chaos

import (
	"fmt"
	"net/http"
	"slices"
	"sync"
	"time"

	"pdp/internal/audit"
)

// A ledger is what clients were told, and what the store held.
type ledger struct {
	seed uint64

	mu        sync.Mutex
	verdicts  []verdict
	approvals map[string]span
	eras      []era
	counts    counts
	records   []audit.Record
}

type verdict struct {
	question
	reply
}

// An era is the database's life between two restores. Revision numbers come again in the next.
type era struct {
	// began is when the restore that made it started, and ended when the next had finished.
	began, ended time.Time
	// backedUp is a time before which all is in the backup that ended it.
	backedUp time.Time
	writes   []write
	history  []revision
}

type write struct {
	reply
	generation int64
}

// A revision is a row of that table. They are numbered from 1.
type revision struct {
	Version string
	Global  bool
	Body    string
}

type counts struct {
	allowed, asked, denied, unavailable, stale, unanswered int
	writes, approvalsUsed, secondUsesDenied                int
	withinLimit, pastLimit                                 int
	rolled, overloaded                                     int
}

func (l *ledger) addVerdict(q question, answer reply) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if answer.err != nil {
		l.counts.unanswered++
		return
	}
	q.argument, answer.body = "", fmt.Sprintf("%.300s", answer.body)
	l.verdicts = append(l.verdicts, verdict{q, answer})
	switch {
	case answer.unavailable():
		l.counts.unavailable++
		return
	case answer.Decision == allow:
		l.counts.allowed++
	case answer.Decision == ask:
		l.counts.asked++
	default:
		l.counts.denied++
	}
	switch {
	case q.job == counted && answer.Decision == allow:
		l.counts.withinLimit++
	case q.job == counted && answer.Source == "policy":
		l.counts.pastLimit++
	case answer.Source == "approval" && answer.Decision == allow:
		l.counts.approvalsUsed++
	case answer.Source == "approval" && answer.Decision == deny:
		l.counts.secondUsesDenied++
	case answer.Stale && answer.status == http.StatusOK:
		l.counts.stale++
	}
}

func (l *ledger) addWrite(answer reply, generation int64) {
	l.mu.Lock()
	defer l.mu.Unlock()
	now := &l.eras[len(l.eras)-1]
	now.writes = append(now.writes, write{answer, generation})
	l.counts.writes++
}

func (l *ledger) addApproval(id string, at span) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.approvals == nil {
		l.approvals = map[string]span{}
	}
	l.approvals[id] = at
}

func (l *ledger) addRestore(history []revision, backedUp time.Time, restore span) {
	l.mu.Lock()
	defer l.mu.Unlock()
	last := &l.eras[len(l.eras)-1]
	last.history, last.backedUp, last.ended = history, backedUp, restore.to
	l.eras = append(l.eras, era{began: restore.from})
}

func (l *ledger) count() counts {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.counts
}

// undone reports whether a restore may have undone what happened in a span.
func (l *ledger) undone(s span) bool {
	return slices.ContainsFunc(l.eras, func(e era) bool { return s.to.After(e.backedUp) && s.from.Before(e.ended) })
}

func (l *ledger) summary() string {
	c := l.counts
	_, writes := l.lostWrites()
	_, records := l.lostRecords()
	return fmt.Sprintf(`
calls answered: %d (%d allow, %d ask, %d deny, %d deny as unavailable); %d judged on a stale policy
calls to a replica that was down: %d
writes acknowledged: %d
approvals: %d given, %d used, %d uses denied
counted calls: %d allowed, %d stopped by their limit
requests during rolling restarts: %d
requests refused for overload: %d
audit records: %d
undone by %d restores: %d writes, %d records`,
		len(l.verdicts), c.allowed, c.asked, c.denied, c.unavailable, c.stale, c.unanswered, c.writes,
		len(l.approvals), c.approvalsUsed, c.secondUsesDenied, c.withinLimit, c.pastLimit,
		c.rolled, c.overloaded, len(l.records), len(l.eras)-1,
		writes, records)
}
