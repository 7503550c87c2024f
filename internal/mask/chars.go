package mask

import "strings"

// A class is a set of kinds of byte.
type class uint16

const (
	lower class = 1 << iota
	upper
	digit
	underscore
	dash
	dot
	base64Sign
	// symbol is the rest of the punctuation that cannot start or end a command.
	symbol
	blank
	newline
	quote
	backslash
	operator

	alphanumeric = lower | upper | digit
	wordPart     = alphanumeric | underscore | dash
	inert        = wordPart | dot | base64Sign | symbol
)

const lowerCaseBit = 0x20

// classes is never written after this.
var classes = func() (table [256]class) {
	for kind, members := range map[class]string{
		lower: "abcdefghijklmnopqrstuvwxyz", upper: "ABCDEFGHIJKLMNOPQRSTUVWXYZ", digit: "0123456789",
		underscore: "_", dash: "-", dot: ".", base64Sign: "+/", symbol: "!#%*:=?@^~",
		blank: " \t", newline: "\r\n", quote: `'"`, backslash: `\`, operator: ";&|",
	} {
		for _, member := range []byte(members) {
			table[member] = kind
		}
	}
	return table
}()

// at returns s[i], or zero outside s.
func at(s string, i int) byte {
	if i < 0 || i >= len(s) {
		return 0
	}
	return s[i]
}

func (c class) has(b byte) bool { return classes[b]&c != 0 }

// skip returns the end of the run of this class that starts at i.
func (c class) skip(s string, i int) int {
	for i < len(s) && c.has(s[i]) {
		i++
	}
	return i
}

// skipBack returns the start of the run of this class that ends at i.
func (c class) skipBack(s string, i int) int {
	for i > 0 && c.has(s[i-1]) {
		i--
	}
	return i
}

func (c class) count(s string) (n int) {
	for i := range len(s) {
		if c.has(s[i]) {
			n++
		}
	}
	return n
}

// skipQuotes passes over quotes, however deeply they are escaped.
func skipQuotes(s string, i int) int {
	for {
		next := backslash.skip(s, i)
		if !quote.has(at(s, next)) {
			return i
		}
		i = next + 1
	}
}

// hasSuffixFold needs a suffix that is not empty. The first byte settles most calls.
func hasSuffixFold(s, suffix string) bool {
	start := len(s) - len(suffix)
	return start >= 0 && s[start]|lowerCaseBit == suffix[0]|lowerCaseBit && strings.EqualFold(s[start:], suffix)
}

func isOneOf(word string, choices ...string) bool {
	for _, choice := range choices {
		if len(word) == len(choice) && strings.EqualFold(word, choice) {
			return true
		}
	}
	return false
}
