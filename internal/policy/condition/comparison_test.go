package condition

import (
	"errors"
	"fmt"
	"strings"
	"testing"
)

func evaluated(t *testing.T, text string, input Object) (bool, error) {
	t.Helper()
	c, err := NewCompiler().Compile(text)
	if err != nil {
		t.Fatal(err)
	}
	holds, _, err := c.Holds(&Facts{Input: func() Object { return input }})
	return holds, err
}

func TestAnotherTypeOrSpellingFails(t *testing.T) {
	input := Object{"text": "0", "none": nil, "one": int64(1), "texts": []any{"5"}, "Force": true, "nan": "NaN",
		"object": Object{"a": 1.0}}
	for want, texts := range map[string][]string{
		"fails": {`input.text in [0, 1]`, `input.none == 0`, `input.none != "prod"`, `input.texts != "5"`,
			`input.one == true`, `5 in input.texts`, `input.texts == [5]`, `input.object == {"a": "1"}`,
			`has(input.force)`, `"force" in input`, `double(input.nan) > 1.0`},
		"true": {`input.none == null`, `input.text != null`, `input.one in [1.0]`, `input.texts == ["5"]`,
			`input.object == {"a": 1}`, `"Force" in input`, `double(input.text) == 0.0`, `type(input.text) == string`},
		"false": {`input.text in ["a"]`, `input.texts == ["5", "6"]`, `has(input.other)`, `"a" in caller.groups`},
	} {
		for _, text := range texts {
			holds, err := evaluated(t, text, input)
			if (err != nil) != (want == "fails") || err == nil && fmt.Sprint(holds) != want {
				t.Errorf("%s gives %v, %v; want %s", text, holds, err, want)
			}
		}
	}
}

func TestLargeValuesAreChargedInFull(t *testing.T) {
	list := make([]any, 9000)
	for i := range list {
		list[i] = int64(i)
	}
	input := Object{"list": list, "text": strings.Repeat("a", 40_000)}
	for _, text := range []string{
		`input.list.all(a, input == input)`,
		`input.list.all(a, a in input.list)`,
		`input.list.all(a, size(input.text) > 0)`,
		`[input.text]` + strings.Repeat(`.map(a, a+a+a+a)`, 5) + `.size() > 0`,
		`[[1]]` + strings.Repeat(`.map(a, [a,a,a,a,a,a,a,a])`, 7) + `.all(a, a == a)`,
		`[[1]]` + strings.Repeat(`.map(a, a+a+a+a+a+a+a+a)`, 7) + `.all(a, !(2 in a))`,
	} {
		if _, err := evaluated(t, text, input); !errors.Is(err, errTooCostly) {
			t.Errorf("%.60s gives %v", text, err)
		}
	}
}

func TestAModeThatDoesNotExistIsRefused(t *testing.T) {
	for _, text := range []string{`mode == "autonomous"`, `mode in ["Review", "Auto"]`} {
		if _, err := NewCompiler().Compile(text); err == nil || !strings.Contains(err.Error(), "Autonomous") {
			t.Errorf("%s gives %v", text, err)
		}
	}
}
