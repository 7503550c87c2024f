// Package convert turns other tools' permission settings into a policy. Where
// it cannot say the same, an allow gets narrower and a deny wider, and it says so.
package convert

import (
	"errors"
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"

	"pdp/internal/config/document"
	"pdp/internal/policy"
	"pdp/internal/policy/pattern"
)

// A Note is about something that does not mean the same in the result.
type Note struct {
	Place string
	Rule  string
	// Carried is false if the result has nothing for it.
	Carried bool
	Message string
}

func (n Note) String() string {
	outcome := map[bool]string{true: "changed", false: "not carried over"}[n.Carried]
	return fmt.Sprintf("%s: %s: %s", outcome, strings.TrimSpace(n.Place+" "+n.Rule), n.Message)
}

// A Result is a policy and its notes.
type Result struct {
	Permissions policy.Permissions
	Notes       []Note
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
	reader := document.RuleReader{Engine: engine, Scope: policy.ScopeGlobal}
	fields := top["permissions"].OpenObject("allow", "ask", "deny")
	// In Claude Code an ask beats an allow, as only confirm does here.
	for _, list := range []struct {
		name string
		into *[]policy.Rule
	}{{"allow", &result.Permissions.Allow}, {"ask", &result.Permissions.Confirm}, {"deny", &result.Permissions.Deny}} {
		for i, item := range fields[list.name].List() {
			c := conversion{reader: reader, root: settingsRoot, allows: list.name == "allow"}
			c.rule(item.Text())
			for _, text := range c.patterns {
				if !slices.ContainsFunc(*list.into, func(r policy.Rule) bool { return r.Pattern == text }) {
					*list.into = append(*list.into, policy.Rule{Pattern: text})
				}
			}
			if len(c.notes) > 0 {
				result.Notes = append(result.Notes, Note{
					fmt.Sprintf("%s[%d]", list.name, i), item.Text(), len(c.patterns) > 0, strings.Join(c.notes, "; "),
				})
			}
		}
	}
	for _, key := range top["permissions"].Keys() {
		if !slices.Contains([]string{"allow", "ask", "deny"}, strings.ToLower(key)) {
			result.Notes = append(result.Notes, Note{
				Place:   "permissions." + key,
				Message: "has no counterpart in a policy: keep it in Claude Code's settings",
			})
		}
	}
	for _, key := range []string{"hooks", "sandbox"} {
		if top[key].Given() {
			result.Notes = append(result.Notes, Note{Place: key, Message: "stays Claude Code's own"})
		}
	}
	return result, root.Err()
}

// A conversion is that of one rule.
type conversion struct {
	reader          document.RuleReader
	root            string
	allows          bool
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

func writers() []string { return []string{"Edit", "MultiEdit", "NotebookEdit", "Write"} }

var (
	parameter = regexp.MustCompile(`^([a-z]\w+)\s*:\s*(.+)$`)
	// agentParameter tells Agent(model:opus) from Agent(plugin:name), which is a plugin's agent.
	agentParameter = regexp.MustCompile(`^(?:model|isolation|subagent_type|run_in_background|description|prompt|name|` +
		`mode|team_name|resume|max_turns|cwd|effort)\s*:`)
	// exactDomain has no wildcard but those that cross dots in Claude Code too.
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
	literal, _, wild := strings.Cut(tool, "*")
	switch {
	case c.allows && wild && !strings.Contains(strings.TrimPrefix(literal, "mcp__"), "__"):
		c.note("Claude Code ignores an allow with a wildcard, unless it follows an MCP server's name")
	case strings.HasPrefix(tool, "mcp__") && strings.Count(tool, "__") == 1 && !strings.HasSuffix(tool, "*") &&
		argument == "":
		c.add("", tool+"__*")
	case argument == "" && tool == "Edit" && c.allows && strings.Contains(text, "*"):
		// As a path, a lone star reaches no further than the working folder.
		c.pathRule(tool, "./**")
		c.note("now covers only the working folder: write Edit for every path")
	case argument == "" && tool == "Edit":
		c.add("", writers()...)
	case argument == "" && (tool == "Agent" || tool == "Task"):
		c.add("", "Agent", "Task")
	case c.allows && !strings.HasPrefix(tool, "mcp__") && tool[:1] != strings.ToUpper(tool[:1]):
		c.note("Claude Code has no tool that is spelled so, while names ignore case here")
	case argument == "":
		c.add("", tool)
	case (tool == "Bash" || tool == "PowerShell") && shellParameter.MatchString(argument):
		c.note("a rule for a shell sees only its command")
	case tool == "PowerShell" && c.allows:
		c.note("no argument pattern allows a PowerShell command")
	case tool == "Bash", tool == "PowerShell":
		c.add(argument, tool)
	case tool == "WebFetch" && strings.HasPrefix(argument, "domain:"):
		c.domainRule(strings.TrimRight(argument, "."))
	case parameter.MatchString(argument) &&
		slices.Contains(append(writers(), "Read", "Glob", "Grep", "WebFetch"), tool):
		c.note("a rule for this tool sees only its path or address")
	case tool == "Read" || slices.Contains(writers(), tool):
		c.pathRule(tool, argument)
	case tool == "Glob" || tool == "Grep" || tool == "WebFetch":
		c.note("Claude Code does not apply this form either")
	case tool == "Agent" || tool == "Task":
		c.agentRule(argument)
	case tool == "Skill" && !strings.Contains(strings.TrimSuffix(argument, " *"), " "):
		c.skillRule(strings.TrimSuffix(argument, " *"))
	case parameter.MatchString(argument) && !c.allows && tool != "Skill":
		c.add(parameter.ReplaceAllString(argument, "$1=$2"), tool)
	case c.allows:
		c.note("it is not known which field of the input this is about")
	default:
		c.add(argument, tool)
		c.note("is tried on every text in the input")
	}
}

func (c *conversion) domainRule(argument string) {
	if c.allows && !exactDomain.MatchString(argument) {
		c.note("only a host, or *. before one, means the same here: name each domain")
		return
	}
	c.add(argument, "WebFetch")
}

func (c *conversion) agentRule(argument string) {
	switch {
	case c.allows && (strings.ContainsAny(argument, "*,") || agentParameter.MatchString(argument)):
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
	case c.allows && strings.Contains(name, "*"):
		c.note("an allow carries over only if it names one skill or one plugin")
	case isPrefix && c.allows:
		c.add("skill="+name, "Skill")
		c.add("skill="+name+":*", "Skill")
	case isPrefix:
		c.add("skill="+name+"*", "Skill")
	default:
		c.add("skill="+name, "Skill")
	}
}
