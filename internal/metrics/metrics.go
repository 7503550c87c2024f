// Package metrics defines what Prometheus scrapes. Label values come from
// fixed sets, never from a caller's text.
package metrics

import (
	"net/http"
	"strconv"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/collectors"
	"github.com/prometheus/client_golang/prometheus/promauto"
	"github.com/prometheus/client_golang/prometheus/promhttp"

	"pdp/internal/policy"
	"pdp/internal/snapshot"
)

// Metrics are those of one server.
type Metrics struct {
	registry  *prometheus.Registry
	decisions *prometheus.CounterVec
	// counters spares the hot path a lookup by labels. It is read-only.
	counters         map[outcome]prometheus.Counter
	decisionDuration prometheus.Histogram
	requests         *prometheus.CounterVec
}

type outcome struct {
	decision policy.Decision
	source   policy.Source
}

// New registers the metrics. It calls status at each scrape.
func New(status func() snapshot.Status) *Metrics {
	registry := prometheus.NewRegistry()
	registry.MustRegister(collectors.NewGoCollector(), collectors.NewProcessCollector(collectors.ProcessCollectorOpts{}))
	factory := promauto.With(registry)
	m := &Metrics{
		registry: registry,
		counters: map[outcome]prometheus.Counter{},
		decisions: factory.NewCounterVec(prometheus.CounterOpts{
			Name: "pdp_decisions_total", Help: "Verdicts given, not counting dry runs.",
		}, []string{"decision", "source"}),
		decisionDuration: factory.NewHistogram(prometheus.HistogramOpts{
			Name: "pdp_decision_duration_seconds", Help: "Time from a decoded call to its verdict.",
			Buckets: prometheus.ExponentialBuckets(2e-6, 4, 12),
		}),
		requests: factory.NewCounterVec(prometheus.CounterOpts{
			Name: "pdp_http_requests_total", Help: "HTTP requests answered.",
		}, []string{"route", "code"}),
	}
	for _, source := range []policy.Source{
		policy.SourceUnavailable, policy.SourceTool, policy.SourceGuard, policy.SourceMode,
		policy.SourcePolicy, policy.SourceUnresolved, policy.SourceDefault, policy.SourceIdentity,
	} {
		for _, decision := range []policy.Decision{policy.Deny, policy.Ask, policy.Allow} {
			m.counters[outcome{decision, source}] = m.decisions.WithLabelValues(decision.String(), string(source))
		}
	}

	gauge := func(name, help string, read func(snapshot.Status) float64) {
		factory.NewGaugeFunc(prometheus.GaugeOpts{Name: name, Help: help}, func() float64 { return read(status()) })
	}
	gauge("pdp_policy_revision", "The revision in use.",
		func(s snapshot.Status) float64 { return float64(s.Revision) })
	gauge("pdp_policy_age_seconds", "Time since the policy was last known to be current.",
		func(s snapshot.Status) float64 { return s.Age.Seconds() })
	gauge("pdp_policy_damaged_documents", "Stored documents that do not compile.",
		func(s snapshot.Status) float64 { return float64(s.Damaged) })
	gauge("pdp_policy_usable", "0 while every call is denied for want of a policy.",
		func(s snapshot.Status) float64 { return oneIf(s.Err == nil) })
	gauge("pdp_store_up", "0 while the store is out of reach.",
		func(s snapshot.Status) float64 { return oneIf(!s.Stale) })
	return m
}

// Handler serves the metrics.
func (m *Metrics) Handler() http.Handler {
	return promhttp.HandlerFor(m.registry, promhttp.HandlerOpts{})
}

// Decided counts a verdict.
func (m *Metrics) Decided(decision policy.Decision, source policy.Source, took time.Duration) {
	counter, ok := m.counters[outcome{decision, source}]
	if !ok {
		counter = m.decisions.WithLabelValues(decision.String(), string(source))
	}
	counter.Inc()
	m.decisionDuration.Observe(took.Seconds())
}

// Route returns a function that counts a route's replies by status.
func (m *Metrics) Route(route string) func(status int) {
	succeeded := m.requests.WithLabelValues(route, strconv.Itoa(http.StatusOK))
	return func(status int) {
		if status == http.StatusOK {
			succeeded.Inc()
			return
		}
		m.requests.WithLabelValues(route, strconv.Itoa(status)).Inc()
	}
}

func oneIf(condition bool) float64 {
	if condition {
		return 1
	}
	return 0
}
