package mask

import "strings"

// userinfoSecret leaves the host visible, whatever it is made to look like.
func (s *scanner) userinfoSecret(start int) {
	authority := s.text[start:s.inertEnd(start, "/?#")]
	userinfo := authority[:max(0, strings.LastIndexByte(authority, '@'))]
	if userinfo == "" {
		s.unescapedPassword(start)
		return
	}
	if user, _, ok := strings.Cut(userinfo, ":"); ok {
		s.hide(start+len(user)+1, start+len(userinfo))
	} else if looksRandom(userinfo) {
		s.hide(start, start+len(userinfo))
	}
	s.settled = max(s.settled, start+len(authority))
}

// unescapedPassword reads a user that is a variable, and a password with characters that a URL forbids there.
func (s *scanner) unescapedPassword(user int) {
	text := s.text
	colon := (wordPart | dot).skip(text, variableEnd(text, user))
	if at(text, colon) != ':' {
		return
	}
	start, end := colon+1, colon+1
	for c := at(text, end); c != '@'; c = at(text, end) {
		if !inert.has(c) && c != '$' && c != '&' || end-start > maxReread || strings.HasPrefix(text[end:], "://") {
			return
		}
		end++
	}
	// After a port comes a path, and what looked like the user is the host.
	afterPort := at(text, variableEnd(text, digit.skip(text, start)))
	if strings.IndexByte("/?#&", afterPort) >= 0 || strings.Contains(text[start:end], "..") {
		return
	}
	if more := s.inertEnd(end, "/?#"); !strings.ContainsAny(text[start:end], "/?#") {
		end += strings.LastIndexByte(text[end:more], '@')
	}
	if literal, ok := s.literals.around(start); ok && literal.start == (alphanumeric|base64Sign).skipBack(text, user-len("://")) && end < literal.end {
		s.hide(start, end)
		return
	}
	s.hideBetweenOperators(start, end)
}

// hideBetweenOperators leaves each & and variable of a password that ends at an @, and what could run after an &.
func (s *scanner) hideBetweenOperators(start, end int) {
	text := s.text[:end]
	for i, afterOperator := start, false; i < end; {
		next := inert.skip(text, i)
		// No program has an @ in its name.
		if !afterOperator || next == end && !strings.ContainsAny(text[i:next], "/=") {
			s.hide(i, next)
		}
		afterOperator = afterOperator || at(text, next) == '&'
		i = max(next+1, variableEnd(text, next))
	}
}

// encodedSignature reads the sig%3D of a URL that is a parameter of another.
func (s *scanner) encodedSignature(end int) {
	start := end + len("%3D")
	if start > len(s.text) || !strings.EqualFold(s.text[end:start], "%3D") || start < s.settled {
		return
	}
	end = start
	for alphanumeric.has(at(s.text, end)) || at(s.text, end) == '%' && !strings.HasPrefix(s.text[end:], "%26") {
		end++
	}
	s.hide(start, end)
	s.settled = max(s.settled, end)
}

// dsnSecret reads user:password@tcp(host), given the word tcp.
func (s *scanner) dsnSecret(start, end int) {
	if at(s.text, start-1) != '@' || at(s.text, end) != '(' {
		return
	}
	from := inert.skipBack(s.text, start)
	if colon := strings.IndexByte(s.text[from:start], ':'); colon >= 0 {
		s.hide(from+colon+1, start-1)
	}
}

// oracleSecret reads the user/password@host after jdbc:oracle:thin: or sqlplus.
func (s *scanner) oracleSecret(word string, end int) {
	text := s.text
	if word != "sqlplus" && s.previous != "oracle" || at(text, end) != ':' && at(text, end) != ' ' {
		return
	}
	slash := wordPart.skip(text, skipQuotes(text, end+1))
	if at(text, slash) != '/' || slash == end+1 {
		return
	}
	rest := text[slash:min(len(text), slash+maxReread)]
	if n := strings.LastIndexByte(rest[:inert.skip(rest, 0)], '@'); n > 0 {
		s.hide(slash+1, slash+n)
	}
}
