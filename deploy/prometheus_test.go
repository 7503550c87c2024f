package deploy

import (
	"encoding/json"
	"net"
	"net/http"
	"net/url"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"go.yaml.in/yaml/v3"

	"pdp/internal/testing/need"
	"pdp/internal/testing/pdptest"
)

type rule struct{ Alert, Expr string }

func alertRules(t *testing.T) (rules []rule) {
	var file struct{ Groups []struct{ Rules []rule } }
	must(t, yaml.Unmarshal([]byte(read(t, "prometheus/alerts.yml")), &file))
	for _, group := range file.Groups {
		rules = append(rules, group.Rules...)
	}
	return rules
}

// dashboardQueries fills in the variables as Grafana would.
func dashboardQueries(t *testing.T) (queries []string) {
	var dashboard struct {
		Panels []struct {
			Title   string
			Targets []struct{ Expr string }
		}
	}
	must(t, json.Unmarshal([]byte(read(t, "grafana/dashboard.json")), &dashboard))
	for _, panel := range dashboard.Panels {
		if len(panel.Targets) == 0 {
			t.Errorf("the panel %q has no query", panel.Title)
		}
		for _, target := range panel.Targets {
			queries = append(queries, strings.NewReplacer("$instance", ".*", "$__rate_interval", "5m").Replace(target.Expr))
		}
	}
	return queries
}

func TestAlertRules(t *testing.T) {
	if output, err := exec.Command(need.Program(t, "promtool"), "test", "rules", "prometheus/alerts_test.yml").CombinedOutput(); err != nil {
		t.Errorf("%v\n%s", err, output)
	}
	cases, manual := read(t, "prometheus/alerts_test.yml"), read(t, "../docs/deploy.md")
	for _, rule := range alertRules(t) {
		if !regexp.MustCompile(`alertname: ` + rule.Alert + `\s+exp_alerts:`).MatchString(cases) {
			t.Errorf("no case makes %s fire", rule.Alert)
		}
		if !strings.Contains(manual, "`"+rule.Alert+"`") {
			t.Errorf("docs/deploy.md does not list %s", rule.Alert)
		}
	}
}

// A prometheus is the URL of a real one.
type prometheus string

// startPrometheus uses the shipped configuration, with only the target and the pace changed.
func startPrometheus(t *testing.T, target string) prometheus {
	program, folder := need.Program(t, "prometheus"), t.TempDir()
	copyInto(t, folder, "prometheus/alerts.yml")
	config := copyInto(t, folder, "prometheus/prometheus.yml", "pdp:8080", target, "15s", "1s")
	free, err := net.Listen("tcp", "127.0.0.1:0")
	must(t, err)
	must(t, free.Close())

	var log strings.Builder
	command := exec.CommandContext(t.Context(), program, "--config.file", config,
		"--storage.tsdb.path", filepath.Join(folder, "data"), "--web.listen-address", free.Addr().String())
	command.Stderr = &log
	must(t, command.Start())
	t.Cleanup(func() {
		if _ = command.Wait(); t.Failed() {
			t.Log(log.String())
		}
	})
	p := prometheus("http://" + free.Addr().String())
	pdptest.Eventually(t, "Prometheus is ready", func() bool {
		reply, err := http.Get(string(p) + "/-/ready")
		return err == nil && reply.Body.Close() == nil && reply.StatusCode == http.StatusOK
	})
	return p
}

// finds reports whether a query, which must be valid, has a result.
func (p prometheus) finds(t *testing.T, query string) bool {
	t.Helper()
	reply, err := http.PostForm(string(p)+"/api/v1/query", url.Values{"query": {query}})
	must(t, err)
	defer reply.Body.Close()
	var answer struct {
		Error string
		Data  struct{ Result []any }
	}
	if must(t, json.NewDecoder(reply.Body).Decode(&answer)); answer.Error != "" {
		t.Fatalf("%s: %s", query, answer.Error)
	}
	return len(answer.Data.Result) > 0
}

func TestPrometheusScrapesTheService(t *testing.T) {
	s := pdptest.Start(t)
	p := startPrometheus(t, strings.TrimPrefix(s.URL, "http://"))
	await := func(query string) { pdptest.Eventually(t, query, func() bool { return p.finds(t, query) }) }
	await(`up{job="pdp"} == 1`)

	s.Do("PUT /api/v2/agent/settings/global", `{"deny": ["bash(rm *)"]}`).Want(200)
	for range 3 {
		s.Do("POST /decide", `{"tool_name": "Bash", "tool_input": {"command": "rm x"}}`).Want(200, `"deny"`)
	}
	await(`pdp_decisions_total{decision="deny", source="policy"} == 3`)

	rules, queries := alertRules(t), dashboardQueries(t)
	for _, query := range queries {
		// A panel may hide its zeros.
		if !p.finds(t, strings.TrimSuffix(query, " > 0")) {
			t.Errorf("the dashboard gets nothing for %s", query)
		}
	}
	for _, rule := range rules {
		if p.finds(t, rule.Expr) {
			t.Errorf("%s holds for a healthy service", rule.Alert)
		}
		queries = append(queries, rule.Expr)
	}
	for _, query := range queries {
		for _, selector := range selectors(t, query) {
			if !p.finds(t, selector) {
				t.Errorf("the service has no series %s, which this needs: %s", selector, query)
			}
		}
	}

	s.Stop()
	await(`ALERTS{alertname="PdpDown"}`)
}

// selectors turns a query into one selector for each metric and label value that it names.
func selectors(t *testing.T, query string) (found []string) {
	selector := regexp.MustCompile(`(\w+)\{([^}]*)\}`)
	if bare := regexp.MustCompile(`\b(up\b|(pdp|go|process)_\w+)`).FindString(selector.ReplaceAllString(query, "")); bare != "" {
		t.Errorf("%s must select its job in %s", bare, query)
	}
	for _, parts := range selector.FindAllStringSubmatch(query, -1) {
		found = append(found, parts[1])
		for _, label := range regexp.MustCompile(`(\w+)([=!]~?|!=)"([^"]*)"`).FindAllStringSubmatch(parts[2], -1) {
			values := []string{label[3]}
			if !strings.Contains(label[3], "(") {
				values = strings.Split(label[3], "|")
			}
			// A status has no series until it has been sent.
			if slices.Contains(values, "5..") {
				values = []string{".+"}
			}
			for _, value := range values {
				found = append(found, parts[1]+"{"+label[1]+`=~"`+value+`"}`)
			}
		}
	}
	return found
}
