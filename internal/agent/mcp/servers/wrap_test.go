package servers

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"github.com/go-json-experiment/json/jsontext"
	"golang.org/x/text/encoding/unicode"
	"pgregory.net/rapid"
)

var wrapper = Wrapper{Program: "/opt/bin/pdp"}

// roundTrip checks all that must hold of settings whose servers can be governed, and returns them wrapped.
func roundTrip(t rapid.TB, original []byte) []byte {
	t.Helper()
	wrapped, outcomes, err := wrapper.Wrap(original)
	if err != nil {
		t.Fatalf("%v:\n%s", err, original)
	}
	for _, o := range outcomes {
		if !o.Changed || o.Name == "" {
			t.Fatalf("%+v in:\n%s", o, original)
		}
	}
	if twice, _, err := wrapper.Wrap(wrapped); !bytes.Equal(twice, wrapped) {
		t.Fatalf("%v: once:\n%s\ntwice:\n%s", err, wrapped, twice)
	}
	if back, _, err := wrapper.Unwrap(wrapped); !bytes.Equal(back, original) {
		t.Fatalf("%v: it was:\n%s\nwrapped:\n%s\nand came back as:\n%s", err, original, wrapped, back)
	}
	f, _ := parse(wrapped)
	for _, servers := range f.lists {
		for _, member := range servers.Members {
			l, _ := decode(member.Value)
			_, url := l.address()
			if args := fmt.Sprint(l.Args); l.Command != wrapper.Program || url != "" ||
				strings.Contains(args, "hush") || strings.Contains(args, "$") {
				t.Fatalf("it is not wrapped, or a secret can reach the command line: %s", member.Value)
			}
		}
	}
	return wrapped
}

func TestWrappedFilesNameTheSameServersAndComeBack(t *testing.T) {
	paths, _ := filepath.Glob("testdata/*.json")
	if len(paths) == 0 {
		t.Fatal("there are no samples")
	}
	for _, path := range paths {
		text, _ := os.ReadFile(path)
		wide, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().Bytes(text)
		for _, original := range [][]byte{
			text, wide, append([]byte("\ufeff"), text...), bytes.TrimSpace(text),
			bytes.ReplaceAll(text, []byte("\n"), []byte("\r\n")),
		} {
			before, err := readText(t, string(original))
			after, wrappedErr := readText(t, string(roundTrip(t, original)))
			if err != nil || wrappedErr != nil {
				t.Fatal(path, err, wrappedErr)
			}
			for name, server := range before {
				if server.Env = after[name].Env; !reflect.DeepEqual(server, after[name]) {
					t.Errorf("%s: %+v became %+v", path, server, after[name])
				}
			}
		}
	}
}

func TestAnyLayoutComesBack(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		pick := func(from ...string) string { return rapid.SampledFrom(from).Draw(t, "") }
		gap := func() string { return pick("", "", " ", "\n  ", "\r\n\t", " /* a\n */ ", " // b\n") }
		join := func(open, end string, parts ...string) string {
			var kept []string
			for _, part := range parts {
				if part != "" {
					kept = append(kept, gap()+strings.Replace(part, "=", gap()+":"+gap(), 1)+gap())
				}
			}
			text := strings.Join(kept, ",")
			if text != "" {
				text += pick("", ",")
			}
			return open + text + gap() + end
		}
		env := pick("", `"env"=`+join("{", "}", pick("", `"A"="hush"`)))
		members := []string{env, pick("", `"other"=1.0`), `"command"="\u006epx"`, pick("", `"type"="stdio"`),
			pick("", `"args"=`+join("[", "]", pick("", `"--"`), pick("", "1")))}
		if pick("command", "url") == "url" {
			members = append(members[:2], pick(`"url"`, `"httpUrl"`, `"serverUrl"`)+`="http:\/\/a/hush"`,
				pick("", `"type"="http"`, `"type"="streamable-http"`),
				pick("", `"headers"=`+join("{", "}", pick("", `"A"="hush"`), pick("", `"B"="${B}"`))))
		}
		entry := join("{", "}", rapid.Permutation(members).Draw(t, "")...)
		roundTrip(t, []byte(`{"servers": {"a": `+entry+"}}"+gap()))
	})
}

