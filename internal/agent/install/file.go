package install

import (
	"cmp"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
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
	return writeNew(path+".pdp-backup-*", content, 0o600)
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
	}
	next, err := writeNew(path+".*", content, cmp.Or(mode, 0o644))
	if err == nil {
		if err = os.Rename(next, path); err != nil {
			_ = os.Remove(next)
		}
	}
	return err
}

func writeNew(pattern string, content []byte, mode fs.FileMode) (path string, _ error) {
	if err := os.MkdirAll(filepath.Dir(pattern), 0o750); err != nil {
		return "", err
	}
	file, err := os.CreateTemp(filepath.Dir(pattern), filepath.Base(pattern))
	if err != nil {
		return "", err
	}
	_, err = file.Write(content)
	if err := errors.Join(err, file.Chmod(mode), file.Sync(), file.Close()); err != nil {
		return "", errors.Join(err, os.Remove(file.Name()))
	}
	return file.Name(), nil
}
