// Package bundle treats the documents that govern all threads as one set, which
// can be kept in a folder, compared with a service's, and checked.
package bundle

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"pdp/internal/config"
	"pdp/internal/config/document"
	"pdp/internal/config/history"
	"pdp/internal/config/hookdef"
	"pdp/internal/config/lint"
	"pdp/internal/config/snapshot"
	"pdp/internal/policy"
)

// Kinds lists the kinds of document in a bundle. Tokens and threads are not configuration.
func Kinds() []config.Kind {
	return []config.Kind{config.KindEnforcement, config.KindLocks, config.KindTool, config.KindHook, config.KindCustomAgent, config.KindGlobal, config.KindAgent}
}

// A Document is one as it is stored.
type Document struct {
	Kind config.Kind `json:"kind"`
	Name string      `json:"name,omitzero"`
	// Body is empty for a deletion.
	Body jsontext.Value `json:"document,omitzero"`
	// Version is the service's, or that which a write expects there; empty means that there is no such document.
	Version string `json:"version,omitzero"`

	// File is where it was read from.
	File string `json:"-"`
	// keepsConfirm marks global rules that leave the stored confirm list alone.
	keepsConfirm bool
}

// Key identifies the document.
func (d Document) Key() config.Key { return config.Key{Kind: d.Kind, Name: d.Name} }

// A Bundle has at most one document under a key.
type Bundle []Document

// Sort puts the documents in the order of Kinds, and then of their names.
func (b Bundle) Sort() {
	slices.SortFunc(b, func(x, y Document) int {
		return cmp.Or(slices.Index(Kinds(), x.Kind)-slices.Index(Kinds(), y.Kind), strings.Compare(x.Name, y.Name))
	})
}

// Get returns the document under a key, which has no body if there is none.
func (b Bundle) Get(key config.Key) Document { return b.byKey()[key] }

func (b Bundle) byKey() map[config.Key]Document {
	index := make(map[config.Key]Document, len(b))
	for _, d := range b {
		index[d.Key()] = d
	}
	return index
}

// A Reader reads documents as the endpoint of each kind does, but from the defaults on.
type Reader struct {
	Engine *policy.Engine
	Now    time.Time
	// Unavailable is that of a document.HookReader; nil means that every hook can run.
	Unavailable func(hookdef.Type) error
}

// Read returns a body in its stored form, and when it expires. A mistake.List says what is wrong with it.
func (r Reader) Read(key config.Key, body []byte) (d Document, expiresAt time.Time, err error) {
	d = Document{Kind: key.Kind, Name: key.Name}
	hookReader := document.HookReader{Name: key.Name, Unavailable: r.Unavailable}
	if r.Unavailable == nil {
		hookReader.Unavailable = func(hookdef.Type) error { return nil }
	}
	var stored any
	switch key.Kind {
	case config.KindGlobal, config.KindAgent, config.KindThread:
		var rules document.Rules
		rules, err = document.RuleReader{Engine: r.Engine, Scope: policy.Scope(key.Kind), Now: r.Now}.Read(body)
		stored, expiresAt, d.keepsConfirm = rules.Permissions, rules.ExpiresAt, key.Kind == config.KindGlobal && !rules.HasConfirm
	case config.KindHook:
		stored, err = hookReader.ReadHook(body)
	case config.KindCustomAgent:
		stored, err = hookReader.ReadAgent(body)
	case config.KindLocks:
		stored, err = document.ReadLocks(body)
	case config.KindEnforcement:
		stored, err = readSettings(body)
	case config.KindTool:
		d.Name = strings.ToLower(key.Name)
		stored, err = readTool(key.Name, body)
	default:
		err = fmt.Errorf("%.40q is not one of the kinds %v", key.Kind, Kinds())
	}
	if err == nil {
		d.Body, err = json.Marshal(stored, json.Deterministic(true))
	}
	return d, expiresAt, err
}

func readSettings(body []byte) (policy.Settings, error) {
	settings := policy.DefaultSettings()
	root, err := document.Parse(body)
	if err == nil {
		err = document.ApplySettings(root, &settings)
	}
	return settings, err
}

