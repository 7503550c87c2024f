package auth

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"sync"
	"time"

	"github.com/coreos/go-oidc/v3/oidc"
	"golang.org/x/time/rate"
)

const (
	fetchTimeout = 5 * time.Second
	// keysLast is how long keys are trusted before they are read again, so
	// that one which the provider has withdrawn stops working.
	keysLast                     = 10 * time.Minute
	fetchesPerSecond, fetchBurst = 1, 10
)

// A provider holds go-oidc's verifier, and replaces it now and then.
type provider struct {
	config OIDCConfig
	now    func() time.Time
	client *http.Client

	mu       sync.Mutex
	verifier *oidc.IDTokenVerifier
	madeAt   time.Time
	renewing bool
}

func newProvider(config OIDCConfig, now func() time.Time) *provider {
	return &provider{config: config, now: now, client: &http.Client{
		Transport: paced{rate.NewLimiter(fetchesPerSecond, fetchBurst)}, Timeout: fetchTimeout,
	}}
}

func (p *provider) verify(ctx context.Context, token string) (*oidc.IDToken, error) {
	verifier, err := p.current(ctx)
	if err != nil {
		return nil, fmt.Errorf("%w: %w", ErrProviderDown, err)
	}
	parsed, err := verifier.Verify(ctx, token)
	if _, expired := errors.AsType[*oidc.TokenExpiredError](err); expired {
		return nil, fmt.Errorf("%w: this one has expired", ErrUnauthenticated)
	}
	if err != nil {
		// The cause can quote the token.
		return nil, fmt.Errorf("%w: this one is not signed by the configured issuer for this audience", ErrUnauthenticated)
	}
	return parsed, nil
}

// current keeps the old verifier while the provider is out of reach, and while another call renews it.
func (p *provider) current(ctx context.Context) (*oidc.IDTokenVerifier, error) {
	p.mu.Lock()
	old := p.verifier
	due := old == nil || !p.renewing && p.now().Sub(p.madeAt) >= keysLast
	p.renewing = p.renewing || due
	p.mu.Unlock()
	if !due {
		return old, nil
	}

	next, err := p.discover(context.WithoutCancel(ctx))
	p.mu.Lock()
	defer p.mu.Unlock()
	p.renewing = false
	switch {
	case err == nil:
		p.verifier, p.madeAt = next, p.now()
	case old != nil:
		const retryIn = time.Minute
		p.madeAt, err = p.now().Add(retryIn-keysLast), nil
	}
	return p.verifier, err
}

func (p *provider) discover(ctx context.Context) (*oidc.IDTokenVerifier, error) {
	found, err := oidc.NewProvider(oidc.ClientContext(ctx, p.client), p.config.Issuer)
	if err != nil {
		return nil, err
	}
	return found.Verifier(&oidc.Config{ClientID: p.config.Audience, Now: p.now}), nil
}

// paced is a transport that keeps forged tokens, each of which makes go-oidc
// look for a new key, from turning into a flood of requests to the provider.
type paced struct{ limiter *rate.Limiter }

func (p paced) RoundTrip(request *http.Request) (*http.Response, error) {
	if err := p.limiter.Wait(request.Context()); err != nil {
		return nil, err
	}
	return http.DefaultTransport.RoundTrip(request)
}
