package main

import (
	"crypto/ed25519"
	"crypto/x509"
	"encoding/pem"
	"fmt"
	"math/big"
	"net"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"strings"
	"testing"
	"time"

	"github.com/go-json-experiment/json"

	"pdp/internal/audit"
	"pdp/internal/testing/need"
	"pdp/internal/testing/pdptest"
)

// collectorConfig has the collector ask for a client certificate, and write what it gets to a file.
const collectorConfig = `
receivers:
  otlp:
    protocols:
      %s:
        endpoint: %s
        tls: {cert_file: cert.pem, key_file: key.pem, client_ca_file: cert.pem}
exporters:
  file: {path: logs.jsonl, append: true, flush_interval: 50ms}
service:
  telemetry: {metrics: {level: none}}
  pipelines:
    logs: {receivers: [otlp], exporters: [file]}
`

type otlpAttribute struct {
	Key   string
	Value struct{ StringValue string }
}

type otlpRecord struct {
	TimeUnixNano, TraceID, SpanID, EventName, SeverityText string
	Body                                                   struct{ StringValue string }
	Attributes                                             []otlpAttribute
}

func (r otlpRecord) attribute(key string) string {
	for _, a := range r.Attributes {
		if a.Key == key {
			return a.Value.StringValue
		}
	}
	return ""
}

// collected reads the collector's file, and returns its records by id, with those of their resource among the attributes.
func collected(folder string) map[string]otlpRecord {
	data, _ := os.ReadFile(filepath.Join(folder, "logs.jsonl"))
	records := map[string]otlpRecord{}
	for line := range strings.Lines(string(data)) {
		var request struct {
			ResourceLogs []struct {
				Resource  struct{ Attributes []otlpAttribute }
				ScopeLogs []struct{ LogRecords []otlpRecord }
			}
		}
		if json.Unmarshal([]byte(line), &request, json.MatchCaseInsensitiveNames(true)) != nil {
			break // The line is still being written.
		}
		for _, record := range request.ResourceLogs[0].ScopeLogs[0].LogRecords {
			record.Attributes = append(record.Attributes, request.ResourceLogs[0].Resource.Attributes...)
			records[record.attribute("log.record.uid")] = record
		}
	}
	return records
}

func writeCertificate(t *testing.T, folder string) {
	public, private, err := ed25519.GenerateKey(nil)
	need.NoError(t, err)
	template := &x509.Certificate{
		SerialNumber: big.NewInt(1), NotAfter: time.Now().Add(time.Hour), IPAddresses: []net.IP{net.IPv4(127, 0, 0, 1)},
	}
	certificate, err := x509.CreateCertificate(nil, template, template, public, private)
	need.NoError(t, err)
	key, err := x509.MarshalPKCS8PrivateKey(private)
	need.NoError(t, err)
	write(t, filepath.Join(folder, "cert.pem"), string(pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: certificate})))
	write(t, filepath.Join(folder, "key.pem"), string(pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: key})))
}

func TestExportToTheRealCollector(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("the test stops servers with signals")
	}
	// deploy/collector builds one.
	program := need.Program(t, "otelcol", "otelcol-contrib")
	for receiver, protocol := range map[string]string{"http": "http/protobuf", "grpc": "grpc"} {
		t.Run(receiver, func(t *testing.T) {
			pdptest.OnBothStores(t, func(t *testing.T, db pdptest.Database) {
				folder := t.TempDir()
				free, err := net.Listen("tcp", "127.0.0.1:0")
				need.NoError(t, err)
				need.NoError(t, free.Close())
				writeCertificate(t, folder)
				write(t, filepath.Join(folder, "collector.yaml"), fmt.Sprintf(collectorConfig, receiver, free.Addr()))
				startCollector := func() *pdptest.Process {
					command := exec.Command(program, "--config", "collector.yaml")
					command.Dir = folder
					collector := pdptest.Launch(t, command)
					pdptest.Eventually(t, "the collector is ready", func() bool { return strings.Contains(collector.Log(), "Everything is ready") })
					return collector
				}
				env := []string{
					"PDP_DATA_DIR=" + db.Dir, "PDP_DATABASE_URL=" + db.URL, "PDP_ADMIN_TOKEN=" + pdptest.AdminToken,
					"PDP_KEEP_RESULTS=true", "OTEL_SERVICE_NAME=gate", "OTEL_RESOURCE_ATTRIBUTES=team=sre",
					"OTEL_ATTRIBUTE_VALUE_LENGTH_LIMIT=4", "OTEL_LOGRECORD_ATTRIBUTE_VALUE_LENGTH_LIMIT=4",
				}
				for _, option := range []string{
					"ENDPOINT=https://" + free.Addr().String(), "PROTOCOL=" + protocol, "COMPRESSION=gzip",
					"HEADERS=api-key=hunter2", "CERTIFICATE=cert.pem", "CLIENT_CERTIFICATE=cert.pem", "CLIENT_KEY=key.pem",
				} {
					env = append(env, "OTEL_EXPORTER_OTLP_"+option)
				}

				collector := startCollector()
				process := startServer(t, folder, env, "serve")
				checkExportedFields(t, process, folder)
				answered := decideUntilKilled(t, process, 3000)

				collector.Stop()
				process = startServer(t, folder, env, "serve")
				_, err = send(t, process, http.MethodPut, "/api/v2/threads/t/permissions", `{"allow": ["Deploy"]}`)
				need.NoError(t, err)
				pdptest.Eventually(t, "pdp notices the outage", func() bool { return strings.Contains(process.Log(), "cannot export") })
				answered = append(answered, decideUntilKilled(t, process, 1000)...)

				process = startServer(t, folder, env, "serve")
				pdptest.Eventually(t, "pdp notices the outage", func() bool { return strings.Contains(process.Log(), "cannot export") })
				startCollector()
				awaitDrained(t, process)
				stored, err := send(t, process, http.MethodGet, "/api/v2/audit?format=jsonl", "")
				need.NoError(t, err)
				var exported map[string]otlpRecord
				pdptest.Eventually(t, "the collector has every record", func() bool {
					time.Sleep(200 * time.Millisecond)
					exported = collected(folder)
					return len(exported) >= strings.Count(stored, "\n")
				})
				for _, id := range append(answered, recordIDs(stored)...) {
					if _, found := exported[id]; !found {
						t.Errorf("%s was not exported", id)
					}
				}
				file := readPage(t, filepath.Join(folder, "logs.jsonl"))
				if strings.Contains(file+process.Log(), "hunter2") {
					t.Error("a secret is in the export or in the log")
				}
				t.Logf("%d records came as %d logs", len(exported), strings.Count(file, "log.record.uid"))
			})
		})
	}
}

