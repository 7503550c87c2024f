package otlp

import (
	"cmp"
	"crypto/tls"
	"crypto/x509"
	"errors"
	"fmt"
	"net/url"
	"os"
	"slices"
	"strconv"
	"strings"
	"time"

	"golang.org/x/net/http/httpguts"
)

// Settings say where records go. The exporters could read the variables themselves, but they
// pass over a wrong value, send to their default address instead, and print headers that do not parse.
type Settings struct {
	Endpoint *url.URL
	Timeout  time.Duration
	// KeyFile holds the client's private key, if it has one.
	KeyFile string

	grpc, gzip bool
	headers    map[string]string
	tls        *tls.Config
}

// variables looks up the environment.
type variables func(name string) string

// option returns the variable that sets an option of the exporter. The one for logs goes before the general one.
func (get variables) option(option string) (name, value string) {
	if name = "OTEL_EXPORTER_OTLP_LOGS_" + option; get(name) == "" {
		name = "OTEL_EXPORTER_OTLP_" + option
	}
	return name, strings.TrimSpace(get(name))
}

// ReadSettings reads the OTEL_ variables. It returns nil if they do not ask for an export.
func ReadSettings(getenv func(name string) string) (*Settings, error) {
	get := variables(getenv)
	if wanted, err := get.wantExport(); !wanted {
		return nil, err
	}
	s := &Settings{Timeout: 10 * time.Second, headers: map[string]string{}}
	for _, read := range []func(variables) error{
		s.readProtocol, s.readEndpoint, s.readHeaders, s.readCompression, s.readTimeout, s.readCertificates,
	} {
		if err := read(get); err != nil {
			return nil, err
		}
	}
	return s, nil
}

func (get variables) wantExport() (bool, error) {
	if strings.EqualFold(strings.TrimSpace(get("OTEL_SDK_DISABLED")), "true") {
		return false, nil
	}
	exporters := strings.Fields(strings.ReplaceAll(strings.ToLower(get("OTEL_LOGS_EXPORTER")), ",", " "))
	switch _, endpoint := get.option("ENDPOINT"); {
	case len(exporters) == 0:
		return endpoint != "", nil
	case slices.Contains(exporters, "none"):
		return false, nil
	case slices.Contains(exporters, "otlp"):
		return true, nil
	}
	return false, fmt.Errorf("OTEL_LOGS_EXPORTER: %.40q is not otlp or none", get("OTEL_LOGS_EXPORTER"))
}

// either reads an option with two values, of which the first is the default.
func (get variables) either(option, standard, other string) (isOther bool, _ error) {
	name, value := get.option(option)
	if value = strings.ToLower(value); value != "" && value != standard && value != other {
		return false, fmt.Errorf("%s: %.40q is not %s or %s", name, value, standard, other)
	}
	return value == other, nil
}

func (s *Settings) readProtocol(get variables) (err error) {
	s.grpc, err = get.either("PROTOCOL", "http/protobuf", "grpc")
	return err
}

func (s *Settings) readCompression(get variables) (err error) {
	s.gzip, err = get.either("COMPRESSION", "none", "gzip")
	return err
}

func (s *Settings) readEndpoint(get variables) error {
	name, address := get.option("ENDPOINT")
	switch {
	case address == "" && s.grpc:
		address = "http://localhost:4317"
	case address == "":
		address = "http://localhost:4318"
	case s.grpc && !strings.Contains(address, "://"):
		insecure, err := get.either("INSECURE", "false", "true")
		if err != nil {
			return err
		}
		if insecure {
			address = "http://" + address
		} else {
			address = "https://" + address
		}
	}
	u, err := url.Parse(address)
	if err != nil || u.Hostname() == "" || u.Scheme != "http" && u.Scheme != "https" || u.User != nil ||
		u.RawQuery != "" {
		// The address is not quoted, since it may hold a password.
		return errors.New(name + " must look like https://collector.example.com:4318, with no user or query")
	}
	u.Path = cmp.Or(u.Path, "/")
	if s.Endpoint = u; !s.grpc && !strings.Contains(name, "_LOGS_") {
		s.Endpoint = u.JoinPath("v1", "logs")
	}
	return nil
}

func (s *Settings) readHeaders(get variables) error {
	name, list := get.option("HEADERS")
	for i, pair := range strings.FieldsFunc(list, func(r rune) bool { return r == ',' }) {
		key, escaped, isPair := strings.Cut(pair, "=")
		value, err := url.PathUnescape(escaped)
		key, value = strings.TrimSpace(key), strings.TrimSpace(value)
		if !isPair || err != nil || !httpguts.ValidHeaderFieldName(key) || !httpguts.ValidHeaderFieldValue(value) {
			return fmt.Errorf("%s: item %d must be name=value, with %%2C for a comma and %%25 for a percent sign",
				name, i+1)
		}
		s.headers[key] = value
	}
	return nil
}

func (s *Settings) readTimeout(get variables) error {
	name, value := get.option("TIMEOUT")
	if value == "" {
		return nil
	}
	millis, err := strconv.ParseInt(value, 10, 32)
	if s.Timeout = time.Duration(millis) * time.Millisecond; err != nil || millis < 1 {
		return fmt.Errorf("%s: %.40q is not a positive number of milliseconds", name, value)
	}
	return nil
}

func (s *Settings) readCertificates(get variables) error {
	rootsName, rootsFile := get.option("CERTIFICATE")
	certName, certFile := get.option("CLIENT_CERTIFICATE")
	keyName, keyFile := get.option("CLIENT_KEY")
	if s.Endpoint.Scheme == "http" {
		if rootsFile+certFile+keyFile != "" {
			return errors.New("the OTEL_EXPORTER_OTLP_ variables name certificates, so the endpoint must be https")
		}
		return nil
	}
	s.tls, s.KeyFile = &tls.Config{MinVersion: tls.VersionTLS12}, keyFile
	if rootsFile != "" {
		roots, err := os.ReadFile(rootsFile)
		if err != nil {
			return fileError(rootsName, err)
		}
		if s.tls.RootCAs = x509.NewCertPool(); !s.tls.RootCAs.AppendCertsFromPEM(roots) {
			return errors.New(rootsName + ": the file holds no PEM certificate")
		}
	}
	if certFile+keyFile == "" {
		return nil
	}
	// It is read for each connection, so that a renewed one needs no restart.
	s.tls.GetClientCertificate = func(*tls.CertificateRequestInfo) (*tls.Certificate, error) {
		pair, err := tls.LoadX509KeyPair(certFile, keyFile)
		if err != nil {
			return nil, fileError(certName+" and "+keyName, err)
		}
		return &pair, nil
	}
	_, err := s.tls.GetClientCertificate(nil)
	return err
}

// fileError leaves out the path, which may be a key that was given in its place.
func fileError(names string, err error) error {
	if failed, isPath := errors.AsType[*os.PathError](err); isPath {
		return fmt.Errorf("%s must name a PEM file: %w", names, failed.Err)
	}
	return fmt.Errorf("%s: %w", names, err)
}
