package approval

import (
	"cmp"
	"context"

	"github.com/go-json-experiment/json"

	"pdp/internal/store"
	"pdp/internal/text/visible"
)

const (
	// maxListedInput is the longest input that lists show whole.
	maxListedInput = 8 << 10
	// previewBytes is more than the webhook shows, so that it marks a preview as cut.
	previewBytes = maxLine + 48
	// maxSummaryText bounds each other text of a summary.
	maxSummaryText = 512
)

// Summarized returns the request without its input, and with its other texts cut short.
func (r Request) Summarized() Request {
	r.Summary, r.InputBytes = true, len(r.Input)
	r.InputPreview = visible.Clip(string(r.Input[:min(len(r.Input), previewBytes+1)]), previewBytes)
	r.Input, r.RememberAs, r.Context = nil, "", nil
	texts := []*string{&r.Reason, &r.Cwd, &r.Home, &r.ToolUseID}
	if r.Rule != nil {
		r.Rule = new(*r.Rule)
		texts = append(texts, &r.Rule.Pattern, &r.Rule.Matched)
	}
	for _, text := range texts {
		*text = visible.Clip(*text, maxSummaryText)
	}
	return r
}

// encode returns the request as it is stored, and its summary if it is too long for lists.
func (r Request) encode() (whole, summary []byte, err error) {
	whole, err = json.Marshal(r)
	if err == nil && (len(r.Input) > maxListedInput || len(whole) > store.MaxListedRequest) {
		summary, err = json.Marshal(r.Summarized())
	}
	return whole, summary, err
}

// fromListed is fromRow for a row of a list. A long request that was stored with no summary is read whole.
func (s *Service) fromListed(ctx context.Context, row *store.Approval) (*Approval, error) {
	if row.Request != nil {
		return fromRow(row, s.Now())
	}
	a, err := s.whole(ctx, row.ID)
	if err == nil {
		a.Request = a.Summarized()
	}
	return a, err
}

// listed returns an approval as a list has it, without its outcome.
func (s *Service) listed(ctx context.Context, id string) (*Approval, error) {
	row, err := s.Store.ListedApproval(ctx, id)
	if err != nil || row == nil {
		return nil, cmp.Or(err, ErrNotFound)
	}
	return s.fromListed(ctx, row)
}

func (s *Service) whole(ctx context.Context, id string) (*Approval, error) {
	row, err := s.Store.Approval(ctx, id)
	if err != nil || row == nil {
		return nil, cmp.Or(err, ErrNotFound)
	}
	return fromRow(row, s.Now())
}
