package convert

import (
	"path"
	"strings"

	"pdp/internal/lazy"
)

func (c *conversion) pathRule(tool, written string) {
	if tool != "Read" && tool != "Edit" {
		if c.allows {
			c.note("Claude Code ignores a path for " + tool + ": Edit(path) covers all tools that write")
			return
		}
		c.note("Claude Code ignores a path for " + tool + ", and here it takes effect")
	}
	for _, glob := range c.globs(written) {
		switch {
		case tool != "Read" && tool != "Edit":
			c.add(glob, tool)
		case tool == "Edit":
			c.add(glob, writers()...)
		case c.allows:
			c.add(glob, tool)
		default:
			// What may not be read may not be edited or printed either.
			c.add(glob, append(writers(), tool)...)
			for _, program := range []string{"cat", "head", "tail"} {
				for _, operand := range operands(glob) {
					c.add(program+" "+operand, "Bash")
				}
			}
		}
	}
	if tool == "Read" && !c.allows && len(c.patterns) > 0 {
		c.note("of searches and shell commands, only cat, head and tail are stopped")
	}
}

func operands(glob string) []string {
	if strings.ContainsAny(glob, ` '"$;&|<>()`) {
		return nil
	}
	if glob = strings.TrimPrefix(glob, "~/"); strings.HasPrefix(glob, "/") || strings.HasPrefix(glob, "*") {
		return []string{glob}
	}
	return []string{glob, "*/" + glob}
}

var (
	oneCharacter = lazy.Regexp(`\?|\[[^\]]*\]`)
	stars        = lazy.Regexp(`\*+`)
	// anyDepth is a pattern whose wildcards already cross folders, as all of ours do.
	anyDepth = lazy.Regexp(`^[^*]*(?:\*\*(?:/\*[^*/]*)?)?$|^\*[^*/]*$`)
)

// globs turns a pattern in the syntax of gitignore into ours.
func (c *conversion) globs(written string) []string {
	glob := written
	switch {
	case strings.HasPrefix(glob, "!"):
		c.note("a negation has no counterpart: use except on the rule that it narrows")
		return nil
	case strings.HasPrefix(glob, "//"):
		glob = glob[1:]
	case strings.HasPrefix(glob, "/"):
		glob = glob[1:]
		c.note("started at the settings' project, and now starts at the call's working folder")
	case strings.HasPrefix(glob, "~/") && c.allows:
		c.note("pdp does not know the home folder: write the absolute path")
		return nil
	}
	anchored := strings.Contains(strings.TrimSuffix(written, "/"), "/")
	if glob = strings.TrimPrefix(glob, "./"); strings.HasSuffix(glob, "/") || glob == "" {
		glob += "**"
	}
	// Two stars cross folders only as a whole segment.
	segments := strings.Split(glob, "/")
	for i, segment := range segments {
		if segment != "**" {
			segments[i] = stars().ReplaceAllString(segment, "*")
		}
	}
	glob = strings.Join(segments, "/")
	// With no folder between them, the parts on either side of /**/ are neighbours.
	near, far := strings.ReplaceAll("/"+glob, "/**/", "/")[1:], strings.Replace(glob, "**/*", "*", 1)
	if c.allows {
		if oneCharacter().MatchString(glob) || !anyDepth().MatchString(strings.Replace(glob, "**/", "**/*", strings.Count(glob, "**/")-strings.Count(glob, "**/*"))) ||
			anchored && strings.HasPrefix(glob, "*") && !strings.HasPrefix(glob, "**") {
			c.note("* crosses folders here and is the only wildcard, so this would allow more")
			return nil
		}
	} else if oneCharacter().MatchString(glob) {
		c.note("? and [] have become *, which matches more")
	}
	flat := func(glob string) string {
		return stars().ReplaceAllString(oneCharacter().ReplaceAllString(glob, "*"), "*")
	}
	globs := []string{flat(far)}
	if strings.Contains(far, "**/") {
		globs = append(globs, flat(near))
	}
	// Any name may be a folder, and then stands for all that is in it. An allow takes only the likely ones for that.
	name := strings.TrimPrefix(path.Base(glob), ".")
	if likely := !strings.ContainsAny(name, ".*") && name != "env"; likely || !c.allows && !strings.HasSuffix(globs[0], "*") {
		for _, glob := range globs {
			globs = append(globs, glob+"/*")
		}
	}
	return globs
}
