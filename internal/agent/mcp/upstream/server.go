// Package upstream talks to an MCP server, which is a child process or a URL.
package upstream

import (
	"errors"
	"io"
	"net/http"
	"net/url"
	"slices"
	"strings"
)

// A Server says how to reach an MCP server. It has a Command or a URL.
type Server struct {
	// Command is a program and its arguments. Env is all its variables, and Folder where it starts.
	Command, Env []string
	Folder       string
	// Stderr gets what the program logs, and the proxy's own remarks on it.
	Stderr io.Writer

	URL    string
	Header http.Header
}

// Check reports what is wrong with the description.
func (s Server) Check() error {
	switch u, err := url.Parse(s.URL); {
	case (len(s.Command) == 0) == (s.URL == ""):
		return errors.New("a server needs either a command or a URL")
	case s.URL != "" && (err != nil || u.Host == "" || u.Scheme != "http" && u.Scheme != "https"):
		// The URL is not quoted, since it may hold a key.
		return errors.New("a server's URL must look like https://mcp.example.com/mcp")
	}
	return nil
}

// IsOwnVariable reports whether a variable is pdp's. No server gets those, since it could approve its calls with them.
func IsOwnVariable(name string) bool { return strings.HasPrefix(strings.ToUpper(name), "PDP_") }

func (s Server) variables() []string {
	return slices.DeleteFunc(append([]string{}, s.Env...), IsOwnVariable)
}

// Variable looks up one of the program's variables, as os.LookupEnv does.
func (s Server) Variable(name string) (value string, found bool) {
	for _, variable := range slices.Backward(s.Env) {
		if value, found := strings.CutPrefix(variable, name+"="); found {
			return value, true
		}
	}
	return "", false
}
