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
	// shellExpression is no file's name: it starts the program, follows a flag or ends the line.
	shellExpression = regexp.MustCompile(`^\.[*+](?:[^/]|$)|(?:^|\s)-[\w-]*(?:\[\w+\]|\.[*+])|\w\.[*+]-|(?:^|\s)\.\+|` +
		`\[(?:\w-\w)+\][*+]|\w\$$`)
	wordThenAnyText = regexp.MustCompile(`^([\w-]+)\.[*+]`)
	wordChoice      = regexp.MustCompile(`^[\w-]+(?:\|[\w-]+)+$`)

	otherWildcard = regexp.MustCompile(`\?|\[[^\]]+\]|\{[^}]*,[^}]*\}`)
	// routeName is a file or folder of a web framework, such as [id] or [[...slug]].
	routeName      = regexp.MustCompile(`(?:^|[/-])\[\[?(?:\.\.\.)?[\w=-]{2,}\]\]?(?:$|[/.-])`)
	characterRange = regexp.MustCompile(`\[(?:\w-\w)+\]`)
)

const (
	withSubcommands = `kubectl oc helm az aws gcloud gh git terraform tofu docker podman systemctl npm cargo`
	// onFiles are the programs and subcommands for which .* is likely to mean the hidden files.
	onFiles = `rm rmdir shred mv cp ln ls cat head tail less grep rg find du stat chmod chown chgrp touch tee tar
		zip rsync scp sed source vi vim nano add checkout restore clean diff *`
)

func among(list, word string) bool { return slices.Contains(strings.Fields(list), word) }

func (p *pass) isRegularExpression(argument string, kind policy.Kind) bool {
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
		stem := wordThenAnyText.FindStringSubmatch(word)
		switch {
		case word == ".*" && !slices.ContainsFunc(words[:i], func(w string) bool { return among(onFiles, w) }),
			stem != nil && i == 1 && among(withSubcommands, words[0]),
			// Some programs do have a dot in their names: mkfs.ext4, python3.12.
			stem != nil && i == 0 && p.Engine.Knows(stem[1]) && !among("mkfs fsck mount python2 python3 pip3", stem[1]),
			wordChoice.MatchString(word) && !p.Engine.Knows(word[strings.LastIndexByte(word, '|')+1:]):
			return true
		}
	}
	return false
}

func hasOtherWildcard(path string) bool {
	return strings.Contains(path, "*") &&
		(characterRange.MatchString(path) ||
			otherWildcard.MatchString(routeName.ReplaceAllString(strings.ReplaceAll(path, "/", "//"), "/")))
}
