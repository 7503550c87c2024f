package shell

import (
	"slices"
	"strings"
)

// withInput walks the command of xargs or parallel, which gets further words from input.
func (w *walker) withInput(c *Command, words []Word) {
	runs, items := c.runs(), w.stdin.texts
	w.stdin = stream{}
	item := itemOf(c)
	end := slices.IndexFunc(words, func(word Word) bool { return slices.Contains(runs.Until, word.Text) })
	if end >= 0 {
		words, items, item = words[:end], words[end+1:], item.comingFrom(Computed)
	}
	placeholder := inputPlaceholder(c, words)
	if len(words) == 0 || !placeholder.Known() {
		w.unknownScript(computedWord("its input", One))
		return
	}
	switch {
	case runs.As == asJoined && !c.has(direct):
		w.joinedWithInput(c, words, placeholder.Text)
	case placeholder.Text != "":
		w.run(replaceAll(words, placeholder.Text, item.single()))
	default:
		w.run(append(slices.Clip(words), item))
	}
	// Input that is spelled out is tried too, so that a deny matches it for certain.
	certainty := Certain
	if runs.As != asArgv {
		certainty = Guessed
	}
	for _, item := range items {
		if item.Known() && w.certainty == Certain {
			w.guess(certainty, func() { w.withKnownInput(words, placeholder.Text, item.Text) })
		}
	}
}

// itemOf returns the words that xargs takes from its input.
func itemOf(c *Command) Word {
	item := computedWord("…", Any)
	endsLine := func(delimiter Word) bool { return isOneOf(delimiter.Text, `\n`, `\0`, "\n") }
	if !all(c.Values("--delimiter"), endsLine) || c.has(readsFile) || !c.AllFlagsListed() {
		return item.comingFrom(Computed)
	}
	return item.comingFrom(c.inputSource).shaped(c.inputShape)
}

// inputPlaceholder returns the text that input replaces; it is empty if input is appended.
func inputPlaceholder(c *Command, words []Word) Word {
	found := Word{}
	if pattern := c.runs().Placeholders; pattern != nil {
		found = Literal(pattern.FindString(join(words, " ").Text))
	}
	for _, use := range c.Flags {
		if use.listed.is(placeholder) {
			found = append(slices.Clip(use.Values), Literal("{}"))[0]
		}
	}
	return found
}

// joinedWithInput follows parallel, which quotes each input and hands the line to a shell.
func (w *walker) joinedWithInput(c *Command, words []Word, placeholder string) {
	const input = `"${_}"`
	line := join(words, " ")
	if placeholder == "" {
		line = join([]Word{line, Literal("${_}")}, " ")
	} else {
		line.Text = strings.ReplaceAll(line.Text, placeholder, input)
		if pattern := c.runs().Placeholders; pattern != nil {
			// The pattern would match the braces just put in, so they are set aside meanwhile.
			setAside := strings.ReplaceAll(line.Text, input, "\x01")
			line.Text = strings.ReplaceAll(pattern.ReplaceAllLiteralString(setAside, input), "\x01", input)
		}
	}
	w.childScript(line)
}

func (w *walker) withKnownInput(words []Word, placeholder, input string) {
	if placeholder == "" {
		fields, _ := splitQuoted(input)
		w.run(slices.Concat(words, fields))
		return
	}
	for line := range strings.Lines(input) {
		filled := slices.Clone(words)
		for i, word := range filled {
			if word.Known() && w.spend(strings.Count(word.Text, placeholder)*len(line)) {
				filled[i].Text = strings.ReplaceAll(word.Text, placeholder, strings.TrimSpace(line))
			}
		}
		if w.run(filled) == nil {
			return
		}
	}
}
