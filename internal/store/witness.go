package store

import (
	"context"
	"encoding/hex"
	"errors"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"time"

	"go.uber.org/zap"

	"pdp/internal/config"
)

// A Witness reads the store for a replica, and first ends what a restore may have revived: approvals,
// grants, and the tokens that it has seen revoked. Only one goroutine may read through it at a time.
type Witness struct {
	*Store
	// Folder has an empty file for each revoked token, which needs neither a lock nor a format.
	Folder string
	Now    func() time.Time
	Log    *zap.Logger

	// revoked has the file name of each revoked token, and says whether that file has been written.
	revoked map[string]bool
	// saved is set while the folder has them all, and warned once a failure to write it is logged.
	saved, warned bool
}

// Load is Store.Load for a replica that starts.
func (w *Witness) Load(ctx context.Context) (Changes, error) {
	files, err := os.ReadDir(w.Folder)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return Changes{}, err
	}
	if err := w.endIncarnation(ctx, err == nil); err != nil {
		return Changes{}, err
	}
	w.revoked = map[string]bool{}
	for _, file := range files {
		w.revoked[file.Name()] = true
	}
	return w.read(ctx, 0, w.Store.Load)
}

// ChangesSince is Store.ChangesSince. Load must have been called.
func (w *Witness) ChangesSince(ctx context.Context, since config.Version) (Changes, error) {
	return w.read(ctx, since.Revision, func(ctx context.Context) (Changes, error) {
		return w.Store.ChangesSince(ctx, since)
	})
}

// read repeats a read until it shows nothing that a restore has revived.
func (w *Witness) read(ctx context.Context, since int64, read func(context.Context) (Changes, error)) (Changes, error) {
	for {
		changes, err := read(ctx)
		if err != nil {
			return Changes{}, err
		}
		switch revived := w.revived(changes); {
		case changes.interrupted:
			w.Log.Info("the database has been started or restored: approvals and grants given before that end")
			err = w.Recover(ctx, w.Now())
		case len(revived) > 0:
			w.Log.Warn("a restore has brought back revoked tokens: revoking them again",
				zap.Int("tokens", len(revived)))
			err = w.Update(ctx, recoveryAuthor, w.Now(), func(ctx context.Context, tx *Tx) error {
				return tx.remove(ctx, revived[:min(len(revived), expiryBatch)])
			})
		default:
			return changes, w.note(ctx, since, changes)
		}
		if err != nil {
			return Changes{}, err
		}
	}
}

// revived returns the revoked tokens that changes leave in force.
func (w *Witness) revived(changes Changes) []config.Key {
	live := map[config.Key]bool{}
	for _, d := range changes.Documents {
		if d.Kind != config.KindToken {
			continue
		}
		if _, revoked := w.revoked[fileOf(d.Name)]; revoked && d.Body != nil {
			live[d.Key] = true
		} else {
			delete(live, d.Key)
		}
	}
	return slices.Collect(maps.Keys(live))
}

// note writes the revocations since a revision to the folder. A disk that fails does not hold the policy up.
func (w *Witness) note(ctx context.Context, since int64, changes Changes) error {
	if changes.Whole {
		since = 0
	}
	deletesToken := func(d config.Document) bool { return d.Kind == config.KindToken && d.Body == nil }
	if changes.Whole || slices.ContainsFunc(changes.Documents, deletesToken) {
		ids, err := all(ctx, w.Store, scanValue[string],
			`SELECT name FROM revisions WHERE kind = $1 AND body IS NULL AND author <> $2 AND revision > $3`,
			string(config.KindToken), expiryAuthor, since)
		if err != nil {
			return err
		}
		for _, id := range ids {
			if name := fileOf(id); !w.revoked[name] {
				w.revoked[name], w.saved = false, false
			}
		}
	}
	if !w.saved {
		err := w.save()
		if err != nil && !w.warned {
			w.Log.Error("cannot note revoked tokens in the data folder", zap.Error(err))
		}
		w.saved, w.warned = err == nil, err != nil
	}
	return nil
}

func (w *Witness) save() error {
	if err := os.MkdirAll(w.Folder, 0o700); err != nil {
		return err
	}
	for name, written := range w.revoked {
		if written {
			continue
		}
		if err := os.WriteFile(filepath.Join(w.Folder, name), nil, 0o600); err != nil {
			return err
		}
		w.revoked[name] = true
	}
	folder, err := os.Open(w.Folder)
	if err != nil {
		return err
	}
	_ = folder.Sync() // Not every system can sync a folder.
	return folder.Close()
}

func fileOf(tokenID string) string { return hex.EncodeToString([]byte(tokenID)) }
