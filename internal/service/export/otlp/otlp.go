// Package otlp sends audit records to a collector as OpenTelemetry logs. It neither queues nor retries,
// so that its caller knows what has arrived.
package otlp

import (
	"context"
	"fmt"
	"net/http"
	"time"

	"go.opentelemetry.io/otel/attribute"
	"go.opentelemetry.io/otel/exporters/otlp/otlplog/otlploggrpc"
	"go.opentelemetry.io/otel/exporters/otlp/otlplog/otlploghttp"
	"go.opentelemetry.io/otel/log"
	sdk "go.opentelemetry.io/otel/sdk/log"
	"go.opentelemetry.io/otel/sdk/resource"
	"google.golang.org/grpc"
	"google.golang.org/grpc/backoff"
	"google.golang.org/grpc/credentials"
	"google.golang.org/grpc/credentials/insecure"
)

// A Client is for one goroutine at a time.
type Client struct {
	exporter sdk.Exporter
	timeout  time.Duration
	// Only a logger can make records with a resource. It hands them to made.
	logger log.Logger
	made   *catcher
}

// New connects to nothing yet.
func New(ctx context.Context, s *Settings) (*Client, error) {
	origin, err := resource.New(ctx,
		resource.WithAttributes(attribute.String("service.name", "pdp")), resource.WithFromEnv())
	if err != nil {
		return nil, fmt.Errorf("OTEL_RESOURCE_ATTRIBUTES must be name=value pairs: %w", err)
	}
	c := &Client{timeout: s.Timeout, made: new(catcher)}
	// Limits that were meant for other programs' logs must not cut a record's id.
	c.logger = sdk.NewLoggerProvider(sdk.WithResource(origin), sdk.WithProcessor(c.made),
		sdk.WithAttributeCountLimit(-1), sdk.WithAttributeValueLengthLimit(-1)).Logger("pdp/audit")
	if s.grpc {
		c.exporter, err = overGRPC(ctx, s)
	} else {
		c.exporter, err = overHTTP(ctx, s)
	}
	return c, err
}

func overHTTP(ctx context.Context, s *Settings) (sdk.Exporter, error) {
	compression := otlploghttp.NoCompression
	if s.gzip {
		compression = otlploghttp.GzipCompression
	}
	transport := &http.Transport{TLSClientConfig: s.tls, ForceAttemptHTTP2: true, IdleConnTimeout: 30 * time.Second}
	if s.tls != nil {
		// Over plain HTTP, a proxy would see the headers and the records.
		transport.Proxy = http.ProxyFromEnvironment
	}
	return otlploghttp.New(ctx, otlploghttp.WithEndpointURL(s.Endpoint.String()), otlploghttp.WithHeaders(s.headers),
		otlploghttp.WithCompression(compression), otlploghttp.WithTimeout(s.Timeout),
		otlploghttp.WithRetry(otlploghttp.RetryConfig{}),
		otlploghttp.WithHTTPClient(&http.Client{Transport: statusCheck{transport}}))
}

func overGRPC(ctx context.Context, s *Settings) (sdk.Exporter, error) {
	security, compression := insecure.NewCredentials(), "none"
	if s.tls != nil {
		security = credentials.NewTLS(s.tls)
	}
	if s.gzip {
		compression = "gzip"
	}
	pace := grpc.ConnectParams{Backoff: backoff.DefaultConfig, MinConnectTimeout: s.Timeout}
	pace.Backoff.MaxDelay = 10 * time.Second
	dial := []grpc.DialOption{grpc.WithConnectParams(pace), grpc.WithDisableServiceConfig()}
	if s.tls == nil {
		dial = append(dial, grpc.WithNoProxy())
	}
	return otlploggrpc.New(ctx, otlploggrpc.WithEndpoint(s.Endpoint.Host), otlploggrpc.WithTLSCredentials(security),
		otlploggrpc.WithHeaders(s.headers), otlploggrpc.WithCompressor(compression), otlploggrpc.WithTimeout(s.Timeout),
		otlploggrpc.WithRetry(otlploggrpc.RetryConfig{}), otlploggrpc.WithDialOption(dial...))
}

// Send makes one request. If the collector has answered, an error is a *Refusal or a *PartlyTaken.
func (c *Client) Send(ctx context.Context, logs []Log) error {
	defer func() { c.made.records = nil }()
	for i := range logs {
		c.logger.Emit(logs[i].withTrace(ctx), logs[i].record)
	}
	ctx, cancel := context.WithTimeout(ctx, c.timeout)
	defer cancel()
	return explain(c.exporter.Export(ctx, c.made.records))
}

// Close ends the connection.
func (c *Client) Close(ctx context.Context) error { return c.exporter.Shutdown(ctx) }

// A catcher is a processor that keeps the records.
type catcher struct{ records []sdk.Record }

func (c *catcher) OnEmit(_ context.Context, record *sdk.Record) error {
	c.records = append(c.records, record.Clone())
	return nil
}

func (*catcher) Enabled(context.Context, sdk.EnabledParameters) bool { return true }
func (*catcher) ForceFlush(context.Context) error                    { return nil }
func (*catcher) Shutdown(context.Context) error                      { return nil }
