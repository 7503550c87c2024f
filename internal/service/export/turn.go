package export

import (
	"context"
	"errors"
	"time"

	"pdp/internal/store"
)

var errOthersTurn = errors.New("another replica is exporting")

// A turn is a lease on the export, so that one replica sends at a time. If clocks differ
// so much that two do, records are sent twice, but only one of them moves the position.
type turn struct {
	store   *store.Store
	replica string
	length  time.Duration
	now     func() time.Time
	// state is what the store had last.
	state store.Export
}

// take returns the position from which to send, or errOthersTurn.
func (t *turn) take(ctx context.Context) (sent string, err error) {
	if t.state, err = t.store.Export(ctx); err != nil {
		return "", err
	}
	// A turn that ends too far ahead was taken by a wrong clock, and must not stop the export until then.
	if left := t.state.HeldUntil.Sub(t.now()); t.state.Holder != t.replica && left > 0 && left <= 10*t.length {
		return "", errOthersTurn
	}
	return t.state.Sent, t.keep(ctx, t.state.Sent)
}

// keep stores a position, and sees to it that at least half of the turn is left.
func (t *turn) keep(ctx context.Context, sent string) error {
	if t.state.Holder == t.replica && t.state.Sent == sent && t.state.HeldUntil.Sub(t.now()) > t.length/2 {
		return nil
	}
	return t.swap(ctx, store.Export{Sent: sent, Holder: t.replica, HeldUntil: t.now().Add(t.length)})
}

// end lets another replica take over at once. If that fails, the turn runs out.
func (t *turn) end(ctx context.Context) {
	if t.state.Holder == t.replica {
		_ = t.swap(ctx, store.Export{Sent: t.state.Sent, HeldUntil: time.UnixMilli(0)})
	}
}

func (t *turn) swap(ctx context.Context, next store.Export) error {
	swapped, err := t.store.SwapExport(ctx, t.state, next)
	if err != nil {
		return err
	}
	if !swapped {
		return errOthersTurn
	}
	t.state = next
	return nil
}
