package admin_test

import (
	"testing"

	"pdp/internal/testing/pdptest"
)

func TestDocumentsChangeAllOrNone(t *testing.T) {
	pdptest.OnBothStores(t, func(t *testing.T, db pdptest.Database) {
		s := pdptest.Start(t, db.Use)
		const documents, tool = "/api/v2/documents", `{"kind": "tool", "name": "Bash", "document": {"enabled": false}}`
		version := s.Do("PUT "+global, `{"deny": ["Write"]}`).Header.Get("ETag")
		for other, status := range map[string]int{
			`{"kind": "global", "document": {"deny": []}}`:                         412,
			`{"kind": "global", "version": "1-stale"}`:                             412,
			`{"kind": "global", "version": ` + version + `, "document": {"a": 1}}`: 400,
			`{"kind": "global", "name": "second", "document": {"deny": []}}`:       400,
			`{"kind": "token", "name": "a", "document": {"role": "admin"}}`:        400,
			`{"kind": "agent", "name": "a", "document": {"deny": ["Write"]}}`:      400,
		} {
			s.Do("POST "+documents, `{"value": [`+tool+`, `+other+`]}`).Want(status)
			s.Do("GET "+documents, "").Want(200, "Write").Without("Bash")
		}
		s.Do("POST "+documents, `{"value": [`+tool+`, {"kind": "global", "version": `+version+`}]}`).
			Want(200, `"revision":3`)
		s.Do("GET "+documents, "").Want(200, `"name":"bash"`).Without("Write")
		s.Do("POST /decide", `{"tool_name": "Bash"}`).Want(200, `"source":"tool"`)
	})
}
