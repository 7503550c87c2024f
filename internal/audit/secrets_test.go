package audit_test

import (
	"bytes"
	"fmt"
	"io"
	"io/fs"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"go.uber.org/zap"
	"go.uber.org/zap/zaptest/observer"

	"pdp/internal/server"
	"pdp/internal/service/approval"
	"pdp/internal/testing/pdptest"
	"pdp/internal/wire"
)

// secretCalls are commands with a place for a made-up secret.
var secretCalls = []struct{ command, secret string }{
	{"mysql -u root -p%s -e 'drop table x'", "Tr0ub4dor-one"},
	{"az login --service-principal -u app --password %s", "Tr0ub4dor-two"},
	{"export DB_PASSWORD=%s; deploy $DB_PASSWORD", "Tr0ub4dor-three"},
	{"curl -H 'Authorization: Bearer %s' https://api.example", "q8Zr2LmX0pVt7KdW4nYb"},
	{"azcopy copy 'https://a.blob.core.windows.net/c?sv=2024-05-04&sig=%s&se=2030' .", "Jx9%2BqT4mZr81LwPd0vKc7YhN3sUe%3D"},
	{"az storage blob list --connection-string 'AccountName=a;AccountKey=%s;EndpointSuffix=core.windows.net'", "Zk3vQ9xLr0TmB7wYc2HdN8sPe5UaJ1oGi4fV6qXt=="},
	{"psql postgres://app:%s@db.example/prod", "Tr0ub4dor-four"},
	{"sqlcmd 'Server=db;User Id=sa;Password=%s;'", "Tr0ub4dor-five"},
	{"aws configure set aws_secret_access_key %s", "wJ7rXUtnFEMI9K7MDENGzbPxRfiCY3XAMPL3K3Y0"},
	{"deploy AKIA%s", "Z7Q4MX2LR9TB5WYC"},
}

func TestSecretsReachNoFileLogOrWebhook(t *testing.T) {
	t.Parallel()
	pdptest.OnBothStores(t, func(t *testing.T, db pdptest.Database) {
		announced := make(chan []byte, 2*len(secretCalls))
		receiver := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) {
			body, _ := io.ReadAll(r.Body)
			announced <- body
		}))
		defer receiver.Close()
		core, logs := observer.New(zap.DebugLevel)
		s := pdptest.Start(t, db.Use, func(c *server.Config) {
			c.KeepResults = true
			c.Log, c.Webhook = zap.New(core), approval.WebhookConfig{URL: receiver.URL, Secret: "a-key-that-signs-webhooks"}
		})
		s.Do("PUT "+global, `{"ask": ["Bash"]}`).Want(200)

		places := map[string][]byte{}
		for i, c := range secretCalls {
			command := fmt.Sprintf(c.command, c.secret)
			id := s.Do("POST /decide", call(command, `"thread_id": "t"`, `"request_approval": true`)).Want(200, `"ask"`).Field("approval_id")
			places[fmt.Sprint("webhook ", i)] = <-announced
			shown := s.Do("POST "+wire.ApprovalPath("t", id)+"/decision", `{"decision": "approve", "rememberFor": "1h"}`).Want(200)
			if before, after, _ := strings.Cut(c.command, "%s"); !strings.Contains(shown.Field("input"), before+"***"+after) {
				t.Errorf("an approver sees %s", shown.Field("input"))
			}
			places[fmt.Sprint("approval ", i)] = []byte(shown.Body)
			s.Do("POST /decide", call(command, `"thread_id": "t"`, `"approval_id": "`+id+`"`)).Want(200, `"allow"`)
			s.Do("POST /decide", call(command, `"hook_event_name": "PostToolUse"`, fmt.Sprintf(`"tool_result": {"stderr": "bad value %s"}`, c.secret))).Want(200)
		}
		s.Drained()
		// Batches are compressed, so they are also read the way a user reads them.
		for _, path := range []string{"/api/v2/audit?format=jsonl", "/api/v2/revisions"} {
			places[path] = []byte(s.Do("GET "+path, "").Want(200).Body)
		}
		places["log"] = fmt.Append(nil, logs.All())
		if err := filepath.WalkDir(db.Dir, func(path string, entry fs.DirEntry, err error) error {
			if err == nil && !entry.IsDir() {
				places[path], err = os.ReadFile(path)
			}
			return err
		}); err != nil {
			t.Fatal(err)
		}
		journalled := false
		for place, content := range places {
			journalled = journalled || filepath.Ext(place) == ".journal" && bytes.Contains(content, []byte("drop table x"))
			for _, c := range secretCalls {
				if at := bytes.Index(content, []byte(c.secret)); at >= 0 {
					t.Errorf("%s has %q", place, content[max(0, at-80):at+len(c.secret)])
				}
			}
		}
		if !journalled {
			t.Error("the journal was not among the files searched")
		}
	})
}
