package store

import (
	"fmt"
	"os"

	"golang.org/x/sys/unix"
)

// fingerprint changes with every write or copy, since no program can set a file's change time. The
// device and the boot tell a snapshot of the disk from the disk itself. It is empty if it is not known.
func fingerprint(path string) string {
	var stat unix.Stat_t
	boot, err := os.ReadFile("/proc/sys/kernel/random/boot_id")
	if err != nil || unix.Stat(path, &stat) != nil {
		return ""
	}
	return fmt.Sprint(stat.Dev, stat.Ino, stat.Ctim.Nano(), " ", string(boot))
}
