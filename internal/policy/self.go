package policy

import (
	"slices"
	"strings"

	"pdp/internal/policy/azure"
	"pdp/internal/policy/effect"
	"pdp/internal/policy/pattern"
	"pdp/internal/policy/shell"
)

// This file is the guard "self", which keeps an agent from switching pdp off or taking its rights.

// A guardedFile is a file that the guard protects, or a folder of them.
type guardedFile struct {
	// anywhere finds it in a project or a moved home folder, and atHome is for walks that start above it.
	anywhere, atHome *effect.Pattern
	// unless is set for a file with no folder of its own. An unknown name matches it too, and so does not count.
	unless *effect.Pattern
	// onTheWay is set for a token. It finds a walk that starts in one of the token's own folders.
	onTheWay *effect.Pattern
	why      string
}

func guardedFiles() (files []guardedFile) {
	add := func(kind effect.Kind, why string, globs ...string) {
		for _, glob := range globs {
			file := guardedFile{anywhere: effect.NewPattern(kind, glob), why: why}
			file.atHome = effect.NewPattern(kind, "~/"+glob)
			if kind == effect.Reads {
				file.onTheWay = effect.NewPattern(kind, "/**/"+glob)
			}
			if strings.HasPrefix(glob, "/") {
				file.atHome = file.anywhere
			} else if !strings.Contains(glob, "/") {
				file.unless = effect.NewPattern(kind, ".any-other-name")
			}
			files = append(files, file)
		}
	}
	add(effect.Writes, "reaches the settings that make a runtime ask pdp",
		".claude/settings.json", ".claude/settings.local.json", ".codex/hooks.json", ".codex/config.toml",
		".gemini/settings.json", ".copilot/hooks/*.json", ".copilot/config.json", ".copilot/settings.json",
		".github/hooks/*.json", ".cursor/hooks.json", "/etc/claude-code/*.json", "/etc/codex/*.toml",
		"/etc/codex/*.json", "/etc/gemini-cli/*.json")
	add(effect.Writes, "reaches the settings that make MCP servers run through pdp",
		".mcp.json", ".claude.json", ".cursor/mcp.json", ".vscode/mcp.json", ".github/mcp.json",
		".copilot/mcp-config.json", ".config/Claude/claude_desktop_config.json", "Claude/claude_desktop_config.json",
		".config/Code/User/mcp.json", "Code/User/mcp.json", "Code/User/settings.json")
	add(effect.Writes, "reaches pdp's own files", ".config/pdp/config.json", ".local/share/pdp/admin-token",
		".local/share/pdp/pdp.db", ".local/share/pdp/pdp.db-wal")
	add(effect.Reads, "reaches a token for pdp", ".config/pdp/config.json", ".local/share/pdp/admin-token",
		"pdp/admin-token", ".pdp/admin-token")
	return files
}

// selfGuard returns the first objection of the guard. Since it binds everyone, only a definite match counts.
func (j *judgement) selfGuard() objection {
	if !j.Settings.Guards.Self || j.Settings.Profile == ProfileAzure {
		return objection{}
	}
	for i, set := range j.effects() {
		why := ""
		if c := j.parts[i].command; c != nil && (governsPolicy(c) || changesServers(c)) {
			why = "an agent may not change who governs it"
		}
		for k := 0; k < len(set.Effects) && why == ""; k++ {
			why = j.guardedBy(&set.Effects[k])
		}
		if why != "" {
			why += ", so ask a person to do it"
			return objection{azure.Objection{Outcome: pattern.Yes, Guard: "self", Why: why}, i}
		}
	}
	if why := j.guardedField(); why != "" {
		return objection{Objection: azure.Objection{Outcome: pattern.Yes, Guard: "self", Why: why}}
	}
	return objection{}
}

// guardedBy says why the guard objects to an effect, or returns "".
func (j *judgement) guardedBy(e *effect.Effect) string {
	if e.IsGuess || e.IsIncidental || e.IsUnlikely && e.Files.IsWalk() || e.Host != nil {
		return ""
	}
	isWalk := e.Files.IsWalk()
	if isWalk && e.Files.InWorkingFolder() && (e.Kind&effect.Deletes == 0 || !e.Files.StartsInDotFolder()) {
		// Most walks in a project would meet its settings, so only removing their own folder counts.
		return ""
	}
	isNamedPlace := !e.Files.StartsInAnyFolder()
	for _, file := range j.guarded {
		if !j.work.Spend(file.anywhere.Cost(e)) {
			break
		}
		isNamed := isNamedPlace && file.anywhere.Match(e) == pattern.Yes
		if isNamed && isWalk && file.onTheWay != nil {
			// The working folder may be read as a whole, so it is no cause to stop a walk from further up.
			isNamed = file.onTheWay.Match(e) != pattern.No
		}
		isReached := isNamed || isWalk && file.atHome.Match(e) == pattern.Yes
		if isReached && (file.unless == nil || file.unless.Match(e) != pattern.Yes) {
			return "it " + e.Summaries(file.anywhere.Kinds())[0].String() + ", which " + file.why
		}
	}
	return ""
}

// guardedField looks at a tool that the catalog does not describe, such as an MCP server's write_file.
func (j *judgement) guardedField() string {
	// An import lists a tool without describing all of it.
	if j.tool.listed && j.tool.Digest == "" || j.tool.Kind != KindNone {
		return ""
	}
	isNamedFor := func(verbs ...string) bool {
		return slices.ContainsFunc(verbs, func(verb string) bool { return strings.Contains(j.tool.key, verb) })
	}
	kinds := effect.Reads
	if isNamedFor("write", "edit", "create", "move", "delete", "append", "replace") {
		kinds |= effect.Writes
	}
	var set effect.Set
	finder, input := j.newFinder(), j.fields.input
	for _, member := range input.members {
		mayBePath := member.kind == '[' || member.kind == '"' && strings.ContainsAny(member.text, `/\.`)
		if !mayBePath || j.kindsOfField(member.name)&effect.Reads == 0 {
			continue
		}
		names, _ := input.strings(member)
		for _, name := range names {
			finder.AddPath(&set, effect.ToolPath{
				Name: name, Effect: effect.Effect{Kind: kinds}, IsTree: isNamedFor("move", "delete"),
			})
		}
	}
	for i := range set.Effects {
		if why := j.guardedBy(&set.Effects[i]); why != "" {
			return why
		}
	}
	return ""
}

// governsPolicy reports whether a command is one of pdp's that change what agents may do.
func governsPolicy(c *shell.Command) bool {
	if c.Name != "pdp" || c.Certainty == shell.Suspected {
		return false
	}
	isTrial := func(use shell.FlagUse) bool { return (use.Is("--dry-run") || use.Is("--help")) && !c.Cancels(&use) }
	return c.Governs() && !slices.ContainsFunc(c.Flags, isTrial)
}

// changesServers reports whether a command has a runtime edit its list of MCP servers, as claude mcp add does.
// Runtimes are not in the table of programs, so that the commands among their arguments are still suspected.
func changesServers(c *shell.Command) bool {
	if !slices.Contains([]string{"claude", "codex", "gemini"}, c.Name) || c.Certainty == shell.Suspected {
		return false
	}
	for i := 1; i < len(c.Args); i++ {
		if verb := c.Args[i].Text; c.Args[i-1].Text == "mcp" && (strings.HasPrefix(verb, "add") || verb == "remove") {
			return true
		}
	}
	return false
}
