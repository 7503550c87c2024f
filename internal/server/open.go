package server

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"slices"

	"go.uber.org/zap"

	"pdp/internal/audit/journal"
	"pdp/internal/auth"
	"pdp/internal/hooks/sandbox"
	"pdp/internal/store"
	"pdp/internal/wire"
)

// Names of the files in the data folder.
const (
	DatabaseFile  = "pdp.db"
	JournalFolder = "journal"
	RevokedFolder = "revoked"
)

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

func (c Config) witness(of *store.Store) *store.Witness {
	return &store.Witness{Store: of, Folder: filepath.Join(c.DataDir, RevokedFolder), Now: c.Now, Log: c.Log}
}

func (c Config) openJournal() (*journal.Journal, error) {
	path, err := c.dataFile(JournalFolder)
	if err != nil {
		return nil, err
	}
	return journal.Open(path, c.JournalLimit)
}

func (c Config) openSandbox(ctx context.Context) *sandbox.Sandbox {
	private := []string{c.DataDir, c.TLSKey}
	if c.Export != nil {
		private = append(private, c.Export.KeyFile)
	}
	private = slices.DeleteFunc(private, func(path string) bool { return path == "" })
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
