package sandbox

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os/exec"
	"os/signal"
	"sync"
	"syscall"
	"time"
)

var errClosed = errors.New("the sandbox is closed")

// A janitor is a helper process that clears up after a server that could not,
// as after kill -9. It hears of every script over a pipe, and acts when the
// pipe closes. A parent-death signal would reach only the interpreter.
type janitor struct {
	mu      sync.Mutex
	charges map[workspace]int // to its process group
	cmd     *exec.Cmd
	pipe    io.WriteCloser
	closed  bool
}

// noGroup is the group of a workspace whose process has yet to start.
const noGroup = 0

// A notice puts a workspace and its group in the janitor's charge, or takes them out.
type notice struct {
	Workspace workspace
	Group     int
	Done      bool
}

func newJanitor() *janitor { return &janitor{charges: map[workspace]int{}} }

// watch must succeed before a script runs. It starts the janitor if none is alive.
func (j *janitor) watch(w workspace, group int) error {
	j.mu.Lock()
	defer j.mu.Unlock()
	if j.closed {
		return errClosed
	}
	j.charges[w] = group
	if j.cmd != nil && j.tell(notice{Workspace: w, Group: group}) == nil {
		return nil
	}
	if err := j.replace(); err != nil {
		return fmt.Errorf("starting the janitor: %w", err)
	}
	return nil
}

func (j *janitor) forget(w workspace) {
	j.mu.Lock()
	defer j.mu.Unlock()
	delete(j.charges, w)
	if j.cmd != nil {
		_ = j.tell(notice{Workspace: w, Done: true}) // the next watch replaces a dead janitor
	}
}

// close returns when the scripts that were still running have been swept away.
func (j *janitor) close() {
	j.mu.Lock()
	defer j.mu.Unlock()
	j.closed = true
	j.dismiss()
}

func (j *janitor) tell(n notice) error { return json.NewEncoder(j.pipe).Encode(n) }

func (j *janitor) dismiss() {
	if j.cmd != nil {
		_ = j.pipe.Close()
		_ = j.cmd.Wait() // there is nothing more to do if it failed
		j.cmd = nil
	}
}

func (j *janitor) replace() error {
	j.dismiss()
	cmd := &exec.Cmd{
		Path: ownProgram, Args: []string{ownProgram, janitorFlag}, Env: []string{"GOMAXPROCS=1"}, Dir: "/",
		SysProcAttr: ownSession(),
	}
	pipe, err := cmd.StdinPipe()
	if err != nil {
		return err
	}
	if err := cmd.Start(); err != nil {
		return err
	}
	j.cmd, j.pipe = cmd, pipe
	for w, group := range j.charges {
		if err := j.tell(notice{Workspace: w, Group: group}); err != nil {
			return err
		}
	}
	return nil
}

// sweepAfter is the janitor's life.
func sweepAfter(server io.Reader) {
	// A service manager signals all of a service's processes at once.
	signal.Ignore(syscall.SIGHUP, syscall.SIGINT, syscall.SIGTERM)
	charges := map[workspace]int{}
	for notices := json.NewDecoder(server); ; {
		var n notice
		if notices.Decode(&n) != nil {
			break
		}
		charges[n.Workspace] = n.Group
		if n.Done {
			delete(charges, n.Workspace)
		}
	}
	for _, group := range charges {
		if group > 1 { // to kill, 0 means the caller's own group and 1 every process
			killGroup(group)
		}
	}
	for w := range charges {
		if w.remove() != nil {
			time.Sleep(watchInterval) // a dying script was still making files
			_ = w.remove()
		}
	}
}
