package export_test

import (
	"bytes"
	"fmt"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"testing"
	"time"

	logs "go.opentelemetry.io/proto/otlp/logs/v1"
	"go.uber.org/zap"
	"go.uber.org/zap/zapcore"

	"pdp/internal/server"
	"pdp/internal/service/export/otlp"
	"pdp/internal/store"
	"pdp/internal/testing/need"
	"pdp/internal/testing/pdptest"
	"pdp/internal/testing/pgtest"
)

func TestMain(m *testing.M) { pdptest.Main(m) }

func decide(s *pdptest.Server, commands ...string) (ids []string) {
	for _, command := range commands {
		call := fmt.Sprintf(`{"tool_name": "Bash", "tool_input": {"command": %q}}`, command)
		ids = append(ids, s.Do("POST /decide", call).Want(200).Field("decision_id"))
	}
	return ids
}

func awaitMetric(t *testing.T, s *pdptest.Server, line string) {
	t.Helper()
	pdptest.Eventually(t, line, func() bool { return strings.Contains(s.Do("GET /metrics", "").Body, "\n"+line+"\n") })
}

// logTo gives a server a log that may be read once it has stopped.
func logTo(log *bytes.Buffer) func(*server.Config) {
	return func(c *server.Config) {
		encoder := zapcore.NewJSONEncoder(zap.NewProductionEncoderConfig())
		c.Log = zap.New(zapcore.NewCore(encoder, zapcore.Lock(zapcore.AddSync(log)), zap.DebugLevel))
	}
}

func TestReplicasSendEachRecordOnce(t *testing.T) {
	pdptest.OnBothStores(t, func(t *testing.T, db pdptest.Database) {
		c := startCollector(t, "http/protobuf")
		gone := pdptest.Start(t, db.Use)
		decide(gone, "echo before the export was on")
		gone.Drained()
		a, b := pdptest.Start(t, db.Use, c.use), pdptest.Start(t, db.Use, c.use)
		gone.Clock.Advance(-time.Hour)
		for range 20 {
			for _, s := range []*pdptest.Server{a, b, gone} {
				decide(s, "echo one", "echo two")
			}
			a.Do("PUT /api/v2/threads/t/permissions", `{"allow": ["Deploy"]}`).Want(200)
			b.Do("DELETE /api/v2/threads/t/permissions", "").Want(204)
		}
		gone.Stop()
		a.Drained()
		check := func(s *pdptest.Server, count int) {
			var ids []string
			for _, record := range s.Records("") {
				ids = append(ids, record.ID.String())
			}
			if c.awaitOnce(t, ids...); len(ids) != count {
				t.Errorf("the log has %d records, want %d", len(ids), count)
			}
		}
		check(b, 161)

		// Whichever has the turn, the other takes over.
		a.Stop()
		c.awaitOnce(t, decide(b, "echo after a")...)
		a = pdptest.Start(t, db.Use, c.use)
		b.Stop()
		decide(a, "echo after b")
		check(a, 163)
	})
}

func TestTheTurnOfADeadReplicaRunsOut(t *testing.T) {
	c, db := startCollector(t, "http/protobuf"), pdptest.Database{Dir: t.TempDir()}
	_, err := db.Store(t).SwapExport(t.Context(), store.Export{}, store.Export{Holder: "dead", HeldUntil: time.Now().Add(4 * time.Minute)})
	need.NoError(t, err)
	s := pdptest.Start(t, db.Use, c.use)
	ids := decide(s, "echo hi")
	s.Drained()
	s.Clock.Advance(4 * time.Minute)
	c.awaitOnce(t, ids...)
}

func TestAKeyInTheEndpointsPathIsNotLogged(t *testing.T) {
	hangsUp := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { panic(http.ErrAbortHandler) }))
	defer hangsUp.Close()
	env := map[string]string{"OTEL_EXPORTER_OTLP_ENDPOINT": hangsUp.URL + "/hush"}
	settings, err := otlp.ReadSettings(func(name string) string { return env[name] })
	need.NoError(t, err)
	var log bytes.Buffer
	s := pdptest.Start(t, func(c *server.Config) { c.Export = settings }, logTo(&log))
	decide(s, "echo hi")
	pdptest.Eventually(t, "a request has failed", func() bool {
		return !strings.Contains(s.Do("GET /metrics", "").Body, "\npdp_export_failures_total 0\n")
	})
	if s.Stop(); !strings.Contains(log.String(), "cannot be reached") || strings.Contains(log.String(), "hush") {
		t.Errorf("the log has %s", &log)
	}
}

