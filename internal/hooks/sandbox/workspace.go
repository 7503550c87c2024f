package sandbox

import (
	"crypto/rand"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
)

// A workspace is the folder of one run. A confined script reads all of it and
// writes only to scratch, so the server's own writes cannot be led astray.
type workspace string

// nameWorkspace makes nothing yet, so that the janitor can hear of it first.
func nameWorkspace() (workspace, error) {
	path, err := filepath.Abs(filepath.Join(os.TempDir(), "pdp-hook-"+rand.Text()))
	return workspace(path), err
}

func (w workspace) create() error {
	if err := os.Mkdir(string(w), 0o700); err != nil {
		return err
	}
	if err := os.Mkdir(w.scratch(), 0o700); err != nil {
		return errors.Join(err, w.remove())
	}
	return nil
}

func (w workspace) path(name string) string { return filepath.Join(string(w), name) }
func (w workspace) scratch() string         { return w.path("scratch") }
func (w workspace) script() string          { return w.path("hook") }
func (w workspace) transcript() string      { return w.path("transcript.txt") }

func (w workspace) environment() []string {
	return append(systemEnvironment(), "HOME="+w.scratch(), "TMPDIR="+w.scratch(), "LANG=C.UTF-8")
}

// fill writes the job's files and returns its standard input.
func (w workspace) fill(job Job) ([]byte, error) {
	err := errors.Join(writeReadable(w.script(), job.Script), writeReadable(w.transcript(), job.Transcript))
	if err != nil || job.Input == nil {
		return nil, err
	}
	return job.Input(w.transcript())
}

// writeReadable makes a file that a script under another uid can read,
// whatever the umask. The folder around it keeps other users out.
func writeReadable(path, content string) error {
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	if err != nil {
		return err
	}
	_, err = file.WriteString(content)
	return errors.Join(err, file.Chmod(0o644), file.Close())
}

func (w workspace) remove() error {
	if os.RemoveAll(string(w)) == nil {
		return nil
	}
	// A script can make folders that their owner may not list. The root keeps
	// a link from carrying the repair outside.
	root, err := os.OpenRoot(string(w))
	if err != nil {
		return err
	}
	defer root.Close()
	_ = fs.WalkDir(root.FS(), ".", func(path string, entry fs.DirEntry, err error) error {
		if err == nil && entry.IsDir() {
			_ = root.Chmod(path, 0o700) // RemoveAll reports what this could not mend
		}
		return nil
	})
	return os.RemoveAll(string(w))
}
