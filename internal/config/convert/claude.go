// Package convert turns other tools' permission settings into a policy. Where
// it cannot say the same, an allow gets narrower and a deny wider, and it says so.
package convert

import (
	"cmp"
	"errors"
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"

	"pdp/internal/config/document"
	"pdp/internal/policy"
	"pdp/internal/policy/effect"
	"pdp/internal/policy/pattern"
)

// A Result is a policy, and notes on what does not mean the same in it.
type Result struct {
	Permissions policy.Permissions `json:"permissions"`
	Notes       []string           `json:"warnings,omitempty"`
}

// These start a note, and say whether the result has anything for its subject.
const changed, dropped = "changed", "not carried over"

func (r *Result) note(outcome, subject, message string) {
	r.Notes = append(r.Notes, outcome+": "+strings.TrimSpace(subject)+": "+message)
}

// ClaudeRoot returns the folder that "/path" starts at in a settings file, or "" if the file's place does not tell.
func ClaudeRoot(absoluteFile, home string) string {
	folder := filepath.Dir(absoluteFile)
	switch {
	case filepath.Base(folder) != ".claude":
		return ""
	case filepath.Dir(folder) == filepath.Clean(home) && filepath.Base(absoluteFile) != "settings.local.json":
		return "~/.claude"
	}
	return filepath.ToSlash(filepath.Dir(folder))
}

// Claude converts a settings.json of Claude Code, given its ClaudeRoot.
func Claude(settings []byte, settingsRoot string) (result Result, _ error) {
	root := document.Parse(settings)
	top := root.OpenObject("permissions", "hooks", "sandbox")
	if !top["permissions"].Given() && root.Err() == nil {
		return result, errors.New(`it has no "permissions"`)
	}
	engine, err := policy.NewEngine()
	if err != nil {
		return result, err
	}
	blank := conversion{reader: document.RuleReader{Engine: engine, Scope: policy.ScopeGlobal}, root: settingsRoot}
	names := []string{"allow", "ask", "deny"}
	lists := top["permissions"].OpenObject(names...)
	result.Permissions.Allow = result.convertList(blank, lists, "allow")
	// In Claude Code an ask beats an allow, as only confirm does here.
	result.Permissions.Confirm = result.convertList(blank, lists, "ask")
	result.Permissions.Deny = result.convertList(blank, lists, "deny")
	isOnEffects := func(rule policy.Rule) bool { return document.EffectKind(rule.Pattern) != 0 }
	if slices.ContainsFunc(slices.Concat(result.Permissions.Confirm, result.Permissions.Deny), isOnEffects) {
		result.note(changed, "deny and ask", "those on paths and domains now hold for every tool and shell command")
	}

	for _, key := range top["permissions"].Keys() {
		if !slices.Contains(names, strings.ToLower(key)) {
			result.note(dropped, "permissions."+key,
				"has no counterpart in a policy: keep it in Claude Code's settings")
		}
	}
	for _, key := range []string{"hooks", "sandbox"} {
		if top[key].Given() {
			result.note(dropped, key, "stays Claude Code's own")
		}
	}
	_, err = engine.Compile(policy.ScopeGlobal, result.Permissions)
	return result, cmp.Or(root.Err(), err)
}

// convertList returns the rules for one of Claude Code's lists, and adds its notes to the result.
func (r *Result) convertList(blank conversion, lists document.Fields, name string) (rules []policy.Rule) {
	for i, item := range lists[name].List() {
		c := blank
		c.isAllow = name == "allow"
		c.rule(item.Text())
		for _, text := range c.patterns {
			if !slices.ContainsFunc(rules, func(rule policy.Rule) bool { return rule.Pattern == text }) {
				rules = append(rules, policy.Rule{Pattern: text})
			}
		}
		outcome := dropped
		if len(c.patterns) > 0 {
			outcome = changed
		}
		if len(c.notes) > 0 {
			r.note(outcome, fmt.Sprintf("%s[%d] %s", name, i, item.Text()), strings.Join(c.notes, "; "))
		}
	}
	return rules
}

// A conversion collects the patterns and the notes that one rule of Claude Code turns into.
type conversion struct {
	reader document.RuleReader
	// root is the folder that "/path" starts at, as ClaudeRoot gives it.
	root            string
	isAllow         bool
	patterns, notes []string
}

func (c *conversion) note(text string) {
	if !slices.Contains(c.notes, text) {
		c.notes = append(c.notes, text)
	}
}

func (c *conversion) add(argument string, tools ...string) {
	for _, tool := range tools {
		if argument != "" {
			tool += "(" + argument + ")"
		}
		// What the reader of policies would refuse must not reach the result.
		body, _ := json.Marshal(map[string][]string{"deny": {tool}}) // The text was read as UTF-8.
		if _, err := c.reader.Read(body); err != nil {
			c.note(strings.TrimPrefix(err.Error(), "deny[0]: "))
			return
		}
		c.patterns = append(c.patterns, tool)
	}
}

// restrict adds a deny or ask as an effect rule. A glob that such a rule refuses stays with the given tools.
//
// No allow becomes an effect rule: it would cover shell commands and other tools too, and Claude Code's does not.
func (c *conversion) restrict(kind effect.Kind, argument string, tools ...string) {
	glob := argument
	if kind == effect.Connects {
		glob = strings.TrimSpace(strings.TrimPrefix(argument, "domain:"))
	}
	if glob != "" && effect.NewPattern(kind, glob).Check() == nil {
		argument, tools = glob, []string{kind.String()}
	}
	c.add(argument, tools...)
}

