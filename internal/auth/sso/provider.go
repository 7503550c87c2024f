package sso

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"sync"
	"time"

	"github.com/coreos/go-oidc/v3/oidc"
	"github.com/go-json-experiment/json/jsontext"
	"golang.org/x/time/rate"

	"pdp/internal/auth"
)

const (
	fetchTimeout = 5 * time.Second
	// keysLast is how long keys are trusted before they are read again, so
	// that one which the provider has withdrawn stops working.
	keysLast                     = 10 * time.Minute
	fetchesPerSecond, fetchBurst = 1, 20
	maxFetched                   = 1 << 20
)

// A discovery is what the provider has published. It is replaced now and then.
type discovery struct {
	provider *oidc.Provider
	verifier *oidc.IDTokenVerifier
	at       time.Time
}

func (o *OIDC) discovered(ctx context.Context) (*discovery, error) {
	if found := o.current.Load(); found == nil || o.now().Sub(found.at) >= keysLast {
		_, err, _ := o.discovers.Do("", func() (any, error) { return nil, o.discover(context.WithoutCancel(ctx)) })
		if err != nil {
			return nil, fmt.Errorf("%w: %w", ErrProviderDown, err)
		}
	}
	return o.current.Load(), nil
}

func (o *OIDC) verify(ctx context.Context, token string) (*oidc.IDToken, error) {
	found, err := o.discovered(ctx)
	if err != nil {
		return nil, err
	}
	parsed, err := found.verifier.Verify(ctx, token)
	if _, expired := errors.AsType[*oidc.TokenExpiredError](err); expired {
		return nil, fmt.Errorf("%w: this one has expired", auth.ErrUnauthenticated)
	}
	if err != nil {
		// The cause can quote the token.
		return nil, fmt.Errorf("%w: this one is not signed by the configured issuer for this audience",
			auth.ErrUnauthenticated)
	}
	return parsed, nil
}

func (o *OIDC) discover(ctx context.Context) error {
	client := &http.Client{Transport: o.fetcher}
	found, err := oidc.NewProvider(oidc.ClientContext(ctx, client), o.config.Issuer)
	if err != nil {
		return err
	}
	var endpoints struct {
		Keys string `json:"jwks_uri"`
	}
	if err := found.Claims(&endpoints); err != nil {
		return err
	}
	// go-oidc reports keys that it cannot get as a bad signature, so they are read here first.
	if _, err := o.fetcher.get(ctx, endpoints.Keys); err != nil {
		return err
	}
	o.current.Store(&discovery{provider: found,
		verifier: found.Verifier(&oidc.Config{ClientID: o.config.Audience, Now: o.now}), at: o.now()})
	return nil
}

// A fetcher is go-oidc's transport. It answers with the last good copy while the
// provider is out of reach, and while forged tokens, each of which makes go-oidc
// look for a new key, would flood it with requests.
type fetcher struct {
	limiter *rate.Limiter
	mu      sync.Mutex
	known   map[string][]byte
}

func (f *fetcher) RoundTrip(request *http.Request) (*http.Response, error) {
	body, err := f.get(request.Context(), request.URL.String())
	if err != nil {
		return nil, err
	}
	return &http.Response{
		StatusCode: http.StatusOK, Header: http.Header{}, Body: io.NopCloser(bytes.NewReader(body)),
	}, nil
}

func (f *fetcher) get(ctx context.Context, url string) ([]byte, error) {
	body, err := []byte(nil), errors.New("it has been asked too often")
	if f.limiter.Allow() {
		body, err = fetch(ctx, url)
	}
	f.mu.Lock()
	defer f.mu.Unlock()
	if err == nil {
		f.known[url] = body
	}
	if body, known := f.known[url]; known {
		return body, nil
	}
	return nil, err
}

func fetch(ctx context.Context, url string) ([]byte, error) {
	ctx, cancel := context.WithTimeout(ctx, fetchTimeout)
	defer cancel()
	//nolint:gosec // The URL is the issuer's, or one that it publishes.
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, url, nil)
	if err != nil {
		return nil, err
	}
	response, err := http.DefaultClient.Do(request) //nolint:gosec // As above.
	if err != nil {
		return nil, err
	}
	defer response.Body.Close()
	body, err := io.ReadAll(io.LimitReader(response.Body, maxFetched))
	if err == nil && (response.StatusCode != http.StatusOK || !jsontext.Value(body).IsValid()) {
		err = fmt.Errorf("%s answered %d, and not with its JSON", url, response.StatusCode)
	}
	return body, err
}
