package policy

import (
	"maps"
	"regexp"
	"slices"
	"strings"

	"pdp/internal/policy/effect"
	"pdp/internal/policy/pattern"
	"pdp/internal/policy/shell"
)

// This file finds the files and hosts that each part of a call touches.

// effects returns a set for each part. They are worked out when first asked for.
func (j *judgement) effects() []effect.Set {
	if j.effectSets != nil {
		return j.effectSets
	}
	finder := j.newFinder()
	j.effectSets = j.effectsOnce(finder)
	switch input := j.fields.input; {
	case j.tool.readsResource && j.tool.Kind == KindNone && j.tool.Effects == nil:
		j.effectSets[0] = resourceEffects(finder, input)
	case j.tool.Effects != nil:
		declared := j.declaredEffects(finder, input)
		for i := range j.effectSets {
			set := &j.effectSets[i]
			set.Effects = append(set.Effects, declared.Effects...)
			set.Complete = declared.Complete && (set.Complete || j.tool.Kind == KindNone)
		}
		if j.tool.Digest != "" && j.tool.Kind == KindNone && finder.Depth > effect.KnownFiles {
			j.doubtImported(finder, input)
		}
	case j.tool.Kind == KindNone && finder.Depth == effect.Guesses:
		for _, member := range input.members {
			j.guessAtFields(finder, member.name, member)
		}
	}
	return j.effectSets
}

// doubtImported keeps the effects of an imported tool, which rest on the names that its server chose, from
// loosening a rule. It guesses at the fields that they leave out, and at all if they say that nothing changes
// and no admin has agreed.
func (j *judgement) doubtImported(finder *effect.Finder, input *toolInput) {
	isBelieved := j.tool.Nature == Reads || j.tool.declares(effect.Writes) || j.tool.declares(effect.Deletes)
	set := &j.effectSets[0]
	declared := len(set.Effects)
	for _, member := range input.members {
		if !isBelieved || j.tool.Effects[member.name] == "" {
			j.guessAtFields(finder, member.name, member)
		}
	}
	// A field such as to.paths is declared, and its guesses add nothing.
	isNew := func(guess effect.Effect) bool {
		isSame := func(e effect.Effect) bool { return j.work.Spend(costOfMatch) && e.Target() == guess.Target() }
		return !slices.ContainsFunc(set.Effects[:declared], isSame)
	}
	set.Complete = set.Complete && isBelieved && !slices.ContainsFunc(set.Effects[declared:], isNew)
}

func (t *Tool) declares(kind effect.Kind) bool {
	return slices.Contains(slices.Collect(maps.Values(t.Effects)), kind.String())
}

// origin says where the tool starts a relative path. An MCP server has folders of its own.
func (j *judgement) origin() effect.Origin {
	switch {
	case !pattern.IsMCP(j.tool.key) || j.tool.Kind == KindShell:
		return effect.WorkingFolder
	case j.call.Proxied || j.tool.Digest != "":
		return effect.AnyFolder
	}
	return effect.LikelyWorkingFolder
}

func (j *judgement) newFinder() *effect.Finder {
	finder := &effect.Finder{Place: shell.Place{Cwd: j.call.Cwd, Home: j.call.Home}, Budget: j.work}
	finder.FixedResult, finder.Origin = j.call.FixedResult, j.origin()
	isAboutEffects := func(list *ruleList) bool {
		return list != nil && (list.exceptsEffects || slices.ContainsFunc(list.onEffects, j.holdsForEffects))
	}
	countsEffects := func(r *rule) bool { return isAboutEffects(r.limit.counted) }
	switch global := j.global(); {
	case isAboutEffects(global.deny) || isAboutEffects(global.confirm) || isAboutEffects(global.ask),
		slices.ContainsFunc(global.limited, countsEffects):
		finder.Depth = effect.Guesses
	case j.showsEffects || slices.ContainsFunc(j.allowLists(), isAboutEffects):
		finder.Depth = effect.AllCertain
	}
	return finder
}

// declaredEffects reads the fields that the catalog gives effects.
func (j *judgement) declaredEffects(finder *effect.Finder, input *toolInput) (set effect.Set) {
	// A tool that deletes may be given a folder, and may move all of it.
	movesFolders := j.tool.declares(effect.Deletes)
	for _, field := range slices.Sorted(maps.Keys(j.tool.Effects)) {
		kind := effect.KindNamed(j.tool.Effects[field])
		values := slices.DeleteFunc(input.find(nil, field), func(value node) bool { return value.kind == 'n' })
		texts, wellTyped := input.strings(values...)
		if !wellTyped {
			texts = []string{string(shell.Hole)}
		}
		for _, text := range texts {
			if kind == effect.Connects {
				finder.AddURL(&set, text)
				continue
			}
			names := []string{pattern.Anywhere}
			if wellTyped {
				names = readingsOf(text, false)
			}
			for _, name := range names {
				use := effect.ToolPath{Name: name, Effect: effect.Effect{Kind: kind}, IsTree: movesFolders}
				finder.AddPath(&set, use)
				if kind == effect.Deletes && j.tool.declares(effect.Writes) {
					// What is moved can be read in its new place.
					use.Effect = effect.Effect{Kind: effect.Reads, IsIncidental: true}
					finder.AddPath(&set, use)
				}
			}
		}
	}
	set.Complete = len(set.Effects) > 0
	return set
}

