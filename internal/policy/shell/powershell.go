package shell

import (
	"regexp"
	"slices"
	"strings"
)

// A dialect is the language of the script being walked.
type dialect uint8

const (
	inBash dialect = iota
	inPowerShell
	inCmdLine
)

// AnalyzePowerShell finds the commands of a PowerShell script. It follows no variables and may take a bare word for
// a command that is none, so its result is good enough to deny by but not to allow by.
func (t *Table) AnalyzePowerShell(source string, place Place) *Script {
	w := t.newWalker(source, place)
	w.foreignScript(Literal(strings.ReplaceAll(source, hole, "")), w.powerShell)
	return w.result()
}

func (w *walker) powerShell(source string) {
	w.dialect, w.external = inPowerShell, true
	r := powerShellReader{walker: w, cursor: cursor{plainPunctuation(source)}}
	r.block(0, false)
	if r.mistake != "" {
		w.unreadable(source, "it does not parse as PowerShell ("+r.mistake+")")
	}
}

// A powerShellReader looks for the places where a command can start. It does not check the grammar between them:
// outside a command's arguments, any bare word that is no keyword, member, operator, key or type starts one.
type powerShellReader struct {
	*walker
	cursor
	// mistake says why the script does not parse, if it does not.
	mistake string
}

var (
	powerShellKeyword = regexp.MustCompile(`(?i)^(?:(?:function|filter|class|enum|workflow)\s+[^\s({;|&]+|` +
		`using\s+namespace\s+[\w.]+|` +
		`if|elseif|else|while|do|until|for|foreach|in|switch|try|catch|finally|trap|param|begin|process|end|clean|` +
		`dynamicparam|data|return|throw|exit|break|continue)(?:[\s(){};|]|$)`)
	powerShellNumber = regexp.MustCompile(`(?i)^(?:0x[0-9a-f]+|\d*\.?\d+(?:e[-+]?\d+)?)` +
		`(?:[dlnsuy]{0,2})(?:[kmgtp]b)?\b`)
	powerShellKey = regexp.MustCompile(`^\w[\w.-]*(?: |\x60\n)*=`)
	// runsText finds the methods that turn a text into code or into a process.
	runsText = regexp.MustCompile(`(?i)^(?:` +
		`\.(?:InvokeScript|NewScriptBlock|ExpandString|AddScript|AddCommand|GetScriptBlock)\b|` +
		`\[[\w.]*\b(?:scriptblock\]::Create|Process\]::Start)\b)`)
	redirectionOperator = regexp.MustCompile(`^(?:[\d*]?>&\d|[\d*]?>>?|<)`)
)

// block walks statements up to a closing character, or to the end if that is 0. A hash table has keys.
func (r *powerShellReader) block(closer byte, keys bool) {
	r.nested(func() {
		if closer != 0 {
			r.stdin, r.redirections = stream{}, nil
		}
		if closer == '}' {
			// Any script block may be a loop's body.
			r.times = 0
		}
		stages, output, at := r.newStages(), stream{origin: unknownPipe}, atStatement
		for r.skipSpace(); r.rest != "" && r.spend(1); r.skipSpace() {
			switch c := r.rest[0]; {
			case c == closer:
				r.rest, closer = r.rest[1:], 0
				return
			case c == '\n' && (at == atStage || r.pipeFollows()):
				r.skip(" \n")
			case r.take("&&") || r.take("||") || r.take(";") || r.take("\n") || at == afterValue && r.take("&"):
				stages.restart()
				at = atStatement
			case r.take("|"):
				stages.pipe(output)
				at = atStage
			case keys && at == atStatement && r.takeMatch(powerShellKey):
				at = inExpression
			default:
				output, at = r.element(at, closer == ']')
				if at != atStatement && r.at("#") {
					r.mistake = "a `#` may or may not start a comment"
				}
			}
		}
	})
	if closer != 0 {
		r.mistake = "a `" + string(closer) + "` is missing"
	}
}

// pipeFollows reports whether the next line continues a pipeline.
func (r *powerShellReader) pipeFollows() bool {
	next := strings.TrimLeft(r.rest, " \n")
	r.spend(len(r.rest) - len(next))
	return strings.HasPrefix(next, "|")
}

