package upgrade

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"net/url"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/go-json-experiment/json"

	"pdp/internal/server"
	"pdp/internal/service/export/otlp"
	"pdp/internal/testing/pdptest"
	"pdp/internal/testing/pgtest"
)

func TestMain(m *testing.M) { pdptest.Main(m) }

// A fixture is a data folder, with these files added.
const (
	manifestFile = "manifest.json"
	dumpFile     = "postgres.dump"
)

// A manifest is what the release that wrote a fixture found in it.
type manifest struct {
	// Time is where the clock stood, so that nothing expires as the years pass.
	Time time.Time `json:"time"`
	// Reads are the replies to GET, by path.
	Reads   map[string]any `json:"reads"`
	Records []any          `json:"records"`
	Calls   []call         `json:"calls"`
	// Exported is how many of the records had been sent to a collector.
	Exported int `json:"exported,omitzero"`
}

// A call to /decide, and what its reply must hold.
type call struct {
	Token  string `json:"token"`
	Body   string `json:"body"`
	Status int    `json:"status"`
	Want   string `json:"want"`
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func startAt(t *testing.T, db pdptest.Database, at time.Time) *pdptest.Server {
	collector := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) {}))
	t.Cleanup(collector.Close)
	settings, err := otlp.ReadSettings(func(name string) string {
		return map[string]string{"OTEL_EXPORTER_OTLP_ENDPOINT": collector.URL}[name]
	})
	must(t, err)
	began := time.Now()
	return pdptest.Start(t, db.Use, func(config *server.Config) {
		config.Export = settings
		// Whether there is a sandbox must not change what a hook's document reads as.
		config.SandboxOff = true
		config.Now = func() time.Time { return at.Add(time.Since(began)) }
	})
}

func awaitExported(t *testing.T, s *pdptest.Server, count int) {
	line := fmt.Sprintf("\npdp_export_sent_total %d\n", count)
	pdptest.Eventually(t, line, func() bool { return strings.Contains(s.Do("GET /metrics", "").Body, line) })
}

// open starts a service on a copy of a fixture.
func open(t *testing.T, fixture string, at time.Time) *pdptest.Server {
	db := pdptest.Database{Dir: t.TempDir()}
	must(t, os.CopyFS(db.Dir, os.DirFS(fixture)))
	if dump, err := os.ReadFile(filepath.Join(fixture, dumpFile)); err == nil {
		cluster := pgtest.Private(t)
		db.URL = cluster.NewDatabase(t)
		cluster.Restore(db.URL, dump)
	}
	return startAt(t, db, at)
}

func decode(t *testing.T, text string) (value any) {
	t.Helper()
	must(t, json.Unmarshal([]byte(text), &value))
	return value
}

func export(t *testing.T, s *pdptest.Server) (records []any) {
	s.Drained()
	for line := range strings.Lines(s.Do("GET /api/v2/audit?format=jsonl", "").Want(200).Body) {
		records = append(records, decode(t, line))
	}
	return records
}

// keeps reports whether got has all that want has. A later release may add members to an object.
func keeps(got, want any) bool {
	switch want := want.(type) {
	case map[string]any:
		object, ok := got.(map[string]any)
		for name, member := range want {
			ok = ok && keeps(object[name], member)
		}
		return ok
	case []any:
		list, ok := got.([]any)
		return ok && slices.EqualFunc(list, want, keeps)
	}
	return reflect.DeepEqual(got, want)
}

// findEachByIndex searches for each record by its event and, if it has one, its thread.
func findEachByIndex(s *pdptest.Server, records []any) {
	for _, record := range records {
		members, _ := record.(map[string]any)
		query := url.Values{"format": {"jsonl"}}
		for _, name := range []string{"event", "threadId"} {
			if value, given := members[name].(string); given {
				query.Set(name, value)
			}
		}
		s.Do("GET /api/v2/audit?"+query.Encode(), "").Want(200, fmt.Sprintf(`"id":%q`, members["id"]))
	}
}

func TestEveryReleaseOpensWhole(t *testing.T) {
	fixtures, _ := filepath.Glob("testdata/*/*")
	if len(fixtures) == 0 {
		t.Fatal("there are no fixtures")
	}
	for _, fixture := range fixtures {
		t.Run(strings.TrimPrefix(filepath.ToSlash(fixture), "testdata/"), func(t *testing.T) {
			data, err := os.ReadFile(filepath.Join(fixture, manifestFile))
			must(t, err)
			var m manifest
			must(t, json.Unmarshal(data, &m))

			s := open(t, fixture, m.Time)
			s.Do("GET /metrics", "").Want(200, "pdp_policy_usable 1\n", "pdp_policy_damaged_documents 0\n")
			if records := export(t, s); !keeps(records, m.Records) {
				t.Errorf("the audit log has %d records, which are not the %d that were written:\n%v", len(records), len(m.Records), records)
			}
			awaitExported(t, s, len(m.Records)-m.Exported)
			findEachByIndex(s, m.Records)
			for path, want := range m.Reads {
				if got := s.Do("GET "+path, "").Want(200).Body; !keeps(decode(t, got), want) {
					t.Errorf("%s is %s, and was %v", path, got, want)
				}
			}
			for _, c := range m.Calls {
				s.As(c.Token).Do("POST /decide", c.Body).Want(c.Status, c.Want)
			}
			// The old chains must also take new batches.
			s.Do("PUT /api/v2/threads/later/permissions", `{"allow": ["Deploy"]}`).Want(200)
			s.Drained()
			s.Do("GET /api/v2/audit/verify", "").Want(200, `"ok":true`)
		})
	}
}
