package shell

import (
	"regexp"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/expand"
	"mvdan.cc/sh/v3/syntax"
)

// A stream is what a command finds on standard input.
type stream struct {
	origin origin
	// texts are the possible contents, where the script spells them.
	texts []Word
	// source says what its words may be, where that does not follow from the texts.
	source Source
	// shape is that of its lines as file names, or "" if that is not known.
	shape string
	// isShared is set where several commands read it in turn.
	isShared bool
}

type origin uint8

const (
	// fromCaller is whatever the runtime attached; the script feeds it nothing.
	fromCaller origin = iota
	unknownPipe
	fromFile
	fromText
)

// shared is the stream as seen by one of several commands, any of which may
// have consumed a part of it.
func (s stream) shared() stream {
	if s.origin == fromText {
		s = stream{origin: unknownPipe, source: s.source | sourceOfText(s.texts...), shape: s.shape}
	}
	s.isShared = true
	if s.source.Has(Spelled) {
		s.source = Computed
	}
	return s
}

// inputSource says what the words on standard input may be.
func (w *walker) inputSource() Source {
	if w.stdinReplaced || w.stdin.isShared && w.inputCut {
		return Computed
	}
	return (w.stdin.source | sourceOfText(w.stdin.texts...)).orComputed()
}

func isHereDocument(r *syntax.Redirect) bool { return r.Op == syntax.Hdoc || r.Op == syntax.DashHdoc }

func isInput(r *syntax.Redirect) bool {
	if r.N != nil {
		return strings.Trim(r.N.Value, "0") == ""
	}
	return strings.HasPrefix(r.Op.String(), "<")
}

// redirect applies redirections to the context.
func (w *walker) redirect(redirs []*syntax.Redirect) {
	if len(redirs) == 0 {
		return
	}
	files, stdin := slices.Clip(w.redirections), w.stdin
	for _, r := range redirs {
		if r.N != nil && strings.HasPrefix(r.N.Value, "{") {
			w.assignTo(Literal(strings.Trim(r.N.Value, "{}")))
		}
		opened := stream{origin: fromText}
		switch {
		case isHereDocument(r):
			opened.texts = w.hereDocument(r)
		case r.Op == syntax.WordHdoc:
			w.sideEffects(r.Word)
			opened.texts = w.texts(r.Word, unquoted)
			opened.shape = knownShape(shapesOfLines(opened.texts))
		default:
			if opened.origin, files = w.open(r, files); isProcess(r.Word) {
				out := w.outputs[r.Word.Parts[0]]
				opened.source, opened.shape = out.source, out.shape
			}
		}
		if isInput(r) {
			stdin = opened
		}
	}
	w.redirections, w.stdin = files, stdin
}

// open appends the files that a redirection may name, and says what reading it would give.
func (w *walker) open(r *syntax.Redirect, files []Redirection) (origin, []Redirection) {
	setsOutput := r.Op == syntax.DplOut
	if r.N != nil {
		setsOutput = isOneOf(strings.TrimLeft(r.N.Value, "0"), "1", "2")
	}
	direction := Write
	if isOneOf(r.Op, syntax.AppOut, syntax.AppAll) {
		direction = Append
	} else if isOneOf(r.Op, syntax.RdrIn, syntax.DplIn) && !setsOutput {
		// A file opened for reading as output, as in 1<file, can be reopened for writing through /dev/stdout.
		direction = Read
	}
	from := fromCaller
	w.sideEffects(r.Word)
	for e := range w.expansions() {
		targets := e.fields([]*syntax.Word{r.Word})
		if w.strictLines {
			targets = trimLineEnds(targets)
		}
		for _, target := range targets {
			switch other := strings.TrimSuffix(target.Text, "-"); {
			case isOneOf(r.Op, syntax.DplIn, syntax.DplOut) && (target.Text == "-" || isNumber(other)):
				// Another descriptor may be open on any file.
				from = fromFile
				if setsOutput && !isOneOf(other, "", "1", "2") {
					files = append(files, Redirection{Direction: Write, Target: Literal(processPath + other)})
				}
			case isProcess(r.Word):
				from = max(from, unknownPipe)
			default:
				files = append(files, Redirection{direction, target.single(), w.folderShape()})
				if r.Op == syntax.RdrInOut {
					files = append(files, Redirection{Read, target.single(), w.folderShape()})
				}
				if target.Text != "/dev/null" {
					from = fromFile
				}
			}
		}
	}
	return from, files
}

