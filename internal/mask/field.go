package mask

import (
	"strconv"
	"strings"
)

// fieldSecret returns the part to hide of a JSON field's value. No shell splits a
// field at its blanks, but a tool may paste it into a command, so operators stay.
func fieldSecret(value string, sure certainty) span {
	if sure == never || strings.HasPrefix(value, "-----") || isReference(value) {
		return span{}
	}
	start := 0
	if scheme, _, ok := strings.Cut(value, " "); ok && isScheme(scheme) {
		start = len(scheme) + 1
	}
	end := len(value)
	if i := strings.IndexAny(value[start:], ";&|<>`\r\n"); i >= 0 {
		end = start + i
	}
	if i := strings.Index(value[start:end], "$("); i >= 0 {
		end = start + i
	}
	secret := value[start:end]
	isPath := withoutPath(secret) == ""
	if isPath || !sure.accepts(secret) || sure != always && inert.count(secret) < len(secret) {
		return span{}
	}
	return span{start, end}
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
