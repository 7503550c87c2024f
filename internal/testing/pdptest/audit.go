package pdptest

import (
	"net/http"
	"strings"

	"github.com/go-json-experiment/json"

	"pdp/internal/audit"
)

// Records exports the audit records that a query string selects, once the journal has drained.
func (c Client) Records(query string) (records []audit.Record) {
	c.t.Helper()
	c.Drained()
	for line := range strings.Lines(c.Do("GET /api/v2/audit?format=jsonl&"+query, "").Want(http.StatusOK).Body) {
		var r audit.Record
		if err := json.Unmarshal([]byte(line), &r, json.RejectUnknownMembers(true)); err != nil {
			c.t.Fatalf("%v in %s", err, line)
		}
		records = append(records, r)
	}
	return records
}

// Drained waits until the store has all that the service has recorded.
func (c Client) Drained() {
	c.t.Helper()
	Eventually(c.t, "the journal has drained", func() bool {
		return strings.Contains(c.Do("GET /metrics", "").Body, "\npdp_audit_backlog_bytes 0\n")
	})
}
