package otlp

import (
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"regexp"
	"strconv"
	"strings"
	"time"

	"google.golang.org/genproto/googleapis/rpc/errdetails"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"
)

// A Refusal is a collector's answer that it has taken nothing. It leaves out the collector's own words,
// which may repeat a secret from the headers.
type Refusal struct {
	status string
	// OfContent is set if the request is too large or has a bad record, so that sending it again is useless.
	OfContent bool
	// Wait is how long the collector wants to be left alone.
	Wait time.Duration
}

func (r *Refusal) Error() string { return "the collector answered " + r.status }

// PartlyTaken is a collector's answer that it has dropped some records. It does not say which,
// and the protocol forbids sending them again.
type PartlyTaken struct{ Dropped int }

func (p *PartlyTaken) Error() string {
	return fmt.Sprintf("the collector dropped %d records", p.Dropped)
}

// statusCheck turns a reply that is no success into a Refusal, since the exporter gives the status only as text.
// That includes a redirect, which would take the headers elsewhere, and a web page, whose 200 is no receipt.
type statusCheck struct{ next http.RoundTripper }

func (s statusCheck) RoundTrip(request *http.Request) (*http.Response, error) {
	reply, err := s.next.RoundTrip(request)
	if err != nil {
		return nil, err
	}
	code := reply.StatusCode
	isPage := strings.HasPrefix(reply.Header.Get("Content-Type"), "text/html")
	if code/100 == 2 && !isPage {
		return reply, nil
	}
	defer reply.Body.Close()
	refusal := &Refusal{
		status: fmt.Sprint(code, " ", http.StatusText(code)),
		OfContent: code == http.StatusBadRequest || code == http.StatusRequestEntityTooLarge ||
			code == http.StatusUnprocessableEntity,
	}
	if code/100 == 2 {
		refusal.status = "with a web page, so check the endpoint"
	}
	if seconds, err := strconv.ParseInt(reply.Header.Get("Retry-After"), 10, 32); err == nil {
		refusal.Wait = time.Duration(seconds) * time.Second
	}
	return nil, refusal
}

// The exporters' type for this error is internal.
var partialSuccess = regexp.MustCompile(`(?s)^OTLP partial success: .*\((\d+) logs rejected\)$`)

func explain(err error) error {
	if err == nil {
		return nil
	}
	if refusal, isRefusal := errors.AsType[*Refusal](err); isRefusal {
		return refusal
	}
	if found := partialSuccess.FindStringSubmatch(err.Error()); found != nil {
		if dropped, _ := strconv.Atoi(found[1]); dropped > 0 {
			return &PartlyTaken{dropped}
		}
		return nil // It is only a warning.
	}
	if failed, hasURL := errors.AsType[*url.Error](err); hasURL {
		// Some services put a key in the URL's path.
		return fmt.Errorf("the collector cannot be reached: %w", failed.Err)
	}
	if failed, isGRPC := errors.AsType[grpcError](err); isGRPC {
		return explainStatus(failed.GRPCStatus())
	}
	return err
}

type grpcError interface {
	error
	GRPCStatus() *status.Status
}

func explainStatus(s *status.Status) error {
	for _, local := range []string{"connection error", "last connection error", "name resolver error", "dns:"} {
		if s.Code() == codes.Unavailable && strings.HasPrefix(s.Message(), local) {
			return errors.New(s.Message())
		}
	}
	if s.Code() == codes.DeadlineExceeded {
		return errors.New("the collector did not answer in time")
	}
	// The same code also stands for a spent quota, which passes.
	isTooLarge := s.Code() == codes.ResourceExhausted && strings.Contains(s.Message(), "larger than max")
	refusal := &Refusal{status: s.Code().String(), OfContent: s.Code() == codes.InvalidArgument || isTooLarge}
	for _, detail := range s.Details() {
		if retry, isRetry := detail.(*errdetails.RetryInfo); isRetry {
			refusal.Wait = retry.GetRetryDelay().AsDuration()
		}
	}
	return refusal
}
