// Package servers reads the lists of MCP servers that clients keep, and that pdp mcp serve takes.
package servers

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"net/http"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/tailscale/hujson"
	"golang.org/x/net/http/httpguts"

	"pdp/internal/agent/mcp/upstream"
	"pdp/internal/wire"
)

// An Entry is one server of a list.
type Entry struct {
	Command string            `json:"command"`
	Args    []string          `json:"args"`
	Env     map[string]string `json:"env"`
	Cwd     string            `json:"cwd"`

	URL     string            `json:"url"`
	Headers map[string]string `json:"headers"`
}

// Read returns the servers in a file, by their names there. They start from base, which has this process's variables.
func Read(path string, base upstream.Server) (map[string]upstream.Server, error) {
	content, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	var file struct {
		Usual  map[string]Entry `json:"mcpServers"`
		VSCode map[string]Entry `json:"servers"`
	}
	if content, err = wire.UTF8(content); err == nil {
		content, err = hujson.Standardize(append(content, '\n'))
	}
	if err == nil {
		err = json.Unmarshal(content, &file)
	}
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	entries, all := file.Usual, map[string]upstream.Server{}
	if len(entries) == 0 {
		entries = file.VSCode
	}
	for _, name := range slices.Sorted(maps.Keys(entries)) {
		if all[name], err = entries[name].Server(base); err != nil {
			return nil, fmt.Errorf("%s: %.40q: %w", path, name, err)
		}
	}
	if len(all) == 0 {
		return nil, fmt.Errorf("%s has no servers under mcpServers or servers", path)
	}
	return all, nil
}

// Server fills in an entry's variables.
func (e Entry) Server(base upstream.Server) (upstream.Server, error) {
	var missing error
	expand := func(text string) string {
		expanded, err := Expand(text, base)
		missing = cmp.Or(missing, err)
		return expanded
	}
	server := base
	server.URL, server.Header, server.Env = expand(e.URL), http.Header{}, slices.Clone(base.Env)
	if e.Command != "" {
		for _, word := range append([]string{e.Command}, e.Args...) {
			server.Command = append(server.Command, expand(word))
		}
	}
	for name, value := range e.Env {
		server.Env = append(server.Env, name+"="+expand(value))
	}
	if server.Folder = expand(e.Cwd); !filepath.IsAbs(server.Folder) {
		server.Folder = filepath.Join(base.Folder, server.Folder)
	}
	for name, value := range e.Headers {
		value = strings.TrimSpace(expand(value))
		if !httpguts.ValidHeaderFieldName(name) || !httpguts.ValidHeaderFieldValue(value) {
			// Neither is quoted, since a slip can put the secret in the name.
			return server, errors.New("a header must be a name and a value on one line, as in Authorization: Bearer TOKEN")
		}
		server.Header.Set(name, value)
	}
	return server, cmp.Or(missing, server.Check())
}

var reference = regexp.MustCompile(`\$\{(?:env:)?(\w+)(:-[^}]*)?\}`)

// Expand fills in ${NAME}, ${env:NAME} and ${NAME:-default}.
func Expand(text string, from upstream.Server) (_ string, err error) {
	return reference.ReplaceAllStringFunc(text, func(found string) string {
		parts := reference.FindStringSubmatch(found)
		value, isSet := from.Variable(parts[1])
		switch fallback, hasFallback := strings.CutPrefix(parts[2], ":-"); {
		case strings.HasPrefix(strings.ToUpper(parts[1]), "PDP_"):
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
