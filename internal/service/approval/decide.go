package approval

import (
	"context"
	"fmt"
	"time"

	"github.com/go-json-experiment/json"

	"pdp/internal/audit"
	"pdp/internal/auth"
	"pdp/internal/store"
)

// A Decision is an approver's answer.
type Decision struct {
	By      auth.Caller
	Approve bool
	Reason  string
	// RememberFor is how long the same call is then allowed; zero is not at all.
	RememberFor time.Duration
}

// Decide returns a pending approval as a decision leaves it, and fills in the
// record of that. Save stores both. The reason must be masked already.
func Decide(ctx context.Context, tx *store.Tx, thread, id string, d Decision, record *audit.Record) (*Approval, error) {
	row, err := tx.Approval(ctx, id)
	if err != nil {
		return nil, err
	}
	if row == nil || row.Thread != thread {
		return nil, ErrNotFound
	}
	a, err := fromRow(row, record.Time)
	if err != nil {
		return nil, err
	}
	if err := a.CheckDecider(d.By); err != nil {
		return nil, err
	}
	if a.Status != Pending {
		return nil, fmt.Errorf("%w: it is %s", ErrSettled, a.Status)
	}
	a.Status, record.Decision = Rejected, "reject"
	if d.Approve {
		a.Status, record.Decision, record.ApprovedBy = Approved, "approve", record.Caller
		a.Approver = approverOf(d.By)
	}
	a.DecidedBy, a.DecidedAt, a.DecisionReason = record.Caller, record.Time.Truncate(time.Millisecond), d.Reason
	record.ApprovalID, record.Reason = a.ID, d.Reason
	record.Call, record.Rule, record.Masked = a.Call, a.Rule, a.Masked
	if record.Trace == (audit.Trace{}) {
		record.Trace = a.Trace
	}
	record.Shorten()
	return a, nil
}

// Save stores a decided approval together with its record.
func (a *Approval) Save(ctx context.Context, tx *store.Tx, record *audit.Record) error {
	if err := record.Commit(ctx, tx); err != nil {
		return err
	}
	outcome, err := json.Marshal(a.Outcome)
	if err != nil {
		return err
	}
	row := store.Approval{ID: a.ID, Status: string(a.Status), Outcome: outcome, ExpiresAt: a.ExpiresAt}
	return tx.SetOutcome(ctx, &row)
}
