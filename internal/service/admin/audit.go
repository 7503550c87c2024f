package admin

import (
	"context"
	"iter"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/google/uuid"

	"pdp/internal/audit"
	"pdp/internal/auth"
)

// Records yields the audit records that a query selects, newest first, from a page's cursor on.
// Only an admin gets the text of tool results.
func (s *Service) Records(
	ctx context.Context, caller auth.Caller, q audit.Query, cursor string,
) (_ iter.Seq2[audit.Found, error], err error) {
	if err := s.admit(ctx, caller, auth.Reader); err != nil {
		return nil, err
	}
	if cursor != "" {
		if q.After, err = uuid.Parse(cursor); err != nil {
			return nil, errCursor
		}
	}
	isAdmin := caller.Require(auth.Admin) == nil
	return func(yield func(audit.Found, error) bool) {
		for found, err := range audit.Find(ctx, s.Store, q) {
			if err == nil && !isAdmin {
				found, err = found.WithoutResult()
			}
			if !yield(found, err) {
				return
			}
		}
	}, nil
}

// RecordPage returns a page of Records, which is shorter than asked for if they are large.
func (s *Service) RecordPage(
	ctx context.Context, caller auth.Caller, q audit.Query, paging Paging,
) (page Page[jsontext.Value], _ error) {
	const maxBytes = 8 << 20
	records, err := s.Records(ctx, caller, q, paging.Cursor)
	if err != nil {
		return page, err
	}
	var last uuid.UUID
	size := 0
	for found, err := range records {
		if err != nil {
			return page, err
		}
		if len(page.Value) == paging.limit(logPage) || size > maxBytes {
			page.NextCursor = last.String()
			break
		}
		// The record is a small part of its batch, which it would keep in memory.
		page.Value = append(page.Value, found.JSON.Clone())
		last, size = found.ID, size+len(found.JSON)
	}
	return page, nil
}

// VerifyAudit checks the hash chains, which means reading the whole log.
func (s *Service) VerifyAudit(ctx context.Context, caller auth.Caller, known []audit.Head) (audit.Report, error) {
	if err := s.admit(ctx, caller, auth.Reader); err != nil {
		return audit.Report{}, err
	}
	return audit.Verify(ctx, s.Store, known, s.Now().Add(-s.Retention))
}
