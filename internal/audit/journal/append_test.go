package journal_test

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"
	"testing"

	"pdp/internal/audit/journal"
)

func TestTheJournalHoldsJustTheAppendsThatSucceeded(t *testing.T) {
	const limit = 12 << 20
	j, err := journal.Open(t.TempDir(), limit)
	if err != nil {
		t.Fatal(err)
	}
	defer j.Close()
	var writers sync.WaitGroup
	taken := make([][]string, 16)
	for w := range taken {
		writers.Go(func() {
			for i := 0; ; i++ {
				size := 3000
				if w == 0 && i < 2 {
					size = 2 << 20 // More than one read takes.
				}
				text := fmt.Sprint(w, "-", i, strings.Repeat(".", size))
				if err := add(j, text); err != nil {
					if !errors.Is(err, journal.ErrFull) {
						t.Error(err)
					}
					return
				}
				taken[w] = append(taken[w], text)
			}
		})
	}
	writers.Wait()

	var held []string
	segment := j.Pending()[0]
	for at := int64(0); at < segment.Size; {
		stretch, err := j.Read(segment, at)
		if err != nil || stretch.Damaged > 0 || stretch.End <= at {
			t.Fatalf("from %d to %d, %d bytes are damaged: %v", at, stretch.End, stretch.Damaged, err)
		}
		for _, entry := range stretch.Entries {
			held = append(held, string(entry.Data))
		}
		at = stretch.End
	}
	want := slices.Concat(taken...)
	slices.Sort(want)
	if slices.Sort(held); !slices.Equal(held, want) || segment.Size > limit {
		t.Errorf("it holds %d entries in %d bytes, and took %d", len(held), segment.Size, len(want))
	}
}
