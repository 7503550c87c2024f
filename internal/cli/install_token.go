package cli

import (
	"cmp"
	"context"
	"errors"
	"net/http"
	"os"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"pdp/internal/agent/client"
	"pdp/internal/agent/install"
	"pdp/internal/policy"
	"pdp/internal/service/admin"
)

// saveConnection keeps what the hook needs in the user's own file.
func (p Process) saveConnection(ctx context.Context, done *installation) error {
	saved, err := p.Env.SavedConfig()
	if err != nil {
		return err
	}
	next, err := p.Env.Config()
	if err == nil {
		err = checkMode(next)
	}
	if err != nil {
		return err
	}
	service, err := p.Env.ConnectTo(next.URL, next.Token)
	switch {
	case errors.Is(err, client.ErrNoToken):
		done.Todo = append(done.Todo,
			"Set PDP_URL and PDP_TOKEN, and run this again. Until then every tool call is denied.")
	case err != nil:
		return err
	default:
		if err := demote(ctx, service, saved, &next, done); err != nil {
			return err
		}
	}
	if next == saved {
		return nil
	}
	if p.Env.ConfigPath() == "" {
		return errors.New("there is no home folder to save the token in: set PDP_CONFIG")
	}
	content, err := json.Marshal(next, jsontext.WithIndent("  "))
	if err != nil {
		return err
	}
	done.Notes = append(done.Notes, "Saved the connection in "+p.Env.ConfigPath())
	return install.Replace(p.Env.ConfigPath(), append(content, '\n'), 0o600)
}

func checkMode(config client.Config) error {
	_, err := policy.ParseMode(cmp.Or(config.RunMode, "Review"))
	return err
}

// probeTimeout keeps a service that is down from holding up what can be done without it.
const probeTimeout = 5 * time.Second

// isAdmin returns an error if the service does not say.
func isAdmin(ctx context.Context, service *client.Client) (bool, error) {
	ctx, cancel := context.WithTimeout(ctx, probeTimeout)
	defer cancel()
	_, err := client.Call[struct{}](ctx, service, client.Request{Path: tokensPath})
	if client.HasStatus(err, http.StatusForbidden) {
		return false, nil
	}
	return err == nil, err
}

// demote puts a runtime token in the place of an admin's: the saved one, if it still fits.
func demote(
	ctx context.Context, service *client.Client, saved client.Config, next *client.Config, done *installation,
) error {
	tooStrong, unknown := isAdmin(ctx, service)
	if unknown != nil {
		done.Todo = append(done.Todo, "The token could not be checked ("+unknown.Error()+
			"). If it is an admin's, an agent could use it: run this again once the service answers.")
	}
	if !tooStrong {
		return nil
	}
	done.Notes = append(done.Notes, "The hook has a runtime token of its own, since an agent must not hold an admin's.")
	next.URL, next.Token = service.URL, saved.Token
	if *next == saved && saved.Token != "" {
		if old, err := client.New(saved.URL, saved.Token); err == nil {
			if tooStrong, err := isAdmin(ctx, old); !tooStrong && err == nil {
				return nil
			}
		}
	}
	host, _ := os.Hostname() // The name only helps to tell tokens apart.
	issued, err := client.Call[admin.IssuedToken](ctx, service, client.Request{Path: tokensPath, Body: tokenRequest{
		Name: "pdp hook on " + host, Role: "runtime", AgentName: next.Agent, RunMode: cmp.Or(next.RunMode, "Review"),
	}})
	next.Token = issued.Secret
	return err
}
