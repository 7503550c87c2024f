package audit_test

import (
	"errors"
	"fmt"
	"strings"
	"testing"
	"time"

	"pdp/internal/audit"
	"pdp/internal/testing/need"
	"pdp/internal/testing/pdptest"
)

func TestASearchThatRunsOutOfTimeGoesOnWhereItStopped(t *testing.T) {
	pdptest.OnBothStores(t, func(t *testing.T, db pdptest.Database) {
		s, start := db.Store(t), time.Now().Add(-time.Hour)
		write := newWriter(t, s)
		for i := range 4 {
			write(fmt.Sprint("Caller", i), start.Add(time.Duration(i)*time.Minute))
		}
		q := audit.Query{Holding: map[string]string{"caller": "caller"}, Patience: time.Nanosecond}
		var callers []string
		stops := 0
		for more := true; more && stops < 20; {
			more = false
			for found, err := range audit.Find(t.Context(), s, q) {
				if unfinished, is := errors.AsType[*audit.UnfinishedError](err); is {
					q.After, more = unfinished.After(), true
					stops++
					continue
				}
				need.NoError(t, err)
				record, err := found.Record()
				need.NoError(t, err)
				callers = append(callers, record.Caller)
			}
		}
		if got := strings.Join(callers, " "); got != "Caller3 Caller2 Caller1 Caller0" || stops < 3 {
			t.Errorf("found %s, with %d stops", got, stops)
		}
	})
}
