package audit

import (
	"encoding/binary"
	"errors"
	"iter"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/google/uuid"
)

// An entry is a record as the journal and the batches hold it: a format
// number, the id, the count of its keys, the count of those that its batch is filed
// under, the keys, and its JSON. Batching and most filtering need only what stands before the JSON.
type entry []byte

const (
	entryFormat = 1
	idAt        = 1
	countAt     = idAt + len(uuid.UUID{})
	filedAt     = countAt + 1
	keysAt      = filedAt + 1
	keySize     = 8
)

var errBadEntry = errors.New("a record is damaged, or was written by a newer pdp")

func (r *Record) appendEntry(data []byte) ([]byte, error) {
	start := len(data)
	data = append(append(append(data, entryFormat), r.ID[:]...), 0, 0)
	for i := range fields {
		f := &fields[i]
		if !f.indexed {
			break
		}
		if value := f.of(r); value != "" {
			data = binary.LittleEndian.AppendUint64(data, uint64(f.key(value))) //nolint:gosec // Any 64 bits will do.
			if data[start+countAt]++; !f.unfiled {
				data[start+filedAt]++
			}
		}
	}
	return r.AppendJSON(data)
}

func (e entry) valid() bool {
	return len(e) > keysAt && e[0] == entryFormat && len(e) > e.jsonAt() && e[filedAt] <= e[countAt]
}

func (e entry) jsonAt() int { return keysAt + keySize*int(e[countAt]) }

func (e entry) id() uuid.UUID { return uuid.UUID(e[idAt:countAt]) }

func (e entry) json() jsontext.Value { return jsontext.Value(e[e.jsonAt():]) }

func (e entry) keys() iter.Seq[int64] { return e.firstKeys(e[countAt]) }

func (e entry) filedKeys() iter.Seq[int64] { return e.firstKeys(e[filedAt]) }

func (e entry) firstKeys(count byte) iter.Seq[int64] {
	return func(yield func(int64) bool) {
		for at := keysAt; at < keysAt+keySize*int(count) && yield(int64(binary.LittleEndian.Uint64(e[at:]))); at += keySize { //nolint:gosec // Any 64 bits will do.
			continue
		}
	}
}
