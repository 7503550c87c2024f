package sandbox

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net"
	"os"
	"strings"

	"golang.org/x/sys/unix"
)

// A jail is the launcher that confines.
type jail struct {
	private []string
	abi     int                        // the version of Landlock to use
	filters map[bool][]unix.SockFilter // by whether the network is granted
	janitor *janitor
	spares  map[language]*spares
}

func openJail(ctx context.Context, private []string) (launcher, error) {
	abi, err := landlockABI()
	if err != nil {
		return nil, err
	}
	return openJailAt(ctx, private, abi)
}

func openJailAt(ctx context.Context, private []string, abi int) (launcher, error) {
	if err := checkCanLeaveRoot(); err != nil {
		return nil, err
	}
	j := &jail{private: private, abi: abi, filters: map[bool][]unix.SockFilter{}, janitor: newJanitor()}
	for _, network := range []bool{false, true} {
		filter, err := compileFilter(syscallRules(network, abi))
		if err != nil {
			return nil, err
		}
		j.filters[network] = filter
	}
	prepareBash := func(ctx context.Context) (*process, error) { return j.prepare(ctx, bash, false) }
	if err := selfTest(ctx, prepareBash); err != nil {
		j.close()
		return nil, fmt.Errorf("the self-test failed: %w", err)
	}
	j.spares = map[language]*spares{}
	for _, lang := range []language{bash, python} {
		j.spares[lang] = keepSpares(func(ctx context.Context) (*process, error) { return j.prepare(ctx, lang, false) })
	}
	return j, nil
}

func (j *jail) launch(ctx context.Context, lang language, network bool) (*process, error) {
	if network {
		return j.prepare(ctx, lang, true)
	}
	return j.spares[lang].take(ctx)
}

func (j *jail) close() {
	for _, spares := range j.spares {
		spares.close()
	}
	j.janitor.close()
}

// prepare returns a confined interpreter that is waiting for its script.
func (j *jail) prepare(ctx context.Context, lang language, network bool) (*process, error) {
	w, err := nameWorkspace()
	if err != nil {
		return nil, err
	}
	var p *process
	if err = j.janitor.watch(w, noGroup); err == nil {
		p, err = newProcess(w)
	}
	if err != nil {
		j.janitor.forget(w)
		return nil, err
	}
	p.cleanups = append(p.cleanups, func() { j.janitor.forget(w) })
	if err := j.confine(ctx, p, lang, network); err != nil {
		return nil, errors.Join(err, p.discard())
	}
	return p, nil
}

func (j *jail) confine(ctx context.Context, p *process, lang language, network bool) error {
	orders, err := j.plan(p.workspace, lang, network)
	if err != nil {
		return err
	}
	if err := handOver(p); err != nil {
		return err
	}
	control, err := startHelper(p)
	if err != nil {
		return err
	}
	group := p.cmd.Process.Pid
	p.cleanups = append(p.cleanups, func() {
		_ = control.Close()
		reapOrphans(group)
	})
	if err := j.janitor.watch(p.workspace, group); err != nil {
		return err
	}

	defer context.AfterFunc(ctx, func() { _ = control.Close() })()
	if err := handshake(p, control, orders); err != nil {
		if ctx.Err() != nil {
			return ctx.Err()
		}
		p.kill()
		complaint, _ := readStderr(p.stderr.ours)
		return fmt.Errorf("confining %s: %w: %s", lang, err, strings.TrimSpace(string(complaint)))
	}
	p.inspect = func() error { return checkUsage(group, p.workspace.scratch()) }
	p.begin = func() error {
		_, err := control.Write([]byte{'\n'})
		return err
	}
	return nil
}

func (j *jail) plan(w workspace, lang language, network bool) (plan, error) {
	command, environment, err := waitingCommand(lang, w)
	if err != nil {
		return plan{}, err
	}
	readable, err := readablePaths(network, j.private)
	if err != nil {
		return plan{}, err
	}
	readable.Folders = append(readable.Folders, string(w))
	return plan{
		Command: command, Environment: environment,
		ABI: j.abi, Readable: readable, Scratch: w.scratch(), Filter: j.filters[network],
	}, nil
}

// startHelper returns the server's end of the helper's control socket.
func startHelper(p *process) (*net.UnixConn, error) {
	pair, err := unix.Socketpair(unix.AF_UNIX, unix.SOCK_STREAM|unix.SOCK_CLOEXEC, 0)
	if err != nil {
		return nil, os.NewSyscallError("socketpair", err)
	}
	ours, theirs := os.NewFile(uintptr(pair[0]), "control"), os.NewFile(uintptr(pair[1]), "control")
	defer ours.Close()
	defer theirs.Close()
	// The helper's runtime must not signal its own threads: the filter may
	// hold a signal for the server, which is not yet listening.
	environment := []string{"GOMAXPROCS=1", "GOGC=off", "GODEBUG=asyncpreemptoff=1"}
	if err := p.start([]string{ownProgram, confineFlag}, environment, theirs); err != nil {
		return nil, err
	}
	control, err := net.FileConn(ours)
	if err != nil {
		return nil, err
	}
	return control.(*net.UnixConn), nil
}

// handshake returns once the interpreter itself says that it is ready. The
// helper is gone by then, so no failure of its own can pass for an exit code.
func handshake(p *process, control *net.UnixConn, orders plan) error {
	message, err := json.Marshal(orders)
	if err != nil {
		return err
	}
	if _, err := control.Write(message); err != nil {
		return err
	}
	if orders.ABI < abiScopesSignals {
		listener, err := receiveListener(control)
		if err != nil {
			return err
		}
		p.cleanups = append(p.cleanups, func() { _ = listener.Close() })
		go refereeSignals(listener, p.cmd.Process.Pid)
	}
	_, err = control.Read(make([]byte, 1))
	return err
}

// reapOrphans collects a killed group's zombies, which fall to the server
// when it is the first process of a container.
func reapOrphans(group int) {
	for {
		if _, err := unix.Wait4(-group, nil, 0, nil); err != nil && !errors.Is(err, unix.EINTR) {
			return
		}
	}
}
