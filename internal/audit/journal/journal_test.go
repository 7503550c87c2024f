package journal_test

import (
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"pdp/internal/audit/journal"
)

func open(t *testing.T, root string) *journal.Journal {
	t.Helper()
	j, err := journal.Open(root, 1<<20)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = j.Close() })
	return j
}

func add(j *journal.Journal, text string) error {
	return j.Append([][]byte{[]byte(text)}, false)
}

func readAll(t *testing.T, j *journal.Journal) (texts []string) {
	t.Helper()
	for _, segment := range j.Pending() {
		stretch, err := j.Read(segment, 0)
		if err != nil || stretch.End != segment.Size {
			t.Fatalf("read to %d of %d: %v", stretch.End, segment.Size, err)
		}
		for _, entry := range stretch.Entries {
			texts = append(texts, string(entry.Data))
		}
	}
	return texts
}

func TestDamageCostsOnlyTheEntryThatItHits(t *testing.T) {
	root, texts := t.TempDir(), []string{"first", "other", "third"}
	j := open(t, root)
	for _, text := range texts {
		if err := add(j, text); err != nil {
			t.Fatal(err)
		}
	}
	path := filepath.Join(root, "0", j.Pending()[0].Name)
	whole, err := os.ReadFile(path)
	if err := errors.Join(err, j.Close()); err != nil {
		t.Fatal(err)
	}
	for at := range whole {
		hit, flipped := at*len(texts)/len(whole), slices.Clone(whole)
		flipped[at] ^= 0x55
		for _, c := range []struct {
			content []byte
			want    []string
		}{{whole[:at], texts[:hit]}, {flipped, slices.Delete(slices.Clone(texts), hit, hit+1)}} {
			if err := os.WriteFile(path, c.content, 0o600); err != nil {
				t.Fatal(err)
			}
			j := open(t, root)
			if got := readAll(t, j); !slices.Equal(got, c.want) || j.Close() != nil {
				t.Errorf("damage at %d leaves %q, want %q", at, got, c.want)
			}
		}
	}
}

func TestALongEntryAtTheEndOfAStretchIsReadWhole(t *testing.T) {
	j := open(t, t.TempDir())
	want := []string{strings.Repeat("a", 1<<20-100), strings.Repeat("b", journal.MaxEntry)}
	if err := j.Append([][]byte{[]byte(want[0]), []byte(want[1])}, true); err != nil {
		t.Fatal(err)
	}
	if got := readAll(t, j); !slices.Equal(got, want) {
		t.Errorf("%d entries were read, which are not the two that were written", len(got))
	}
}

func TestOneProcessTakesOverWhatSeveralLeft(t *testing.T) {
	root := t.TempDir()
	left := []*journal.Journal{open(t, root), open(t, root), open(t, root)}
	for i, j := range left {
		if err := add(j, strconv.Itoa(i)); err != nil {
			t.Fatal(err)
		}
	}
	if err := errors.Join(left[0].Close(), left[2].Close()); err != nil {
		t.Fatal(err)
	}
	j := open(t, root)
	if got := readAll(t, j); !slices.Equal(got, []string{"0", "2"}) || j.Replica() != left[0].Replica() || j.Replica() == left[1].Replica() {
		t.Errorf("%s has %q", j.Replica(), got)
	}
}

func TestAFaultOfTheDiskIsReportedUntilItPasses(t *testing.T) {
	root := t.TempDir()
	j, slot := open(t, root), filepath.Join(root, "0")
	if err := os.Rename(slot, slot+"-away"); err != nil {
		t.Skip("this system does not move a folder that is in use")
	}
	failing := func() bool {
		j.Retry()
		_, err := j.Status()
		return err != nil
	}
	if add(j, "lost") == nil || !failing() {
		t.Error("an entry that cannot be written was taken")
	}
	if err := os.Rename(slot+"-away", slot); err != nil || failing() || add(j, "kept") != nil || !slices.Equal(readAll(t, j), []string{"kept"}) {
		t.Errorf("the journal did not recover (%v)", err)
	}
}

func TestOneHugeEntryDoesNotLeaveTheJournalFull(t *testing.T) {
	j := open(t, t.TempDir())
	if err := add(j, string(make([]byte, 2<<20))); !errors.Is(err, journal.ErrFull) {
		t.Fatal(err)
	}
	j.Retry()
	if _, err := j.Status(); err != nil {
		t.Error(err)
	}
}
