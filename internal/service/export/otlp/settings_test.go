package otlp

import (
	"fmt"
	"strings"
	"testing"
)

func TestSettings(t *testing.T) {
	const on = "ENDPOINT=https://c "
	for variables, want := range map[string]string{
		"":                                                  "off",
		"OTEL_SERVICE_NAME=x HEADERS=broken":                "off",
		"TRACES_ENDPOINT=http://c":                          "off",
		on + "OTEL_SDK_DISABLED=TRUE":                       "off",
		on + "OTEL_LOGS_EXPORTER=none":                      "off",
		on + "OTEL_SDK_DISABLED=false":                      "https://c/v1/logs 10s",
		"OTEL_LOGS_EXPORTER=otlp":                           "http://localhost:4318/v1/logs",
		"OTEL_LOGS_EXPORTER=otlp PROTOCOL=grpc":             "http://localhost:4317/ 10s grpc=true",
		"ENDPOINT=http://c:1/base/":                         "http://c:1/base/v1/logs ",
		on + "LOGS_ENDPOINT=http://d":                       "http://d/ ",
		"ENDPOINT=c:1 PROTOCOL=grpc":                        "https://c:1/ ",
		"ENDPOINT=c:1 PROTOCOL=grpc INSECURE=true":          "http://c:1/ ",
		on + "TIMEOUT=1 LOGS_TIMEOUT=2500 COMPRESSION=gzip": "2.5s grpc=false gzip=true",
		on + "HEADERS=a=b%20c=,d=e,":                        "map[a:b c= d:e]",

		on + "OTEL_LOGS_EXPORTER=oltp":                           "is not otlp or none",
		on + "PROTOCOL=http/json":                                "PROTOCOL: \"http/json\" is not http/protobuf or grpc",
		on + "LOGS_COMPRESSION=zstd":                             "LOGS_COMPRESSION: \"zstd\" is not none or gzip",
		on + "TIMEOUT=5s":                                        "milliseconds",
		on + "HEADERS=a=b,hunter2":                               "HEADERS: item 2",
		on + "HEADERS=a=hunter2%":                                "HEADERS: item 1",
		on + "HEADERS=a=hunter2%0Ab":                             "HEADERS: item 1",
		"ENDPOINT=c:4318":                                        "must look like",
		"ENDPOINT=https://u:hunter2@c":                           "must look like",
		on + "CERTIFICATE=settings.go":                           "no PEM certificate",
		on + "CLIENT_CERTIFICATE=settings.go CLIENT_KEY=hunter2": "CLIENT_KEY must name a PEM file",
		"ENDPOINT=http://c CERTIFICATE=ca.pem":                   "must be https",
	} {
		env := map[string]string{}
		for pair := range strings.FieldsSeq(variables) {
			name, value, _ := strings.Cut(pair, "=")
			if !strings.HasPrefix(name, "OTEL_") {
				name = "OTEL_EXPORTER_OTLP_" + name
			}
			env[name] = value
		}
		got := "off"
		if s, err := ReadSettings(func(name string) string { return env[name] }); err != nil {
			got = err.Error()
		} else if s != nil {
			got = fmt.Sprintf("%s %s grpc=%t gzip=%t %v", s.Endpoint, s.Timeout, s.grpc, s.gzip, s.headers)
		}
		if !strings.Contains(got, want) || strings.Contains(got, "hunter2") {
			t.Errorf("%s: got %q, want %q", variables, got, want)
		}
	}
}
