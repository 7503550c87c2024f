package admin

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"time"

	"pdp/internal/audit"
	"pdp/internal/auth"
	"pdp/internal/config"
	"pdp/internal/config/document"
	"pdp/internal/policy"
	"pdp/internal/service/approval"
)

// PendingApprovals lists those of a thread, or of all threads if it is empty, oldest first.
func (s *Service) PendingApprovals(
	ctx context.Context, caller auth.Caller, thread string, paging Paging,
) (page Page[*approval.Approval], _ error) {
	if err := s.admit(ctx, caller, auth.Reader, thread, paging.Cursor); err != nil {
		return page, err
	}
	found, more, err := s.Approvals.Pending(ctx, thread, paging.Cursor, paging.limit(MaxPage))
	page.Value = found
	if more && err == nil {
		page.NextCursor = found[len(found)-1].ID
	}
	return page, err
}

// Approval returns one to a reader or to the runtime that asked for it. If it
// is pending, Approval waits up to a time for that to change.
func (s *Service) Approval(
	ctx context.Context, caller auth.Caller, thread, id string, wait time.Duration,
) (*approval.Approval, error) {
	if caller.Role != auth.Runtime {
		if err := s.admit(ctx, caller, auth.Reader); err != nil {
			return nil, err
		}
	}
	if err := checkNames(thread, id); err != nil {
		return nil, err
	}
	return s.Approvals.Get(ctx, caller, thread, id, wait)
}

// ApproverGroups returns those of the caller's groups that a rule names as approvers.
func (s *Service) ApproverGroups(ctx context.Context, caller auth.Caller) ([]string, error) {
	if err := caller.Require(auth.Reader); err != nil {
		return nil, err
	}
	var global policy.Permissions
	d, err := s.read(ctx, caller, config.Key{Kind: config.KindGlobal})
	if err = cmp.Or(err, d.Decode(&global)); err != nil {
		return nil, err
	}
	waiting := slices.Concat(global.Confirm, global.Ask)
	return slices.DeleteFunc(slices.Clone(caller.Groups), func(group string) bool {
		return !slices.ContainsFunc(waiting, func(r policy.Rule) bool { return slices.Contains(r.Approvers, group) })
	}), nil
}

// An ApprovalDecision is the body that DecideApproval takes.
type ApprovalDecision struct {
	Decision    string `json:"decision"`
	Reason      string `json:"reason,omitzero"`
	RememberFor string `json:"rememberFor,omitzero"`
}

// DecideApproval approves or rejects, and in the same transaction remembers the call if asked to.
func (s *Service) DecideApproval(
	ctx context.Context, caller auth.Caller, thread, id string, body []byte, options Options,
) (result Result[*approval.Approval], _ error) {
	if err := cmp.Or(caller.Require(auth.Approver), checkNames(thread, id)); err != nil {
		return result, err
	}
	decision, err := readDecision(body)
	if err != nil {
		return result, err
	}
	// Preconditions are about documents.
	options.IfMatch, options.IfAbsent = nil, false
	err = s.write(ctx, caller, options, func(ctx context.Context, w *writer) (err error) {
		decision.By, decision.Reason = caller, w.Masker.Text(decision.Reason)
		record := w.record(audit.ApprovalDecision)
		if result.Document, err = approval.Decide(ctx, w.tx, thread, id, decision, &record); err != nil {
			return err
		}
		if decision.RememberFor > 0 && result.Document.RememberAs == "" {
			result.Warnings = []string{"approved once, but not remembered: no allow would settle this call, " +
				"it holds a secret, or it has no session"}
		} else if decision.RememberFor > 0 {
			if err := w.grant(ctx, result.Document, record.Time.Add(decision.RememberFor)); err != nil {
				return err
			}
			record.GrantedUntil = result.Document.GrantedUntil
		}
		if options.DryRun {
			return nil
		}
		return result.Document.Save(ctx, w.tx, &record)
	})
	return result, err
}

// grant lets the approved call be repeated in its thread until a time.
func (w *writer) grant(ctx context.Context, a *approval.Approval, until time.Time) error {
	grant, err := a.Grant(until.Truncate(time.Millisecond))
	if err != nil {
		return err
	}
	a.GrantedUntil = grant.ExpiresAt
	// The approval itself must not outlast a short grant.
	if grant.ExpiresAt.Before(a.ExpiresAt) {
		a.ExpiresAt = grant.ExpiresAt
	}
	_, err = w.change(ctx, config.Key{Kind: config.KindThread, Name: a.ThreadID}, config.Remember(grant, w.Now()))
	return err
}

func readDecision(body []byte) (approval.Decision, error) {
	root := document.Parse(body)
	fields := root.Object("decision", "reason", "rememberFor")
	word := document.OneOf(fields["decision"].Required(), "approve", "reject", "approved", "rejected")
	decision := approval.Decision{
		Approve: strings.HasPrefix(word, "approve"), Reason: fields["reason"].Text(),
		RememberFor: fields["rememberFor"].Duration(),
	}
	if len(decision.Reason) > policy.MaxPatternBytes {
		fields["reason"].Mistake("is longer than %d bytes", policy.MaxPatternBytes)
	}
	if decision.RememberFor > 0 && strings.HasPrefix(word, "reject") {
		fields["rememberFor"].Mistake("goes only with approve: to keep rejecting a command, add a deny rule")
	}
	return decision, root.Err()
}

// withdrawApprovals ends the approval of each grant that a change has taken back,
// so that it can be neither used nor repeated.
func (w *writer) withdrawApprovals(ctx context.Context, before, after config.Document) error {
	kept := map[string]bool{}
	for _, grant := range after.Grants() {
		kept[grant.ApprovalID] = true
	}
	for _, grant := range before.Grants() {
		if kept[grant.ApprovalID] {
			continue
		}
		if err := w.tx.ExpireApproval(ctx, grant.ApprovalID); err != nil {
			return err
		}
	}
	return nil
}
