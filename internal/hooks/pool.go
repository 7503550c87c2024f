package hooks

import (
	"context"
	"errors"
)

var errOverloaded = errors.New("no worker was free in time")

// A pool bounds the hooks that run at once, and those that wait to.
type pool struct {
	// admitted counts both kinds, and running the first.
	admitted, running chan struct{}
}

func newPool(workers, queue int) pool {
	return pool{admitted: make(chan struct{}, workers+queue), running: make(chan struct{}, workers)}
}

// do runs work once a worker is free. With a full queue it fails at once.
func (p pool) do(ctx context.Context, work func() error) error {
	select {
	case p.admitted <- struct{}{}:
		defer func() { <-p.admitted }()
	default:
		return errOverloaded
	}
	waited := false
	select {
	case p.running <- struct{}{}:
	default:
		waited = true
		select {
		case p.running <- struct{}{}:
		case <-ctx.Done():
			return errOverloaded
		}
	}
	defer func() { <-p.running }()
	err := work()
	if err != nil && waited && ctx.Err() != nil {
		return errOverloaded // The queue took time that the hook should have had.
	}
	return err
}
