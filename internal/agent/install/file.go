package install

import (
	"cmp"
	"crypto/rand"
	"errors"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/moby/sys/atomicwriter"
)

// Read returns a file's content, which is empty if there is no file.
func Read(path string) ([]byte, error) {
	content, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	return content, err
}

// Backup saves a file's content under a new name that starts with path, which it returns.
func Backup(path string, content []byte) (string, error) {
	backup := path + ".pdp-backup-" + rand.Text()[:10]
	return backup, Replace(backup, content, 0o600)
}

// Replace writes a file whole or not at all, through a link if it is one. With a mode of 0 it keeps its own.
func Replace(path string, content []byte, mode fs.FileMode) error {
	if target, err := filepath.EvalSymlinks(path); err == nil {
		path = target
	} else if _, err := os.Readlink(path); err == nil {
		return errors.New(path + " is a link that leads nowhere")
	}
	if info, err := os.Stat(path); err == nil {
		mode = cmp.Or(mode, info.Mode().Perm())
		defer keepOwner(path, info)
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o750); err != nil {
		return err
	}
	return atomicwriter.WriteFile(path, content, cmp.Or(mode, 0o644))
}
