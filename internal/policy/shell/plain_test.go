package shell

import (
	"reflect"
	"strings"
	"testing"

	"mvdan.cc/sh/v3/syntax"
	"pgregory.net/rapid"
)

func TestThePlainShortcutAgreesWithTheParser(t *testing.T) {
	plain := rapid.OneOf(
		rapid.StringMatching(`[-+,./:@_=%a-zA-Z0-9]{1,4}`), rapid.StringMatching(`'[ -&(-~]{0,4}'`),
		rapid.SampledFrom(strings.Fields("ls git 2 -n a=b | && | && if then elif else fi for in do done case esac while until select function time "+
			"coproc let declare local export readonly typeset nameref @test")))
	other := rapid.OneOf(rapid.StringMatching(`[\x00-\x7f]{0,2}`), rapid.SampledFrom([]string{"||", "|&", "&", "'", "é", "'é'", "'\n'", "a'b'", "'a'b", "a|", "a&&", "|a", " "}))
	taken := 0
	rapid.Check(t, func(t *rapid.T) {
		for range 50 {
			source := strings.Join(rapid.SliceOfN(rapid.OneOf(plain, plain, plain, plain, other), 1, 7).Draw(t, "words"), " ")
			stmt := parsePlain(NewRoom(), source)
			if stmt == nil {
				continue
			}
			taken++
			file, err := syntax.NewParser().Parse(strings.NewReader(source), "")
			if err != nil || !reflect.DeepEqual(file.Stmts, []*syntax.Stmt{stmt}) {
				t.Fatalf("%q gives another tree (%v)", source, err)
			}
		}
	})
	if taken == 0 || parsePlain(NewRoom(), "cd /srv && kubectl get pods -o=wide | jq -r '.items[]'") == nil {
		t.Error("the shortcut is not taken")
	}
}
