package document

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"pdp/internal/config/hookdef"
)

// maxAgentHooks bounds a custom agent's hooks for one event, which all run on one call.
const maxAgentHooks = 100

// A HookReader reads the documents that define hooks. Its errors are mistake.Lists.
type HookReader struct {
	// Name is the one that the document is stored under.
	Name string
	// Unavailable says why hooks of a type cannot run here. If it is nil, all can.
	Unavailable func(hookdef.Type) error
	// SyntaxMistake says what is wrong with a script, or fails if it cannot tell. If it is nil, none is parsed.
	SyntaxMistake func(*hookdef.Hook) (string, error)
	// Warnings are filled in by reading.
	Warnings []string
}

func (r *HookReader) warn(v Value, format string, args ...any) {
	r.Warnings = append(r.Warnings, v.place+": "+fmt.Sprintf(format, args...))
}

// ReadHook reads an agent-level hook, with its fields under "properties", under
// "spec", or at the top.
func (r *HookReader) ReadHook(body []byte) (hookdef.Definition, error) {
	root := Parse(body)
	keys := []string{"eventType", "activationMode", "enabled", "description", "permissionDecision", "hook"}
	top := root.Object(slices.Concat(keys, []string{
		"name", "type", "tags", "properties", "metadata", "spec", "kind", "apiVersion", "owner", "warnings",
	})...)
	metadata, fields := top["metadata"].OpenObject("name", "tags"), top
	if wrapper := wrapperOf(top); wrapper.Given() {
		fields = wrapper.Object(append(slices.Clone(keys), "name")...)
		for _, key := range keys {
			if top[key].Given() {
				top[key].Mistake("stands beside %q: move it inside", wrapper.place)
			}
		}
	}
	r.checkName(top["name"], metadata["name"])

	definition := hookdef.Definition{Name: r.Name, Type: "GlobalHook", Properties: hookdef.Properties{
		EventType:          OneOf(fields["eventType"].Required(), hookdef.Events()...),
		ActivationMode:     cmp.Or(OneOf(fields["activationMode"], hookdef.Always, hookdef.OnDemand), hookdef.Always),
		Enabled:            !fields["enabled"].Given() || fields["enabled"].Bool(),
		Description:        fields["description"].Text(),
		PermissionDecision: readObjection(fields["permissionDecision"]),
	}}
	definition.Properties.Hook = r.readSpec(fields["hook"].Required(), definition.Properties.EventType)
	for _, tags := range []Value{metadata["tags"], top["tags"]} {
		if tags.Given() {
			definition.Tags = tags.raw()
		}
	}
	return definition, root.Err()
}

// wrapperOf returns "properties" or "spec", whichever is given.
func wrapperOf(top Fields) Value {
	if !top["spec"].Given() {
		return top["properties"]
	}
	if top["properties"].Given() {
		top["spec"].Mistake("give properties or spec, not both")
	}
	return top["spec"]
}

func (r *HookReader) checkName(names ...Value) {
	for _, name := range names {
		if name.Given() && name.Text() != r.Name {
			r.warn(name, "is stored as %q, the name in the path", r.Name)
		}
	}
}

func readObjection(v Value) hookdef.Objection {
	return OneOf(v, hookdef.ObjectionDeny, hookdef.ObjectionAsk, hookdef.ObjectionAllow)
}

func (r *HookReader) readSpec(v Value, event hookdef.Event) hookdef.Spec {
	fields := v.Object("type", "prompt", "script", "command", "matcher", "timeout", "failMode", "maxRejections",
		"model", "overridePolicy", "permissionDecision", "name")
	spec := hookdef.Spec{
		Name: fields["name"].Name(), Type: OneOf(fields["type"], hookdef.Prompt, hookdef.Command),
		Prompt: fields["prompt"].verbatim(), Script: fields["script"].verbatim(), Command: fields["command"].verbatim(),
		Matcher: fields["matcher"].Text(), Model: fields["model"].Text(),
		Timeout:            fields["timeout"].Count(hookdef.MaxTimeout, "seconds"),
		MaxRejections:      fields["maxRejections"].Count(hookdef.MaxRejections, "rejections"),
		FailMode:           OneOf(fields["failMode"], hookdef.FailAllow, hookdef.FailBlock),
		PermissionDecision: readObjection(fields["permissionDecision"]),
	}
	for _, name := range []string{"prompt", "script", "command"} {
		switch n := fields[name].node; {
		case n == nil:
		case n.gluedComment != "":
			fields[name].Mistake("YAML takes %.40q for a comment: put quotes around the text, or a space after the #",
				n.gluedComment)
		case name == "script" && n.folded && strings.Contains(strings.TrimSpace(n.text), "\n"):
			fields[name].Mistake(`YAML has joined its lines: write "script: |"`)
		}
	}
	refuseLookAlikes(fields["matcher"], spec.Matcher)
	if !fields["type"].Given() {
		spec.Type = hookdef.Prompt
	}
	spec.OverridePolicy = optional(fields["overridePolicy"], Value.Bool)
	if !v.is(object) {
		return spec
	}
	// An event that could not be read has been reported, so any valid one may stand in for it.
	hook, err := hookdef.Compile(r.Name, cmp.Or(event, hookdef.Start), spec)
	v.Adopt(err)
	if err == nil && spec.Type == hookdef.Command {
		r.checkProgram(fields, hook)
	}
	r.checkEffect(fields, spec, event)
	return spec
}

