package cli

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"time"

	"pdp/internal/agent/client"
	"pdp/internal/audit"
	"pdp/internal/service/admin"
	"pdp/internal/text/visible"
)

const (
	followInterval = 500 * time.Millisecond
	// followTimeout ends a request whose connection has died without closing.
	followTimeout = 30 * time.Second
)

// followRecords visits records as they reach the store, until ctx ends. Once it has a cursor it waits out any outage.
func (p Process) followRecords(ctx context.Context, query url.Values, visit func(*audit.Record) error) error {
	service, err := p.Env.Connect()
	if err != nil {
		return err
	}
	for cursor, isCutOff := "", false; ctx.Err() == nil; {
		page, err := nextRecords(ctx, service, query, cursor)
		switch {
		case ctx.Err() != nil:
		case err != nil && (cursor == "" || !mayPass(err)):
			return err
		case err != nil && !isCutOff:
			fmt.Fprintf(p.Stderr, "pdp: %s; trying again\n", visible.Text(err.Error()))
		case err == nil && isCutOff:
			fmt.Fprintln(p.Stderr, "pdp: connected again")
		case err == nil && cursor == "" && !query.Has("since"):
			fmt.Fprintln(p.Stderr, "pdp: waiting for new records; Ctrl-C ends")
		}
		if isCutOff = err != nil; err == nil {
			if err := p.visitPage(page, visit); err != nil {
				return err
			}
			if cursor = page.NextCursor; page.More {
				continue
			}
		}
		select {
		case <-ctx.Done():
		case <-time.After(followInterval):
		}
	}
	return nil
}

func nextRecords(ctx context.Context, to *client.Client, query url.Values, cursor string) (admin.NewRecords, error) {
	ctx, cancel := context.WithTimeout(ctx, followTimeout)
	defer cancel()
	return client.Call[admin.NewRecords](ctx, to,
		client.Request{Path: "/api/v2/audit/follow", Query: query, Body: admin.FollowRequest{Cursor: cursor}})
}

func (p Process) visitPage(page admin.NewRecords, visit func(*audit.Record) error) error {
	for _, gap := range page.Gaps {
		fmt.Fprintln(p.Stderr, "pdp: records are missing:", visible.Text(gap))
	}
	for _, text := range page.Value {
		record, err := audit.Found{JSON: text}.Record()
		if err != nil {
			return err
		}
		if err := visit(&record); err != nil {
			return err
		}
	}
	return nil
}

// mayPass reports whether an error is an outage, and not a refusal of the request or its token.
func mayPass(err error) bool {
	reply, isReply := errors.AsType[*client.Error](err)
	return !isReply || reply.Status >= http.StatusInternalServerError || reply.Status == http.StatusTooManyRequests
}
