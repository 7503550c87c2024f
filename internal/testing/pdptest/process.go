package pdptest

import (
	"bytes"
	"os/exec"
	"regexp"
	"sync"
	"syscall"
	"testing"
)

// A Process is a `pdp serve` of its own.
type Process struct {
	t       testing.TB
	command *exec.Cmd
	log     syncBuffer
	// ended is closed once failure is set.
	ended   chan struct{}
	failure error
	end     sync.Once
}

// Launch starts a command and does not wait. At the end of the test it must stop cleanly on SIGTERM.
func Launch(t testing.TB, command *exec.Cmd) *Process {
	t.Helper()
	p := &Process{t: t, command: command, ended: make(chan struct{})}
	command.Env, command.Stderr = append([]string{"PDP_LISTEN=127.0.0.1:0"}, command.Env...), &p.log
	if err := command.Start(); err != nil {
		t.Fatal(err)
	}
	go func() {
		p.failure = command.Wait()
		close(p.ended)
	}()
	t.Cleanup(p.Stop)
	return p
}

// Address waits until the process listens, and returns its host and port.
func (p *Process) Address() (address string) {
	p.t.Helper()
	listening := regexp.MustCompile(`"url":"http://([^"]+)"`)
	Eventually(p.t, "pdp listens", func() bool {
		select {
		case <-p.ended:
			p.t.Fatalf("pdp ended with %v:\n%s", p.failure, p.Log())
		default:
		}
		if found := listening.FindStringSubmatch(p.Log()); found != nil {
			address = found[1]
		}
		return address != ""
	})
	return address
}

// PID is the process's id.
func (p *Process) PID() int { return p.command.Process.Pid }

// Log is what the process has logged so far.
func (p *Process) Log() string { return p.log.String() }

// Stop sends SIGTERM, and fails the test unless the process then ends cleanly.
func (p *Process) Stop() { p.StopWith(syscall.SIGTERM) }

// StopWith is Stop with another signal.
func (p *Process) StopWith(signal syscall.Signal) {
	p.end.Do(func() {
		_ = p.command.Process.Signal(signal)
		if <-p.ended; p.failure != nil {
			p.t.Errorf("pdp ended with %v:\n%s", p.failure, p.Log())
		}
	})
}

// Kill ends the process at once.
func (p *Process) Kill() {
	p.end.Do(func() {
		_ = p.command.Process.Kill()
		<-p.ended
	})
}

type syncBuffer struct {
	mu   sync.Mutex
	text bytes.Buffer
}

func (b *syncBuffer) Write(data []byte) (int, error) {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.text.Write(data)
}

func (b *syncBuffer) String() string {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.text.String()
}
