package admin

import (
	"context"
	"encoding/base64"
	"errors"
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/go-json-experiment/json"

	"pdp/internal/audit"
	"pdp/internal/auth"
	"pdp/internal/policy"
	"pdp/internal/service/counts"
	"pdp/internal/store"
	"pdp/internal/text/mistake"
)

// A CountFilter selects the counts of one thread, agent or caller, or with PerAll those that all agents share.
// The zero value selects every count.
type CountFilter struct {
	Per     policy.Per
	Subject string
}

func (f CountFilter) check() (store.CountFilter, error) {
	var mistakes mistake.List
	switch f.Per {
	case policy.PerThread, policy.PerAgent, policy.PerCaller:
		if f.Subject == "" {
			mistakes.Add("subject", "is required with per=%s", f.Per)
		}
	case policy.PerAll, "":
		if f.Subject != "" {
			mistakes.Add("subject", "goes only with per=thread, per=agent or per=caller")
		}
	default:
		mistakes.Add("per", "%.40q is not one of thread, agent, caller or all", f.Per)
	}
	if !isText(f.Subject) {
		mistakes.Add("subject", "must be UTF-8 with no control characters")
	}
	return store.CountFilter{Per: string(f.Per), Subject: f.Subject}, mistakes.Err()
}

// isText is checkName without its limit on length, since a caller's name is followed by its id.
func isText(text string) bool {
	return utf8.ValidString(text) && !strings.ContainsFunc(text, unicode.IsControl)
}

// Counts lists those that have a call in their window.
func (s *Service) Counts(
	ctx context.Context, caller auth.Caller, filter CountFilter, paging Paging,
) (page Page[counts.Shown], _ error) {
	if err := s.admit(ctx, caller, auth.Reader); err != nil {
		return page, err
	}
	selected, err := filter.check()
	if err != nil {
		return page, err
	}
	var after store.Counter
	if paging.Cursor != "" {
		text, err := base64.RawURLEncoding.DecodeString(paging.Cursor)
		if err != nil || json.Unmarshal(text, &after) != nil || !isText(after.Per+after.Subject+after.ID) {
			return page, errCursor
		}
	}
	now := s.Now()
	rows, more, err := s.Store.Counts(ctx, selected, now, after, paging.limit(MaxPage))
	for i := range rows {
		page.Value = append(page.Value, counts.Show(&rows[i], now))
	}
	if more && err == nil {
		var last []byte
		last, err = json.Marshal(rows[len(rows)-1].Counter)
		page.NextCursor = base64.RawURLEncoding.EncodeToString(last)
	}
	return page, err
}

// Cleared says how many counts were cleared, or in a dry run would be.
type Cleared struct {
	Cleared int `json:"cleared"`
}

// ClearCounts forgets the calls in some counts, and records that in the same transaction.
func (s *Service) ClearCounts(
	ctx context.Context, caller auth.Caller, filter CountFilter, options Options,
) (result Cleared, _ error) {
	if err := s.admit(ctx, caller, auth.Admin); err != nil {
		return result, err
	}
	selected, err := filter.check()
	if err != nil {
		return result, err
	}
	record := audit.New(audit.CountsCleared, s.Now(), caller.String(), options.Trace.Masked(s.Masker))
	whose := fmt.Sprintf("the counts of the %s %s", filter.Per, filter.Subject)
	switch filter.Per {
	case policy.PerThread:
		record.ThreadID = filter.Subject
	case policy.PerAgent:
		record.AgentName = filter.Subject
	case policy.PerAll:
		whose = "the counts that all agents share"
	case "":
		whose = "every count"
	default:
	}
	rollBack := errors.New("this is a dry run")
	err = s.Store.ClearCounts(ctx, selected, record.Time, func(ctx context.Context, tx *store.Tx, cleared int) error {
		if result.Cleared = cleared; options.DryRun {
			return rollBack
		}
		record.Reason = fmt.Sprintf("Cleared %s: %d.", whose, cleared)
		return record.Commit(ctx, tx)
	})
	if errors.Is(err, rollBack) {
		return result, nil
	}
	return result, err
}
