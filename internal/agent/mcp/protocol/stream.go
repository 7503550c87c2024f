package protocol

import (
	"bufio"
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"
)

var errNoMessage = errors.New("JSON that is no JSON-RPC message")

// A Stream carries one message a line, as standard input and output do.
type Stream struct {
	mcp.Connection
	onMistake func(error)
}

// A StrayLine is the mistake of a line that was never meant as a message, such as a banner or a line of a log.
type StrayLine struct{ error }

// mayBeMessage also holds for one that is cut short, lacks a member, or is in UTF-16.
func mayBeMessage(line []byte) bool {
	return bytes.Contains(line, []byte("jsonrpc")) || bytes.Contains(line, []byte(`"result"`)) ||
		bytes.Contains(line, []byte{0})
}

// NewStream reports each line that is no message to onMistake, and reads on.
func NewStream(in io.Reader, out io.WriteCloser, onMistake func(error)) *Stream {
	lines := &jsonLines{in: bufio.NewReaderSize(in, 64<<10), onMistake: onMistake}
	transport := mcp.IOTransport{Reader: io.NopCloser(lines), Writer: out, MaxLineLength: -1}
	connection, _ := transport.Connect(context.Background()) // It cannot fail.
	return &Stream{Connection: connection, onMistake: onMistake}
}

// Read returns the next message. It fails only when the stream or the context has ended.
func (s *Stream) Read(ctx context.Context) (jsonrpc.Message, error) {
	for {
		message, err := s.Connection.Read(ctx)
		if err == nil || errors.Is(err, io.EOF) || ctx.Err() != nil {
			return message, err
		}
		s.onMistake(errNoMessage)
	}
}

// jsonLines lets through only the lines that are JSON, since the SDK's transport stops for good at any other.
type jsonLines struct {
	in        *bufio.Reader
	onMistake func(error)
	unread    []byte
}

func (l *jsonLines) Read(into []byte) (int, error) {
	for len(l.unread) == 0 {
		line, err := l.next()
		switch line = bytes.TrimSpace(bytes.TrimPrefix(line, []byte("\uFEFF"))); {
		case json.Valid(line) && (mayBeMessage(line) || isMessage(line)):
			l.unread = append(line, '\n') //nolint:gocritic // The line is not used again.
		case len(line) > 0:
			l.onMistake(mistakeIn(line))
		case err != nil:
			return 0, io.EOF
		}
	}
	n := copy(into, l.unread)
	l.unread = l.unread[n:]
	return n, nil
}

func isMessage(line []byte) bool {
	_, err := jsonrpc.DecodeMessage(line)
	return err == nil
}

// mistakeIn does not quote the line, since it may hold a secret or what a rule protects.
func mistakeIn(line []byte) error {
	mistake := errNoMessage
	if !json.Valid(line) {
		mistake = fmt.Errorf("a line of %d bytes that is not JSON", len(line))
	}
	if mayBeMessage(line) {
		return mistake
	}
	return StrayLine{mistake}
}

// next returns a line, which is empty if it was too long.
func (l *jsonLines) next() (line []byte, err error) {
	size := 0
	for err = bufio.ErrBufferFull; errors.Is(err, bufio.ErrBufferFull); {
		var piece []byte
		piece, err = l.in.ReadSlice('\n')
		if size += len(piece); size <= MaxMessage {
			line = append(line, piece...)
		} else if line != nil {
			line = nil
			l.onMistake(ErrTooLarge)
		}
	}
	return line, err
}
