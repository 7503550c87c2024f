//go:build linux

package chaos

import (
	"net"
	"net/url"
	"os"
	"path/filepath"
	"sync"
	"sync/atomic"
	"testing"
)

// A proxy lies between a replica and the database.
type proxy struct {
	folder string

	mu     sync.Mutex
	target string
	links  map[*link]bool
	// healed is closed unless the proxy hangs.
	healed chan struct{}
}

type link struct {
	client net.Conn
	// dead makes the link swallow all that either side sends, and tell neither of the other's end.
	dead atomic.Bool
}

func startProxy(t *testing.T, target string) *proxy {
	// Not t.TempDir: a socket's path must be short.
	folder, err := os.MkdirTemp("/tmp", "proxy")
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = os.RemoveAll(folder) })
	listener, err := net.Listen("unix", filepath.Join(folder, ".s.PGSQL.5432"))
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = listener.Close() })
	p := &proxy{folder: folder, target: target, links: map[*link]bool{}, healed: make(chan struct{})}
	close(p.healed)
	go func() {
		for client, err := listener.Accept(); err == nil; client, err = listener.Accept() {
			go p.serve(&link{client: client})
		}
	}()
	return p
}

// url is a database's URL through the proxy.
func (p *proxy) url(database string) string {
	address, _ := url.Parse(database)
	address.RawQuery = url.Values{"host": {p.folder}}.Encode()
	return address.String()
}

func (p *proxy) serve(l *link) {
	p.mu.Lock()
	p.links[l] = true
	target, healed := p.target, p.healed
	p.mu.Unlock()
	defer func() {
		p.mu.Lock()
		defer p.mu.Unlock()
		delete(p.links, l)
		_ = l.client.Close()
	}()
	<-healed
	server, err := net.Dial("unix", target)
	if err != nil {
		return
	}
	defer server.Close()
	go func() {
		if l.pump(l.client, server); !l.dead.Load() {
			_ = l.client.Close()
		}
	}()
	l.pump(server, l.client)
	// The server must free a silent client's locks by itself.
	p.mu.Lock()
	healed = p.healed
	p.mu.Unlock()
	<-healed
}

func (l *link) pump(to, from net.Conn) {
	buffer := make([]byte, 32<<10)
	for n, err := from.Read(buffer); err == nil; n, err = from.Read(buffer) {
		if !l.dead.Load() {
			_, _ = to.Write(buffer[:n]) // The other pump sees the failure too.
		}
	}
}

// hang silences the open connections for ever, and holds new ones until heal is called.
func (p *proxy) hang() (heal func()) {
	p.mu.Lock()
	defer p.mu.Unlock()
	for l := range p.links {
		l.dead.Store(true)
	}
	healed := make(chan struct{})
	p.healed = healed
	return func() { close(healed) }
}

// redirect cuts the open connections, and sends new ones to another socket.
func (p *proxy) redirect(target string) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.target = target
	for l := range p.links {
		_ = l.client.Close()
	}
}

func (p *proxy) connections() int {
	p.mu.Lock()
	defer p.mu.Unlock()
	return len(p.links)
}