// A position says what came before in a statement.
type position uint8

const (
	atStatement position = iota
	atStage
	// inExpression follows an operator, and afterValue an operand.
	inExpression
	afterValue
)

// element takes a command, or one piece of an expression, and returns what that would write to a pipe.
func (r *powerShellReader) element(at position, inBrackets bool) (stream, position) {
	c, output := r.rest[0], stream{origin: unknownPipe}
	r.noteTextRun()
	switch {
	case r.startsString():
		text := r.quoted()
		if r.looseTexts = append(r.looseTexts, text); at != afterValue && at != inExpression {
			output = stream{origin: fromText, texts: []Word{text}}
		}
		return output, afterValue
	case r.group() || r.variable():
		if c == '{' {
			return output, atStatement
		}
		return output, afterValue
	case r.take("["):
		r.block(']', false)
		return output, afterValue
	case at == afterValue && r.startsRedirection():
		outer := r.redirections
		r.redirection()
		r.run(nil)
		r.redirections = outer
		return output, afterValue
	case r.at(")}]"):
		r.mistake = "a `" + string(r.next()) + "` closes nothing"
		return output, atStatement
	case r.member(at) || r.number() || inBrackets && r.takeMatch(powerShellName):
		return output, afterValue
	case !inBrackets && r.callOperator():
		return r.command(true), atStatement
	case r.operator(at, inBrackets):
		return output, inExpression
	case at != atStage && r.keyword():
		return output, inExpression
	}
	return r.command(false), atStatement
}

var (
	powerShellName   = regexp.MustCompile(`^[\w\x{80}-\x{10ffff}]+`)
	powerShellMember = regexp.MustCompile(`^(?:\??\.|::)[\pL_]\w*`)
)

// noteTextRun looks for a method such as .InvokeScript, which runs code that we cannot see.
func (r *powerShellReader) noteTextRun() {
	if r.at(".[") && runsText.MatchString(r.rest) {
		r.unknownScript(computedWord(runsText.FindString(r.rest), One))
	}
}

func (r *powerShellReader) member(at position) bool {
	if at != afterValue {
		// A script block has members too, but a command such as ./a may follow it.
		return at == atStatement && r.takeMatch(blockMember)
	}
	return r.takeMatch(powerShellMember) || r.take("::") || r.take("..") ||
		len(r.rest) > 1 && strings.IndexByte(`$'"(`, r.rest[1]) >= 0 && r.take(".")
}

var blockMember = regexp.MustCompile(`(?i)^\.(?:Invoke\w*|GetNewClosure|ToString)\b`)

