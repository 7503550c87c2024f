package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"strings"
	"time"

	"pdp/bench/rig"
	"pdp/bench/workload"
)

// What one request within the limits may take.
const (
	memoryCap = 128 << 20
	timeCap   = time.Second
)

// A costlyRequest is among the worst of its kind that a caller can send.
type costlyRequest struct {
	name, line, body string
	// before is sent first, as often as repeat says, with "#" standing for the count.
	before string
	repeat int
}

// repeated repeats an item, with "#" standing for its number, until the list has about so many bytes.
func repeated(item, separator string, size int) string {
	var list strings.Builder
	for i := 0; list.Len() < size; i++ {
		list.WriteString(strings.ReplaceAll(item, "#", fmt.Sprint(i)) + separator)
	}
	return strings.TrimSuffix(list.String(), separator)
}

func costlyRequests() []costlyRequest {
	const mb = 1_000_000
	call := func(tool, field, value string) string {
		return fmt.Sprintf(`{"tool_name": %q, "tool_input": {%q: %s}}`, tool, field, value)
	}
	decide := func(name, body string) costlyRequest {
		return costlyRequest{name: name, line: "POST /decide", body: body}
	}
	put := func(name, body string) costlyRequest {
		return costlyRequest{name: "PUT of " + name, line: "PUT /api/v2/agent/settings/global", body: body}
	}
	batch := func(name, command string, count int) costlyRequest {
		return costlyRequest{name: "a batch of " + name, line: "POST /access/v1/evaluations", body: `{
			"subject": {"type": "agent", "id": "a"}, "action": {"name": "call"},
			"resource": {"type": "tool", "id": "Bash", "properties": {"arguments": {"command": "` + command + `"}}},
			"evaluations": [{}` + strings.Repeat(",{}", count-1) + `]}`}
	}
	list := func(item string, size int) string { return "[" + repeated(item, ",", size) + "]" }
	script := func(text string) string { return call("Bash", "command", workload.JSON(text)) }
	const row = `{"id": #, "name": "Customer #", "email": "c#@example.com", "active": true, "tags": ["a", "b"]}`
	waiting := `{"tool_name": "Write", "thread_id": "t#", "request_approval": true, ` +
		`"tool_input": {"file_path": "a", "content": "` + strings.Repeat("a line of text\\n", 5*mb/16) + `"}}`
	return []costlyRequest{
		decide("8 MB of [0,0,…]", call("db/insert", "rows", list("0", 8*mb))),
		decide("5 MB of ordinary rows", call("db/insert", "rows", list(row, 5*mb))),
		decide("8 MB of short strings", call("db/insert", "rows", list(`"#"`, 8*mb))),
		decide("8 MB of keys", call("db/insert", "rows", "{"+repeated(`"#":0`, ",", 8*mb)+"}")),
		decide("8 MB of paths", call("Read", "paths", list(`"a/#"`, 8*mb))),
		decide("8 MB of Python", call("ExecutePythonCode", "code", `"`+repeated("x = f(#)", `\n`, 8*mb)+`"`)),
		decide("500 KB of SQL", call("db/query", "sql", `"SELECT `+repeated("ab", ",", mb/2)+`"`)),
		decide("8 MB of SQL", call("db/query", "sql", `"INSERT INTO a VALUES `+repeated("(#, 'a')", ",", 8*mb)+`"`)),
		decide("an 8 MB result",
			`{"hook_event_name": "PostToolUse", "tool_name": "db/rows", "tool_result": `+list(row, 8*mb)+`}`),
		decide("a 1 MB pipeline", script(repeated("a", "|", mb))),
		decide("1 MB of words", script("git log "+repeated("a", " ", mb))),
		decide("1 MB of quotes", script("git log "+repeated("''", "", mb))),
		decide("a 1 MB sum", script("echo $(("+repeated("1", "+", mb)+"))")),
		decide("a 1 MB here-document",
			script("cat > a.go <<'END'\n"+repeated("\tif x := f(#); x > 1 { y = $z }", "\n", mb)+"\nEND")),
		{name: "9,000 commands, explained", line: "POST /decide?explain=true",
			body: script(strings.Repeat("kubectl $verb pod $name -n prod\n", 9000))},
		decide("250 KB of cmd /c", script(repeated("cmd /c", " ", mb/4))),
		decide("1 MB of PowerShell", call("PowerShell", "command", workload.JSON(repeated("a", " ", mb)))),
		batch("100 times cat f{1..9000}", "cat f{1..9000}", 100),
		batch("2 million", "ls", 2*mb),
		put("8 MB of YAML", "allow:\n"+repeated("- a", "\n", 8*mb)),
		put("8 MB of JSON", `{"allow": `+list(`"a"`, 8*mb)+`}`),
		put("8 MB of JSON with a comment", `/**/{"allow": `+list("0", 8*mb)+`}`),
		put("450,000 faults", `{"deny": `+list("0", 900_000)+`}`),
		put("120,000 faults", `{"deny": `+list("0", 240_000)+`}`),
		{name: "1,000 audit records of 60 KB", line: "GET /api/v2/audit?limit=1000",
			before: call("db/insert", "note", `"# `+strings.Repeat("a b ", 15_000)+`"`), repeat: 1000},
		put("350 KB of patterns", `{"deny": `+list(`"bash(tool# `+repeated("a*", " ", 350)+`)"`, 350_000)+`}`),
		put("1,000 ambiguous patterns",
			`{"deny": `+list(`"bash(sudo -x a podman rm --a b --c d --e f --g h web# *)"`, 60_000)+`}`),
		decide("asking approval for 5 MB", waiting),
		{name: "the list of 50 pending calls of 5 MB", line: "GET /api/v1/approvals", before: waiting, repeat: 50},
	}
}

