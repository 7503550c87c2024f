package sandbox

import (
	"fmt"
	"os"
	"syscall"

	"golang.org/x/sys/unix"
)

func limitResources() error {
	tasks, err := tasksOnMachine()
	if err != nil {
		return err
	}
	for resource, most := range map[int]uint64{
		// Not RLIMIT_AS, which Go and Java programs pass just by starting.
		unix.RLIMIT_DATA:    maxProcessMemory,
		unix.RLIMIT_STACK:   maxStack,
		unix.RLIMIT_FSIZE:   maxFileSize,
		unix.RLIMIT_NOFILE:  maxOpenFiles,
		unix.RLIMIT_CPU:     maxCPUSeconds,
		unix.RLIMIT_CORE:    0,
		unix.RLIMIT_MEMLOCK: 0,
		// This counts every thread of the uid, in other containers too, so it
		// cannot be tight. It holds a fork bomb until the watchdog's next look.
		unix.RLIMIT_NPROC: tasks + taskHeadroom,
	} {
		var limit syscall.Rlimit
		if err := syscall.Getrlimit(resource, &limit); err != nil {
			return err
		}
		most = min(most, limit.Max)
		if err := syscall.Setrlimit(resource, &syscall.Rlimit{Cur: most, Max: most}); err != nil {
			return err
		}
	}
	return nil
}

func tasksOnMachine() (uint64, error) {
	text, err := os.ReadFile("/proc/loadavg")
	if err != nil {
		return 0, err
	}
	var load float64
	var running, tasks uint64
	if _, err := fmt.Sscanf(string(text), "%f %f %f %d/%d", &load, &load, &load, &running, &tasks); err != nil {
		return 0, fmt.Errorf("reading /proc/loadavg: %w", err)
	}
	return tasks, nil
}
