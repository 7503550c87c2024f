package mcp_test

import (
	"encoding/json"
	"fmt"
	"maps"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"testing"

	"pdp/internal/testing/need"
	"pdp/internal/testing/pdptest"
)

// conform runs the protocol's own scenarios for a revision, and returns the outcome of each check.
func conform(t *testing.T, suite, url, revision string) map[string]string {
	results := t.TempDir()
	output, _ := exec.Command(suite, "server", "--url", url, "--requirements", revision, "-o", results).CombinedOutput()
	files, _ := filepath.Glob(filepath.Join(results, "*", "checks.json"))
	outcomes, passed := map[string]string{}, 0
	for _, file := range files {
		var checks []struct{ ID, Status string }
		content, _ := os.ReadFile(file)
		need.NoError(t, json.Unmarshal(content, &checks))
		scenario := regexp.MustCompile(`-\d{4}-\d\d-\d\dT.*`).ReplaceAllString(filepath.Base(filepath.Dir(file)), "")
		for _, check := range checks {
			if check.Status == "SUCCESS" {
				passed++
			}
			if check.Status != "INFO" {
				outcomes[scenario+": "+check.ID] += check.Status + " "
			}
		}
	}
	if t.Logf("%s: %d scenarios, in which %d checks pass", url, len(files), passed); passed < 30 {
		t.Fatalf("too few checks pass:\n%s", output)
	}
	return outcomes
}

func TestTheProtocolsOwnScenariosGoAsWithoutTheProxy(t *testing.T) {
	suite := filepath.Join(os.Getenv("PDP_TEST_CLIENTS"), "node_modules", ".bin", "conformance")
	if _, err := os.Stat(suite); err != nil {
		need.Missing(t, "install @modelcontextprotocol/conformance in $PDP_TEST_CLIENTS, as .ci/run does")
	}
	server := filepath.Join(t.TempDir(), "server")
	if said, err := exec.Command("go", "build", "-o", server, "github.com/modelcontextprotocol/go-sdk/conformance/everything-server").CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, said)
	}
	for _, revision := range []string{"2025-11-25", "2026-07-28"} {
		t.Run(revision, func(t *testing.T) {
			// Each run gets a server of its own, since scenarios change what it offers.
			listening := func() string {
				free, err := net.Listen("tcp", "127.0.0.1:0")
				need.NoError(t, err)
				need.NoError(t, free.Close())
				command := exec.CommandContext(t.Context(), server, "-http", free.Addr().String(), fmt.Sprint("-stateless=", revision >= "2026"))
				need.NoError(t, command.Start())
				t.Cleanup(func() { _ = command.Wait() })
				pdptest.Eventually(t, "the server listens", func() bool {
					connection, err := net.Dial("tcp", free.Addr().String())
					return err == nil && connection.Close() == nil
				})
				return "http://" + free.Addr().String() + "/mcp"
			}
			direct := conform(t, suite, listening(), revision)
			r := start(t, allowAll)
			for kind, entry := range map[string]map[string]any{"a URL": {"url": listening()}, "a command": {"command": server}} {
				proxied := conform(t, suite, r.serveEntry(entry, "--trust-local").url, revision)
				checks := maps.Clone(direct)
				maps.Copy(checks, proxied)
				for _, check := range slices.Sorted(maps.Keys(checks)) {
					if proxied[check] != direct[check] {
						t.Errorf("in front of %s, %s: %q, and directly %q", kind, check, proxied[check], direct[check])
					}
				}
			}
		})
	}
}
