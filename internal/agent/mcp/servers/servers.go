// Package servers reads and rewrites the lists of MCP servers that clients keep, which pdp mcp serve takes too.
package servers

import (
	"cmp"
	"errors"
	"fmt"
	"net/http"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/net/http/httpguts"

	"pdp/internal/agent/mcp/upstream"
)

// An Entry is one server of a list.
type Entry struct {
	Command string
	Args    []string
	Env     map[string]string
	Cwd     string

	URL     string
	Headers map[string]string
}

// errHeader quotes nothing, since a slip can put the secret in the name.
var errHeader = errors.New("a header must be a name and a value on one line, as in Authorization: Bearer TOKEN")

// Server fills in an entry's variables.
func (e Entry) Server(base upstream.Server) (upstream.Server, error) {
	var missing error
	expand := func(text string, from upstream.Server) string {
		expanded, err := Expand(text, from)
		missing = cmp.Or(missing, err)
		return expanded
	}
	server := base
	server.Header, server.Env = http.Header{}, slices.Clone(base.Env)
	if e.Command != "" {
		for _, word := range append([]string{e.Command}, e.Args...) {
			server.Command = append(server.Command, expand(word, base))
		}
	}
	for name, value := range e.Env {
		server.Env = append(server.Env, name+"="+expand(value, base))
	}
	// The URL and the headers may name the entry's own variables, as those of a wrapped entry do.
	server.Folder, server.URL = below(base.Folder, expand(e.Cwd, base)), expand(e.URL, server)
	for name, value := range e.Headers {
		value = strings.TrimSpace(expand(value, server))
		if !httpguts.ValidHeaderFieldName(name) || !httpguts.ValidHeaderFieldValue(value) {
			return server, errHeader
		}
		server.Header.Set(name, value)
	}
	return server, cmp.Or(missing, server.Check())
}

var reference = regexp.MustCompile(`(?:\$\{|\$?\{env:)(\w+)(:-[^}]*)?\}|\$\{(input|command|config):[\w.-]+\}`)

// Expand fills in ${NAME}, ${env:NAME} and ${NAME:-default}. It also fills in {env:NAME}, which clients leave
// alone when they fill in the others on a command line.
func Expand(text string, from upstream.Server) (_ string, err error) {
	return reference.ReplaceAllStringFunc(text, func(found string) string {
		parts := reference.FindStringSubmatch(found)
		value, isSet := from.Variable(parts[1])
		switch fallback, hasFallback := strings.CutPrefix(parts[2], ":-"); {
		case parts[3] != "":
			err = fmt.Errorf("only an editor can fill in ${%s:…}: name a variable instead, as ${NAME}", parts[3])
		case upstream.IsOwnVariable(parts[1]):
			err = fmt.Errorf("%s cannot be given to a server, since it is pdp's own", parts[1])
		case hasFallback:
			return cmp.Or(value, fallback)
		case !isSet:
			err = fmt.Errorf("the variable %s is not set", parts[1])
		}
		return value
	}), err
}

var notInName = regexp.MustCompile(`[^A-Za-z0-9.-]+`)

// Name returns what a server is called in the names of its tools. It has no "__", which would blur where it ends.
func Name(given string) string { return strings.Trim(notInName.ReplaceAllString(given, "_"), "_") }
