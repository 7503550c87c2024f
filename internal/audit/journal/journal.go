// Package journal keeps entries in local files until a reader has moved them on.
// An entry that Append has taken survives the death of the process.
package journal

import (
	"cmp"
	"crypto/rand"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"time"
)

const (
	segmentSize = 16 << 20
	extension   = ".journal"
)

var (
	// ErrFull means that the entries not yet moved on have reached the limit.
	ErrFull      = errors.New("the journal is full")
	errClosed    = errors.New("the journal is closed")
	errEntrySize = errors.New("the entry is empty or too large")
)

// A Journal is a folder of segment files, the last of which may be growing.
// Any number of goroutines may append, and one may read.
type Journal struct {
	slot  *slot
	limit int64

	mu sync.Mutex
	// segments are the files not yet released, oldest first.
	segments []*segment
	// active is the last of them while it takes entries.
	active *segment
	// backlog counts the bytes not yet consumed.
	backlog int64
	// failure is the error of the last append, if that failed.
	failure error
	// syncFailure refuses appends from a failed sync until Retry finds the entries safe.
	syncFailure error
	closed      bool
}

type segment struct {
	name string
	// file is open only while the segment is active or not yet synced.
	file           *os.File
	size, consumed int64
	// seen is the size at the last Sync.
	seen     int64
	unsynced bool
	// doubtful means that it was there when a sync failed.
	doubtful bool
}

// Open takes over a folder below root that no live process holds, along with
// the entries that dead ones have left.
func Open(root string, limit int64) (*Journal, error) {
	slot, err := claimSlot(root)
	if err != nil {
		return nil, err
	}
	j := &Journal{slot: slot, limit: limit}
	entries, err := os.ReadDir(slot.dir)
	for _, entry := range entries {
		if filepath.Ext(entry.Name()) != extension {
			continue
		}
		info, statErr := entry.Info()
		if err = errors.Join(err, statErr); statErr == nil {
			j.segments = append(j.segments, &segment{name: entry.Name(), size: info.Size()})
			j.backlog += info.Size()
		}
	}
	if err != nil {
		return nil, errors.Join(err, slot.lock.Unlock())
	}
	return j, nil
}

// Replica returns the name of the folder's owner, which lasts across restarts.
func (j *Journal) Replica() string { return j.slot.replica }

// put writes past the end of the active segment. After a failure, whatever
// part of the frames got in is cut off, or else written over by the next.
func (j *Journal) put(frames []byte) error {
	if j.closed {
		return errClosed
	}
	if j.syncFailure != nil {
		return j.syncFailure
	}
	if j.active == nil || j.active.size >= segmentSize {
		if err := j.startSegment(); err != nil {
			return err
		}
	}
	if _, err := j.active.file.WriteAt(frames, j.active.size); err != nil {
		failed := j.active.file.Truncate(j.active.size)
		// On a full disk, the room that a segment frees when it is released may be all there is.
		if failed == nil && j.active.size > 0 {
			j.active = nil
		}
		return errors.Join(err, failed)
	}
	return nil
}

// startSegment never reuses a name, so a place in a segment means one entry for ever.
func (j *Journal) startSegment() error {
	name := fmt.Sprintf("%016x-%s%s", time.Now().UnixNano(), rand.Text()[:10], extension)
	file, err := os.OpenFile(j.path(name), os.O_CREATE|os.O_EXCL|os.O_RDWR, 0o600)
	if err != nil {
		return err
	}
	j.active = &segment{name: name, file: file}
	j.segments = append(j.segments, j.active)
	j.slot.changed = true
	return nil
}

func (j *Journal) path(name string) string { return filepath.Join(j.slot.dir, name) }

// Sync flushes to the disk what was there at the last call and is still not consumed,
// so a reader that keeps up spares the disk. Appends go on meanwhile. Only one goroutine may call it.
func (j *Journal) Sync() (err error) {
	j.mu.Lock()
	var flush, finished []*os.File
	for _, s := range j.segments {
		if s.unsynced && s.consumed < s.size && (s.consumed < s.seen || j.closed) {
			flush, s.unsynced = append(flush, s.file), false
		}
		if s.seen = s.size; s.file != nil && s != j.active && (!s.unsynced || s.consumed == s.size) {
			s.unsynced = false
			finished, s.file = append(finished, s.file), nil
		}
	}
	changed := j.slot.changed
	j.slot.changed = false
	j.mu.Unlock()

	for _, file := range flush {
		err = errors.Join(err, file.Sync())
	}
	for _, file := range finished {
		err = errors.Join(err, file.Close())
	}
	if changed {
		syncFolder(j.slot.dir)
	}
	if err != nil {
		j.distrust(err)
	}
	return err
}

// distrust follows a failed sync. The kernel may have dropped the pages that failed and
// would let a second sync pass, so the entries are safe only once they are consumed.
func (j *Journal) distrust(cause error) {
	j.mu.Lock()
	defer j.mu.Unlock()
	j.syncFailure, j.active = cause, nil
	for _, s := range j.segments {
		s.doubtful = true
	}
}

// retrySync ends a sync's failure once no entry is in doubt and the disk syncs a new file.
func (j *Journal) retrySync() {
	j.mu.Lock()
	due := j.syncFailure != nil &&
		!slices.ContainsFunc(j.segments, func(s *segment) bool { return s.doubtful && s.consumed < s.size })
	j.mu.Unlock()
	if !due {
		return
	}
	path := j.path("probe")
	file, err := os.OpenFile(path, os.O_CREATE|os.O_TRUNC|os.O_WRONLY, 0o600)
	if err == nil {
		_, err = file.WriteString("probe")
		err = errors.Join(err, file.Sync(), file.Close(), os.Remove(path))
	}
	j.mu.Lock()
	defer j.mu.Unlock()
	j.syncFailure = err
}

// Retry finds out whether what made an append or a sync fail has passed. Without it, a
// replica that gets no calls because it is unready would stay so.
func (j *Journal) Retry() {
	j.retrySync()
	j.mu.Lock()
	defer j.mu.Unlock()
	if j.failure == nil || errors.Is(j.failure, ErrFull) && j.backlog > j.limit/2 {
		return
	}
	const probe = 4096
	if j.failure = j.put(make([]byte, probe)); j.failure == nil {
		j.failure = j.active.file.Truncate(j.active.size)
	}
}

// Seal ends the active segment, so that it can be released once it is consumed.
func (j *Journal) Seal() {
	j.mu.Lock()
	defer j.mu.Unlock()
	j.active = nil
}

// Status returns the bytes not yet consumed, and why appends are failing, if they are.
func (j *Journal) Status() (backlog int64, failure error) {
	j.mu.Lock()
	defer j.mu.Unlock()
	return j.backlog, cmp.Or(j.syncFailure, j.failure)
}

// Stop refuses further appends. Reading goes on until Close.
func (j *Journal) Stop() error {
	j.mu.Lock()
	j.closed, j.active = true, nil
	j.mu.Unlock()
	return j.Sync()
}

// Close gives up the folder.
func (j *Journal) Close() error { return errors.Join(j.Stop(), j.slot.lock.Unlock()) }

func (j *Journal) find(name string) *segment {
	return j.segments[slices.IndexFunc(j.segments, func(s *segment) bool { return s.name == name })]
}
