package mask

import "strings"

// launcher notes that a command follows, and where the launcher's own arguments surely end.
func (s *scanner) launcher(name string, end int) {
	switch {
	case !s.launching:
		s.launcherQuoted, s.programAt = false, programAfter(s.text, name, end)
	case s.programAt > 0 && name != "--":
		// The name may be only an option's value, so the later end counts.
		if next := programAfter(s.text, name, end); next == 0 || next > s.programAt {
			s.programAt = next
		}
	}
	s.launching, s.option = true, passwordOption{}
}

// programAfter returns the start of the first word that cannot belong to the launcher, or zero.
func programAfter(text, launcher string, end int) int {
	const maxArguments = 12
	operands, known := operandsOf(launcher)
	if !known || at(text, end) != ' ' {
		return 0
	}
	mayBeValue := false
	for range maxArguments {
		start := blank.skip(text, end)
		end = inert.skip(text, start)
		if end == start {
			end = variableEnd(text, start)
		}
		if at(text, end) != ' ' {
			return 0
		}
		switch word := text[start:end]; {
		case word == "--":
			mayBeValue = false
		case word[0] == '-' || !inert.has(word[0]): // A variable may hold an option.
			mayBeValue = true
		case mayBeValue || strings.Contains(word, "="):
			mayBeValue = false
		case operands > 0:
			operands--
		default:
			return start
		}
	}
	return 0
}
