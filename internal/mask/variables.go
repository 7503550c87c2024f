package mask

import "strings"

// variables knows how a text uses shell variables. It reads the text when first asked.
type variables struct {
	text string
	read bool
	used map[string]bool
	// runsSome means that some expansion is run as a command.
	runsSome bool
}

// mayRun reports whether a variable's value may be run, as in "TOKEN=reboot; $TOKEN".
// Values pass between variables, so any that is used counts once one is run.
func (v *variables) mayRun(name string) bool {
	if !v.read {
		v.readUses()
	}
	return v.runsSome && v.used[name]
}

func (v *variables) readUses() {
	v.read = true
	text := v.text
	for i := 0; ; {
		offset := strings.IndexByte(text[i:], '$')
		if offset < 0 {
			break
		}
		dollar := i + offset
		i = dollar + 1
		if at(text, i) == '{' {
			i++
		}
		start := i
		i = (alphanumeric | underscore).skip(text, start)
		if i > start {
			if v.used == nil {
				v.used = map[string]bool{}
			}
			v.used[text[start:i]] = true
		}
		// A lone dollar is a prompt in a transcript.
		if (i > start || at(text, i) == '(' || at(text, i) == '!') && !v.runsSome {
			v.runsSome = startsCommand(text, dollar) && at(text, blank.skip(text, i)) != '='
		}
	}
	v.runsSome = v.runsSome || len(v.used) > 0 && pipesIntoShell(text)
}

// startsCommand reports whether the word at i is in the place of a command or a script.
func startsCommand(text string, i int) bool {
	if at(text, (quote|backslash).skipBack(text, i)-1) == '=' {
		return false
	}
	// Walk back over assignments, numbers, options and their values.
	for needsOption := false; ; {
		end := (blank | quote | backslash).skipBack(text, i)
		i = inert.skipBack(text, end)
		word := text[i:end]
		switch {
		case word == "":
			return !needsOption && (end == 0 || strings.IndexByte(";&|\n({`)", text[end-1]) >= 0 || strings.HasSuffix(text[:end], "<<<"))
		case leadsToCommand(word):
			return !needsOption
		case word[0] == '-':
			needsOption = false
		case needsOption:
			return false
		default:
			needsOption = !digit.has(word[0]) && !strings.Contains(word, "=")
			if word == ":" && strings.HasSuffix(text[:end], `"command":`) {
				return true
			}
		}
	}
}

func leadsToCommand(word string) bool {
	switch word = word[strings.LastIndexByte(word, '/')+1:]; word {
	case "then", "else", "elif", "do", "if", "while", "until", "!", "source", "-exec", "-execdir":
		return true
	}
	return isShell(word) || isLauncher(word)
}

func isShell(word string) bool {
	return word == "sh" || word == "bash" || word == "zsh" || word == "dash" || word == "ksh"
}

// pipesIntoShell knows "echo $X | sh", but not a download that is piped there.
func pipesIntoShell(text string) bool {
	for line := range strings.Lines(text) {
		pipe := strings.LastIndexByte(line, '|')
		if pipe < 0 || !strings.Contains(line[:pipe], "echo") && !strings.Contains(line[:pipe], "printf") {
			continue
		}
		for word := range strings.FieldsFuncSeq(line[pipe:], func(r rune) bool { return r < 'a' || r > 'z' }) {
			if isShell(word) {
				return true
			}
		}
	}
	return false
}
