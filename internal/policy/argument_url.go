package policy

import (
	"regexp"
	"strings"

	"pdp/internal/policy/effect"
	"pdp/internal/policy/pattern"
)

type addressArgument struct {
	pattern.Address
	// rawFile is where the runtime may fetch the same file instead. An allow need not name it.
	rawFile *pattern.Address
	// onlyFetches is set if the tool sends nothing but the URL.
	onlyFetches bool
}

func (a addressArgument) effects(finder *effect.Finder) effect.Set {
	set := effect.Set{Complete: a.onlyFetches}
	if finder.AddURL(&set, a.String()); a.rawFile != nil {
		first := len(set.Effects)
		finder.AddURL(&set, a.rawFile.Host())
		for i := range set.Effects[first:] {
			set.Effects[first+i].IsIncidental = true
		}
	}
	return set
}

func (a addressArgument) match(patterns argumentPatterns) pattern.Outcome {
	if a.rawFile != nil {
		return max(patterns.url.Match(a.Address), patterns.url.Match(*a.rawFile))
	}
	return patterns.url.Match(a.Address)
}

func (a addressArgument) covered(patterns argumentPatterns) bool {
	return patterns.url.Covers(a.Address)
}

func (addressArgument) mayWrite() bool { return false }

func (addressArgument) doubt(text string) (reason, remedy string) {
	return "clients would read " + text + " in different ways", "write the URL in its plain form"
}

func (a addressArgument) cost() int { return 4*costOfMatch + 4*len(a.String()) }

func addressArguments(input *toolInput, values []node, tool *Tool) (items []argument) {
	d, onlyFetches := tool.dialect, tool.Kind == KindURL && tool.Nature != Writes
	for _, value := range values {
		urls, _ := input.strings(value)
		if d == prose && strings.EqualFold(value.name, "prompt") {
			urls = mentionedURLs(strings.Join(urls, " "))
		}
		for _, url := range urls {
			if !input.work.Admit(len(items)+1) || !input.work.Spend(2*costOfPathByte*len(url)) {
				return items
			}
			item := addressArgument{Address: pattern.NewAddress(url), onlyFetches: onlyFetches}
			if file, isPage := item.RawFile(); isPage && d == prose {
				item.rawFile = &file
			}
			items = append(items, item)
		}
	}
	return items
}

var (
	urlStart = regexp.MustCompile(`(?i)\b(?:[a-z][a-z0-9+]*://|https?:)`)
	hasPath  = regexp.MustCompile(`://[^/]*/`)
)

// mentionedURLs finds the URLs in a prompt, which Gemini CLI splits at what JavaScript calls white space.
func mentionedURLs(prompt string) (urls []string) {
	const nextLine = '\u0085'
	for word := range strings.FieldsFuncSeq(prompt, func(r rune) bool { return effect.IsSpace(r) && r != nextLine }) {
		if len(urls) > maxArguments || !strings.Contains(word, "://") {
			continue
		}
		start := urlStart.FindStringIndex(word)
		if start == nil {
			continue
		}
		url := strings.TrimRight(word[start[0]:], `.,;:!?)'"`)
		urls = append(urls, url)
		// What looks like the end of a sentence is fetched too, and "/.." leads elsewhere.
		if url != word[start[0]:] && strings.HasSuffix(word, ".") && hasPath.MatchString(url) {
			urls = append(urls, word[start[0]:])
		}
	}
	return urls
}
