package hooks

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"regexp"
	"strings"
	"time"

	"pdp/internal/config/hookdef"
	"pdp/internal/hooks/sandbox"
)

// The interpreter that would run a script also parses it, since no other parser agrees with it in every case.
// The script is only their input. Each prints "line N: what is wrong", or nothing.
const (
	bashParser = `#!/bin/bash
"$BASH" -n %s 2>&1
exit 0
`
	pythonParser = `#!/usr/bin/env python3
import sys
try:
    compile(sys.stdin.buffer.read(), "hook", "exec")
except SyntaxError as error:
    print(f"line {error.lineno or 1}: {error.msg}")
except ValueError as error:
    print(f"line 1: {error}")
`
	parseTimeout = 10 * time.Second
)

var (
	parserReport = regexp.MustCompile(`\bline (\d+): (?:warning: )?(.*)`)
	// bashGaveUp finds what bash says as it exits with status 2, which is also how a hook blocks.
	bashGaveUp = regexp.MustCompile(`(?m)^/\S+: (?:eval: )?line \d+: (?:syntax error|unexpected EOF)`)

	errSyntax = errors.New("its script has a syntax error")
)

// SyntaxMistake parses a command hook's script without running it, and says what is wrong with it, if anything.
// An error means that it could not tell.
func (r *Runner) SyntaxMistake(ctx context.Context, h *hookdef.Hook) (string, error) {
	parser := pythonParser
	if strings.HasPrefix(h.Program, "#!/bin/bash") {
		// A shopt that is only parsed does not switch the further syntax on.
		options := ""
		if strings.Contains(h.Program, "extglob") {
			options = "-O extglob"
		}
		parser = fmt.Sprintf(bashParser, options)
	}
	ctx, cancel := context.WithTimeout(ctx, parseTimeout)
	defer cancel()
	if err := r.parsing.Acquire(ctx, 1); err != nil {
		return "", errOverloaded
	}
	defer r.parsing.Release(1)
	result, err := r.config.Scripts.Run(ctx, sandbox.Job{
		Script: parser, Input: func(string) ([]byte, error) { return []byte(h.Program), nil },
	})
	report := parserReport.FindStringSubmatch(string(result.Stdout))
	switch {
	case err != nil || result.ExitCode != 0:
		return "", cmp.Or(err, fmt.Errorf("the parser exited with status %d", result.ExitCode))
	case report == nil:
		return strings.TrimSpace(string(result.Stdout)), nil
	case h.Command != "":
		return report[2], nil
	}
	return "in its line " + report[1] + ", " + report[2], nil
}
