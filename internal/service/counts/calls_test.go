package counts_test

import (
	"context"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"pdp/internal/server"
	"pdp/internal/store"
	"pdp/internal/testing/need"
	"pdp/internal/testing/pdptest"
	"pdp/internal/testing/pgtest"
	"pdp/internal/wire"
)

const (
	global = "PUT /api/v2/agent/settings/global"

	threeRestarts = `{"allow": ["bash"],
		"confirm": [{"pattern": "bash(restart *)", "after": {"calls": 3, "within": "1h", "per": "agent"}}]}`
	// Here a restart needs approval from the start, and two of them end all deploys.
	askedRestarts = `{"allow": ["bash(deploy *)"], "ask": ["bash(restart *)"],
		"deny": [{"pattern": "bash(deploy *)", "after": {"pattern": ["bash(restart *)"], "calls": 2}}]}`

	allowed     = `"decision":"allow"`
	asked       = `"decision":"ask"`
	denied      = `"decision":"deny"`
	unavailable = `"source":"unavailable"`

	hasRun = `"hook_event_name": "PostToolUse"`
)

// run asks about a command of the agent sre in the thread t. Each further field is a member of the request.
func run(c pdptest.Client, command string, fields ...string) pdptest.Reply {
	return c.Do("POST /decide", request(command, fields...))
}

func request(command string, fields ...string) string {
	own := fmt.Sprintf(`"tool_name": "Bash", "tool_input": {"command": %q}, "agent_name": "sre", "thread_id": "t"`, command)
	return "{" + strings.Join(append(fields, own), ", ") + "}"
}

// wantCalls checks the one count that there is, or with 0 that there is none.
func wantCalls(t *testing.T, s *pdptest.Server, calls int) {
	t.Helper()
	want := fmt.Sprintf(`"calls":%d,`, calls)
	if calls == 0 {
		want = `"value":[]`
	}
	s.In(t).Do("GET /api/v2/counts", "").Want(200, want)
}

// approve has a command approved, and returns the field that presents the approval.
func approve(s *pdptest.Server, command, decision string) string {
	id := run(s.Client, command, `"request_approval": true`).Want(200, asked).Field("approval_id")
	if decision != "" {
		s.Do("POST /api/v1/approvals/t/"+id+"/decision", decision).Want(200)
	}
	return `"approval_id": "` + id + `"`
}

func TestTheWindowSlidesAndOutlastsARestart(t *testing.T) {
	pdptest.OnBothStores(t, func(t *testing.T, db pdptest.Database) {
		s := pdptest.Start(t, db.Use)
		s.Do(global, threeRestarts).Want(200)
		run(s.Client, "restart a").Want(200, allowed)
		s.Stop()

		s = pdptest.Start(t, db.Use)
		advance := func(by time.Duration) {
			s.Clock.Advance(by)
			s.Do(global, threeRestarts).Want(200) // A write makes the replica current again.
		}
		advance(40 * time.Minute)
		s.Do("POST /decide?dryRun=true", request("restart b; restart c")).Want(200, allowed)
		run(s.Client, "restart b; restart c; restart d").Want(200, asked, "this agent had 1 of")
		run(s.Client, "restart b; restart c").Want(200, allowed)
		run(s.Client, "restart d").Want(200, asked, "this agent had 3 of", "free again at")
		s.Do("POST /decide?dryRun=true", request("restart d")).Want(200, asked)

		advance(21 * time.Minute)
		wantCalls(t, s, 2)
		run(s.Client, "restart d").Want(200, allowed)
		run(s.Client, "restart e").Want(200, asked)
		advance(61 * time.Minute)
		wantCalls(t, s, 0)
	})
}

