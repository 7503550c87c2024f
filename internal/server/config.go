package server

import (
	"errors"
	"fmt"
	"time"

	"go.uber.org/zap"

	"pdp/internal/api"
	"pdp/internal/auth/sso"
	"pdp/internal/hooks/judge"
	"pdp/internal/service/approval"
	"pdp/internal/service/export/otlp"
	"pdp/internal/wire"
)

const (
	minStaleness = time.Second
	minRetention = time.Hour
)

// Config is how a server is set up. Start from DefaultConfig.
type Config struct {
	Listen          string
	TLSCert, TLSKey string
	// DatabaseURL selects PostgreSQL; empty means SQLite in DataDir.
	DatabaseURL string
	DataDir     string
	// AdminToken is the first admin token; nil means the one saved in DataDir.
	AdminToken      *string
	MaxStaleness    time.Duration
	ReadTimeout     time.Duration
	WriteTimeout    time.Duration
	ShutdownTimeout time.Duration
	// ShutdownDelay is how long the server goes on answering after it has turned unready.
	ShutdownDelay time.Duration

	// MaxRequests bounds each kind of request in progress, and MaxBodyBytes the large bodies held.
	MaxRequests    int
	MaxBodyBytes   int64
	MaxConnections int

	HookWorkers, HookQueue int
	// HookNetwork names the agent-level hooks that may open connections.
	HookNetwork []string
	// SandboxOff runs command hooks with the server's own rights.
	SandboxOff bool
	Model      judge.Config

	// JournalLimit is how many bytes of audit records may wait for the store.
	JournalLimit int64
	Retention    time.Duration
	// KeepResults records the masked text of tool results, for admins to read.
	KeepResults bool
	// PublicURL is the service's address as people reach it, if that is known.
	PublicURL string
	Webhook   approval.WebhookConfig
	OIDC      sso.OIDCConfig
	// Export is nil unless audit records go to a collector.
	Export *otlp.Settings

	Now func() time.Time
	Log *zap.Logger
}

// DefaultConfig lacks only a data folder.
func DefaultConfig() Config {
	return Config{
		Listen:          wire.DefaultListen,
		MaxStaleness:    2 * time.Minute,
		ReadTimeout:     30 * time.Second,
		WriteTimeout:    time.Minute,
		ShutdownTimeout: 20 * time.Second,
		MaxRequests:     2048,
		MaxBodyBytes:    128 << 20,
		MaxConnections:  10_000,
		HookWorkers:     32,
		HookQueue:       256,
		JournalLimit:    1 << 30,
		Retention:       90 * 24 * time.Hour,
		OIDC:            sso.OIDCConfig{RoleClaim: "roles", GroupsClaim: "groups"},
		Now:             time.Now,
		Log:             zap.NewNop(),
	}
}

func (c Config) check() error {
	switch {
	case c.Listen == "":
		return errors.New("the address to listen on is empty")
	case (c.TLSCert == "") != (c.TLSKey == ""):
		return errors.New("TLS needs both --tls-cert and --tls-key")
	case c.MaxStaleness < minStaleness:
		return fmt.Errorf("--max-staleness must be at least %s", minStaleness)
	case c.ReadTimeout <= 0, c.WriteTimeout <= 0, c.ShutdownTimeout <= 0:
		return errors.New("time-outs must be positive")
	case c.ShutdownDelay < 0:
		return errors.New("--shutdown-delay must not be negative")
	case c.MaxRequests < 1 || c.MaxBodyBytes < api.MaxBody:
		return errors.New("--max-requests must be at least 1, and --max-body-bytes at least 8MiB")
	case c.MaxConnections < 1:
		return errors.New("--max-connections must be at least 1")
	case c.HookWorkers < 1 || c.HookQueue < 0:
		return errors.New("--hook-workers must be at least 1, and --hook-queue at least 0")
	case c.JournalLimit < 1:
		return errors.New("--journal-limit must be positive")
	case c.Retention < minRetention:
		return errors.New("--retention must be at least 1h")
	}
	return nil
}
