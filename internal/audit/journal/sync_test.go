package journal

import (
	"os"
	"testing"
)

func TestAFailedSyncRefusesEntriesUntilTheEarlierOnesAreSafe(t *testing.T) {
	must := func(err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	j, err := Open(t.TempDir(), 1<<20)
	must(err)
	defer j.Close()
	must(j.Append([][]byte{[]byte("entry")}, false))
	must(j.Sync())

	// The kernel refuses to sync a pipe.
	reader, writer, err := os.Pipe()
	must(err)
	defer reader.Close()
	must(j.active.file.Close())
	j.active.file = writer
	if j.Sync() == nil {
		t.Fatal("the sync did not fail")
	}
	must(j.Sync())
	j.Retry()
	if _, failure := j.Status(); failure == nil || j.Append([][]byte{[]byte("next")}, true) == nil {
		t.Fatal("the journal works, although an entry may not be on the disk")
	}

	j.Consume(j.Pending()[0].Name, j.Pending()[0].Size)
	j.Retry()
	_, failure := j.Status()
	must(failure)
	must(j.Append([][]byte{[]byte("next")}, false))
}