func TestFiftyCallsAtOnceGetThreeAllows(t *testing.T) {
	pdptest.OnBothStores(t, func(t *testing.T, db pdptest.Database) {
		replicas := []*pdptest.Server{pdptest.Start(t, db.Use)}
		if db.URL != "" {
			replicas = append(replicas, pdptest.Start(t, pdptest.Database{URL: db.URL, Dir: t.TempDir()}.Use))
		}
		// Several callers on each replica, since one caller's calls take turns anyway.
		var tokens []string
		for range 5 {
			issued := replicas[0].Do("POST /api/v2/tokens", `{"name": "bot", "role": "runtime"}`).Want(201)
			tokens = append(tokens, issued.Field("token"))
		}
		// Each call has two counters, and scripts name them in either order.
		for _, replica := range replicas {
			replica.Do(global, `{"allow": ["bash"], "deny": [{"pattern": "bash(restart *)", "after": {"calls": 3}},
				{"pattern": "bash(drain *)", "after": {"calls": 100, "per": "all"}}]}`).Want(200)
		}
		var calls sync.WaitGroup
		replies := make([]string, 50)
		for i := range replies {
			script := []string{"restart a; drain a", "drain a; restart a"}[i/2%2]
			calls.Go(func() { replies[i] = run(replicas[i%len(replicas)].As(tokens[i%5]), script).Body })
		}
		calls.Wait()
		all := strings.Join(replies, "")
		if strings.Count(all, allowed) != 3 || strings.Count(all, "this thread had 3 of") != 47 {
			t.Errorf("want 3 allows and 47 denies by the rule:\n%s", all)
		}
		replicas[0].Do("GET /api/v2/counts?per=all", "").Want(200, `"calls":3,`)
	})
}

func TestACallCountsWhateverAllowedIt(t *testing.T) {
	pdptest.OnBothStores(t, func(t *testing.T, db pdptest.Database) {
		s := pdptest.Start(t, db.Use)
		s.Do(global, strings.Replace(askedRestarts, `"calls": 2`, `"calls": 9`, 1)).Want(200)

		run(s.Client, "restart a", approve(s, "restart a", "")).Want(200, asked)
		run(s.Client, "restart b", approve(s, "restart b", `{"decision": "reject"}`)).Want(200, denied)
		run(s.Client, "restart c", `"approval_id": "unknown"`).Want(200, denied)
		wantCalls(t, s, 0)

		run(s.Client, "restart d", approve(s, "restart d", `{"decision": "approve"}`)).Want(200, allowed)
		run(s.Client, "restart d", hasRun).Want(200, allowed)
		wantCalls(t, s, 1)

		approve(s, "restart e", `{"decision": "approve", "rememberFor": "1h"}`)
		run(s.Client, "restart e").Want(200, allowed, "Approved by")
		run(s.Client, "restart e", hasRun).Want(200, allowed)
		wantCalls(t, s, 2)

		run(s.Client, "restart f", `"run_mode": "Autonomous"`).Want(200, allowed)
		wantCalls(t, s, 3)
		s.Do("GET /metrics", "").Want(200, `pdp_count_events_total{event="given_back"} 3`)
	})
}

func TestACallCountsAsAHookHasAllowedAndRewrittenIt(t *testing.T) {
	s := pdptest.Start(t, func(c *server.Config) { c.SandboxOff = true })
	s.Do(global, strings.Replace(askedRestarts, `"calls": 2`, `"calls": 9`, 1)).Want(200)
	hookSays := func(decision, command string) {
		script := fmt.Sprintf(`echo '{"hookSpecificOutput": {"permissionDecision": %q, "updatedInput": {"command": %q}}}'`,
			decision, command)
		reply := s.Do("PUT /api/v2/extendedAgent/hooks/h", fmt.Sprintf(
			`{"properties": {"eventType": "PreToolUse", "hook": {"type": "command", "matcher": "*", "command": %q}}}`, script))
		if reply.Status != 200 {
			need.Missing(t, "scripts cannot run here: "+reply.Body)
		}
	}
	hookSays("allow", "ls")
	run(s.Client, "restart a").Want(200, allowed)
	wantCalls(t, s, 0)

	hookSays("allow", "restart a")
	run(s.Client, "restart a").Want(200, allowed, `"source":"hook"`)
	run(s.Client, "ls").Want(200, allowed, "restart a")
	wantCalls(t, s, 2)

	hookSays("ask", "restart b")
	run(s.Client, "ls").Want(200, asked, "restart b")
	wantCalls(t, s, 2)
	run(s.Client, "restart b", hasRun).Want(200, allowed)
	wantCalls(t, s, 3)
}