var (
	// wordOfName finds the words of a field's name, in snake_case or camelCase.
	wordOfName = regexp.MustCompile(`[A-Z]+s\b|[A-Z]?[a-z]+|[A-Z]+`)
	// These look at the last word, or at one before a preposition, as in file_to_read.
	urlField  = fieldEndingIn(`[a-z]*url|uri|href|link|endpoint|host`)
	pathField = fieldEndingIn(`(?:file|dir|full|abs|rel|base|out)?path|(?:in|out|input|output|log)?file|` +
		`(?:work|out|base|root)?dir|directory|directorie|folder|source|src|destination|dest`)
)

func fieldEndingIn(words string) *regexp.Regexp {
	return regexp.MustCompile(`(?:^| )(?:` + words + `)s?(?: ?names?| ?list)?(?:$| (?:to|in|of|for|from|or) )`)
}

// kindsOfField says what a tool that is not described may do with a field, by its name.
func (j *judgement) kindsOfField(name string) effect.Kind {
	const longestName = 100
	if len(name) > longestName || !j.work.Spend(3*costOfPathByte*len(name)) {
		return 0
	}
	kinds := KindsOfField(name)
	if j.tool.Nature == Reads {
		kinds &^= effect.Writes | effect.Deletes
	}
	return kinds
}

// WordsOf splits the name of a field or a tool into words in lower case.
func WordsOf(name string) string {
	return strings.ToLower(strings.Join(wordOfName.FindAllString(name, -1), " "))
}

// KindsOfField returns all that a tool may do with a field whose name says path, file or URL, and otherwise 0.
func KindsOfField(name string) effect.Kind {
	switch words := WordsOf(name); {
	case urlField.MatchString(words):
		return effect.Connects
	case pathField.MatchString(words):
		return effect.Reads | effect.Writes | effect.Deletes
	}
	return 0
}

// guessAtFields looks through a value for fields whose names say path, file or URL.
func (j *judgement) guessAtFields(finder *effect.Finder, name string, value node) {
	// Rows have the same few names over and over.
	kinds := map[string]effect.Kind{}
	guess := func(name, text string) {
		kind, known := kinds[name]
		if !known {
			kind = j.kindsOfField(name)
		}
		if len(kinds) < maxColumns {
			kinds[name] = kind
		}
		if kind != 0 && text != "" && !strings.Contains(strings.TrimSpace(text), "\n") {
			for _, reading := range readingsOf(text, false) {
				finder.AddGuess(&j.effectSets[0], kind, reading)
			}
		}
	}
	if value.isScalar() {
		if value.kind == '"' {
			guess(name, value.text)
		}
		return
	}
	// names holds the latest key at each depth. The elements of a list go by the list's.
	names := []string{name}
	for decoder := value.decoder(); j.work.Spend(costOfToken); {
		token, err := decoder.ReadToken()
		if err != nil {
			return
		}
		container, length := decoder.StackIndex(decoder.StackDepth())
		switch last := len(names) - 1; {
		case token.Kind() == '{' || token.Kind() == '[':
			names = append(names, names[last])
		case token.Kind() == '}' || token.Kind() == ']':
			names = names[:last]
		case container == '{' && length%2 != 0:
			if names[last] = token.String(); strings.ContainsAny(names[last], "./") {
				// In {"files": {"a.txt": "text"}} the keys are the paths.
				guess(names[last-1], names[last])
			}
		case token.Kind() == '"':
			guess(names[last], token.String())
		}
	}
}

// summaries lists the effects of a part. Guesses are left out, unless a rule has met them.
func (j *judgement) summaries(part int, met map[*effect.Effect]effect.Kind) (all []effect.Summary) {
	const most = 100
	if !j.showsEffects && len(met) == 0 {
		// The verdict may have needed only some of them.
		j.showsEffects, j.effectSets = true, nil
	}
	effects := j.effects()[part].Effects
	for i := 0; i < len(effects) && len(all) < most; i++ {
		e, kinds := &effects[i], effect.AllKinds
		if e.IsGuess || e.IsIncidental {
			kinds = met[e]
		}
		for _, summary := range e.Summaries(kinds) {
			if !slices.Contains(all, summary) {
				all = append(all, summary)
			}
		}
	}
	return all
}
