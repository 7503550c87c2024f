// Package config declares the documents that govern calls; kinds.go has the table of their kinds.
// The packages below it parse, compile, compare and check them. None of them touches a database or the network.
package config

import (
	"fmt"
	"strconv"
	"strings"
	"time"

	"github.com/go-json-experiment/json"
)

// A Key identifies a document.
type Key struct {
	Kind Kind
	Name string
}

func (k Key) String() string {
	if k.Name == "" {
		return string(k.Kind)
	}
	return fmt.Sprintf("%s %q", k.Kind, k.Name)
}

// Folded returns the key under which the document is stored: the tools "Bash" and "bash" are one document.
func (k Key) Folded() Key {
	if k.Kind.Spec().IgnoresCase {
		k.Name = strings.ToLower(k.Name)
	}
	return k
}

// A Version identifies one change. The zero value precedes all changes.
type Version struct {
	Revision int64
	// Stamp is random. A database restored from backup hands out revision
	// numbers a second time, but never with the same stamp.
	Stamp string
}

func (v Version) String() string {
	return strings.TrimSuffix(strconv.FormatInt(v.Revision, 10)+"-"+v.Stamp, "-")
}

// A Document is a JSON body under a key, or the absence of one.
type Document struct {
	Key
	// Body is nil for a document that was deleted or never written.
	Body []byte
	// Version is that of the last change, which may be the deletion.
	Version Version
	// ExpiresAt is when DeleteExpired may remove the document; zero means never.
	ExpiresAt time.Time
	// Text is what the author wrote, which may be older than the body. No verdict depends on it.
	// It is nil where it was not read from the store, and in a write that leaves the earlier text in place.
	Text *string
}

// Live reports whether the document exists and has not expired.
func (d Document) Live(now time.Time) bool {
	return d.Body != nil && (d.ExpiresAt.IsZero() || now.Before(d.ExpiresAt))
}

// Decode reads the body into target, which an absent document leaves as it is.
// An unknown field is damage: it may be a restriction that this release would miss.
func (d Document) Decode(target any) error {
	if d.Body == nil {
		return nil
	}
	if err := json.Unmarshal(d.Body, target, json.RejectUnknownMembers(true)); err != nil {
		return &DamagedError{Key: d.Key, Cause: err}
	}
	return nil
}

// Encode replaces the body. The zero time means that the document never expires.
func (d *Document) Encode(body any, expiresAt time.Time) (err error) {
	d.ExpiresAt = expiresAt
	d.Body, err = json.Marshal(body, json.Deterministic(true))
	return err
}

// Remove makes the document an absent one.
func (d *Document) Remove() { *d = Document{Key: d.Key} }

// A DamagedError is a stored document that this release cannot use.
type DamagedError struct {
	Key   Key
	Cause error
}

func (e *DamagedError) Error() string {
	return fmt.Sprintf("the stored %s document is damaged: %v", e.Key, e.Cause)
}

// Changes bring a reader up to date.
type Changes struct {
	// Head is the version that they lead to.
	Head Version
	// Origin is the same for a database and its backups. It is empty until the first write.
	Origin string
	// Whole means that Documents is everything there is, and replaces what the
	// reader has. Otherwise it lists the writes and deletions in commit order.
	Whole     bool
	Documents []Document
}
