package client

import (
	"cmp"
	"errors"
	"net"
	"net/url"
	"os"
	"path/filepath"
	"runtime"
	"strings"

	"pdp/internal/wire"
)

// An Environment looks up a process's variables, as os.LookupEnv does.
type Environment func(name string) (string, bool)

// Get returns a variable without the blanks around it.
func (e Environment) Get(name string) string {
	value, _ := e(name)
	return strings.TrimSpace(value)
}

// Home is empty for a user who has none.
func (e Environment) Home() string {
	if runtime.GOOS == "windows" {
		return e.Get("USERPROFILE")
	}
	return e.Get("HOME")
}

// CallHome is the home folder to send with a call. It is empty where the service could not use it.
func (e Environment) CallHome() string {
	if home := e.Home(); wire.IsAbsolute(home) {
		return home
	}
	return ""
}

// folder is pdp's folder of one XDG kind. It is empty for a user with no home.
func (e Environment) folder(variable, belowHome string) string {
	if base := e.Get(variable); filepath.IsAbs(base) {
		return filepath.Join(base, "pdp")
	}
	if e.Home() == "" {
		return ""
	}
	return filepath.Join(e.Home(), belowHome, "pdp")
}

// CacheDir is for what may be lost.
func (e Environment) CacheDir() string { return e.folder("XDG_CACHE_HOME", ".cache") }

// UserDataDir is a server's data folder unless one is set. It follows each system's custom.
func (e Environment) UserDataDir() string {
	switch runtime.GOOS {
	case "windows":
		return e.folder("LocalAppData", "AppData/Local")
	case "darwin":
		return e.folder("", "Library/Application Support")
	}
	return e.folder("XDG_DATA_HOME", ".local/share")
}

// DataDir is a local server's data folder.
func (e Environment) DataDir() string { return cmp.Or(e.Get("PDP_DATA_DIR"), e.UserDataDir()) }

// Connect finds the service and a token for a person's command.
func (e Environment) Connect() (*Client, error) {
	return e.ConnectTo(e.Get("PDP_URL"), e.Get("PDP_TOKEN"))
}

// ErrNoToken means that neither the settings nor a local server have a token.
var ErrNoToken = errors.New("there is no token: set PDP_TOKEN, or PDP_DATA_DIR to a local server's data folder")

// ConnectTo falls back on a local server for what is empty.
func (e Environment) ConnectTo(address, token string) (*Client, error) {
	address = cmp.Or(address, e.localURL())
	// A local server's first token is never sent anywhere else.
	if token == "" && IsLocal(address) {
		// Without it, the next check says what to do.
		saved, _ := os.ReadFile(filepath.Join(e.DataDir(), wire.TokenFile))
		token = cmp.Or(e.Get("PDP_ADMIN_TOKEN"), strings.TrimSpace(string(saved)))
	}
	if token == "" {
		return nil, ErrNoToken
	}
	return New(address, token)
}

func (e Environment) localURL() string {
	return "http://" + cmp.Or(e.Get("PDP_LISTEN"), wire.DefaultListen)
}

// IsLocal reports whether a URL leads to this machine.
func IsLocal(address string) bool {
	u, err := url.Parse(address)
	if err != nil {
		return false
	}
	ip := net.ParseIP(u.Hostname())
	return u.Hostname() == "localhost" || u.Hostname() == "" || ip.IsLoopback() || ip.IsUnspecified()
}