func TestABatchCountsEachCallBeforeTheNext(t *testing.T) {
	pdptest.OnBothStores(t, func(t *testing.T, db pdptest.Database) {
		s := pdptest.Start(t, db.Use)
		s.Do(global, threeRestarts).Want(200)
		const restart = `"subject": {"type": "agent", "id": "sre"}, "action": {"name": "call"},
			"resource": {"type": "tool", "id": "Bash", "properties": {"arguments": {"command": "restart a"}}}`
		s.Do("POST /access/v1/evaluation", "{"+restart+"}").Want(200, `"decision":true`)
		batch := s.Do("POST /access/v1/evaluations", "{"+restart+`, "evaluations": [{}, {}, {}, {}]}`).Want(200).Body
		got := regexp.MustCompile(`"decision":"\w+"`).FindAllString(batch, -1)
		if !slices.Equal(got, []string{allowed, allowed, asked, asked}) {
			t.Errorf("the batch got %s", batch)
		}
		run(s.Client, "restart a").Want(200, asked, "this agent had 3 of")
	})
}

func TestEditsKeepTheCounts(t *testing.T) {
	s := pdptest.Start(t)
	s.Do(global, threeRestarts).Want(200)
	run(s.Client, "restart a; restart b; restart c").Want(200, allowed)
	run(s.Client, "restart d; restart e", approve(s, "restart d; restart e", `{"decision": "approve"}`)).Want(200, allowed)

	s.Do(global, `{"allow": ["bash", "Read"], "deny": ["bash(reboot *)"], "confirm": ["bash(drain *)",
		{"pattern": "bash(restart *)", "reason": "Slow down.", "after": {"calls": 3, "within": "60m", "per": "agent"}}]}`).
		Want(200)
	run(s.Client, "restart f").Want(200, asked, "Slow down.", "this agent had 5 of")

	t.Log("a higher limit finds the calls that were approved past the lower one")
	s.Do(global, strings.Replace(threeRestarts, `"calls": 3`, `"calls": 6`, 1)).Want(200)
	run(s.Client, "restart g").Want(200, allowed)
	run(s.Client, "restart h").Want(200, asked, "this agent had 6 of")
}

func TestAnAskFromBeforeALimitWasRaisedTakesNothingAway(t *testing.T) {
	s := pdptest.Start(t)
	s.Do(global, askedRestarts).Want(200)
	run(s.Client, "restart a").Want(200, asked)
	s.Do(global, strings.Replace(askedRestarts, `"calls": 2`, `"calls": 500`, 1)).Want(200)
	run(s.Client, strings.Repeat("restart b; ", 200), `"run_mode": "Autonomous"`).Want(200, allowed)
	run(s.Client, "restart a", hasRun).Want(200, allowed)
	wantCalls(t, s, 201)
}

func TestCountingDoesNotWaitForAWriteToThePolicy(t *testing.T) {
	// SQLite has one writer at a time, whatever it writes.
	db := pdptest.Database{URL: pgtest.Any(t).NewDatabase(t), Dir: t.TempDir()}
	s := pdptest.Start(t, db.Use)
	s.Do(global, threeRestarts).Want(200)
	need.NoError(t, db.Store(t).Update(t.Context(), "writer", time.Now(), func(context.Context, *store.Tx) error {
		run(s.Client, "restart a").Want(200, allowed)
		return nil
	}))
	wantCalls(t, s, 1)
}

func TestACountOutlastsAnOutageOfPostgreSQL(t *testing.T) {
	cluster := pgtest.Private(t)
	s := pdptest.Start(t, pdptest.Database{URL: cluster.NewDatabase(t), Dir: t.TempDir()}.Use)
	s.Do(global, `{"allow": ["bash"], "deny": [{"pattern": "bash(restart *)", "after": {"calls": 2}},
		{"pattern": "bash(scale *)", "after": {"calls": 1}, "shadow": true}]}`).Want(200)
	run(s.Client, "restart a").Want(200, allowed)

	cluster.Stop()
	run(s.Client, "restart b").Want(200, denied, unavailable)
	run(s.Client, "ls").Want(200, allowed)
	run(s.Client, "scale a").Want(200, allowed)

	cluster.Start()
	pdptest.Eventually(t, "a call is counted again", func() bool {
		return strings.Contains(run(s.Client, "restart b").Body, allowed)
	})
	run(s.Client, "restart c").Want(200, denied, "this thread had 2 of")
}

