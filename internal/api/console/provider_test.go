package console_test

import (
	"bufio"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"pdp/internal/server"
	"pdp/internal/testing/need"
	"pdp/internal/testing/pdptest"
)

// startWithProvider runs a service whose people sign in at a real OpenID provider.
func startWithProvider(t *testing.T, client, roleClaim string) *pdptest.Server {
	t.Helper()
	folder := os.Getenv("PDP_TEST_CLIENTS")
	if _, err := os.Stat(filepath.Join(folder, "node_modules", "oidc-provider")); err != nil {
		need.Missing(t, "run npm install --prefix $PDP_TEST_CLIENTS oidc-provider to sign in at a real provider")
	}
	node := exec.CommandContext(t.Context(), "node", "testdata/provider.mjs", folder)
	node.Stderr = t.Output()
	in, _ := node.StdinPipe()
	out, _ := node.StdoutPipe()
	if err := node.Start(); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = node.Wait() })
	lines := bufio.NewScanner(out)
	lines.Scan()
	s := pdptest.Start(t, func(c *server.Config) {
		c.OIDC.Issuer, c.OIDC.Audience, c.OIDC.ClientID, c.OIDC.ClientSecret = lines.Text(), "api", client, "secret"
		c.OIDC.RoleClaim, c.OIDC.Roles = roleClaim, map[string]string{"sre-leads": "admin"}
	})
	fmt.Fprintln(in, s.URL+"/console/oidc/callback")
	if !lines.Scan() {
		t.Fatal("the provider has not started")
	}
	go func() {
		for lines.Scan() {
			continue // It goes on printing notices.
		}
	}()
	return s
}

func TestSigningInAtARealProvider(t *testing.T) {
	for name, c := range map[string]struct{ client, roleClaim string }{
		"groups that need a scope":          {"console", "groups"},
		"roles in the access token":         {"console", "realm_access.roles"},
		"a client that may not have groups": {"narrow", "realm_access.roles"},
	} {
		t.Run(name, func(t *testing.T) {
			b := openBrowser(t, startWithProvider(t, c.client, c.roleClaim))
			b.visit("/console/tools")
			b.click("a.primary")
			if b.want("h1", "Sign-in"); t.Failed() {
				t.Fatal(b.text("body"))
			}
			b.fill("[name=login]", "lead")
			b.fill("[name=password]", "any")
			b.click("[type=submit]")
			b.click("[type=submit]")
			if got := b.text("header .who, h1, [role=alert]"); !strings.Contains(got, "lead@example.com · admin") {
				t.Errorf("the page says %q", got)
			}
		})
	}
}
