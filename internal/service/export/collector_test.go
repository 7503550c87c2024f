package export_test

import (
	"cmp"
	"context"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"sync"
	"testing"

	service "go.opentelemetry.io/proto/otlp/collector/logs/v1"
	logs "go.opentelemetry.io/proto/otlp/logs/v1"
	"google.golang.org/grpc"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/metadata"
	"google.golang.org/grpc/status"
	"google.golang.org/protobuf/proto"

	"pdp/internal/server"
	"pdp/internal/service/export/otlp"
	"pdp/internal/testing/need"
	"pdp/internal/testing/pdptest"
)

const secret = "a-key-for-the-collector"

// A collector gives the answers that the real one cannot be made to give. cmd/pdp tests with the real one.
type collector struct {
	service.UnimplementedLogsServiceServer
	settings *otlp.Settings

	mu sync.Mutex
	// answer returns an HTTP status, or 206 for dropping one record.
	answer   func([]*logs.LogRecord) int
	requests int
	taken    []*logs.LogRecord
}

func overBothProtocols(t *testing.T, test func(*testing.T, *collector)) {
	for _, protocol := range []string{"http/protobuf", "grpc"} {
		t.Run(protocol, func(t *testing.T) {
			t.Parallel()
			test(t, startCollector(t, protocol))
		})
	}
}

func startCollector(t *testing.T, protocol string) *collector {
	c, endpoint := new(collector), ""
	if protocol == "grpc" {
		listener, err := net.Listen("tcp", "127.0.0.1:0")
		need.NoError(t, err)
		s := grpc.NewServer()
		service.RegisterLogsServiceServer(s, c)
		go func() { _ = s.Serve(listener) }()
		t.Cleanup(s.Stop)
		endpoint = "http://" + listener.Addr().String()
	} else {
		s := httptest.NewServer(c)
		t.Cleanup(s.Close)
		endpoint = s.URL
	}
	var err error
	c.settings, err = otlp.ReadSettings(func(name string) string {
		return map[string]string{
			"OTEL_EXPORTER_OTLP_ENDPOINT": endpoint, "OTEL_EXPORTER_OTLP_PROTOCOL": protocol,
			"OTEL_EXPORTER_OTLP_HEADERS": "api-key=" + secret,
		}[name]
	})
	need.NoError(t, err)
	return c
}

func (c *collector) use(config *server.Config) { config.Export = c.settings }

func (c *collector) answerWith(answer func([]*logs.LogRecord) int) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.answer, c.requests = answer, 0
}

func (c *collector) always(code int) { c.answerWith(func([]*logs.LogRecord) int { return code }) }

func (c *collector) receive(key string, request *service.ExportLogsServiceRequest) (int, *service.ExportLogsServiceResponse) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.requests++
	records, code := request.GetResourceLogs()[0].GetScopeLogs()[0].GetLogRecords(), http.StatusOK
	if key != secret {
		code = http.StatusUnauthorized
	} else if c.answer != nil {
		code = c.answer(records)
	}
	reply := new(service.ExportLogsServiceResponse)
	if code == http.StatusPartialContent {
		code, records = http.StatusOK, records[1:]
		reply.PartialSuccess = &service.ExportLogsPartialSuccess{RejectedLogRecords: 1, ErrorMessage: key}
	}
	if code == http.StatusOK {
		c.taken = append(c.taken, records...)
	}
	return code, reply
}

// ServeHTTP and Export repeat the key in their refusals, as a careless service would.
func (c *collector) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	request := new(service.ExportLogsServiceRequest)
	if body, err := io.ReadAll(r.Body); err != nil || proto.Unmarshal(body, request) != nil || len(body) == 0 {
		return // A redirect that is followed ends here, with a 200.
	}
	code, reply := c.receive(r.Header.Get("Api-Key"), request)
	if code != http.StatusOK {
		w.Header().Set("Location", "/sign-in")
		http.Error(w, r.Header.Get("Api-Key"), code)
		return
	}
	body, _ := proto.Marshal(reply)
	w.Header().Set("Content-Type", "application/x-protobuf")
	_, _ = w.Write(body)
}

func (c *collector) Export(ctx context.Context, request *service.ExportLogsServiceRequest) (*service.ExportLogsServiceResponse, error) {
	key := cmp.Or(metadata.ValueFromIncomingContext(ctx, "api-key")...)
	code, reply := c.receive(key, request)
	if code == http.StatusOK {
		return reply, nil
	}
	named := map[int]codes.Code{400: codes.InvalidArgument, 401: codes.Unauthenticated, 429: codes.ResourceExhausted}
	return nil, status.Error(cmp.Or(named[code], codes.Unavailable), key)
}

// with returns the records taken that have a value in an attribute.
func (c *collector) with(key, value string) (found []*logs.LogRecord) {
	c.mu.Lock()
	defer c.mu.Unlock()
	for _, record := range c.taken {
		for _, attribute := range record.GetAttributes() {
			if attribute.GetKey() == key && attribute.GetValue().GetStringValue() == value {
				found = append(found, record)
			}
		}
	}
	return found
}

// awaitOnce waits for records, and checks that each has come once.
func (c *collector) awaitOnce(t *testing.T, ids ...string) {
	t.Helper()
	for _, id := range ids {
		pdptest.Eventually(t, "the collector has "+id, func() bool { return c.with("log.record.uid", id) != nil })
	}
	for _, id := range ids {
		if count := len(c.with("log.record.uid", id)); count != 1 {
			t.Errorf("%s has come %d times", id, count)
		}
	}
}
