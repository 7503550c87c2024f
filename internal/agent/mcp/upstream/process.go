package upstream

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"sync"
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
	Stdin, Stdout *os.File
	command       *exec.Cmd
	ended         chan struct{}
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
	p.Stdin, p.Stdout, p.command.Stdin, p.command.Stdout = stdin, stdout, input, output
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
		time.AfterFunc(patience, func() { _ = stdout.Close() })
	}()
	return p, nil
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
