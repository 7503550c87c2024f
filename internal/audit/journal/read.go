package journal

import (
	"errors"
	"io"
	"io/fs"
	"os"
	"slices"
)

// A Segment is one file of the journal, as it stood when it was listed.
type Segment struct {
	Name string
	Size int64
	// Consumed is how far the reader has said that it is done.
	Consumed int64
}

// Pending lists the segments that have entries not yet consumed, oldest first.
func (j *Journal) Pending() (pending []Segment) {
	j.mu.Lock()
	defer j.mu.Unlock()
	for _, s := range j.segments {
		if s.consumed < s.size {
			pending = append(pending, Segment{Name: s.name, Size: s.size, Consumed: s.consumed})
		}
	}
	return pending
}

// An Entry is what was appended, and the place in its segment where it ends.
type Entry struct {
	Data []byte
	End  int64
}

// A Stretch is a run of entries from one segment.
type Stretch struct {
	Entries []Entry
	// End is where the next stretch starts.
	End int64
	// Damaged counts the bytes passed over: a torn last entry, or a disk error.
	Damaged int64
}

// Read returns about a megabyte of entries from a place in a segment.
func (j *Journal) Read(s Segment, from int64) (Stretch, error) {
	// Any entry that starts in the first part ends within reach of it, and nearly all end much sooner.
	const part, usualReach, reach = 1 << 20, 16 << 10, headerSize + MaxEntry
	stretch, err := j.read(s, from, part, usualReach)
	if err == nil && stretch.Damaged > 0 {
		// What looks like damage may be a long entry that was cut off.
		return j.read(s, from, part, reach)
	}
	return stretch, err
}

// read returns the entries that start within a part of a segment, and end within reach of that part.
func (j *Journal) read(s Segment, from int64, part, reach int) (Stretch, error) {
	data := make([]byte, min(s.Size-from, int64(part+reach)))
	if err := j.readAt(s.Name, data, from); err != nil {
		return Stretch{}, err
	}
	stretch := Stretch{End: from}
	for at := 0; at < min(len(data), part); stretch.End = from + int64(at) {
		if entry, ok := unframe(data[at:]); ok {
			at += headerSize + len(entry)
			stretch.Entries = append(stretch.Entries, Entry{Data: entry, End: from + int64(at)})
		} else {
			at++
			stretch.Damaged++
		}
	}
	return stretch, nil
}

// readAt leaves zeros, which read as damage, where the file has been cut or removed.
func (j *Journal) readAt(name string, data []byte, from int64) error {
	file, err := os.Open(j.path(name))
	if errors.Is(err, fs.ErrNotExist) {
		j.Seal()
		clear(data)
		return nil
	}
	if err != nil {
		return err
	}
	defer file.Close()
	n, err := file.ReadAt(data, from)
	if clear(data[n:]); errors.Is(err, io.EOF) {
		return nil
	}
	return err
}

// Consume records that a segment's entries up to a place are safe elsewhere.
func (j *Journal) Consume(name string, upTo int64) {
	j.mu.Lock()
	defer j.mu.Unlock()
	s := j.find(name)
	upTo = min(upTo, s.size)
	if j.backlog -= upTo - s.consumed; upTo > s.consumed && errors.Is(j.failure, ErrFull) {
		j.failure = nil
	}
	s.consumed = upTo
}

// Release deletes the segments that are sealed, synced and consumed.
func (j *Journal) Release() (err error) {
	j.mu.Lock()
	var done []string
	j.segments = slices.DeleteFunc(j.segments, func(s *segment) bool {
		finished := s.file == nil && s.consumed == s.size
		if finished {
			done = append(done, s.name)
		}
		return finished
	})
	j.mu.Unlock()
	for _, name := range done {
		if failed := os.Remove(j.path(name)); !errors.Is(failed, fs.ErrNotExist) {
			err = errors.Join(err, failed)
		}
	}
	return err
}
