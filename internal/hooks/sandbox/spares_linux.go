package sandbox

import (
	"context"
	"time"
)

const (
	sparesPerLanguage = 2
	// A spare's file rules and process limit describe the machine as it was.
	spareLifetime = 10 * time.Minute
)

// spares keeps confined interpreters started ahead of need, once a script of
// their language has run. Each is still used only once.
type spares struct {
	prepare func(context.Context) (*process, error)
	ready   chan spare
	wanted  chan struct{}
	stop    context.CancelFunc
	stopped chan struct{}
}

type spare struct {
	*process
	started time.Time
}

func keepSpares(prepare func(context.Context) (*process, error)) *spares {
	ctx, stop := context.WithCancel(context.Background())
	s := &spares{
		prepare: prepare, ready: make(chan spare, sparesPerLanguage), wanted: make(chan struct{}, 1),
		stop: stop, stopped: make(chan struct{}),
	}
	go s.restock(ctx)
	return s
}

// take returns a spare, or prepares a process if there is none.
func (s *spares) take(ctx context.Context) (p *process, err error) {
	if p = s.usable(); p == nil {
		if p, err = s.prepare(ctx); err != nil {
			return nil, err
		}
	}
	// Restocking waits for the run to end, so as not to compete with it.
	p.cleanups = append(p.cleanups, func() {
		select {
		case s.wanted <- struct{}{}:
		default:
		}
	})
	return p, nil
}

func (s *spares) usable() *process {
	for {
		select {
		case candidate := <-s.ready:
			if candidate.isFresh() {
				return candidate.process
			}
			_ = candidate.discard() // it ran no script, so its folder holds nothing
		default:
			return nil
		}
	}
}

func (s spare) isFresh() bool {
	select {
	case <-s.exited:
		return false
	default:
		return time.Since(s.started) < spareLifetime
	}
}

func (s *spares) restock(ctx context.Context) {
	defer close(s.stopped)
	for {
		select {
		case <-ctx.Done():
			return
		case <-s.wanted:
		}
		for len(s.ready) < cap(s.ready) {
			p, err := s.prepare(ctx)
			if err != nil {
				break // the next run meets the same error, and reports it
			}
			s.ready <- spare{p, time.Now()}
		}
	}
}

func (s *spares) close() {
	s.stop()
	<-s.stopped
	for p := s.usable(); p != nil; p = s.usable() {
		_ = p.discard()
	}
}
