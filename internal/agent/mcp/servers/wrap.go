package servers

import (
	"bytes"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/tailscale/hujson"
	"golang.org/x/net/http/httpguts"

	"pdp/internal/agent/client"
)

// A wrapped entry keeps its URL and headers in variables, since any user can read a command line.
// wasVariable lists the keys that the entry had, so that it can be put back.
const (
	variablePrefix = "MCP_PROXY_"
	urlVariable    = variablePrefix + "URL"
	headerVariable = variablePrefix + "HEADER_"
	wasVariable    = variablePrefix + "WAS"
)

// A Wrapper rewrites the servers in a client's settings.
type Wrapper struct {
	// Program is the path of pdp.
	Program string
	// NoSignIn names servers that are known not to use OAuth.
	NoSignIn []string
}

// An Outcome says what became of one server.
type Outcome struct {
	Server string `json:"server"`
	// Project is set if the server is listed for only one.
	Project string `json:"project,omitzero"`
	// Name is the server's in rules, if it runs through pdp.
	Name    string `json:"name,omitzero"`
	Changed bool   `json:"changed"`
	// Problem says why the entry had to be left as it is.
	Problem string `json:"problem,omitzero"`
}

// Wrap returns the settings with each server running through pdp, but for those whose outcome has a problem.
func (w Wrapper) Wrap(content []byte) ([]byte, []Outcome, error) {
	return rewrite(content, w.wrap)
}

// An entryAt is an entry with its place in the tree.
type entryAt struct {
	listed
	object *hujson.Object
	key    string
	in     list
}

// rewrite has edit change each entry and return its name in rules. With an error, edit must have changed nothing.
func rewrite(content []byte, edit func(entryAt) (string, error)) (_ []byte, outcomes []Outcome, _ error) {
	f, err := parse(content)
	if err != nil {
		return nil, nil, err
	}
	if same, _ := f.content(); !bytes.Equal(same, content) {
		return nil, nil, errors.New("it has a broken character, which would be lost: save it as UTF-8")
	}
	for _, servers := range f.lists {
		for _, member := range servers.Members {
			outcome, before := Outcome{Server: textOf(member.Name), Project: servers.project}, member.Value.String()
			e := entryAt{key: outcome.Server, in: servers}
			e.object, _ = member.Value.Value.(*hujson.Object)
			if e.listed, err = decode(member.Value); err == nil {
				outcome.Name, err = edit(e)
			}
			if outcome.Changed = before != member.Value.String(); err != nil {
				outcome.Name, outcome.Problem = "", err.Error()
			}
			outcomes = append(outcomes, outcome)
		}
	}
	if len(outcomes) == 0 {
		return nil, nil, errors.New("it has no servers under mcpServers or servers")
	}
	content, err = f.content()
	return content, outcomes, err
}

func (w Wrapper) wrap(e entryAt) (name string, err error) {
	if err := e.check(); err != nil {
		return "", err
	}
	if p := e.proxied(w.Program); p != nil {
		if e.Command != w.Program {
			find(e.object, "command").Value.Value = hujson.String(w.Program)
		}
		return p.name, nil
	}
	if name = Name(e.key); name == "" || name[0] == '-' {
		return "", errors.New("rules could not name it: start its name with a letter from a to z")
	}
	for _, other := range e.in.Members {
		if key := textOf(other.Name); key != e.key && strings.EqualFold(Name(key), name) {
			return "", fmt.Errorf("rules could not tell it from %.40q: rename one", key)
		}
	}
	for _, key := range []string{"args", "env"} {
		if m := find(e.object, key); m != nil && m.Value.Value.Kind() == 'n' && (key == "args" || e.Command == "") {
			return "", fmt.Errorf("its %s is null: take that out", key)
		}
	}
	if e.Command != "" {
		w.wrapCommand(e.object, name)
	} else if err = w.checkRemote(e); err == nil {
		w.wrapRemote(e, name)
	}
	return name, err
}

func (w Wrapper) wrapCommand(entry *hujson.Object, name string) {
	command := &find(entry, "command").Value
	words := append(literals("mcp", "run", name, "--"), command.Value)
	command.Value = hujson.String(w.Program)
	if args := arrayAt(entry, "args"); args != nil {
		prepend(args, words...)
		return
	}
	// The spaces inside the brackets tell this list from one that was there, and empty.
	args := prepend(&hujson.Array{AfterExtra: hujson.Extra(" ")}, words...)
	args.Elements[0].BeforeExtra = hujson.Extra(" ")
	insert(entry, indexOf(entry, "command")+1, "args", args)
}

var (
	credentialHeader = regexp.MustCompile(`(?i)auth|key|token|secret|cookie|pass`)
	credentialInURL  = regexp.MustCompile(`(?i)^[^/]*//[^/]*@|[?&][^=&]*(auth|key|token|secret)[^=&]*=`)
)

func (w Wrapper) checkRemote(e entryAt) error {
	_, url := e.address()
	// A client finds out by itself that a server wants OAuth, which needs HTTPS.
	isLocal := strings.HasPrefix(url, "https://") && client.IsLocal(url)
	maySignIn := !strings.HasPrefix(url, "http://") && !isLocal && !credentialInURL.MatchString(url)
	for header := range e.Headers {
		if !httpguts.ValidHeaderFieldName(header) || strings.Contains(header, "$") {
			return errHeader
		}
		maySignIn = maySignIn && !credentialHeader.MatchString(header)
	}
	for variable := range e.Env {
		if strings.HasPrefix(variable, variablePrefix) {
			return errors.New("its env has a name that starts with " + variablePrefix + ", which pdp needs")
		}
	}
	if find(e.object, "command") != nil || find(e.object, "args") != nil {
		return errors.New("it has command or args beside its url: take them out")
	}
	if maySignIn && !slices.Contains(w.NoSignIn, e.key) {
		return errors.New("it has no token, so the client may sign in to it with OAuth, which pdp cannot do: " +
			"give it a token in headers or, if it needs none, name it with --no-sign-in")
	}
	return nil
}

// wrapRemote moves values as they are written, so the client still fills in the variables that they name.
func (w Wrapper) wrapRemote(e entryAt, name string) {
	key, _ := e.address()
	entry, was := e.object, []string{key}
	env, headers := objectAt(entry, "env"), objectAt(entry, "headers")
	switch {
	case e.Env != nil:
		was = append(was, "env")
	case e.Headers != nil:
		was, env = append(was, "headers"), headers
		find(entry, "headers").Name.Value = hujson.String("env")
	default:
		insert(entry, indexOf(entry, key)+1, "env", env)
	}
	args := []string{"mcp", "run", name, "--url", "{env:" + urlVariable + "}"}
	for i := range headers.Members {
		header, variable := &headers.Members[i], headerVariable+strconv.Itoa(i+1)
		args = append(args, "--header", textOf(header.Name)+": {env:"+variable+"}")
		if env == headers {
			header.Name.Value = hujson.String(variable)
		} else {
			insert(env, len(env.Members), variable, header.Value.Value)
			header.Value.Value = hujson.String("")
		}
	}
	if e.Type != "" {
		was, find(entry, "type").Value.Value = append(was, "type="+e.Type), hujson.String("stdio")
	}
	address := find(entry, key)
	insert(env, len(env.Members), urlVariable, address.Value.Value)
	insert(env, len(env.Members), wasVariable, hujson.String(strings.Join(was, " ")))
	address.Name.Value, address.Value.Value = hujson.String("command"), hujson.String(w.Program)
	insert(entry, indexOf(entry, "command")+1, "args", prepend(new(hujson.Array), literals(args...)...))
}
