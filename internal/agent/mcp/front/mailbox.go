package front

import (
	"sync"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
)

// A mailbox has a server's messages that belong to no call. It keeps a few until the client listens. While it does,
// none is lost: the server waits instead.
type mailbox struct {
	messages chan *jsonrpc.Request

	mu        sync.Mutex
	listeners int
	// deserted is closed while nobody listens.
	deserted chan struct{}
}

func newMailbox() *mailbox {
	m := &mailbox{messages: make(chan *jsonrpc.Request, 64), deserted: make(chan struct{})}
	close(m.deserted)
	return m
}

func (m *mailbox) put(message *jsonrpc.Request) {
	select {
	case m.messages <- message:
		return
	default:
	}
	m.mu.Lock()
	deserted := m.deserted
	m.mu.Unlock()
	select {
	case m.messages <- message:
	case <-deserted:
	}
}

// listen promises to take messages until the returned function is called.
func (m *mailbox) listen() (stop func()) {
	m.mu.Lock()
	defer m.mu.Unlock()
	if m.listeners++; m.listeners == 1 {
		m.deserted = make(chan struct{})
	}
	return func() {
		m.mu.Lock()
		defer m.mu.Unlock()
		if m.listeners--; m.listeners == 0 {
			close(m.deserted)
		}
	}
}
