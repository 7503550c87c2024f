// Package snapshot compiles documents into what governs calls.
package snapshot

import (
	"errors"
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
	// shared is the part of a view that is the same for every call.
	shared policy.View
	tools  map[string]policy.ToolChange
	// The persistent maps make a change cost the same however many entries there are.
	agents      *immutable.Map[string, *policy.RuleSet]
	threads     *immutable.Map[string, *threadRules]
	credentials *immutable.Map[string, *auth.Credential]
	hooks       map[string]*hookdef.Hook
	hookSet     *hookdef.Set
	agentHooks  *immutable.Map[string, *hookdef.Set]
	threadHooks *immutable.Map[string, *hookdef.Active]
	// damaged holds the documents that did not compile.
	damaged map[config.Key]error
	// unusable is set while a document that governs every call is damaged.
	unusable error
}

type threadRules struct {
	allows *policy.RuleSet
	grants []policy.Grant
}

// Empty returns the snapshot of a store with no documents.
func Empty() (*Snapshot, error) {
	catalog, err := policy.NewCatalog(nil)
	hasher := nameHasher{maphash.MakeSeed()}
	return &Snapshot{
		shared:      policy.View{Catalog: catalog, Settings: policy.DefaultSettings()},
		tools:       map[string]policy.ToolChange{},
		agents:      immutable.NewMap[string, *policy.RuleSet](hasher),
		threads:     immutable.NewMap[string, *threadRules](hasher),
		credentials: immutable.NewMap[string, *auth.Credential](hasher),
		hooks:       map[string]*hookdef.Hook{},
		agentHooks:  immutable.NewMap[string, *hookdef.Set](hasher),
		threadHooks: immutable.NewMap[string, *hookdef.Active](hasher),
		damaged:     map[config.Key]error{},
	}, err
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
	if s.unusable != nil {
		return View{}, s.unusable
	}
	for _, key := range [...]config.Key{
		{Kind: config.KindAgent, Name: agent}, {Kind: config.KindCustomAgent, Name: agent},
		{Kind: config.KindThread, Name: thread}, {Kind: config.KindThreadHooks, Name: thread},
	} {
		if s.damaged[key] != nil {
			return View{}, damageNotice(key)
		}
	}
	view := View{View: s.shared, Hooks: hookdef.Scope{Global: s.hookSet}}
	if agent != "" {
		view.Agent, _ = s.agents.Get(agent)
		view.Hooks.Agent, _ = s.agentHooks.Get(agent)
	}
	if thread != "" {
		if rules, found := s.threads.Get(thread); found {
			view.Thread, view.Grants = rules.allows, rules.grants
		}
		view.Hooks.Active, _ = s.threadHooks.Get(thread)
	}
	return view, nil
}

// governsAll reports whether documents of a kind bear on every call, as an unknown kind may.
func governsAll(kind config.Kind) bool {
	return !slices.Contains([]config.Kind{config.KindAgent, config.KindCustomAgent, config.KindThread, config.KindThreadHooks, config.KindToken}, kind)
}

// With returns the snapshot that follows from changes, compiling only the
// documents in them. It reports each damaged one.
func (s *Snapshot) With(engine *policy.Engine, changes config.Changes, report func(config.Key, error)) (*Snapshot, error) {
	next := *s
	next.Version, next.Origin, next.damaged, next.unusable = changes.Head, changes.Origin, maps.Clone(s.damaged), nil
	changed := func(kind config.Kind) bool {
		return slices.ContainsFunc(changes.Documents, func(d config.Document) bool { return d.Kind == kind })
	}
	toolsChanged, hooksChanged := changed(config.KindTool), changed(config.KindHook)
	if hooksChanged {
		next.hooks = maps.Clone(s.hooks)
	}
	if toolsChanged {
		next.tools = maps.Clone(s.tools)
	}
	for _, d := range changes.Documents {
		delete(next.damaged, d.Key)
		if err := next.set(engine, d); err != nil {
			next.damaged[d.Key] = err
			report(d.Key, err)
		}
	}
	for key := range next.damaged {
		if governsAll(key.Kind) {
			next.unusable = damageNotice(key)
		}
	}
	if hooksChanged {
		next.hookSet = hookdef.NewSet(next.hooks)
	}
	var err error
	if toolsChanged {
		next.shared.Catalog, err = policy.NewCatalog(slices.Collect(maps.Values(next.tools)))
	}
	return &next, err
}

