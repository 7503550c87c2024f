package judge

import (
	"bytes"
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/url"
	"strconv"
	"strings"
	"time"

	"github.com/openai/openai-go/v3/option"
)

const (
	maxRetries = 2
	maxReply   = 1 << 20
	// maxIdleConnections lets hooks that run together keep their TLS sessions.
	maxIdleConnections = 32
)

var (
	errReplyTooLarge = errors.New("the model's reply is over 1 MiB")
	errNotCompletion = errors.New("the endpoint's reply is not a chat completion")
	errOverLimit     = errors.New("the endpoint turned the event away")
	errUnreachable   = errors.New("the connection to the model endpoint failed")
	errNotForChat    = errors.New("the model takes this request only through the Responses API")
	errNoResponses   = errors.New("the endpoint has no Responses API")
)

// azureDeployments is in the path of Azure's dated API.
const azureDeployments = "/openai/deployments/"

// responsesOptions differ on Azure's dated API, which has no Responses API below a deployment.
// There, the deployment is named as the model.
func responsesOptions(endpoint url.URL) []option.RequestOption {
	resource, deployment, dated := strings.Cut(endpoint.Path, azureDeployments)
	if !dated {
		return nil
	}
	endpoint.Path = resource + "/openai/v1"
	return []option.RequestOption{
		option.WithBaseURL(withoutQuery(endpoint)), option.WithQueryDel("api-version"),
		option.WithJSONSet("model", strings.Trim(deployment, "/")),
	}
}

func withoutQuery(address url.URL) string {
	address.RawQuery, address.Fragment = "", ""
	return address.String()
}

func clientOptions(endpoint *url.URL, key string) []option.RequestOption {
	options := []option.RequestOption{
		option.WithBaseURL(withoutQuery(*endpoint)),
		option.WithMaxRetries(maxRetries),
		option.WithHTTPClient(&http.Client{
			Transport: &http.Transport{
				Proxy: http.ProxyFromEnvironment, ForceAttemptHTTP2: true,
				MaxIdleConnsPerHost: maxIdleConnections, IdleConnTimeout: time.Minute,
			},
			// A redirect would send the context to a place that the operator did not name.
			CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
		}),
	}
	for name, values := range endpoint.Query() {
		options = append(options, option.WithQuery(name, values[0]))
	}
	switch {
	case key == "":
	case strings.Contains(endpoint.Path, azureDeployments):
		// Azure's dated API keeps the bearer header for Entra tokens. Its /openai/v1 takes a key there.
		options = append(options, option.WithHeader("Api-Key", key))
	default:
		options = append(options, option.WithAPIKey(key))
	}
	return options
}

// An exchange is what the latest attempt of a request came to. Errors are worded
// from it, because those of the client and the endpoint may quote the request.
type exchange struct {
	status   int
	code     string
	tooLarge bool
	// notForChat is set by a refusal that points to the Responses API. It has no code to go by.
	notForChat bool
}

func (e *exchange) option() option.RequestOption {
	return option.WithMiddleware(func(request *http.Request, next option.MiddlewareNext) (*http.Response, error) {
		*e = exchange{}
		response, err := next(request)
		if err != nil {
			return nil, err
		}
		body, err := io.ReadAll(io.LimitReader(response.Body, maxReply+1))
		_ = response.Body.Close()
		if err != nil {
			return nil, err
		}
		e.status, e.tooLarge = response.StatusCode, len(body) > maxReply
		if e.tooLarge || e.status/100 == 3 {
			body = nil
		}
		if e.status >= http.StatusBadRequest {
			e.code, e.notForChat = knownCode(body), bytes.Contains(body, []byte("v1/responses"))
		}
		if e.tooLarge || e.code == "insufficient_quota" || outlasts(request.Context(), response.Header) {
			response.Header.Set("X-Should-Retry", "false")
		}
		response.Body = io.NopCloser(bytes.NewReader(body))
		return response, nil
	})
}

// knownCode returns the API's error code if it is one that an operator can act on.
func knownCode(body []byte) string {
	for _, code := range [...]string{
		"insufficient_quota", "rate_limit_exceeded", "context_length_exceeded", "content_filter",
		"invalid_api_key", "model_not_found", "DeploymentNotFound",
	} {
		if bytes.Contains(body, []byte(`"`+code+`"`)) {
			return code
		}
	}
	return ""
}

// outlasts reports whether the endpoint asks for a wait that would only run into the time-out.
func outlasts(ctx context.Context, header http.Header) bool {
	deadline, ok := ctx.Deadline()
	if !ok {
		return false
	}
	left := time.Until(deadline).Seconds()
	if milliseconds, err := strconv.ParseFloat(header.Get("Retry-After-Ms"), 64); err == nil {
		return milliseconds/1000 >= left
	}
	if seconds, err := strconv.ParseFloat(header.Get("Retry-After"), 64); err == nil {
		return seconds >= left
	}
	date, err := http.ParseTime(header.Get("Retry-After"))
	return err == nil && date.After(deadline)
}

// overLimit reports whether the endpoint works, but not for so large an event, such a text, or so many.
func (e *exchange) overLimit() bool {
	return e.code == "context_length_exceeded" || e.code == "content_filter" ||
		e.status == http.StatusRequestEntityTooLarge ||
		e.status == http.StatusTooManyRequests && e.code != "insufficient_quota"
}

func (e *exchange) failure(ctx context.Context, err error) error {
	switch {
	case ctx.Err() != nil:
		return fmt.Errorf("the model did not answer in time: %w", ctx.Err())
	case e.overLimit():
		return fmt.Errorf("%w: %w", errOverLimit, e.cause(err))
	case e.status == http.StatusBadRequest && e.notForChat:
		return errNotForChat
	}
	return e.cause(err)
}

func (e *exchange) cause(err error) error {
	switch {
	case e.tooLarge:
		return errReplyTooLarge
	case e.code != "":
		return fmt.Errorf("the model endpoint answered with status %d (%s)", e.status, e.code)
	case e.status >= http.StatusMultipleChoices:
		return fmt.Errorf("the model endpoint answered with status %d", e.status)
	case e.status != 0:
		return errNotCompletion
	}
	if network, ok := errors.AsType[*net.OpError](err); ok {
		return fmt.Errorf("%w: %w", errUnreachable, network)
	}
	if certificate, ok := errors.AsType[*tls.CertificateVerificationError](err); ok {
		return fmt.Errorf("%w: %w", errUnreachable, certificate)
	}
	return errUnreachable
}
