package audit

import (
	"bytes"
	"context"
	"encoding/binary"
	"fmt"
	"iter"
	"math"
	"slices"
	"strings"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"github.com/google/uuid"

	"pdp/internal/store"
)

// A Source is the store, as a reader of the log needs it.
type Source interface {
	Batches(ctx context.Context, filter store.BatchFilter) iter.Seq2[store.Batch, error]
}

// A Query selects records. The zero value selects all.
type Query struct {
	ID uuid.UUID
	// Decision selects the record with this id, and the further ones of its request.
	Decision uuid.UUID
	// Equal maps names from FilterNames to the values that they must have.
	Equal map[string]string
	// Holding maps names from PartialNames to a part of their values, and Command is a part of any text in the input.
	// Both ignore case. They use no index.
	Holding map[string]string
	Command string
	// Patience, if set, ends the search with an *UnfinishedError once it has taken that long.
	Patience time.Duration
	// Since is inclusive, and Until is not.
	Since, Until time.Time
	// After continues from the record with this id.
	After uuid.UUID
}

// A Found is a record as it is stored.
type Found struct {
	ID   uuid.UUID
	JSON jsontext.Value

	entry entry
}

// Time is the record's time, to the millisecond.
func (f Found) Time() time.Time { return time.UnixMilli(millisOf(f.ID)) }

// Record decodes it.
func (f Found) Record() (r Record, _ error) {
	err := json.Unmarshal(f.JSON, &r, jsontext.AllowDuplicateNames(true))
	return r, err
}

// A search is a Query made ready to run.
type search struct {
	Query
	// keys are those of the indexed conditions, the narrowest first. filed are those that the store's index has.
	keys, filed []int64
	// texts stand in the JSON of each record that matches, which is quicker to search than to decode.
	texts [][]byte
	// partial are such texts in lower case.
	partial [][]byte
	// from and to bound the records' times in milliseconds, inclusive.
	from, to int64
	// byKeys is set if a record with the right keys need not be decoded, unless its exact time matters.
	byKeys bool
}

func (q Query) prepare() search {
	s := search{Query: q, partial: q.partialTexts(), to: math.MaxInt64 >> 21}
	for i := range fields {
		switch f, value := &fields[i], q.Equal[fields[i].name]; {
		case value == "":
		case f.indexed:
			if s.keys = append(s.keys, f.key(value)); !f.unfiled {
				s.filed = s.keys
			}
		default:
			if f.folded {
				value = strings.ToLower(value) // As they are stored.
			}
			quoted, _ := jsontext.AppendQuote(nil, value) // What is not UTF-8 matches nothing.
			s.texts = append(s.texts, quoted[1:len(quoted)-1])
		}
	}
	// Two threads may share a key by chance, but the few events do not.
	s.byKeys = q.Decision == uuid.Nil && (len(q.Equal) == 0 || len(q.Equal) == 1 && q.Equal["event"] != "")
	if !q.Since.IsZero() {
		s.from = min(max(q.Since.UnixMilli(), 0), s.to)
	}
	if !q.Until.IsZero() {
		s.to = min(s.to, max(q.Until.UnixMilli(), 0))
	}
	if q.After != uuid.Nil {
		s.to = min(s.to, millisOf(q.After))
	}
	for _, id := range []uuid.UUID{q.ID, q.Decision} {
		if id != uuid.Nil {
			s.from, s.to = max(s.from, millisOf(id)), min(s.to, millisOf(id))
		}
	}
	return s
}

