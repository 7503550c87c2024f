package cli

import (
	"bufio"
	"io"
	"os"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"github.com/mattn/go-isatty"
	"github.com/spf13/cobra"

	"pdp/internal/text/visible"
)

// An output shows a command's result to a person or, with --json, to a program.
type output struct {
	to               io.Writer
	asJSON, coloured bool
}

func (p Process) output(command *cobra.Command) *output {
	out := &output{to: p.Stdout, coloured: p.coloured}
	command.Flags().BoolVar(&out.asJSON, "json", false, "print the result as JSON")
	return out
}

func (o *output) show(result any, asText func(io.Writer)) error {
	w := bufio.NewWriter(o.to)
	if !o.asJSON {
		asText(w)
		return w.Flush()
	}
	if err := json.MarshalWrite(w, result, json.Deterministic(true), jsontext.WithIndent("  "), jsontext.AllowInvalidUTF8(true)); err != nil {
		return err
	}
	_ = w.WriteByte('\n') // Flush reports the error.
	return w.Flush()
}

// plain keeps someone else's text from steering the terminal.
func plain(text string) string { return visible.Text(text) }

func (Process) isTerminal(w io.Writer) bool {
	file, isFile := w.(*os.File)
	return isFile && isatty.IsTerminal(file.Fd())
}

// The colours, as ANSI numbers them.
const dim, red, green, yellow = "2", "31", "32", "33"

func (o *output) paint(colour, text string) string {
	if !o.coloured || colour == "" {
		return text
	}
	return "\x1b[" + colour + "m" + text + "\x1b[0m"
}

func (o *output) verdict(word string) string {
	return o.paint(map[string]string{"allow": green, "approve": green, "ask": yellow, "confirm": yellow, "deny": red, "reject": red}[word], plain(word))
}
