package console

import (
	"crypto/aes"
	"crypto/cipher"
	"crypto/pbkdf2"
	"crypto/sha256"
	"encoding/base64"
	"fmt"
	"net/http"
	"strings"
	"time"

	"github.com/go-json-experiment/json"
)

// A cookie is the name of one that holds a T. Cookies are encrypted, so that a session
// works on every replica, and does not hand a token to other programs on the same host.
type cookie[T any] string

// contents are what a cookie holds.
type contents[T any] struct {
	Value T
	Until time.Time
	// id is the same for every copy of a cookie, however it is spelt, and tells nothing of what it holds.
	id string
}

func cookieCipher(secret string) (cipher.AEAD, error) {
	// A slow key keeps a reader from guessing the admin token from their own cookie.
	const rounds = 200_000
	key, err := pbkdf2.Key(sha256.New, secret, []byte("pdp console"), rounds, 32)
	if err != nil {
		return nil, err
	}
	block, err := aes.NewCipher(key)
	if err != nil {
		return nil, err
	}
	return cipher.NewGCMWithRandomNonce(block)
}

func (name cookie[T]) set(v *visit, value T, until time.Time) error {
	aead, err := v.cipher()
	if err != nil {
		return err
	}
	text, err := json.Marshal(contents[T]{Value: value, Until: until})
	if err != nil {
		return err
	}
	sealed := aead.Seal(nil, nil, text, []byte(name)) //nolint:gosec // This cipher draws its own nonce.
	name.send(v, base64.RawURLEncoding.EncodeToString(sealed), int(until.Sub(v.Now()).Seconds()))
	return nil
}

func (name cookie[T]) clear(v *visit) { name.send(v, "", -1) }

func (name cookie[T]) send(v *visit, value string, maxAge int) {
	// Lax lets a link from a chat message arrive signed in.
	http.SetCookie(v.w, &http.Cookie{ //nolint:gosec // Secure is set wherever the console is reached by HTTPS.
		Name: string(name), Value: value, Path: "/", MaxAge: maxAge, HttpOnly: true, SameSite: http.SameSiteLaxMode,
		Secure: v.isHTTPS(),
	})
}

func (v *visit) isHTTPS() bool {
	return strings.HasPrefix(v.PublicURL, "https:") || v.TLS != nil || v.Header.Get("X-Forwarded-Proto") == "https"
}

// read returns the zero value for a cookie that is missing, forged or out of date.
func (name cookie[T]) read(v *visit) (none contents[T]) {
	sent, err := v.Cookie(string(name))
	if err != nil {
		return none
	}
	aead, err := v.cipher()
	if err != nil {
		return none
	}
	sealed, _ := base64.RawURLEncoding.DecodeString(sent.Value) // What is not base64 does not open either.
	text, err := aead.Open(nil, nil, sealed, []byte(name))
	opened := contents[T]{id: fmt.Sprintf("%x", sha256.Sum256(sealed))}
	if err != nil || json.Unmarshal(text, &opened) != nil || !v.Now().Before(opened.Until) {
		return none
	}
	return opened
}
