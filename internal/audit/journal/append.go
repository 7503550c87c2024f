package journal

// Append writes entries, all or none, before it returns. With overdraw they may pass the limit.
func (j *Journal) Append(entries [][]byte, overdraw bool) error {
	var frames []byte
	for _, entry := range entries {
		if len(entry) == 0 || len(entry) > MaxEntry {
			return errEntrySize
		}
		frames = appendFrame(frames, entry)
	}

	j.mu.Lock()
	defer j.mu.Unlock()
	if !overdraw && j.backlog+int64(len(frames)) > j.limit {
		j.failure = ErrFull
		return ErrFull
	}
	j.failure = j.put(frames)
	if j.failure == nil {
		j.active.size += int64(len(frames))
		j.active.unsynced = true
		j.backlog += int64(len(frames))
	}
	return j.failure
}
