// Command pdp-lite is pdp with only the hook command. A runtime starts that for
// every tool call, and pdp's own start is slowed by the server's libraries.
package main

import (
	"context"
	"os"
	"os/signal"
	"syscall"

	"github.com/spf13/cobra"

	"pdp/internal/agent/runtimes"
)

func main() {
	ctx, _ := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	root := &cobra.Command{
		Use: "pdp-lite", Short: "pdp with only the hook command, which starts faster", SilenceUsage: true,
	}
	root.AddCommand(runtimes.Command(os.LookupEnv))
	if root.ExecuteContext(ctx) != nil {
		// To every runtime, this status with a message is a deny.
		os.Exit(2)
	}
}
