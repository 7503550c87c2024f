// Package client calls a pdp service, for the commands that work through one.
package client

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	"crypto/hmac"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"strings"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
)

// maxReply is far more than any reply but an export, which is streamed.
const maxReply = 256 << 20

// A Client is a service's address and a token for it.
type Client struct {
	// URL has no trailing slash.
	URL   string
	token string
	http  *http.Client
}

// New checks the address. It sends nothing.
func New(address, token string) (*Client, error) {
	u, err := url.Parse(address)
	if err != nil || u.Host == "" || u.Scheme != "http" && u.Scheme != "https" || u.User != nil || u.RawQuery != "" {
		// The address is not quoted, since it may hold a password.
		return nil,
			errors.New("the service's address (PDP_URL) must look like https://pdp.example.com, with no user or query")
	}
	transport := http.DefaultTransport.(*http.Transport).Clone()
	// The MCP proxy asks about many calls at once.
	transport.MaxIdleConns, transport.MaxIdleConnsPerHost, transport.IdleConnTimeout = 256, 256, 30*time.Second
	if u.Scheme == "http" {
		// A proxy from the environment would see the token, and could answer in the service's place.
		transport.Proxy = nil
	}
	return &Client{URL: strings.TrimRight(address, "/"), token: token, http: &http.Client{
		Transport: transport,
		// A redirect would turn a write into a GET, whose 200 would pass for success.
		CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
	}}, nil
}

// As returns a client with another token, and the same connections.
func (c *Client) As(token string) *Client { return &Client{URL: c.URL, token: token, http: c.http} }

// Fingerprint names a text. It is keyed by the token, so that a secret in the text cannot be guessed from it.
func (c *Client) Fingerprint(text string) string {
	mac := hmac.New(sha256.New, []byte(c.token))
	mac.Write([]byte(text))
	return fmt.Sprintf("%.16x", mac.Sum(nil))
}

// A Request is one call. Path starts with a slash and is already escaped.
type Request struct {
	Method, Path string
	Query        url.Values
	// Body, if there is one, is posted as JSON, with the options in Encoding.
	Body     any
	Encoding json.Options
}

// An Error is a reply that is not a success.
type Error struct {
	Status int
	Detail string
}

func (e *Error) Error() string {
	return fmt.Sprintf("the service answered %d: %s", e.Status, cmp.Or(e.Detail, http.StatusText(e.Status)))
}

// HasStatus reports whether err is a reply with this status.
func HasStatus(err error, status int) bool {
	refusal, isReply := errors.AsType[*Error](err)
	return isReply && refusal.Status == status
}

// open sends a request. The caller must close the reply's body.
func (c *Client) open(ctx context.Context, r Request) (*http.Response, error) {
	address := c.URL + r.Path
	if len(r.Query) > 0 {
		address += "?" + r.Query.Encode()
	}
	method, body := http.MethodGet, new(bytes.Reader)
	if r.Body != nil {
		encoded, err := json.Marshal(r.Body, r.Encoding)
		if err != nil {
			return nil, err
		}
		method, body = http.MethodPost, bytes.NewReader(encoded)
	}
	request, err := http.NewRequestWithContext(ctx, cmp.Or(r.Method, method), address, body)
	if err != nil {
		return nil, err
	}
	request.Header.Set("Authorization", "Bearer "+c.token)
	request.Header.Set("Content-Type", "application/json")
	response, err := c.http.Do(request)
	if err != nil {
		return nil, fmt.Errorf("cannot reach the service at %s: %w", c.URL, cmp.Or(errors.Unwrap(err), err))
	}
	if response.StatusCode/100 == 2 {
		return response, nil
	}
	defer response.Body.Close()
	var problem struct {
		Detail string `json:"detail"`
	}
	_ = json.UnmarshalRead(io.LimitReader(response.Body, maxReply), &problem) // A proxy's page has no detail.
	return nil, &Error{Status: response.StatusCode, Detail: problem.Detail}
}

// Call sends a request and decodes the reply, which may be empty.
func Call[T any](ctx context.Context, c *Client, r Request) (reply T, _ error) {
	response, err := c.open(ctx, r)
	if err != nil {
		return reply, err
	}
	defer response.Body.Close()
	if response.StatusCode != http.StatusNoContent {
		if err := json.UnmarshalRead(io.LimitReader(response.Body, maxReply), &reply); err != nil {
			return reply, fmt.Errorf("the reply from %s cannot be read: %w", c.URL, err)
		}
	}
	return reply, nil
}

// Stream decodes a reply of JSON Lines one by one.
func Stream[T any](ctx context.Context, c *Client, r Request, visit func(*T) error) error {
	response, err := c.open(ctx, r)
	if err != nil {
		return err
	}
	defer response.Body.Close()
	// The service has checked these for duplicate keys.
	decoder := jsontext.NewDecoder(bufio.NewReaderSize(response.Body, 64<<10), jsontext.AllowDuplicateNames(true))
	for {
		item := new(T)
		err := json.UnmarshalDecode(decoder, item)
		if err == io.EOF { //nolint:errorlint // Only the bare error is a clean end.
			return nil
		} else if err != nil {
			return fmt.Errorf("the reply from %s broke off: %w", c.URL, err)
		}
		if err := visit(item); err != nil {
			return err
		}
	}
}
