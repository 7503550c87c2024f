package journal

import "sync"

// A group is appends that go to the file in one write.
type group struct {
	frames  []byte
	written sync.WaitGroup
	err     error
}

// Append writes frames, all or none, before it returns. With overdraw they may pass the limit.
func (j *Journal) Append(frames []byte, overdraw bool) error {
	j.mu.Lock()
	g, leads := j.waiting, j.waiting == nil
	if leads {
		g = &group{frames: j.spare}
	}
	if !overdraw && j.backlog+int64(len(g.frames)+len(frames)) > j.limit {
		j.failure = ErrFull
		j.mu.Unlock()
		return ErrFull
	}
	if g.frames = append(g.frames, frames...); leads {
		j.waiting, j.spare = g, nil
		g.written.Add(1)
	}
	j.mu.Unlock()

	if leads {
		j.write(g)
	}
	g.written.Wait()
	return g.err
}

func (j *Journal) write(g *group) {
	defer g.written.Done()
	j.mu.Lock()
	defer j.mu.Unlock()
	g.err = j.put(g.frames)
	if j.waiting, j.failure = nil, g.err; g.err == nil {
		j.active.size += int64(len(g.frames))
		j.active.unsynced = true
		j.backlog += int64(len(g.frames))
	}
	const largestKept = 1 << 20
	if cap(g.frames) <= largestKept {
		j.spare = g.frames[:0]
	}
}
