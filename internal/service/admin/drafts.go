package admin

import (
	"context"

	"pdp/internal/audit"
	"pdp/internal/auth"
	"pdp/internal/config/bundle"
	"pdp/internal/service/replay"
)

// RuleDrafts returns the rules that could be written for a recorded call, under the stored policy.
func (s *Service) RuleDrafts(ctx context.Context, caller auth.Caller, record *audit.Record) ([]replay.Draft, error) {
	documents, err := s.Documents(ctx, caller)
	if err != nil {
		return nil, err
	}
	stored, err := bundle.Bundle(documents.Value).Compile(s.Engine, s.Now())
	if err != nil {
		return nil, err
	}
	return replay.Drafts(stored, record), nil
}
