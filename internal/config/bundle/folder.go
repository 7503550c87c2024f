package bundle

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"pdp/internal/config"
	"pdp/internal/config/document"
	"pdp/internal/text/mistake"
)

func isDocument(name string) bool {
	return !strings.HasPrefix(name, ".") &&
		slices.Contains([]string{".json", ".jsonc", ".yaml", ".yml"}, strings.ToLower(filepath.Ext(name)))
}

// stem returns the name that a file gives its document: tools/mail%2Fsend.yaml holds mail/send.
func stem(path string) string {
	name := strings.TrimSuffix(filepath.Base(path), filepath.Ext(path))
	if unescaped, err := url.PathUnescape(name); err == nil {
		return unescaped
	}
	return name
}

// Load reads a folder, or one file of global rules or of a hook. Its error names every mistake.
func (r Reader) Load(path string) (Bundle, error) {
	info, err := os.Stat(path)
	if err != nil {
		return nil, err
	}
	if !info.IsDir() {
		d, err := r.readFile("", path)
		return Bundle{d}, err
	}
	b, err := r.loadFolder(path)
	if err == nil && len(b) == 0 {
		err = fmt.Errorf("%s has no policy.yaml, tool-permissions.json, hooks/ or other document", path)
	}
	return b, err
}

func (r Reader) loadFolder(folder string) (b Bundle, mistakes error) {
	files := map[config.Key]string{}
	for _, kind := range Kinds() {
		paths, err := filesOf(folder, kind)
		mistakes = errors.Join(mistakes, err)
		for _, path := range paths {
			d, err := r.readFile(kind, path)
			if other, twice := files[d.Key()]; twice && err == nil {
				err = fmt.Errorf("%s and %s both hold the %s document", other, path, d.Key())
			}
			b = append(b, d)
			files[d.Key()] = path
			mistakes = errors.Join(mistakes, err)
		}
	}
	b.Sort()
	return b, mistakes
}

func filesOf(folder string, kind config.Kind) (files []string, _ error) {
	named := kind.Spec().Named
	for _, place := range kind.Spec().Places {
		dir := filepath.Join(folder, place)
		if !named {
			dir = filepath.Dir(dir)
		}
		entries, err := os.ReadDir(dir)
		if err != nil && !errors.Is(err, fs.ErrNotExist) {
			return nil, err
		}
		for _, entry := range entries {
			if isDocument(entry.Name()) && (named || strings.EqualFold(stem(entry.Name()), filepath.Base(place))) {
				files = append(files, filepath.Join(dir, entry.Name()))
			}
		}
	}
	return files, nil
}

// readFile reads one document. With no kind given, it is a hook if it looks like one, and else the global rules.
func (r Reader) readFile(kind config.Kind, path string) (Document, error) {
	body, err := os.ReadFile(path)
	if err != nil {
		return Document{}, err
	}
	if kind == "" {
		kind = config.KindGlobal
		if document.IsHook(body) {
			kind = config.KindHook
		}
	}
	key := config.Key{Kind: kind}
	if kind.Spec().Named {
		key.Name = cmp.Or(document.NameIn(body), stem(path))
	}
	d, _, err := r.Read(key, body)
	d.File = path
	return d, InFile(path, err)
}

// InFile puts a file's name in front of each of its mistakes, one to a line.
func InFile(path string, err error) (lines error) {
	mistakes, isList := errors.AsType[mistake.List](err)
	if err != nil && !isList {
		return fmt.Errorf("%s: %w", path, err)
	}
	for _, f := range mistakes {
		lines = errors.Join(lines, fmt.Errorf("%s: %s", path, f))
	}
	return lines
}
