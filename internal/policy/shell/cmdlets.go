package shell

import (
	"encoding/base64"
	"encoding/binary"
	"path"
	"slices"
	"strings"
	"unicode/utf16"
)

// powerShellNames is the part of the table about PowerShell's own commands.
type powerShellNames struct {
	Verbs   []string            `json:"verbs"`
	Aliases map[string][]string `json:"aliases"`
	Effects map[string][]string `json:"effects"`

	// cmdlets maps each alias to its cmdlet.
	cmdlets map[string]string
	// cmdlet is the entry that describes them all.
	cmdlet *program
}

func (p *powerShellNames) prepare() error {
	p.cmdlets = map[string]string{}
	p.cmdlet = &program{entry: entry{Data: true, EachOperand: true}, WordFlags: true, isCmdlet: true}
	for i, verb := range p.Verbs {
		p.Verbs[i] = strings.ToLower(verb)
	}
	for cmdlet, aliases := range p.Aliases {
		for _, alias := range aliases {
			p.cmdlets[alias] = cmdlet
		}
	}
	p.cmdlet.cmdletRoles = map[string]*WordRole{}
	for name, cmdlets := range p.Effects {
		role, err := namedForms{}.parse(name)
		if err != nil {
			return err
		}
		for _, cmdlet := range cmdlets {
			p.cmdlet.cmdletRoles[strings.ToLower(cmdlet)] = role
		}
	}
	return nil
}

// cmdletOf returns the lower-case name of the cmdlet that a word names, or "". An extension means a program.
func (p *powerShellNames) cmdletOf(word string) string {
	word = strings.ToLower(word)
	if cmdlet := p.cmdlets[word]; cmdlet != "" {
		return strings.ToLower(cmdlet)
	}
	// A module's name may come first, with a backslash.
	_, name, _ := cutLast(word, '\\')
	verb, noun, _ := strings.Cut(name, "-")
	if noun != "" && !strings.ContainsAny(noun, "./") && slices.Contains(p.Verbs, verb) {
		return name
	}
	return ""
}

// isCmdlet is false for an alias, which may be a program too: rm is one on Linux.
func (p *powerShellNames) isCmdlet(word string) bool {
	return strings.Contains(word, "-") && p.cmdletOf(word) != ""
}

func (p *powerShellNames) aliasReadings(words []Word) []reading {
	if cmdlet := p.cmdlets[strings.ToLower(words[0].Text)]; cmdlet != "" {
		return []reading{{withProgram(cmdlet, words), Implied, true}}
	}
	return nil
}

