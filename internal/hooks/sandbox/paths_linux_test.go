package sandbox

import (
	"os"
	"reflect"
	"testing"
)

func TestPathsExcept(t *testing.T) {
	t.Chdir(t.TempDir())
	root := must(realPath("."))
	check(os.MkdirAll("usr/bin", 0o755))
	check(os.MkdirAll("usr/pdp/data", 0o755))
	check(os.WriteFile("usr/pdp/data-notes", nil, 0o644))
	check(os.Symlink("data", "usr/pdp/shortcut"))
	check(os.Symlink("usr/pdp/data", "alias"))

	around := paths{Folders: []string{root + "/usr/bin"}, Files: []string{root + "/usr/pdp/data-notes"}}
	for private, want := range map[string]paths{
		"/elsewhere":           {Folders: []string{root + "/usr"}},
		root + "/usr/pdp/data": around,
		"usr/pdp/data":         around,
		"alias":                around,
		"alias/not/made/yet":   around,
		root:                   {},
	} {
		if got := must(pathsExcept([]string{root + "/usr", root + "/missing"},
			[]string{private})); !reflect.DeepEqual(got, want) {
			t.Errorf("without %s: got %+v, want %+v", private, got, want)
		}
	}
}
