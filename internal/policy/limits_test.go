package policy

import (
	"fmt"
	"runtime"
	"strings"
	"testing"

	"pdp/internal/policy/shell"
)

func nest(open, inner, closing string, depth int) string {
	return strings.Repeat(open, depth) + inner + strings.Repeat(closing, depth)
}

func numbered(format string, count int) string {
	var b strings.Builder
	for i := range count {
		fmt.Fprintf(&b, format, i, i+1)
	}
	return b.String()
}

func limitsView(t fataler) *View {
	return viewOf(t, Permissions{
		Allow: rules("bash(ls *)", "bash(tool *a*a*a*a*a*a*a*a*)", "bash(kubectl get *)", "bash(sudo *)"),
		Deny:  rules("bash(*a*a*a*a*a*a*a*a*a*a*b)", "bash(tool * a * a * a * a * b)", "bash(kubectl * delete *)", "bash(ls * | * | rm *)", "bash(rm -rf *)"),
	})
}

func TestPastALimitIsUnresolved(t *testing.T) {
	for name, script := range map[string]string{
		"size":                         "ls " + strings.Repeat("a", shell.MaxScriptBytes),
		"commands":                     strings.Repeat("ls;", shell.MaxCommands+1),
		"nesting":                      nest("( ", "ls", " )", shell.MaxNesting+1),
		"deep subshells":               nest("( ", "ls", ")", 300_000),
		"deep substitutions":           nest("$(", "ls", ")", 300_000),
		"deep parameters":              "ls " + nest("${a:-", "x", "}", 150_000),
		"deep arithmetic":              "ls $((" + nest("(", "1", ")", 400_000) + "))",
		"deep tests":                   "[[ " + strings.Repeat("! ", 400_000) + "a ]]",
		"deep wrappers":                strings.Repeat("env ", 200_000) + "ls",
		"deep evals":                   strings.Repeat("eval ", 100) + "ls",
		"deep braces":                  "ls " + nest("{a,", "b", "}", 200_000),
		"brace product":                "ls " + strings.Repeat("{a,b}", 40),
		"brace range":                  "ls {1..999999999}",
		"many brace ranges":            "ls " + strings.Repeat("{1..9999} ", 90_000),
		"loop product":                 "for a in {1..200}; do for b in {1..200}; do ls $a $b; done; done",
		"doubling variable":            "a=aaaa;" + strings.Repeat("a=$a$a;", 60) + "ls $a",
		"doubling array":               "a=(a);" + strings.Repeat(`a+=("${a[@]}");`, 60),
		"doubling functions":           numbered("f%d() { f%[2]d; f%[2]d; };", 30) + "f0",
		"self-evaluating":              `a='eval "$a"'; eval "$a"`,
		"long pipeline with a comment": strings.Repeat("a|", 300_000) + "a #\\\n",
		"long inherited redirection":   "{ " + strings.Repeat("ls;", 9000) + "} > " + strings.Repeat("a", 500_000),
		"suspects everywhere":          "tool " + strings.Repeat("kubectl ", 100_000),
	} {
		t.Run(name, func(t *testing.T) {
			if v := judge(t, limitsView(t), script); v.Decision != Deny || v.Source != SourceUnresolved || !strings.Contains(v.Reason, "limit") || len(v.Reason) > 2000 {
				t.Errorf("got %s/%s: %.300s", v.Decision, v.Source, v.Reason)
			}
		})
	}
}

func TestAtALimitIsJudged(t *testing.T) {
	for name, script := range map[string]string{
		"size":     "ls " + strings.Repeat("c", shell.MaxScriptBytes-3),
		"commands": strings.Repeat("ls;", shell.MaxCommands),
		"nesting":  nest("( ", "ls", " )", shell.MaxNesting),
		"loops":    numbered("for a%d in x; do ls $a%[1]d $a%d; ", 8) + nest("for a in 1 2; do ls $a; ", "", "done; ", 50) + strings.Repeat("done; ", 8),
	} {
		t.Run(name, func(t *testing.T) {
			if v := judge(t, limitsView(t), script); v.Decision != Allow {
				t.Errorf("got %s/%s: %.300s", v.Decision, v.Source, v.Reason)
			}
		})
	}
}

