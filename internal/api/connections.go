package api

import (
	"container/list"
	"context"
	"crypto/tls"
	"net"
	"net/http"
	"sync"
)

// connections caps the open connections. At the cap, a new one takes the place of the one that has gone
// longest without a request from a known caller, so opening connections locks nobody out.
type connections struct {
	limit int
	// requests are those of known callers, from their headers to the end of their reply.
	requests *bound

	mutex sync.Mutex
	open  map[net.Conn]*connection
	// spare lists the connections that serve no known caller, oldest first.
	spare list.List
}

type connection struct {
	conn     net.Conn
	requests int
	// place is its latest element of the spare list. Removing that a second time does nothing.
	place *list.Element
}

type connectionKey struct{}

// Watch puts a server's connections under the limits.
func (l *Limits) Watch(server *http.Server) {
	server.ConnContext = func(ctx context.Context, conn net.Conn) context.Context {
		return context.WithValue(ctx, connectionKey{}, l.connections.add(conn))
	}
	server.ConnState = func(conn net.Conn, state http.ConnState) {
		if state == http.StateClosed || state == http.StateHijacked {
			l.connections.mutex.Lock()
			defer l.connections.mutex.Unlock()
			l.connections.remove(l.connections.open[conn])
		}
	}
}

func (all *connections) add(conn net.Conn) *connection {
	all.mutex.Lock()
	defer all.mutex.Unlock()
	c := &connection{conn: conn}
	all.open[conn], c.place = c, all.spare.PushBack(c)
	if len(all.open) > all.limit {
		oldest, _ := all.spare.Front().Value.(*connection)
		all.remove(oldest)
		all.requests.refused()
		socket := oldest.conn
		if secure, ok := socket.(*tls.Conn); ok {
			// Closing the TLS layer would wait for the client to read.
			socket = secure.NetConn()
		}
		_ = socket.Close() // It fails only if the client has gone.
	}
	return c
}

func (all *connections) remove(c *connection) {
	if c == nil {
		return
	}
	delete(all.open, c.conn)
	all.spare.Remove(c.place)
}

// protect keeps a request's connection open until unprotect is called, within the caller's share.
func (all *connections) protect(r *http.Request, caller string) error {
	if err := all.requests.take(caller, 1); err != nil {
		return err
	}
	all.count(r, 1)
	return nil
}

func (all *connections) unprotect(r *http.Request, caller string) {
	all.count(r, -1)
	all.requests.Give(caller, 1)
}

func (all *connections) count(r *http.Request, change int) {
	c, _ := r.Context().Value(connectionKey{}).(*connection)
	if c == nil {
		return // The handler is being called with no server.
	}
	all.mutex.Lock()
	defer all.mutex.Unlock()
	all.spare.Remove(c.place)
	c.requests += change
	if c.requests == 0 && all.open[c.conn] == c {
		c.place = all.spare.PushBack(c)
	}
}
