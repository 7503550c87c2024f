package mask

import (
	"regexp"
	"slices"
	"strings"

	"pdp/internal/policy/shell"
)

const (
	operators = ";&|<>"
	quotes    = `"'`
	// valueEnds end a value that has no quotes of its own.
	valueEnds = " \t\r\n,(){}[]`\\" + quotes + operators
)

// hideNamed hides the value after a word, if that names a secret. It takes and returns how secret the next "value" is.
func (f *finder) hideNamed(start, end int, pair certainty) certainty {
	name := f.text[start:end]
	sure := max(secrecy(name), leadsToSecret(name))
	if isPairValue(name) {
		sure, pair = pair, never
	}
	if sure == never || endsIn(strings.TrimRight(f.text[max(0, start-6):start], ". "), "alias") {
		return pair
	}
	before := strings.TrimRight(f.text[max(0, start-32):start], " \t\\"+quotes)
	if field, ok := strings.CutSuffix(before, ":"); ok && endsIn(strings.TrimRight(field, ` \`+quotes), ".name") {
		return sure
	}
	if field, ok := strings.CutSuffix(before, "="); ok && (endsIn(field, ".name") || endsIn(field, ".key")) {
		pair = sure // <add key="Password" value="x"/>
	}
	value, sure := f.valueAfter(start, end, sure)
	if at(f.text, value) == '{' && oneOf(at(f.text, skip(f.text, value+1, " \n\\")), quotes) {
		return sure
	}
	if value < len(f.Uses) && !isSetting(f.text, start) && slices.Contains(f.Uses[end:value], shell.BeforeOperand) {
		sure = min(sure, ifRandom)
	}
	switch {
	case sure == never:
	case endsIn(name, "cookie"):
		f.hideCookies(start, end, value, sure)
	default:
		f.hideValue(start, end, value, sure)
	}
	return pair
}

// valueAfter finds where the value of the name from start to end begins, in the ways that languages join the two.
func (f *finder) valueAfter(start, end int, sure certainty) (int, certainty) {
	text, name, opener := f.text, f.text[start:end], at(f.text, start-1)
	closed := end
	if oneOf(opener, quotes) {
		closed = skip(text, end, `\]`+quotes)
	}
	sign := skip(text, closed, " \t")
	next := skip(text, sign+1, " \t>=")
	isQuoted := func(i int) bool { return oneOf(at(text, skip(text, i, `\`)), quotes) }
	if endsIn(name, ".auth") {
		if user := loginCall.FindString(text[end:min(len(text), end+128)]); user != "" {
			return end + len(user) - 1, always
		}
	}
	switch c := at(text, sign); {
	case c == '=' && at(text, sign+1) == '=', c == ':' && at(text, sign+1) == ':': // token == x, Token::new
	case c == '=' && sign == end && at(text, end+1) != '>': // TOKEN=x
		return end + 1, sure
	case (c == '=' || c == ':') && (isQuoted(next) || schemeLength(text[next:]) > 0), c == ':' && closed > end:
		return next, sure // token = "x", "token": x
	case (c == '=' || c == ':' && next > sign+1) && startsEntry(text, start): // token: x
		return next, sure
	case c == ':' && next == sign+1 && oneOf(opener, quotes), c == '>' && opener == '<' && sign == end:
		return sign + 1, sure // "token:x", <token>x
	case c == ':' && endsIn(name, "cookie"), name[0] == '-' && c == ',' && closed > end: // "--token", "x"
		return next, sure
	case c == ',' && closed > end && isQuoted(next) && isFirstArgument(text, start) && name == strings.ToUpper(name):
		return next, sure // setenv("TOKEN", "x")
	case sign == closed, c == '-' && leadsToSecret(name) == never:
	case name[0] == '-', isSetting(text, start), isDirective(text, start, end): // --token x
		return sign, sure
	case isAny(name, "identified", "ConvertTo-SecureString"):
		sign += len(withPlugin.FindString(text[sign:min(len(text), sign+64)]))
		if word, by := nextWord(text, sign); word == sign {
			sign = skip(text, by, " ")
		}
		fallthrough
	case name == "PASSWORD" || name == "password" && !strings.Contains(text[max(0, start-12):start], "grep"):
		if isQuoted(sign) {
			return sign, sure
		}
	default:
		return sign, ifRandom
	}
	return end, never
}

var (
	// loginCall is what stands between the name and the password in auth=("me", "x").
	loginCall = regexp.MustCompile(`^(?: ?= ?)?\(\\?["'][^"'\n]*["'], ?[\\"']`)
	// withPlugin is the middle of IDENTIFIED WITH plugin BY 'x'.
	withPlugin = regexp.MustCompile(`^(?i:with) \w+ `)
	// netrcEntry is what comes before the word "password" in a .netrc, where _ stands for blanks.
	netrcEntry = regexp.MustCompile(strings.ReplaceAll(
		`(?:machine_\S+|default_login_\S+)(?:_(?:login|account)_\S+)*_$`, "_", `(?:\s|\\[nt])+`))
	// appendsToNetrc is what comes after it, where a script writes that file line by line.
	appendsToNetrc = regexp.MustCompile(`^ [^\s"']+["']? *>> *\S*netrc`)
)

func isFirstArgument(text string, start int) bool {
	return strings.HasSuffix(strings.TrimRight(text[max(0, start-3):start], `\`+quotes), "(")
}

// isDirective reports whether only a blank is needed between a name and its value, as in a Dockerfile or a .netrc.
func isDirective(text string, start, end int) bool {
	const near = 256
	before, after := text[max(0, start-near):start], text[end:min(len(text), end+near)]
	switch name := text[start:end]; {
	case !oneOf(at(text, end), " \t"):
		return false
	case isAny(name, "requirepass", "masterauth"):
		return startsEntry(text, start)
	case name == "password":
		return appendsToNetrc.MatchString(after) ||
			(strings.Contains(before, "machine") || strings.Contains(before, "login")) && netrcEntry.MatchString(before)
	}
	return follows(text, start, "ENV", "env:set", "setx", "setenv", "set -x", "set -gx")
}

// startsEntry reports whether a name opens a line, a string or an entry of a map.
// In mid-line, "token: a" may be two operands.
func startsEntry(text string, start int) bool {
	before := text[max(0, start-128):start]
	for c := at(before, len(before)-1); c == '.' || inWord(c) && c != '-'; c = at(before, len(before)-1) {
		before = before[:len(before)-1]
	}
	if strings.HasSuffix(text[:start], `\n`) || before != "" && oneOf(before[len(before)-1], quotes) {
		return true
	}
	before = strings.TrimRight(before, " \t-<>#+")
	return before == "" || oneOf(before[len(before)-1], "\n{,") && !strings.HasSuffix(before, "\\\n")
}

func (f *finder) hideValue(nameStart, nameEnd, from int, sure certainty) {
	text, name := f.text, f.text[nameStart:nameEnd]
	if strings.HasPrefix(text[from:], `'"'"'`) {
		from += len(`'"'"`)
	}
	start, ends := from, valueEnds
	if quote := skip(text, from, `\`); oneOf(at(text, quote), quotes) {
		start, ends = quote+1, text[from:quote+1]+"\r\n"
	} else if at(text, from) == '{' && at(text, from+1) != '{' {
		start, ends = from+1, "}\r\n"
	}
	start += schemeLength(text[start:])
	end := start
	for end < len(text) && !oneOf(text[end], ends) {
		end++
	}
	value := text[start:end]
	if ends != valueEnds {
		value = value[:harmlessLength(value, " \t"+operators)]
	} else if at(text, end) == '(' && !strings.HasSuffix(value, "$") {
		value = "" // A function is called.
	} else if slash := strings.IndexByte(value, '/'); slash > 0 && !looksRandom(value) {
		value = value[:slash]
	}
	if at(text, start+len(value)) == '(' {
		value = strings.TrimSuffix(value, "$")
	}
	value = strings.TrimRight(value, `\`) // It may escape what follows.
	// Without a parse, a plain word after a blank may be the program, as in "X=--token reboot".
	mayBeProgram := f.Partial && from > nameEnd && text[from-1] == ' ' && readsAsCommand(value) &&
		(name[0] == '-' || !startsEntry(text, nameStart))
	mayBeRun := at(text, nameStart-1) != '$' && f.mayRun(name, value) // No shell assigns with $name = "x".
	if sure.accepts(name, value) && !mayBeRun && !mayBeProgram && f.use(nameStart) <= shell.Target {
		f.cover(start, start+len(value), shell.Quoting)
		f.read = start + len(value)
	}
	if end-start > 64 {
		f.read = end
	}
}

// hideCookies hides the values in "a=1; b=2", which follows the header from start to end.
func (f *finder) hideCookies(start, end, i int, sure certainty) {
	i = skip(f.text, i, `\`+quotes)
	// A cookie with no name is all value, which may end in padding. After a flag it may be a file.
	if key := keyEnd(f.text, i); at(f.text, key) != '=' && f.text[start] != '-' {
		f.hideValue(start, end, i, sure)
	} else if c := at(f.text, key+1); c == 0 || oneOf(c, "=;\n"+quotes) {
		f.hideValue(start, end, i, ifRandom)
	}
	for ; ; i = skip(f.text, i+1, " ") {
		name := i
		if i = keyEnd(f.text, i); at(f.text, i) == '=' {
			f.hideValue(name, i, i+1, always)
		} else {
			f.read = max(f.read, i-1)
		}
		if i = max(i, f.read); at(f.text, i) != ';' || at(f.text, i+1) == ';' {
			return
		}
	}
}

// hideEntries hides the values of the YAML or JSON map that the word from start to end names.
func (f *finder) hideEntries(start, end int) {
	const quoting = `\"'`
	text, before := f.text, f.text[max(0, start-64):start]
	indent := len(before) - strings.LastIndexByte(before, '\n')
	for i := skip(text, end, quoting) + 1; ; i = f.read {
		gap := skip(text, i, " "+quoting)
		name := skip(text, gap+1, " "+quoting)
		end := keyEnd(text, name)
		colon := skip(text, end, quoting)
		if c := at(text, gap); at(text, colon) != ':' || !oneOf(c, "{,") && (c != '\n' || name-gap <= indent) {
			return
		}
		f.read = skip(text, colon+1, " ")
		f.hideValue(name, end, f.read, always)
	}
}

func keyEnd(text string, i int) int {
	for inWord(at(text, i)) || at(text, i) == '.' {
		i++
	}
	return i
}

// isSetting reports whether a name is the key in "npm config set key value".
func isSetting(text string, start int) bool {
	return follows(text, start, "config set", "configure set")
}

// follows reports whether one of some phrases stands before the word that a name is in.
func follows(text string, start int, phrases ...string) bool {
	before := text[max(0, start-96):start]
	before = before[:max(0, strings.LastIndexByte(before, ' '))]
	return slices.ContainsFunc(phrases, func(phrase string) bool {
		rest, found := strings.CutSuffix(before, phrase)
		return found && !inWord(at(rest, len(rest)-1))
	})
}

// schemeLength measures the "Bearer " before a credential.
func schemeLength(value string) int {
	if scheme, _, ok := strings.Cut(value[:min(len(value), 12)], " "); ok &&
		isAny(scheme, "bearer", "basic", "token", "digest", "negotiate", "apikey", "bot", "ssws") {
		return len(scheme) + 1
	}
	return 0
}

// harmlessLength says how much of a value can be hidden although a shell might get it:
// up to a substitution, a new line, or one of the separators with what reads as a command after it.
func harmlessLength(value, separators string) int {
	end := len(value)
	for _, mark := range [...]string{"`", "$(", "\n", "\r"} {
		if i := strings.Index(value[:end], mark); i >= 0 {
			end = i
		}
	}
	first := strings.IndexAny(value[:end], separators)
	if first < 0 {
		return end
	}
	endsWord := func(r rune) bool { return strings.ContainsRune(operators+" \t", r) }
	for word := range strings.FieldsFuncSeq(value[first:], endsWord) {
		if end < len(value) || strings.ContainsAny(word, `/.$({\`+quotes) || readsAsCommand(word) {
			return first
		}
	}
	return end
}

// readsAsCommand tells "reboot" and "python3" from the "w0rd" of a password.
func readsAsCommand(word string) bool {
	word = strings.TrimRight(word, "0123456789")
	return len(word) > 1 && strings.Trim(word, "abcdefghijklmnopqrstuvwxyz-_./ ") == ""
}
