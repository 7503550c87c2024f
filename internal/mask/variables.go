package mask

import "strings"

// variables knows how a text uses shell variables. It reads the text when first asked.
type variables struct {
	text string
	read bool
	// used is false for a variable that is only ever given as a password.
	used map[string]bool
	// runsSome means that some expansion is run as a command.
	runsSome bool
}

// mayRun reports whether a variable's value may be run, as in "TOKEN=reboot; $TOKEN".
// Values pass between variables, so any that is used counts once one is run.
func (v *variables) mayRun(name string) bool { return v.runsAny() && v.used[name] }

func (v *variables) runsAny() bool {
	v.readUses()
	return v.runsSome
}

func (v *variables) isUsed(name string) bool {
	v.readUses()
	_, ok := v.used[name]
	return ok
}

func (v *variables) readUses() {
	if v.read {
		return
	}
	v.read = true
	text := v.text
	// directories are the variables that only say where a program is, as in $HOME/bin/app.
	var directories map[string]bool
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
		name := text[start:i]
		if name != "" {
			if v.used == nil {
				v.used, directories = map[string]bool{}, map[string]bool{}
			}
			asPassword := followsPasswordOption(text, dollar)
			if v.used[name] = v.used[name] || !asPassword; asPassword {
				continue
			}
		}
		// A lone dollar is a prompt in a transcript.
		if name == "" && at(text, i) != '(' && at(text, i) != '!' || v.runsSome || !startsCommand(text, dollar) {
			continue
		}
		path := skipQuotes(text, variableEnd(text, dollar))
		if end := inert.skip(text, path); name != "REPLY" && upper.has(at(name, 0)) && at(text, path) == '/' && blank.has(at(text, skipQuotes(text, end))) && !leadsToCommand(text[path:end]) {
			directories[name] = true
		} else {
			v.runsSome = at(text, blank.skip(text, i)) != '='
		}
	}
	v.runsSome = v.runsSome || len(v.used) > 0 && pipesIntoShell(text) || maySet(text, directories)
}

// followsPasswordOption knows -p$X and sshpass -p $X.
func followsPasswordOption(text string, dollar int) bool {
	end := (quote | backslash).skipBack(text, dollar)
	if before, ok := strings.CutSuffix(text[:end], "sshpass -p "); ok {
		return before == "" || startsArgument(text, len(before)) && !strings.HasPrefix(lastWord(before), "-")
	}
	return strings.HasSuffix(text[:end], " -p")
}

func lastWord(text string) string {
	end := (blank | quote).skipBack(text, len(text))
	return text[inert.skipBack(text, end):end]
}

// maySet reports whether one of the names stands anywhere but after a dollar.
func maySet(text string, names map[string]bool) bool {
	for i := 0; i < len(text) && len(names) > 0; i++ {
		end := (alphanumeric | underscore).skip(text, i)
		if names[text[i:end]] && at(text, i-1) != '$' && !strings.HasSuffix(text[:i], "${") {
			return true
		}
		i = end
	}
	return false
}

// variableEnd returns the end of the $NAME, ${NAME}, "$NAME" or $1 at i, or else i.
func variableEnd(text string, i int) int {
	const name = alphanumeric | underscore
	for _, form := range [...]struct{ open, close string }{{"$", ""}, {"${", "}"}, {`"$`, `"`}} {
		start := i + len(form.open)
		if !name.has(at(text, start)) || text[i:start] != form.open {
			continue
		}
		end := name.skip(text, start)
		if digit.has(text[start]) && form.close == "" {
			end = start + 1
		}
		if strings.HasPrefix(text[end:], form.close) {
			return end + len(form.close)
		}
	}
	return i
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
