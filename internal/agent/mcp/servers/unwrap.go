package servers

import (
	"errors"
	"slices"
	"strings"

	"github.com/tailscale/hujson"
)

// Unwrap undoes Wrap. It needs nothing but the settings, and keeps what has been changed in them since.
func (w Wrapper) Unwrap(content []byte) ([]byte, []Outcome, error) {
	return rewrite(content, func(e entryAt) (string, error) {
		p := e.proxied(w.Program)
		switch {
		case p == nil:
			return "", nil
		case len(p.command) == 0:
			return "", unwrapRemote(e, p)
		}
		args := arrayAt(e.object, "args")
		at := len(args.Elements) - len(p.command)
		if textOf(args.Elements[at-1]) != "--" {
			return "", errByHand
		}
		wasAdded := len(p.command) == 1 && string(args.Elements[0].BeforeExtra) == " "
		find(e.object, "command").Value.Value = args.Elements[at].Value
		if dropFirst(args, at+1); wasAdded {
			remove(e.object, "args")
		}
		return "", nil
	})
}

var errByHand = errors.New("its arguments for pdp mcp run were written by hand, so take them out by hand")

func unwrapRemote(e entryAt, p *proxied) error {
	entry, env, was := e.object, objectAt(e.object, "env"), strings.Fields(e.Env[wasVariable].text)
	if len(was) == 0 || find(env, urlVariable) == nil || p.url != "{env:"+urlVariable+"}" || find(entry, was[0]) != nil {
		return errByHand
	}
	var names, variables []string
	for _, header := range p.headers {
		name, variable, _ := strings.Cut(strings.TrimSuffix(header, "}"), ": {env:")
		if find(env, variable) == nil || slices.Contains(variables, variable) || slices.Contains(names, name) ||
			!strings.HasPrefix(variable, headerVariable) {
			return errByHand
		}
		names, variables = append(names, name), append(variables, variable)
	}

	remove(entry, "args")
	address := find(entry, "command")
	address.Name.Value, address.Value.Value = hujson.String(was[0]), find(env, urlVariable).Value.Value
	if kind, hadType := strings.CutPrefix(was[len(was)-1], "type="); hadType && e.Type != "" {
		find(entry, "type").Value.Value = hujson.String(kind)
	} else if e.Type != "" {
		// Some clients add "stdio" when they save the file.
		find(entry, "type").Value.Value = hujson.String("http")
	}
	remove(env, wasVariable)
	remove(env, urlVariable)

	// A variable that has been added since must not become a header.
	if slices.Contains(was, "headers") && len(env.Members) == len(variables) && find(entry, "headers") == nil {
		for i, variable := range variables {
			find(env, variable).Name.Value = hujson.String(names[i])
		}
		find(entry, "env").Name.Value = hujson.String("headers")
		return nil
	}
	headers := objectAt(entry, "headers")
	if len(variables) > 0 && e.Headers == nil {
		remove(entry, "headers")
		insert(entry, indexOf(entry, was[0])+1, "headers", headers)
	}
	for i, variable := range variables {
		if find(headers, names[i]) == nil {
			insert(headers, len(headers.Members), names[i], nil)
		}
		find(headers, names[i]).Value.Value = find(env, variable).Value.Value
		remove(env, variable)
	}
	if len(env.Members) == 0 && !slices.Contains(was, "env") {
		remove(entry, "env")
	}
	return nil
}
