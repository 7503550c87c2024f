package cli

import (
	"context"
	"errors"
	"fmt"
	"log"
	"net"
	"net/http"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"pdp/internal/agent/client"
	"pdp/internal/agent/mcp/front"
	"pdp/internal/agent/mcp/gate"
	"pdp/internal/agent/mcp/servers"
)

func mcpServeCommand(process Process) *cobra.Command {
	command := &cobra.Command{
		Use:   "serve --config FILE",
		Short: "Serve each MCP server of a list over HTTP, at /NAME, for many agents",
		Long: `Each client sends its own pdp token or JWT, as Authorization: Bearer. That is its identity,
and is never sent on to a server. The service is at PDP_URL.`,
		Example: `  pdp mcp serve --listen :8090 --config servers.json`,
		Args:    cobra.NoArgs,
	}
	proxy, options := &front.HTTP{Sessions: new(front.Sessions)}, mcpTimeouts(command)
	flags := command.Flags()
	list := flags.String("config", "", "`file` with the servers, under mcpServers or servers")
	address := flags.String("listen", "127.0.0.1:8090", "`address` to listen on")
	cert := flags.String("tls-cert", "", "PEM `file` with the certificate chain, to serve HTTPS")
	key := flags.String("tls-key", "", "PEM `file` with the private key")
	flags.StringSliceVar(&proxy.Origins, "allow-origin", nil, "`origins` of the web pages that may call")
	flags.BoolVar(&proxy.TrustLocal, "trust-local", false,
		"let clients with no token use the proxy's own, as a sidecar would; only on a loopback address")
	flags.IntVar(&proxy.Sessions.PerCaller, "max-sessions", 256, "how many sessions one caller may have")
	flags.DurationVar(&proxy.Sessions.IdleFor, "idle-timeout", 30*time.Minute, "how long an unused session lasts")

	command.RunE = func(command *cobra.Command, _ []string) (err error) {
		switch {
		case *list == "":
			return errors.New("--config is required: give a file with the servers under mcpServers")
		case proxy.Sessions.PerCaller < 1 || proxy.Sessions.IdleFor < time.Second:
			return errors.New("--max-sessions must be at least 1, and --idle-timeout at least 1s")
		case proxy.TrustLocal && !isLoopback(*address):
			return errors.New("--trust-local needs --listen on a loopback address, such as 127.0.0.1:8090")
		case (*cert == "") != (*key == ""):
			return errors.New("--tls-cert and --tls-key go together")
		}
		connect := process.Env.ConnectForOthers
		if proxy.TrustLocal {
			connect = process.Env.ConnectHook
		}
		var config client.Config
		if proxy.Service, config, err = connect(); err != nil {
			return err
		}
		options.Agent, options.RunMode = config.Agent, config.RunMode
		if proxy.Servers, err = process.listedServers(*list, *options); err != nil {
			return err
		}
		listener, err := net.Listen("tcp", *address)
		if err != nil {
			return err
		}
		defer listener.Close()
		fmt.Fprintln(process.Stderr, "pdp: serving MCP on", listener.Addr())
		return process.serveProxy(command.Context(), proxy, listener, *cert, *key)
	}
	return command
}

func isLoopback(address string) bool {
	resolved, err := net.ResolveTCPAddr("tcp", address)
	return err == nil && resolved.IP.IsLoopback()
}

func (p Process) listedServers(path string, options gate.Options) (map[string]gate.Options, error) {
	base, err := p.baseServer()
	if err != nil {
		return nil, err
	}
	listed, err := servers.Read(path, base)
	all, namesakes := map[string]gate.Options{}, map[string]string{}
	for name, server := range listed {
		options.Name, options.Server = servers.Name(name), server
		if other, isTaken := namesakes[strings.ToLower(options.Name)]; isTaken || options.Name == "" {
			return nil, fmt.Errorf("%s: rules could not tell %q from %q: rename it", path, name, other)
		}
		all[name], namesakes[strings.ToLower(options.Name)] = options, name
	}
	return all, err
}

func (p Process) serveProxy(ctx context.Context, proxy *front.HTTP, listener net.Listener, cert, key string) error {
	server := &http.Server{
		Handler: proxy, ReadHeaderTimeout: 10 * time.Second, IdleTimeout: 2 * time.Minute,
		ErrorLog: log.New(p.Stderr, "pdp: ", 0),
	}
	failed := make(chan error, 1)
	go func() {
		if cert != "" {
			failed <- server.ServeTLS(listener, cert, key)
		} else {
			failed <- server.Serve(listener)
		}
	}()
	select {
	case err := <-failed:
		proxy.Sessions.Close()
		return err
	case <-ctx.Done():
	}
	// The calls under way fail with their sessions, and then only have to say so.
	proxy.Sessions.Close()
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), time.Second)
	defer cancel()
	_ = server.Shutdown(ctx) // Whoever has not taken their answer by then loses it.
	return nil
}
