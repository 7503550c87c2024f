package metrics

import (
	"sync/atomic"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/promauto"

	"pdp/internal/service/export"
)

// Exporting registers the metrics of the export of the audit log, and returns the counters behind them.
func (m *Metrics) Exporting(now func() time.Time) *export.Counters {
	factory, counters := promauto.With(m.registry), new(export.Counters)
	counter := func(name, help string, count *atomic.Int64) {
		factory.NewCounterFunc(prometheus.CounterOpts{Name: name, Help: help},
			func() float64 { return float64(count.Load()) })
	}
	counter("pdp_export_sent_total", "Audit records that the collector has taken.", &counters.Sent)
	counter("pdp_export_failures_total", "Attempts to export that failed, and will be repeated.", &counters.Failures)
	counter("pdp_export_refused_total", "Audit records that the collector has refused for good.", &counters.Refused)
	counter("pdp_export_gaps_total", "Stretches of the audit log that were removed or damaged before their export.",
		&counters.Gaps)
	factory.NewGaugeFunc(prometheus.GaugeOpts{
		Name: "pdp_export_lag_seconds", Help: "Age of the oldest audit record that this replica is trying to export.",
	}, func() float64 { return counters.Lag(now()).Seconds() })
	return counters
}
