package upstream

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"sync/atomic"
	"time"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"

	"pdp/internal/agent/mcp/protocol"
)

// These say how soon a real message must follow a broken one, and a line of other text. Many servers print a banner
// or a log line by mistake, and work all the same.
const (
	afterBroken = 3 * time.Second
	afterStray  = 10 * time.Second
)

// stdio is the transport to a child process.
type stdio struct {
	link    *Link
	process *Process
	stream  *protocol.Stream
	// giveUp fires some time after the first line that is no message, unless a message stops it.
	giveUp atomic.Pointer[time.Timer]
}

func openStdio(link *Link, server Server) (*stdio, error) {
	process, err := Start(server)
	if err != nil {
		return nil, err
	}
	s := &stdio{link: link, process: process}
	s.stream = protocol.NewStream(process.Stdout, process.Stdin, func(mistake error) {
		fmt.Fprintln(server.Stderr, "pdp: the server sent", mistake)
		s.onMistake(mistake)
	})
	go s.read()
	return s, nil
}

func (s *stdio) read() {
	for {
		message, err := s.stream.Read(context.Background())
		if err != nil {
			s.link.fail(cmp.Or(s.process.Stop(), errors.New("the server closed its output")))
			return
		}
		if timer := s.giveUp.Swap(nil); timer != nil {
			timer.Stop()
		}
		s.link.receive(message, nil)
	}
}

// onMistake gives the server up if the line may have been the answer that a call waits for.
func (s *stdio) onMistake(mistake error) {
	cause, wait := fmt.Errorf("the server sent %w", mistake), afterBroken
	if errors.As(mistake, new(protocol.StrayLine)) {
		cause, wait = fmt.Errorf("%w, and then no answer; it must log to standard error", cause), afterStray
	}
	switch {
	case errors.Is(mistake, protocol.ErrTooLarge):
		s.link.fail(cause)
	case s.giveUp.Load() == nil:
		s.giveUp.Store(time.AfterFunc(wait, func() {
			if s.giveUp.Store(nil); s.link.isBusy() {
				s.link.fail(cause)
			}
		}))
	}
}

func (s *stdio) send(message jsonrpc.Message, _ *Call) {
	// A write fails only when the server has ended or closed its input. Then read, or the call's time-out, says so.
	_ = s.stream.Write(s.link.ctx, message)
}

func (s *stdio) close() error {
	defer s.stream.Close()
	return s.process.Stop()
}
