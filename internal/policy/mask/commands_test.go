package mask_test

import (
	"slices"
	"strings"
	"testing"

	"mvdan.cc/sh/v3/syntax"
	"pgregory.net/rapid"
)

// A shell parser must find the same commands before and after masking.
func TestMaskingKeepsEveryCommand(t *testing.T) {
	before := rapid.SampledFrom([]string{
		"", "x ", "x ", " ", "X=", "X=a", "X='a ", `X="a `, "X=1 ", "'", `"`, `\`, `\ `, "> ", "2>", ">& ", "<<< ", ";", "\n", "\\\n", "$(", ")", "{", ",",
		"sudo ", "sudo -p ", "env -u ", "-p ", "sh -c '", `sh -c "`, "eval ", "mysql ", "sshpass ", "curl ", "az login ", "-H ",
		"-- ", "-u ", "a ", "export ", "echo ", "gh secret set ", "kubectl create secret ",
	})
	label := rapid.SampledFrom([]string{
		"machine h password", "Cookie:", "setx TOKEN", "auth('a',", "('TOKEN',", "net user a", ":5432:a:b:", "key=token value=",
		"--body", "--from-literal=a=", "Cookie: a=", "--password", "--token", "password:", "password", "PASSWORD", "TOKEN=", "-p", "-u a:", "Authorization: Bearer", "identified by",
		"name: token\nvalue:", `"password":`, `"password" :`, "a://b:", "Authorization:", "ConvertTo-SecureString", "'--token'", "-----BEGIN PRIVATE" + " KEY-----",
	})
	gap := rapid.SampledFrom([]string{
		" ", " ", " ", "", "'", `"`, `\`, "\n", "\\\n", "=", ":", ",", ";", "$(", "`", `'"'"'`,
	})
	value := rapid.SampledFrom([]string{
		"reboot", "reboot", "/sbin/reboot", "bin/reboot", "a;reboot", "a reboot", "a$(reboot)", "python3",
		"'reboot'", "'a;reboot'", "a&reboot&b@c", "Bearer reboot",
	})
	after := rapid.SampledFrom([]string{
		"", " ", "'", `"`, ")", "`", " reboot", ";", " | docker login --password-stdin",
	})

	compared := 0
	rapid.Check(t, func(t *rapid.T) {
		some := func(pieces *rapid.Generator[string], most int) string {
			return strings.Join(rapid.SliceOfN(pieces, 0, most).Draw(t, "pieces"), "")
		}
		for range 20 {
			script := some(before, 4) + label.Draw(t, "label") + some(gap, 3) + value.Draw(t, "value") + some(after, 3)
			masked := masker.Text(script)
			if want, ok := commands(script); ok {
				compared++
				if got, _ := commands(masked); !slices.Equal(got, want) {
					t.Fatalf("%q runs %q,\nbut %q runs %q", script, want, masked, got)
				}
			}
		}
	})
	if compared == 0 {
		t.Error("no script parses")
	}
}

// commands lists what a script runs, also through sudo, env, eval and sh -c.
// A name that no program has, such as "--password=a", counts as "?".
func commands(script string) (names []string, ok bool) {
	file, err := syntax.NewParser().Parse(strings.NewReader(script), "")
	if err != nil {
		return nil, false
	}
	for node := range syntax.Preorder(file) {
		if call, ok := node.(*syntax.CallExpr); ok {
			var argv []string
			for _, word := range call.Args {
				argv = append(argv, literal(word.Parts))
			}
			names = append(names, launched(argv)...)
		}
	}
	return names, true
}

func launched(argv []string) []string {
	if len(argv) == 0 {
		return nil
	}
	name, rest := argv[0], argv[1:]
	var inner []string
	switch {
	case name == "sudo" || name == "env":
		for len(rest) > 1 && (rest[0] == "-p" || rest[0] == "-u") {
			rest = rest[2:]
		}
		inner = launched(rest)
	case name == "eval":
		inner, _ = commands(strings.Join(rest, " "))
	case name == "sh" && len(rest) > 1 && rest[0] == "-c":
		inner, _ = commands(rest[1])
	case !slices.Contains([]string{"x", "reboot", "/sbin/reboot", "bin/reboot", "python3"}, name):
		name = "?"
	}
	return append([]string{name}, inner...)
}

func literal(parts []syntax.WordPart) string {
	var text strings.Builder
	unescape := strings.NewReplacer(`\\`, `\`, `\`, "")
	for _, part := range parts {
		switch part := part.(type) {
		case *syntax.Lit:
			text.WriteString(unescape.Replace(part.Value))
		case *syntax.SglQuoted:
			text.WriteString(part.Value)
		case *syntax.DblQuoted:
			text.WriteString(literal(part.Parts))
		default:
			text.WriteString("?")
		}
	}
	return text.String()
}