func TestAFilteredResultIsWithheldIfItsCallCannotBeCounted(t *testing.T) {
	db := pdptest.Database{Dir: t.TempDir()}
	s := pdptest.Start(t, db.Use)
	s.Do(global, `{"deny": ["reads(.env)", {"pattern": "connects(*)", "after": {"pattern": ["bash(grep *)"]}}]}`).Want(200)
	found := []string{hasRun, `"cwd": "/repo"`, `"tool_result": "./.env:KEY=1\n./a.go:KEY is kept\n"`}
	run(s.Client, "grep -r KEY .", found...).Want(200, "KEY is kept")
	db.Exec(t, "ALTER TABLE open_asks RENAME TO away")
	run(s.Client, "grep -r KEY .", found...).Want(200, denied, unavailable).Without("KEY is kept")
}

func TestAGrantSettlesAnAskRuleThatNeedsACount(t *testing.T) {
	s := pdptest.Start(t)
	s.Do(global, `{"ask": [{"pattern": "bash(restart *)", "after": {"calls": 1}}],
		"deny": [{"pattern": "bash(restart *)", "after": {"calls": 2}}]}`).Want(200)
	approve(s, "restart a", `{"decision": "approve", "rememberFor": "1h"}`)
	run(s.Client, "restart a").Want(200, allowed, "Approved by")
	run(s.Client, "restart a").Want(200, allowed, "Approved by")
	run(s.Client, "restart a").Want(200, denied, "this thread had 2 of")
}

func TestARefusedApprovalMakesNoRoom(t *testing.T) {
	s := pdptest.Start(t)
	s.Do(global, threeRestarts).Want(200)
	run(s.Client, "restart a; restart b; restart c").Want(200, allowed)
	before := s.Do("GET /api/v2/counts", "").Body
	run(s.Client, "restart d", approve(s, "restart d", "")).Want(200, asked)
	s.Do("GET /api/v2/counts", "").Want(200, before)
	run(s.Client, "restart d").Want(200, asked)
}

func TestAThreadMadeUpForAnApprovalHasNoCountOfItsOwn(t *testing.T) {
	s := pdptest.Start(t)
	s.Do(global, `{"allow": ["Deploy"], "confirm": [{"pattern": "Deploy", "after": {"calls": 1}}]}`).Want(200)
	s.Do("POST /decide", `{"tool_name": "Deploy"}`).Want(200, allowed)
	s.Do("POST /decide", `{"tool_name": "Deploy", "request_approval": true, "thread_id": "`+wire.NoSession+`1"}`).
		Want(200, asked, "this caller had 1 of")
}

func TestAnAskCountsOnceItHasRun(t *testing.T) {
	pdptest.OnBothStores(t, func(t *testing.T, db pdptest.Database) {
		s := pdptest.Start(t, db.Use)
		s.Do(global, strings.Replace(askedRestarts, `"calls": 2`, `"calls": 9`, 1)).Want(200)
		const first, second = `"tool_use_id": "1"`, `"tool_use_id": "2"`
		run(s.Client, "restart a", first).Want(200, asked)
		run(s.Client, "restart a", first).Want(200, asked)

		other, _ := s.Issue(`{"name": "other", "role": "runtime"}`)
		run(other, "restart a", first, hasRun).Want(200, allowed)
		run(s.Client, "restart b", first, hasRun).Want(200, allowed)
		run(s.Client, "restart a", second, hasRun).Want(200, allowed)
		s.Do("POST /decide?dryRun=true", request("restart a", first, hasRun)).Want(200, allowed)
		wantCalls(t, s, 0)

		var reports sync.WaitGroup
		for range 4 {
			reports.Go(func() { run(s.Client, "restart a", first, hasRun, `"tool_succeeded": false`).Want(200, allowed) })
		}
		reports.Wait()
		wantCalls(t, s, 1)

		t.Log("with no ids, each ask is a call of its own")
		for _, fields := range [][]string{nil, nil, {hasRun}, {hasRun}, {hasRun}} {
			run(s.Client, "restart c", fields...).Want(200)
		}
		wantCalls(t, s, 3)
	})
}

