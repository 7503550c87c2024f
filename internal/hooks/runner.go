// Package hooks runs an administrator's scripts and prompts on an event, and gathers what they say.
package hooks

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"go.uber.org/zap"
	"golang.org/x/sync/semaphore"

	"pdp/internal/config/hookdef"
	"pdp/internal/hooks/judge"
	"pdp/internal/hooks/sandbox"
	"pdp/internal/policy"
	"pdp/internal/policy/mask"
)

// Config is what a Runner is made of.
type Config struct {
	Scripts *sandbox.Sandbox
	Models  *judge.Judge
	Masker  mask.Masker
	// Workers and Queue bound the hooks that run and wait, for each type apart.
	Workers, Queue int
	// Network names the agent-level hooks that may open connections.
	Network []string
	// Observe is told of every run.
	Observe func(hookdef.Event, hookdef.Type, Outcome, time.Duration)
	Log     *zap.Logger
}

// A Runner runs hooks. It is safe for concurrent use.
type Runner struct {
	config Config
	// Each type has a pool of its own, so that a slow model holds up no script.
	pools map[hookdef.Type]*pool
	// parsing bounds the syntax checks, which take no worker from calls.
	parsing *semaphore.Weighted
}

// NewRunner returns a runner.
func NewRunner(config Config) *Runner {
	return &Runner{config: config, parsing: semaphore.NewWeighted(2), pools: map[hookdef.Type]*pool{
		hookdef.Command: newPool(config.Workers, config.Queue), hookdef.Prompt: newPool(config.Workers, config.Queue),
	}}
}

// Unavailable says why hooks of a type cannot run here, or returns nil.
func (r *Runner) Unavailable(t hookdef.Type) error {
	if t == hookdef.Command {
		return r.config.Scripts.Unavailable()
	}
	return r.config.Models.Unavailable()
}

// A Run is the record of one hook on one event.
type Run struct {
	Hook    string  `json:"hook"`
	Outcome Outcome `json:"outcome"`
	// Reason is the hook's own, or the cause of its failure.
	Reason       string  `json:"reason,omitzero"`
	Rewrote      bool    `json:"rewrote,omitzero"`
	Milliseconds float64 `json:"durationMs"`
}

// An attempt is a Run with what is needed to act on it.
type attempt struct {
	Run
	reply
	failed bool
	// provoked marks a failure that a caller can bring about, which failMode does not excuse.
	provoked bool
	result   sandbox.Result
}

// run runs one hook, and logs and counts the result.
func (r *Runner) run(ctx context.Context, s hookdef.Step, e *Event, c *hookContext) attempt {
	var run attempt
	began, err := time.Now(), s.Err
	limited, cancel := context.WithTimeout(ctx, s.Limit())
	defer cancel()
	if err == nil {
		err = r.pools[s.Type].do(limited, e.Caller, func() (err error) {
			run.result, err = r.execute(limited, s.Hook, e, c)
			return err
		})
	}
	if err == nil {
		run.reply, err = interpret(s.Hook, run.result.ExitCode, run.result.Stdout, run.result.Stderr, e.Profile)
	}
	switch {
	case err == nil:
	case errors.Is(context.Cause(ctx), context.Canceled):
		run.reply = reply{outcome: Cancelled, reason: "the caller went away"}
	case ctx.Err() != nil:
		run.reply = reply{outcome: Cancelled, reason: context.Cause(ctx).Error()}
	case errors.Is(err, errOverloaded):
		run.reply = reply{outcome: Overloaded, reason: err.Error()}
	case limited.Err() != nil:
		run.reply = reply{outcome: TimedOut, reason: fmt.Sprintf("it ran for more than %s", s.Limit())}
	default:
		run.reply = reply{outcome: Failed, reason: err.Error()}
	}
	took := time.Since(began)
	run.Run = Run{
		Hook: s.Name, Outcome: run.outcome, Reason: run.reason, Rewrote: run.input != nil,
		Milliseconds: float64(took.Microseconds()) / 1000,
	}
	run.failed, run.provoked = err != nil, err != nil && provoked(err, c)
	r.config.Observe(e.Type, s.Type, run.Outcome, took)
	if run.failed {
		r.config.Log.Warn("a hook failed", zap.String("hook", s.Name), zap.String("outcome", string(run.Outcome)),
			zap.String("cause", run.Reason))
	}
	return run
}

// largeEvent is the most that Linux lets a script pass to a program as one argument.
const largeEvent = 128 << 10

// provoked reports whether a failure may be the caller's doing. On a large event, any may be.
func provoked(err error, c *hookContext) bool {
	if errors.Is(err, errOverloaded) || errors.Is(err, hookdef.ErrSlowMatcher) || errors.Is(err, errSyntax) ||
		judge.CausedByEvent(err) {
		return true
	}
	event, err := c.encode("")
	return err != nil || len(event) >= largeEvent
}

// blocks reports whether a run's failure stops the event. A Start hook guards nothing, so there failMode alone decides.
func (a attempt) blocks(h *hookdef.Hook, e *Event) bool {
	return a.provoked && e.Type != hookdef.Start || a.failed && h.BlocksOnFailure(e.Profile)
}

func (r *Runner) execute(ctx context.Context, h *hookdef.Hook, e *Event, c *hookContext) (sandbox.Result, error) {
	if h.Type == hookdef.Command {
		return r.config.Scripts.Run(ctx, sandbox.Job{
			Script: h.Program, Transcript: e.Transcript, Input: c.encode,
			Network: h.AgentLevel && slices.Contains(r.config.Network, h.Name),
		})
	}
	arguments, err := c.withoutEchoes(r.config.Masker).encode("")
	if err != nil {
		return sandbox.Result{}, err
	}
	verdict, err := r.config.Models.Ask(ctx, judge.Question{
		Prompt: h.Prompt, Model: h.Model, Context: arguments, Transcript: e.Transcript, Masker: r.config.Masker,
	})
	return sandbox.Result{Stdout: verdict}, err
}

// A Trial is a run with all that its author needs to see.
type Trial struct {
	Run `json:",embed"`
	// Matched says whether the hook would have run for the sample's tool.
	Matched  bool   `json:"matched"`
	ExitCode int    `json:"exitCode"`
	Output   string `json:"output"`
	Stderr   string `json:"stderr"`
}

// Try runs one hook on a sample, whether or not it is switched on and matches.
func (r *Runner) Try(ctx context.Context, h *hookdef.Hook, e *Event) (Trial, error) {
	c, err := e.context()
	if err != nil {
		return Trial{}, err
	}
	matched, err := h.Matches(e.Call.Tool)
	run := r.run(ctx, hookdef.Step{Hook: h, Err: err}, e, c)
	return Trial{
		Run: run.Run, Matched: matched,
		ExitCode: run.result.ExitCode, Output: string(run.result.Stdout), Stderr: string(run.result.Stderr),
	}, nil
}

// blockedBy words the block of a hook that objected or failed.
func blockedBy(run attempt, event hookdef.Event) *policy.Opinion {
	opinion := &policy.Opinion{Hook: run.Hook, Reason: run.Reason, SubstituteResult: run.substituteResult}
	hook := "The hook " + run.Hook
	switch {
	case run.failed:
		opinion.Reason = hook + " failed, which blocks: " + run.Reason + "; try again later or tell an administrator."
	case run.Reason != "":
	case event == hookdef.Stop:
		opinion.Reason = hook + " rejected the response without saying why; " +
			"check that the task is complete, and answer again."
	default:
		opinion.Reason = hook + " blocked this without saying why; find another way or ask an administrator."
	}
	return opinion
}
