package pattern

import "strings"

// This file relates the two spellings of an MCP server's tool: mcp__github__search, and Azure's github/search.

const (
	mcpPrefix    = "mcp__"
	mcpSeparator = "__"
)

// IsMCP reports whether a name in lower case is spelled as mcp__server__tool.
func IsMCP(name string) bool { return strings.HasPrefix(name, mcpPrefix) }

// SplitMCP takes mcp__server__tool apart where the server's name may first end.
func SplitMCP(name string) (server, tool string, ok bool) {
	if len(name) < len(mcpPrefix) || !strings.EqualFold(name[:len(mcpPrefix)], mcpPrefix) {
		return "", "", false
	}
	server, tool, ok = strings.Cut(name[len(mcpPrefix):], mcpSeparator)
	return server, tool, ok && server != "" && tool != ""
}

// AzureName spells mcp__server__tool as server/tool. It returns "" for any other name.
func AzureName(name string) string {
	if server, tool, ok := SplitMCP(name); ok && !strings.Contains(server, "/") {
		return server + "/" + tool
	}
	return ""
}

// mcpGlobs spells server/tool as mcp__server__tool, once for each slash at which the server's name may end.
func mcpGlobs(name string) (all []string) {
	const mostSlashes = 4
	for at := 0; at < len(name) && len(all) < mostSlashes && !IsMCP(name); at++ {
		if name[at] == '/' {
			all = append(all, mcpPrefix+name[:at]+mcpSeparator+name[at+1:])
		}
	}
	return all
}

// MCPNames returns the other spellings of a pattern that names one tool as server/tool.
func (p *Pattern) MCPNames() []string { return mcpGlobs(p.name) }

// CoversTool is MatchesTool for an allow. There server/tool covers only a name that is surely of that server,
// which mcp__a__b__c is not: its server may be a or a__b.
func (p *Pattern) CoversTool(name string) bool {
	if p.asMCP == nil || !IsMCP(name) {
		return p.matchesAsWritten(name)
	}
	if server, _, _ := strings.Cut(p.name, "/"); strings.Contains(server, mcpSeparator) {
		// As in *__resources/read, it is not Azure's spelling.
		return p.matchesAsWritten(name)
	}
	rest := name[len(mcpPrefix):]
	return strings.Index(rest, mcpSeparator) == strings.LastIndex(rest, mcpSeparator) && p.asMCP[0].match(name)
}
