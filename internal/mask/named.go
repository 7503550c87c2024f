package mask

import "strings"

// namedSecret hides the value that follows a name such as DB_PASSWORD or --token.
func (s *scanner) namedSecret(start, end int, sure certainty) {
	text := s.text
	name := text[start:end]
	afterName := skipQuotes(text, end)
	sign := blank.skip(text, afterName)
	switch {
	case at(text, sign) == '=':
		s.assignedSecret(start, end, sign, sure)
	case at(text, afterName) == ':':
		value := blank.skip(text, afterName+1)
		if value > afterName+1 || afterName > end || quote.has(at(text, start-1)) {
			s.secretAfter(start, afterName+1, s.skipScheme(name, value), sure)
		} else { // An image tag or an ARN, as a rule.
			s.secretAt(value, ifRandom)
		}
	case name[0] == '-':
		s.secretAfter(start, end, s.nextArgument(end), sure)
	case strings.EqualFold(name, "password") && (s.sql || name == "PASSWORD") && sign > afterName:
		s.sqlSecret(start, end, sure)
	default:
		s.pairedSecret(end, sure)
		s.secretAt(s.nextArgument(end), ifRandom)
	}
}

func (s *scanner) assignedSecret(start, end, sign int, sure certainty) {
	text := s.text
	value := sign + 1
	if at(text, value) == '>' && sign > end { // PHP and Ruby
		value++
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
	if secret := s.valueAt(value, sure); secret.start < secret.end && !s.variables.mayRun(text[start:end]) {
		s.hide(secret.start, secret.end)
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

// pairedSecret reads the form {name: DB_PASSWORD, value: x}.
func (s *scanner) pairedSecret(nameEnd int, sure certainty) {
	if s.previous != "name" {
		return
	}
	text := s.text
	start := skipQuotes(text, nameEnd)
	if at(text, start) == ',' {
		start++
	}
	start = skipQuotes(text, (blank|newline).skip(text, start))
	if !strings.HasPrefix(text[start:], "value") {
		return
	}
	if colon := skipQuotes(text, start+len("value")); at(text, colon) == ':' {
		s.secretAfter(start, colon+1, blank.skip(text, colon+1), sure)
	}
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
	var value int
	switch {
	case word == option.long && at(text, end) == '=':
		value = end + 1
	case word == option.long, word == option.short && !option.attached && s.nextArgument(end) < len(text):
		value = s.nextArgument(end)
		// Unlike a launcher's options, these belong to a known program.
		if !s.standsAlone(start, end, value) {
			sure = unlessName
		}
	case option.short != "" && strings.HasPrefix(word, option.short):
		value = start + len(option.short)
	default:
		return
	}
	if option.withUser {
		colon := (wordPart | dot | base64Sign).skip(text, skipQuotes(text, value))
		if at(text, colon) == '@' {
			colon = (wordPart | dot).skip(text, colon+1)
		}
		if at(text, colon) != ':' {
			return
		}
		value = colon + 1
	}
	s.secretAt(value, sure)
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

// userinfoSecret leaves the host visible, whatever it is made to look like.
func (s *scanner) userinfoSecret(start int) {
	authority := s.text[start:s.inertEnd(start, "/?#")]
	userinfo := authority[:max(0, strings.LastIndexByte(authority, '@'))]
	if user, _, ok := strings.Cut(userinfo, ":"); ok {
		s.hide(start+len(user)+1, start+len(userinfo))
	} else if looksRandom(userinfo) {
		s.hide(start, start+len(userinfo))
	}
	if userinfo != "" {
		s.settled = max(s.settled, start+len(authority))
	}
}
