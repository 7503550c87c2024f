package mask

import "strings"

// A scanner passes once over the words of a text.
type scanner struct {
	text      string
	variables variables
	literals  literals
	secrets   []span
	// settled is the end of the text that needs no second look.
	settled int
	// valuesFrom is the end of the last long value. Reading it again for each name in it would be quadratic.
	valuesFrom int
	// targetEnd is the end of the last redirection's target.
	targetEnd int
	// depth counts the open braces.
	depth int
	pair  pair

	previous string
	// option belongs to the program of the current command.
	option passwordOption
	// programDoubtful means that the program's name may be a launcher's argument.
	programDoubtful bool
	// unpairedQuotes has a bit for each kind of quote seen an odd number of times since the program.
	unpairedQuotes byte
	// launching means that a launcher may still be reading its own arguments.
	launching bool
	// programAt is where the launcher's arguments have ended, as in "sudo mysql", or zero.
	programAt int
	// launcherQuoted means that the next separator may be part of a launcher's argument.
	launcherQuoted bool
	// prefixed means that an assignment or a redirection has been seen: a command may follow either.
	prefixed bool
	// commented means that the line may end in a comment, which no backslash continues.
	commented bool
	aliasing  bool
	sql       bool
}

func find(text string) []span { return scan(text, literals{text: text}) }

// findInArguments reads strings that were joined with quotes, which no shell will see.
func findInArguments(text string) []span { return scan(text, literals{}) }

func scan(text string, literals literals) []span {
	s := scanner{text: text, variables: variables{text: text}, literals: literals}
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
	case '\\', '(', '`':
		s.launcherQuoted = true
	case '{':
		s.launcherQuoted = true
		s.depth++
	case '}':
		if s.depth = max(0, s.depth-1); s.depth < s.pair.depth {
			s.pair = pair{}
		}
	case ':':
		if strings.HasPrefix(s.text[i:], "://") {
			s.userinfoSecret(i + len("://"))
		}
	case '#':
		s.commented = true
	case '=':
		s.prefixed = true
	case '<', '>':
		s.prefixed, s.targetEnd = true, max(s.targetEnd, targetEnd(s.text, i))
	case ';', '&', '|', '\n':
		s.commented = s.commented && s.text[i] != '\n'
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
		next := at(s.text, end)
		if len(word) >= minRandom || next == '.' || next == '~' || upper.has(word[0]) {
			s.shapedSecret(start, end)
		}
		sure := secrecyByEnding(word)
		// Most words are plain arguments, and not worth the closer look.
		if sure == never && mayBeQualified(s.text, start, end) {
			sure = secrecyOfStem(word)
		}
		if sure != never {
			s.namedSecret(start, end, sure)
		}
		if word[0] == '-' && s.option.exists() {
			s.optionSecret(start, end)
		}
	}
	if s.programAt > 0 && start >= s.programAt {
		s.launching, s.programAt = false, 0
	}
	if word[0] != '-' || word == "--" {
		s.keyword(word, start, end)
	}
	s.previous = word
}

func (s *scanner) keyword(word string, start, end int) {
	switch word {
	case "Bearer", "bearer", "BEARER":
		s.bearerSecret(start, end)
	case "by", "BY":
		if strings.EqualFold(s.previous, "identified") {
			s.sqlSecret(start, end, always)
		}
	case "name", "Name":
		if s.depth <= s.pair.depth {
			s.pair = pair{}
		}
	case "value", "Value":
		s.pairedSecret(start, end)
	case "26sig", "3Fsig", "3fsig", "sig":
		s.encodedSignature(end)
	case "tcp", "unix":
		s.dsnSecret(start, end)
	case "thin", "oci", "sqlplus":
		s.oracleSecret(word, end)
	case "ConvertTo-SecureString", "convertto-securestring":
		s.secureStringSecret(start, end)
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
}

func (s *scanner) program(option passwordOption, start, end int) {
	s.option, s.unpairedQuotes = option, 0
	if quote.has(at(s.text, end)) && at(s.text, end) == at(s.text, start-1) {
		s.punctuation(start - 1)
	}
	afterOption := strings.HasPrefix(s.previous, "-") && s.previous != "--"
	s.programDoubtful = s.launching && (afterOption || !startsArgument(s.text, start))
}

// hide ignores a range that is empty, overlaps the last one or is in a redirection's target.
func (s *scanner) hide(start, end int) {
	if start < end && start >= max(s.settled, s.targetEnd) {
		s.secrets = append(s.secrets, span{start, end})
		s.settled = end
	}
}
