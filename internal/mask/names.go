package mask

import "strings"

// A certainty says how surely a place holds a secret, and so how much its value must look like one.
type certainty int

const (
	never certainty = iota
	// ifRandom suits places that mostly hold something else, such as --key.
	ifRandom
	// unlessName suits places that may hold the name of a secret or of a program.
	unlessName
	always
)

// secrecy judges the name of a variable, option or field.
func secrecy(name string) certainty {
	if sure := secrecyByEnding(name); sure != never {
		return sure
	}
	return secrecyOfStem(name)
}

// secrecyOfStem passes over endings that only tell secrets apart, as in DB_PASSWORD_PROD and PASSWORD1.
func secrecyOfStem(name string) certainty {
	for range 3 {
		stem := withoutQualifier(name)
		if len(stem) == len(name) {
			break
		}
		if sure := secrecyByEnding(stem); sure != never {
			return sure
		}
		name = stem
	}
	return never
}

func withoutQualifier(name string) string {
	start := digit.skipBack(name, len(name))
	if start == len(name) {
		if start = lower.skipBack(name, start); start == len(name) {
			start = upper.skipBack(name, start)
		} else if upper.has(at(name, start-1)) {
			start--
		}
		if start < len("pw") || !isQualifier(name[start:]) {
			return name
		}
	}
	return name[:(underscore|dash).skipBack(name, start)]
}

func isQualifier(letters string) bool {
	var small [len("confirmation")]byte
	if len(letters) > len(small) {
		return false
	}
	for i := range len(letters) {
		small[i] = letters[i] | lowerCaseBit
	}
	switch string(small[:len(letters)]) {
	case "prod", "production", "prd", "live", "staging", "stage", "stg", "dev", "test", "qa", "uat", "local",
		"old", "new", "current", "primary", "secondary", "replica", "admin", "root", "ro", "rw", "eu", "us",
		"base", "b", "value", "string", "text", "plain", "raw", "confirm", "confirmation":
		return true
	}
	return false
}

// secrecyByEnding goes by how a name ends, so that secretName, --password-file and max_tokens do not count.
func secrecyByEnding(name string) certainty {
	if len(name) < len("pw") {
		return never
	}
	switch last := [2]byte{name[len(name)-2] | lowerCaseBit, name[len(name)-1] | lowerCaseBit}; string(last[:]) {
	case "rd", "wd":
		if stem, ok := cutEnding(name, "password", "passwd", "pwd"); ok && !isSwitch(stem) {
			return always
		}
	case "se", "de", "re":
		if stem, ok := cutEnding(name, "passphrase", "passcode", "amz-signature", "goog-signature", "accesssignature"); ok && !isSwitch(stem) {
			return always
		}
	case "ig":
		if strings.EqualFold(name, "sig") {
			return unlessName
		}
	case "th":
		if endsWithPart(name, "auth") {
			return ifRandom
		}
	case "al":
		if hasSuffixFold(name, "credential") {
			return ifRandom
		}
	case "en", "on":
		if stem, ok := cutEnding(name, "token", "authorization"); ok && !isSwitch(stem) && !isCursor(stem) {
			return always
		}
	case "ss":
		stem, _ := cutEnding(name, "pass")
		if endsWithPart(name, "pass") && !isSwitch(stem) && !hasSuffixFold(stem, "proxy") ||
			name == "SSHPASS" || name == "-storepass" || name == "-keypass" {
			return always
		}
	case "et", "at":
		if stem, ok := cutEnding(name, "secret"); ok {
			if _, names := cutEnding(stem, "existing", "pull", "tls", "from"); names || stem == "" && name[0] == '-' {
				return ifRandom
			}
			return always
		}
		if endsWithPart(name, "pat") {
			return ifRandom
		}
	case "pw":
		if endsWithPart(name, "pw") && (name[0] != '-' || len(name) > len("-pw")) {
			return always
		}
	case "ey":
		if stem, ok := cutEnding(name, "key"); ok {
			if _, ok := cutEnding(stem, "api", "access", "account", "secret", "master", "subscription", "encryption", "storage", "functions"); ok {
				return always
			}
			if _, ok := cutEnding(stem, "public", "partition", "row", "idempotency"); !ok {
				return ifRandom
			}
		}
	}
	return never
}

// isSwitch knows options such as --no-password, which take no value.
func isSwitch(stem string) bool {
	switch strings.TrimLeft(stem, "-") {
	case "no", "with", "without", "ask", "ask-become", "ask-vault", "show", "use", "prompt", "reset", "generate", "expose":
		return strings.HasPrefix(stem, "-")
	}
	return false
}

func isCursor(stem string) bool {
	_, ok := cutEnding(stem, "next", "page", "starting", "continuation", "idempotency", "cancellation")
	return ok
}

// cutEnding removes the first ending that fits, in any case, and the joiner before it.
func cutEnding(name string, endings ...string) (stem string, found bool) {
	for _, ending := range endings {
		if hasSuffixFold(name, ending) {
			return name[:(underscore|dash).skipBack(name, len(name)-len(ending))], true
		}
	}
	return name, false
}

// endsWithPart tells DB_PASS and dbPass from bypass and GIT_ASKPASS.
func endsWithPart(name, part string) bool {
	if !hasSuffixFold(name, part) {
		return false
	}
	start := len(name) - len(part)
	before := at(name, start-1)
	return !alphanumeric.has(before) || lower.has(before) && upper.has(name[start])
}

// mayBeQualified reports whether a word is an option of several parts, or is given a value.
func mayBeQualified(text string, start, end int) bool {
	if text[start] == '-' {
		return lower.skipBack(text, end) > start+len("--")
	}
	next := at(text, end)
	return next == '=' || next == ':' || next == '>' || (quote | backslash).has(next) || at(text, end+1) == '='
}
