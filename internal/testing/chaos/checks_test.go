//go:build linux

package chaos

import (
	"fmt"
	"net/http"
	"slices"
	"time"

	"pdp/internal/audit"
)

// violations checks the whole ledger, once the traffic has stopped.
func (l *ledger) violations() []string {
	writes, _ := l.lostWrites()
	records, _ := l.lostRecords()
	return slices.Concat(l.approvalsUsedTwice(), l.limitsPassed(), writes, l.wrongVerdicts(), records)
}

// A standing is what a revision said, and when clients knew it to be replaced.
type standing struct {
	generation int64
	replaced   time.Time
}

// standings are indexed by revision.
func (e era) standings() []standing {
	all := make([]standing, len(e.history)+1)
	for i, row := range e.history {
		if all[i+1].generation = all[i].generation; row.Global {
			all[i+1].generation = generationOf(row.Body)
		}
	}
	acknowledged := map[int64]time.Time{}
	for _, w := range e.writes {
		acknowledged[w.revision()] = w.to
	}
	replaced := e.ended
	for i := range slices.Backward(all) {
		all[i].replaced = replaced
		if at, known := acknowledged[int64(i)]; known && (replaced.IsZero() || at.Before(replaced)) {
			replaced = at
		}
	}
	return all
}

// wrongVerdicts finds those that their revision would not give, and those from a revision
// that was replaced more than the staleness limit before the call was sent.
func (l *ledger) wrongVerdicts() (found []string) {
	var standings [][]standing
	for _, e := range l.eras {
		standings = append(standings, e.standings())
	}
	for _, v := range l.verdicts {
		if v.Decision == deny && (v.status != http.StatusOK || v.unavailable()) {
			continue
		}
		fault := "a verdict is not that of its revision"
		for i, e := range l.eras {
			if v.to.Before(e.began) || v.Revision >= int64(len(standings[i])) {
				continue
			}
			s := standings[i][v.Revision]
			if !v.follows(expected(l.seed, s.generation, v.job)) {
				continue
			}
			if fault = "a verdict comes from a policy past the staleness limit"; s.replaced.IsZero() ||
				v.from.Sub(s.replaced) <= maxStaleness {
				fault = ""
				break
			}
		}
		if fault != "" {
			found = append(found, fmt.Sprintf("%s: job%d at revision %d: %v", fault, v.job, v.Revision, v.reply))
		}
	}
	return found
}

func (v verdict) follows(policy string) bool {
	settled := policy == ask && v.approval != "" && v.Source == "approval"
	limited := policy == allow && v.job == counted && v.Decision == deny && v.Source == "policy"
	return v.status == http.StatusOK && (v.Decision == policy || settled || limited)
}

func (l *ledger) approvalsUsedTwice() (found []string) {
	uses := map[string]int{}
	for _, v := range l.verdicts {
		if v.approval == "" || v.Decision != allow {
			continue
		}
		if uses[v.approval]++; uses[v.approval] == 2 {
			found = append(found, "an approval was used twice: "+v.approval)
		}
	}
	return found
}

func (e era) holds(w write) bool {
	at := int(w.revision()) - 1
	return at >= 0 && at < len(e.history) && e.history[at].Version == w.etag &&
		generationOf(e.history[at].Body) == w.generation
}

// lostWrites also counts those that a restore has undone, which is its purpose.
func (l *ledger) lostWrites() (found []string, undone int) {
	last := l.eras[len(l.eras)-1]
	for _, e := range l.eras {
		for _, w := range e.writes {
			switch {
			case last.holds(w):
			case e.holds(w) && l.undone(w.span):
				undone++
			default:
				found = append(found, "an acknowledged write is lost: "+w.etag)
			}
		}
	}
	return found, undone
}

// lostRecords looks for each verdict and approval in the audit log, once and as it was answered.
func (l *ledger) lostRecords() (found []string, undone int) {
	logged, approved := map[string]*audit.Record{}, map[string]bool{}
	for i := range l.records {
		record := &l.records[i]
		id := record.ID.String()
		if logged[id] != nil {
			found = append(found, "a record is in the audit log twice: "+id)
		}
		if logged[id] = record; record.Event == audit.ApprovalDecision {
			approved[record.ApprovalID] = true
		}
	}
	missing := func(what string, at span) {
		if l.undone(at) {
			undone++
		} else {
			found = append(found, "the audit log has lost "+what)
		}
	}
	for _, v := range l.verdicts {
		switch record := logged[v.DecisionID]; {
		case v.DecisionID == "" && v.Decision == deny:
		case record == nil:
			missing(fmt.Sprintf("the verdict %q", v.DecisionID), v.span)
		case record.Decision != v.Decision || record.Revision != v.Revision:
			found = append(found, "the audit log tells another verdict than the reply: "+v.DecisionID)
		}
	}
	for id, at := range l.approvals {
		if !approved[id] {
			missing("the approval "+id, at)
		}
	}
	return found, undone
}