// largeScripts give an allowed script of about 100 bytes for each unit of size.
func largeScripts() map[string]func(size int) string {
	pad := strings.Repeat("c", 85)
	return map[string]func(int) string{
		"one word":       func(n int) string { return "tool " + strings.Repeat("a", 100*n) },
		"many words":     func(n int) string { return "tool" + strings.Repeat(" aaaaaaaaa", 10*n) },
		"many flags":     func(n int) string { return "kubectl get" + strings.Repeat(" -n aaaaaaaaaaaaaaaaaaaaa", 4*n) },
		"one cluster":    func(n int) string { return "ls -" + strings.Repeat("la", 50*n) },
		"unknown words":  func(n int) string { return "ls" + strings.Repeat(" $xxxxxxxxxxxx cccccccccc*", 4*n) },
		"globs":          func(n int) string { return "ls " + strings.Repeat("[c]?", 25*n) },
		"quotes":         func(n int) string { return "ls " + strings.Repeat(`'c'"c"\c`, 12*n) },
		"list":           func(n int) string { return strings.Repeat("ls "+pad+" && ls c || ", n/3) + "ls" },
		"pipeline":       func(n int) string { return "ls" + strings.Repeat(" | grep "+pad, n-1) },
		"assignments":    func(n int) string { return numbered("c%d=x%d"+pad+"\n", n-1) + "ls" },
		"branches":       func(n int) string { return numbered("if ls; then c%d=x%d"+pad+"; fi\n", n/3) },
		"and-or assigns": func(n int) string { return numbered("c%d=x && c%d="+pad+" || ", n/3) + "ls" },
		"elif chain":     func(n int) string { return "if ls; then :; " + strings.Repeat("elif ls "+pad+"; then :; ", n/3) + "fi" },
		"functions":      func(n int) string { return numbered("f%d() { ls %d"+pad+"; }; f%[1]d\n", n/3) },
		"here-document":  func(n int) string { return "cat <<E\n" + strings.Repeat("$c "+pad+"\n", n) + "E" },
		"comments":       func(n int) string { return strings.Repeat("ls # "+pad+" \\\n", n-1) },
		"sum":            func(n int) string { return "ls $((1" + strings.Repeat("+1", 50*n) + "))" },
		"wrapped": func(n int) string {
			return "sudo timeout 5 bash -c 'ls" + strings.Repeat(" cccccccccccccccccccccccc", 4*n) + "'"
		},
	}
}

// Allocation stands in for time here: it does not depend on the machine.
func TestMemoryGrowsLinearly(t *testing.T) {
	view := limitsView(t)
	for name, write := range largeScripts() {
		t.Run(name, func(t *testing.T) {
			allocated := func(size int) uint64 {
				call := shellCall(t, write(size))
				var v Verdict
				bytes := allocatedBy(func() { v = testEngine(t).Evaluate(view, call, testTime) })
				if v.Decision != Allow {
					t.Errorf("size %d got %s/%s: %.300s", size, v.Decision, v.Source, v.Reason)
				}
				return bytes
			}
			if small, large := allocated(400), allocated(4000); large > 20*small {
				t.Errorf("ten times the script allocates %d bytes, up from %d", large, small)
			}
		})
	}
}

func BenchmarkLargeScripts(b *testing.B) {
	view := limitsView(b)
	for name, write := range largeScripts() {
		for _, size := range []int{500, 5000} {
			b.Run(fmt.Sprintf("%s/%dkB", name, size/10), func(b *testing.B) {
				call := shellCall(b, write(size))
				for b.Loop() {
					if v := testEngine(b).Evaluate(view, call, testTime); v.Decision != Allow {
						b.Fatal(v.Reason)
					}
				}
			})
		}
	}
}

func allocatedBy(work func()) uint64 {
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	work()
	runtime.ReadMemStats(&after)
	return after.TotalAlloc - before.TotalAlloc
}

func TestLargeInputsAreJudgedInLittleMemory(t *testing.T) {
	view := viewOf(t, Permissions{
		Allow: rules("db/insert(table=orders)", "bash", "Read"),
		Deny:  rules("db/insert(rows.email=*@rival.example)", "db/*(*secret*)", "bash(rm *)", "Read(.env)"),
	})
	const row = `{"id": 1, "name": "A customer", "email": "a@example.com"},`
	rows := func(item, last string) Call {
		return Call{Tool: "db/insert", Input: []byte(`{"table": "orders", "rows": [` + strings.Repeat(item, 4<<20/len(item)) + last + `]}`)}
	}
	for name, c := range map[string]struct {
		call Call
		want string
	}{
		"numbers":          {rows("0,", "0"), "allow"},
		"rows":             {rows(row, "{}"), "allow"},
		"a denied field":   {rows(row, `{"EMAIL": ["b@Rival.example"]}`), "deny/policy"},
		"a denied string":  {rows(row, `[{"note": "A secret"}]`), "deny/policy"},
		"a key is no text": {rows(row, `{"secret": 1}`), "allow"},
		"a pipeline":       {shellCall(t, strings.Repeat("a|", 500_000)+"a"), "deny/unresolved"},
		"paths":            {Call{Tool: "Read", Input: []byte(`{"paths": [` + strings.Repeat(`"a",`, 1<<20) + `".env"]}`)}, "deny/unresolved"},
	} {
		t.Run(name, func(t *testing.T) {
			var v Verdict
			allocated := allocatedBy(func() { v = testEngine(t).Evaluate(view, c.call, testTime) })
			if got := v.Decision.String(); got != c.want && got+"/"+string(v.Source) != c.want || allocated > 64<<20 {
				t.Errorf("got %s/%s after allocating %d MiB: %.200s", v.Decision, v.Source, allocated>>20, v.Reason)
			}
		})
	}
}

func TestTooMuchWorkIsDenied(t *testing.T) {
	view := viewOf(t, Permissions{Allow: rules("*"), Deny: rules(strings.Fields(numbered("ExecutePythonCode(*a%d*%d*) ", 900))...)})
	view.Settings.Unresolved = UnresolvedAsk
	for size, want := range map[int]Decision{100_000: Allow, 4_000_000: Deny} {
		call := Call{Tool: "ExecutePythonCode", Input: InputWith("code", strings.Repeat("b", size))}
		if v := testEngine(t).Evaluate(view, call, testTime); v.Decision != want {
			t.Errorf("%d bytes: got %s: %.200s", size, v.Decision, v.Reason)
		}
	}
}
