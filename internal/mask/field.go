package mask

import (
	"strconv"
	"strings"
)

// fieldSecrecy knows the names that in a command would mostly be those of files.
func fieldSecrecy(name string) certainty {
	if isOneOf(name, "credential", "credentials") {
		return always
	}
	return secrecy(name)
}

// listSecrecy judges a plural. A list of "secrets" names them, as a rule.
func listSecrecy(name string) certainty {
	if hasSuffixFold(name, "secrets") {
		return unlessName
	}
	return secrecyByEnding(strings.TrimSuffix(name, "s"))
}

// fieldSecret returns the part to hide of a JSON field's value. No shell splits a field
// at its blanks, but a tool may paste it into a command, so what reads as one stays.
func fieldSecret(name, value string, sure certainty) span {
	if sure == never || strings.HasPrefix(value, "-----") || isReference(value) {
		return span{}
	}
	start := 0
	if scheme, _, ok := strings.Cut(value, " "); ok && isScheme(scheme) {
		start = len(scheme) + 1
	}
	end := len(value)
	if i := strings.IndexAny(value[start:], "`\r\n"); i >= 0 {
		end = start + i
	}
	if i := strings.Index(value[start:end], "$("); i >= 0 {
		end = start + i
	}
	if i := strings.IndexAny(value[start:end], fieldOperators); i >= 0 && (end < len(value) || readsAsCommands(value[start+i:])) {
		end = start + i
	}
	secret := value[start:end]
	isPath := withoutPath(secret) == "" && !hasSuffixFold(name, "password") && !hasSuffixFold(name, "passwords")
	if isPath || !sure.accepts(secret) || sure != always && inert.count(secret) < len(secret) {
		return span{}
	}
	return span{start, end}
}

const fieldOperators = ";&|<>"

// readsAsCommands tells ";reboot" and "&rm x" from the "&w0rd;1" of a password.
func readsAsCommands(tail string) bool {
	for word := range strings.FieldsFuncSeq(tail, func(r rune) bool { return strings.ContainsRune(fieldOperators, r) }) {
		if strings.ContainsAny(word, " \t/.$({'\"\\") || len(word) > 1 && (lower|dash|underscore).count(word) == len(word) {
			return true
		}
	}
	return false
}

// isReference knows $TOKEN and ${TOKEN}.
func isReference(value string) bool {
	name, ok := strings.CutPrefix(value, "$")
	return ok && (at(name, 0) == '{' || (upper|underscore|digit).count(name) == len(name))
}

// distinctName keeps two masked names of one object apart, as strict readers demand.
func distinctName(masked string, offset int) string {
	return masked + "#" + strconv.Itoa(offset)
}
