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

	"pdp/internal/config/hookdef"
	"pdp/internal/hooks"
	"pdp/internal/policy"
	"pdp/internal/service/replica"
)

// Metrics are those of one server.
type Metrics struct {
	registry         *prometheus.Registry
	decisions        *prometheus.CounterVec
	decisionDuration prometheus.Histogram
	shadows          *prometheus.CounterVec
	requests         *prometheus.CounterVec
	hookRuns         *prometheus.CounterVec
	hookDuration     *prometheus.HistogramVec
	overrides        prometheus.Counter
	panics           prometheus.Counter
	overloads        *prometheus.CounterVec
}

// Sources are read at each scrape, and must not wait on the store.
type Sources struct {
	Policy           func() replica.Status
	Journal          func() (backlog int64, failure error)
	PendingApprovals func() int64
}

// New registers the metrics.
func New(sources Sources) *Metrics {
	registry := prometheus.NewRegistry()
	registry.MustRegister(collectors.NewGoCollector())
	registry.MustRegister(collectors.NewProcessCollector(collectors.ProcessCollectorOpts{}))
	factory := promauto.With(registry)
	m := &Metrics{
		registry: registry,
		decisions: factory.NewCounterVec(prometheus.CounterOpts{
			Name: "pdp_decisions_total", Help: "Verdicts given, not counting dry runs.",
		}, []string{"decision", "source"}),
		decisionDuration: factory.NewHistogram(prometheus.HistogramOpts{
			Name: "pdp_decision_duration_seconds", Help: "Time from a decoded call to its verdict.",
			Buckets: prometheus.ExponentialBuckets(2e-6, 4, 12),
		}),
		shadows: factory.NewCounterVec(prometheus.CounterOpts{
			Name: "pdp_shadow_differences_total", Help: "Verdicts that shadow rules would have changed.",
		}, []string{"decision", "shadow"}),
		requests: factory.NewCounterVec(prometheus.CounterOpts{
			Name: "pdp_http_requests_total", Help: "HTTP requests answered.",
		}, []string{"route", "code"}),
		hookRuns: factory.NewCounterVec(prometheus.CounterOpts{
			Name: "pdp_hook_runs_total", Help: "Runs of hooks, by how they ended.",
		}, []string{"event", "type", "outcome"}),
		hookDuration: factory.NewHistogramVec(prometheus.HistogramOpts{
			Name: "pdp_hook_duration_seconds", Help: "Time that a run of a hook took, waiting for a worker included.",
			Buckets: prometheus.ExponentialBuckets(1e-3, 4, 10),
		}, []string{"type"}),
		overloads: factory.NewCounterVec(prometheus.CounterOpts{
			Name: "pdp_overload_refusals_total", Help: "Requests refused because too much of one kind was in progress.",
		}, []string{"kind"}),
		panics: factory.NewCounter(prometheus.CounterOpts{
			Name: "pdp_decision_panics_total", Help: "Panics while a call was judged. Each ended in a deny.",
		}),
		overrides: factory.NewCounter(prometheus.CounterOpts{
			Name: "pdp_hook_overrides_total", Help: "Verdicts in which a hook beat a deny or confirm rule.",
		}),
	}
	// A series that starts at zero lets an alert see the first failure.
	for _, source := range []policy.Source{
		policy.SourceUnavailable, policy.SourceTool, policy.SourceGuard, policy.SourceMode,
		policy.SourcePolicy, policy.SourceUnresolved, policy.SourceDefault, policy.SourceIdentity,
		policy.SourceHook, policy.SourceMaxRejections, policy.SourceApproval,
	} {
		for _, decision := range []policy.Decision{policy.Deny, policy.Ask, policy.Allow} {
			m.decisions.WithLabelValues(decision.String(), string(source))
		}
	}
	for given := range policy.Allow + 1 {
		for shadow := range policy.Allow + 1 {
			if shadow != given {
				m.shadows.WithLabelValues(given.String(), shadow.String())
			}
		}
	}
	for _, t := range []hookdef.Type{hookdef.Command, hookdef.Prompt} {
		m.hookDuration.WithLabelValues(string(t))
		for _, event := range hookdef.Events() {
			for _, ended := range hooks.Outcomes() {
				m.hookRuns.WithLabelValues(string(event), string(t), string(ended))
			}
		}
	}

	sources.register(factory)
	return m
}

func (s Sources) register(factory promauto.Factory) {
	gauge := func(name, help string, read func() float64) {
		factory.NewGaugeFunc(prometheus.GaugeOpts{Name: name, Help: help}, read)
	}
	gauge("pdp_policy_revision", "The revision in use.",
		func() float64 { return float64(s.Policy().Revision) })
	gauge("pdp_policy_age_seconds", "Time since the policy was last known to be current.",
		func() float64 { return s.Policy().Age.Seconds() })
	gauge("pdp_policy_damaged_documents", "Stored documents that do not compile.",
		func() float64 { return float64(s.Policy().Damaged) })
	gauge("pdp_policy_usable", "0 while every call is denied for want of a policy.",
		func() float64 { return oneIf(s.Policy().Err == nil) })
	gauge("pdp_store_up", "0 while the store is out of reach.",
		func() float64 { return oneIf(!s.Policy().Stale) })
	gauge("pdp_approvals_pending", "Approvals that wait for an admin, on all replicas together.",
		func() float64 { return float64(s.PendingApprovals()) })
	gauge("pdp_audit_backlog_bytes", "Audit records in the journal that have not reached the store.", func() float64 {
		backlog, _ := s.Journal()
		return float64(backlog)
	})
	gauge("pdp_audit_writable", "0 while calls are denied because they cannot be recorded.", func() float64 {
		_, failure := s.Journal()
		return oneIf(failure == nil)
	})
}

// Handler serves the metrics, which are too few to be worth a compressor's megabyte.
func (m *Metrics) Handler() http.Handler {
	return promhttp.HandlerFor(m.registry, promhttp.HandlerOpts{DisableCompression: true})
}

// Decided counts a verdict.
func (m *Metrics) Decided(verdict *policy.Verdict, took time.Duration) {
	if verdict.Override != nil {
		m.overrides.Inc()
	}
	if verdict.Shadow != nil {
		m.shadows.WithLabelValues(verdict.Decision.String(), verdict.Shadow.Decision.String()).Inc()
	}
	m.decisions.WithLabelValues(verdict.Decision.String(), string(verdict.Source)).Inc()
	m.decisionDuration.Observe(took.Seconds())
}

// Panicked counts a panic while a call was judged.
func (m *Metrics) Panicked() { m.panics.Inc() }

// HookRan counts a run of a hook.
func (m *Metrics) HookRan(event hookdef.Event, t hookdef.Type, ended hooks.Outcome, took time.Duration) {
	m.hookRuns.WithLabelValues(string(event), string(t), string(ended)).Inc()
	m.hookDuration.WithLabelValues(string(t)).Observe(took.Seconds())
}

// Route returns a function that counts a route's replies by status.
func (m *Metrics) Route(route string) func(status int) {
	succeeded := m.requests.WithLabelValues(route, strconv.Itoa(http.StatusOK))
	return func(status int) {
		if status == http.StatusOK {
			succeeded.Inc()
		} else {
			m.requests.WithLabelValues(route, strconv.Itoa(status)).Inc()
		}
	}
}

// Overload returns a function that counts a request refused under overload.
func (m *Metrics) Overload(kind string) func() { return m.overloads.WithLabelValues(kind).Inc }

func oneIf(condition bool) float64 {
	if condition {
		return 1
	}
	return 0
}
