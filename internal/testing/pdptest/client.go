package pdptest

import (
	"io"
	"net/http"
	"strings"
	"testing"

	"github.com/getkin/kin-openapi/openapi3filter"
	"github.com/getkin/kin-openapi/routers"
	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"pdp/internal/testing/need"
)

// A Client calls a service. Its methods return changed copies.
type Client struct {
	URL  string
	HTTP *http.Client

	t      testing.TB
	router routers.Router
	header http.Header
	loose  bool
}

// As calls with another token, or with none.
func (c Client) As(token string) Client { return c.With("Authorization", "Bearer "+token) }

// With sends a header.
func (c Client) With(name, value string) Client {
	c.header = c.header.Clone()
	c.header.Set(name, value)
	return c
}

// In reports failures to a subtest.
func (c Client) In(t testing.TB) Client {
	c.t = t
	return c
}

// Loosely sends requests in forms that the service takes but openapi.yaml does not spell out.
func (c Client) Loosely() Client {
	c.loose = true
	return c
}

// Issue creates a token and returns a client that uses it, and the token's id.
func (c Client) Issue(body string) (_ Client, id string) {
	c.t.Helper()
	reply := c.Do("POST /api/v2/tokens", body).Want(http.StatusCreated)
	return c.As(reply.Field("token")), reply.Field("id")
}

// Do sends a request such as "PUT /path". Every reply must fit openapi.yaml,
// and so must every request that the service accepts.
func (c Client) Do(line, body string) Reply {
	c.t.Helper()
	method, path, _ := strings.Cut(line, " ")
	request, err := http.NewRequestWithContext(c.t.Context(), method, c.URL+path, strings.NewReader(body))
	need.NoError(c.t, err)
	request.Header = c.header.Clone()
	if request.Header.Get("Content-Type") == "" {
		request.Header.Set("Content-Type", "application/json")
	}
	response, err := c.HTTP.Do(request)
	need.NoError(c.t, err)
	defer response.Body.Close()
	answer, err := io.ReadAll(response.Body)
	need.NoError(c.t, err)
	reply := Reply{Status: response.StatusCode, Header: response.Header, Body: string(answer), t: c.t, line: line}
	c.validate(request.Clone(c.t.Context()), body, reply)
	return reply
}

func (c Client) validate(request *http.Request, body string, reply Reply) {
	c.t.Helper()
	accepted := reply.Status < http.StatusBadRequest
	route, parameters, err := c.router.FindRoute(request)
	if err != nil {
		if accepted && !c.loose {
			c.t.Errorf("%s is not in openapi.yaml", reply.line)
		}
		return
	}
	options := &openapi3filter.Options{
		AuthenticationFunc: openapi3filter.NoopAuthenticationFunc, IncludeResponseStatus: true,
		SkipSettingDefaults: true,
	}
	request.Body = io.NopCloser(strings.NewReader(body))
	input := &openapi3filter.RequestValidationInput{
		Request: request, PathParams: parameters, Route: route, Options: options,
	}
	if accepted && !c.loose {
		if err := openapi3filter.ValidateRequest(c.t.Context(), input); err != nil {
			c.t.Errorf("%s: the request does not fit openapi.yaml: %.600v", reply.line, err)
		}
	}
	if err := openapi3filter.ValidateResponse(c.t.Context(), &openapi3filter.ResponseValidationInput{
		RequestValidationInput: input, Status: reply.Status, Header: reply.Header,
		Body: io.NopCloser(strings.NewReader(reply.Body)), Options: options,
	}); err != nil {
		c.t.Errorf("%s: the reply does not fit openapi.yaml: %.600v", reply.line, err)
	}
}

// A Reply is a whole response.
type Reply struct {
	Status int
	Header http.Header
	Body   string

	t    testing.TB
	line string
}

// Want fails the test unless the reply has this status and holds each of the texts.
func (r Reply) Want(status int, texts ...string) Reply {
	r.t.Helper()
	if r.Status != status {
		r.t.Errorf("%.100s: status %d, want %d: %.600s", r.line, r.Status, status, r.Body)
	}
	for _, text := range texts {
		if !strings.Contains(r.Body, text) {
			r.t.Errorf("%.100s: no %s in %.600s", r.line, text, r.Body)
		}
	}
	return r
}

// Without fails the test if the reply holds the text.
func (r Reply) Without(text string) Reply {
	r.t.Helper()
	if strings.Contains(r.Body, text) {
		r.t.Errorf("%.100s: unwanted %s in %.600s", r.line, text, r.Body)
	}
	return r
}

// Field returns a member of the JSON body: a string's text, or any other value as JSON.
func (r Reply) Field(name string) string {
	r.t.Helper()
	var members map[string]jsontext.Value
	if err := json.Unmarshal([]byte(r.Body), &members); err != nil {
		r.t.Fatalf("%.100s: %v", r.line, err)
	}
	if text, err := jsontext.AppendUnquote(nil, members[name]); err == nil {
		return string(text)
	}
	return string(members[name])
}
