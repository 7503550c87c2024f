package cli

import (
	"context"
	"net/url"
	"time"

	"pdp/internal/agent/client"
	"pdp/internal/config/bundle"
	"pdp/internal/config/snapshot"
	"pdp/internal/policy"
	"pdp/internal/service/admin"
)

// call sends one request to the service that the environment names.
func call[T any](ctx context.Context, p Process, request client.Request) (reply T, _ error) {
	service, err := p.Env.Connect()
	if err != nil {
		return reply, err
	}
	return client.Call[T](ctx, service, request)
}

// listAll follows a collection's pages to the end.
func listAll[T any](ctx context.Context, p Process, path string) ([]T, error) {
	return listMatching[T](ctx, p, path, url.Values{})
}

// listMatching is listAll with a query, to which it adds the cursor.
func listMatching[T any](ctx context.Context, p Process, path string, query url.Values) (all []T, _ error) {
	for {
		next, err := call[admin.Page[T]](ctx, p, client.Request{Path: path, Query: query})
		if all = append(all, next.Value...); err != nil || next.NextCursor == "" {
			return all, err
		}
		query.Set("cursor", next.NextCursor)
	}
}

func (p Process) storedDocuments(ctx context.Context) (bundle.Bundle, error) {
	stored, err := call[admin.Page[bundle.Document]](ctx, p, client.Request{Path: "/api/v2/documents"})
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

// loadOffline makes a policy file or a folder ready to judge calls.
func loadOffline(path string) (*snapshot.Static, bundle.Bundle, error) {
	reader, documents, err := load(path)
	if err != nil {
		return nil, nil, err
	}
	compiled, err := documents.Compile(reader.Engine, reader.Now)
	return compiled, documents, err
}