func recordIDs(lines string) (ids []string) {
	for _, found := range regexp.MustCompile(`(?m)^\{"id":"([^"]+)"`).FindAllStringSubmatch(lines, -1) {
		ids = append(ids, found[1])
	}
	return ids
}

func awaitDrained(t *testing.T, process *running) {
	pdptest.Eventually(t, "the journal has drained", func() bool {
		metrics, _ := send(t, process, http.MethodGet, "/metrics", "")
		return strings.Contains(metrics, "\npdp_audit_backlog_bytes 0\n")
	})
}

func checkExportedFields(t *testing.T, process *running, folder string) {
	const traceID, spanID = "0af7651916cd43dd8448eb211c80319c", "b7ad6b7169203331"
	post := func(body string) (exported otlpRecord, record audit.Record) {
		request, err := http.NewRequest(http.MethodPost, "http://"+process.address+"/decide", strings.NewReader(body))
		need.NoError(t, err)
		request.Header.Set("Authorization", "Bearer "+pdptest.AdminToken)
		request.Header.Set("Traceparent", "00-"+traceID+"-"+spanID+"-01")
		response, err := http.DefaultClient.Do(request)
		need.NoError(t, err)
		defer response.Body.Close()
		var reply struct {
			ID string `json:"decision_id"`
		}
		need.NoError(t, json.UnmarshalRead(response.Body, &reply))
		pdptest.Eventually(t, "the collector has the record", func() (found bool) {
			exported, found = collected(folder)[reply.ID]
			return found
		})
		need.NoError(t, json.Unmarshal([]byte(exported.Body.StringValue), &record))
		return exported, record
	}
	_, err := send(t, process, http.MethodPut, "/api/v2/agent/settings/global", `{"deny": ["bash(mysql *)"]}`)
	need.NoError(t, err)
	e, record := post(`{"tool_name": "Bash", "tool_input": {"command": "mysql --password=hunter2"}}`)
	got := fmt.Sprintln(e.TimeUnixNano, e.TraceID, e.SpanID, e.EventName, e.SeverityText, e.attribute("pdp.decision"),
		e.attribute("service.name"), e.attribute("team"), record.Input)
	want := fmt.Sprintln(record.Time.UnixNano(), traceID, spanID, `pdp.ToolDecision WARN deny gate sre {"command":"mysql --password=***"}`)
	if got != want {
		t.Errorf("the collector got\n%swant\n%s", got, want)
	}
	if _, record = post(`{"hook_event_name": "PostToolUse", "tool_name": "Read", "tool_result": "hunter2"}`); !record.ResultWithheld {
		t.Errorf("the record of a result is %+v", record)
	}

	if runtime.GOOS == "linux" {
		_, err = send(t, process, http.MethodPut, "/api/v2/extendedAgent/hooks/env",
			`{"eventType": "PreToolUse", "hook": {"type": "command", "matcher": "Probe", "command": "compgen -e >&2; exit 2"}}`)
		need.NoError(t, err)
		if _, record = post(`{"tool_name": "Probe"}`); !strings.Contains(record.Reason, "PATH") || strings.Contains(record.Reason, "OTEL") {
			t.Errorf("a hook has these variables: %s", record.Reason)
		}
	}
}
