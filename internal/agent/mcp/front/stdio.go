// Package front takes an MCP client's messages, on standard input or over HTTP, and hands them to the gate.
package front

import (
	"cmp"
	"context"
	"crypto/rand"
	"io"
	"time"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"golang.org/x/sync/semaphore"

	"pdp/internal/agent/client"
	"pdp/internal/agent/mcp/gate"
	"pdp/internal/agent/mcp/protocol"
)

// maxCalls is how many calls one session may have under way.
const (
	maxCalls     = 1000
	tooManyCalls = "%d calls are under way, which is the limit"
)

// afterInput is how long the calls under way may go on once the client has closed its side, as a pipe from a file does.
const afterInput = 5 * time.Second

// afterClose is how long the calls that were cut off then get to end.
const afterClose = 500 * time.Millisecond

// lastWords is how long the proxy still answers, with the cause, after its server has failed.
const lastWords = 200 * time.Millisecond

// threadPrefix starts the names of the proxy's threads.
const threadPrefix = "mcp-"

// Stdio serves one client until it leaves, the server ends, or ctx does.
// The error is an *upstream.ExitError if the server's process ended by itself.
func Stdio(ctx context.Context, options gate.Options, service *client.Client, in io.Reader, out io.Writer) error {
	ctx, hangUp := context.WithCancel(ctx)
	defer hangUp()
	var stream *protocol.Stream
	isReady := make(chan struct{})
	write := func(message jsonrpc.Message) {
		if <-isReady; stream.Write(ctx, message) != nil {
			hangUp()
		}
	}
	stream = protocol.NewStream(in, keptOpen{out}, func(mistake error) {
		write(protocol.Failure(jsonrpc.ID{}, jsonrpc.CodeParseError, "pdp: the client sent %v", mistake))
	})
	close(isReady)
	sender := gate.Sender{Service: service, Tell: func(r *jsonrpc.Request) { write(r) }}
	session, err := gate.Open(options, threadPrefix+rand.Text(), sender.Tell)
	if err != nil {
		return err
	}

	reading, stopReading := context.WithCancel(ctx)
	defer stopReading()
	go func() {
		<-session.Done()
		time.AfterFunc(lastWords, stopReading)
	}()
	places := semaphore.NewWeighted(maxCalls)
	for {
		message, err := stream.Read(reading)
		if err != nil {
			break
		}
		if request, _ := message.(*jsonrpc.Request); request != nil && request.IsCall() && !places.TryAcquire(1) {
			write(protocol.Failure(request.ID, jsonrpc.CodeInternalError, "pdp: "+tooManyCalls, maxCalls))
		} else if finish := session.Receive(ctx, sender, message); finish != nil {
			go func() {
				defer places.Release(1)
				if response := finish(); response != nil {
					write(response)
				}
			}()
		}
	}

	session.StopWaiting()
	awaitCalls(ctx, places, afterInput)
	cause := session.Err()
	closed := session.Close()
	// The calls still under way have failed with the session, and have yet to be counted and to say so.
	awaitCalls(context.WithoutCancel(ctx), places, afterClose)
	return cmp.Or(cause, closed)
}

func awaitCalls(ctx context.Context, places *semaphore.Weighted, atMost time.Duration) {
	ctx, cancel := context.WithTimeout(ctx, atMost)
	defer cancel()
	if places.Acquire(ctx, maxCalls) == nil {
		places.Release(maxCalls)
	}
}

type keptOpen struct{ io.Writer }

func (keptOpen) Close() error { return nil }
