package journal

import (
	"encoding/binary"
	"hash/crc32"
	"slices"
)

// An entry is stored as its length, its checksum and its bytes.
const (
	headerSize = 8
	// MaxEntry bounds an entry, and so what a damaged length can make a reader load.
	MaxEntry = 4 << 20
)

func appendFrame(frames, entry []byte) []byte {
	frames = slices.Grow(frames, headerSize+len(entry))
	frames = binary.LittleEndian.AppendUint32(frames, uint32(len(entry))) //nolint:gosec // It is within MaxEntry.
	frames = binary.LittleEndian.AppendUint32(frames, crc32.ChecksumIEEE(entry))
	return append(frames, entry...)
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
	return entry, crc32.ChecksumIEEE(entry) == binary.LittleEndian.Uint32(data[4:])
}