// cost sends each costly request to a server of its own, which the kernel ends if it takes more memory than it may.
func (r *run) cost(ctx context.Context) (failures error) {
	fmt.Println("\nOne request: status, processor time, and growth of resident memory")
	for _, request := range costlyRequests() {
		if !strings.Contains(request.name, r.filter) {
			continue
		}
		if err := r.costOf(ctx, request); err != nil {
			failures = errors.Join(failures, fmt.Errorf("%s: %w", request.name, err))
		}
	}
	return failures
}

func (r *run) costOf(ctx context.Context, request costlyRequest) error {
	server, err := r.startFor(ctx, request)
	if err != nil {
		return err
	}
	defer server.Stop()
	if err := server.CapMemory(memoryCap); err != nil {
		return err
	}
	cpuBefore, memoryBefore, err := server.Usage()
	if err != nil {
		return err
	}
	reply, err := server.Do(ctx, request.line, rig.AdminToken, request.body)
	if reply == "" {
		return fmt.Errorf("no reply: %w", err)
	}
	answer := "200"
	if refusal, refused := errors.AsType[rig.Refusal](err); refused {
		answer = fmt.Sprint(refusal.Status)
	} else if strings.Contains(reply, "passes a limit") || strings.Contains(reply, "used up the work") {
		answer = "limit"
	}
	cpu, memory, err := server.Usage()
	fmt.Printf("  %-40s %5s %6d ms %5d MiB %9d bytes back\n",
		request.name, answer, (cpu - cpuBefore).Milliseconds(), (memory-memoryBefore)>>20, len(reply))
	if cpu-cpuBefore > timeCap {
		return errors.Join(err, errors.New("it took over a second"))
	}
	return err
}

// startFor starts a server with 1,000 patterns, some of which look inside every kind of input.
func (r *run) startFor(ctx context.Context, request costlyRequest) (rig.PDP, error) {
	folder, err := os.MkdirTemp(r.folder, "cost")
	if err != nil {
		return rig.PDP{}, err
	}
	server, err := rig.StartPDP(ctx, r.pdp, folder, "")
	if err != nil {
		return server, err
	}
	policy := workload.New(r.seed).Policy(950)
	for i := range 10 {
		for _, pattern := range []string{
			"db/*(*secret%d*)", "db/insert(rows.email=*@rival%d.example)", "Read(.secret%d)",
			"ExecutePythonCode(*rmtree%d*)", "db/query(*drop%d*)",
		} {
			policy.Deny = append(policy.Deny, fmt.Sprintf(pattern, i))
		}
	}
	_, err = server.Do(ctx, "PUT /api/v2/tools/db%2Fquery", rig.AdminToken, `{"kind": "sql", "argument": "sql"}`)
	err = errors.Join(err, server.Put(ctx, "agent/settings/global", policy))
	for i := 0; i < request.repeat && err == nil; i++ {
		_, err = server.Do(ctx, "POST /decide", server.Token, strings.Replace(request.before, "#", fmt.Sprint(i), 1))
	}
	err = errors.Join(err, server.Drain(ctx))
	// What the earlier requests left on the heap would hide this one's cost.
	if server.Stop(); err != nil {
		return server, err
	}
	return rig.StartPDP(ctx, r.pdp, folder, "")
}
