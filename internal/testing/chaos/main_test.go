//go:build linux

package chaos

import (
	"context"
	"flag"
	"os"
	"os/signal"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"pdp/internal/cli"
	"pdp/internal/hooks/sandbox"
)

var (
	seed = flag.Uint64("seed", 1,
		"chooses the policies, the calls, the order of the faults and the replicas that they hit")
	duration = flag.Duration("duration", 0, "repeat the faults for this long; each comes at least once")
	only     = flag.String("faults", "", "the faults to cause, separated by commas; all by default")
)

// TestMain lets this program stand in for pdp, so that the race detector covers the replicas.
func TestMain(m *testing.M) {
	sandbox.Child()
	if slices.Equal(os.Args[1:], []string{"serve"}) {
		ctx, _ := signal.NotifyContext(context.Background(), syscall.SIGTERM)
		os.Exit(cli.Run(ctx,
			cli.Process{Args: os.Args[1:], Env: os.LookupEnv, Stdin: os.Stdin, Stdout: os.Stdout, Stderr: os.Stderr}))
	}
	os.Exit(m.Run())
}

// A fault breaks something and mends it. The service must then recover by itself.
type fault struct {
	name  string
	cause func(*run)
}

func chosenFaults(t *testing.T) []fault {
	all := []fault{
		{"kill", (*run).kill},
		{"rolling-restart", func(r *run) { r.roll(r.replicas[1:]) }},
		{"migration", (*run).migrateAtOnce},
		{"full-disk", (*run).fillDisk},
		{"database-restart", (*run).restartDatabase},
		{"hang", (*run).hangConnections},
		{"pgbouncer", (*run).usePgBouncer},
		{"restore", (*run).restoreBackup},
		{"damaged-rule", (*run).damageRule},
		{"slow-clients", (*run).sendSlowly},
		{"hanging-hooks", (*run).floodHooks},
		{"overload", (*run).overload},
		{"noisy-caller", (*run).makeNoise},
	}
	if *only == "" {
		return all
	}
	var chosen []fault
	for name := range strings.SplitSeq(*only, ",") {
		at := slices.IndexFunc(all, func(f fault) bool { return f.name == name })
		if at < 0 {
			t.Fatalf("there is no fault named %q", name)
		}
		chosen = append(chosen, all[at])
	}
	return chosen
}

func TestFaults(t *testing.T) {
	faults := chosenFaults(t)
	t.Logf("seed %d", *seed)
	r := startRun(t)
	stopTraffic := r.startTraffic()
	r.awaitRecovery()
	// From here on the first replica is never restarted, so that a leak would add up in it.
	r.roll(r.replicas[:1])
	r.awaitRecovery()
	before := r.replicas[0].measure()

	began := time.Now()
	caused := map[string]int{}
	for turn := 0; !t.Failed() && (turn < len(faults) || time.Since(began) < *duration); turn++ {
		if turn%len(faults) == 0 {
			r.random.Shuffle(len(faults), func(i, j int) { faults[i], faults[j] = faults[j], faults[i] })
		}
		f := faults[turn%len(faults)]
		t.Logf("%4.0fs %s", time.Since(began).Seconds(), f.name)
		f.cause(r)
		r.awaitRecovery()
		caused[f.name]++
	}
	t.Logf("faults in %.0fs: %v", time.Since(began).Seconds(), caused)

	r.checkFlat(before)
	stopTraffic()
	r.closeLedger()
	t.Log(r.ledger.summary())
	violations := r.ledger.violations()
	for _, violation := range violations[:min(len(violations), 20)] {
		t.Error(violation)
	}
}
