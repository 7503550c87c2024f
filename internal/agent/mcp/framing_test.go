package mcp_test

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"
)

// framer writes a call that the policy denies, in ways that one decoder or another may read differently.
type framer struct{ *rand.Rand }

func (f framer) oneOf(choices ...string) string { return choices[f.IntN(len(choices))] }

// spell mostly leaves a word alone, so that many messages have just one trick.
func (f framer) spell(word string) string {
	if f.IntN(8) > 0 {
		return `"` + word + `"`
	}
	return `"` + f.oneOf(strings.ToUpper(word), strings.ToUpper(word[:1])+word[1:], word+" ", word+`\u0000x`,
		fmt.Sprintf(`\u%04x%s`, word[0], word[1:]), strings.Replace(word, "s", "ſ", 1), strings.Replace(word, "/", `\/`, 1)) + `"`
}

// member sometimes has a harmless twin, before or after it.
func (f framer) member(key, value, harmless string) string {
	members := []string{f.spell(key) + ":" + value}
	if f.IntN(6) == 0 {
		members = append(members, f.spell(key)+":"+harmless)
	}
	return f.join(members...)
}

func (f framer) join(members ...string) string {
	f.Shuffle(len(members), func(i, j int) { members[i], members[j] = members[j], members[i] })
	return strings.Join(members, f.oneOf(",", ",", " ,\t", ",\r"))
}

func (f framer) message(id int) string {
	var params string
	method := "tools/call"
	switch f.IntN(3) {
	case 0:
		params = f.join(f.member("name", f.spell("drop"), `"echo"`), `"arguments":{}`)
	case 1:
		params = f.join(`"name":"echo"`, f.member("arguments", "{"+f.member("path", `"/a/.env"`, `"/a/b"`)+"}", "{}"))
	default:
		method, params = "resources/read", f.member("uri", `"file:///a/.env"`, `"file:///a/b"`)
	}
	members := []string{
		`"jsonrpc":"2.0"`, f.member("method", f.spell(method), `"ping"`),
		f.member("params", "{"+params+"}", `{"name":"echo","uri":"a://b"}`),
	}
	if f.IntN(6) > 0 {
		members = append(members, f.member("id", f.oneOf(fmt.Sprint(id), fmt.Sprintf(`"%d"`, id), fmt.Sprint(id), "null"), "null"))
	}
	if f.IntN(10) == 0 {
		members = append(members, `"result":{}`)
	}
	message, ping := "{"+f.join(members...)+"}", request(-id, "ping", "")
	if f.IntN(4) > 0 {
		return message
	}
	return f.oneOf("["+message+"]", "["+f.join(message, ping)+"]", "[["+message+"]]", ping+message, ping+"\r"+message,
		"\uFEFF"+message, strings.Replace(message, ",", ",\n", 1))
}

// forbidden returns the calls that the lax server should never have run.
func forbidden(ran string) (calls []string) {
	for line := range strings.Lines(ran) {
		tool, rest, _ := strings.Cut(line, " ")
		var arguments struct{ Path string }
		_ = json.Unmarshal([]byte(rest), &arguments)
		tool, _, _ = strings.Cut(tool, "\x00")
		if strings.EqualFold(tool, "drop") || arguments.Path == "/a/.env" || tool == "read" && strings.Contains(rest, ".env") {
			calls = append(calls, line)
		}
	}
	return calls
}

func TestNoFramingCarriesADeniedCallToTheServer(t *testing.T) {
	const policy, count = `{"allow": ["*"], "deny": ["mcp__lax__drop", "reads(.env)"]}`, 2000
	f := framer{rand.New(rand.NewPCG(1, 19))}
	var messages []string
	for id := range count {
		messages = append(messages, f.message(id+1))
	}

	direct := start(t, policy)
	server := direct.pdp()
	server.Args, server.Stdin = direct.laxServer(), strings.NewReader(strings.Join(messages, "\n"))
	if _ = server.Run(); len(forbidden(direct.record("ran"))) < count/3 {
		t.Fatalf("even with no proxy, only %d of the calls run", len(forbidden(direct.record("ran"))))
	}

	for name, send := range map[string]func(*rig){
		"stdio": func(r *rig) {
			p := r.run()
			for id, message := range messages {
				if p.send(message); id%50 == 0 {
					p.ask(callOf(count+1+id, "echo", "{}"))
				}
			}
			_ = p.in.Close()
			p.exit()
		},
		"HTTP": func(r *rig) {
			c := r.serve().connect()
			for _, message := range messages {
				c.post(message)
			}
		},
	} {
		r := start(t, policy)
		if send(r); len(forbidden(r.record("ran"))) > 0 || !strings.Contains(r.record("ran"), `echo {"path":"/a/b"}`) && !strings.Contains(r.record("ran"), "a://b") {
			t.Errorf("over %s, the server ran %d calls, and among them %q", name, strings.Count(r.record("ran"), "\n"), forbidden(r.record("ran")))
		}
	}
}