func TestOnlyTheRefusedRecordIsPassedOver(t *testing.T) {
	overBothProtocols(t, func(t *testing.T, c *collector) {
		var log bytes.Buffer
		c.answerWith(func(records []*logs.LogRecord) int {
			// It also fails every fourth request, so each attempt must get further than the last.
			if c.requests%4 == 0 {
				return 503
			}
			if slices.ContainsFunc(records, func(r *logs.LogRecord) bool { return strings.Contains(r.String(), "unwanted") }) {
				return 400
			}
			return 200
		})
		s := pdptest.Start(t, c.use, logTo(&log))
		ids := decide(s, "echo 0", "echo unwanted", "echo 2", "echo 3", "echo 4")
		c.awaitOnce(t, ids[0], ids[2], ids[3], ids[4])
		awaitMetric(t, s, "pdp_export_refused_total 1")
		awaitMetric(t, s, "pdp_export_sent_total 4")
		if standIns := c.with("pdp.record", ids[1]); len(standIns) != 1 {
			t.Errorf("the stand-ins are %v", standIns)
		}

		c.always(206)
		decide(s, "echo dropped")
		awaitMetric(t, s, "pdp_export_refused_total 2")
		c.always(200)
		c.awaitOnce(t, decide(s, "echo next")...)
		awaitMetric(t, s, "pdp_export_sent_total 5")
		if s.Stop(); !strings.Contains(log.String(), ids[1]) || strings.Contains(log.String(), secret) {
			t.Errorf("the log is:\n%s", &log)
		}
	})
}

func TestACollectorThatRefusesEverythingLosesNothing(t *testing.T) {
	for _, code := range []int{302, 400, 401, 429} {
		t.Run(fmt.Sprint(code), func(t *testing.T) {
			overBothProtocols(t, func(t *testing.T, c *collector) {
				var log bytes.Buffer
				c.always(code)
				s := pdptest.Start(t, c.use, logTo(&log))
				ids := decide(s, "echo 0", "echo 1")
				pdptest.Eventually(t, "an attempt has failed", func() bool {
					return !strings.Contains(s.Do("GET /metrics", "").Body, "pdp_export_failures_total 0\n")
				})
				s.Do("GET /metrics", "").Without("pdp_export_lag_seconds 0\n")
				c.always(200)
				c.awaitOnce(t, ids...)
				awaitMetric(t, s, "pdp_export_lag_seconds 0")
				awaitMetric(t, s, "pdp_export_refused_total 0")
				if s.Stop(); !strings.Contains(log.String(), "the collector answered") || strings.Contains(log.String(), secret) {
					t.Errorf("the log is:\n%s", &log)
				}
			})
		})
	}
}

func TestVerdictsAndShutdownDoNotWaitForTheCollector(t *testing.T) {
	c, asked, answer := startCollector(t, "http/protobuf"), make(chan bool, 1), make(chan int)
	c.settings.Timeout = time.Hour
	c.answerWith(func([]*logs.LogRecord) int {
		asked <- true
		return <-answer
	})
	s := pdptest.Start(t, c.use)
	decide(s, "echo first")
	<-asked
	decide(s, "echo while the collector hangs")
	s.Drained()
	s.Stop()
	answer <- 503
}

func TestRetentionWaitsForTheExport(t *testing.T) {
	pdptest.OnBothStores(t, func(t *testing.T, db pdptest.Database) {
		c := startCollector(t, "http/protobuf")
		later := func(config *server.Config) {
			config.Now = func() time.Time { return time.Now().Add(2 * config.Retention) }
		}
		s := pdptest.Start(t, db.Use, c.use)
		sent := decide(s, "echo sent")
		c.awaitOnce(t, sent...)
		awaitMetric(t, s, "pdp_export_sent_total 1")
		c.always(503)
		waiting := decide(s, "echo waiting")
		s.Stop()

		// Retention runs at each start.
		s = pdptest.Start(t, db.Use, c.use, later)
		pdptest.Eventually(t, "what was sent is removed", func() bool { return len(s.Records("id="+sent[0])) == 0 })
		c.always(200)
		c.awaitOnce(t, waiting...)
		s.Stop()

		// Without the export nothing holds it back, and the next export says what it has missed.
		s = pdptest.Start(t, db.Use)
		decide(s, "echo missed")
		s.Stop()
		s = pdptest.Start(t, db.Use, later)
		pdptest.Eventually(t, "all is removed", func() bool { return len(s.Records("")) == 0 })
		s.Stop()
		awaitMetric(t, pdptest.Start(t, db.Use, c.use), "pdp_export_gaps_total 1")
	})
}

func TestTheExportGoesOnAfterARestore(t *testing.T) {
	c, cluster := startCollector(t, "http/protobuf"), pgtest.Private(t)
	db := pdptest.Database{URL: cluster.NewDatabase(t), Dir: t.TempDir()}
	s := pdptest.Start(t, db.Use, c.use)
	first := decide(s, "echo in the backup")
	c.awaitOnce(t, first...)
	s.Stop()
	backup := cluster.Dump(db.URL)
	s = pdptest.Start(t, db.Use, c.use)
	c.awaitOnce(t, decide(s, "echo lost by the restore")...)
	s.Stop()
	cluster.Restore(db.URL, backup)
	s = pdptest.Start(t, db.Use, c.use)
	c.awaitOnce(t, append(decide(s, "echo in its place"), first...)...)

	db.Exec(t, `UPDATE audit_export SET sent = ''`)
	pdptest.Eventually(t, "all is sent again", func() bool { return len(c.with("log.record.uid", first[0])) == 2 })
}
