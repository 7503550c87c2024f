package judge

import (
	"context"
	"fmt"
	"regexp"
	"strings"
	"sync"
	"unicode/utf8"

	"pdp/internal/policy/mask"
)

const (
	maxResult = 16 << 10
	// maxAllResults bounds what the tools add to one conversation.
	maxAllResults = 128 << 10
	maxLine       = 2 << 10
	maxPattern    = 512
)

// A transcript is all that the model's tools can read.
type transcript struct {
	// lines are masked before any search, so that a pattern cannot probe for a secret.
	lines func() []string
	sent  int
}

func newTranscript(masker mask.Masker, text string) *transcript {
	return &transcript{lines: sync.OnceValue(func() []string {
		return splitLines(strings.ToValidUTF8(masker.Text(text), "\uFFFD"))
	})}
}

// splitLines breaks up long lines, so that every part of the text can be read.
func splitLines(text string) (lines []string) {
	for line := range strings.Lines(text) {
		line = strings.TrimRight(line, "\r\n")
		for len(line) > maxLine {
			cut := maxLine
			if space := strings.LastIndexByte(line[:cut], ' '); space > maxLine/2 {
				cut = space + 1
			}
			for !utf8.RuneStart(line[cut]) {
				cut--
			}
			lines, line = append(lines, line[:cut]), line[cut:]
		}
		lines = append(lines, line)
	}
	return lines
}

// read goes to the end when last is not positive.
func (t *transcript) read(ctx context.Context, first, last int) string {
	if last <= 0 || last > len(t.lines()) {
		last = len(t.lines())
	}
	return t.list(ctx, first, last, func(string) bool { return true })
}

func (t *transcript) grep(ctx context.Context, pattern string, first int) string {
	expression, err := regexp.Compile("(?i)" + pattern)
	if err != nil {
		contains := func(line string) bool { return strings.Contains(strings.ToLower(line), strings.ToLower(pattern)) }
		return t.list(ctx, first, len(t.lines()), contains)
	}
	return t.list(ctx, first, len(t.lines()), expression.MatchString)
}

// list numbers the wanted lines, and says so when it leaves some out.
func (t *transcript) list(ctx context.Context, first, last int, wanted func(line string) bool) string {
	lines := t.lines()
	var result strings.Builder
	for n := first; n <= last && ctx.Err() == nil; n++ {
		line := lines[n-1]
		if !wanted(line) {
			continue
		}
		if size := result.Len() + len(line); t.sent+size > maxAllResults {
			fmt.Fprintf(&result, "[stopped before line %d of %d: no more can be read]", n, len(lines))
			break
		} else if size > maxResult {
			fmt.Fprintf(&result, "[stopped before line %d of %d: call again with that start_line]", n, len(lines))
			break
		}
		fmt.Fprintf(&result, "%d: %s\n", n, line)
	}
	if result.Len() == 0 {
		return fmt.Sprintf("[no such lines among the transcript's %d]", len(lines))
	}
	t.sent += result.Len()
	return result.String()
}