// Find yields the matching records, newest first, in memory that does not grow with the log.
func Find(ctx context.Context, source Source, q Query) iter.Seq2[Found, error] {
	return func(yield func(Found, error) bool) {
		s, began := q.prepare(), time.Now()
		// Replicas' batches overlap in time, so a record waits until no batch to come can hold a newer one.
		var waiting []Found
		release := func(newerThan int64) bool {
			slices.SortFunc(waiting, func(a, b Found) int { return bytes.Compare(a.ID[:], b.ID[:]) })
			for len(waiting) > 0 && millisOf(waiting[len(waiting)-1].ID) > newerThan {
				if !yield(waiting[len(waiting)-1], nil) {
					return false
				}
				waiting = waiting[:len(waiting)-1]
			}
			return true
		}
		for batch, err := range source.Batches(ctx, s.filter()) {
			if err == nil && !release(batch.LastAt()) {
				return
			}
			// To stop where it began would make no headway.
			if err == nil && q.Patience > 0 && time.Since(began) > q.Patience && batch.LastAt() < s.to-1 {
				err = &UnfinishedError{Reached: time.UnixMilli(batch.LastAt() + 1)}
			}
			if err == nil {
				waiting, err = s.appendMatches(waiting, batch, nil)
			}
			if err != nil {
				yield(Found{}, err)
				return
			}
		}
		release(-1)
	}
}

func (s *search) filter() store.BatchFilter {
	filter := store.BatchFilter{MinID: store.FirstBatchID(s.from), MaxFirstAt: s.to, Keys: s.filed}
	if s.from <= s.to {
		filter.BelowID = store.FirstBatchID(s.to + batchSpan + 1)
	}
	return filter
}

// appendMatches unpacks the batch into room, if it fits. The matches then last only until that is used again.
func (s *search) appendMatches(found []Found, batch store.Batch, room []byte) ([]Found, error) {
	entries, err := unpackInto(room, batch.Data)
	for i := 0; i < len(entries) && err == nil; i++ {
		var matches bool
		if matches, err = s.matches(entries[i]); matches {
			found = append(found, Found{ID: entries[i].id(), JSON: entries[i].json(), entry: entries[i]})
		}
	}
	if err != nil {
		return nil, &DamagedError{fmt.Sprintf("batch %d of chain %s", batch.Seq, batch.Chain)}
	}
	return found, nil
}

// An UnfinishedError ends a search that has yielded all matches from a time on, and none before.
type UnfinishedError struct{ Reached time.Time }

func (e *UnfinishedError) Error() string { return "the search got back only to " + e.Reached.String() }

// After is the Query.After that goes on from there.
func (e *UnfinishedError) After() (id uuid.UUID) {
	binary.BigEndian.PutUint64(id[:], uint64(e.Reached.UnixMilli())<<16)
	return id
}

// A DamagedError is a stored batch that cannot be read.
type DamagedError struct{ batch string }

func (e *DamagedError) Error() string {
	return "the audit log is damaged in " + e.batch + ": run pdp audit verify, and set since or until to read around it"
}

// matches tries the cheap tests first: the id, the keys and a search of the text. Only then is the record decoded.
func (s *search) matches(e entry) (bool, error) {
	id, at := e.id(), millisOf(e.id())
	switch {
	case at < s.from || at > s.to, s.ID != uuid.Nil && id != s.ID:
		return false, nil
	case s.After != uuid.Nil && bytes.Compare(id[:], s.After[:]) >= 0:
		return false, nil
	case slices.ContainsFunc(s.keys, func(key int64) bool { return !e.has(key) }):
		return false, nil
	case !s.mayHold(e):
		return false, nil
	case s.byKeys && len(s.partial) == 0 && at != s.from && at != s.to:
		return true, nil
	case slices.ContainsFunc(s.texts, func(text []byte) bool { return !bytes.Contains(e.json(), text) }):
		return false, nil
	}
	r, err := Found{JSON: e.json()}.Record()
	if err != nil {
		return false, err
	}
	for i := range fields {
		if value, given := s.Equal[fields[i].name]; given && !fields[i].holds(&r, value) {
			return false, nil
		}
	}
	if s.Decision != uuid.Nil && s.Decision != r.ID && s.Decision != r.DecisionID || !s.holds(&r) {
		return false, nil
	}
	return !r.Time.Before(s.Since) && (s.Until.IsZero() || r.Time.Before(s.Until)), nil
}