func readTool(name string, body []byte) (policy.ToolChange, error) {
	change := policy.ToolChange{Name: cmp.Or(document.NameIn(body), name)}
	if !strings.EqualFold(change.Name, name) {
		change.Name = name // ApplyTool refuses the other.
	}
	root, err := document.Parse(body)
	if err == nil {
		_, err = document.ApplyTool(root, &change)
	}
	return change, err
}

// Over returns what a service would have after the bundle is applied to it.
func (b Bundle) Over(stored Bundle) (Bundle, error) {
	merged := stored.byKey()
	for _, d := range b {
		old := merged[d.Key()]
		if d.Version = old.Version; d.keepsConfirm && old.Body != nil {
			var kept, next policy.Permissions
			err := cmp.Or(json.Unmarshal(old.Body, &kept), json.Unmarshal(d.Body, &next))
			if next.Confirm = kept.Confirm; err == nil {
				d.Body, err = json.Marshal(next, json.Deterministic(true))
			}
			if err != nil {
				return nil, err
			}
		}
		merged[d.Key()] = d
	}
	var result Bundle
	for _, d := range merged {
		result = append(result, d)
	}
	result.Sort()
	return result, nil
}

// A Difference is how one document would change.
type Difference struct {
	Kind config.Kind `json:"kind"`
	Name string      `json:"name,omitzero"`
	// Action is create, update or delete.
	Action  string           `json:"action"`
	Changes []history.Change `json:"changes"`
}

// Plan returns the writes that give a service the bundle, and what they change.
// Only with prune does it delete what the bundle lacks.
func (b Bundle) Plan(stored Bundle, prune bool) (writes Bundle, differences []Difference, _ error) {
	merged, err := b.Over(stored)
	before, wanted := stored.byKey(), b.byKey()
	for _, d := range merged {
		old, existed := before[d.Key()]
		action := map[bool]string{true: "update", false: "create"}[existed]
		if _, kept := wanted[d.Key()]; !kept && prune {
			action, d.Body = "delete", nil
		}
		if changes := history.Diff(old.Body, d.Body); len(changes) > 0 || action == "delete" || !existed {
			writes, differences = append(writes, d), append(differences, Difference{d.Kind, d.Name, action, changes})
		}
	}
	return writes, differences, err
}

// Compile makes the bundle ready to judge calls.
func (b Bundle) Compile(engine *policy.Engine) (*snapshot.Static, error) {
	documents := make([]config.Document, len(b))
	for i, d := range b {
		documents[i] = config.Document{Key: d.Key(), Body: d.Body}
	}
	return snapshot.Compile(engine, documents...)
}

// Lint checks every document against the others. The linter needs no View.
func (b Bundle) Lint(ctx context.Context, linter lint.Linter) ([]lint.Finding, error) {
	compiled, err := b.Compile(linter.Engine)
	if err != nil {
		return nil, err
	}
	linter.View = compiled.View("", "").View
	findings := []lint.Finding{}
	for _, d := range b {
		found, err := Lint(ctx, linter, config.Document{Key: d.Key(), Body: d.Body})
		if err != nil {
			return nil, err
		}
		for _, f := range found {
			f.Document = cmp.Or(d.File, d.Key().String())
			findings = append(findings, f)
		}
	}
	return findings, nil
}

// Lint checks one stored document of any kind.
func Lint(ctx context.Context, linter lint.Linter, d config.Document) (_ []lint.Finding, err error) {
	var set *hookdef.Set
	switch d.Kind {
	case config.KindGlobal, config.KindAgent, config.KindThread:
		var rules policy.Permissions
		if err := d.Decode(&rules); err != nil {
			return nil, err
		}
		return linter.Permissions(ctx, policy.Scope(d.Kind), rules), nil
	case config.KindHook:
		var definition hookdef.Definition
		var hook *hookdef.Hook
		if err = d.Decode(&definition); err == nil {
			if hook, err = definition.Compile(); err == nil {
				set = hookdef.NewSet(map[string]*hookdef.Hook{d.Name: hook})
			}
		}
	case config.KindCustomAgent:
		var agent hookdef.Agent
		if err = d.Decode(&agent); err == nil {
			set, err = agent.Compile()
		}
	default:
	}
	return linter.Hooks(set), err
}
