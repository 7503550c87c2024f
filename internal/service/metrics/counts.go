package metrics

import (
	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/promauto"

	"pdp/internal/service/counts"
)

// Counting registers the metric of the counts behind `after`, and returns the function that feeds it.
func (m *Metrics) Counting() func(counts.Event) {
	events := promauto.With(m.registry).NewCounterVec(prometheus.CounterOpts{
		Name: "pdp_count_events_total",
		Help: "Calls added to the counts of rules or given back, and failures to read or change a count.",
	}, []string{"event"})
	for _, event := range []counts.Event{counts.Added, counts.GivenBack, counts.Failed, counts.ShadowFailed} {
		events.WithLabelValues(string(event))
	}
	return func(event counts.Event) { events.WithLabelValues(string(event)).Inc() }
}
