package protocol

import (
	"bytes"
	"maps"
	"slices"
	"sync"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
)

// batches has the calls that came in a list, as revision 2025-03-26 allows, and so must be answered in one.
type batches struct {
	mu      sync.Mutex
	waiting map[jsonrpc.ID]*batch
}

type batch struct {
	calls   int
	answers [][]byte
}

// open returns the messages of a list. There are none if an entry is no message, or has the id of a call that waits.
func (b *batches) open(list []byte) (messages []jsonrpc.Message) {
	var entries []jsontext.Value
	_ = json.Unmarshal(list, &entries, passedOn()) // It has been checked.
	b.mu.Lock()
	defer b.mu.Unlock()
	opened, calls := new(batch), map[jsonrpc.ID]*batch{}
	for _, entry := range entries {
		message, err := jsonrpc.DecodeMessage(entry)
		if err != nil {
			return nil
		}
		if request, _ := message.(*jsonrpc.Request); request != nil && request.IsCall() {
			if calls[request.ID] != nil || b.waiting[request.ID] != nil {
				return nil
			}
			calls[request.ID] = opened
		}
		messages = append(messages, message)
	}
	if opened.calls = len(calls); b.waiting == nil {
		b.waiting = map[jsonrpc.ID]*batch{}
	}
	maps.Copy(b.waiting, calls)
	return messages
}

// answer returns what to send for an answer: itself, all those of its batch, or nothing yet.
func (b *batches) answer(id jsonrpc.ID, encoded []byte) []byte {
	b.mu.Lock()
	defer b.mu.Unlock()
	its := b.waiting[id]
	if its == nil {
		return encoded
	}
	delete(b.waiting, id)
	if its.answers = append(its.answers, encoded); len(its.answers) < its.calls {
		return nil
	}
	return slices.Concat([]byte("["), bytes.Join(its.answers, []byte(",")), []byte("]"))
}
