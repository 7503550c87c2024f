package decide

import (
	"context"
	"errors"
	"maps"
	"slices"
	"time"

	"go.uber.org/zap"

	"pdp/internal/config/snapshot"
	"pdp/internal/policy"
	"pdp/internal/service/approval"
	"pdp/internal/service/counts"
)

// counting is what a call that meets a rule with `after` has left to do once its verdict is final.
type counting struct {
	// reserved is given back if the call is not allowed.
	reserved *counts.Reservation
	// shadows are the tallies that only shadow rules use, which are added to last.
	shadows []policy.Tally
}

var errCrowded = errors.New("too many calls are waiting on the store")

// count judges a call again with the counts that its verdict asks for, and counts it if it is allowed or may be so by
// the approval that it presents.
func (p *Pipeline) count(
	ctx context.Context, q *question, view *snapshot.View, response *Response, options Options, now time.Time,
) {
	tallies, first := response.Tallies, *response
	// The counts could only add a reason to such a deny.
	isDenied := first.Decision == policy.Deny && first.Source != policy.SourceUnavailable
	if isDenied && !counts.AnyNeeded(tallies) {
		return
	}
	q.counting = new(counting)
	account := counts.Account{Service: p.Counts, Caller: q.caller, Hurried: response.Stale || isDenied}
	isAdmitted := options.BeforeCount == nil || options.BeforeCount() == nil
	for {
		enforced, shadows := byShadow(tallies)
		known, hasShadows := policy.NoCounts(), false
		if isAdmitted && !response.Stale {
			found, err := p.shadowAccount(q).Read(ctx, shadows)
			maps.Copy(known, found)
			hasShadows = err == nil
		}
		var overlooked []policy.Tally
		judge := func(found counts.Found) (counts.Outcome, error) {
			maps.Copy(known, found)
			if q.call.Counts = known; counts.AnyNeeded(tallies) {
				*response = first
				p.evaluate(q, view, response, options, now)
			}
			if overlooked = notAmong(tallies, response.Tallies); len(overlooked) > 0 {
				return counts.Outcome{}, nil
			}
			enforced, shadows := byShadow(response.Tallies)
			if hasShadows && !options.DryRun {
				q.counting.shadows = shadows
			}
			outcome, err := q.outcome(response, enforced)
			if outcome.Decision == policy.Ask && q.request.ApprovalID != "" {
				// The call is counted first, so that its approval is not spent if that fails.
				outcome.Decision = policy.Allow
			}
			return outcome, err
		}
		var err error
		switch {
		case !isAdmitted && len(enforced) > 0:
			err = errCrowded
		case options.DryRun || !counts.AnyAdds(enforced):
			var found counts.Found
			if found, err = account.Read(ctx, enforced); err == nil {
				_, err = judge(found)
			}
		default:
			q.counting.reserved, err = account.Judge(ctx, enforced, judge)
		}
		if err != nil {
			if *response = first; !isDenied {
				response.Verdict = p.uncounted(err)
			}
			return
		}
		// With its counts, a call may reach a rule that it did not reach without them.
		if tallies = slices.Concat(tallies, overlooked); len(overlooked) == 0 {
			return
		}
	}
}

func byShadow(tallies []policy.Tally) (enforced, shadows []policy.Tally) {
	for _, t := range tallies {
		if t.OnlyShadow {
			shadows = append(shadows, t)
		} else {
			enforced = append(enforced, t)
		}
	}
	return enforced, shadows
}

// notAmong returns the wanted tallies that ask for more than those that were fetched.
func notAmong(fetched, wanted []policy.Tally) []policy.Tally {
	return slices.DeleteFunc(slices.Clone(wanted), func(w policy.Tally) bool {
		return slices.ContainsFunc(fetched, func(f policy.Tally) bool {
			return f.Counter == w.Counter && (f.Needed || !w.Needed) && f.Adds >= w.Adds &&
				(w.OnlyShadow || !f.OnlyShadow)
		})
	})
}

func (p *Pipeline) shadowAccount(q *question) counts.Account {
	return counts.Account{Service: p.Counts, Caller: q.caller, Shadow: true}
}

func (q *question) outcome(response *Response, tallies []policy.Tally) (counts.Outcome, error) {
	if response.Decision == policy.Deny || !counts.AnyAdds(tallies) {
		return counts.Outcome{}, nil
	}
	call, err := q.countedCall(q.binding(response))
	return counts.Outcome{Decision: response.Decision, Call: call, Tallies: tallies}, err
}

// countedCall leaves out the folder, which the call itself may have changed by the time that it is reported.
func (q *question) countedCall(b approval.Binding) (counts.Call, error) {
	hash, err := approval.Binding{Caller: b.Caller, Thread: q.call.Thread, Tool: b.Tool, Input: b.Input}.Hash()
	return counts.Call{Hash: hash, ToolUseID: q.request.ToolUseID}, err
}

func (p *Pipeline) uncounted(err error) policy.Verdict {
	if errors.Is(err, counts.ErrTooMany) || errors.Is(err, errCrowded) {
		return unavailable(err.Error())
	}
	p.Log.Warn("the counts of a call could not be read or changed", zap.Error(err))
	return unavailable("the counts that its rules need are out of reach")
}

// finishCounting brings the counts in line with the verdict that the caller gets. It cannot change that verdict.
func (p *Pipeline) finishCounting(ctx context.Context, q *question, response *Response) {
	if reserved := q.counting.reserved; reserved != nil && response.Decision != policy.Allow {
		isFailing := response.Source == policy.SourceUnavailable
		account := counts.Account{Service: p.Counts, Caller: q.caller, Hurried: isFailing}
		if err := account.GiveBack(ctx, reserved); err != nil {
			p.Log.Warn("a call that was not allowed stays counted", zap.Error(err))
		}
	}
	if outcome, err := q.outcome(response, q.counting.shadows); err == nil && outcome.Decision != policy.Deny {
		// A failure shows in the metrics.
		_, _ = p.shadowAccount(q).Judge(ctx, outcome.Tallies, func(counts.Found) (counts.Outcome, error) {
			return outcome, nil
		})
	}
}

// countAfterwards counts a call that has run after an ask, whether or not it has succeeded.
func (p *Pipeline) countAfterwards(
	ctx context.Context, q *question, view *policy.View, response *Response, options Options, now time.Time,
) {
	counted := p.Engine.CountedAfterwards(view, q.call, now)
	if !counted.ByEnforced && !counted.ByShadow {
		return
	}
	call, err := q.countedCall(q.binding(new(Response)))
	account := counts.Account{Service: p.Counts, Caller: q.caller, Hurried: response.Stale}
	if options.BeforeCount != nil && options.BeforeCount() != nil {
		if err = errCrowded; counted.ByEnforced {
			account.Owe(call)
		}
	}
	if err == nil && counted.ByEnforced {
		err = account.Confirm(ctx, call)
	}
	if err == nil && counted.ByShadow && !response.Stale {
		_ = p.shadowAccount(q).Confirm(ctx, call) // A failure shows in the metrics.
	}
	// A filtered result would reach the model too, although what it has read was not counted.
	isPassedOn := response.Decision != policy.Deny || response.SubstituteResult != nil
	if err != nil && counted.ByEnforced && isPassedOn {
		response.Verdict = p.uncounted(err)
	}
}

// countLater is for a call that has run while there is no policy to say whether it counts.
func (p *Pipeline) countLater(q *question) {
	if call, err := q.countedCall(q.binding(new(Response))); err == nil {
		counts.Account{Service: p.Counts, Caller: q.caller}.Owe(call)
	}
}
