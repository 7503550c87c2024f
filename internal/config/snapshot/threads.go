package snapshot

import (
	"sync"

	lru "github.com/hashicorp/golang-lru/v2"

	"pdp/internal/config"
	"pdp/internal/policy"
)

// Threads are many and mostly idle, and compiled rules take some thirty times the room of their text.
// So a snapshot holds a thread's rules as stored, and only those in use are kept compiled.
const (
	maxCompiledThreads = 5000
	// threadsCheckedAtOnce is how many threads a change compiles before any call needs them, to report damage early.
	threadsCheckedAtOnce = 1000
)

// A storedThread is one version of a thread's rules. Its address identifies it.
type storedThread struct {
	name string
	body []byte
}

// A threadCompiler serves a snapshot and its successors. It is safe for concurrent use.
type threadCompiler struct {
	engine   *policy.Engine
	report   func(config.Key, error)
	compiled *lru.Cache[*storedThread, config.Rules]
	// damaged has a *storedThread as a key once it has failed to compile.
	damaged sync.Map
}

func newThreadCompiler(engine *policy.Engine, report func(config.Key, error)) *threadCompiler {
	compiled, _ := lru.New[*storedThread, config.Rules](maxCompiledThreads) // It fails only for a size below one.
	return &threadCompiler{engine: engine, report: report, compiled: compiled}
}

// rules returns a thread's compiled rules, which are empty for nil. Damage is an error, and is reported once.
func (c *threadCompiler) rules(thread *storedThread) (config.Rules, error) {
	if thread == nil {
		return config.Rules{}, nil
	}
	if rules, found := c.compiled.Get(thread); found {
		return rules, nil
	}
	key := config.Key{Kind: config.KindThread, Name: thread.name}
	if _, known := c.damaged.Load(thread); known {
		return config.Rules{}, damageNotice(key)
	}
	compiled, err := config.Document{Key: key, Body: thread.body}.Compile(c.engine)
	if err != nil {
		if _, known := c.damaged.LoadOrStore(thread, nil); !known {
			c.report(key, err)
		}
		return config.Rules{}, damageNotice(key)
	}
	rules := compiled.(config.Rules)
	c.compiled.Add(thread, rules)
	return rules, nil
}

func (s *Snapshot) thread(name string) *storedThread {
	return get[*storedThread](s, config.KindThread, name)
}

// setThread stores a thread's rules, or their deletion, in a snapshot not yet published.
func (s *Snapshot) setThread(d config.Document) *storedThread {
	if replaced := s.thread(d.Name); replaced != nil {
		s.threads.compiled.Remove(replaced)
	}
	if d.Body == nil {
		s.compiled[d.Kind] = s.compiled[d.Kind].Delete(d.Name)
		return nil
	}
	thread := &storedThread{d.Name, d.Body}
	s.compiled[d.Kind] = s.compiled[d.Kind].Set(d.Name, thread)
	return thread
}

// damagedThreads counts the threads of this snapshot that have been found not to compile.
func (s *Snapshot) damagedThreads() (count int) {
	for key := range s.threads.damaged.Range {
		if thread := key.(*storedThread); s.thread(thread.name) == thread {
			count++
		}
	}
	return count
}