// commandReadings returns a command of PowerShell or cmd under its cmdlet's name, and with slashes in its paths.
func (p *powerShellNames) commandReadings(words []Word) []reading {
	readings := p.aliasReadings(words)
	// Windows finds npm.ps1 or format.com by the bare name.
	if name := BaseName(words[0].Text); isOneOf(path.Ext(name), ".bat", ".com", ".ps1") {
		bare := strings.TrimSuffix(name, path.Ext(name))
		readings = append(readings, reading{words: withProgram(bare, words), certainty: Guessed})
	}
	if slices.ContainsFunc(words[1:], func(word Word) bool { return strings.Contains(word.Text, `\`) }) {
		slashed := slices.Clone(words)
		for i := 1; i < len(words); i++ {
			slashed[i] = withSlashes(words[i])
		}
		// It is only a guess, since a backslash may be no separator at all.
		readings = append(readings, reading{words: slashed, certainty: Guessed})
	}
	return readings
}

// patternReadings returns a pattern under its cmdlet's name, and without the name of the first parameter,
// which a call may leave out.
func (p *powerShellNames) patternReadings(words []Word) []reading {
	readings := p.aliasReadings(words)
	at := slices.IndexFunc(words, func(word Word) bool {
		return isOneOf(strings.ToLower(word.Text), "-path", "-literalpath", "-filepath", "-name", "-uri")
	})
	if at > 0 && at+1 < len(words) && words[at+1].Text != hole && p.isCmdlet(words[0].Text) {
		readings = append(readings, reading{slices.Concat(words[:at], words[at+1:]), Implied, true})
	}
	return readings
}

func withSlashes(word Word) Word {
	word.Text, word.shown = strings.ReplaceAll(word.Text, `\`, "/"), strings.ReplaceAll(word.shown, `\`, "/")
	return word
}

// DescribeCmdlet sorts a pattern's words as PowerShell would, if they name a cmdlet.
func (t *Table) DescribeCmdlet(words []string) (inv Invocation, isCmdlet bool) {
	if !t.powerShell.isCmdlet(words[0]) {
		return Invocation{}, false
	}
	return t.describe(literals(words), inPowerShell), true
}

// pwshArguments walks what pwsh or powershell.exe is told to run.
func (w *walker) pwshArguments(c *Command, args []Word) {
	onWindows := w.table.names.Languages[c.Name] == windowsPowerShell
	for i := 0; i < len(args); i++ {
		name, rest := strings.ToLower(strings.TrimLeft(plainPunctuation(args[i].Text), "-/")), args[i+1:]
		isFlag := len(name) < len(args[i].Text) && name != "" && !strings.Contains(name, "/")
		is := func(parameters string) bool { return startsOneOf(name, parameters) }
		switch {
		case args[i].Text == "-":
		case !isFlag && onWindows:
			w.foreignScript(join(args[i:], " "), w.powerShell)
			return
		case strings.HasPrefix(name, hole) && (isFlag || len(rest) > 0 && args[i].obtained):
			w.unknownScript(args[i])
			return
		case !isFlag, is("version help ?") && (!onWindows || name[0] != 'v'):
			return
		case len(rest) == 0 || rest[0].Text == "-":
		case is("command"):
			w.foreignScript(join(rest, " "), w.powerShell)
			return
		case is("commandwithargs cwa"):
			w.foreignScript(rest[0], w.powerShell)
			return
		case is("encodedcommand ec"):
			w.foreignScript(decodeCommand(rest[0]), w.powerShell)
			i++
		case is("file"):
			return
		case name == "i" || name == "s":
		case is("executionpolicy ep configurationname configurationfile custompipename encodedarguments ea " +
			"inputformat if outputformat of psconsolefile settingsfile version windowstyle workingdirectory wd"):
			i++
		}
	}
	w.foreignInput(w.powerShell)
}

// startsOneOf reports whether a name is one in a list of parameters, or one cut short.
func startsOneOf(name, parameters string) bool {
	return slices.ContainsFunc(strings.Fields(parameters), func(p string) bool { return strings.HasPrefix(p, name) })
}

// decodeCommand reads the value of -EncodedCommand, which is UTF-16 in base64.
func decodeCommand(encoded Word) Word {
	data, err := base64.StdEncoding.DecodeString(strings.Join(strings.Fields(encoded.Text), ""))
	units := make([]uint16, len(data)/2)
	for i := range units {
		units[i] = binary.LittleEndian.Uint16(data[2*i:])
	}
	if err != nil || slices.Contains(units, 0) {
		return computedWord(encoded.Shown()+" (encoded)", One)
	}
	return Literal(string(utf16.Decode(units)))
}

func (w *walker) invokeExpression(c *Command, _ []Word) {
	if w.dialect != inPowerShell {
		return
	}
	w.stdin = stream{}
	for _, script := range c.Operands() {
		w.foreignScript(script.single(), w.powerShell)
	}
}

// startProcess walks the program of Start-Process or of cmd's start.
func (w *walker) startProcess(c *Command, _ []Word) {
	var program, arguments []Word
	for i, arg := range c.Args {
		follows := func(parameters string) bool {
			return i > 0 && c.Args[i-1].Part == Flag && startsOneOf(strings.ToLower(c.Args[i-1].Text), parameters)
		}
		switch {
		case w.dialect == inCmdLine && len(program) == 0 && (arg.Text == "" || arg.Text[0] == '/'):
		case w.dialect == inCmdLine:
			program = append(program, arg.Word)
		case arg.Part == Flag:
		case follows("-filepath -path -pspath"):
			program, arguments = []Word{arg.Word}, slices.Concat(program, arguments)
		case follows("-workingdirectory -verb -windowstyle -credential -environment -erroraction " +
			"-redirectstandardinput -redirectstandardoutput -redirectstandarderror"):
		case program == nil && !follows("-argumentlist -args"):
			program = []Word{arg.Word}
		default:
			arguments = append(arguments, arg.Word)
		}
	}
	if len(program) == 0 {
		return
	}
	w.stdin = stream{}
	for _, argument := range arguments {
		program = append(program, w.windowsWords(argument)...)
	}
	w.run(program)
	if w.dialect == inCmdLine && len(program) > 1 {
		// The first word may be the window's title.
		w.guess(Guessed, func() { w.run(program[1:]) })
	}
}

// windowsWords splits a text into arguments as a Windows program does.
func (w *walker) windowsWords(text Word) (words []Word) {
	if text.Text == hole {
		text.Spread = Any
		return []Word{text}
	}
	for r := (cmdReader{w, cursor{text.Text}}); ; {
		if r.skip(" \t\r\n&|<>)"); r.rest == "" {
			return words
		}
		words = append(words, r.word(""))
	}
}

// setAlias walks whatever an alias may come to run, with any arguments.
func (w *walker) setAlias(c *Command, _ []Word) {
	// The name comes first unless a parameter says otherwise.
	targets := c.Values("-Value")
	if operands := c.Operands(); len(targets) == 0 {
		targets = operands[min(1, len(operands)):]
		if c.use("-Name") != nil {
			targets = operands
		}
	}
	for _, target := range targets {
		w.run([]Word{target, computedWord("the arguments of an alias", Any)})
	}
}
