package audit

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"time"

	"pdp/internal/store"
)

// A Log is the store, as a reader that follows it needs it.
type Log interface {
	Heads(ctx context.Context) (map[string]store.Mark, error)
	BatchID(ctx context.Context, chain string, seq int64) (int64, error)
	FirstSeqs(ctx context.Context, fromID int64) (map[string]int64, error)
	ChainBatches(ctx context.Context, chain string, afterSeq int64, limit int) ([]store.Batch, error)
}

const (
	// newsBytes and newsQueries bound the memory and the work of one ReadNews.
	newsBytes   = 1 << 20
	newsQueries = 32
	newsPage    = 16
)

// News is some of what has reached the store since a position.
type News struct {
	// Records are in the order of their times. Later news may have older ones.
	Records []Found
	// Gaps describe batches that were removed or damaged before they could be read.
	Gaps []string
	// Next is the position after these, and More says that there is already more to read from it.
	Next Position
	More bool

	size int
}

// ReadNews returns the next records that match a query. A reader that goes on from Next gets each record once.
func ReadNews(ctx context.Context, log Log, from Position, q Query) (News, error) {
	heads, err := log.Heads(ctx)
	if err != nil {
		return News{}, err
	}
	read := map[string]store.Mark{}
	maps.Copy(read, from.Read)
	news := News{Next: Position{Read: read, Since: from.Since}}
	q.Since = time.UnixMicro(from.Since)
	s := q.prepare()
	for queries := 0; ; queries++ {
		maps.DeleteFunc(heads, func(chain string, head store.Mark) bool { return read[chain] == head })
		if news.More = len(heads) > 0; !news.More || queries == newsQueries || news.size >= newsBytes {
			break
		}
		// The chain that is furthest back goes first, so that a busy one cannot starve it.
		chain := slices.MinFunc(slices.Collect(maps.Keys(heads)), func(a, b string) int {
			return cmp.Compare(read[a].ID, read[b].ID)
		})
		atEnd, err := news.readChain(ctx, log, &s, chain, heads[chain])
		if err != nil {
			return News{}, err
		}
		if atEnd {
			delete(heads, chain)
		}
	}
	slices.SortFunc(news.Records, func(a, b Found) int { return bytes.Compare(a.ID[:], b.ID[:]) })
	return news, nil
}

func (n *News) readChain(ctx context.Context, log Log, s *search, chain string, head store.Mark) (atEnd bool, _ error) {
	mark := n.Next.Read[chain]
	after, err := resumeAfter(ctx, log, chain, mark, head)
	if err != nil {
		return false, err
	}
	batches, err := log.ChainBatches(ctx, chain, after, newsPage)
	if err != nil {
		return false, err
	}
	if len(batches) == 0 {
		// A restore has cut the chain back, or someone has deleted its end.
		n.noteRemoved(chain, after, head.Seq)
		n.Next.Read[chain] = head
		return true, nil
	}
	for _, batch := range batches {
		if n.size >= newsBytes {
			return false, nil
		}
		missed := batch.Seq - 1
		if batch.Data == nil {
			missed++
		} else if found, err := s.appendMatches(n.Records, batch, nil); err != nil {
			n.Gaps = append(n.Gaps, fmt.Sprintf("batch %d of chain %s is damaged", batch.Seq, chain))
		} else {
			n.Records, n.size = found, n.size+unpackedSize(batch.Data)
		}
		n.noteRemoved(chain, after, missed)
		n.Next.Read[chain], after = batch.Mark(), batch.Seq
	}
	return after >= head.Seq, nil
}

func (n *News) noteRemoved(chain string, after, through int64) {
	// What was removed before a reader came to a chain is not its loss.
	if through > after && n.Next.Read[chain] != (store.Mark{}) {
		n.Gaps = append(n.Gaps, fmt.Sprintf("batches %d to %d of chain %s were removed", after+1, through, chain))
	}
}

// resumeAfter returns the place in a chain after which a reader goes on. That is its mark, unless a restore has cut
// the chain back. Then the places are taken anew, and only their times tell the new batches from those it has read.
func resumeAfter(ctx context.Context, log Log, chain string, mark, head store.Mark) (int64, error) {
	if mark == (store.Mark{}) {
		return 0, nil
	}
	id, err := log.BatchID(ctx, chain, mark.Seq)
	if isRemoved := id == 0 && mark.Seq <= head.Seq; err != nil || id == mark.ID || isRemoved {
		return mark.Seq, err
	}
	firsts, err := log.FirstSeqs(ctx, mark.ID)
	if first, found := firsts[chain]; found {
		return first - 1, err
	}
	return head.Seq, err
}
