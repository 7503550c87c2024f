package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"time"

	"github.com/spf13/cobra"

	"pdp/internal/agent/client"
	"pdp/internal/audit"
	"pdp/internal/server"
	"pdp/internal/store"
)

func verifyCommand(process Process) *cobra.Command {
	var heads []string
	var databaseURL, dataDir string
	retention := server.DefaultConfig().Retention
	command := &cobra.Command{
		Use:   "verify",
		Short: "Check that no audit record has been edited or removed",
		Long: `Check the audit log's hash chains. Exit 0 if they hold, 1 if not, and 2 on an error.

It reads the database itself, and changes nothing there. With PDP_URL, and no
database named, it has that service do the reading.`,
		Example: `  pdp audit verify --data-dir .pdp
  pdp audit verify --head changes:41:9f2c…   # a head from the service's log`,
		Args: cobra.NoArgs,
	}
	flags := command.Flags()
	flags.StringVar(&databaseURL, "database-url", "", "PostgreSQL `URL` [PDP_DATABASE_URL]")
	flags.StringVar(&dataDir, "data-dir", "", "`folder` with the SQLite database [PDP_DATA_DIR]")
	flags.StringArrayVar(&heads, "head", nil,
		"a `head` that a chain must pass through, to show up one that was rewritten whole")
	flags.Var((*days)(&retention), "retention",
		"the service's retention; younger records must all be there [PDP_RETENTION]")

	return reports(process, command, func(ctx context.Context, _ []string) (report audit.Report, err error) {
		if kept := process.Env.Get("PDP_RETENTION"); kept != "" && !flags.Changed("retention") {
			if err := flags.Set("retention", kept); err != nil {
				return report, err
			}
		}
		if databaseURL == "" && dataDir == "" {
			databaseURL = process.Env.Get("PDP_DATABASE_URL")
		}
		if databaseURL == "" && dataDir == "" && process.Env.Get("PDP_URL") != "" {
			request := client.Request{Path: "/api/v2/audit/verify", Query: url.Values{"head": heads}}
			report, err = call[audit.Report](ctx, process, request)
		} else {
			report, err = verifyDirectly(ctx, databaseURL, cmp.Or(dataDir, process.Env.DataDir()), heads, retention)
		}
		return report, findings(!report.OK, err)
	}, printReport)
}

func verifyDirectly(
	ctx context.Context, databaseURL, dataDir string, heads []string, retention time.Duration,
) (_ audit.Report, err error) {
	known := make([]audit.Head, len(heads))
	for i, text := range heads {
		if known[i], err = audit.ParseHead(text); err != nil {
			return audit.Report{}, err
		}
	}
	var archive *store.Store
	if databaseURL != "" {
		archive, err = store.OpenPostgres(databaseURL)
	} else {
		// Opening would make an empty database, which has no faults.
		path := filepath.Join(dataDir, server.DatabaseFile)
		if _, err := os.Stat(path); err != nil {
			return audit.Report{}, fmt.Errorf("%w: set --data-dir, PDP_DATABASE_URL or PDP_URL", err)
		}
		archive, err = store.OpenSQLite(path)
	}
	if err != nil {
		return audit.Report{}, err
	}
	defer func() { err = errors.Join(err, archive.Close()) }()
	if err := archive.UseAsIs(ctx); err != nil {
		return audit.Report{}, err
	}
	return audit.Verify(ctx, archive, known, time.Now().Add(-retention))
}

func printReport(out *printer, report audit.Report) {
	records := 0
	for _, chain := range report.Chains {
		records += chain.Records
		out.line("%s\n  %d records in %d batches", chain.Head, chain.Records, chain.Batches)
		if !chain.RemovedThrough.IsZero() {
			out.line("  removed up to %s", chain.RemovedThrough.Format(time.RFC3339))
		}
		for _, fault := range chain.Faults {
			out.line("  FAULT: %s", fault)
		}
	}
	if report.OK {
		out.line("ok: %d records in %d chains", records, len(report.Chains))
	} else {
		out.line("FAILED: the audit log has been changed")
	}
}
