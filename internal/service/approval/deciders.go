package approval

import (
	"context"
	"fmt"
	"slices"

	"pdp/internal/auth"
	"pdp/internal/policy"
	"pdp/internal/store"
)

// Needs words who may decide, as in "an admin, or a member of oncall".
func (r Request) Needs() string { return whoMayDecide(r.Approvers) }

func whoMayDecide(approvers [][]string) string {
	if len(approvers) == 0 {
		return "an admin or an approver"
	}
	return "an admin, or " + policy.DescribeApprovers(approvers)
}

// CheckDecider returns auth.ErrForbidden, with who is needed, unless the caller may approve and reject this call.
func (a *Approval) CheckDecider(caller auth.Caller) error {
	if caller.Require(auth.Approver) != nil || !approverOf(caller).Satisfies(a.Approvers) {
		return fmt.Errorf("%w: this call must be decided by %s", auth.ErrForbidden, a.Needs())
	}
	// The first admin token is exempt, so that one person can try the service with nothing else.
	if caller.IsNamedBy(a.Requester) {
		return fmt.Errorf("%w: this call was made with your own identity, so someone else must decide it: %s",
			auth.ErrForbidden, a.Needs())
	}
	if caller.AgentName != "" && caller.AgentName != a.AgentName {
		return fmt.Errorf("%w: the token decides only the calls of the agent %q", auth.ErrForbidden, caller.AgentName)
	}
	return nil
}

func approverOf(caller auth.Caller) *policy.Approver {
	if caller.Role == auth.Admin {
		return nil
	}
	return &policy.Approver{Groups: caller.Groups}
}

// outgrown reports whether an open approval cannot serve a call that now needs these approvers.
func outgrown(ctx context.Context, tx *store.Tx, open *store.Approval, approvers [][]string) (bool, error) {
	if len(approvers) == 0 || open.Status == store.StatusRejected {
		return false, nil
	}
	row, err := tx.Approval(ctx, open.ID)
	if err != nil || row == nil {
		return true, err
	}
	a, err := fromRow(row, row.ExpiresAt)
	if err != nil {
		return false, err
	}
	if row.Status == store.StatusPending {
		return !slices.EqualFunc(a.Approvers, approvers, slices.Equal), nil
	}
	return !a.Approver.Satisfies(approvers), nil
}
