package audit_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"pdp/internal/audit"
	"pdp/internal/server"
	"pdp/internal/store"
	"pdp/internal/testing/pdptest"
	"pdp/internal/wire"
)

const day = 24 * time.Hour

// fill empties the log, and stores a batch of one record for each of the last five days.
func fill(t *testing.T, db pdptest.Database, s *store.Store) {
	t.Helper()
	db.Exec(t, `DELETE FROM audit_keys; DELETE FROM audit_chains; DELETE FROM audit_batches`)
	recorder := openRecorder(t, db, s)
	for age := 5; age > 0; age-- {
		r := audit.New(audit.ToolDecision, time.Now().Add(-time.Duration(age)*day), "agent", audit.Trace{})
		if err := recorder.Record(&r); err != nil {
			t.Fatal(err)
		}
	}
	if err := recorder.Close(t.Context()); err != nil {
		t.Fatal(err)
	}
	if faults := faultsOf(t, s); faults != "" {
		t.Fatalf("an untouched log has faults: %s", faults)
	}
}

func verify(t *testing.T, s *store.Store, known ...audit.Head) audit.Report {
	t.Helper()
	report, err := audit.Verify(t.Context(), s, known, time.Now().Add(-day+time.Hour))
	if err != nil {
		t.Fatal(err)
	}
	return report
}

func faultsOf(t *testing.T, s *store.Store, known ...audit.Head) (faults string) {
	t.Helper()
	report := verify(t, s, known...)
	for _, chain := range report.Chains {
		faults += strings.Join(chain.Faults, "; ")
	}
	if report.OK != (faults == "") {
		t.Errorf("OK is %v with the faults %q", report.OK, faults)
	}
	return faults
}

func TestTamperingFailsVerification(t *testing.T) {
	t.Parallel()
	pdptest.OnBothStores(t, func(t *testing.T, db pdptest.Database) {
		s := db.Store(t)
		const other = `(SELECT %s FROM audit_batches WHERE seq = 1)`
		for statement, want := range map[string]string{
			fmt.Sprintf(`UPDATE audit_batches SET data = `+other+` WHERE seq = 3`, "data"):                               "batch 3 has been edited",
			fmt.Sprintf(`UPDATE audit_batches SET data = `+other+`, digest = `+other+` WHERE seq = 3`, "data", "digest"): "batch 4 does not follow",
			fmt.Sprintf(`UPDATE audit_batches SET data = `+other+`, digest = `+other+` WHERE seq = 5`, "data", "digest"): "not the one that the chain's head names",
			`UPDATE audit_batches SET first_at = first_at + 1 WHERE seq = 2`:                                             "batch 3 does not follow",
			`UPDATE audit_batches SET data = NULL WHERE seq = 3`:                                                         "batch 3 has been emptied",
			`DELETE FROM audit_batches WHERE seq = 1`:                                                                    "batches 1 to 1 are missing",
			`DELETE FROM audit_batches WHERE seq = 3`:                                                                    "batches 3 to 3 are missing",
			`DELETE FROM audit_batches WHERE seq > 3`:                                                                    "batches 4 to 5 are missing",
			`DELETE FROM audit_chains`:                                                                                   "past the chain's head",
			`DELETE FROM audit_keys WHERE batch = (SELECT id FROM audit_batches WHERE seq = 2)`:                          "batch 2 is missing from the index",
		} {
			fill(t, db, s)
			db.Exec(t, statement)
			if faults := faultsOf(t, s); !strings.Contains(faults, want) {
				t.Errorf("after %s: %q", statement, faults)
			}
		}

		t.Log("a cut that mimics retention is too recent")
		fill(t, db, s)
		db.Exec(t, `DELETE FROM audit_batches WHERE seq < 5; UPDATE audit_batches SET data = NULL`)
		if report, err := audit.Verify(t.Context(), s, nil, time.Now().Add(-90*day)); err != nil || report.OK {
			t.Errorf("%+v, %v", report, err)
		}

		t.Log("a chain that is rewritten whole holds, but not against a head from the log")
		fill(t, db, s)
		head, err := audit.ParseHead(verify(t, s).Chains[0].Head)
		if err != nil || faultsOf(t, s, head) != "" {
			t.Fatalf("%v, %v", head, err)
		}
		fill(t, db, s)
		if faults := faultsOf(t, s, head); !strings.Contains(faults, "rewritten") {
			t.Errorf("the faults are %q", faults)
		}
	})
}

