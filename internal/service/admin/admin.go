// Package admin holds the operations that read and change what governs agents.
// Each takes its caller and authorises it, so every front end has the same rules.
package admin

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"go.uber.org/zap"

	"pdp/internal/audit"
	"pdp/internal/auth"
	"pdp/internal/config"
	"pdp/internal/config/document"
	"pdp/internal/config/hookdef"
	"pdp/internal/policy"
	"pdp/internal/policy/mask"
	"pdp/internal/service/approval"
	"pdp/internal/service/replica"
	"pdp/internal/store"
	"pdp/internal/text/mistake"
)

var (
	// ErrChanged means that the document is not at a version that the write expects.
	ErrChanged = errors.New("the document has changed since it was read: read it again and repeat the change")
	// ErrNotInForce means that a write was committed, but this replica could not read it back.
	ErrNotInForce = errors.New("the change is stored, but this replica has lost the store and will use it only once " +
		"that is back")
)

// A Service carries out the operations. Every field is required.
type Service struct {
	Masker    mask.Masker
	Store     *store.Store
	Replica   *replica.Replica
	Engine    *policy.Engine
	Approvals *approval.Service
	Tallies   *audit.Tallies
	// HooksUnavailable says why hooks of a type cannot run here, or returns nil.
	HooksUnavailable func(hookdef.Type) error
	// HookSyntax says what is wrong with a script, or fails if it cannot tell.
	HookSyntax func(context.Context, *hookdef.Hook) (string, error)
	Retention  time.Duration
	Now        func() time.Time
	Log        *zap.Logger
}

// Options qualify a write.
type Options struct {
	// IfMatch lists the versions that the document may be at; nil means any.
	IfMatch []string
	// IfAbsent refuses to replace a document.
	IfAbsent bool
	// DryRun checks the write and stores nothing.
	DryRun bool
	Trace  audit.Trace

	// These go into the record of the change.
	restoredFrom, undoes int64
	grantTakenBack       string
}

// A Result is a document as it stands after an operation.
type Result[T any] struct {
	Document T `json:",embed"`
	// Warnings tell of parts of a write that will not act as written.
	Warnings []string `json:"warnings,omitempty"`
	// Version is what Options.IfMatch compares with. A dry run gives the stored one.
	Version string `json:"-"`
}

// A getter is the store or its write transaction.
type getter interface {
	Get(ctx context.Context, key config.Key) (config.Document, error)
}

// live returns a document, as absent if it has expired.
func (s *Service) live(ctx context.Context, from getter, key config.Key) (config.Document, error) {
	d, err := from.Get(ctx, key)
	if !d.Live(s.Now()) {
		d.Body, d.ExpiresAt = nil, time.Time{}
	}
	return d, err
}

// read is live for a caller whose role has been checked.
func (s *Service) read(ctx context.Context, caller auth.Caller, key config.Key) (config.Document, error) {
	if err := s.checkNotRevoked(ctx, s.Store, caller); err != nil {
		return config.Document{}, err
	}
	return s.live(ctx, s.Store, key)
}

func (s *Service) list(ctx context.Context, caller auth.Caller, kind config.Kind) ([]config.Document, error) {
	if err := s.admit(ctx, caller, kind.Spec().Reader); err != nil {
		return nil, err
	}
	documents, err := s.Store.List(ctx, kind)
	now := s.Now()
	return slices.DeleteFunc(documents, func(d config.Document) bool { return !d.Live(now) }), err
}

// admit returns why a caller may not read as a role, or what is wrong with the names that it looks up, or nil.
func (s *Service) admit(ctx context.Context, caller auth.Caller, role auth.Role, names ...string) error {
	if err := caller.Require(role); err != nil {
		return err
	}
	return cmp.Or(s.checkNotRevoked(ctx, s.Store, caller), checkNames(names...))
}

// checkNotRevoked asks the store itself, because the snapshot that accepted the
// caller's token may lag behind a revocation on another replica.
func (s *Service) checkNotRevoked(ctx context.Context, from getter, caller auth.Caller) error {
	if caller.TokenID == "" {
		return nil
	}
	token, err := from.Get(ctx, config.Key{Kind: config.KindToken, Name: caller.TokenID})
	if err == nil && !token.Live(s.Now()) {
		return fmt.Errorf("%w: this one has been revoked", auth.ErrUnauthenticated)
	}
	return err
}

func checkName(name string) error {
	var mistakes mistake.List
	if strings.TrimSpace(name) == "" {
		mistakes.Add("name", "must not be blank")
	}
	document.CheckName(&mistakes, "name", name)
	return mistakes.Err()
}

// checkNames is for names that are only looked up, and may be empty.
func checkNames(names ...string) error {
	var mistakes mistake.List
	for _, name := range names {
		document.CheckName(&mistakes, "name", name)
	}
	return mistakes.Err()
}
