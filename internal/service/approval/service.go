package approval

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"sync/atomic"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/google/uuid"
	"golang.org/x/sync/semaphore"
	"golang.org/x/time/rate"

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

// A Service keeps approvals. Requests and uses take turns by caller, and stay off the policy's write lock.
type Service struct {
	Store *store.Store
	Now   func() time.Time
	// Webhook announces new approvals, if it is not nil.
	Webhook *Webhook
	// Closing ends the waits in progress when it is done.
	Closing context.Context
	pending atomic.Int64
	// The waits in progress ask the store one at a time and at a bounded rate, so that many of them cannot crowd
	// the policy out of it.
	pollTurn *semaphore.Weighted
	pollRate *rate.Limiter
}

// NewService returns a service with no Webhook.
func NewService(closing context.Context, s *store.Store, now func() time.Time) *Service {
	const pollsPerSecond = 1000
	return &Service{
		Store: s, Now: now, Closing: closing,
		pollTurn: semaphore.NewWeighted(1), pollRate: rate.NewLimiter(pollsPerSecond, 1),
	}
}

// Request returns the id of the open approval for a call, after creating it if there is none.
// If the call was rejected and that approval has not lapsed, it also returns what to tell the caller.
func (s *Service) Request(ctx context.Context, binding Binding, request Request) (id, rejection string, _ error) {
	var standing *store.Approval
	err := s.Store.InTurn(ctx, binding.Caller, func(ctx context.Context) (err error) {
		standing, err = s.findOrAdd(ctx, binding, request)
		return err
	})
	if err != nil {
		return "", "", err
	}
	if standing.Status == store.StatusRejected {
		a, err := fromRow(standing, s.Now())
		if err != nil {
			return "", "", err
		}
		return a.ID, a.present("", s.Now()).Reason, nil
	}
	if s.Webhook != nil {
		s.Webhook.wake()
	}
	return standing.ID, "", nil
}

func (s *Service) findOrAdd(
	ctx context.Context, binding Binding, request Request,
) (standing *store.Approval, err error) {
	now := s.Now()
	request.CreatedAt = now.UTC().Truncate(time.Millisecond)
	row := store.Approval{
		ID: uuid.Must(uuid.NewV7()).String(), Thread: binding.Thread, Requester: binding.Caller,
		Status: string(Pending), ExpiresAt: now.Add(Lifetime), Outcome: []byte("{}"),
	}
	if row.Binding, err = s.bind(ctx, binding); err != nil {
		return nil, err
	}
	row.Gist = binding.gist(row.Binding)
	if row.Request, row.Summary, err = request.encode(); err != nil {
		return nil, err
	}
	if err := s.Store.Recover(ctx, now); err != nil {
		return nil, err
	}
	err = s.Store.AddApprovals(ctx, binding.Caller, now, func(ctx context.Context, tx *store.Tx) (err error) {
		if standing, err = tx.StandingApproval(ctx, row.Binding, row.Gist); err != nil {
			return err
		}
		if standing != nil {
			if replace, err := outgrown(ctx, tx, standing, request.Approvers); err != nil || !replace {
				return err
			}
			if err := tx.ExpireApproval(ctx, standing.ID); err != nil {
				return err
			}
			standing = nil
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
	return cmp.Or(standing, &row), err
}

// bind ties a call to this database, so that not even a pending approval comes back with a dump.
func (s *Service) bind(ctx context.Context, binding Binding) (string, error) {
	hash, err := binding.Hash()
	if err != nil {
		return "", err
	}
	table, err := s.Store.TableID(ctx)
	return hash + table, err
}

// A Use is the result of presenting an approval. The zero value denies.
type Use struct {
	Decision   policy.Decision
	Reason     string
	ApprovedBy string
}

// Use spends an approval on the call that it was given for, which now needs these approvers.
// After an error it is not spent.
func (s *Service) Use(
	ctx context.Context, id string, binding Binding, approvers [][]string, toolUseID string,
) (use Use, _ error) {
	err := s.Store.InTurn(ctx, binding.Caller, func(ctx context.Context) error {
		bound, err := s.bind(ctx, binding)
		// Whoever loses the race for an approval looks again, to learn what has become of it.
		for settled := false; !settled && err == nil; {
			use, settled, err = s.tryUse(ctx, id, bound, approvers, toolUseID)
		}
		return err
	})
	if err != nil {
		return Use{}, err
	}
	return use, nil
}

func (s *Service) tryUse(
	ctx context.Context, id, bound string, approvers [][]string, toolUseID string,
) (_ Use, settled bool, _ error) {
	if err := s.Store.Recover(ctx, s.Now()); err != nil {
		return Use{}, false, err
	}
	row, err := s.Store.ApprovalOutcome(ctx, id)
	if err != nil || row == nil || row.Binding != bound {
		const reason = "No approval with this id was requested for this call by this caller; request a new one."
		return Use{Reason: reason}, true, err
	}
	now := s.Now()
	a, err := fromRow(row, now)
	if err != nil {
		return Use{}, false, err
	}
	if (a.Status == Approved || a.Status == Used) && !a.Approver.Satisfies(approvers) {
		reason := "The call must now be approved by " + whoMayDecide(approvers) + "; request a new approval."
		return Use{Reason: reason}, true, nil
	}
	if a.Status != Approved {
		return a.present(toolUseID, now), true, nil
	}
	a.UsedAt, a.UsedBy = now.UTC().Truncate(time.Millisecond), toolUseID
	outcome, err := json.Marshal(a.Outcome)
	if err != nil {
		return Use{}, false, err
	}
	spent, err := s.Store.Spend(ctx, id, outcome, now)
	return a.present(toolUseID, now), spent, err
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
