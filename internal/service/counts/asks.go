package counts

import (
	"cmp"
	"context"
	"crypto/rand"
	"crypto/sha256"
	"fmt"
	"time"

	"github.com/go-json-experiment/json"

	"pdp/internal/store"
)

// A runtime may put an ask to its own user, whose answer the service never hears. So an ask is kept open with what
// its call would add, and that is added when the runtime reports that the call has run.

const (
	// askLifetime is how long the user may take to answer, and the call to run.
	askLifetime = 24 * time.Hour
	// MaxOpenAsks is how many are kept for one caller. Asks that were declined stay open, so the oldest make room.
	MaxOpenAsks = 10_000
)

func (a Account) openAsk(ctx context.Context, tx *store.Tx, call Call, additions []addition) error {
	encoded, err := json.Marshal(additions)
	if err != nil {
		return err
	}
	// A repeated request has the same tool_use_id, and is the same ask. Without one, each may be a call of its own.
	id := sha256.Sum256(fmt.Appendf(nil, "%q", []string{a.owner(), call.Hash, cmp.Or(call.ToolUseID, rand.Text())}))
	if err := tx.PutOpenAsk(ctx, &store.OpenAsk{
		ID: fmt.Sprintf("%x", id[:16]), Owner: a.owner(), CallHash: call.Hash, ToolUseID: call.ToolUseID,
		ExpiresAt: a.Now().Add(askLifetime), Additions: encoded,
	}); err != nil {
		return err
	}
	return tx.KeepNewestAsks(ctx, a.owner(), MaxOpenAsks)
}

// Confirm counts a call that has run, if an ask for it is open. Any other has been counted before it ran.
// After an error the call is still owed, unless only shadow rules count it.
func (a Account) Confirm(ctx context.Context, call Call) error {
	if a.Shadow {
		return a.inTurn(ctx, func(ctx context.Context) error { return a.confirm(ctx, call) })
	}
	if !a.Owe(call) {
		return errOwesTooMany
	}
	return a.inTurn(ctx, func(context.Context) error { return nil })
}

func (a Account) confirm(ctx context.Context, call Call) error {
	// Whoever loses the race for an ask looks again, since an equal call may have left another.
	for {
		ask, err := a.Store.OpenAsk(ctx, a.owner(), call.Hash, call.ToolUseID, a.Now())
		if ask == nil {
			return err
		}
		if closed, err := a.closeAsk(ctx, ask); err != nil {
			return err
		} else if closed {
			a.Observe(Added)
			return nil
		}
	}
}

func (a Account) closeAsk(ctx context.Context, ask *store.OpenAsk) (closed bool, _ error) {
	var additions []addition
	if err := json.Unmarshal(ask.Additions, &additions); err != nil {
		return false, err
	}
	counters := make([]store.Counter, len(additions))
	for i, one := range additions {
		counters[i] = one.counter()
	}
	err := a.Store.ChangeCounts(ctx, counters, func(ctx context.Context, tx *store.Tx) (err error) {
		if closed, err = tx.CloseAsk(ctx, ask.ID); closed {
			_, err = a.add(ctx, tx, additions)
		}
		return err
	})
	return closed, err
}
