package servers

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"github.com/spf13/pflag"
	"github.com/tailscale/hujson"
)

// listed is an entry as clients write it, with the keys of them all.
type listed struct {
	Type      string          `json:"type"`
	Command   string          `json:"command"`
	Args      []word          `json:"args"`
	Env       map[string]word `json:"env"`
	EnvFile   string          `json:"envFile"`
	Cwd       string          `json:"cwd"`
	URL       string          `json:"url"`
	HTTPURL   string          `json:"httpUrl"`
	ServerURL string          `json:"serverUrl"`
	Headers   map[string]word `json:"headers"`
	Disabled  bool            `json:"disabled"`

	Others map[string]jsontext.Value `json:",embed"`
}

// A word is text, which people also write as a number or a boolean. Null takes a variable away.
type word struct {
	text   string
	isNull bool
}

func (w *word) UnmarshalJSON(value []byte) error {
	switch jsontext.Value(value).Kind() {
	case '{', '[':
		return errors.ErrUnsupported
	case 'n':
		w.isNull = true
	default:
		w.text = hujson.Literal(value).String()
	}
	return nil
}

func decode(v hujson.Value) (l listed, _ error) {
	if v.Value.Kind() != '{' {
		return l, errors.New("it must be an object with a command or a url")
	}
	err := json.Unmarshal(standard(v), &l)
	if err == nil {
		return l, nil
	}
	// The cause could quote a secret, so only the key is named.
	if wrong, found := errors.AsType[*json.SemanticError](err); found {
		for key := range wrong.JSONPointer.Tokens() {
			kinds := map[string]string{
				"args": "a list of texts", "env": "an object of texts", "headers": "an object of texts",
				"disabled": "true or false",
			}
			return l, fmt.Errorf("its %s must be %s", key, cmp.Or(kinds[key], "text"))
		}
	}
	return l, errors.New("it has text that is not UTF-8")
}

// address returns the URL, and the key that it stands under.
func (l listed) address() (key, url string) {
	switch {
	case l.HTTPURL != "":
		return "httpUrl", l.HTTPURL
	case l.ServerURL != "":
		return "serverUrl", l.ServerURL
	}
	return "url", l.URL
}

// has reports whether another key is there with a value that switches something on.
func (l listed) has(key string) bool {
	value := l.Others[key].Clone()
	if value.Compact() != nil || slices.Contains([]string{"null", "false", `""`, "[]"}, string(value)) {
		return false
	}
	var options struct {
		Enabled *bool `json:"enabled"`
	}
	return json.Unmarshal(value, &options) != nil || options.Enabled == nil || *options.Enabled
}

var (
	knownType  = regexp.MustCompile(`(?i)^(stdio|local|http|streamable[-_]?http|)$`)
	sseAddress = regexp.MustCompile(`^[^?#]*/sse/?([?#]|$)`)
)

// check says why the proxy cannot reach the server.
func (l listed) check() error {
	_, url := l.address()
	other := func(key string) string { return hujson.Literal(l.Others[key]).String() }
	kind := cmp.Or(l.Type, other("transport"), other("transportType"))
	ways := slices.DeleteFunc([]string{l.Command, l.URL, l.HTTPURL, l.ServerURL}, func(s string) bool { return s == "" })
	switch program := strings.Fields(l.Command); {
	case strings.EqualFold(kind, "sse") || kind == "" && sseAddress.MatchString(l.URL+l.ServerURL):
		return errors.New(`it uses the old SSE transport: give it a Streamable HTTP address and "type": "http"`)
	case !knownType.MatchString(l.Type):
		return fmt.Errorf("its type is %.20q, and pdp speaks only stdio and Streamable HTTP", l.Type)
	case len(ways) != 1:
		return errors.New("it needs either a command or one url")
	case len(program) > 1 && (!strings.ContainsAny(program[0], `/\`) || len(program[1]) > 1 && program[1][0] == '-'):
		return errors.New("its command holds arguments too: move them to args")
	}
	for _, key := range []string{"oauth", "auth", "authProviderType", "headersHelper"} {
		if url != "" && l.has(key) {
			return fmt.Errorf("the client signs in to it (%s), which pdp cannot do: give it a token in headers", key)
		}
	}
	return nil
}

// A proxied is what an entry gives to pdp mcp run.
type proxied struct {
	name, url        string
	command, headers []string
}

// proxied returns nil for an entry that runs something else. program is another name for pdp.
func (l listed) proxied(program string) *proxied {
	var args []string
	for _, arg := range l.Args {
		args = append(args, arg.text)
	}
	base := strings.TrimSuffix(strings.ToLower(path.Base(strings.ReplaceAll(l.Command, `\`, "/"))), ".exe")
	if base != "pdp" && l.Command != program || len(args) < 2 || args[0] != "mcp" || args[1] != "run" {
		return nil
	}
	p, flags := new(proxied), pflag.NewFlagSet("", pflag.ContinueOnError)
	flags.SetOutput(io.Discard)
	flags.ParseErrorsAllowlist.UnknownFlags = true
	flags.StringVar(&p.url, "url", "", "")
	flags.StringArrayVar(&p.headers, "header", nil, "")
	if flags.Parse(args[2:]) == nil && flags.NArg() > 0 {
		p.name, p.command = flags.Arg(0), flags.Args()[1:]
	}
	return p
}
