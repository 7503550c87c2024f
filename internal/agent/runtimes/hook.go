package runtimes

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"strings"
	"time"

	"github.com/go-json-experiment/json"

	"pdp/internal/agent/client"
	"pdp/internal/agent/surroundings"
)

// DefaultTimeout is less than any runtime gives a hook by default.
const DefaultTimeout = 20 * time.Second

// maxEvent is past what the service takes, even with the fields that are not passed on.
const maxEvent = 64 << 20

// A Hook answers one event.
type Hook struct {
	Runtime Runtime
	Env     client.Environment
	// Event is the runtime's name for the event, for where it sends none.
	Event string
	// AskLater says that Cursor's shell and MCP events are installed beside preToolUse.
	AskLater bool
	Timeout  time.Duration
}

// Run reads an event and writes the answer within the time-out, whatever
// fails. It returns that failure, or else one of writing.
func (h Hook) Run(ctx context.Context, in io.Reader, out io.Writer) (failure, err error) {
	ctx, cancel := context.WithTimeout(ctx, h.Timeout)
	defer cancel()
	e := &event{hook: h, sender: h.Runtime, stage: cmp.Or(h.Runtime.stages[strings.ToLower(h.Event)], Before)}
	a, failure := h.answer(ctx, in, e)
	switch {
	case failure == nil:
	case errors.Is(failure, errSkip):
		a, failure = answer{verdict: noOpinion}, nil
	case e.stage == Stop:
		// Refusing to stop would only bring the same event again.
		a = answer{verdict: noOpinion}
	default:
		if errors.Is(ctx.Err(), context.DeadlineExceeded) {
			failure = fmt.Errorf("no verdict came within %s", h.Timeout)
		}
		a = answer{reason: client.Unjudged(failure)}
	}
	output := e.sender.render(e, a)
	if output == nil {
		return failure, nil
	}
	encoded, err := json.Marshal(output, lenient())
	if err == nil {
		_, err = out.Write(append(encoded, '\n'))
	}
	return failure, err
}

func (h Hook) answer(ctx context.Context, in io.Reader, e *event) (_ answer, err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("an internal error (%T)", cause)
		}
	}()
	data, err := readWithin(ctx, in)
	if err != nil {
		return answer{}, err
	}
	if err := e.read(data); err != nil {
		return answer{}, err
	}
	if err := e.checkBorrowed(); err != nil {
		return answer{}, err
	}
	// Only now can a fault in the settings be answered in the right shape.
	service, config, err := h.Env.ConnectHook()
	if err != nil {
		return answer{}, err
	}
	e.AgentName, e.RunMode, e.Home = config.Agent, config.RunMode, h.Env.CallHome()
	if e.stage != Stop {
		e.Context = surroundings.Read(ctx, h.Env, e.Cwd)
	}
	x := exchange{service, e}
	switch e.stage {
	case Before:
		return x.before(ctx)
	case Stop:
		return x.stop(ctx, h.Env.CacheDir())
	default:
		return x.review(ctx)
	}
}

// readWithin gives up on a runtime that never ends its event.
func readWithin(ctx context.Context, in io.Reader) ([]byte, error) {
	var data []byte
	done := make(chan error, 1)
	go func() {
		var err error
		if data, err = io.ReadAll(io.LimitReader(in, maxEvent+1)); len(data) > maxEvent {
			err = errors.New("the event is larger than 64 MiB")
		}
		done <- err
	}()
	select {
	case err := <-done:
		return data, err
	case <-ctx.Done():
		return nil, ctx.Err()
	}
}
