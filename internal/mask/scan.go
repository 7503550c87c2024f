package mask

import "strings"

// A scanner passes once over the words of a text.
type scanner struct {
	text      string
	variables *variables
	secrets   []span
	// settled is the end of the text that needs no second look.
	settled int

	previous string
	// option belongs to the program of the current command.
	option passwordOption
	// programDoubtful means that the program's name may be a launcher's argument.
	programDoubtful bool
	// unpairedQuotes has a bit for each kind of quote seen an odd number of times since the program.
	unpairedQuotes byte
	// launching means that a launcher may still be reading its own arguments.
	launching bool
	// launcherQuoted means that the next separator may be part of a launcher's argument.
	launcherQuoted bool
	// prefixed means that an assignment or a redirection has been seen: a command may follow either.
	prefixed bool
	aliasing bool
	sql      bool
}

func find(text string, variables *variables) []span {
	s := scanner{text: text, variables: variables}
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
		s.shapedSecret(start, end)
		if sure := secrecy(word); sure != never {
			s.namedSecret(start, end, sure)
		}
		if word[0] == '-' {
			s.optionSecret(start, end)
		} else {
			s.phraseSecret(start, end)
		}
	}
	if isLauncher(word) {
		s.launcherQuoted = s.launching && s.launcherQuoted
		s.launching, s.option = true, passwordOption{}
	}
	if option, ok := passwordOptionOf(s.previous, word); ok {
		s.option, s.unpairedQuotes = option, 0
		if quote.has(at(s.text, end)) && at(s.text, end) == at(s.text, start-1) {
			s.punctuation(start - 1)
		}
		s.programDoubtful = s.launching && strings.HasPrefix(s.wordBefore(start), "-") && s.previous != "--"
	}
	switch word {
	case "alias":
		s.aliasing = true
	case "alter", "ALTER", "CREATE", "role", "encrypted", "with":
		s.sql = true
	}
	s.previous = word
}

// hide ignores a range that is empty or overlaps the last one.
func (s *scanner) hide(start, end int) {
	if start < end && start >= s.settled {
		s.secrets = append(s.secrets, span{start, end})
		s.settled = end
	}
}
