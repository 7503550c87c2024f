package cli

import (
	"context"
	"time"

	"github.com/spf13/cobra"

	"pdp/internal/agent/client"
	"pdp/internal/config/bundle"
	"pdp/internal/config/snapshot"
	"pdp/internal/policy"
)

// A page is a collection as the API sends it.
type page[T any] struct {
	Value      []T    `json:"value"`
	NextCursor string `json:"nextCursor,omitzero"`
}

// call sends one request to the service that the environment names.
func call[T any](ctx context.Context, p Process, request client.Request) (reply T, _ error) {
	service, err := p.Env.Connect()
	if err == nil {
		reply, _, err = client.Call[T](ctx, service, request)
	}
	return reply, err
}

func (p Process) storedDocuments(ctx context.Context) (bundle.Bundle, error) {
	stored, err := call[page[bundle.Document]](ctx, p, client.Request{Path: "/api/v2/documents"})
	return stored.Value, err
}

func newReader() (bundle.Reader, error) {
	engine, err := policy.NewEngine()
	return bundle.Reader{Engine: engine, Now: time.Now()}, err
}

// load reads a policy file or a folder.
func load(path string) (bundle.Reader, bundle.Bundle, error) {
	reader, err := newReader()
	if err != nil {
		return reader, nil, err
	}
	documents, err := reader.Load(path)
	return reader, documents, err
}

// An offline is a policy from files, ready to judge calls.
type offline struct {
	bundle.Reader
	*snapshot.Static
	documents bundle.Bundle
}

func loadOffline(path string) (o offline, err error) {
	if o.Reader, o.documents, err = load(path); err == nil {
		o.Static, err = o.documents.Compile(o.Engine)
	}
	return o, err
}

func completeWith(command *cobra.Command, flag string, values ...string) {
	// It fails only for a flag that does not exist.
	_ = command.RegisterFlagCompletionFunc(flag, cobra.FixedCompletions(values, cobra.ShellCompDirectiveNoFileComp))
}

// findings ends a command with exitFindings if it has found something and has not failed.
func findings(found bool, err error) error {
	if err == nil && found {
		return exitFindings
	}
	return err
}
