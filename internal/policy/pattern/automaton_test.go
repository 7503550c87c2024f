package pattern

import (
	"math/rand/v2"
	"regexp"
	"strings"
	"testing"
)

// The standard library's regular expressions are the independent judge. Long globs span several words of a bitset.
func TestGlobsAgreeWithRegexp(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	pick := func(letters string, most int) string {
		text := make([]byte, random.IntN(most+1))
		for i := range text {
			text[i] = letters[random.IntN(len(letters))]
		}
		return string(text)
	}
	outcomes := map[bool]int{}
	for range 3000 {
		glob := pick("aab*", []int{6, 200}[random.IntN(2)])
		text := regexp.MustCompile(`\*`).ReplaceAllStringFunc(glob, func(string) string { return pick("ab", 2) })
		if at := random.IntN(2*len(text) + 1); at < len(text) {
			text = text[:at] + text[at+1:]
		}
		want := regexp.MustCompile("^" + strings.ReplaceAll(glob, "*", ".*") + "$").MatchString(text)
		outcomes[want]++

		r := newAutomaton([]piece{{text: readStars(glob)}}, false).start()
		r.word(r.state, text, r.all)
		if byAutomaton, byPieces := r.accepts(r.state), newGlob(readStars(glob)).match(text); byAutomaton != want || byPieces != want {
			t.Fatalf("%s on %s: the automaton says %t and the text glob %t, want %t", glob, text, byAutomaton, byPieces, want)
		}
	}
	if outcomes[true] < 300 || outcomes[false] < 300 {
		t.Errorf("the cases are one-sided: %v", outcomes)
	}
}