func TestAnAskCountsAlthoughItsCallHasLeftTheFolder(t *testing.T) {
	s := pdptest.Start(t)
	s.Do(global, `{"ask": ["bash(cat *)"],
		"deny": [{"pattern": "connects(*)", "after": {"pattern": ["reads(/srv/customers/*)"]}}]}`).Want(200)
	run(s.Client, "cat customers/a; cd /tmp", `"cwd": "/srv"`).Want(200, asked)
	run(s.Client, "cat customers/a; cd /tmp", `"cwd": "/tmp"`, hasRun).Want(200, allowed)
	wantCalls(t, s, 1)
}

func TestAReportThatCannotBeStoredIsCountedLater(t *testing.T) {
	for name, report := range map[string][]string{
		"in the same folder": {hasRun, `"cwd": "/srv"`},
		"in another folder":  {hasRun, `"cwd": "/tmp"`},
		"of a failure":       {hasRun, `"cwd": "/tmp"`, `"tool_succeeded": false`, `"fixed_result": true`},
	} {
		t.Run(name, func(t *testing.T) {
			db := pdptest.Database{Dir: t.TempDir()}
			s := pdptest.Start(t, db.Use)
			s.Do(global, `{"allow": ["bash(curl *)"], "ask": ["bash(cat *)"],
				"deny": [{"pattern": "connects(*)", "after": {"pattern": ["reads(/srv/customers/*)"]}}]}`).Want(200)
			const read = "cat customers/a; cd /tmp"
			run(s.Client, read, `"cwd": "/srv"`).Want(200, asked)
			run(s.Client, read, `"cwd": "/srv"`, `"tool_use_id": "declined"`).Want(200, asked)

			db.Exec(t, "ALTER TABLE open_asks RENAME TO away")
			run(s.Client, "cd src && ls", hasRun).Want(200, allowed)
			run(s.Client, read, report...).Want(200, denied, unavailable)
			run(s.Client, "curl example.com").Want(200, denied, unavailable)
			db.Exec(t, "ALTER TABLE away RENAME TO open_asks")
			run(s.Client, "curl example.com").Want(200, denied, "this thread had 1 of")
		})
	}
}

func TestAReportToAReplicaWithNoPolicyIsCountedWithNoFurtherCall(t *testing.T) {
	db := pdptest.Database{Dir: t.TempDir()}
	s := pdptest.Start(t, db.Use)
	s.Do(global, askedRestarts).Want(200)
	run(s.Client, "restart a").Want(200, asked)
	db.Exec(t, "ALTER TABLE head RENAME TO away")
	pdptest.Eventually(t, "the policy is too old", func() bool {
		s.Clock.Advance(5 * time.Minute)
		return strings.Contains(run(s.Client, "ls").Body, unavailable)
	})
	run(s.Client, "restart a", hasRun).Want(200, denied, unavailable)
	db.Exec(t, "ALTER TABLE away RENAME TO head")
	pdptest.Eventually(t, "it is counted", func() bool {
		return strings.Contains(s.Do("GET /api/v2/counts", "").Body, `"calls":1,`)
	})
}

func TestACallThatCannotTakeItsRewriteDoesNotCount(t *testing.T) {
	s := pdptest.Start(t)
	s.Do(global, `{"allow": ["Page"], "deny": [{"pattern": "Page", "after": {"calls": 3}}]}`).Want(200)
	s.Do("PUT /api/v2/tools/Page", `{"lockedParameters": {"to": "on-call"}}`).Want(200)
	s.Do("POST /access/v1/evaluation", `{"subject": {"type": "agent", "id": "sre"}, "action": {"name": "call"},
		"resource": {"type": "tool", "id": "Page"}}`).Want(200, "changes this call's input")
	wantCalls(t, s, 0)
}

