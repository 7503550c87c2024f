package main

import (
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"syscall"
	"testing"

	"pdp/internal/testing/need"
	"pdp/internal/testing/pdptest"
)

func TestFollowAcrossReplicasAndRestarts(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("the test stops programs with signals")
	}
	pdptest.OnBothStores(t, func(t *testing.T, db pdptest.Database) {
		env := []string{"PDP_DATA_DIR=" + db.Dir, "PDP_DATABASE_URL=" + db.URL, "PDP_ADMIN_TOKEN=" + pdptest.AdminToken}
		first, second := startServer(t, db.Dir, env, "serve"), startServer(t, db.Dir, env, "serve")
		call := func(process *running, body string) {
			_, err := send(t, process, http.MethodPost, "/decide", body)
			need.NoError(t, err)
		}
		call(first, `{"tool_name": "Bash", "tool_input": {"command": "echo too early"}}`)
		awaitDrained(t, first)

		path := filepath.Join(t.TempDir(), "followed.jsonl")
		output, err := os.Create(path)
		need.NoError(t, err)
		defer output.Close()
		command := exec.Command("pdp", "audit", "--follow", "--json", "--tool", "Bash")
		command.Env, command.Stdout = []string{"PDP_URL=http://" + first.address, "PDP_TOKEN=" + pdptest.AdminToken}, output
		follower := pdptest.Launch(t, command)
		awaitNotice := func(text string) {
			pdptest.Eventually(t, "it says "+text, func() bool { return strings.Contains(follower.Log(), text) })
		}
		awaitNotice("waiting for new records")

		call(first, `{"tool_name": "Read"}`)
		decideUntilKilled(t, first, 2000)
		awaitNotice("trying again")
		// What the killed replicas leave in their journals reaches the store after newer records.
		decideUntilKilled(t, second, 2000)
		first = startServer(t, db.Dir, append(env, "PDP_LISTEN="+first.address), "serve")
		call(first, `{"tool_name": "Bash", "tool_input": {"command": "echo last"}}`)
		awaitDrained(t, first)

		stored, err := send(t, first, http.MethodGet, "/api/v2/audit?format=jsonl&toolName=Bash", "")
		need.NoError(t, err)
		want := recordIDs(stored)
		want = want[:len(want)-1]
		pdptest.Eventually(t, "it has printed every record", func() bool { return strings.Count(readPage(t, path), "\n") >= len(want) })
		follower.StopWith(syscall.SIGINT)
		got := recordIDs(readPage(t, path))
		if !slices.Equal(slices.Sorted(slices.Values(got)), slices.Sorted(slices.Values(want))) {
			t.Errorf("it printed %d records, which are not the %d that were stored:\n%s", len(got), len(want), follower.Log())
		}
	})
}
