package sandbox

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"slices"
	"sync"
	"time"
)

// drainTime bounds the wait for the output pipes to close once the script's
// group is dead. Only an unconfined script can have a holder elsewhere.
const drainTime = 2 * time.Second

// A pipe is one of a script's standard streams.
type pipe struct{ ours, theirs *os.File }

// A process is an interpreter that runs one script, with its files and pipes.
type process struct {
	workspace             workspace
	stdin, stdout, stderr pipe

	// The launcher sets these.
	begin    func() error // sets the script going, once its files are written
	inspect  func() error // reports a limit that has been passed; may be nil
	cleanups []func()     // run by discard, last first

	cmd    *exec.Cmd
	exited chan struct{} // closed once the interpreter is dead and its group killed
}

func newProcess(w workspace) (*process, error) {
	err := w.create()
	if err != nil {
		return nil, err
	}
	p := &process{workspace: w, exited: make(chan struct{})}
	for _, stream := range p.streams() {
		if stream.ours, stream.theirs, err = os.Pipe(); err != nil {
			return nil, errors.Join(err, p.discard())
		}
	}
	p.stdin.ours, p.stdin.theirs = p.stdin.theirs, p.stdin.ours
	return p, nil
}

func (p *process) streams() []*pipe { return []*pipe{&p.stdin, &p.stdout, &p.stderr} }

func (p *process) start(command, environment []string, extra ...*os.File) error {
	cmd := &exec.Cmd{
		Path: command[0], Args: command, Env: environment, Dir: p.workspace.scratch(),
		Stdin: p.stdin.theirs, Stdout: p.stdout.theirs, Stderr: p.stderr.theirs, ExtraFiles: extra,
		SysProcAttr: ownSession(),
	}
	if err := cmd.Start(); err != nil {
		return err
	}
	p.cmd = cmd
	for _, stream := range p.streams() {
		_ = stream.theirs.Close()
	}
	go func() {
		_ = cmd.Wait() // exitCode reads the outcome from ProcessState
		killGroup(cmd.Process.Pid)
		close(p.exited)
	}()
	return nil
}

// run runs the job and discards the process.
func (p *process) run(ctx context.Context, job Job) (result Result, err error) {
	defer func() {
		if err = errors.Join(err, p.discard()); err != nil {
			result.ExitCode = -1
		}
	}()
	input, err := p.workspace.fill(job)
	if err == nil {
		err = p.begin()
	}
	if err != nil {
		return result, fmt.Errorf("the script could not be started: %w", err)
	}
	go func() {
		_, _ = p.stdin.ours.Write(input) // a script need not read its input
		_ = p.stdin.ours.Close()
	}()

	ctx, abort := context.WithCancel(ctx)
	defer abort()
	var readers sync.WaitGroup
	var stdoutErr, stderrErr error
	readers.Go(func() {
		if result.Stdout, stdoutErr = readStdout(p.stdout.ours); stdoutErr != nil {
			abort()
		}
	})
	readers.Go(func() { result.Stderr, stderrErr = readStderr(p.stderr.ours) })

	stopped := p.await(ctx)
	p.kill()
	giveUp := time.AfterFunc(drainTime, p.closeStreams)
	readers.Wait()
	giveUp.Stop()

	switch {
	case errors.Is(stdoutErr, errTooMuchOutput):
		return result, stdoutErr
	case stopped != nil:
		return result, fmt.Errorf("the script was stopped: %w", stopped)
	case stdoutErr != nil || stderrErr != nil:
		return result, errors.New("the script left a process that holds its output open")
	}
	result.ExitCode, err = p.exitCode()
	return result, err
}

// await returns nil once the script has ended, or the reason to stop it.
func (p *process) await(ctx context.Context) error {
	var ticks <-chan time.Time
	if p.inspect != nil {
		ticks = time.Tick(watchInterval)
	}
	for {
		select {
		case <-p.exited:
			return nil
		case <-ctx.Done():
			return ctx.Err()
		case <-ticks:
			if err := p.inspect(); err != nil {
				return err
			}
		}
	}
}

func (p *process) exitCode() (int, error) {
	if state := p.cmd.ProcessState; state == nil || !state.Exited() {
		return -1, fmt.Errorf("the script did not exit: %v", state)
	}
	return p.cmd.ProcessState.ExitCode(), nil
}

func (p *process) kill() {
	if p.cmd != nil {
		_ = p.cmd.Process.Kill() // it has usually exited
		<-p.exited
	}
}

func (p *process) closeStreams() {
	for _, stream := range p.streams() {
		_ = stream.ours.Close()
		_ = stream.theirs.Close()
	}
}

// discard ends the process and frees all that it had.
func (p *process) discard() error {
	p.kill()
	p.closeStreams()
	err := p.workspace.remove()
	for _, cleanup := range slices.Backward(p.cleanups) {
		cleanup()
	}
	if err != nil {
		return fmt.Errorf("removing the script's files: %w", err)
	}
	return nil
}

var errTooMuchOutput = fmt.Errorf("the script wrote over %d MiB to standard output", maxStdout/mebibyte)

func readStdout(r io.Reader) ([]byte, error) {
	output, err := io.ReadAll(io.LimitReader(r, maxStdout+1))
	if len(output) > maxStdout {
		return output[:maxStdout], errTooMuchOutput
	}
	return output, err
}

// readStderr keeps the start and drops the rest, so a chatty script goes on.
func readStderr(r io.Reader) ([]byte, error) {
	output, err := io.ReadAll(io.LimitReader(r, maxStderr))
	if err == nil {
		_, err = io.Copy(io.Discard, r)
	}
	return output, err
}
