package cli

import (
	"cmp"
	"errors"
	"net"
	"net/url"
	"os"
	"path/filepath"
	"strings"

	"pdp/internal/client"
	"pdp/internal/server"
)

// connect finds the service and a token for a person's command.
func (p Process) connect() (*client.Client, error) {
	return p.connectTo(p.env("PDP_URL"), p.env("PDP_TOKEN"))
}

var errNoToken = errors.New("there is no token: set PDP_TOKEN, or PDP_DATA_DIR to a local server's data folder")

// connectTo falls back on a local server for what is empty.
func (p Process) connectTo(address, token string) (*client.Client, error) {
	address = cmp.Or(address, "http://"+cmp.Or(p.env("PDP_LISTEN"), server.DefaultListen))
	// A local server's first token is never sent anywhere else.
	if token == "" && isLocal(address) {
		saved, _ := os.ReadFile(filepath.Join(p.dataDir(), server.TokenFile)) // Without it, the next check says what to do.
		token = cmp.Or(p.env("PDP_ADMIN_TOKEN"), strings.TrimSpace(string(saved)))
	}
	if token == "" {
		return nil, errNoToken
	}
	return client.New(address, token)
}

func (p Process) dataDir() string { return cmp.Or(p.env("PDP_DATA_DIR"), p.userDataDir()) }

func isLocal(address string) bool {
	u, err := url.Parse(address)
	if err != nil {
		return false
	}
	ip := net.ParseIP(u.Hostname())
	return u.Hostname() == "localhost" || u.Hostname() == "" || ip.IsLoopback() || ip.IsUnspecified()
}
