package mask

import "strings"

// namedSecret hides the value that follows a name such as DB_PASSWORD or --token.
func (s *scanner) namedSecret(start, end int, sure certainty) {
	text := s.text
	name := text[start:end]
	afterName := skipQuotes(text, end)
	if afterName > end && at(text, afterName) == ']' { // environ['TOKEN']
		afterName++
	}
	sign := blank.skip(text, afterName)
	if sure == unlessName && strings.IndexByte("?&;", at(text, start-1)) >= 0 { // The sig of a URL.
		sure = always
	}
	switch {
	case at(text, sign) == '=':
		s.assignedSecret(start, end, sign, sure)
	case at(text, sign) == ':' && (sign == afterName || afterName > end):
		s.labelledSecret(start, end, sign, sure)
	case at(text, start-1) == '<' && at(text, end) == '>':
		s.elementSecret(start, end, sure)
	case name[0] == '-':
		if value := s.nextArgument(end); sure != always || !s.literalSecret(value) {
			s.secretAfter(start, end, value, sure)
		}
	case strings.EqualFold(name, "password") && (s.sql || name == "PASSWORD") && sign > afterName:
		s.sqlSecret(start, end, sure)
	default:
		s.pairName(start, sure)
		s.secretAt(s.nextArgument(end), ifRandom)
	}
}

func (s *scanner) assignedSecret(start, end, sign int, sure certainty) {
	text := s.text
	value := sign + 1
	if at(text, value) == '>' { // PHP and Ruby, or else a redirection.
		if value = blank.skip(text, value+1); sign == end || !s.opensEntry(start) || skipQuotes(text, value) == value {
			return
		}
		s.targetEnd = 0
	}
	if sign > end && blank.has(text[sign-1]) {
		// Only now may a blank follow: in "PASSWORD= reboot" it leads to the command.
		value = blank.skip(text, value)
	}
	if at(text, value) == '=' {
		return
	}
	// PowerShell runs the bare word in "$token = Stop-Computer".
	if s.aliasing || at(text, start-1) == '$' && !quote.has(at(text, value)) {
		sure = min(sure, ifRandom)
	}
	name := text[start:end]
	if sure == always && quote.has(at(text, value)) && !s.variables.isUsed(name) && s.literalSecret(value) {
		return
	}
	if at(text, value) == '{' && isOneOf(name, "pwd", "password") { // ODBC
		value++
	}
	if secret := s.valueAt(value, sure); secret.start < secret.end && !s.variables.mayRun(name) {
		s.hide(secret.start, secret.end)
	}
}

// labelledSecret reads "name: value".
func (s *scanner) labelledSecret(start, end, colon int, sure certainty) {
	text := s.text
	value := blank.skip(text, colon+1)
	switch token := s.skipScheme(text[start:end], value); {
	case at(text, value) == '{':
		s.pair = pair{sure: sure, depth: s.depth + 1, end: value}
	case value == colon+1 && colon == end && !quote.has(at(text, start-1)): // An image tag or an ARN, as a rule.
		s.secretAt(value, ifRandom)
	case token > value && s.followsScheme(start, colon, value, token):
		s.secretAt(token, sure)
	case s.opensEntry(start) || opensQuote(text, start, colon+1):
		if at(text, value) == '[' && quote.has(at(text, value+1)) {
			value++
			token = s.skipScheme(text[start:end], value)
		}
		s.secretAfter(start, colon+1, token, sure)
	default:
		s.secretAt(token, min(sure, unlessName))
	}
}

// followsScheme reports whether the scheme, and so not the token, would be the command if any were.
func (s *scanner) followsScheme(start, colon, scheme, token int) bool {
	if word := skipQuotes(s.text, scheme); word > scheme {
		return s.quotedTogether(word, token)
	}
	return scheme > colon+1 && (!s.launching || opensQuote(s.text, start, colon+1))
}

