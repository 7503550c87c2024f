package cli

import (
	"context"
	"fmt"
	"io"
	"net/url"
	"strings"
	"time"

	"pdp/internal/agent/client"
	"pdp/internal/audit"
	"pdp/internal/config/bundle"
	"pdp/internal/config/snapshot"
)

// overStored compiles a draft, laid over the service's documents.
func (p Process) overStored(ctx context.Context, reader bundle.Reader, draft bundle.Bundle) (*snapshot.Static, error) {
	stored, err := p.storedDocuments(ctx)
	if err == nil {
		stored, err = draft.Over(stored)
	}
	if err != nil {
		return nil, err
	}
	return stored.Compile(reader.Engine, reader.Now)
}

// eachRecord streams the audit log, newest first, with a progress bar on a terminal.
func (p Process) eachRecord(ctx context.Context, query url.Values, since time.Duration, add func(*audit.Record)) error {
	query.Set("since", since.String())
	bar := progress{to: p.Stderr, shown: isTerminal(p.Stderr), began: time.Now(), span: since}
	defer bar.clear()
	return p.streamRecords(ctx, query, func(record *audit.Record) error {
		add(record)
		bar.step(record.Time)
		return ctx.Err()
	})
}

func (p Process) streamRecords(ctx context.Context, query url.Values, visit func(*audit.Record) error) error {
	service, err := p.Env.Connect()
	if err != nil {
		return err
	}
	query.Set("format", "jsonl")
	return client.Stream(ctx, service, client.Request{Path: "/api/v2/audit", Query: query}, visit)
}

// A progress bar goes by the records' times, since their number is not known beforehand.
type progress struct {
	to           io.Writer
	shown        bool
	began, drawn time.Time
	span         time.Duration
	count        int
}

func (b *progress) step(reached time.Time) {
	const width, every = 30, 256
	if b.count++; !b.shown || b.count%every != 1 || time.Since(b.drawn) < 100*time.Millisecond {
		return
	}
	b.drawn = time.Now()
	done := min(width, max(0, int(width*b.began.Sub(reached).Seconds()/b.span.Seconds())))
	fmt.Fprintf(b.to, "\r[%s%s] %d records", strings.Repeat("#", done), strings.Repeat(".", width-done), b.count)
}

func (b *progress) clear() {
	if !b.drawn.IsZero() {
		fmt.Fprint(b.to, "\r\x1b[K")
	}
}