// set compiles one document, or its deletion, into a snapshot not yet published.
func (s *Snapshot) set(engine *policy.Engine, d config.Document) (err error) {
	switch d.Kind {
	case config.KindGlobal:
		s.shared.Global, err = compileRules(engine, policy.ScopeGlobal, d)
	case config.KindAgent:
		var rules *policy.RuleSet
		rules, err = compileRules(engine, policy.ScopeAgent, d)
		s.agents = setOrDelete(s.agents, d.Name, rules)
	case config.KindThread:
		var rules *threadRules
		rules, err = compileThread(engine, d)
		s.threads = setOrDelete(s.threads, d.Name, rules)
	case config.KindToken:
		var credential *auth.Credential
		if err = d.Decode(&credential); err != nil {
			credential = nil
		}
		s.credentials = setOrDelete(s.credentials, d.Name, credential)
	case config.KindEnforcement:
		s.shared.Settings = policy.DefaultSettings()
		err = d.Decode(&s.shared.Settings)
	case config.KindLocks:
		var locks []azure.Lock
		if err = d.Decode(&locks); err == nil {
			s.shared.Locks, err = azure.CompileLocks(locks)
		}
	case config.KindTool:
		err = s.setTool(d)
	case config.KindHook:
		err = s.setHook(d)
	case config.KindCustomAgent:
		var agent *hookdef.Agent
		var set *hookdef.Set
		if err = d.Decode(&agent); err == nil && agent != nil {
			set, err = agent.Compile()
		}
		s.agentHooks = setOrDelete(s.agentHooks, d.Name, set)
	case config.KindThreadHooks:
		var active *hookdef.Active
		err = d.Decode(&active)
		s.threadHooks = setOrDelete(s.threadHooks, d.Name, active)
	default:
		if d.Body != nil {
			err = errors.New("its kind is unknown to this release, and may restrict calls: upgrade pdp")
		}
	}
	return err
}

func (s *Snapshot) setTool(d config.Document) error {
	delete(s.tools, d.Name)
	var change policy.ToolChange
	if err := d.Decode(&change); err != nil || d.Body == nil {
		return err
	}
	if _, err := policy.NewCatalog([]policy.ToolChange{change}); err != nil {
		return err
	}
	s.tools[d.Name] = change
	return nil
}

func (s *Snapshot) setHook(d config.Document) error {
	delete(s.hooks, d.Name)
	var definition hookdef.Definition
	if err := d.Decode(&definition); err != nil || d.Body == nil {
		return err
	}
	hook, err := definition.Compile()
	if err == nil {
		s.hooks[d.Name] = hook
	}
	return err
}

// compileRules returns nil for a deletion.
func compileRules(engine *policy.Engine, scope policy.Scope, d config.Document) (*policy.RuleSet, error) {
	var permissions policy.Permissions
	if err := d.Decode(&permissions); err != nil || d.Body == nil {
		return nil, err
	}
	return engine.Compile(scope, permissions)
}

// compileThread returns nil for a deletion.
func compileThread(engine *policy.Engine, d config.Document) (*threadRules, error) {
	var permissions *policy.Permissions
	if err := d.Decode(&permissions); err != nil || permissions == nil {
		return nil, err
	}
	allows, err := engine.Compile(policy.ScopeThread, *permissions)
	return &threadRules{allows, permissions.Grants}, err
}

// damageNotice leaves out the cause, which quotes rules that an agent may not read.
func damageNotice(key config.Key) error {
	return &UnavailableError{"the stored " + string(key.Kind) + " document is damaged, and an administrator must replace it"}
}

func setOrDelete[V any](m *immutable.Map[string, *V], name string, value *V) *immutable.Map[string, *V] {
	if value == nil {
		return m.Delete(name)
	}
	return m.Set(name, value)
}

// nameHasher is seeded, so that callers cannot choose names that collide.
type nameHasher struct{ seed maphash.Seed }

func (h nameHasher) Hash(name string) uint32 { return uint32(maphash.String(h.seed, name) >> 32) }

func (nameHasher) Equal(a, b string) bool { return a == b }

// An UnavailableError says why there is no usable policy, in words fit for any caller.
type UnavailableError struct{ Cause string }

func (e *UnavailableError) Error() string { return e.Cause }

// Damaged counts the documents that did not compile.
func (s *Snapshot) Damaged() int { return len(s.damaged) }

// Credential returns a stored token, or nil.
func (s *Snapshot) Credential(id string) *auth.Credential {
	credential, _ := s.credentials.Get(id)
	return credential
}
