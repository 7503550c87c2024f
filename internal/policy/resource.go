package policy

import (
	"path"
	"regexp"
	"slices"
	"strings"

	"pdp/internal/policy/effect"
	"pdp/internal/policy/pattern"
)

// This file finds what reading an MCP server's resource touches.

// ResourceTool is the tool as which the MCP proxy has a read of a resource judged.
const ResourceTool = "resources/read"

// uriScheme has two letters or more, since one is a drive.
var uriScheme = regexp.MustCompile(`^[A-Za-z][A-Za-z\d+.-]+:`)

func resourceEffects(finder *effect.Finder, input *toolInput) (set effect.Set) {
	reads := effect.Effect{Kind: effect.Reads}
	uris, wellTyped := input.strings(input.find(nil, "uri")...)
	if !wellTyped {
		uris = []string{pattern.Anywhere}
	}
	for _, uri := range uris {
		// Parsers of URLs drop these.
		uri = strings.TrimFunc(uri, func(r rune) bool { return r <= ' ' && r != 0 || effect.IsSpace(r) })
		uri = strings.NewReplacer("\t", "", "\n", "", "\r", "").Replace(uri)
		switch scheme := strings.ToLower(uriScheme.FindString(strings.TrimLeft(uri, "\x00"))); {
		case scheme == "http:" || scheme == "https:":
			finder.AddURL(&set, strings.TrimLeft(uri, "\x00"))
		case scheme != "file:" && scheme != "":
		case !wellTyped || len(uri) > pattern.MaxPath || strings.Contains(uri, "\x00") || strings.Contains(uri, "%00"):
			finder.AddPath(&set, effect.ToolPath{Name: pattern.Anywhere, Effect: reads})
		case scheme == "":
			finder.AddPath(&set, effect.ToolPath{Name: uri, Effect: reads})
		default:
			addFileURL(finder, &set, uri[len(scheme):])
		}
	}
	set.Complete = len(set.Effects) > 0
	return set
}

// addFileURL takes what follows "file:". Some servers parse that, and others only cut the scheme off.
func addFileURL(finder *effect.Finder, set *effect.Set, address string) {
	var added []string
	add := func(name string, isIncidental bool) {
		if name = path.Clean(name); !slices.Contains(added, name) {
			added = append(added, name)
			like := effect.Effect{Kind: effect.Reads, IsIncidental: isIncidental}
			finder.AddPath(set, effect.ToolPath{Name: name, Effect: like})
		}
	}
	address = strings.ReplaceAll(address, `\`, "/")
	parsed := address
	if at := strings.IndexAny(parsed, "?#"); at >= 0 {
		parsed = parsed[:at]
	}
	whole, hasHost := strings.CutPrefix(address, "//")
	if hasHost {
		var host string
		if host, parsed, _ = strings.Cut(parsed[len("//"):], "/"); len(host) == len("c:") && host[1] == ':' {
			parsed = host + "/" + parsed
		} else if strings.EqualFold(host, "localhost") {
			whole = whole[len(host):]
		}
	}
	parsed = "/" + parsed
	add(pattern.Unescape(parsed), false)
	// Where dots are resolved first, an escaped slash is no separator yet.
	add(pattern.Unescape(path.Clean(strings.NewReplacer("%2e", ".", "%2E", ".").Replace(parsed))), false)
	// Unless it climbs, an allow need not cover a name with its escapes and its query left in.
	mayLeave := strings.Contains(pattern.Unescape(whole), "..") || !strings.HasPrefix(whole, "/")
	add(pattern.Unescape(whole), !mayLeave)
	add(whole, !mayLeave)
}
