package mask

import "strings"

// A scanner passes once over the words of a text.
type scanner struct {
	text      string
	variables variables
	secrets   []span
	// settled is the end of the text that needs no second look.
	settled int
	// valuesFrom is the end of the last long value. Reading it again for each name in it would be quadratic.
	valuesFrom int

	previous string
	// option belongs to the program of the current command.
	option passwordOption
	// programDoubtful means that the program's name may be a launcher's argument.
	programDoubtful bool
	// unpairedQuotes has a bit for each kind of quote seen an odd number of times since the program.
	unpairedQuotes byte
	// launching means that a launcher may still be reading its own arguments.
	launching bool
	// programAt is where a plain word would end the launcher's arguments, as in "sudo mysql".
	programAt int
	// launcherQuoted means that the next separator may be part of a launcher's argument.
	launcherQuoted bool
	// prefixed means that an assignment or a redirection has been seen: a command may follow either.
	prefixed bool
	aliasing bool
	sql      bool
}

func find(text string) []span {
	s := scanner{text: text, variables: variables{text: text}}
	for i := 0; i < len(text); {
		if wordPart.has(text[i]) {
			end := wordPart.skip(text, i)
			s.word(i, end)
			i = end
			continue
		}
		if text[i] != ' ' {
			s.punctuation(i)
		}
		i++
	}
	return s.secrets
}

func (s *scanner) punctuation(i int) {
	switch s.text[i] {
	case '\'':
		s.unpairedQuotes ^= 1
		s.launcherQuoted = true
	case '"':
		s.unpairedQuotes ^= 2
		s.launcherQuoted = true
	case '\\', '(', '{', '`':
		s.launcherQuoted = true
	case ':':
		if strings.HasPrefix(s.text[i:], "://") {
			s.userinfoSecret(i + len("://"))
		}
	case '=', '<', '>':
		s.prefixed = true
	case ';', '&', '|', '\n':
		if before := at(s.text, i-1); before == '\\' || before == '>' || before == '<' || at(s.text, i+1) == '>' {
			return
		}
		s.launching = s.launching && s.launcherQuoted
		if s.unpairedQuotes == 0 || s.text[i] == '\n' {
			s.option, s.aliasing = passwordOption{}, false
		}
	}
}

func (s *scanner) word(start, end int) {
	word := s.text[start:end]
	if start >= s.settled {
		// Every shape is long, or has one of these beside its first word.
		if next := at(s.text, end); len(word) >= minRandom || next == '.' || next == '~' || upper.has(word[0]) {
			s.shapedSecret(start, end)
		}
		if sure := secrecy(word); sure != never {
			s.namedSecret(start, end, sure)
		}
		if word[0] == '-' && s.option.exists() {
			s.optionSecret(start, end)
		}
	}
	if start == s.programAt && lower.has(word[0]) && at(s.text, end) == ' ' {
		s.launching = false
	}
	switch word {
	case "Bearer", "bearer", "BEARER":
		s.bearerSecret(start, end)
	case "by", "BY":
		if strings.EqualFold(s.previous, "identified") {
			s.sqlSecret(start, end, always)
		}
	case "alias":
		s.aliasing = true
	case "alter", "ALTER", "CREATE", "role", "encrypted", "with":
		s.sql = true
	default:
		if isLauncher(word) {
			s.launcher(word, end)
		}
		if option := passwordOptionOf(s.previous, word); option.exists() {
			s.program(option, start, end)
		}
	}
	s.previous = word
}

func (s *scanner) launcher(name string, end int) {
	if !s.launching {
		s.launcherQuoted = false
		if takesProgramFirst(name) && at(s.text, end) == ' ' {
			s.programAt = end + 1
		}
	}
	s.launching, s.option = true, passwordOption{}
}

func (s *scanner) program(option passwordOption, start, end int) {
	s.option, s.unpairedQuotes = option, 0
	if quote.has(at(s.text, end)) && at(s.text, end) == at(s.text, start-1) {
		s.punctuation(start - 1)
	}
	afterOption := strings.HasPrefix(s.previous, "-") && s.previous != "--"
	s.programDoubtful = s.launching && (afterOption || !startsArgument(s.text, start))
}

// hide ignores a range that is empty or overlaps the last one.
func (s *scanner) hide(start, end int) {
	if start < end && start >= s.settled {
		s.secrets = append(s.secrets, span{start, end})
		s.settled = end
	}
}
