package server

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"time"

	"go.uber.org/zap"

	"pdp/internal/api"
	"pdp/internal/approval"
	"pdp/internal/auth"
	"pdp/internal/hooks/judge"
	"pdp/internal/hooks/sandbox"
	"pdp/internal/journal"
	"pdp/internal/store"
	"pdp/internal/wire"
)

// Names of the files in the data folder.
const (
	DatabaseFile  = "pdp.db"
	JournalFolder = "journal"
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
	MaxRequests  int
	MaxBodyBytes int64

	HookWorkers, HookQueue int
	// HookNetwork names the agent-level hooks that may open connections.
	HookNetwork []string
	// SandboxOff runs command hooks with the server's own rights.
	SandboxOff bool
	Model      judge.Config

	// JournalLimit is how many bytes of audit records may wait for the store.
	JournalLimit int64
	Retention    time.Duration
	// PublicURL is the service's address as people reach it, if that is known.
	PublicURL string
	Webhook   approval.WebhookConfig
	OIDC      auth.OIDCConfig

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
		HookWorkers:     32,
		HookQueue:       256,
		JournalLimit:    1 << 30,
		Retention:       90 * 24 * time.Hour,
		OIDC:            auth.OIDCConfig{RoleClaim: "roles"},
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
	case c.HookWorkers < 1 || c.HookQueue < 0:
		return errors.New("--hook-workers must be at least 1, and --hook-queue at least 0")
	case c.JournalLimit < 1:
		return errors.New("--journal-limit must be positive")
	case c.Retention < minRetention:
		return errors.New("--retention must be at least 1h")
	}
	return nil
}

func (c Config) firstToken() (string, error) {
	if c.AdminToken != nil {
		token, err := auth.CheckFirstToken(*c.AdminToken)
		if err != nil {
			return "", fmt.Errorf("PDP_ADMIN_TOKEN: %w; leave it unset to have one generated", err)
		}
		return token, nil
	}
	path, err := c.dataFile(wire.TokenFile)
	if err != nil {
		return "", err
	}
	token, err := auth.LoadFirstToken(path)
	if err == nil {
		c.Log.Info("the admin token is in a file", zap.String("path", path))
	}
	return token, err
}

func (c Config) openStore() (*store.Store, error) {
	if c.DatabaseURL != "" {
		c.Log.Info("using PostgreSQL")
		return store.OpenPostgres(c.DatabaseURL)
	}
	path, err := c.dataFile(DatabaseFile)
	if err != nil {
		return nil, err
	}
	c.Log.Info("using SQLite", zap.String("path", path))
	return store.OpenSQLite(path)
}

func (c Config) openJournal() (*journal.Journal, error) {
	path, err := c.dataFile(JournalFolder)
	if err != nil {
		return nil, err
	}
	return journal.Open(path, c.JournalLimit)
}

func (c Config) openSandbox(ctx context.Context) *sandbox.Sandbox {
	private := slices.DeleteFunc([]string{c.DataDir, c.TLSKey}, func(path string) bool { return path == "" })
	box := sandbox.New(ctx, sandbox.Config{Private: private, Off: c.SandboxOff})
	if err := box.Unavailable(); err != nil {
		c.Log.Warn("command hooks are refused", zap.Error(err))
	} else if c.SandboxOff {
		c.Log.Warn("the sandbox is off: command hooks run with all the rights of this server")
	}
	return box
}

// dataFile makes the data folder if it is missing.
func (c Config) dataFile(name string) (string, error) {
	const advice = "--data-dir or PDP_DATA_DIR sets it"
	if c.DataDir == "" {
		return "", errors.New("there is no home folder to put the data folder in: " + advice)
	}
	if err := os.MkdirAll(c.DataDir, 0o700); err != nil {
		return "", fmt.Errorf("make the data folder (%s): %w", advice, err)
	}
	// A folder that holds other files is not this program's to close. Where
	// that fails, as on some volumes, the files are still private.
	if entries, err := os.ReadDir(c.DataDir); err == nil && len(entries) == 0 {
		_ = os.Chmod(c.DataDir, 0o700) //nolint:gosec // A folder needs its search bit.
	}
	if info, err := os.Stat(c.DataDir); err == nil && info.Mode().Perm()&0o077 != 0 && runtime.GOOS != "windows" {
		c.Log.Warn("other users can open the data folder: give it mode 0700", zap.String("path", c.DataDir))
	}
	return filepath.Abs(filepath.Join(c.DataDir, name))
}
