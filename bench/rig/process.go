// Package rig runs a server on one core of a Linux machine, and puts it under load from another.
package rig

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/netip"
	"os"
	"os/exec"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/prometheus/procfs"
	"golang.org/x/sys/unix"
)

const serverCore, loadCore = "0", "1"

// PinSelf moves this process to the core for the load.
func PinSelf(ctx context.Context) error {
	runtime.GOMAXPROCS(1)
	//nolint:gosec // Our own id.
	return exec.CommandContext(ctx, "taskset", "-a", "-c", "-p", loadCore, strconv.Itoa(os.Getpid())).Run()
}

// A Process is a server on loopback. Its output is thrown away, which is the cheapest that a log can be.
type Process struct {
	Address netip.AddrPort
	command *exec.Cmd
}

// Start runs a command with a free address as its last argument, and waits until a path answers.
func Start(ctx context.Context, ready string, env []string, command ...string) (*Process, error) {
	listener, err := new(net.ListenConfig).Listen(ctx, "tcp", "127.0.0.1:0")
	if err != nil {
		return nil, err
	}
	p := &Process{Address: netip.MustParseAddrPort(listener.Addr().String())}
	args := slices.Concat([]string{"-c", serverCore}, command, []string{p.Address.String()})
	p.command = exec.CommandContext(ctx, "taskset", args...)
	p.command.Env = append([]string{"PATH=" + os.Getenv("PATH")}, env...)
	if err := errors.Join(listener.Close(), p.command.Start()); err != nil {
		return nil, err
	}
	for began := time.Now(); time.Since(began) < time.Minute && ctx.Err() == nil; time.Sleep(5 * time.Millisecond) {
		if _, err = p.Do(ctx, "GET "+ready, "", ""); err == nil {
			return p, nil
		}
	}
	p.Stop()
	return nil, fmt.Errorf("%s did not start: %w", command[0], err)
}

// Stop ends the process and waits for that.
func (p *Process) Stop() {
	_ = p.command.Process.Signal(os.Interrupt) // It fails if the process has ended.
	_ = p.command.Wait()                       // How it ends is not measured.
}

// URL is where the process listens.
func (p *Process) URL() string { return "http://" + p.Address.String() }

// Do sends one request, given as "METHOD /path". Anything but success is an error.
func (p *Process) Do(ctx context.Context, line, token, body string) (string, error) {
	method, path, _ := strings.Cut(line, " ")
	request, err := http.NewRequestWithContext(ctx, method, p.URL()+path, strings.NewReader(body))
	if err != nil {
		return "", err
	}
	request.Header.Set("Authorization", "Bearer "+token)
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return "", err
	}
	reply, err := io.ReadAll(response.Body)
	if response.StatusCode >= http.StatusMultipleChoices {
		err = Refusal{response.StatusCode, fmt.Sprintf("%s: %s: %.300s", line, response.Status, reply)}
	}
	return string(reply), errors.Join(err, response.Body.Close())
}

// A Refusal is a reply that is no success.
type Refusal struct {
	Status int
	text   string
}

func (r Refusal) Error() string { return r.text }

// CapMemory makes the kernel refuse the process more than so many further bytes, and starts its peak anew.
func (p *Process) CapMemory(further uint64) error {
	process, err := procfs.NewProc(p.command.Process.Pid)
	if err != nil {
		return err
	}
	status, err := process.NewStatus()
	if err != nil {
		return err
	}
	limit := unix.Rlimit{Cur: status.VmData + further, Max: status.VmData + further}
	return errors.Join(unix.Prlimit(process.PID, unix.RLIMIT_DATA, &limit, nil), p.ResetPeak())
}

// ResetPeak makes the memory that the process holds now its peak.
func (p *Process) ResetPeak() error {
	const resetPeak = "5"
	return os.WriteFile(fmt.Sprintf("/proc/%d/clear_refs", p.command.Process.Pid), []byte(resetPeak), 0)
}

// Usage returns the processor time that the process has taken so far, and the most memory that it has held.
func (p *Process) Usage() (cpu time.Duration, peakBytes uint64, _ error) {
	process, err := procfs.NewProc(p.command.Process.Pid)
	if err != nil {
		return 0, 0, err
	}
	stat, statErr := process.Stat()
	status, err := process.NewStatus()
	return time.Duration(stat.CPUTime() * float64(time.Second)), status.VmHWM, errors.Join(statErr, err)
}
