package approval

import (
	"bytes"
	"cmp"
	"context"
	"crypto/hmac"
	"crypto/sha256"
	"encoding/base64"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"strconv"
	"strings"
	"sync"
	"time"

	"go.uber.org/zap"

	"pdp/internal/store"
)

const (
	sendTimeout = 10 * time.Second
	// claimFor is how long other replicas leave an announcement to the one that took it.
	claimFor   = 3 * sendTimeout
	maxBackoff = time.Minute
	atOnce     = 16
	minSecret  = 16
)

// WebhookConfig says where new approvals are announced.
type WebhookConfig struct {
	URL, Secret string
}

// A Webhook announces approvals at least once. The store is its queue, so any
// replica can finish what another began.
type Webhook struct {
	config WebhookConfig
	// publicURL is the service's address as approvers reach it.
	publicURL string
	key       []byte
	client    *http.Client
	woken     chan struct{}
}

// NewWebhook returns nil if there is no URL. Its errors quote neither the URL
// nor the secret: for Slack and Teams, the URL is the credential.
func NewWebhook(config WebhookConfig, publicURL string) (*Webhook, error) {
	if config.URL == "" {
		return nil, nil
	}
	if u, err := url.Parse(config.URL); err != nil || u.Host == "" || u.Scheme != "https" && u.Scheme != "http" {
		return nil, errors.New("--webhook-url must be an http or https URL")
	}
	key := []byte(config.Secret)
	if encoded, ok := strings.CutPrefix(config.Secret, "whsec_"); ok {
		var err error
		if key, err = base64.StdEncoding.DecodeString(encoded); err != nil {
			return nil, errors.New("--webhook-secret starts with whsec_, but the rest is not base64")
		}
	}
	if len(key) < minSecret {
		return nil, fmt.Errorf("a webhook is signed, so --webhook-secret needs at least %d characters", minSecret)
	}
	return &Webhook{config: config, publicURL: publicURL, key: key, woken: make(chan struct{}, 1), client: &http.Client{
		Timeout:       sendTimeout,
		CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
	}}, nil
}

func (w *Webhook) wake() {
	select {
	case w.woken <- struct{}{}:
	default:
	}
}

// Announce sends what is due, on each tick and each new approval, until ctx ends.
func (s *Service) Announce(ctx context.Context, tick <-chan time.Time, log *zap.Logger) {
	defer s.Webhook.client.CloseIdleConnections()
	for {
		select {
		case <-ctx.Done():
			return
		case <-tick:
		case <-s.Webhook.woken:
		}
		now := s.Now()
		// An outage is logged by the replica, and the next tick tries again.
		due, _ := s.Store.ClaimAnnouncements(ctx, now, now.Add(claimFor), atOnce)
		var sending sync.WaitGroup
		for i := range due {
			sending.Go(func() { s.announce(ctx, due[i], log) })
		}
		sending.Wait()
		if len(due) == atOnce {
			s.Webhook.wake()
		}
	}
}

func (s *Service) announce(ctx context.Context, due store.Announcement, log *zap.Logger) {
	var again time.Time
	a, err := s.listed(ctx, due.ApprovalID)
	// A retry is of no use once nobody can decide.
	if err == nil && (a.Status == Pending || due.Attempt == 1 && a.Status != Expired) {
		var wait time.Duration
		if wait, err = s.Webhook.send(ctx, a, s.Now()); err != nil {
			again = s.Now().Add(min(max(wait, time.Second<<min(due.Attempt-1, 8)), maxBackoff))
		}
	}
	if err = errors.Join(err, s.Store.AnnounceAgain(ctx, due.ApprovalID, again)); err != nil && ctx.Err() == nil {
		log.Warn("cannot announce an approval", zap.String("approval", due.ApprovalID), zap.Int("attempt", due.Attempt),
			zap.Error(err))
	}
}

// send posts one announcement, signed as Standard Webhooks describes. It
// returns how long the receiver wants us to wait, if it says.
func (w *Webhook) send(ctx context.Context, a *Approval, now time.Time) (time.Duration, error) {
	body, err := announcementOf(a, w.publicURL)
	if err != nil {
		return 0, err
	}
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, w.config.URL, bytes.NewReader(body))
	if err != nil {
		return 0, errors.New("the webhook's URL is not usable")
	}
	timestamp, mac := strconv.FormatInt(now.Unix(), 10), hmac.New(sha256.New, w.key)
	mac.Write(append([]byte(a.ID+"."+timestamp+"."), body...))
	request.Header.Set("Content-Type", "application/json")
	request.Header.Set("Webhook-Id", a.ID)
	request.Header.Set("Webhook-Timestamp", timestamp)
	request.Header.Set("Webhook-Signature", "v1,"+base64.StdEncoding.EncodeToString(mac.Sum(nil)))
	response, err := w.client.Do(request)
	if err != nil {
		// The outer error quotes the URL.
		return 0, cmp.Or(errors.Unwrap(err), errors.New("the request failed"))
	}
	defer response.Body.Close()
	if response.StatusCode/100 == 2 {
		return 0, nil
	}
	seconds, _ := strconv.ParseInt(response.Header.Get("Retry-After"), 10, 16)
	return time.Duration(seconds) * time.Second, fmt.Errorf("the receiver answered %d", response.StatusCode)
}
