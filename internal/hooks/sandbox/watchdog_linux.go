package sandbox

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strconv"
	"strings"

	"golang.org/x/sys/unix"
)

// checkUsage enforces the limits on a script as a whole. Rlimits know only
// single processes and files, and cgroups are rarely the server's to make.
func checkUsage(group int, scratch string) error {
	tasks, memory, err := groupUsage(group)
	switch {
	case err != nil:
		return fmt.Errorf("its processes cannot be counted: %w", err)
	case tasks > maxTasks:
		return fmt.Errorf("it ran over %d processes and threads at once", maxTasks)
	case memory > maxMemory:
		return fmt.Errorf("it used over %d MiB of memory", maxMemory/mebibyte)
	}
	return checkScratch(scratch)
}

func groupUsage(group int) (tasks int, memory int64, err error) {
	entries, err := os.ReadDir("/proc")
	if err != nil {
		return 0, 0, err
	}
	for _, entry := range entries {
		pid, err := strconv.Atoi(entry.Name())
		if err != nil {
			continue
		}
		if itsGroup, err := unix.Getpgid(pid); err != nil || itsGroup != group {
			continue
		}
		threads, resident, err := processUsage(pid)
		if err != nil && !errors.Is(err, fs.ErrNotExist) && !errors.Is(err, unix.ESRCH) {
			return 0, 0, err
		}
		tasks += threads
		memory += resident
	}
	return tasks, memory, nil
}

func processUsage(pid int) (threads int, resident int64, err error) {
	stat, err := os.ReadFile(fmt.Sprintf("/proc/%d/stat", pid))
	if err != nil {
		return 0, 0, err
	}
	// Positions after the program's name, which may hold spaces and brackets.
	const stateField, threadsField, pagesField = 0, 17, 21
	fields := strings.Fields(string(stat[bytes.LastIndexByte(stat, ')')+1:]))
	if len(fields) <= pagesField {
		return 0, 0, fmt.Errorf("/proc/%d/stat is too short", pid)
	}
	if fields[stateField] == "Z" && fields[threadsField] == "1" {
		return 0, 0, nil
	}
	threads, threadsErr := strconv.Atoi(fields[threadsField])
	pages, pagesErr := strconv.ParseInt(fields[pagesField], 10, 64)
	return threads, pages * int64(os.Getpagesize()), errors.Join(threadsErr, pagesErr)
}

func checkScratch(scratch string) error {
	var files, size int64
	return filepath.WalkDir(scratch, func(_ string, entry fs.DirEntry, err error) error {
		var info fs.FileInfo
		if err == nil {
			info, err = entry.Info()
		}
		if errors.Is(err, fs.ErrNotExist) || errors.Is(err, unix.ENOTDIR) {
			return nil // the script is at work
		}
		if err != nil {
			return fmt.Errorf("its scratch folder cannot be measured: %w", err)
		}
		files, size = files+1, size+info.Size()
		if files > maxScratchFiles || size > maxScratchSize {
			return fmt.Errorf("it kept over %d MiB or %d files in its scratch folder", maxScratchSize/mebibyte,
				maxScratchFiles)
		}
		return nil
	})
}
