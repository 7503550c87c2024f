// Package need ends a test that lacks what it needs. One that lacks a program, such as PostgreSQL, is skipped.
// With CI=true it fails instead, so that CI never passes by skipping it.
package need

import (
	"os"
	"os/exec"
	"testing"
)

// Missing ends a test that cannot run here. The reason should say what to install.
func Missing(t testing.TB, reason string) {
	t.Helper()
	if os.Getenv("CI") == "true" {
		t.Fatal(reason)
	}
	t.Skip(reason)
}

// NoError ends a test whose set-up has failed.
func NoError(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// Program returns the path of the first of these programs that is installed, or ends the test.
func Program(t testing.TB, names ...string) string {
	t.Helper()
	for _, name := range names {
		if path, err := exec.LookPath(name); err == nil {
			return path
		}
	}
	Missing(t, names[0]+" is not installed")
	return ""
}
