package sandbox

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
)

// paths are what a script may read and execute.
type paths struct{ Folders, Files []string }

// readablePaths names the files of /etc one by one, since secrets live there.
func readablePaths(network bool, private []string) (paths, error) {
	wanted := append(systemFolders(),
		"/dev/zero", "/dev/random", "/dev/urandom",
		"/etc/ld.so.cache", "/etc/localtime", "/etc/timezone", "/etc/locale.alias", "/etc/mime.types",
		"/etc/passwd", "/etc/group", "/etc/nsswitch.conf", "/etc/os-release",
		"/etc/ssl/openssl.cnf", "/etc/pki/tls/openssl.cnf", "/etc/crypto-policies",
	)
	// Debian's Python links to these. The pattern is valid, so Glob cannot fail.
	customisations, _ := filepath.Glob("/etc/python3*/sitecustomize.py")
	wanted = append(wanted, customisations...)
	if network {
		wanted = append(wanted,
			"/etc/resolv.conf", "/etc/hosts", "/etc/host.conf", "/etc/gai.conf", "/etc/services", "/etc/protocols",
			"/etc/ssl/certs", "/etc/ssl/cert.pem", "/etc/pki/tls/certs/ca-bundle.crt", "/etc/pki/ca-trust/extracted",
		)
	}
	return pathsExcept(wanted, append([]string{"/usr/local/etc", "/usr/local/var"}, private...))
}

// pathsExcept returns what exists of wanted, less what is private.
func pathsExcept(wanted, private []string) (paths, error) {
	hidden := make([]string, len(private))
	for i, path := range private {
		var err error
		if hidden[i], err = realPath(path); err != nil {
			return paths{}, fmt.Errorf("locating the private path %s: %w", path, err)
		}
	}
	var readable paths
	for _, path := range wanted {
		if target, err := filepath.EvalSymlinks(path); err == nil {
			readable.add(target, hidden)
		}
	}
	return readable, nil
}

// add grants path, or nothing if it cannot be examined. Landlock has no rule
// that denies, so a folder above a hidden path is granted entry by entry.
func (p *paths) add(path string, hidden []string) {
	info, err := os.Lstat(path)
	switch {
	case err != nil, withinAny(path, hidden):
	case info.Mode()&fs.ModeSymlink != 0: // a rule on a link would grant its target
	case !info.IsDir():
		p.Files = append(p.Files, path)
	case slices.ContainsFunc(hidden, func(secret string) bool { return within(secret, path) }):
		entries, _ := os.ReadDir(path)
		for _, entry := range entries {
			p.add(filepath.Join(path, entry.Name()), hidden)
		}
	default:
		p.Folders = append(p.Folders, path)
	}
}

// realPath resolves the links in as much of path as exists.
func realPath(path string) (string, error) {
	path, err := filepath.Abs(path)
	if err != nil {
		return "", err
	}
	target, err := filepath.EvalSymlinks(path)
	if !errors.Is(err, fs.ErrNotExist) && !errors.Is(err, fs.ErrPermission) {
		return target, err
	}
	parent, err := realPath(filepath.Dir(path))
	return filepath.Join(parent, filepath.Base(path)), err
}
