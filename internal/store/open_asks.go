package store

import (
	"context"
	"database/sql"
	"time"
)

// An OpenAsk is a call that was answered with ask, and that counts if it turns out to have run.
type OpenAsk struct {
	ID, Owner, CallHash, ToolUseID string
	ExpiresAt                      time.Time
	// Additions is JSON.
	Additions []byte
}

const (
	askColumns = `id, owner, call_hash, tool_use_id, expires_at, additions`
	// isSameCall takes the owner, the hash and the tool_use_id.
	// That id only tells equal calls apart, and may be missing.
	isSameCall = `call_hash = $2 AND owner || '' = $1 AND (tool_use_id IN ($3, '') OR $3 = '')`
)

func scanAsk(rows *sql.Rows, a *OpenAsk) error {
	return rows.Scan(&a.ID, &a.Owner, &a.CallHash, &a.ToolUseID, fromMillis{&a.ExpiresAt}, &a.Additions)
}

// OpenAsk returns the newest one for a call, or nil if there is none.
func (s *Store) OpenAsk(ctx context.Context, owner, callHash, toolUseID string, now time.Time) (*OpenAsk, error) {
	return first(ctx, s, scanAsk, `SELECT `+askColumns+` FROM open_asks WHERE `+isSameCall+` AND expires_at + 0 > $4
		ORDER BY tool_use_id = $3 DESC, expires_at DESC LIMIT 1`, owner, callHash, toolUseID, now.UnixMilli())
}

// PutOpenAsk stores an ask, in the place of any with its id.
func (t *Tx) PutOpenAsk(ctx context.Context, a *OpenAsk) error {
	t.exec(ctx, `INSERT INTO open_asks (`+askColumns+`) VALUES ($1, $2, $3, $4, $5, $6)
		ON CONFLICT (id) DO UPDATE SET expires_at = $5, additions = $6`,
		a.ID, a.Owner, a.CallHash, a.ToolUseID, a.ExpiresAt.UnixMilli(), string(a.Additions))
	return t.err
}

// KeepNewestAsks deletes all of an owner's open asks but so many.
func (t *Tx) KeepNewestAsks(ctx context.Context, owner string, keep int) error {
	t.exec(ctx, `DELETE FROM open_asks WHERE id IN (SELECT id FROM open_asks WHERE owner = $1 AND expires_at < (
		SELECT expires_at FROM open_asks WHERE owner = $1 ORDER BY expires_at DESC LIMIT 1 OFFSET $2)`+
		t.dialect.skipLocked+`)`, owner, keep-1)
	return t.err
}

// CloseAsk deletes an open ask. Of all that try, one succeeds.
func (t *Tx) CloseAsk(ctx context.Context, id string) (closed bool, _ error) {
	closed = t.exec(ctx, `DELETE FROM open_asks WHERE id = $1`, id) == 1
	return closed, t.err
}

// CloseAsks deletes the open asks for a call, and returns them.
func (t *Tx) CloseAsks(ctx context.Context, owner, callHash, toolUseID string) ([]OpenAsk, error) {
	return all(ctx, t, scanAsk, `DELETE FROM open_asks WHERE `+isSameCall+` RETURNING `+askColumns,
		owner, callHash, toolUseID)
}
