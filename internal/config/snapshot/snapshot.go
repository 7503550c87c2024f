// Package snapshot compiles documents into what governs calls.
package snapshot

import (
	"cmp"
	"hash/maphash"
	"maps"
	"slices"

	"github.com/benbjohnson/immutable"

	"pdp/internal/auth"
	"pdp/internal/config"
	"pdp/internal/config/hookdef"
	"pdp/internal/policy"
	"pdp/internal/policy/azure"
)

// A Snapshot is the store's content at one version. It never changes once
// published; its successor shares all that did not change.
type Snapshot struct {
	Version config.Version
	Origin  string
	// compiled holds each kind's documents by name, as config.Document.Compile gives them, but a thread's rules
	// as a *storedThread.
	// The persistent maps make a change cost the same however many entries there are.
	compiled map[config.Kind]*immutable.Map[string, any]
	threads  *threadCompiler
	// shared is the part of a view that is the same for every call.
	shared View
	// damaged holds the documents that did not compile, other than the rules of threads.
	damaged map[config.Key]error
	// unusable is set while a document that governs every call is damaged.
	unusable error
}

// A View is what governs one call.
type View struct {
	policy.View
	Hooks hookdef.Scope
	// Grants are those of the thread, whoever they are for. They must not be changed.
	Grants []policy.Grant
}

// View gathers what governs one call. Damage is an error, never an empty scope.
func (s *Snapshot) View(agent, thread string) (View, error) {
	damage := cmp.Or(s.unusable, s.damageTo(config.OneAgent, agent), s.damageTo(config.OneThread, thread))
	if damage != nil {
		return View{}, damage
	}
	view := s.shared
	if agent != "" {
		view.Agent = get[config.Rules](s, config.KindAgent, agent).Set
		view.Hooks.Agent = get[hookdef.Set](s, config.KindCustomAgent, agent)
	}
	if thread != "" {
		rules, err := s.threads.rules(s.thread(thread))
		if err != nil {
			return View{}, err
		}
		view.Thread, view.Grants = rules.Set, rules.Grants
		view.Hooks.Active = get[*hookdef.Active](s, config.KindThreadHooks, thread)
	}
	return view, nil
}

// damageTo returns an error if a document of this agent or thread is damaged.
func (s *Snapshot) damageTo(reach config.Reach, name string) error {
	if len(s.damaged) == 0 {
		return nil
	}
	for _, kind := range config.Kinds() {
		if key := (config.Key{Kind: kind, Name: name}); kind.Spec().Governs == reach && s.damaged[key] != nil {
			return damageNotice(key)
		}
	}
	return nil
}

// With returns the snapshot that follows from changes, compiling only the documents in them.
// It reports each damaged one. Among very many threads that waits for a thread's first view, which uses the report
// of the last whole changes. If the changes are whole, s plays no part and may be nil.
func (s *Snapshot) With(
	engine *policy.Engine, changes config.Changes, report func(config.Key, error),
) (*Snapshot, error) {
	return s.with(engine, changes, report, threadsCheckedAtOnce)
}

func (s *Snapshot) with(
	engine *policy.Engine, changes config.Changes, report func(config.Key, error), threadsToCheck int,
) (*Snapshot, error) {
	if changes.Whole {
		s = &Snapshot{
			compiled: map[config.Kind]*immutable.Map[string, any]{}, damaged: map[config.Key]error{},
			threads: newThreadCompiler(engine, report),
		}
		for _, kind := range config.Kinds() {
			s.compiled[kind] = immutable.NewMap[string, any](nameHasher{maphash.MakeSeed()})
		}
	}
	next := &Snapshot{
		Version: changes.Head, Origin: changes.Origin,
		compiled: maps.Clone(s.compiled), threads: s.threads, shared: s.shared, damaged: maps.Clone(s.damaged),
	}
	for _, d := range changes.Documents {
		if d.Kind == config.KindThread {
			if thread := next.setThread(d); threadsToCheck > 0 {
				threadsToCheck--
				_, _ = next.threads.rules(thread) // It reports damage itself.
			}
		} else if err := next.set(engine, d); err != nil {
			next.damaged[d.Key] = err
			report(d.Key, err)
		}
	}
	for key := range next.damaged {
		if key.Kind.Spec().Governs == config.EveryCall {
			next.unusable = damageNotice(key)
		}
	}
	isShared := func(d config.Document) bool { return d.Kind.Spec().Governs == config.EveryCall }
	if changes.Whole || slices.ContainsFunc(changes.Documents, isShared) {
		return next, next.share()
	}
	return next, nil
}

// set compiles one document, or its deletion, into a snapshot not yet published.
func (s *Snapshot) set(engine *policy.Engine, d config.Document) error {
	delete(s.damaged, d.Key)
	if !d.Kind.Spec().Named {
		d.Name = "" // Global rules that were stored under a name by hand must still be found.
	}
	if byName, known := s.compiled[d.Kind]; known {
		s.compiled[d.Kind] = byName.Delete(d.Name)
	}
	if d.Body == nil {
		return nil
	}
	compiled, err := d.Compile(engine)
	if err == nil {
		s.compiled[d.Kind] = s.compiled[d.Kind].Set(d.Name, compiled)
	}
	return err
}

// share gathers the documents that govern every call.
func (s *Snapshot) share() (err error) {
	s.shared.Global = get[config.Rules](s, config.KindGlobal, "").Set
	s.shared.Settings = *cmp.Or(get[*policy.Settings](s, config.KindEnforcement, ""), new(policy.DefaultSettings()))
	s.shared.Locks = get[*azure.Locks](s, config.KindLocks, "")
	s.shared.Hooks.Global = slices.Concat(all[hookdef.Set](s, config.KindHook)...)
	s.shared.Catalog, err = policy.NewCatalog(all[policy.ToolChange](s, config.KindTool))
	return err
}

// get returns a compiled document, or the zero value if there is none.
// It panics if T is not what the kind compiles to, which must not pass for an absent document.
func get[T any](s *Snapshot, kind config.Kind, name string) (none T) {
	if compiled, found := s.compiled[kind].Get(name); found {
		return compiled.(T)
	}
	return none
}

// all returns the compiled documents of a kind, in the order of their names.
func all[T any](s *Snapshot, kind config.Kind) (compiled []T) {
	var names []string
	for entries := s.compiled[kind].Iterator(); !entries.Done(); {
		name, _, _ := entries.Next()
		names = append(names, name)
	}
	slices.Sort(names)
	for _, name := range names {
		compiled = append(compiled, get[T](s, kind, name))
	}
	return compiled
}

// damageNotice leaves out the cause, which quotes rules that an agent may not read.
func damageNotice(key config.Key) error {
	return &UnavailableError{
		"the stored " + string(key.Kind) + " document is damaged, and an administrator must replace it",
	}
}

// nameHasher is seeded, so that callers cannot choose names that collide.
type nameHasher struct{ seed maphash.Seed }

func (h nameHasher) Hash(name string) uint32 { return uint32(maphash.String(h.seed, name) >> 32) }

func (nameHasher) Equal(a, b string) bool { return a == b }

// An UnavailableError says why there is no usable policy, in words fit for any caller.
type UnavailableError struct{ Cause string }

func (e *UnavailableError) Error() string { return e.Cause }

// Damaged counts the documents that have been found not to compile.
func (s *Snapshot) Damaged() int { return len(s.damaged) + s.damagedThreads() }

// Credential returns a stored token, or nil.
func (s *Snapshot) Credential(id string) *auth.Credential {
	return get[*auth.Credential](s, config.KindToken, id)
}
