// Package surroundings finds out where a call starts: on which cluster, account and branch.
// It reads the files and variables that each tool would, and starts no process.
package surroundings

import (
	"context"
	"errors"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"sync"
	"time"
	"unicode/utf8"

	"pdp/internal/agent/client"
	"pdp/internal/wire"
)

const (
	// unknown is not the same as none: has(context.key) is false for none, which could help the caller.
	unknown, none = wire.UnknownValue, ""

	maxFile = 16 << 20
	// patience is for a home folder on a network drive that does not answer.
	patience = 2 * time.Second
)

// A Reader reads the files anew for each call, since a cluster or a branch may change between two. It only spares
// parsing a kubeconfig that has the same text as before. It is safe for concurrent use.
type Reader struct {
	// kubeconfigs has a parsedKubeconfig for each path.
	kubeconfigs sync.Map
}

// Read is that of a new Reader.
func Read(ctx context.Context, env client.Environment, cwd string) map[string]string {
	return new(Reader).Read(ctx, env, cwd)
}

// Read returns the context of a call that starts in cwd. It leaves out what is not set up on this machine.
// What cannot be read, or what two programs would take differently, is wire.UnknownValue.
func (r *Reader) Read(ctx context.Context, env client.Environment, cwd string) map[string]string {
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	done := make(chan values, 1)
	go func() {
		found := allUnknown()
		defer func() {
			_ = recover() // A parser's panic leaves the rest unknown. A hook that crashes may let the call through.
			done <- found
		}()
		m := machine{env}
		found.gitBranch, found.awsProfile = m.gitBranch(cwd), m.awsProfile()
		found.azureSubscription, found.gcloudProject = m.azureSubscription(), m.gcloudProject()
		found.kubeContext, found.kubeNamespace = m.kubernetes(r)
	}()
	select {
	case found := <-done:
		return found.context()
	case <-ctx.Done():
		return allUnknown().context()
	}
}

type values struct{ kubeContext, kubeNamespace, awsProfile, azureSubscription, gcloudProject, gitBranch string }

func allUnknown() values { return values{unknown, unknown, unknown, unknown, unknown, unknown} }

func (v values) context() map[string]string {
	all := map[string]string{
		"kubeContext": v.kubeContext, "kubeNamespace": v.kubeNamespace, "awsProfile": v.awsProfile,
		"azureSubscription": v.azureSubscription, "gcloudProject": v.gcloudProject, "gitBranch": v.gitBranch,
	}
	maps.DeleteFunc(all, func(_, value string) bool { return value == none })
	for key, value := range all {
		if len(value) > wire.MaxContextBytes || !utf8.ValidString(value) {
			all[key] = unknown
		}
	}
	return all
}

type machine struct{ env client.Environment }

// variable keeps the blanks around a value, as the tools do.
func (m machine) variable(name string) string {
	value, _ := m.env(name)
	return value
}

// place returns the path in a variable, or else one below the home folder.
func (m machine) place(variable string, belowHome ...string) string {
	if path := m.variable(variable); path != "" {
		return path
	}
	return filepath.Join(append([]string{m.env.Home()}, belowHome...)...)
}

// unlessOverridden returns a value, or unknown if another setting, which only some programs heed, differs from it.
func unlessOverridden(value string, others ...string) string {
	for _, other := range others {
		if other != "" && other != value {
			return unknown
		}
	}
	return value
}

var errUnreadable = errors.New("it is not an ordinary file at a known place")

// readFile returns a file's text without its byte order mark, or nil if there is no such file.
func readFile(path string) ([]byte, error) {
	// A relative path means another file after each cd.
	if !filepath.IsAbs(path) {
		return nil, errUnreadable
	}
	switch info, err := os.Stat(path); {
	case errors.Is(err, fs.ErrNotExist) || path == os.DevNull:
		return nil, nil
	case err != nil || !info.Mode().IsRegular() || info.Size() > maxFile:
		return nil, errUnreadable
	}
	data, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	return wire.UTF8(data)
}

// mayExist is false only for what surely is not there.
func mayExist(path string) bool {
	_, err := os.Lstat(path)
	return !errors.Is(err, fs.ErrNotExist)
}
