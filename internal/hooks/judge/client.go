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
	"strings"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
)

const (
	maxReply = 1 << 20
	// maxIdleConnections lets hooks that run together keep their TLS sessions.
	maxIdleConnections = 32
)

var (
	errNotEncodable  = errors.New("the request to the model cannot be written as JSON")
	errReplyTooLarge = errors.New("the model's reply is over 1 MiB")
	errNotCompletion = errors.New("the endpoint's reply is not a chat completion")
	errOverLimit     = errors.New("the endpoint turned the event away")
	errUnreachable   = errors.New("the connection to the model endpoint failed")
	errNotForChat    = errors.New("the model takes this request only through the Responses API")
	errNoResponses   = errors.New("the endpoint has no Responses API")
)

// azureDeployments is in the path of Azure's dated API.
const azureDeployments = "/openai/deployments/"

// A client posts to an endpoint's two APIs.
type client struct {
	http                  *http.Client
	header                http.Header
	chatURL, responsesURL string
	// deployment, if set, is the model for the Responses API.
	deployment string
}

func newClient(endpoint url.URL, key string) *client {
	endpoint.Fragment = ""
	c := &client{
		http: &http.Client{
			Transport: &http.Transport{
				Proxy: http.ProxyFromEnvironment, ForceAttemptHTTP2: true,
				MaxIdleConnsPerHost: maxIdleConnections, IdleConnTimeout: time.Minute,
			},
			// A redirect would send the context to a place that the operator did not name.
			CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
		},
		header:  http.Header{"Content-Type": {"application/json"}, "Accept": {"application/json"}},
		chatURL: endpoint.JoinPath("chat/completions").String(),
	}
	resource, deployment, dated := strings.Cut(endpoint.Path, azureDeployments)
	if dated {
		// Azure's dated API has no Responses API below a deployment.
		query := endpoint.Query()
		query.Del("api-version")
		endpoint.Path, endpoint.RawQuery = resource+"/openai/v1", query.Encode()
		c.deployment = strings.Trim(deployment, "/")
	}
	c.responsesURL = endpoint.JoinPath("responses").String()
	switch {
	case key == "":
	case dated:
		// Azure's dated API keeps the bearer header for Entra tokens. Its /openai/v1 takes a key there.
		c.header.Set("Api-Key", key)
	default:
		c.header.Set("Authorization", "Bearer "+key)
	}
	return c
}

// lenient lets text through as agents and models write it.
func lenient() json.Options {
	return json.JoinOptions(jsontext.AllowInvalidUTF8(true), jsontext.AllowDuplicateNames(true))
}

// post sends a request, again after a failure that may pass, and decodes the reply. The status is the last attempt's.
func (c *client) post(ctx context.Context, address string, request, reply any) (status int, _ error) {
	body, err := json.Marshal(request, lenient(), json.Deterministic(true))
	if err != nil {
		return 0, errNotEncodable
	}
	last := c.attempt(ctx, address, body)
	for retry := 0; retry < maxRetries && last.mayPass() && pause(ctx, last.header, retry); retry++ {
		last = c.attempt(ctx, address, body)
	}
	if last.status/100 != 2 || last.tooLarge || json.Unmarshal(last.body, reply, lenient()) != nil {
		return last.status, last.failure(ctx)
	}
	return last.status, nil
}

// An exchange is what one attempt of a request came to. Errors are worded
// from it, because those of net/http and the endpoint may quote the request.
type exchange struct {
	// broken is set, and nothing else, if no whole reply came.
	broken   error
	status   int
	header   http.Header
	body     []byte
	code     string
	tooLarge bool
	// notForChat is set by a refusal that points to the Responses API. It has no code to go by.
	notForChat bool
}

func (c *client) attempt(ctx context.Context, address string, body []byte) *exchange {
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, address, bytes.NewReader(body))
	if err != nil {
		return &exchange{broken: err}
	}
	request.Header = c.header.Clone()
	response, err := c.http.Do(request)
	if err != nil {
		return &exchange{broken: err}
	}
	defer response.Body.Close()
	reply, err := io.ReadAll(io.LimitReader(response.Body, maxReply+1))
	if err != nil {
		return &exchange{broken: err}
	}
	e := &exchange{status: response.StatusCode, header: response.Header, body: reply, tooLarge: len(reply) > maxReply}
	if e.status >= http.StatusBadRequest && !e.tooLarge {
		e.code, e.notForChat = knownCode(reply), bytes.Contains(reply, []byte("v1/responses"))
	}
	return e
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

// overLimit reports whether the endpoint works, but not for so large an event, such a text, or so many.
func (e *exchange) overLimit() bool {
	return e.code == "context_length_exceeded" || e.code == "content_filter" ||
		e.status == http.StatusRequestEntityTooLarge ||
		e.status == http.StatusTooManyRequests && e.code != "insufficient_quota"
}

func (e *exchange) failure(ctx context.Context) error {
	switch {
	case ctx.Err() != nil:
		return fmt.Errorf("the model did not answer in time: %w", ctx.Err())
	case e.overLimit():
		return fmt.Errorf("%w: %w", errOverLimit, e.cause())
	case e.status == http.StatusBadRequest && e.notForChat:
		return errNotForChat
	}
	return e.cause()
}

func (e *exchange) cause() error {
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
	if network, ok := errors.AsType[*net.OpError](e.broken); ok {
		return fmt.Errorf("%w: %w", errUnreachable, network)
	}
	if certificate, ok := errors.AsType[*tls.CertificateVerificationError](e.broken); ok {
		return fmt.Errorf("%w: %w", errUnreachable, certificate)
	}
	return errUnreachable
}