func isProcess(word *syntax.Word) bool {
	_, ok := word.Parts[0].(*syntax.ProcSubst)
	return ok && len(word.Parts) == 1
}

func (w *walker) hereDocument(r *syntax.Redirect) (texts []Word) {
	if r.Hdoc != nil && w.hereDocumentEndsElsewhere(r) {
		w.unreadable(w.source, "it is unclear where a here-document ends")
	}
	switch {
	case r.Hdoc == nil:
		return []Word{{}}
	case isQuoted(r.Word):
		texts = []Word{Literal(r.Hdoc.Lit())}
	default:
		w.partEffects(r.Hdoc.Parts, hereDocument)
		texts = w.texts(r.Hdoc, hereDocument)
	}
	for i := range texts {
		if r.Op == syntax.DashHdoc && texts[i].Known() {
			var b strings.Builder
			for line := range strings.Lines(texts[i].Text) {
				b.WriteString(strings.TrimLeft(line, "\t"))
			}
			texts[i].Text = b.String()
		}
	}
	return texts
}

// printed returns what the expansions of a simple command write to a pipe.
func (w *walker) printed(commands []*Command) stream {
	out := stream{origin: fromText}
	for _, c := range commands {
		texts := c.output()
		if texts == nil || !w.spend(len(texts)*len(texts[0].Text)) {
			return stream{origin: unknownPipe}
		}
		out.texts = append(out.texts, texts...)
	}
	if out.texts == nil {
		out.origin = unknownPipe
	}
	return out
}

// output returns the texts that a command may print, or nil if they are not known.
func (c *Command) output() []Word {
	if c.callsBody || !isOneOf(c.Bare, "cat", "echo", "printf") {
		return nil
	}
	words := make([]Word, len(c.Args))
	for i, arg := range c.Args {
		words[i] = arg.Word
	}
	switch {
	case c.Bare == "echo":
		return echoOutput(words)
	case c.Bare == "printf":
		return printfOutput(words)
	case len(words) == 0 || len(words) == 1 && words[0].Text == "-":
		return c.Input
	}
	return nil
}

var echoFlag = regexp.MustCompile(`^-[neE]+$`)

func echoOutput(words []Word) []Word {
	for len(words) > 0 && echoFlag.MatchString(words[0].Text) {
		words = words[1:]
	}
	text := join(words, " ")
	if !strings.Contains(text.Text, `\`) || !text.Known() {
		return []Word{text}
	}
	// Whether echo reads escapes depends on the shell and its options.
	if unescaped, ok := unescapeOutput(text.Text); ok {
		return []Word{text, Literal(unescaped)}
	}
	return nil
}

// unescapeOutput keeps to the escapes on which all shells' echo and printf agree.
func unescapeOutput(text string) (string, bool) {
	if strings.Contains(strings.NewReplacer(`\\`, "", `\n`, "", `\t`, "").Replace(text), `\`) {
		return "", false
	}
	return unescape(text)
}

func printfOutput(words []Word) []Word {
	if len(words) == 0 || strings.HasPrefix(words[0].Text, "-") || !all(words, Word.Known) {
		return nil
	}
	format := words[0].Text
	if _, ok := unescapeOutput(format); !ok || strings.Count(format, "%") != strings.Count(format, "%s") {
		return nil
	}
	args := textsOf(words[1:])
	var out strings.Builder
	for out.Len() <= MaxScriptBytes {
		text, used, err := expand.Format(&expand.Config{}, format, args)
		if err != nil {
			break
		}
		out.WriteString(text)
		if args = args[used:]; used == 0 || len(args) == 0 {
			return []Word{Literal(out.String())}
		}
	}
	return nil
}