// elementSecret reads <password>x</password>. To a shell x would be a file to write,
// so it must stand in quotes, or before what makes the line invalid.
func (s *scanner) elementSecret(start, end int, sure certainty) {
	text := s.text
	value := span{end + 1, s.inertEnd(end+1, "")}
	rest, closed := strings.CutPrefix(text[value.end:], "</"+text[start:end]+">")
	if !closed || !sure.accepts(text[value.start:value.end]) {
		return
	}
	rest = rest[blank.skip(rest, 0):]
	if rest == "" || newline.has(rest[0]) || rest[0] == '<' && wordPart.has(at(rest, 1)) || strings.HasPrefix(rest, "</") ||
		s.unpairedQuotes != 0 && !strings.Contains(text[value.start:value.end], "/") {
		s.hide(value.start, value.end)
	}
}

// skipScheme passes over the Bearer of an Authorization header.
func (s *scanner) skipScheme(name string, value int) int {
	if !hasSuffixFold(name, "authorization") {
		return value
	}
	start := skipQuotes(s.text, value)
	end := wordPart.skip(s.text, start)
	if isScheme(s.text[start:end]) && blank.has(at(s.text, end)) {
		return blank.skip(s.text, end)
	}
	return value
}

func isScheme(word string) bool {
	for _, scheme := range [...]string{"Bearer", "Basic", "Token", "ApiKey", "Negotiate", "NTLM", "Digest", "Bot", "Splunk", "SSWS", "GenieKey", "SharedKey", "SharedAccessSignature", "AWS4-HMAC-SHA256"} {
		if strings.EqualFold(word, scheme) {
			return true
		}
	}
	return false
}

// optionSecret hides the value of an option such as mysql's -p.
func (s *scanner) optionSecret(start, end int) {
	text, option := s.text, s.option
	if !startsArgument(text, start) {
		return
	}
	word := text[start:end]
	sure := always
	if s.launching && (s.programDoubtful || s.unpairedQuotes != 0 && at(text, start-1) != at(text, end)) {
		sure = unlessName
	}
	short := option.shortLength(word)
	var value int
	switch {
	case word == option.long && at(text, end) == '=':
		value = end + 1
	case word == option.long, short == len(word) && !option.attached && s.nextArgument(end) < len(text):
		value = s.nextArgument(end)
		// Unlike a launcher's options, these belong to a known program.
		if !s.standsAlone(start, end, value) {
			sure = unlessName
		}
	case short > 0:
		value = start + short
	default:
		return
	}
	if option.withUser {
		colon := (wordPart | dot | base64Sign).skip(text, variableEnd(text, skipQuotes(text, value)))
		if at(text, colon) == '@' {
			colon = (wordPart | dot).skip(text, colon+1)
		}
		if at(text, colon) != ':' {
			return
		}
		value = colon + 1
	}
	if sure != always || !s.literalSecret(value) {
		s.secretAt(value, sure)
	}
	if !option.withUser && !option.attached {
		s.option = passwordOption{} // A second -p is that of the command that sshpass runs.
	}
}

// bearerSecret leaves prose that speaks of a "bearer token".
func (s *scanner) bearerSecret(start, end int) {
	value := blank.skip(s.text, end)
	if value == end {
		return
	}
	if token := s.text[value:(wordPart|dot).skip(s.text, value)]; digit.count(token) > 0 || looksRandom(token) {
		s.secretAfter(start, end, value, always)
	}
}

// sqlSecret hides the string after PASSWORD or IDENTIFIED BY.
func (s *scanner) sqlSecret(start, end int, sure certainty) {
	if value := blank.skip(s.text, end); value > end && skipQuotes(s.text, value) > value {
		s.secretAfter(start, end, value, sure)
	}
}

// secureStringSecret hides the text that PowerShell's ConvertTo-SecureString is given.
func (s *scanner) secureStringSecret(start, end int) {
	text := s.text
	value := blank.skip(text, end)
	for at(text, value) == '-' {
		option := text[value:wordPart.skip(text, value)]
		if !isOneOf(option, "-String", "-AsPlainText", "-Force") {
			return
		}
		value = blank.skip(text, value+len(option))
	}
	switch {
	case value == end:
	case at(text, start-1) == '(', at(text, start-1) == '=' && at(text, wordPart.skipBack(text, start-1)-1) == '$':
		s.secretAt(value, always)
	default:
		s.secretAfter(start, end, value, always)
	}
}
