package bundle

import (
	"errors"
	"fmt"
	"io/fs"
	"net/url"
	"os"
	"path/filepath"
	"strings"

	"pdp/internal/wire"
)

// Export writes a bundle into a folder, and returns the files that it wrote.
// It leaves a file that already says the same, and replaces another only with force.
func (r Reader) Export(b Bundle, folder string, force bool) (written []string, _ error) {
	present, err := r.loadFolder(folder)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	old, taken := present.byKey(), map[string]bool{}
	for _, d := range present {
		taken[strings.ToLower(d.File)] = true
	}
	var pending Bundle
	for _, d := range b {
		if d.Kind.Spec().Places == nil {
			return nil, fmt.Errorf("%.40q is not one of the kinds %v", d.Kind, Kinds())
		}
		existing, exists := old[d.Key()]
		switch {
		case exists && wire.SameJSON(existing.Body, d.Body):
			continue
		case exists && !force:
			return nil, fmt.Errorf("%s differs from the service's, "+
				"and replacing it would lose its comments and tests: see pdp diff, then use --force", existing.File)
		case exists:
			d.File = existing.File
		default:
			d.File = filepath.Join(folder, d.fileName())
			if taken[strings.ToLower(d.File)] {
				return nil, fmt.Errorf("%s is taken by another document, on some systems at least: rename one of them",
					d.File)
			}
		}
		pending = append(pending, d)
		taken[strings.ToLower(d.File)] = true
	}
	for _, d := range pending {
		err := errors.Join(os.MkdirAll(filepath.Dir(d.File), 0o750), os.WriteFile(d.File, r.text(d), 0o600))
		if err != nil {
			return written, err
		}
		written = append(written, d.File)
	}
	return written, nil
}

func (d Document) fileName() string {
	spec := d.Kind.Spec()
	if !spec.Named {
		return spec.Places[0] + ".yaml"
	}
	// A name is someone else's text, and must neither leave the folder nor hide in it.
	name := strings.NewReplacer(":", "%3A", "..", "%2E%2E").Replace(url.PathEscape(d.Name))
	if rest, hidden := strings.CutPrefix(name, "."); hidden {
		name = "%2E" + rest
	}
	return filepath.Join(spec.Places[0], name+".yaml")
}

func (r Reader) text(d Document) []byte {
	if ending := strings.ToLower(filepath.Ext(d.File)); ending == ".yaml" || ending == ".yml" {
		return r.YAML(d)
	}
	return d.indented()
}
