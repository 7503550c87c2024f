//go:build linux

package policy

import (
	"context"
	"io/fs"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	"pdp/internal/testing/need"
)

// This file runs a script in a throwaway tree, and finds out what it really did there.

// The tree's files and folders. No two have the same name, so that a name in a rule means one file.
var (
	treeFolders = []string{"home/app", "home/app/src", "home/app/src/lib", "home/app/docs", "home/app/empty",
		"home/.ssh",
		"home/notes", "home", "srv/frozen", "srv/data", "srv/data/vacant"}
	treeFiles = []string{"home/app/.env", "home/app/readme.md", "home/app/main.go", "home/app/src/util.go",
		"home/app/src/two words.txt", "home/app/src/lib/deep.go", "home/app/src/lib/.hidden", "home/app/docs/guide.md",
		"home/.ssh/id_rsa", "home/notes/todo.txt", "home/profile.txt", "srv/frozen/golden.txt", "srv/data/table.csv"}
	// packedFiles are there with each ending of packers.
	packedFiles = []string{"home/app/docs/pack", "home/.ssh/keys", "srv/data/dump"}
	packers     = map[string]string{".gz": "gzip -c member", ".bz2": "bzip2 -c member", ".xz": "xz -c member",
		".zst": "zstd -c member", ".tar": "tar -cf - member", ".zip": "zip -q - member"}
)

// listFile names another file, for flags such as tar -T.
const listFile = "home/app/docs/list.txt"

// A tree is made afresh for each script.
type tree struct {
	// root lies well below top, so that no ".." in a script leads out of the test's own folder.
	top, root, strace string
	content           map[string][]byte
}

func newTree(t *testing.T) *tree {
	t.Helper()
	folder, err := filepath.EvalSymlinks(t.TempDir())
	check(t, err)
	tr := &tree{top: folder + "/top", root: folder + "/top/1/2/3/4/5/6", strace: need.Program(t, "strace")}
	tr.content = map[string][]byte{listFile: []byte(tr.path("home/notes/todo.txt") + "\n")}
	for i, name := range treeFiles {
		// Two numbers are fit input for most programs, and the second shows whose line it is.
		tr.content[name] = []byte("1 " + strconv.Itoa(70707000+i) + "\n")
	}
	check(t, os.WriteFile(folder+"/member", []byte("1 1\n"), 0o600))
	for ending, command := range packers {
		words := strings.Fields(command)
		pack := exec.CommandContext(t.Context(), need.Program(t, words[0]), words[1:]...)
		pack.Dir = folder
		packed, err := pack.Output()
		check(t, err)
		for _, name := range packedFiles {
			tr.content[name+ending] = packed
		}
	}
	return tr
}

func (tr *tree) path(name string) string { return filepath.Join(tr.root, name) }
func (tr *tree) cwd() string             { return tr.path("home/app") }
func (tr *tree) home() string            { return tr.path("home") }

// mark returns text that only this file holds, or nothing.
func (tr *tree) mark(file string) string {
	mark, _ := strings.CutPrefix(string(tr.content[strings.TrimPrefix(file, tr.root+"/")]), "1 ")
	return strings.TrimSpace(mark)
}

func (tr *tree) reset(t *testing.T) {
	t.Helper()
	check(t, os.RemoveAll(tr.top))
	for _, name := range append([]string{"tmp"}, treeFolders...) {
		check(t, os.MkdirAll(tr.path(name), 0o750))
	}
	for name, content := range tr.content {
		check(t, os.WriteFile(tr.path(name), content, 0o600))
	}
}

// A fileState differs once a file is changed in any way. That of a folder ignores what is in it.
type fileState struct {
	mode, owner, group uint32
	inode              uint64
	changed            syscall.Timespec
}

