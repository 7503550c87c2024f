package convert

import (
	"path"
	"regexp"
	"slices"
	"strings"

	"pdp/internal/policy/effect"
	"pdp/internal/policy/pattern"
)

func (c *conversion) pathRule(tool, written string) {
	pathIgnored := tool != "Read" && tool != "Edit"
	if pathIgnored {
		if c.isAllow {
			c.note("Claude Code ignores a path for " + tool + ": Edit(path) covers all tools that write")
			return
		}
		c.note("Claude Code ignores a path for " + tool + ", and here it takes effect")
	}
	for _, glob := range c.globs(written) {
		switch {
		case !c.isAllow && tool == "Read":
			// What may not be read may not be edited either.
			c.restrict(effect.Reads, glob, tool)
			c.restrict(effect.Writes, glob, writers()...)
		case !c.isAllow:
			c.restrict(effect.Writes, glob, writers()...)
		case tool == "Edit":
			c.add(glob, writers()...)
			if slices.Contains([]string{"./*", "~/*", "/*"}, glob) {
				c.note("also covers .git, .claude and others that Claude Code asks about: add confirm rules")
			}
		default:
			c.add(glob, tool)
		}
	}
}

var (
	// drive is a Windows drive as Claude Code spells it (//c/), or as Windows does (//C:/ and C:\).
	drive = regexp.MustCompile(`^(?://([A-Za-z])(?:/|$)|/{0,2}([A-Za-z]):(?:[/\\]|$))`)
	// token is an escaped character or a wildcard in the syntax of gitignore.
	token = regexp.MustCompile(`\\.|\*+|\?|\[[^\]]+\]`)
)

// maxAnyDepth bounds the ** in a pattern, each of which doubles the globs that it takes.
const maxAnyDepth = 4

// globs turns a pattern in the syntax of gitignore into ours.
func (c *conversion) globs(written string) (globs []string) {
	if strings.HasPrefix(written, "!") {
		c.note("a negation has no counterpart: use except on the rule that it narrows")
		return nil
	}
	starts, rest := c.starts(written)
	if len(starts) == 0 {
		return nil
	}
	if rest == "" || rest == "." || strings.HasSuffix(rest, "/") {
		rest = path.Join(rest, "**")
	}
	segments := strings.Split(rest, "/")
	if !strings.Contains(written, "/") && strings.HasPrefix(written, "*") && written != "**" {
		segments = []string{"**", rest} // A bare name is looked for at any depth.
	}
	if c.isAllow && !hasExactGlob(segments) {
		c.note("* crosses folders here and is the only wildcard, and .. is followed, so this would allow more")
		return nil
	}
	for _, start := range starts {
		for _, tail := range c.spell(segments) {
			if start == "" && tail == "*" {
				tail = "./*" // Alone, a star is every path on the machine.
			}
			globs = append(globs, start+tail)
			if c.mayBeFolder(tail) {
				globs = append(globs, start+tail+"/*")
			}
		}
	}
	return globs
}

// starts returns the folders that a pattern starts at, and the rest of it. The empty start is any depth.
func (c *conversion) starts(written string) (starts []string, rest string) {
	if found := drive.FindStringSubmatch(written); found != nil {
		windows, rest := strings.ToUpper(found[1]+found[2])+":/", written[len(found[0]):]
		switch {
		case found[1] != "":
			return []string{"/" + found[1] + "/", windows}, rest
		case c.isAllow:
			c.note("Claude Code spells a Windows path as //c/folder, and this form allows nothing there")
			return nil, ""
		}
		return []string{windows}, strings.ReplaceAll(rest, `\`, "/")
	}
	switch {
	case strings.HasPrefix(written, "//*") && !c.isAllow:
		return []string{"/", "*:/", "*/"}, written[2:] // The wildcard may stand for a drive.
	case strings.HasPrefix(written, "//"):
		return []string{"/"}, written[2:]
	case strings.HasPrefix(written, "~/"):
		return []string{"~/"}, written[2:]
	case strings.HasPrefix(written, "/"):
		return c.besideSettings(), written[1:]
	case c.isAllow:
		return []string{"./"}, strings.TrimPrefix(written, "./")
	}
	return []string{""}, strings.TrimPrefix(written, "./")
}

// besideSettings returns where "/path" starts.
func (c *conversion) besideSettings() []string {
	root := pattern.Exact(strings.TrimSuffix(c.root, "/")) + "/"
	switch {
	case strings.HasPrefix(c.root, "~"):
		c.note("starts at " + root + ", as it does in a user's settings")
		return []string{root}
	case !c.isAllow:
		c.note("started at the settings' project, and now matches at any depth")
		if c.root == "" {
			return []string{""}
		}
		return []string{"", root}
	case c.root == "":
		c.note("the project that it starts at is not known: write an absolute path, or ./ for the working folder")
		return nil
	}
	c.note("starts at " + root + ", where the project is on this machine")
	return []string{root}
}

// hasExactGlob reports whether our globs can match just what the segments do. Our * crosses folders, so that holds
// for src/** and **/*.go, but not for src/*.go.
func hasExactGlob(segments []string) bool {
	for i, segment := range segments {
		if i > 0 && i == len(segments)-1 && segments[i-1] == "**" {
			segment = strings.TrimLeft(segment, "*") + "suffix"
		}
		wild := slices.ContainsFunc(token.FindAllString(segment, -1), func(t string) bool { return t[0] != '\\' })
		isName := segment != "" && segment != "." && segment != ".."
		if !isName || wild && segment != "**" {
			return false
		}
	}
	return strings.Count(strings.Join(segments, "/"), "**") <= maxAnyDepth
}

// spell returns the globs for segments. a/**/b takes two, a/b and a/*/b, since ** may stand for no folder at all.
func (c *conversion) spell(segments []string) []string {
	globs := []string{""}
	for i, segment := range segments {
		endings := []string{c.spellSegment(segment) + "/"}
		switch {
		case segment != "**" || i == len(segments)-1:
		case strings.HasPrefix(segments[i+1], "*"):
			continue // The next star crosses folders by itself.
		case len(globs) < 1<<maxAnyDepth:
			endings = []string{"", "*/"}
		default:
			endings = []string{"*"}
		}
		var longer []string
		for _, glob := range globs {
			for _, ending := range endings {
				longer = append(longer, glob+ending)
			}
		}
		globs = longer
	}
	for i, glob := range globs {
		globs[i] = path.Clean(glob)
	}
	return globs
}

func (c *conversion) spellSegment(segment string) string {
	return token.ReplaceAllStringFunc(segment, func(found string) string {
		switch found[0] {
		case '\\':
			return pattern.Exact(found[1:])
		case '?', '[':
			c.note("? and [] have become *, which matches more")
		}
		return "*"
	})
}

// mayBeFolder reports whether a glob also stands for what is under it. A deny assumes so of any name,
// and an allow only of one that looks like a folder's: src, but not main.go or .env.
func (c *conversion) mayBeFolder(glob string) bool {
	if c.isAllow {
		name := strings.TrimPrefix(path.Base(glob), ".")
		return !strings.ContainsAny(name, ".*") && name != "env"
	}
	return !strings.HasSuffix(glob, "*") || strings.HasSuffix(glob, `\*`)
}
