package cli

import (
	"errors"
	"fmt"
	"io"
	"runtime"

	"github.com/spf13/cobra"
	"go.uber.org/zap"
	"go.uber.org/zap/zapcore"

	"pdp/internal/server"
	"pdp/internal/service/export/otlp"
)

// heapFloor returns a block to keep alive while many calls are judged. With a usual policy the heap is so small that Go
// would collect garbage every few hundred calls. The block is never touched, so it takes no memory itself.
func heapFloor() []byte { return make([]byte, 16<<20) }

func serveCommand(process Process) *cobra.Command {
	config := server.DefaultConfig()
	var adminToken, logLevel, sandbox string
	command := &cobra.Command{
		Use:   "serve",
		Short: "Run the service",
		Long: "Run the service. Each flag can also be set by the environment variable in brackets.\n" +
			"With OTEL_EXPORTER_OTLP_ENDPOINT set, it also sends the audit log to that OpenTelemetry collector.",
		// cobra.NoArgs would repeat the argument, which may be a database URL.
		Args: func(_ *cobra.Command, args []string) error {
			if len(args) > 0 {
				return errors.New("serve takes only flags: see pdp serve --help")
			}
			return nil
		},
	}
	flags := command.Flags()
	flags.StringVar(&config.Listen, "listen", config.Listen, "`address` to listen on")
	flags.StringVar(&config.TLSCert, "tls-cert", "", "PEM `file` with the certificate chain, to serve HTTPS")
	flags.StringVar(&config.TLSKey, "tls-key", "", "PEM `file` with the private key")
	flags.StringVar(&config.DatabaseURL, "database-url", "", "PostgreSQL `URL`; without it, SQLite in the data folder")
	flags.StringVar(&config.DataDir, "data-dir", process.Env.UserDataDir(),
		"`folder` for the audit journal, the SQLite database and the generated admin token")
	flags.StringVar(&adminToken, "admin-token", "", "the first admin `token`; without it, one is generated")
	flags.DurationVar(&config.MaxStaleness, "max-staleness", config.MaxStaleness,
		"how long to decide on the last known policy while the store is out of reach")
	flags.DurationVar(&config.ReadTimeout, "read-timeout", config.ReadTimeout,
		"how long a client may take to send a request")
	flags.DurationVar(&config.WriteTimeout, "write-timeout", config.WriteTimeout,
		"how long answering a request may take")
	flags.DurationVar(&config.ShutdownTimeout, "shutdown-timeout", config.ShutdownTimeout,
		"how long requests in progress get at shutdown")
	flags.DurationVar(&config.ShutdownDelay, "shutdown-delay", config.ShutdownDelay,
		"how long to go on answering at shutdown while /readyz fails, for a load balancer to notice")
	flags.IntVar(&config.MaxRequests, "max-requests", config.MaxRequests,
		"how many requests of each kind may be in progress before more get 503")
	flags.IntVar(&config.MaxConnections, "max-connections", config.MaxConnections,
		"how many connections may be open before the longest idle one is closed")
	flags.Var((*size)(&config.MaxBodyBytes), "max-body-bytes",
		"`size` of all the large request bodies that may be held before more get 503")
	flags.IntVar(&config.HookWorkers, "hook-workers", config.HookWorkers,
		"how many scripts, and how many prompts, may run at once")
	flags.IntVar(&config.HookQueue, "hook-queue", config.HookQueue, "how many more of each may wait")
	flags.StringSliceVar(&config.HookNetwork, "hook-network", nil,
		"`names` of the agent-level hooks that may use the network")
	flags.StringVar(&sandbox, "hook-sandbox", "on",
		"`on`, or off to run command hooks with all the rights of the server")
	flags.StringVar(&config.Model.BaseURL, "llm-base-url", "", "`URL` of an OpenAI-compatible API for prompt hooks")
	flags.StringVar(&config.Model.APIKey, "llm-api-key", "", "`key` for that API")
	flags.StringVar(&config.Model.Model, "llm-model", "", "`model` for the tiers that --llm-tiers leaves out")
	flags.StringToStringVar(&config.Model.Tiers, "llm-tiers", nil,
		"`tier=model` pairs, such as Fast=small,Reasoning=large")
	flags.Var((*size)(&config.JournalLimit), "journal-limit",
		"`size` of the audit records that may wait for the store before calls are denied")
	flags.Var((*days)(&config.Retention), "retention",
		"how long audit records, old approvals and the history of ended threads are kept")
	flags.BoolVar(&config.KeepResults, "keep-results", false,
		"record the masked text of tool results, for admins to read")
	flags.StringVar(&config.Webhook.URL, "webhook-url", "", "`URL` that new approvals are announced to")
	flags.StringVar(&config.Webhook.Secret, "webhook-secret", "", "`secret` that signs the announcements")
	flags.StringVar(&config.PublicURL, "public-url", "", "`URL` of this service as people reach it, for links")
	flags.StringVar(&config.OIDC.Issuer, "oidc-issuer", "", "`URL` of an identity provider whose tokens are accepted")
	flags.StringVar(&config.OIDC.Audience, "oidc-audience", "", "`audience` that those tokens must name")
	flags.StringVar(&config.OIDC.ClientID, "oidc-client-id", "",
		"client `id` for signing in to the console; the audience by default")
	flags.StringVar(&config.OIDC.ClientSecret, "oidc-client-secret", "", "that client's `secret`, if it has one")
	flags.StringSliceVar(&config.OIDC.Scopes, "oidc-scopes", nil,
		"`scopes` that the console asks for; by default profile, email and, where the provider has it, groups")
	flags.StringVar(&config.OIDC.RoleClaim, "oidc-role-claim", config.OIDC.RoleClaim,
		"`claim` that holds their roles or groups")
	flags.StringVar(&config.OIDC.GroupsClaim, "oidc-groups-claim", config.OIDC.GroupsClaim,
		"`claim` that holds the groups for conditions and approvers, or none")
	flags.StringToStringVar(&config.OIDC.Roles, "oidc-roles", nil,
		"`value=role` pairs, such as sre-leads=admin,sre=user")
	flags.StringVar(&logLevel, "log-level", "info", "`level`: debug, info, warn or error")
	documentEnv(flags)

	command.RunE = func(command *cobra.Command, _ []string) (err error) {
		if err := process.applyEnv(flags); err != nil {
			return err
		}
		// A blank token is a secret that failed to arrive, not a wish for a generated one.
		if _, set := process.Env(envName("admin-token")); set || flags.Changed("admin-token") {
			config.AdminToken = &adminToken
		}
		if config.SandboxOff = sandbox == "off"; sandbox != "on" && sandbox != "off" {
			return fmt.Errorf("--hook-sandbox: %.40q is not on or off", sandbox)
		}
		if config.Log, err = newLogger(process.Stderr, logLevel); err != nil {
			return err
		}
		if config.Export, err = otlp.ReadSettings(process.Env.Get); err != nil {
			return err
		}
		service, err := server.New(command.Context(), config)
		if err != nil {
			return err
		}
		defer runtime.KeepAlive(heapFloor())
		return service.Run(command.Context())
	}
	return command
}

// newLogger writes JSON lines, in which a caller's text cannot pose as another entry.
func newLogger(out io.Writer, level string) (*zap.Logger, error) {
	least, err := zapcore.ParseLevel(level)
	if err != nil {
		return nil, fmt.Errorf("--log-level: %w: use debug, info, warn or error", err)
	}
	encoding := zap.NewProductionEncoderConfig()
	encoding.TimeKey, encoding.EncodeTime = "time", zapcore.ISO8601TimeEncoder
	return zap.New(zapcore.NewCore(zapcore.NewJSONEncoder(encoding), zapcore.Lock(zapcore.AddSync(out)), least)), nil
}
