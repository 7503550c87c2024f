package journal

import (
	"encoding/binary"
	"hash/crc32"
)

// An entry is stored as its length, its checksum and its bytes.
const (
	headerSize = 8
	// MaxEntry bounds an entry, and so what a damaged length can make a reader load.
	MaxEntry = 4 << 20
)

func checksum(entry []byte) uint32 { return crc32.ChecksumIEEE(entry) }

// Frame appends an entry in the form that Append takes. write appends the entry's bytes.
func Frame(frames []byte, write func([]byte) ([]byte, error)) ([]byte, error) {
	start := len(frames)
	frames, err := write(append(frames, make([]byte, headerSize)...))
	if err != nil {
		return nil, err
	}
	entry := frames[start+headerSize:]
	if len(entry) == 0 || len(entry) > MaxEntry {
		return nil, errEntrySize
	}
	binary.LittleEndian.PutUint32(frames[start:], uint32(len(entry))) //nolint:gosec // Checked above.
	binary.LittleEndian.PutUint32(frames[start+4:], checksum(entry))
	return frames, nil
}

// unframe returns the entry that data starts with, if it is whole and undamaged.
func unframe(data []byte) (entry []byte, ok bool) {
	if len(data) < headerSize {
		return nil, false
	}
	size := int(binary.LittleEndian.Uint32(data))
	if size == 0 || size > min(MaxEntry, len(data)-headerSize) {
		return nil, false
	}
	entry = data[headerSize : headerSize+size]
	return entry, checksum(entry) == binary.LittleEndian.Uint32(data[4:])
}
