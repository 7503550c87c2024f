// Package need skips a test for want of something that a developer's machine may lack, such as PostgreSQL.
// With CI=true the test fails instead, so that CI never passes by skipping it.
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