func TestAFleetsRecordsAreFoundAndVerified(t *testing.T) {
	t.Parallel()
	pdptest.OnBothStores(t, func(t *testing.T, db pdptest.Database) {
		const records, threads = 3000, 500
		s, start := db.Store(t), time.Now().Add(-day)
		recorder := openRecorder(t, db, s)
		for i := range records {
			// Ten records fill a batch's span, which makes enough batches for a group of the index.
			at := start.Add(time.Duration(i) * 210 * time.Millisecond)
			r := audit.New(audit.ToolDecision, at, "agent", audit.Trace{TraceID: fmt.Sprintf("%032x", i)})
			r.ThreadID = fmt.Sprint("t", i%threads)
			err := recorder.Record(&r)
			if err == nil && i%100 == 99 {
				err = recorder.Drain(t.Context())
			}
			if err != nil {
				t.Fatal(err)
			}
		}
		for want, equal := range map[int]map[string]string{
			records:           {"caller": "agent"},
			records / threads: {"threadId": "t7"},
			1:                 {"threadId": "t7", "traceId": fmt.Sprintf("%032X", 507)},
			0:                 {"threadId": "t7", "traceId": fmt.Sprintf("%032x", 508)},
		} {
			found := 0
			for _, err := range audit.Find(t.Context(), s, audit.Query{Equal: equal}) {
				if found++; err != nil {
					t.Fatal(err)
				}
			}
			if found != want {
				t.Errorf("%v finds %d records, not %d", equal, found, want)
			}
		}
		if faults := faultsOf(t, s); faults != "" {
			t.Errorf("an untouched log has faults: %s", faults)
		}
		db.Exec(t, `DELETE FROM audit_pages WHERE page = 7`)
		if faults := faultsOf(t, s); !strings.Contains(faults, "missing from the index") {
			t.Errorf("without a page of the index, the faults are %q", faults)
		}
	})
}

func TestRetentionKeepsTheChainWhole(t *testing.T) {
	t.Parallel()
	pdptest.OnBothStores(t, func(t *testing.T, db pdptest.Database) {
		s := db.Store(t)
		fill(t, db, s)
		for _, step := range []struct {
			keep time.Duration
			left int
		}{{9 * day, 5}, {3*day + time.Hour, 3}, {3*day + time.Hour, 3}, {2*day + time.Hour, 2}, {time.Hour, 0}} {
			if err := audit.Expire(t.Context(), s, time.Now().Add(-step.keep)); err != nil {
				t.Fatal(err)
			}
			if report := verify(t, s); !report.OK || report.Chains[0].Records != step.left || report.Chains[0].RemovedThrough.IsZero() != (step.left == 5) {
				t.Errorf("keeping %v: %+v", step.keep, report)
			}
		}
	})
}

func TestTheServerAppliesRetention(t *testing.T) {
	t.Parallel()
	pdptest.OnBothStores(t, func(t *testing.T, db pdptest.Database) {
		old := pdptest.Start(t, db.Use, func(c *server.Config) { c.Now = func() time.Time { return time.Now().Add(-91 * day) } })
		old.Do("PUT "+global, `{"deny": ["Kept"]}`).Want(200)
		old.Do("PUT /api/v2/threads/ended/permissions", `{"allow": ["Gone"]}`).Want(200)
		old.Do("DELETE /api/v2/threads/ended/permissions", "").Want(204)
		old.Do("PUT /api/v2/threads/live/permissions", `{"allow": ["Live"]}`).Want(200)
		id := old.Do("POST /decide", call("make", `"thread_id": "t"`, `"request_approval": true`)).Field("approval_id")
		old.Stop()

		s := pdptest.Start(t, db.Use)
		fresh := s.Do("POST /decide", call("make")).Field("decision_id")
		pdptest.Eventually(t, "the old history is gone", func() bool { return !strings.Contains(s.Do("GET /api/v2/revisions", "").Body, "ended") })
		s.Do("GET /api/v2/revisions", "").Want(200, "Kept", "Live")
		s.Do("GET "+wire.ApprovalPath("t", id), "").Want(404)
		wantEachOnce(t, idsOf(s.Records("")), []string{fresh})
		s.Do("GET /api/v2/audit/verify", "").Want(200, `"ok":true`, "removedThrough")
	})
}
