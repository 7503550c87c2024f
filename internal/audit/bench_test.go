package audit_test

import (
	"fmt"
	"math/rand/v2"
	"testing"
	"time"

	"github.com/google/uuid"

	"pdp/internal/audit"
	"pdp/internal/store"
	"pdp/internal/testing/pdptest"
	"pdp/internal/testing/pgtest"
)

// BenchmarkLookup compares a lookup among 5 million records with one among 500,000.
func BenchmarkLookup(b *testing.B) {
	for _, name := range []string{"sqlite", "postgres"} {
		b.Run(name, func(b *testing.B) {
			var logs [2]*filledLog
			for i, size := range []int{500_000, 5_000_000} {
				db := pdptest.Database{Dir: b.TempDir()}
				if name == "postgres" {
					db.URL = pgtest.Any(b).NewDatabase(b)
				}
				logs[i] = fillLog(b, db, size)
			}
			random := rand.New(rand.NewPCG(1, 2))
			var byID, byThread, byTrace [2]time.Duration
			for b.Loop() {
				for i, log := range logs {
					byID[i] += log.time(b, audit.Query{ID: log.ids[random.IntN(len(log.ids))]}, 1)
					byThread[i] += log.time(b, audit.Query{Equal: map[string]string{"threadId": fmt.Sprint("t", random.IntN(log.threads))}}, callsInThread)
					trace := traceOf(random.IntN(log.threads * callsInThread))
					byTrace[i] += log.time(b, audit.Query{Equal: map[string]string{"traceId": trace}}, 1)
				}
			}
			b.ReportMetric(0, "ns/op")
			for what, took := range map[string][2]time.Duration{"id": byID, "thread": byThread, "trace": byTrace} {
				b.ReportMetric(took[1].Seconds()*1000/float64(b.N), what+"-ms")
				b.ReportMetric(float64(took[1])/float64(took[0]), what+"-5M/500k")
			}
		})
	}
}

const callsInThread, liveThreads = 20, 100

type filledLog struct {
	store   *store.Store
	ids     []uuid.UUID
	threads int
}

func traceOf(call int) string { return fmt.Sprintf("%032x", call+1) }

// fillLog records 1,000 calls a second from 100 threads at a time, each with a trace id of its own.
// It drains as often as the server does.
func fillLog(b *testing.B, db pdptest.Database, size int) *filledLog {
	log := &filledLog{store: db.Store(b), threads: size / callsInThread}
	recorder, start := openRecorder(b, db, log.store), time.Now().Add(-day)
	for i := range size {
		r := audit.New(audit.ToolDecision, start.Add(time.Duration(i)*time.Millisecond), "agent",
			audit.Trace{TraceID: traceOf(i)})
		r.ThreadID = fmt.Sprint("t", i/(callsInThread*liveThreads)*liveThreads+i%liveThreads)
		r.ToolName, r.Decision, r.Reason = "Bash", "allow", "Allowed by the global allow rule bash(kubectl get *)."
		r.Input = fmt.Appendf(nil, `{"command":"kubectl get pods -n team-%d"}`, i)
		err := recorder.Record(&r)
		if i%997 == 0 {
			log.ids = append(log.ids, r.ID)
		}
		if err == nil && i%200 == 199 {
			err = recorder.Drain(b.Context())
		}
		if err != nil {
			b.Fatal(err)
		}
	}
	return log
}

func (l *filledLog) time(b *testing.B, q audit.Query, want int) time.Duration {
	began := time.Now()
	for _, err := range audit.Find(b.Context(), l.store, q) {
		if want--; err != nil {
			b.Fatal(err)
		}
	}
	if want != 0 {
		b.Fatalf("%+v is %d records short", q, want)
	}
	return time.Since(began)
}
