package mask

import (
	"regexp"
	"slices"
	"strings"
)

// A certainty says how surely a place holds a secret, and so how much its value must look like one.
type certainty int

const (
	never certainty = iota
	// ifRandom suits places that mostly hold something else, such as --key.
	ifRandom
	always
)

// accepts reports whether a value is a secret, and not a path, a switch or a reference to one.
func (c certainty) accepts(name, value string) bool {
	switch {
	case c == never || value == "" || strings.HasPrefix(value, "{{") || strings.HasPrefix(value, "-----"):
		return false
	case variableReference.MatchString(value):
		return false
	case looksRandom(value):
		return true
	case value[0] == '/' || strings.HasPrefix(value, "./") || strings.HasPrefix(value, "~/"):
		return c == always && endsIn(name, "password")
	}
	return c == always && !slices.Contains([]string{"true", "false", "null", "None", "-"}, value)
}

var variableReference = regexp.MustCompile(`^\$[A-Z0-9_{}]+$`)

// looksRandom tells a generated key from a name or a path.
func looksRandom(value string) bool {
	kind := func(c byte) byte { return c >> 5 } // Digits, capitals and small letters differ in these bits.
	changes := 0
	for i := 1; i < len(value); i++ {
		if a, b := value[i-1], value[i]; kind(a) != kind(b) && a >= '0' && b >= '0' && a != '_' && b != '_' {
			changes++
		}
	}
	return len(value) >= 16 && changes*4 >= len(value)
}

// endings go by how a name ends, so that secretName, --password-file and max_tokens do not count.
// The first that fits decides.
var endings = byLastLetter([]ending{
	{never, "-no-password -with-password -ask-password -prompt-password -reset-password -generate-password " +
		"-show-password -ask-pass -ask-become-pass -ask-vault-pass proxy-pass -no-token -with-token " +
		"-show-token -expose-token -use-token next-token page-token starting-token continuation-token " +
		"idempotency-token cancellation-token public-key partition-key row-key idempotency-key"},
	{ifRandom, "existing-secret pull-secret tls-secret from-secret"},
	{always, "password passwd pwd passphrase passcode token authorization secret amz-signature goog-signature " +
		"access-signature sshpass storepass keypass .pass .pw .sig api-key access-key account-key " +
		"secret-key master-key subscription-key encryption-key storage-key functions-key cookie requirepass " +
		"masterauth client-key-data auth-key signing-key application-key rediscli-auth .psk .otp"},
	{ifRandom, "key credential .auth .pat"},
})

type ending struct {
	sure certainty
	text string
}

// byLastLetter files endings by their last letter in either case, since every word of every call is looked up.
func byLastLetter(groups []ending) (index [32][]ending) {
	for _, group := range groups {
		for text := range strings.FieldsSeq(group.text) {
			last := text[len(text)-1] % 32
			index[last] = append(index[last], ending{group.sure, text})
		}
	}
	return index
}

// qualifiers only tell secrets apart, as in DB_PASSWORD_PROD.
var qualifiers = byLastLetter([]ending{{text: ".prod .production .prd .live .staging .stage .stg .dev .test .qa .uat " +
	".local .old .new .current .primary .secondary .replica .admin .root .ro " +
	".rw .eu .us .base .b .value .string .text .plain .raw .confirm " +
	".confirmation"}})

// secrecy judges the name of a variable, flag or field.
func secrecy(name string) certainty {
	if name == "--secret" {
		return ifRandom
	}
	for range 3 {
		for c := at(name, len(name)-1); inWord(c) && !isLetter(c); c = at(name, len(name)-1) {
			name = name[:len(name)-1]
		}
		if len(name) < len("pw") || name == "-pw" {
			break
		}
		last := name[len(name)-1] % 32
		if i := slices.IndexFunc(endings[last], func(e ending) bool { return endsIn(name, e.text) }); i >= 0 {
			return endings[last][i].sure
		}
		i := slices.IndexFunc(qualifiers[last], func(e ending) bool { return endsIn(name, e.text) })
		if i < 0 {
			break
		}
		name = name[:len(name)-len(qualifiers[last][i].text)+1]
	}
	return never
}

// endsIn ignores case. In the ending, an inner dash is any joiner or none, a leading dash starts
// a long flag, and a leading dot starts a part of the name, as in DB_PASS and dbPass but not bypass.
func endsIn(name, ending string) bool {
	i := len(name) - 1
	for e := len(ending) - 1; e >= 0; e-- {
		switch c := at(name, i); {
		case ending[e] == '.':
			return !isLetter(c) || c >= 'a' && name[i+1] < 'a'
		case ending[e] == '-' && e == 0:
			return name[:i+1] == "--"
		case ending[e] == '-' && c != '-' && c != '_':
		case ending[e] == '-' || c|' ' == ending[e]:
			i--
		default:
			return false
		}
	}
	return true
}

func isAny(word string, names ...string) bool {
	same := func(name string) bool { return len(name) == len(word) && strings.EqualFold(name, word) }
	return slices.ContainsFunc(names, same)
}

// leadsToSecret judges words that a secret follows after a blank.
func leadsToSecret(word string) certainty {
	switch {
	case isAny(word, "identified", "ConvertTo-SecureString"):
		return always
	case isAny(word, "bearer"):
		return ifRandom
	}
	return never
}

// isPairName and isPairValue know the fields of {name: DB_PASSWORD, value: x}.
func isPairName(field string) bool { return isAny(field, "name", "key", "ParameterKey") }

func isPairValue(field string) bool { return isAny(field, "value", "defaultValue", "ParameterValue") }
