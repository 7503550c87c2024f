package front

import (
	"crypto/rand"
	"crypto/sha256"
	"fmt"
	"net/http"
	"sync"
	"time"

	"pdp/internal/agent/mcp/gate"
)

// Sessions has the HTTP clients' sessions, each with a server's session or process of its own.
type Sessions struct {
	// PerCaller is how many one caller may have, over all servers. IdleFor is how long one lasts unused.
	PerCaller int
	IdleFor   time.Duration

	mu sync.Mutex
	// byCaller has each caller's sessions, so that nobody can find another's by its id.
	byCaller map[string]map[sessionKey]*session
	isClosed bool
	open     sync.WaitGroup
}

// An owner is a caller, as the service names it, and the server that it uses.
type owner struct{ caller, server string }

// A sessionKey has no id for the session that a caller's stateless requests share.
type sessionKey struct{ server, id string }

type session struct {
	*gate.Session
	owner
	id        string
	unrelated *mailbox
	// ended is closed to end the session. Sessions.mu guards the rest.
	ended    chan struct{}
	visits   int
	lastUsed time.Time
}

// begin opens a session, which is a thread of its own.
func (all *Sessions) begin(owner owner, options gate.Options) (*session, *refusal) {
	all.mu.Lock()
	defer all.mu.Unlock()
	return all.add(owner, rand.Text(), threadPrefix+rand.Text(), options)
}

// shared returns the session for requests that have none. With no connection to tell conversations apart, all of a
// caller's are one thread, for every server and every proxy. So a new request never escapes what an earlier one began.
func (all *Sessions) shared(owner owner, options gate.Options) (*session, *refusal) {
	all.mu.Lock()
	defer all.mu.Unlock()
	if s := all.byCaller[owner.caller][sessionKey{server: owner.server}]; s != nil && s.Err() == nil {
		return all.enter(s)
	} else if s != nil {
		all.remove(s)
	}
	return all.add(owner, "", fmt.Sprintf("%scaller-%.12x", threadPrefix, sha256.Sum256([]byte(owner.caller))), options)
}

func (all *Sessions) find(owner owner, id string) (*session, *refusal) {
	all.mu.Lock()
	defer all.mu.Unlock()
	if s := all.byCaller[owner.caller][sessionKey{owner.server, id}]; s != nil && s.Err() == nil {
		return all.enter(s)
	}
	return nil, refuse(http.StatusNotFound, "the session has ended: initialize a new one")
}

func (all *Sessions) enter(s *session) (*session, *refusal) {
	if s.visits >= maxCalls {
		return nil, refuse(http.StatusTooManyRequests, tooManyCalls, maxCalls)
	}
	s.visits++
	return s, nil
}

// leave must follow begin, shared and find.
func (all *Sessions) leave(s *session) {
	all.mu.Lock()
	defer all.mu.Unlock()
	s.visits, s.lastUsed = s.visits-1, time.Now()
}

func (all *Sessions) add(owner owner, id, thread string, options gate.Options) (*session, *refusal) {
	if all.isClosed {
		return nil, refuse(http.StatusServiceUnavailable, "the proxy is closing")
	}
	if len(all.byCaller[owner.caller]) >= all.PerCaller && !all.makeRoom(owner.caller) {
		return nil, refuse(http.StatusTooManyRequests, "this caller has %d sessions in use, the limit", all.PerCaller)
	}
	s := &session{owner: owner, id: id, unrelated: newMailbox(), ended: make(chan struct{})}
	var err error
	s.Session, err = gate.Open(options, thread, s.unrelated.put)
	if err != nil {
		return nil, refuse(http.StatusBadGateway, "%v", err)
	}
	if all.byCaller == nil {
		all.byCaller = map[string]map[sessionKey]*session{}
	}
	if all.byCaller[owner.caller] == nil {
		all.byCaller[owner.caller] = map[sessionKey]*session{}
	}
	all.byCaller[owner.caller][sessionKey{owner.server, id}] = s
	all.open.Go(func() { all.watch(s) })
	return all.enter(s)
}

// makeRoom ends the session that a caller has left unused for longest, since many clients never end theirs.
func (all *Sessions) makeRoom(caller string) bool {
	var oldest *session
	for _, s := range all.byCaller[caller] {
		if s.visits == 0 && (oldest == nil || s.lastUsed.Before(oldest.lastUsed)) {
			oldest = s
		}
	}
	if oldest != nil {
		all.remove(oldest)
	}
	return oldest != nil
}

// watch closes a session once it has been ended, has lost its server, or has been idle for too long.
func (all *Sessions) watch(s *session) {
	defer s.Close()
	for ticker := time.Tick(all.IdleFor / 4); ; {
		select {
		case <-s.ended:
			return
		case <-s.Done():
			all.end(s)
		case <-ticker:
			all.mu.Lock()
			if s.visits == 0 && time.Since(s.lastUsed) > all.IdleFor {
				all.remove(s)
			}
			all.mu.Unlock()
		}
	}
}

func (all *Sessions) end(s *session) {
	all.mu.Lock()
	defer all.mu.Unlock()
	all.remove(s)
}

func (all *Sessions) remove(s *session) {
	own, key := all.byCaller[s.caller], sessionKey{s.server, s.id}
	if own[key] != s {
		return
	}
	close(s.ended)
	if delete(own, key); len(own) == 0 {
		delete(all.byCaller, s.caller)
	}
}

// Close ends all sessions, and returns when their processes have ended.
func (all *Sessions) Close() {
	all.mu.Lock()
	all.isClosed = true
	for _, own := range all.byCaller {
		for _, s := range own {
			all.remove(s)
		}
	}
	all.mu.Unlock()
	all.open.Wait()
}
