package admin

import (
	"context"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"pdp/internal/audit"
	"pdp/internal/auth"
	"pdp/internal/text/mistake"
)

// A FollowRequest is the body that FollowRecords takes. A cursor grows with the replicas, and may not fit into a URL.
type FollowRequest struct {
	Cursor string `json:"cursor,omitzero"`
}

// NewRecords are some of the audit records that have reached the store since a cursor.
type NewRecords struct {
	Value      []jsontext.Value `json:"value"`
	Gaps       []string         `json:"gaps,omitempty"`
	NextCursor string           `json:"nextCursor"`
	More       bool             `json:"more"`
}

// FollowRecords returns the next records that a query selects. Without a cursor it starts at the query's Since,
// or else at the end of the log. Only an admin gets the text of tool results.
func (s *Service) FollowRecords(
	ctx context.Context, caller auth.Caller, q audit.Query, body []byte,
) (page NewRecords, _ error) {
	if err := s.admit(ctx, caller, auth.Reader); err != nil {
		return page, err
	}
	var request FollowRequest
	if len(body) > 0 && json.Unmarshal(body, &request, json.RejectUnknownMembers(true)) != nil {
		return page, mistake.List{{Place: "body", Message: `must be empty or {"cursor": "…"}`}}
	}
	from, err := audit.ParsePosition(request.Cursor)
	if err != nil {
		return page, errCursor
	}
	if request.Cursor == "" {
		if from, err = audit.PositionAt(ctx, s.Store, q.Since); err != nil {
			return page, err
		}
	}
	news, err := audit.ReadNews(ctx, s.Store, from, q)
	if err != nil {
		return page, err
	}
	page = NewRecords{Gaps: news.Gaps, NextCursor: news.Next.String(), More: news.More}
	isAdmin := caller.Require(auth.Admin) == nil
	for _, found := range news.Records {
		if !isAdmin {
			if found, err = found.WithoutResult(); err != nil {
				return NewRecords{}, err
			}
		}
		page.Value = append(page.Value, found.JSON)
	}
	return page, nil
}
