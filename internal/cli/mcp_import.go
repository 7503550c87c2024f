package cli

import (
	"bufio"
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/url"
	"os"
	"strconv"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"pdp/internal/agent/client"
	"pdp/internal/agent/mcp/inventory"
	"pdp/internal/agent/mcp/upstream"
	"pdp/internal/config"
	"pdp/internal/config/bundle"
	"pdp/internal/config/toolimport"
	"pdp/internal/service/admin"
	"pdp/internal/text/visible"
)

// An mcpImport is one run of pdp mcp import.
type mcpImport struct {
	Process
	trustHints, dryRun, yes bool
	timeout                 time.Duration
}

// imported is its result.
type imported struct {
	toolimport.Plan `json:",embed"`
	Applied         bool `json:"applied"`
}

func mcpImportCommand(process Process) *cobra.Command {
	command := &cobra.Command{
		Use:   "import NAME (-- COMMAND... | --url URL)",
		Short: "Add a server's tools to the catalog, and pin their definitions",
		Long: `List a server's tools, show how the catalog would change, and store that, all or none.
At a terminal it asks first. What an admin has set on an entry stays.`,
		Example: "  pdp mcp import files -- npx @modelcontextprotocol/server-filesystem /srv",
	}
	run, named, asJSON := mcpImport{Process: process}, process.namesServer(command), jsonFlag(command)
	command.Flags().BoolVar(&run.trustHints, "trust-hints", false, "take the server's word on which tools only read")
	command.Flags().BoolVar(&run.dryRun, "dry-run", false, "have the service check the change, and store nothing")
	command.Flags().BoolVarP(&run.yes, "yes", "y", false, "do not ask at a terminal")
	command.Flags().DurationVar(&run.timeout, "timeout", time.Minute, "how long the server may take to list its tools")
	command.RunE = func(command *cobra.Command, args []string) error {
		name, server, err := named(args)
		if err != nil {
			return err
		}
		plan, err := run.plan(command.Context(), name, server)
		if err != nil {
			return err
		}
		out := process.printer()
		if !*asJSON {
			printImport(out, plan)
			if err := cmp.Or(out.Flush(), run.confirm(command.Context(), plan)); err != nil {
				return err
			}
		}
		if _, err := call[struct{}](command.Context(), process, client.Request{
			Path: "/api/v2/documents", Query: url.Values{"dryRun": {strconv.FormatBool(run.dryRun)}},
			Body: admin.Page[bundle.Document]{Value: plan.Writes},
		}); err != nil {
			return err
		}
		if *asJSON {
			out.json(imported{plan, !run.dryRun})
		} else {
			printCount(out, len(plan.Writes), !run.dryRun)
		}
		return cmp.Or(out.err, out.Flush())
	}
	return command
}

func (m mcpImport) plan(ctx context.Context, name string, server upstream.Server) (plan toolimport.Plan, _ error) {
	if m.timeout <= 0 {
		return plan, errors.New("--timeout must be more than 0")
	}
	// This comes first, so that no server is started for a token that does not work.
	stored, err := m.storedDocuments(ctx)
	if err != nil {
		return plan, err
	}
	late := fmt.Errorf("the server has not listed its tools within %s; --timeout gives it longer", m.timeout)
	ctx, cancel := context.WithTimeoutCause(ctx, m.timeout, late)
	defer cancel()
	tools, err := inventory.List(ctx, server)
	if err != nil {
		// It may quote the server.
		return plan, errors.New(visible.Text(visible.Clip(err.Error(), 1000)))
	}
	found := toolimport.Server{Name: name, IsRemote: server.URL != "", TrustHints: m.trustHints}
	for _, tool := range tools {
		found.Tools = append(found.Tools, toolimport.Tool{
			Name: tool.Name, Title: tool.Title, Description: tool.Description, InputSchema: tool.InputSchema,
			OutputSchema: tool.OutputSchema, Digest: tool.Digest(), ReadOnlyHint: tool.ReadOnlyHint,
		})
	}
	reader, err := newReader()
	if err != nil {
		return plan, err
	}
	return found.Plan(reader, stored)
}

// confirm asks a person, if there is one.
func (m mcpImport) confirm(ctx context.Context, plan toolimport.Plan) error {
	keyboard, isFile := m.Stdin.(*os.File)
	if m.yes || m.dryRun || len(plan.Writes) == 0 || !isFile || !isTerminal(keyboard) || !isTerminal(m.Stdout) {
		return nil
	}
	fmt.Fprint(m.Stdout, "Store these changes? [y/N] ")
	answers := make(chan string, 1)
	go func() {
		line, _ := bufio.NewReader(keyboard).ReadString('\n') // No answer is a no.
		answers <- strings.ToLower(strings.TrimSpace(line))
	}()
	select {
	case answer := <-answers:
		if answer == "y" || answer == "yes" {
			return nil
		}
	case <-ctx.Done():
	}
	return errors.New("nothing was stored")
}

func printImport(out *printer, plan toolimport.Plan) {
	for _, d := range plan.Differences {
		out.line("%s %s", d.Action, config.Key{Kind: d.Kind, Name: d.Name}.String())
		printChanges(out, d.Changes)
		texts := [][2]string{{"description", d.Tool.Description}}
		if d.Redefined {
			out.line("%s", out.paint(yellow, "  its definition has changed; check that the entry's settings still fit"))
			// A model reads all of these.
			texts = append(texts, [2]string{"title", d.Tool.Title},
				[2]string{"input", string(d.Tool.InputSchema)}, [2]string{"output", string(d.Tool.OutputSchema)})
		}
		for _, text := range texts {
			if text[1] != "" {
				out.line("    %s: %s", text[0], text[1])
			}
		}
	}
	for _, skip := range plan.Skipped {
		out.line("%s", out.paint(yellow, "skipped "+visible.Clip(skip.Name, 200)+": "+skip.Reason))
	}
	for _, name := range plan.Unlisted {
		out.line("%s", out.paint(dim, name+" is no longer on the server; its entry stays"))
	}
}
