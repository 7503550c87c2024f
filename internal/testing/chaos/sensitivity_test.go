//go:build linux

package chaos

import (
	"net/http"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/uuid"

	"pdp/internal/audit"
)

// soundLedger has two writes, an allow, and an approval that is used.
func soundLedger() *ledger {
	second := func(n int64) span { return span{time.Unix(n, 0), time.Unix(n, 1)} }
	l := &ledger{
		seed: 1, eras: []era{{history: []revision{{"1-a", true, policyOf(1, 1)}, {"2-b", true, policyOf(1, 2)}}}},
	}
	l.addWrite(reply{span: second(10), etag: "1-a"}, 1)
	l.addWrite(reply{span: second(20), etag: "2-b"}, 2)
	l.addApproval("approved", second(11))
	for _, q := range []question{{job: alwaysAllowed}, {job: needsApproval, approval: "approved"}} {
		record := audit.Record{ID: uuid.New(), Decision: allow, Revision: 1}
		l.records = append(l.records, record)
		l.addVerdict(q, reply{span: second(12), status: http.StatusOK, Decision: allow, Source: "approval", Revision: 1,
			DecisionID: record.ID.String()})
	}
	l.records = append(l.records, audit.Record{ID: uuid.New(), Event: audit.ApprovalDecision, ApprovalID: "approved"})
	return l
}

func TestEachCheckCanFail(t *testing.T) {
	if found := soundLedger().violations(); found != nil {
		t.Fatalf("a sound ledger has %q", found)
	}
	for want, spoil := range map[string]func(*ledger){
		"not that of its revision":   func(l *ledger) { l.verdicts[0].job = needsApproval },
		"past the staleness limit":   func(l *ledger) { l.verdicts[0].from = time.Unix(21, 0).Add(maxStaleness) },
		"used twice":                 func(l *ledger) { l.verdicts = append(l.verdicts, l.verdicts[1]) },
		"acknowledged write is lost": func(l *ledger) { l.eras[0].history[1].Version = "2-c" },
		"has lost the verdict":       func(l *ledger) { l.records = l.records[1:] },
		"has lost the approval":      func(l *ledger) { l.records = l.records[:2] },
		"in the audit log twice":     func(l *ledger) { l.records = append(l.records, l.records[0]) },
		"tells another verdict":      func(l *ledger) { l.records[0].Decision = deny },
		"a limit was passed": func(l *ledger) {
			l.verdicts[0].job = counted
			l.verdicts = append(l.verdicts, slices.Repeat(l.verdicts[:1], callLimit)...)
		},
		// A restore may undo only what came after its backup.
		"is lost: 2-b": func(l *ledger) {
			history := l.eras[0].history
			l.addRestore(history, time.Unix(30, 0), span{time.Unix(40, 0), time.Unix(41, 0)})
			l.eras[1].history = history[:1]
		},
	} {
		l := soundLedger()
		spoil(l)
		if found := l.violations(); len(found) != 1 || !strings.Contains(found[0], want) {
			t.Errorf("found %q, want %q", found, want)
		}
	}
}