func TestWhatCannotBeGovernedIsNamedAndLeft(t *testing.T) {
	for entry, why := range map[string]string{
		`{"type": "sse", "url": "http://a/hush"}`:                            "old SSE",
		`{"url": "http://a/sse?key=hush"}`:                                   "old SSE",
		`{"transport": "sse", "url": "http://a/"}`:                           "old SSE",
		`{"type": "ws", "url": "ws://a/hush"}`:                               "only stdio and Streamable HTTP",
		`{"url": "http://a", "oauth": {"clientSecret": "hush"}}`:             "signs in to it (oauth)",
		`{"url": "http://a", "headersHelper": "echo hush"}`:                  "signs in to it (headersHelper)",
		`{"url": "https://a.example/hush", "headers": {"X-Team": "hush"}}`:   "--no-sign-in",
		`{"url": "http://a", "headers": {"Authorization: Bearer hush": ""}}`: "a header must be",
		`{"url": "http://a", "command": "hush"}`:                             "either a command or",
		`{"url": "http://a", "args": []}`:                                    "beside its url",
		`{"url": "http://a", "env": {"MCP_PROXY_URL": "hush"}}`:              "which pdp needs",
		`{"command": "npx -y hush"}`:                                         "move them to args",
		`{"command": "a", "args": "hush"}`:                                   "args must be a list",
		`{"command": "a", "args": null}`:                                     "args is null",
		`{"command": "a", "env": {"hush": ["hush"]}}`:                        "env must be an object",
		`"hush"`: "must be an object",
	} {
		wrapped, outcomes, err := wrapper.Wrap([]byte(`{"mcpServers": {"a": ` + entry + `, "b": {"command": "b"}}}`))
		if err != nil {
			t.Fatal(entry, err)
		}
		if o := outcomes[0]; !strings.Contains(o.Problem, why) || strings.Contains(o.Problem, "hush") || o.Name != "" ||
			!bytes.Contains(wrapped, []byte(entry)) || outcomes[1].Name != "b" {
			t.Errorf("%s: want %q, got %+v", entry, why, outcomes)
		}
	}
	_, outcomes, _ := wrapper.Wrap([]byte(`{"servers": {"a b": {"command": "a"}, "A_b": {"command": "a"},
		"文件": {"command": "a"}, "-a": {"command": "a"}}}`))
	for i := range 4 {
		if !strings.Contains(outcomes[i].Problem, "rules could not") {
			t.Errorf("%+v", outcomes[i])
		}
	}
}

func TestBrokenCharactersOutsideTheServersAreNeverChanged(t *testing.T) {
	const text = `{"note": "?", "mcpServers": {"a": {"command": "a"}}}`
	roundTrip(t, []byte(strings.Replace(text, "?", "caf\xe9", 1)))
	wide, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().Bytes([]byte(text))
	_, _, err := wrapper.Wrap(bytes.Replace(wide, []byte("?\x00"), []byte("\x3d\xd8"), 1))
	if err == nil || !strings.Contains(err.Error(), "broken character") {
		t.Errorf("half a character in UTF-16 gives %v", err)
	}
}

func TestRemoveKeepsLaterChanges(t *testing.T) {
	original := `{"servers": {"a": {"url": "http://a", "headers": {"Key": "old"}}, "b": {"command": "b", "args": ["1"]}}}`
	edited := jsontext.Value(strings.NewReplacer(`"old"`, `"new", "DEBUG": "1"`, `"1"]`, `"2"]`,
		`"b", "--"`, `"b", "--timeout", "5m", "--"`).Replace(string(roundTrip(t, []byte(original)))))
	if err := edited.Canonicalize(); err != nil {
		t.Fatal(err)
	}
	moved := Wrapper{Program: "/usr/bin/pdp"}
	rewrapped, _, _ := moved.Wrap(edited)
	if bytes.Contains(rewrapped, []byte(wrapper.Program)) {
		t.Errorf("the old path is left: %s", rewrapped)
	}
	back, _, _ := moved.Unwrap(rewrapped)
	const want = `{"servers":{"a":{"env":{"DEBUG":"1"},"headers":{"Key":"new"},"url":"http://a"},` +
		`"b":{"args":["2"],"command":"b"}}}`
	if got := jsontext.Value(back); got.Canonicalize() != nil || string(got) != want {
		t.Errorf("got %s", got)
	}
}
