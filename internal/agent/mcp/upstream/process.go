package upstream

import (
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"sync"
	"sync/atomic"
	"time"
)

// patience is how long a server gets to end after its input is closed, and again after it is asked to.
// Both together are less than the two seconds that clients commonly give the proxy.
const patience = 750 * time.Millisecond

// An ExitError says that a server's process has ended by itself.
type ExitError struct {
	// Status is its exit status, or 128 and the signal that ended it.
	Status int
}

func (e *ExitError) Error() string { return fmt.Sprintf("the server ended with status %d", e.Status) }

// A Process is a running server with all that it has started.
type Process struct {
	// Stdin and Stdout are the proxy's ends of the pipes.
	Stdin   io.WriteCloser
	Stdout  io.Reader
	command *exec.Cmd
	ended   chan struct{}
	// Stop ends them all. It returns an *ExitError if the server needed no signal, and otherwise nil.
	Stop func() error
}

// Start runs a server's command.
func Start(server Server) (*Process, error) {
	p := &Process{ended: make(chan struct{})}
	p.Stop = sync.OnceValue(p.stop)
	p.command = exec.Command(server.Command[0], server.Command[1:]...) //nolint:gosec // Running it is the point.
	p.command.Env, p.command.Dir, p.command.Stderr = server.variables(), server.Folder, server.Stderr
	p.command.SysProcAttr, p.command.WaitDelay = ownGroup(), patience
	// With the pipes that exec makes, the last messages before an exit could be lost.
	input, stdin, inputErr := os.Pipe()
	stdout, output, outputErr := os.Pipe()
	defer input.Close()
	defer output.Close()
	said := &outputPipe{file: stdout}
	p.Stdin, p.Stdout, p.command.Stdin, p.command.Stdout = stdin, said, input, output
	err := errors.Join(inputErr, outputErr)
	if err == nil {
		err = p.command.Start()
	}
	if err != nil {
		_, _ = stdin.Close(), stdout.Close()
		return nil, fmt.Errorf("the server cannot be started: %w", err)
	}
	go func() {
		_ = p.command.Wait() // The state has the status.
		// A wrapper such as npx can leave the real server behind, which would hold the pipe open.
		endGroup(p.command.Process, true)
		close(p.ended)
		said.closeOnceRead()
	}()
	return p, nil
}

// An outputPipe is the proxy's end of a server's output.
type outputPipe struct {
	file *os.File
	// isHeldUp is set between reads, when the proxy waits for its client and not for the server.
	isHeldUp atomic.Bool
}

func (o *outputPipe) Read(into []byte) (int, error) {
	o.isHeldUp.Store(false)
	n, err := o.file.Read(into)
	o.isHeldUp.Store(err == nil)
	return n, err
}

// closeOnceRead lets a slow client have the last messages of a server that has ended. The pipe may never end by
// itself, since a process that has left the group can hold it open.
func (o *outputPipe) closeOnceRead() {
	const step, slowestClient = patience / 10, 30 * time.Second
	for left, end := patience, time.Now().Add(slowestClient); left > 0 && time.Now().Before(end); time.Sleep(step) {
		if !o.isHeldUp.Load() {
			left -= step
		}
	}
	_ = o.file.Close()
}

func (p *Process) stop() error {
	_ = p.Stdin.Close()
	if p.endsSoon() {
		return &ExitError{Status: statusOf(p.command.ProcessState)}
	}
	if endGroup(p.command.Process, false); !p.endsSoon() {
		endGroup(p.command.Process, true)
		<-p.ended
	}
	return nil
}

func (p *Process) endsSoon() bool {
	select {
	case <-p.ended:
		return true
	case <-time.After(patience):
		return false
	}
}
