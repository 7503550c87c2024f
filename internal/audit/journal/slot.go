package journal

import (
	"crypto/rand"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/gofrs/flock"
)

// A slot is a numbered folder that one process holds at a time, so that
// replicas on one machine can share a data folder.
type slot struct {
	dir     string
	lock    *flock.Flock
	replica string
	// changed is set while the folder has a new file that is not yet synced.
	changed bool
}

// claimSlot takes the first free slot, and moves the segments of the other free ones into it.
func claimSlot(root string) (*slot, error) {
	var own *slot
	for n := 0; ; n++ {
		dir := filepath.Join(root, strconv.Itoa(n))
		if _, err := os.Stat(dir); err != nil && own != nil {
			return own, nil
		}
		next, err := trySlot(dir)
		switch {
		case err == nil && next != nil && own == nil:
			own, err = next, next.readReplica()
		case err == nil && next != nil:
			err = errors.Join(own.adopt(next), next.lock.Unlock())
		}
		if err != nil {
			if own != nil {
				err = errors.Join(err, own.lock.Unlock())
			}
			return nil, fmt.Errorf("open the audit journal: %w", err)
		}
	}
}

// trySlot returns nil if another process holds the slot.
func trySlot(dir string) (*slot, error) {
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return nil, err
	}
	lock := flock.New(filepath.Join(dir, "lock"), flock.SetPermissions(0o600))
	if locked, err := lock.TryLock(); !locked {
		return nil, err
	}
	return &slot{dir: dir, lock: lock}, nil
}

func (s *slot) readReplica() error {
	path := filepath.Join(s.dir, "replica")
	if saved, err := os.ReadFile(path); err == nil && len(saved) > 0 {
		s.replica = strings.TrimSpace(string(saved))
		return nil
	}
	s.replica = strings.ToLower(rand.Text()[:12])
	return os.WriteFile(path, []byte(s.replica+"\n"), 0o600)
}

func (s *slot) adopt(other *slot) error {
	entries, err := os.ReadDir(other.dir)
	for _, entry := range entries {
		if filepath.Ext(entry.Name()) == extension {
			err = errors.Join(err,
				os.Rename(filepath.Join(other.dir, entry.Name()), filepath.Join(s.dir, entry.Name())))
			s.changed = true
		}
	}
	return err
}

// syncFolder makes new file names durable, where the system has a way to.
func syncFolder(dir string) {
	if folder, err := os.Open(dir); err == nil {
		_ = folder.Sync()
		_ = folder.Close()
	}
}
