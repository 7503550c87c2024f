package deploy

import (
	"context"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"
	"go.yaml.in/yaml/v3"

	"pdp/internal/cli"
	"pdp/internal/testing/need"
	"pdp/internal/testing/pdptest"
)

// A sidecar is what a manifest gives the proxy and the agent.
type sidecar struct {
	args, health []string
	agentCalls   string
}

func TestSidecarInKubernetes(t *testing.T) {
	type container struct {
		Args         []string
		Env          []struct{ Value string }
		StartupProbe struct{ Exec struct{ Command []string } } `yaml:"startupProbe"`
	}
	var deployment struct {
		Spec struct {
			Template struct {
				Spec struct {
					Containers []container
					First      []container `yaml:"initContainers"`
				}
			}
		}
	}
	must(t, yaml.Unmarshal([]byte(read(t, "sidecar/deployment.yaml")), &deployment))
	pod := deployment.Spec.Template.Spec
	sidecar{pod.First[0].Args, pod.First[0].StartupProbe.Exec.Command, pod.Containers[0].Env[0].Value}.try(t)
}

func TestSidecarInCompose(t *testing.T) {
	secrets := filepath.Join(t.TempDir(), "env")
	must(t, os.WriteFile(secrets, []byte("PDP_URL=a\nPDP_TOKEN=b\nISSUES_TOKEN=c\n"), 0o600))
	command := exec.CommandContext(t.Context(), need.Program(t, "docker-compose"), "--env-file", secrets, "config")
	command.Dir, command.Env, command.Stderr = "sidecar", []string{"PATH=" + os.Getenv("PATH")}, t.Output()
	output, err := command.Output()
	must(t, err)
	var project struct {
		Services map[string]struct {
			Command     []string
			Environment map[string]string
			Healthcheck struct{ Test []string }
			Network     string `yaml:"network_mode"`
		}
	}
	must(t, yaml.Unmarshal(output, &project))
	proxy, agent := project.Services["mcp"], project.Services["agent"]
	if agent.Network != "service:mcp" || len(agent.Environment) != 1 || len(proxy.Environment) != 3 {
		t.Errorf("the agent must share the proxy's network, and none of its variables:\n%s", output)
	}
	sidecar{proxy.Command, proxy.Healthcheck.Test[1:], agent.Environment["ISSUES_MCP_URL"]}.try(t)
}

// try runs the proxy on a free port, in front of a server that wants its token.
func (s sidecar) try(t *testing.T) {
	need.Program(t, s.health[0])
	service := pdptest.Start(t)
	service.Do("PUT /api/v2/agent/settings/global", `{"allow": ["mcp__issues__list"], "deny": ["mcp__issues__close"]}`).Want(200)
	url, calls := issuesServer(t)
	list := copyInto(t, t.TempDir(), "sidecar/servers.json", "https://mcp.example.com/mcp", url)
	free, err := net.Listen("tcp", "127.0.0.1:0")
	must(t, err)
	must(t, free.Close())
	here := strings.NewReplacer("127.0.0.1:8090", free.Addr().String(), "/etc/pdp/servers.json", list)
	for _, words := range [][]string{s.args, s.health, {s.agentCalls}} {
		if !strings.Contains(strings.Join(words, " "), "127.0.0.1:8090") {
			t.Fatalf("%q does not name the proxy's address", words)
		}
		for i := range words {
			words[i] = here.Replace(words[i])
		}
	}

	ctx, stop := context.WithCancel(t.Context())
	var running sync.WaitGroup
	defer running.Wait()
	defer stop()
	token := service.Do("POST /api/v2/tokens", `{"name": "sidecar", "role": "runtime"}`).Field("token")
	env := map[string]string{"PDP_URL": service.URL, "PDP_TOKEN": token}
	running.Go(func() {
		cli.Run(ctx, cli.Process{
			Args: s.args, Variables: []string{"ISSUES_TOKEN=for-issues"}, Stdout: io.Discard, Stderr: t.Output(),
			Env: func(name string) (string, bool) { return env[name], env[name] != "" },
		})
	})
	pdptest.Eventually(t, "the health check passes", func() bool {
		return exec.CommandContext(ctx, s.health[0], s.health[1:]...).Run() == nil
	})
	agent, err := mcp.NewClient(&mcp.Implementation{Name: "agent"}, nil).
		Connect(ctx, &mcp.StreamableClientTransport{Endpoint: here.Replace(s.agentCalls)}, nil)
	must(t, err)
	defer agent.Close()
	for tool, isDenied := range map[string]bool{"list": false, "close": true} {
		if result, err := agent.CallTool(ctx, &mcp.CallToolParams{Name: tool}); err != nil || result.IsError != isDenied {
			t.Errorf("%s: %+v, %v", tool, result, err)
		}
	}
	if calls.Load() != 1 {
		t.Errorf("the server got %d calls", calls.Load())
	}
}

func issuesServer(t *testing.T) (url string, calls *atomic.Int32) {
	server, calls := mcp.NewServer(&mcp.Implementation{Name: "issues"}, nil), new(atomic.Int32)
	for _, tool := range []string{"list", "close"} {
		mcp.AddTool(server, &mcp.Tool{Name: tool},
			func(context.Context, *mcp.CallToolRequest, struct{}) (*mcp.CallToolResult, struct{}, error) {
				calls.Add(1)
				return nil, struct{}{}, nil
			})
	}
	handler := mcp.NewStreamableHTTPHandler(func(r *http.Request) *mcp.Server {
		if r.Header.Get("Authorization") != "Bearer for-issues" {
			return nil
		}
		return server
	}, nil)
	listener := httptest.NewServer(handler)
	t.Cleanup(listener.Close)
	return listener.URL, calls
}