// number leaves out a program that starts with a digit, such as 7z or 1.exe.
func (r *powerShellReader) number() bool {
	size := len(powerShellNumber.FindString(r.rest))
	if after := r.rest[size:]; size == 0 || powerShellMember.MatchString(after) || strings.HasPrefix(after, `\`) {
		return false
	}
	r.rest = r.rest[size:]
	return true
}

func (r *powerShellReader) callOperator() bool {
	dotSource := len(r.rest) > 1 && r.rest[0] == '.' && strings.IndexByte(` $'"({`, r.rest[1]) >= 0
	return r.take("&") || dotSource && r.take(".")
}

func (r *powerShellReader) operator(at position, inBrackets bool) bool {
	if at == afterValue && r.takeMatch(binaryOperator) || at != atStage && r.takeMatch(unaryOperator) {
		return true
	}
	if inBrackets {
		r.rest = r.rest[1:]
	}
	return inBrackets
}

var (
	binaryOperator = regexp.MustCompile(`^(?:(?:[-+*/%]|\?\?)?=|[*/%:]|\?\??)`)
	// unaryOperator also takes those such as -match, and the label of a loop.
	unaryOperator = regexp.MustCompile(`^(?:[+,!]|-\pL*|:\w+ )`)
)

func (r *powerShellReader) keyword() bool {
	found := powerShellKeyword.FindString(r.rest)
	r.rest = r.rest[len(strings.TrimRight(found, " \n(){};|")):]
	return found != ""
}

// command walks a command and its arguments. Only after & or a dot may its name be computed.
func (r *powerShellReader) command(called bool) stream {
	var words []Word
	outer, cmdlet := r.redirections, false
	for r.skipSpace(); r.rest != "" && !r.at(";|&)}\n") && r.spend(1); r.skipSpace() {
		switch {
		case words == nil:
			name := r.argument(true)
			if !called && !strings.Contains(name.Shown(), "…") {
				name = Literal(name.Shown())
			}
			words = append(words, name)
			cmdlet = r.table.powerShell.cmdletOf(name.Text) != ""
		case r.startsRedirection():
			r.redirection()
		case !cmdlet && r.take("--% "):
			words = append(words, r.windowsWords(Literal(r.until("|\n")))...)
		case cmdlet && r.take(","):
			r.skip(" \n")
		case cmdlet:
			words = append(words, r.cmdletArgument(words[0].Text))
		default:
			words = append(words, r.argument(false))
		}
	}
	if !strings.HasPrefix(r.rest, "&&") {
		// The command is a background job.
		r.take("&")
	}
	output := stream{origin: unknownPipe}
	if words != nil {
		if c := r.run(r.withPipedOperand(words, cmdlet)); c != nil {
			output = r.printed([]*Command{c})
			if r.table.powerShell.cmdletOf(c.Name) == "write-output" && len(c.Flags) == 0 {
				output = stream{origin: fromText, texts: []Word{join(words[1:], "\n")}}
			}
		}
	}
	r.redirections = outer
	return output
}

// withPipedOperand adds what a cmdlet takes from a pipe, as the files in "Get-ChildItem a | Remove-Item".
func (r *powerShellReader) withPipedOperand(words []Word, cmdlet bool) []Word {
	if !cmdlet || r.stdin.origin == fromCaller {
		return words
	}
	if r.stdin.origin == fromText {
		return append(words, asValue(join(r.stdin.texts, "\n")))
	}
	return append(words, asValue(unknownWord("…", One)))
}

var parameterWithValue = regexp.MustCompile(`^-\w+:`)

// cmdletArgument parts -Path:a into two words. To a cmdlet a value is never a parameter, unless it is splatted.
func (r *powerShellReader) cmdletArgument(cmdlet string) Word {
	if name := parameterWithValue.FindString(r.rest); r.take(name) {
		return Literal(strings.TrimSuffix(name, ":"))
	}
	parameter := r.rest[0] == '-' || r.rest[0] == '@' && powerShellName.MatchString(r.rest[1:])
	word := r.argument(true)
	// An alias such as rm may be the program of that name.
	if parameter || r.table.Has(strings.ToLower(cmdlet)) {
		return word
	}
	return asValue(word)
}

// asValue keeps a text such as '-f' from being sorted as a flag.
func asValue(word Word) Word {
	if strings.HasPrefix(word.Text, "-") {
		return join([]Word{Literal(" "), word}, "")
	}
	if !word.Known() {
		word = word.comingFrom(Names)
	}
	return word.single()
}

func (r *powerShellReader) startsRedirection() bool {
	return strings.Contains(r.rest[:min(2, len(r.rest))], ">") && redirectionOperator.MatchString(r.rest)
}

func (r *powerShellReader) redirection() {
	operator := redirectionOperator.FindString(r.rest)
	r.take(operator)
	r.redirectTo(operator, func() Word {
		r.skipSpace()
		return r.argument(true)
	})
}

// redirectTo adds a redirection of PowerShell or cmd to the context.
func (w *walker) redirectTo(operator string, target func() Word) {
	if strings.Contains(operator, "&") {
		return
	}
	file := withSlashes(target().single())
	if !strings.EqualFold(file.Shown(), "$null") && !strings.EqualFold(file.Text, "nul") {
		direction := Direction(strings.TrimLeft(operator, "*0123456789"))
		w.spend(wordCost * len(w.redirections))
		w.redirections = append(slices.Clip(w.redirections), Redirection{Direction: direction, Target: file})
	}
}
