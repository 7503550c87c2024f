package approval

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"sync"
	"sync/atomic"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/google/uuid"

	"pdp/internal/policy"
	"pdp/internal/store"
)

// maxPending keeps one runaway caller from burying the approvers.
const maxPending = 1000

var (
	// ErrNotFound also covers another caller's approval, so that its id tells nothing.
	ErrNotFound = errors.New("there is no such approval")
	// ErrSettled means that the approval is no longer pending.
	ErrSettled = errors.New("the approval is no longer pending")
	// ErrTooMany means that the caller has too many pending approvals.
	ErrTooMany = fmt.Errorf("the caller already has %d approvals pending", maxPending)
)

// A Service keeps approvals. Changes run under the store's write lock, which
// is what makes a use happen once across all replicas.
type Service struct {
	Store *store.Store
	Now   func() time.Time
	// Webhook announces new approvals, if it is not nil.
	Webhook *Webhook
	// Closing ends the waits in progress.
	Closing <-chan struct{}

	pending atomic.Int64
	// polling is held by the one wait that is asking the store.
	polling     chan struct{}
	makePolling sync.Once
}

// Request returns the id of the open approval for a call, after creating it if there is none.
func (s *Service) Request(ctx context.Context, binding Binding, request Request) (id string, _ error) {
	now := s.Now()
	request.CreatedAt = now.UTC().Truncate(time.Millisecond)
	row := store.Approval{
		ID: uuid.Must(uuid.NewV7()).String(), Thread: binding.Thread, Requester: binding.Caller,
		Status: string(Pending), ExpiresAt: now.Add(Lifetime), Outcome: []byte("{}"),
	}
	hash, err := binding.hash()
	if err != nil {
		return "", err
	}
	if row.Request, err = json.Marshal(request); err != nil {
		return "", err
	}
	err = s.Store.Update(ctx, binding.Caller, now, func(ctx context.Context, tx *store.Tx) (err error) {
		if row.Binding, err = s.bind(ctx, tx, hash); err != nil {
			return err
		}
		open, err := tx.OpenApproval(ctx, row.Binding)
		if err != nil || open != nil {
			row.ID = cmp.Or(open, &row).ID
			return err
		}
		pending, err := tx.CountPending(ctx, binding.Caller)
		if err != nil {
			return err
		}
		if pending >= maxPending {
			return ErrTooMany
		}
		return tx.AddApproval(ctx, &row, s.Webhook != nil)
	})
	if err == nil && s.Webhook != nil {
		s.Webhook.wake()
	}
	return row.ID, err
}

// bind ties a call to this database, since an approval that a backup brings back may have been used since.
func (s *Service) bind(ctx context.Context, tx *store.Tx, hash string) (string, error) {
	incarnation, err := s.Store.Incarnation(ctx, tx)
	return hash + incarnation, err
}

// A Use is the result of presenting an approval. The zero value denies.
type Use struct {
	Decision   policy.Decision
	Reason     string
	ApprovedBy string
}

// Use spends an approval on the call that it was given for. After an error it is not spent.
func (s *Service) Use(ctx context.Context, id string, binding Binding, toolUseID string) (Use, error) {
	hash, err := binding.hash()
	if err != nil {
		return Use{}, err
	}
	use := Use{Reason: "No approval with this id was requested for this call by this caller; request a new one."}
	err = s.Store.Update(ctx, binding.Caller, s.Now(), func(ctx context.Context, tx *store.Tx) error {
		bound, err := s.bind(ctx, tx, hash)
		if err != nil {
			return err
		}
		row, err := tx.Approval(ctx, id)
		if err != nil || row == nil || row.Binding != bound {
			return err
		}
		now := s.Now()
		a, err := fromRow(row, now)
		if err != nil {
			return err
		}
		if use = a.present(toolUseID, now); a.Status != Approved {
			return nil
		}
		a.Status, a.UsedAt, a.UsedBy = Used, now.UTC().Truncate(time.Millisecond), toolUseID
		return a.saveOutcome(ctx, tx)
	})
	if err != nil {
		return Use{}, err
	}
	return use, nil
}

func (a *Approval) present(toolUseID string, now time.Time) Use {
	retry := a.Status == Used && toolUseID != "" && toolUseID == a.UsedBy && now.Before(a.ExpiresAt)
	switch {
	case a.Status == Approved || retry:
		return Use{Decision: policy.Allow, Reason: "Approved by " + a.DecidedBy + ".", ApprovedBy: a.DecidedBy}
	case a.Status == Pending:
		return Use{Decision: policy.Ask, Reason: "The approval is still pending; wait for it, then repeat the call."}
	case a.Status == Rejected && a.DecisionReason != "":
		return Use{Reason: "Rejected by " + a.DecidedBy + ": " + a.DecisionReason}
	case a.Status == Rejected:
		return Use{Reason: "Rejected by " + a.DecidedBy + "; find another way."}
	case a.Status == Used:
		return Use{Reason: "The approval has been used already; request a new one."}
	}
	return Use{Reason: "The approval has expired; request a new one."}
}

func (a *Approval) saveOutcome(ctx context.Context, tx *store.Tx) error {
	outcome, err := json.Marshal(a.Outcome)
	if err != nil {
		return err
	}
	row := store.Approval{ID: a.ID, Status: string(a.Status), Outcome: outcome, ExpiresAt: a.ExpiresAt}
	return tx.SetOutcome(ctx, &row)
}
