package cli

import (
	"cmp"
	"fmt"
	"path/filepath"
	"runtime"
	"strings"

	"pdp/internal/document"
	"pdp/internal/install"
	"pdp/internal/policy"
	"pdp/internal/runtimes"
)

// A hookConfig is how pdp hook reaches the service. Runtimes start hooks with
// an environment that is hard to set, so it can also stand in a file.
type hookConfig struct {
	URL     string `json:"url,omitzero"`
	Token   string `json:"token,omitzero"`
	Agent   string `json:"agent,omitzero"`
	RunMode string `json:"runMode,omitzero"`
}

func (p Process) home() string {
	if runtime.GOOS == "windows" {
		return p.env("USERPROFILE")
	}
	return p.env("HOME")
}

// userFolder is pdp's folder of one XDG kind. It is empty for a user with no home.
func (p Process) userFolder(variable, belowHome string) string {
	if base := p.env(variable); filepath.IsAbs(base) {
		return filepath.Join(base, "pdp")
	}
	if p.home() == "" {
		return ""
	}
	return filepath.Join(p.home(), belowHome, "pdp")
}

func (p Process) configPath() string {
	if folder := p.userFolder("XDG_CONFIG_HOME", ".config"); folder != "" {
		return cmp.Or(p.env("PDP_CONFIG"), filepath.Join(folder, "config.json"))
	}
	return p.env("PDP_CONFIG")
}

func (p Process) savedConfig() (hookConfig, error) {
	content, err := install.Read(p.configPath())
	if err != nil || len(content) == 0 {
		return hookConfig{}, err
	}
	root, err := document.Parse(content)
	if err != nil {
		// The cause could quote the token.
		return hookConfig{}, fmt.Errorf("%s is not valid JSON or YAML", p.configPath())
	}
	fields := root.Object("url", "token", "agent", "runMode")
	saved := hookConfig{fields["url"].Text(), fields["token"].Text(), fields["agent"].Name(), fields["runMode"].Text()}
	if err := root.Err(); err != nil {
		return hookConfig{}, fmt.Errorf("%s: %w", p.configPath(), err)
	}
	return saved, nil
}

// hookConfig lays the environment over the file.
func (p Process) hookConfig() (hookConfig, error) {
	saved, err := p.savedConfig()
	config := hookConfig{
		URL: cmp.Or(p.env("PDP_URL"), saved.URL), Token: p.env("PDP_TOKEN"),
		Agent: cmp.Or(p.env("PDP_AGENT"), saved.Agent), RunMode: cmp.Or(p.env("PDP_RUN_MODE"), saved.RunMode),
	}
	// A project can set the environment, and must not get the saved token sent to a place of its own.
	if config.Token == "" && strings.TrimRight(config.URL, "/") == strings.TrimRight(saved.URL, "/") {
		config.Token = saved.Token
	}
	if err == nil && config.RunMode != "" {
		_, err = policy.ParseMode(config.RunMode)
	}
	return config, err
}

func (p Process) connectHook() (runtimes.Connection, error) {
	config, err := p.hookConfig()
	if err != nil {
		return runtimes.Connection{}, err
	}
	service, err := p.connectTo(config.URL, config.Token)
	return runtimes.Connection{Service: service, Agent: config.Agent, RunMode: config.RunMode}, err
}
