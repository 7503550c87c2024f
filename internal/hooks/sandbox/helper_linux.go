package sandbox

import (
	"encoding/json"
	"fmt"
	"math"
	"os"
	"runtime"
	"syscall"

	"golang.org/x/sys/unix"
)

const (
	// ownProgram names this binary even after an upgrade has replaced its file.
	ownProgram = "/proc/self/exe"
	// The roles look like flags so that a program that forgot Child rejects
	// them, rather than starting a second server.
	confineFlag = "--hook-sandbox-confine"
	janitorFlag = "--hook-sandbox-janitor"

	controlDescriptor = 3
)

// A plan tells the helper what to become.
type plan struct {
	Command, Environment []string

	ABI      int
	Readable paths
	Scratch  string
	Filter   []unix.SockFilter
}

// Child must be called first in main and in TestMain. In a helper process it
// never returns; otherwise it returns at once.
func Child() {
	if len(os.Args) != 2 {
		return
	}
	switch os.Args[1] {
	case confineFlag:
		fmt.Fprintln(os.Stderr, becomeInterpreter(os.NewFile(controlDescriptor, "control")))
		os.Exit(1)
	case janitorFlag:
		sweepAfter(os.Stdin)
		syscall.Exit(0) // Close is waiting, and under the race detector os.Exit sleeps
	}
}

// becomeInterpreter returns only on failure.
func becomeInterpreter(control *os.File) error {
	defer control.Close()
	var orders plan
	if err := json.NewDecoder(control).Decode(&orders); err != nil {
		return fmt.Errorf("reading the plan: %w", err)
	}
	// Restrictions bind one thread: the one that exec keeps.
	runtime.LockOSThread()

	// Short of memory, the kernel should kill a script before the server.
	// That is a preference, and /proc may be read-only.
	_ = os.WriteFile("/proc/self/oom_score_adj", []byte("1000"), 0)

	if err := unix.CloseRange(controlDescriptor+1, math.MaxUint32, unix.CLOSE_RANGE_CLOEXEC); err != nil {
		return fmt.Errorf("closing inherited descriptors: %w", err)
	}
	if err := limitResources(); err != nil {
		return fmt.Errorf("setting limits: %w", err)
	}
	if err := unix.Prctl(unix.PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0); err != nil {
		return fmt.Errorf("setting no_new_privs: %w", err)
	}
	if err := restrictFiles(orders); err != nil {
		return fmt.Errorf("applying Landlock: %w", err)
	}
	if err := dropPrivileges(); err != nil {
		return fmt.Errorf("dropping privileges: %w", err)
	}
	if err := unix.Access(orders.Scratch, unix.W_OK); err != nil {
		return fmt.Errorf("uid %d cannot use %s; set TMPDIR to a folder that it can enter: %w", os.Getuid(),
			orders.Scratch, err)
	}
	if err := loadFilter(orders.Filter, orders.ABI < abiScopesSignals); err != nil {
		return fmt.Errorf("applying seccomp: %w", err)
	}
	err := syscall.Exec(orders.Command[0], orders.Command, orders.Environment) //nolint:gosec // the server chose it
	return fmt.Errorf("starting %s: %w", orders.Command[0], err)
}
