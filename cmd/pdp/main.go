// Command pdp is a policy-decision service for AI agents.
package main

import (
	"context"
	"os"
	"os/signal"
	"syscall"

	"pdp/internal/cli"
	"pdp/internal/hooks/sandbox"
)

func main() {
	sandbox.Child()
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	// After the first signal, a second one ends the process at once.
	context.AfterFunc(ctx, stop)
	executable, _ := os.Executable()
	os.Exit(cli.Run(ctx, cli.Process{
		Args: os.Args[1:], Env: os.LookupEnv, Variables: os.Environ(), Executable: executable,
		Stdin: os.Stdin, Stdout: os.Stdout, Stderr: os.Stderr,
	}))
}
