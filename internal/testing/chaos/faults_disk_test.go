//go:build linux

package chaos

import (
	"errors"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"golang.org/x/sys/unix"
)

const diskSize = 24 * mebibyte

// A disk is the first replica's data folder: a small tmpfs, if the test may mount one.
type disk struct {
	folder  string
	mounted bool
}

func smallDisk(t *testing.T) disk {
	d := disk{folder: t.TempDir()}
	if err := unix.Mount("pdp", d.folder, "tmpfs", 0, fmt.Sprint("mode=0700,size=", diskSize)); err != nil {
		t.Logf("a limit on the size of files stands in for a full disk, since mounting failed: %v", err)
		return d
	}
	t.Cleanup(func() {
		if err := unix.Unmount(d.folder, unix.MNT_DETACH); err != nil {
			t.Error(err)
		}
	})
	d.mounted = true
	return d
}

func (r *run) fillDisk() {
	victim, ballast := r.replicas[0], filepath.Join(r.disk.folder, "ballast")
	var limit unix.Rlimit
	r.must(unix.Prlimit(victim.process.PID(), unix.RLIMIT_FSIZE, nil, &limit))
	fill := func() {
		if !r.disk.mounted {
			r.must(unix.Prlimit(victim.process.PID(), unix.RLIMIT_FSIZE, &unix.Rlimit{Max: limit.Max}, nil))
		} else if err := os.WriteFile(ballast, make([]byte, diskSize+1), 0o600); !errors.Is(err, unix.ENOSPC) {
			r.t.Fatalf("the disk is not full: %v", err)
		}
	}
	free := func() {
		r.must(errors.Join(os.RemoveAll(ballast), unix.Prlimit(victim.process.PID(), unix.RLIMIT_FSIZE, &limit, nil)))
	}
	// The record of this call fits in no page that the journal already has.
	large := question{argument: strings.Repeat("x", 16<<10)}
	r.await("a full disk denies, and makes the replica unready", func() bool {
		free()
		r.await("a call is recorded", func() bool { return r.decide(victim.at(), large).Decision == allow })
		fill()
		answer := r.decide(victim.at(), large)
		return answer.unavailable() && strings.Contains(answer.Reason, "cannot be recorded") &&
			victim.probe("/readyz").status == http.StatusServiceUnavailable
	})
	if r.disk.mounted {
		r.await("the journal gives up the room of records that the store has", func() bool {
			return r.decide(victim.at(), question{}).Decision == allow
		})
	}
	free()
}
