package servers

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/hashicorp/go-envparse"

	"pdp/internal/agent/mcp/upstream"
	"pdp/internal/wire"
)

// Read returns the servers in a file, by their names there. They start from base, which has this process's variables.
func Read(path string, base upstream.Server) (map[string]upstream.Server, error) {
	content, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	f, err := parse(content)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	all, r := map[string]upstream.Server{}, newReader(path, base)
	var mistakes []error
	for _, servers := range slices.DeleteFunc(f.lists, func(l list) bool { return l.project != "" }) {
		for _, member := range servers.Members {
			name := textOf(member.Name)
			l, err := decode(member.Value)
			if err == nil && (l.Disabled || string(l.Others["enabled"]) == "false") {
				continue
			} else if _, isTaken := all[name]; isTaken {
				err = errors.New("two lists have a server of this name")
			} else if err == nil {
				all[name], err = r.server(name, l)
			}
			if err != nil {
				mistakes = append(mistakes, fmt.Errorf("%s: %.40q: %w", path, name, err))
			}
		}
	}
	if len(mistakes) > 0 {
		return nil, errors.Join(mistakes...)
	} else if len(all) == 0 {
		return nil, fmt.Errorf("%s has no enabled servers under mcpServers or servers", path)
	}
	return all, nil
}

// A reader does with an entry what its client would.
type reader struct {
	base      upstream.Server
	workspace string
	folders   *strings.Replacer
}

func newReader(path string, base upstream.Server) reader {
	workspace := filepath.Dir(below(base.Folder, path))
	if slices.Contains([]string{".vscode", ".cursor", ".gemini"}, filepath.Base(workspace)) {
		workspace = filepath.Dir(workspace)
	}
	home := "${HOME}"
	if _, isSet := base.Variable("HOME"); !isSet {
		home = "${USERPROFILE}"
	}
	return reader{base, workspace, strings.NewReplacer("${workspaceFolder}", workspace, "${userHome}", home)}
}

// bareReference is how Gemini CLI names a variable. Anywhere else in a value, a dollar sign may be part of a password.
var bareReference = regexp.MustCompile(`^(\w+ )?\$([A-Z_][A-Z0-9_]*)$`)

func (r reader) value(w word) string {
	return bareReference.ReplaceAllString(r.folders.Replace(w.text), "$1$${$2}")
}

func (r reader) server(name string, l listed) (server upstream.Server, err error) {
	if err := l.check(); err != nil {
		return server, err
	}
	for _, key := range []string{"includeTools", "excludeTools", "disabledTools"} {
		if l.has(key) {
			return server, fmt.Errorf("only a client follows its %s: write deny rules instead", key)
		}
	}
	e := Entry{Cwd: r.folders.Replace(l.Cwd), Env: map[string]string{}, Headers: map[string]string{}}
	_, e.URL = l.address()
	command := []string{l.Command}
	for _, arg := range l.Args {
		command = append(command, arg.text)
	}
	for key, value := range l.Headers {
		e.Headers[key] = r.value(value)
	}
	// Through a second proxy, each call would be judged and counted twice.
	if p := l.proxied("pdp"); p != nil {
		if p.name != Name(name) {
			return server, fmt.Errorf("rules know it as %.40q, the name that it gives pdp mcp run: list it so", p.name)
		}
		e.URL, command, e.Headers = p.url, p.command, map[string]string{}
		for _, header := range p.headers {
			key, value, _ := strings.Cut(header, ":")
			e.Headers[key] = value
		}
	}
	for _, arg := range command {
		e.Args = append(e.Args, r.folders.Replace(arg))
	}
	if len(e.Args) > 0 {
		e.Command, e.Args = e.Args[0], e.Args[1:]
	}
	base := r.base
	if base.Env, err = r.variables(l.EnvFile); err != nil {
		return server, err
	}
	for key, value := range l.Env {
		if value.isNull {
			base.Env = slices.DeleteFunc(base.Env, func(v string) bool { return strings.HasPrefix(v, key+"=") })
		} else {
			e.Env[key] = r.value(value)
		}
	}
	return e.Server(base)
}

// variables are this process's, and those in an entry's envFile.
func (r reader) variables(envFile string) ([]string, error) {
	all := slices.Clone(r.base.Env)
	path, err := Expand(r.folders.Replace(envFile), r.base)
	if path == "" || err != nil {
		return all, err
	}
	content, err := os.ReadFile(below(r.workspace, path))
	if err == nil {
		content, err = wire.UTF8(content)
	}
	if err != nil {
		return nil, fmt.Errorf("its envFile cannot be read: %w", err)
	}
	values, err := envparse.Parse(bytes.NewReader(content))
	if wrong, found := errors.AsType[*envparse.ParseError](err); found {
		// The cause could quote a secret.
		return nil, fmt.Errorf("line %d of its envFile must look like NAME=value", wrong.Line)
	}
	for name, value := range values {
		all = append(all, name+"="+value)
	}
	return all, err
}

func below(folder, path string) string {
	if filepath.IsAbs(path) {
		return path
	}
	return filepath.Join(folder, path)
}
