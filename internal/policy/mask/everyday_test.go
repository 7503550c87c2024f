package mask_test

import (
	"os"
	"strings"
	"testing"

	"github.com/go-json-experiment/json/jsontext"
)

func TestEverydaySecretsAreHidden(t *testing.T) {
	file, err := os.ReadFile("testdata/everyday.txt")
	if err != nil {
		t.Fatal(err)
	}
	for line := range strings.SplitSeq(string(file), "\n") {
		if line == "" || line[0] == '#' {
			continue
		}
		line = strings.ReplaceAll(line, "¶", "\n")
		want := strings.NewReplacer("§", "***", "¤", "***").Replace(line)
		for _, password := range []string{"Zq7hunter2", random(32)} {
			text := strings.NewReplacer("§", password, "¤", random(32)).Replace(line)
			got := masker.Text(text)
			if line[0] == '{' {
				got = string(masker.JSON(jsontext.Value(text)))
			}
			if got != want {
				t.Errorf("%q became %q", line, got)
				break
			}
		}
	}
}