// checkProgram refuses a command hook that could never run.
func (r *HookReader) checkProgram(fields Fields, hook *hookdef.Hook) {
	if r.Unavailable != nil {
		if err := r.Unavailable(hookdef.Command); err != nil {
			fields["type"].Mistake("command hooks are refused here, "+
				"unless the server is started with --hook-sandbox off: %v", err)
			return
		}
	}
	if r.SyntaxMistake == nil {
		return
	}
	program := fields["script"]
	if hook.Command != "" {
		program = fields["command"]
	}
	if wrong, err := r.SyntaxMistake(hook); err != nil {
		r.warn(program, "could not be checked for syntax errors: %v", err)
	} else if wrong != "" {
		program.Mistake("does not parse: %.300s", wrong)
	}
}

// notARegexp finds a matcher that is written as a glob (Run*), as a list (Bash, Write) or for grep ([[:alpha:]]).
var notARegexp = regexp.MustCompile(`\s|[A-Za-z_],|(^|[^\\])[\w/-]\*|\[\[:`)

// checkEffect finds what is valid but will not act as written.
func (r *HookReader) checkEffect(fields Fields, spec hookdef.Spec, event hookdef.Event) {
	switch {
	case event.HasTool() && notARegexp.MatchString(spec.Matcher):
		r.warn(fields["matcher"], "is a regular expression for the whole name, so it may not match what you mean: "+
			"write Bash|Write with no spaces, and Run.* for a prefix")
	case !event.HasTool() && spec.Matcher != "" && spec.Matcher != "*":
		r.warn(fields["matcher"], "has no effect: the hook runs on every %s event", event)
	}
	if spec.MaxRejections != 0 && (event != hookdef.Stop || spec.Type != hookdef.Prompt) {
		r.warn(fields["maxRejections"], "has no effect: it limits only prompt hooks on Stop")
	}
}

// ReadAgent reads a custom agent, with its fields under "properties" or "spec".
func (r *HookReader) ReadAgent(body []byte) (hookdef.Agent, error) {
	root := Parse(body)
	top, others := root.fields([]string{"name", "properties", "spec", "hooks", "warnings"})
	r.checkName(top["name"])
	if top["hooks"].Given() {
		top["hooks"].Mistake(`belongs inside "properties" or "spec"`)
	}
	fields, otherProperties := wrapperOf(top).Required().fields([]string{"hooks", "hook"})
	if fields["hook"].Given() {
		fields["hook"].Mistake(`is not a known key: a custom agent has "hooks", a list for each event`)
	}
	agent := hookdef.Agent{Name: r.Name, Others: rawMembers(others), Properties: hookdef.AgentProperties{
		Hooks: map[hookdef.Event][]hookdef.Spec{}, Others: rawMembers(otherProperties),
	}}
	lists := fields["hooks"].Object(asStrings(hookdef.Events())...)
	for _, event := range hookdef.Events() {
		items := lists[string(event)].List()
		if len(items) > maxAgentHooks {
			lists[string(event)].Mistake("has %d hooks, and the limit is %d", len(items), maxAgentHooks)
			continue
		}
		for _, item := range items {
			agent.Properties.Hooks[event] = append(agent.Properties.Hooks[event], r.readSpec(item.Required(), event))
		}
	}
	return agent, root.Err()
}

// ReadActiveHooks reads the on-demand hooks of a thread, each of which must be among the stored ones.
func ReadActiveHooks(body []byte, stored []string) (hookdef.Active, error) {
	root := Parse(body)
	var active hookdef.Active
	for _, item := range root.Object("active")["active"].Required().List() {
		switch name := item.Required().Name(); {
		case name == "": // Reading it has recorded the mistake.
		case !slices.Contains(stored, name):
			item.Mistake("there is no hook %.80q", name)
		case !slices.Contains(active.Names, name):
			active.Names = append(active.Names, name)
		}
	}
	return active, root.Err()
}
