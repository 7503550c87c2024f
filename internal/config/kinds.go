package config

import (
	"slices"

	"pdp/internal/auth"
	"pdp/internal/config/document"
	"pdp/internal/config/hookdef"
	"pdp/internal/policy"
	"pdp/internal/policy/azure"
)

// A Kind is a family of documents. A new kind needs no new SQL.
type Kind string

// The kinds of document.
const (
	KindGlobal      Kind = "global"
	KindAgent       Kind = "agent"
	KindThread      Kind = "thread"
	KindTool        Kind = "tool"
	KindEnforcement Kind = "enforcement"
	KindLocks       Kind = "locks"
	KindToken       Kind = "token"
	KindHook        Kind = "hook"
	// KindCustomAgent is an agent's definition with its hooks; KindAgent is its allows.
	KindCustomAgent Kind = "customAgent"
	KindThreadHooks Kind = "threadHooks"
)

// A Reach says which calls a document governs, and so which are denied while it is damaged.
type Reach int

// The reaches. An agent or a thread is the one that the document is named after.
const (
	EveryCall Reach = iota
	OneAgent
	OneThread
	NoCall
)

// A Spec declares a kind of document.
type Spec struct {
	Kind    Kind
	Governs Reach
	// Named is false for a kind with a single document, which has the empty name.
	Named       bool
	IgnoresCase bool
	// HoldsRules marks the lists of allow, ask, confirm and deny rules, which PATCH can change one by one.
	HoldsRules     bool
	Reader, Writer auth.Role

	// Path is that of one document below /api/v2. ListPath, if set, lists the stored ones.
	Path, ListPath string
	// Accepted makes PUT answer 202, as Azure's deployment scripts expect, although the change is already in force.
	Accepted bool

	// Places say where the kind stands in a policy folder: "policy" is the file policy.yaml or policy.json, and for
	// a named kind "hooks" is a folder. Export uses the first place; the others are those of Azure's recipes.
	// A kind with no place is not exported.
	Places []string
	// Order sorts the documents of a folder.
	Order int

	// read checks the body of a PUT. It is nil for a kind that has no PUT.
	read func(r Reader, key Key, body []byte) (Edit, error)
	// show returns the body of a reply. The document may be absent.
	show func(d Document, warnings []string) (any, error)
	// compile returns the document in the form that a snapshot holds.
	compile func(engine *policy.Engine, d Document) (any, error)
}

// specs is the table of kinds. The API, snapshots, folders, lint and the audit log all follow it.
var specs = []Spec{
	{
		Kind: KindGlobal, Governs: EveryCall, HoldsRules: true, Reader: auth.Reader, Writer: auth.Admin,
		Path:   "/agent/settings/global",
		Places: []string{"policy", "tool-permissions", "config/tool-permissions"}, Order: 6,
		read: Reader.readRules, show: showGlobalRules, compile: compileRules,
	},
	{
		Kind: KindAgent, Governs: OneAgent, Named: true, HoldsRules: true, Reader: auth.Reader, Writer: auth.Author,
		Path:   "/extendedAgent/{name}/permissions",
		Places: []string{"allows"}, Order: 7,
		read: Reader.readRules, show: showAllows, compile: compileRules,
	},
	{
		Kind: KindThread, Governs: OneThread, Named: true, HoldsRules: true, Reader: auth.Reader, Writer: auth.User,
		Path: "/threads/{id}/permissions",
		read: Reader.readRules, show: showAllows, compile: compileRules,
	},
	{
		Kind: KindTool, Governs: EveryCall, Named: true, IgnoresCase: true, Reader: auth.Reader, Writer: auth.Admin,
		Path:   "/tools/*", // The wildcard lets a tool's name hold slashes.
		Places: []string{"tools"}, Order: 3,
		read: Reader.readTool, show: showTool, compile: compileWith(checkTool),
	},
	{
		Kind: KindEnforcement, Governs: EveryCall, Reader: auth.Reader, Writer: auth.Admin,
		Path:   "/agent/settings/enforcement",
		Places: []string{"settings"}, Order: 1,
		read: Reader.readSettings, show: showOver(policy.DefaultSettings()), compile: compileSettings,
	},
	{
		Kind: KindLocks, Governs: EveryCall, Reader: auth.Reader, Writer: auth.Admin,
		Path:   "/agent/settings/locks",
		Places: []string{"locks"}, Order: 2,
		read: Reader.readLocks, show: showLocks, compile: compileWith(azure.CompileLocks),
	},
	{
		Kind: KindToken, Governs: NoCall, Named: true, Reader: auth.Admin, Writer: auth.Admin,
		Path: "/tokens/{id}", ListPath: "/tokens",
		show: showToken, compile: compileWith(asStored[*auth.Credential]),
	},
	{
		Kind: KindHook, Governs: EveryCall, Named: true, Reader: auth.Reader, Writer: auth.Admin,
		Path: "/extendedAgent/hooks/{name}", ListPath: "/extendedAgent/hooks",
		Places: []string{"hooks", "config/hooks"}, Order: 4,
		read: readHooksWith((*document.HookReader).ReadHook), show: showIfPresent[hookdef.Definition],
		compile: compileWith(compileHook),
	},
	{
		Kind: KindCustomAgent, Governs: OneAgent, Named: true, Reader: auth.Reader, Writer: auth.Admin,
		Path: "/extendedAgent/agents/{name}", ListPath: "/extendedAgent/agents", Accepted: true,
		Places: []string{"agents"}, Order: 5,
		read: readHooksWith((*document.HookReader).ReadAgent), show: showIfPresent[hookdef.Agent],
		compile: compileWith(hookdef.Agent.Compile),
	},
	{
		Kind: KindThreadHooks, Governs: OneThread, Named: true, Reader: auth.Reader, Writer: auth.Admin,
		Path: "/threads/{id}/hooks",
		read: Reader.readActiveHooks, show: showOver(hookdef.Active{}),
		compile: compileWith(asStored[*hookdef.Active]),
	},
}

// Kinds lists the kinds of document.
func Kinds() (kinds []Kind) {
	for _, spec := range specs {
		kinds = append(kinds, spec.Kind)
	}
	return kinds
}

// Spec returns the kind's declaration. An unknown kind, as a later release may store, is taken to govern every call.
func (k Kind) Spec() Spec {
	if at := slices.IndexFunc(specs, func(spec Spec) bool { return spec.Kind == k }); at >= 0 {
		return specs[at]
	}
	return Spec{Kind: k, Governs: EveryCall, Reader: auth.Admin, Writer: auth.Admin}
}

// HasPut reports whether documents of the kind are written from a body. A token is issued instead.
func (s Spec) HasPut() bool { return s.read != nil }
