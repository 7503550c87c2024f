package client

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/tailscale/hujson"

	"pdp/internal/wire"
)

// A Config is how the hook reaches the service. Runtimes start hooks with an
// environment that is hard to set, so it can also stand in a file.
type Config struct {
	URL     string `json:"url,omitzero"`
	Token   string `json:"token,omitzero"`
	Agent   string `json:"agent,omitzero"`
	RunMode string `json:"runMode,omitzero"`
}

// ConfigPath is empty if there is no place for the file.
func (e Environment) ConfigPath() string {
	if folder := e.folder("XDG_CONFIG_HOME", ".config"); folder != "" {
		return cmp.Or(e.Get("PDP_CONFIG"), filepath.Join(folder, "config.json"))
	}
	return e.Get("PDP_CONFIG")
}

// SavedConfig reads the file, which may be missing.
func (e Environment) SavedConfig() (saved Config, _ error) {
	content, err := os.ReadFile(e.ConfigPath())
	if errors.Is(err, fs.ErrNotExist) || err == nil && len(bytes.TrimSpace(content)) == 0 {
		return saved, nil
	}
	if err != nil {
		return saved, err
	}
	if content, err = wire.UTF8(content); err == nil {
		content, err = hujson.Standardize(append(content, '\n'))
	}
	if err == nil {
		err = json.Unmarshal(content, &saved, json.MatchCaseInsensitiveNames(true), json.RejectUnknownMembers(true))
	}
	if err != nil {
		// The cause could quote the token.
		return Config{}, fmt.Errorf("%s must be a JSON object of texts, with no keys but url, token, agent and runMode",
			e.ConfigPath())
	}
	for _, field := range []*string{&saved.URL, &saved.Token, &saved.Agent, &saved.RunMode} {
		*field = strings.TrimSpace(*field)
	}
	return saved, nil
}

var errNoTokenForURL = errors.New("there is no token for PDP_URL")

// Config lays the variables over the file.
func (e Environment) Config() (Config, error) {
	saved, err := e.SavedConfig()
	config := Config{
		URL: cmp.Or(e.Get("PDP_URL"), saved.URL), Token: e.Get("PDP_TOKEN"),
		Agent: cmp.Or(e.Get("PDP_AGENT"), saved.Agent), RunMode: cmp.Or(e.Get("PDP_RUN_MODE"), saved.RunMode),
	}
	// A project can set the environment, and must not get the saved token sent to a place of its own.
	if config.Token == "" && strings.TrimRight(config.URL, "/") == strings.TrimRight(saved.URL, "/") {
		config.Token = saved.Token
	}
	if err == nil && config.Token == "" && saved.Token != "" {
		err = fmt.Errorf("%w: that in %s is for another address, so set PDP_TOKEN too",
			errNoTokenForURL, e.ConfigPath())
	}
	return config, err
}

// ConnectHook is Connect for the hook, with its Config.
func (e Environment) ConnectHook() (*Client, Config, error) {
	config, err := e.Config()
	if err != nil {
		return nil, config, err
	}
	service, err := e.ConnectTo(config.URL, config.Token)
	return service, config, err
}

// ConnectForOthers is ConnectHook for a proxy whose callers bring their own tokens, to be used through As.
func (e Environment) ConnectForOthers() (*Client, Config, error) {
	config, err := e.Config()
	if err != nil && !errors.Is(err, errNoTokenForURL) {
		return nil, config, err
	}
	service, err := New(cmp.Or(config.URL, e.localURL()), "")
	return service, config, err
}
