package mask_test

import (
	"strings"
	"testing"

	"github.com/go-json-experiment/json/jsontext"

	"pdp/internal/policy/mask"
)

func TestEchoes(t *testing.T) {
	// Matching that is not linear would need hours for the long ones.
	long := strings.Repeat("a", 1<<20)
	for _, c := range []struct{ input, text, want string }{
		{`{"passwords":["abcd","abcdef","ab","abcd"]}`, "ab abcde abcdef abc", "ab ***e *** abc"},
		{`"mysql -p'p@ss w0rd&x'"`, "--password=p@ss w0rd&x", "--password=***"},
		{`{"password":"` + long + `"}`, "got " + long + ".", "got ***."},
		{`{"password":"` + long + `b","token":"abcd"}`, long + long + " abcd", "****** ***"},
	} {
		secrets := mask.Secrets{Masker: masker}
		secrets.JSON(jsontext.Value(c.input))
		if got := secrets.Echoes(c.text); got != c.want {
			t.Errorf("after %.50s, Echoes(%.50q) = %.50q, want %q", c.input, c.text, got, c.want)
		}
		if got := secrets.EchoesInJSON(jsontext.Value(`"` + c.text + `"`)); string(got) != `"`+c.want+`"` {
			t.Errorf("after %.50s, EchoesInJSON(%.50q) = %.50s, want %q", c.input, c.text, got, c.want)
		}
	}
}