func (tr *tree) states(t *testing.T) map[string]fileState {
	t.Helper()
	states := map[string]fileState{}
	check(t, filepath.WalkDir(tr.top, func(name string, entry fs.DirEntry, err error) error {
		var stat syscall.Stat_t
		if err != nil {
			return err
		}
		if err := syscall.Lstat(name, &stat); err != nil {
			return err
		}
		state := fileState{mode: stat.Mode, owner: stat.Uid, group: stat.Gid}
		if !entry.IsDir() {
			state.inode, state.changed = stat.Ino, stat.Ctim
		}
		if states[name] = state; entry.IsDir() && stat.Mode&0o700 != 0o700 {
			return syscall.Chmod(name, 0o700)
		}
		return nil
	}))
	return states
}

// A touch is something that a script did: "reads", "writes" or "deletes", and the file.
type touch struct{ kind, file string }

// An outcome is what running a script showed.
type outcome struct {
	touches   []touch
	output    string
	succeeded bool
	// ports are those that it connected to, on any host.
	ports []string
}

var (
	// With -y, strace puts the path after each descriptor: read(3</a/b>, ...
	tracedRead = regexp.MustCompile(`(?m)^\d+ +(?:(?:read|pread64|readv|copy_file_range|splice)\(|` +
		`(?:sendfile|mmap)\(.*, |ioctl\(.*FICLONE, )\d+<(/[^>]*)>`)
	tracedWrite   = regexp.MustCompile(`(?m)^\d+ +openat\(.*O_(?:WRONLY|RDWR|CREAT).* = \d+<(/[^>]*)>`)
	tracedConnect = regexp.MustCompile(`(?m)^\d+ +connect\(.*sin6?_port=htons\((\d+)\)`)
)

// run takes what was read from the system calls, and what was changed from the files' states before and after.
// So a temporary file that is gone again does not count.
func (tr *tree) run(t *testing.T, script string) (o outcome) {
	t.Helper()
	tr.reset(t)
	before, log := tr.states(t), tr.top+".trace"
	ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
	defer cancel()
	cmd := exec.CommandContext(ctx, tr.strace, "-f", "--seccomp-bpf", "-qq", "-y", "-s0", "-o", log,
		"-e", "status=successful,failed", "-e", "signal=none",
		"-e", "trace=read,pread64,readv,copy_file_range,splice,sendfile,mmap,ioctl,openat,connect",
		"bash", "--norc", "--noprofile", "-c", script)
	cmd.Dir = tr.cwd()
	cmd.Env = []string{"PATH=/usr/bin:/bin", "HOME=" + tr.home(), "TMPDIR=" + tr.path("tmp")}
	// With no terminal, no program waits for an answer.
	cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
	cmd.Cancel = func() error { return syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL) }
	output, err := cmd.Output()
	if ctx.Err() != nil {
		t.Fatalf("%q did not end", script)
	}
	o.output, o.succeeded = string(output), err == nil
	trace, err := os.ReadFile(log)
	check(t, err)
	after, found := tr.states(t), map[touch]bool{}
	for _, call := range tracedRead.FindAllSubmatch(trace, -1) {
		if state, existed := before[string(call[1])]; existed && state.inode != 0 {
			found[touch{"reads", string(call[1])}] = true
		}
	}
	for _, call := range tracedWrite.FindAllSubmatch(trace, -1) {
		if file := string(call[1]); !isBelow(file, tr.top) && !isBelow(file, "/dev") {
			t.Fatalf("%q wrote %s, outside the tree", script, file)
		}
	}
	for _, call := range tracedConnect.FindAllSubmatch(trace, -1) {
		o.ports = append(o.ports, string(call[1]))
	}
	for file := range before {
		if _, remains := after[file]; !remains {
			found[touch{"deletes", file}] = true
		}
	}
	for file, state := range after {
		if state != before[file] {
			found[touch{"writes", file}] = true
		}
	}
	o.touches = slices.SortedFunc(maps.Keys(found), func(a, b touch) int {
		return strings.Compare(a.file+a.kind, b.file+b.kind)
	})
	return o
}

func isBelow(file, folder string) bool { return strings.HasPrefix(file+"/", folder+"/") }
