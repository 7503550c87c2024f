package cli

import (
	"bufio"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"github.com/mattn/go-isatty"
	"github.com/spf13/cobra"

	"pdp/internal/text/visible"
)

// reports makes a command of a function that gets a result and one that prints it. With --json the result is
// printed as JSON instead. Beside a result, get may return an exitCode.
func reports[T any](p Process, command *cobra.Command,
	get func(ctx context.Context, args []string) (T, error), asText func(*printer, T),
) *cobra.Command {
	asJSON := jsonFlag(command)
	command.RunE = func(command *cobra.Command, args []string) error {
		result, outcome := get(command.Context(), args)
		if _, isResult := errors.AsType[exitCode](outcome); outcome != nil && !isResult {
			return outcome
		}
		out := p.printer()
		if *asJSON {
			out.json(result)
		} else {
			asText(out, result)
		}
		return cmp.Or(out.err, out.Flush(), outcome)
	}
	return command
}

func jsonFlag(command *cobra.Command) *bool {
	return command.Flags().Bool("json", false, "print the result as JSON")
}

// A printer writes to standard output. Flush reports an error in writing, and err one in encoding.
type printer struct {
	*bufio.Writer
	coloured bool
	err      error
}

func (p Process) printer() *printer {
	coloured := isTerminal(p.Stdout) && p.Env.Get("NO_COLOR") == "" && p.Env.Get("TERM") != "dumb"
	return &printer{Writer: bufio.NewWriter(p.Stdout), coloured: coloured}
}

// line prints one line. It escapes each value of type string, so that someone else's text cannot steer the terminal.
func (out *printer) line(format string, values ...any) {
	for i, value := range values {
		if text, isText := value.(string); isText {
			values[i] = visible.Text(text)
		}
	}
	fmt.Fprintf(out, format+"\n", values...)
}

func (out *printer) json(result any) {
	out.err = json.MarshalWrite(out, result,
		json.Deterministic(true), jsontext.WithIndent("  "), jsontext.AllowInvalidUTF8(true))
	fmt.Fprintln(out)
}

func isTerminal(w io.Writer) bool {
	file, isFile := w.(*os.File)
	return isFile && isatty.IsTerminal(file.Fd())
}

// The colours, as ANSI numbers them.
const dim, red, green, yellow = "2", "31", "32", "33"

// Painted text is escaped already, and may hold colour codes.
type painted string

func (out *printer) paint(colour, text string) painted {
	if !out.coloured || colour == "" {
		return painted(visible.Text(text))
	}
	return painted("\x1b[" + colour + "m" + visible.Text(text) + "\x1b[0m")
}

func (out *printer) verdict(word string) painted {
	colours := map[string]string{
		"allow": green, "approve": green, "ask": yellow, "confirm": yellow, "deny": red, "reject": red,
	}
	return out.paint(colours[word], word)
}
