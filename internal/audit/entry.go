package audit

import (
	"encoding/binary"
	"errors"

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

func (r *Record) entry() (entry, error) {
	text, err := r.encode()
	if err != nil {
		return nil, err
	}
	e := make(entry, keysAt, keysAt+keySize*len(fields)+len(text))
	e[0] = entryFormat
	copy(e[idAt:], r.ID[:])
	for i := range fields {
		f := &fields[i]
		if !f.indexed {
			break
		}
		value := f.of(r)
		if value == "" {
			continue
		}
		e = binary.LittleEndian.AppendUint64(e, uint64(f.key(value))) //nolint:gosec // Any 64 bits will do.
		e[countAt]++
		if !f.unfiled {
			e[filedAt]++
		}
	}
	return append(e, text...), nil
}

func (e entry) valid() bool {
	return len(e) > keysAt && e[0] == entryFormat && len(e) > e.jsonAt() && e[filedAt] <= e[countAt]
}

func (e entry) jsonAt() int { return keysAt + keySize*int(e[countAt]) }

func (e entry) id() uuid.UUID { return uuid.UUID(e[idAt:countAt]) }

func (e entry) json() jsontext.Value { return jsontext.Value(e[e.jsonAt():]) }

func (e entry) has(key int64) bool {
	for i := range int(e[countAt]) {
		if e.key(i) == key {
			return true
		}
	}
	return false
}

// key returns the hash of one of the record's indexed values. The filed ones come first.
func (e entry) key(i int) int64 {
	return int64(binary.LittleEndian.Uint64(e[keysAt+keySize*i:])) //nolint:gosec // Any 64 bits will do.
}