// writers lists the tools that Claude Code applies an Edit rule to.
func writers() []string { return []string{"Edit", "MultiEdit", "NotebookEdit", "Write"} }

var (
	// parameter finds a rule about one field of a tool's input, such as Agent(model:opus).
	parameter = regexp.MustCompile(`^([a-z]\w+)\s*:\s*(.+)$`)
	// agentParameter tells Agent(model:opus) from Agent(plugin:name), which is a plugin's agent.
	agentParameter = regexp.MustCompile(`^(?:model|isolation|subagent_type|run_in_background|description|prompt|name|` +
		`mode|team_name|resume|max_turns|cwd|effort)\s*:`)
	// exactDomain finds the domains that mean the same in both: *, example.com and *.example.com.
	exactDomain    = regexp.MustCompile(`^domain:\s*(?:\*|(?:\*\.)?[^*/:@\s]+)$`)
	shellParameter = regexp.MustCompile(`^(?:run_in_background|timeout|description|dangerouslyDisableSandbox)\s*:`)
)

func (c *conversion) rule(text string) {
	parsed, err := pattern.Parse(text)
	if err != nil {
		c.note(err.Error())
		return
	}
	tool, argument := parsed.Tool, parsed.Argument
	beforeStar, _, hasStar := strings.Cut(tool, "*")
	namesServer := strings.Contains(strings.TrimPrefix(beforeStar, mcpPrefix), "__")
	lowerCase := !strings.HasPrefix(tool, mcpPrefix) && tool[:1] != strings.ToUpper(tool[:1])
	switch {
	case c.isAllow && hasStar && !namesServer:
		c.note("Claude Code ignores an allow with a wildcard, unless it follows an MCP server's name")
	case c.isAllow && lowerCase:
		c.note("Claude Code has no tool that is spelled so, while names ignore case here")
	case c.isAllow && tool == "Edit" && argument == "" && strings.Contains(text, "*"):
		// In Edit(*), the star is a path, and reaches no further than the working folder.
		c.pathRule(tool, "./**")
		c.note("now covers only the working folder: write Edit for every path")
	case argument == "":
		c.add("", toolsMeantBy(tool)...)
	default:
		c.argumentRule(tool, argument)
	}
}

const mcpPrefix = "mcp__"

// toolsMeantBy returns the tools that a bare name covers in Claude Code. There, mcp__github is the whole server.
func toolsMeantBy(name string) []string {
	switch {
	case strings.HasPrefix(name, mcpPrefix) && strings.Count(name, "__") == 1 && !strings.HasSuffix(name, "*"):
		return []string{name + "__*"}
	case name == "Edit":
		return writers()
	case name == "Agent" || name == "Task":
		return []string{"Agent", "Task"}
	}
	return []string{name}
}

func (c *conversion) argumentRule(tool, argument string) {
	isShell := tool == "Bash" || tool == "PowerShell"
	takesPath := tool == "Read" || slices.Contains(writers(), tool)
	searchesOrFetches := tool == "Glob" || tool == "Grep" || tool == "WebFetch"
	isDomain := tool == "WebFetch" && strings.HasPrefix(argument, "domain:")
	domain := strings.TrimRight(argument, ".")
	switch {
	case isShell && shellParameter.MatchString(argument):
		c.note("a rule for a shell sees only its command")
	case tool == "PowerShell" && c.isAllow:
		c.note("no argument pattern allows a PowerShell command")
	case isShell:
		c.add(argument, tool)
	case isDomain && c.isAllow && !exactDomain.MatchString(domain):
		c.note("only a host, or *. before one, means the same here: name each domain")
	case isDomain && !c.isAllow:
		c.restrict(effect.Connects, domain, tool)
	case isDomain:
		c.add(domain, tool)
	case (takesPath || searchesOrFetches) && parameter.MatchString(argument):
		c.note("a rule for this tool sees only its path or address")
	case takesPath:
		c.pathRule(tool, argument)
	case searchesOrFetches:
		c.note("Claude Code does not apply this form either")
	case tool == "Agent" || tool == "Task":
		c.agentRule(argument)
	case tool == "Skill" && !strings.Contains(strings.TrimSuffix(argument, " *"), " "):
		c.skillRule(strings.TrimSuffix(argument, " *"))
	case c.isAllow:
		c.note("it is not known which field of the input this is about")
	case parameter.MatchString(argument) && tool != "Skill":
		c.add(parameter.ReplaceAllString(argument, "$1=$2"), tool)
	default:
		c.add(argument, tool)
		c.note("is tried on every text in the input")
	}
}

func (c *conversion) agentRule(argument string) {
	switch {
	case c.isAllow && (strings.ContainsAny(argument, "*,") || agentParameter.MatchString(argument)):
		c.note("an allow carries over only if it names one agent")
	case agentParameter.MatchString(argument):
		c.add(parameter.ReplaceAllString(argument, "$1=$2"), "Agent", "Task")
	default:
		for name := range strings.SplitSeq(argument, ",") {
			c.add("subagent_type="+strings.TrimSpace(name), "Agent", "Task")
		}
	}
}

func (c *conversion) skillRule(argument string) {
	name, isPrefix := strings.CutSuffix(argument, ":*")
	switch {
	case c.isAllow && strings.Contains(name, "*"):
		c.note("an allow carries over only if it names one skill or one plugin")
	case isPrefix && c.isAllow:
		c.add("skill="+name, "Skill")
		c.add("skill="+name+":*", "Skill")
	case isPrefix:
		c.add("skill="+name+"*", "Skill")
	default:
		c.add("skill="+name, "Skill")
	}
}
