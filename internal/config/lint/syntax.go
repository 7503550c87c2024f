package lint

import (
	"regexp"
	"slices"
	"strings"

	"pdp/internal/policy"
)

// This file tells the syntax of regular expressions and of other globs from text that only looks like it.

var (
	regularExpression = regexp.MustCompile(`^\^|\\[sbwd][+*]|\(\w+(\|\w+)+\)|\.[*+]\\\.`)
	quoted            = regexp.MustCompile(`'[^']*'|"[^"]*"`)
	// shellExpression finds such syntax where no file's name could stand: .*rm, rm -r.* or main$.
	shellExpression = regexp.MustCompile(`^\.[*+](?:[^/]|$)|(?:^|\s)-[\w-]*(?:\[\w+\]|\.[*+])|\w\.[*+]-|(?:^|\s)\.\+|` +
		`\[(?:\w-\w)+\][*+]|\w\$$`)
	wordThenAnyText = regexp.MustCompile(`^([\w-]+)\.[*+]`)
	wordChoice      = regexp.MustCompile(`^[\w-]+(?:\|[\w-]+)+$`)

	otherWildcard = regexp.MustCompile(`\?|\[[^\]]+\]|\{[^}]*,[^}]*\}`)
	// routeName is a file or folder of a web framework, such as [id] or [[...slug]].
	routeName      = regexp.MustCompile(`(?:^|[/-])\[\[?(?:\.\.\.)?[\w=-]{2,}\]\]?(?:$|[/.-])`)
	characterRange = regexp.MustCompile(`\[(?:\w-\w)+\]`)
)

func (p *pass) isRegularExpression(argument string, kind policy.Kind) bool {
	// All that is looked for below has one of these, and most patterns have none.
	if !strings.ContainsAny(argument, `^$\|.[`) {
		return false
	}
	if kind != policy.KindShell {
		return regularExpression.MatchString(argument)
	}
	// Quoted text may be a regular expression that the command itself takes.
	argument = quoted.ReplaceAllString(argument, "''")
	if regularExpression.MatchString(argument) || shellExpression.MatchString(argument) {
		return true
	}
	words := strings.Fields(argument)
	for i, word := range words {
		if p.isExpressionWord(word, words[:i]) {
			return true
		}
	}
	return false
}

// isExpressionWord judges one word of a command by the words before it.
func (p *pass) isExpressionWord(word string, before []string) bool {
	switch stem := wordThenAnyText.FindStringSubmatch(word); {
	case word == ".*": // kubectl get .*, but not rm .*
		return !slices.ContainsFunc(before, known().OnFiles.has)
	case stem != nil && len(before) == 0: // kubectl.*, but not mkfs.*
		return p.Engine.Knows(stem[1]) && !known().DottedPrograms.has(stem[1])
	case stem != nil && len(before) == 1: // kubectl delete.*
		return known().WithSubcommands.has(before[0])
	}
	// get|list is a choice, and ps|grep is a pipe.
	return wordChoice.MatchString(word) && !p.Engine.Knows(word[strings.LastIndexByte(word, '|')+1:])
}

// hasOtherWildcard finds the ?, [] and {} of other globs beside a *, as in src/*.{js,ts}.
func hasOtherWildcard(path string) bool {
	// Slashes are doubled because each match takes one, and route names may follow one another.
	withoutRoutes := routeName.ReplaceAllString(strings.ReplaceAll(path, "/", "//"), "/")
	return strings.Contains(path, "*") && (characterRange.MatchString(path) || otherWildcard.MatchString(withoutRoutes))
}
