package cli

import (
	"errors"
	"fmt"
	"os"
	"os/signal"
	"strings"
	"syscall"
	"time"

	"github.com/spf13/cobra"

	"pdp/internal/agent/mcp/front"
	"pdp/internal/agent/mcp/gate"
	"pdp/internal/agent/mcp/servers"
	"pdp/internal/agent/mcp/upstream"
)

func mcpCommand(process Process) *cobra.Command {
	command := &cobra.Command{
		Use: "mcp", Short: "Put the policy between any MCP client and its servers",
		Args: cobra.NoArgs, RunE: func(command *cobra.Command, _ []string) error { return command.Help() },
	}
	command.AddCommand(
		mcpRunCommand(process), mcpServeCommand(process), mcpWrapCommand(process), mcpImportCommand(process))
	return command
}

func mcpRunCommand(process Process) *cobra.Command {
	command := &cobra.Command{
		Use:   "run NAME (-- COMMAND... | --url URL)",
		Short: "Be an MCP server on standard input and output, in front of a real one",
		Long: `Have the service judge each call as mcp__NAME__tool, and forward those that are allowed.
If anything fails, the call is denied. The exit status is the server's.

PDP_URL, PDP_TOKEN, PDP_AGENT and PDP_RUN_MODE come before ~/.config/pdp/config.json.`,
		Example: `  pdp mcp run files -- npx @modelcontextprotocol/server-filesystem /srv
  pdp mcp run issues --url https://mcp.example.com/mcp --header 'Authorization: Bearer ${ISSUES_TOKEN}'`,
	}
	named, options := process.namesServer(command), mcpTimeouts(command)
	command.RunE = func(command *cobra.Command, args []string) (err error) {
		if options.Name, options.Server, err = named(args); err != nil {
			return err
		}
		service, config, err := process.Env.ConnectHook()
		if err != nil {
			return err
		}
		options.Agent, options.RunMode = config.Agent, config.RunMode
		// By default these end the process at once, which would leave the server running.
		signal.Notify(make(chan os.Signal, 1), syscall.SIGPIPE)
		ctx, stop := signal.NotifyContext(command.Context(), syscall.SIGHUP)
		defer stop()
		err = front.Stdio(ctx, *options, service, process.Stdin, process.Stdout)
		if ended, hasStatus := errors.AsType[*upstream.ExitError](err); hasStatus {
			return exitCode(ended.Status)
		}
		return err
	}
	return command
}

func mcpTimeouts(command *cobra.Command) *gate.Options {
	options := new(gate.Options)
	// Many clients give a call a minute, and the agent should still learn where its approval waits.
	command.Flags().DurationVar(&options.Timeout, "timeout", 50*time.Second,
		"how long to wait for a verdict or an approval; keep it below the client's own")
	command.Flags().DurationVar(&options.ServerTimeout, "server-timeout", 10*time.Minute,
		"how long a server may say nothing about a call")
	command.PreRunE = func(*cobra.Command, []string) error {
		if options.Timeout <= 0 || options.ServerTimeout <= 0 {
			return errors.New("--timeout and --server-timeout must be more than 0")
		}
		return nil
	}
	return options
}

// namesServer lets a command take a server's name with its command or URL, and returns what reads them.
func (p Process) namesServer(command *cobra.Command) func(args []string) (string, upstream.Server, error) {
	entry := servers.Entry{Headers: map[string]string{}}
	command.Flags().StringVar(&entry.URL, "url", "", "`URL` of a server that speaks Streamable HTTP")
	headers := command.Flags().StringArray("header", nil,
		"`'Name: value'` to send to that URL, in which ${VARIABLE} is filled in; repeatable")
	return func(args []string) (name string, server upstream.Server, err error) {
		if len(args) == 0 || command.ArgsLenAtDash() == 0 || (len(args) > 1) == (entry.URL != "") {
			return "", server, errors.New("give a name for the server, and then either -- and its command, or --url")
		}
		if name = args[0]; name == "" || name != servers.Name(name) {
			const advice = "%.40q cannot name a server: use letters, digits, dots, hyphens and single underscores"
			return "", server, fmt.Errorf(advice, name)
		}
		if server, err = p.baseServer(); err != nil {
			return "", server, err
		} else if entry.URL == "" && len(*headers) > 0 {
			return "", server, errors.New("--header is only for a server with --url")
		} else if entry.URL == "" {
			server.Command = args[1:]
			return name, server, nil
		}
		for _, header := range *headers {
			key, value, isPair := strings.Cut(header, ":")
			if !isPair {
				return "", server, errors.New("--header must look like 'Name: value'")
			}
			entry.Headers[key] = value
		}
		server, err = entry.Server(server)
		return name, server, err
	}
}

// baseServer is what a server has from this process.
func (p Process) baseServer() (upstream.Server, error) {
	folder, err := os.Getwd()
	return upstream.Server{Env: p.Variables, Folder: folder, Stderr: p.Stderr}, err
}
