package mask_test

import (
	"os"
	"strconv"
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
		if line[0] != '{' {
			line = `{"command":` + strconv.Quote(strings.ReplaceAll(line, "¶", "\n")) + `}`
		}
		want := strings.NewReplacer("§", "***", "¤", "***").Replace(line)
		for _, password := range []string{"Zq7hunter2", random(32)} {
			text := strings.NewReplacer("§", password, "¤", random(32)).Replace(line)
			if got := string(masker.JSON(jsontext.Value(text))); got != want {
				t.Errorf("%s became %s", line, got)
				break
			}
		}
	}
}
