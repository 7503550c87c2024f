package audit

import (
	"context"
	"encoding/base64"
	"slices"
	"time"

	"github.com/go-json-experiment/json"

	"pdp/internal/store"
)

// A Position is how far a reader has come. Records do not reach the store in the order of their ids, but each
// chain's batches are committed in order, so it has a place in each chain. The zero value is the start of the log.
type Position struct {
	Read map[string]store.Mark `json:"read"`
	// Since, in microseconds, leaves out older records whenever they arrive.
	Since int64 `json:"since,omitzero"`
}

// PositionAt returns the position from which the records since a time follow. For the zero time, it is the log's end.
func PositionAt(ctx context.Context, log Log, since time.Time) (Position, error) {
	heads, err := log.Heads(ctx)
	if err != nil || since.IsZero() {
		return Position{Read: heads}, err
	}
	firsts, err := log.FirstSeqs(ctx, store.FirstBatchID(Query{Since: since}.prepare().from))
	if err != nil {
		return Position{}, err
	}
	for chain, seq := range firsts {
		id, err := log.BatchID(ctx, chain, seq-1)
		if err != nil {
			return Position{}, err
		}
		if heads[chain] = (store.Mark{Seq: seq - 1, ID: id}); id == 0 {
			delete(heads, chain)
		}
	}
	return Position{Read: heads, Since: since.UnixMicro()}, nil
}

func (p Position) String() string {
	data, _ := json.Marshal(p, json.Deterministic(true)) // Numbers and names always encode.
	return base64.RawURLEncoding.EncodeToString(data)
}

// ParsePosition reads what String writes. The empty text is the start of the log.
func ParsePosition(text string) (p Position, _ error) {
	data, err := base64.RawURLEncoding.DecodeString(text)
	if err != nil || text == "" {
		return p, err
	}
	err = json.Unmarshal(data, &p, json.RejectUnknownMembers(true))
	return p, err
}

// Passed returns the part of an archive that lies before the position, so that Expire leaves the rest.
func (p Position) Passed(archive Archive) Archive { return passed{archive, p} }

type passed struct {
	Archive
	position Position
}

func (p passed) ChainBatches(ctx context.Context, chain string, afterSeq int64, limit int) ([]store.Batch, error) {
	batches, err := p.Archive.ChainBatches(ctx, chain, afterSeq, limit)
	return slices.DeleteFunc(batches, func(b store.Batch) bool { return b.Seq > p.position.Read[chain].Seq }), err
}
