package approval_test

import (
	"crypto/hmac"
	"crypto/sha256"
	"encoding/base64"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/go-json-experiment/json"

	"pdp/internal/server"
	"pdp/internal/service/approval"
	"pdp/internal/testing/pdptest"
)

const signingKey = "a-key-that-signs-webhooks"

type delivery struct {
	header http.Header
	body   []byte
}

func TestTheWebhookIsSignedRetriedAndPlain(t *testing.T) {
	t.Parallel()
	pdptest.OnBothStores(t, func(t *testing.T, db pdptest.Database) {
		deliveries := make(chan delivery, 16)
		var attempts atomic.Int32
		receiver := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			body, _ := io.ReadAll(r.Body)
			if attempts.Add(1) == 1 {
				w.WriteHeader(http.StatusBadGateway)
				return
			}
			deliveries <- delivery{r.Header, body}
		}))
		defer receiver.Close()
		s := start(t, db.Use, func(c *server.Config) {
			c.Webhook, c.PublicURL = approval.WebhookConfig{URL: receiver.URL, Secret: signingKey}, "https://pdp.example/"
		})
		id := s.request("make '<!channel> <https://evil.example|ok> [ok](https://evil.example) {{DATE(x)}} \u202e' " + strings.Repeat("&", 5000))

		var got delivery
		select {
		case got = <-deliveries:
		case <-time.After(time.Minute):
			t.Fatal("the webhook was not tried again")
		}
		mac := hmac.New(sha256.New, []byte(signingKey))
		mac.Write([]byte(id + "." + got.header.Get("Webhook-Timestamp") + "." + string(got.body)))
		if got.header.Get("Webhook-Signature") != "v1,"+base64.StdEncoding.EncodeToString(mac.Sum(nil)) || got.header.Get("Webhook-Id") != id {
			t.Errorf("the headers are %v", got.header)
		}
		wantPlain(t, got.body)
	})
}

func wantPlain(t *testing.T, body []byte) {
	t.Helper()
	type text struct {
		Type string `json:"type"`
		Text string `json:"text"`
	}
	var message struct {
		Text   string `json:"text"`
		Blocks []struct {
			Text text `json:"text"`
		} `json:"blocks"`
		Attachments []struct {
			Content struct {
				Body []struct {
					Inlines []text `json:"inlines"`
				} `json:"body"`
			} `json:"content"`
		} `json:"attachments"`
	}
	if err := json.Unmarshal(body, &message); err != nil || len(message.Attachments) != 1 || strings.Contains(message.Text, "make") {
		t.Fatalf("%v in %s", err, body)
	}
	var slack, teams string
	for i, block := range message.Blocks {
		if slack += block.Text.Text; i == len(message.Blocks)-1 {
			continue // The link.
		}
		if block.Text.Type != "plain_text" || len(block.Text.Text) > 3000 || strings.ContainsAny(block.Text.Text, "<>\u202e") {
			t.Errorf("Slack gets %.300v", block)
		}
	}
	for _, block := range message.Attachments[0].Content.Body {
		if teams += block.Inlines[0].Text; block.Inlines[0].Type != "TextRun" || strings.Contains(block.Inlines[0].Text, "{{") {
			t.Errorf("Teams gets %.300v", block)
		}
	}
	for _, shown := range []string{slack, teams} {
		if !strings.Contains(shown, `\u202e`) || !strings.Contains(shown, "cut short") || !strings.Contains(shown, "https://pdp.example/console/approval?id=") {
			t.Errorf("an approver sees %.600s", shown)
		}
	}
}

func TestWebhookSettingsAreChecked(t *testing.T) {
	for _, config := range []approval.WebhookConfig{
		{URL: "hooks.example/T0/private", Secret: signingKey}, {URL: "https://hooks.example/private"}, {URL: "https://hooks.example/private", Secret: "whsec_private!"},
	} {
		if _, err := approval.NewWebhook(config, ""); err == nil || strings.Contains(err.Error(), "private") {
			t.Errorf("%+v gives %v", config, err)
		}
	}
}
