package protocol

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
)

var errNoMessage = errors.New("JSON that is no JSON-RPC message")

// A Stream carries one message a line, as standard input and output do. The SDK's own transport stops for good at a
// line that is not JSON, and goes over each of the others six times.
type Stream struct {
	lines     chan []byte
	out       io.Writer
	onMistake func(error)
	// unread is the rest of a batch.
	unread  []jsonrpc.Message
	batches batches
	// writing is a lock that a context can give up on.
	writing chan struct{}
	open    context.Context
	close   context.CancelFunc
}

// A StrayLine is the mistake of a line that was never meant as a message, such as a banner or a line of a log.
type StrayLine struct{ error }

// mayBeMessage also holds for one that is cut short, lacks a member, or is in UTF-16.
func mayBeMessage(line []byte) bool {
	return bytes.Contains(line, []byte("jsonrpc")) || bytes.Contains(line, []byte(`"result"`)) ||
		bytes.Contains(line, []byte{0})
}

// NewStream reports each line that is no message to onMistake, and reads on.
func NewStream(in io.Reader, out io.Writer, onMistake func(error)) *Stream {
	s := &Stream{lines: make(chan []byte), out: out, onMistake: onMistake, writing: make(chan struct{}, 1)}
	s.open, s.close = context.WithCancel(context.Background())
	go func() {
		defer close(s.lines)
		for buffered := bufio.NewReaderSize(in, 64<<10); ; {
			line, err := s.readLine(buffered)
			select {
			case s.lines <- bytes.TrimSpace(bytes.TrimPrefix(line, []byte("\uFEFF"))):
			case <-s.open.Done():
				return
			}
			if err != nil {
				return
			}
		}
	}()
	return s
}

// Close ends the reading. It closes neither side's pipe.
func (s *Stream) Close() error {
	s.close()
	return nil
}

// SessionID is empty. It lets the SDK's client use a Stream.
func (*Stream) SessionID() string { return "" }

// readLine returns a line, which is empty if it was too long.
func (s *Stream) readLine(in *bufio.Reader) (line []byte, err error) {
	size := 0
	for err = bufio.ErrBufferFull; errors.Is(err, bufio.ErrBufferFull); {
		var piece []byte
		piece, err = in.ReadSlice('\n')
		if size += len(piece); size <= MaxMessage {
			line = append(line, piece...)
		} else if line != nil {
			line = nil
			s.onMistake(ErrTooLarge)
		}
	}
	return line, err
}

// Read returns the next message. It fails only when the stream or the context has ended.
func (s *Stream) Read(ctx context.Context) (jsonrpc.Message, error) {
	for len(s.unread) == 0 {
		select {
		case <-ctx.Done():
			return nil, ctx.Err()
		case <-s.open.Done():
			return nil, io.EOF
		case line, isOpen := <-s.lines:
			if !isOpen {
				return nil, io.EOF
			} else if len(line) > 0 {
				s.take(line)
			}
		}
	}
	message := s.unread[0]
	s.unread = s.unread[1:]
	return message, nil
}

// take never quotes a line, since it may hold a secret or what a rule protects.
func (s *Stream) take(line jsontext.Value) {
	mistake := errNoMessage
	if !line.IsValid(passedOn()) {
		mistake = fmt.Errorf("a line of %d bytes that is not JSON", len(line))
	} else if line.Kind() == '[' {
		s.unread = s.batches.open(line)
	} else if message, err := jsonrpc.DecodeMessage(line); err == nil {
		s.unread = []jsonrpc.Message{message}
	}
	switch {
	case len(s.unread) > 0:
	case mayBeMessage(line):
		s.onMistake(mistake)
	default:
		s.onMistake(StrayLine{mistake})
	}
}

// Write sends a message. An answer to a call of a batch is held until the others are there.
func (s *Stream) Write(ctx context.Context, message jsonrpc.Message) error {
	line, err := EncodeMessage(message)
	if response, isResponse := message.(*jsonrpc.Response); isResponse && err == nil {
		line = s.batches.answer(response.ID, line)
	}
	if err = cmp.Or(err, ctx.Err()); err != nil || line == nil {
		return err
	}
	select {
	case s.writing <- struct{}{}:
		defer func() { <-s.writing }()
		_, err = s.out.Write(append(line, '\n'))
		return err
	case <-ctx.Done():
		return ctx.Err()
	}
}