func TestWithoutTheCountsOnlyCallsThatNeedThemFail(t *testing.T) {
	pdptest.OnBothStores(t, func(t *testing.T, db pdptest.Database) {
		s := pdptest.Start(t, db.Use)
		s.Do(global, `{"allow": ["bash(deploy *)", "bash(ls *)", "bash(scale *)"], "ask": ["bash(restart *)"], "deny": [
			"bash(reboot *)", {"pattern": "bash(scale *)", "after": {"calls": 1}, "shadow": true},
			{"pattern": "bash(deploy *)", "after": {"pattern": ["bash(restart *)"]}}]}`).Want(200)
		approval := approve(s, "restart a", `{"decision": "approve"}`)
		rename := func(from, to string) {
			for _, table := range []string{"counts", "open_asks"} {
				db.Exec(t, "ALTER TABLE "+table+from+" RENAME TO "+table+to)
			}
		}
		rename("", "_away")

		t.Log("calls that no rule counts do not even try the store")
		run(s.Client, "ls").Want(200, allowed)
		run(s.Client, "ls", hasRun).Want(200, allowed)
		run(s.Client, "make").Want(200, asked)
		run(s.Client, "deploy a", hasRun).Want(200, allowed)
		run(s.Client, "reboot; restart a").Want(200, denied, `"source":"policy"`)
		s.Do("GET /metrics", "").Want(200, `{event="failed"} 0`, `{event="shadow_failed"} 0`)

		run(s.Client, "scale a").Want(200, allowed)
		run(s.Client, "scale a", hasRun).Want(200, allowed)
		run(s.Client, "deploy a; reboot").Want(200, denied, `"source":"policy"`)
		run(s.Client, "deploy a").Want(200, denied, unavailable)
		run(s.Client, "restart b").Want(200, denied, unavailable)
		run(s.Client, "restart b", hasRun).Want(200, denied, unavailable)
		run(s.Client, "restart a", approval).Want(200, denied, unavailable)

		rename("_away", "")
		run(s.Client, "restart a", approval).Want(200, allowed)
		run(s.Client, "deploy a").Want(200, denied, `"source":"policy"`)
	})
}

func TestAShadowRuleCounts(t *testing.T) {
	s := pdptest.Start(t)
	s.Do(global, `{"allow": ["bash(scale up)"],
		"deny": [{"pattern": "bash(scale *)", "after": {"calls": 2}, "shadow": true}]}`).Want(200)
	run(s.Client, "scale up").Want(200, allowed).Without("shadow")
	run(s.Client, "scale down").Want(200, asked).Without("shadow")
	run(s.Client, "scale down", hasRun).Want(200, allowed)
	run(s.Client, "scale up").Want(200, allowed, `"shadow":{"decision":"deny"`)
}

func TestListingAndClearing(t *testing.T) {
	pdptest.OnBothStores(t, func(t *testing.T, db pdptest.Database) {
		s := pdptest.Start(t, db.Use)
		s.Do(global, `{"allow": ["bash"], "deny": [{"pattern": "bash(a *)", "after": {"per": "thread"}},
			{"pattern": "bash(b *)", "after": {"per": "agent"}}, {"pattern": "bash(c *)", "after": {"per": "all"}}]}`).Want(200)
		run(s.Client, "a; b; c").Want(200, allowed)
		cursor := s.Do("GET /api/v2/counts?limit=2", "").Want(200, `"subject":"sre"`, `"per":"all"`).Field("nextCursor")
		s.Do("GET /api/v2/counts?cursor="+cursor, "").Want(200, `"subject":"t"`).Without("sre").Without("nextCursor")
		s.Do("GET /api/v2/counts?per=agent&subject=sre", "").Want(200, `"pattern":"bash(b *)"`).Without("thread")
		s.Do("GET /api/v2/counts?cursor=x", "").Want(400, "cursor")
		for query, want := range map[string]string{
			"": "say which", "per=all&everything=true": "say which", "per=thread": "is required", "per=day": "is not one of",
			"per=all&thread=t": "not a parameter", "everything=true&subject=t": "goes only", "per=agent&subject=%00": "control",
		} {
			s.Do("DELETE /api/v2/counts?"+query, "").Want(400, want)
		}
		s.Do("DELETE /api/v2/counts?everything=true&dryRun=true", "").Want(200, `"cleared":3`)

		s.Do("DELETE /api/v2/counts?per=thread&subject=t", "").Want(200, `"cleared":1`)
		run(s.Client, "b").Want(200, denied)
		run(s.Client, "a").Want(200, allowed)
		s.Do("DELETE /api/v2/counts?everything=true", "").Want(200, `"cleared":3`)
		wantCalls(t, s, 0)
		if records := s.Records("event=CountsCleared"); len(records) != 2 {
			t.Errorf("the log has %+v", records)
		}
		s.Do("GET /api/v2/audit?event=CountsCleared&threadId=t", "").Want(200, "Cleared the counts of the thread t: 1.")
		s.Do("GET /api/v2/audit/verify", "").Want(200, `"ok":true`)
	})
}
