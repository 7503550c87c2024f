package console

import (
	"crypto/aes"
	"crypto/cipher"
	"crypto/pbkdf2"
	"crypto/sha256"
	"encoding/base64"
	"encoding/hex"
	"net/http"
	"strings"
	"sync"
	"time"

	"github.com/go-json-experiment/json"
)

// cookies are sealed, so that a session works on every replica,
// and does not hand a token to other programs on the same host.
type cookies struct {
	cipher func() (cipher.AEAD, error)
	secure bool
	now    func() time.Time
}

func newCookies(config Config) *cookies {
	return &cookies{secure: strings.HasPrefix(config.PublicURL, "https:"), now: config.Now,
		cipher: sync.OnceValues(func() (cipher.AEAD, error) {
			// A slow key keeps a reader from guessing the admin token from their own cookie.
			const rounds = 200_000
			key, err := pbkdf2.Key(sha256.New, config.Secret, []byte("pdp console"), rounds, 32)
			if err != nil {
				return nil, err
			}
			block, err := aes.NewCipher(key)
			if err != nil {
				return nil, err
			}
			return cipher.NewGCMWithRandomNonce(block)
		})}
}

type sealed[T any] struct {
	Value T
	Until time.Time
	// id is the same for every copy of a cookie, however it is spelt, and tells nothing of what it holds.
	id string
}

func (c *cookies) cookie(v *visit, name, value string, maxAge int) {
	// Lax lets a link from a chat message arrive signed in.
	http.SetCookie(v.w, &http.Cookie{ //nolint:gosec // Secure is set wherever the console is reached by HTTPS.
		Name: name, Value: value, Path: "/", MaxAge: maxAge, HttpOnly: true, SameSite: http.SameSiteLaxMode,
		Secure: c.secure || v.TLS != nil || v.Header.Get("X-Forwarded-Proto") == "https",
	})
}

func (c *cookies) clear(v *visit, name string) { c.cookie(v, name, "", -1) }

func setCookie[T any](c *cookies, v *visit, name string, value T, until time.Time) error {
	aead, err := c.cipher()
	if err != nil {
		return err
	}
	text, err := json.Marshal(sealed[T]{Value: value, Until: until})
	if err == nil {
		//nolint:gosec // This cipher draws its own nonce.
		c.cookie(v, name, base64.RawURLEncoding.EncodeToString(aead.Seal(nil, nil, text, []byte(name))),
			int(until.Sub(c.now()).Seconds()))
	}
	return err
}

// readCookie returns the zero value for one that is missing, forged or out of date.
func readCookie[T any](c *cookies, r *http.Request, name string) (none sealed[T]) {
	cookie, err := r.Cookie(name)
	if err != nil {
		return none
	}
	aead, err := c.cipher()
	if err != nil {
		return none
	}
	text, _ := base64.RawURLEncoding.DecodeString(cookie.Value) // What is not base64 does not open either.
	id := sha256.Sum256(text)
	var opened sealed[T]
	if text, err = aead.Open(nil, nil, text, []byte(name)); err != nil || json.Unmarshal(text, &opened) != nil ||
		!c.now().Before(opened.Until) {
		return none
	}
	opened.id = hex.EncodeToString(id[:])
	return opened
}
