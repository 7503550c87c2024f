package policy

import (
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/go-json-experiment/json"

	"pdp/internal/policy/pattern"
	"pdp/internal/policy/shell"
	"pdp/internal/text/duration"
)

// This file holds a rule back until enough calls were allowed. The engine does not keep counts: it says which it
// needs and what a call would add, and is then given them.

// After says how many calls must have been allowed before a rule applies.
type After struct {
	// Pattern says which calls count. If it is empty, those that the rule itself is about do.
	Pattern []string `json:"pattern,omitempty"`
	// Calls is 1 if it is 0, Within is "24h" if it is empty, and Per is PerThread.
	Calls  int    `json:"calls,omitzero"`
	Within string `json:"within,omitzero"`
	Per    Per    `json:"per,omitzero"`
}

// Limits on After.
const (
	MaxCalls  = 10_000
	MaxWindow = 30 * 24 * time.Hour
)

// Per says whose calls are counted together.
type Per string

// The ways to count.
const (
	PerThread Per = "thread"
	PerAgent  Per = "agent"
	PerCaller Per = "caller"
	PerAll    Per = "all"
)

// A Counter names one count: of which calls, and whose.
type Counter struct {
	// ID stands for the calls that count and the window. It stays the same when anything else in the policy changes.
	ID string
	// Subject is the thread, agent or caller that Per names, or empty for PerAll.
	Per     Per
	Subject string
}

// A Count is how many calls a Counter has in its window.
type Count struct {
	// Calls may stop at the Tally's Limit, or anywhere past it.
	Calls int
	// Expiries say when each of the newest of them leaves the window, newest first.
	Expiries []time.Time
}

// A Tally is what a call has to do with one Counter.
type Tally struct {
	Counter
	// Pattern shows people which calls count.
	Pattern string
	Window  time.Duration
	// Limit is the most calls that any rule asks about. Older ones need not be kept.
	Limit int
	// Adds is how many the call adds if it runs. Needed is set if a verdict depends on the count.
	Adds   int
	Needed bool
	// OnlyShadow is set if only shadow rules use it, so that it must never make a call fail.
	OnlyShadow bool
}

// A limit is a compiled After.
type limit struct {
	id, shown string
	calls     int
	window    time.Duration
	per       Per
	// counted are the rules whose hits count. isOwn is set if that is the restricting rule's own pattern.
	counted *ruleList
	isOwn   bool
}

func (c *compiler) limit(place string, list Effect, written Rule) *limit {
	after := written.After
	if after == nil {
		return nil
	}
	place += ".after"
	l := &limit{calls: max(after.Calls, 1), window: 24 * time.Hour, per: after.Per, counted: &ruleList{}}
	if list == EffectAllow {
		c.mistakes.Add(place, "only deny, confirm and ask rules can wait for a count; add one of those instead")
	}
	if after.Calls < 0 || after.Calls > MaxCalls {
		c.mistakes.Add(place+".calls", "must be from 1 to %d", MaxCalls)
	}
	if after.Within != "" {
		var err error
		if l.window, err = duration.Parse(after.Within); err != nil || l.window < time.Second || l.window > MaxWindow {
			c.mistakes.Add(place+".within", "must be a time from 1s to 30d, such as 90m")
		}
	}
	if l.per == "" {
		l.per = PerThread
	} else if !slices.Contains([]Per{PerThread, PerAgent, PerCaller, PerAll}, l.per) {
		c.mistakes.Add(place+".per", "%.40q is not one of thread, agent, caller or all", l.per)
	}
	counted := []Rule{{Pattern: written.Pattern, Except: written.Except, ReadOnly: written.ReadOnly}}
	if l.isOwn = len(after.Pattern) == 0; !l.isOwn {
		counted = nil
		for _, text := range slices.Compact(slices.Sorted(slices.Values(after.Pattern))) {
			counted = append(counted, Rule{Pattern: text})
		}
	}
	// The rule's own pattern and exceptions have been checked where they stand.
	quiet := &compiler{programs: c.programs, scope: c.scope, bytesLeft: c.bytesLeft}
	for _, rule := range counted {
		compiler := c
		if l.isOwn {
			compiler = quiet
		}
		if r := compiler.rule(place+".pattern", EffectDeny, rule); r != nil {
			r.except, r.seesSearches = quiet.exceptions("", rule.Except), true
			l.counted.add(r)
		}
		l.shown = strings.TrimPrefix(l.shown+", "+rule.Pattern, ", ")
	}
	identity, _ := json.Marshal(Rules(counted)) // They have been read from JSON.
	hash := sha256.Sum256(fmt.Appendf(identity, " %d", l.window))
	l.id = hex.EncodeToString(hash[:12])
	return l
}

func (j *judgement) counterOf(l *limit) Counter {
	switch {
	case l.per == PerAll:
		return Counter{l.id, PerAll, ""}
	case l.per == PerThread && j.call.Thread != "":
		return Counter{l.id, PerThread, j.call.Thread}
	case l.per == PerAgent && j.call.Agent != "":
		return Counter{l.id, PerAgent, j.call.Agent}
	}
	return Counter{l.id, PerCaller, j.call.Caller.ID}
}

// countedHits are the parts of a call that a limit counts.
type countedHits struct {
	// calls is how many that makes, at most MaxCalls+1.
	calls int
	hits  []hit
}

func (j *judgement) countedBy(l *limit) countedHits {
	if counted, known := j.counted[l]; known {
		return counted
	}
	var counted countedHits
	j.eachHit(l.counted, func(h hit) {
		if j.stands(h) && (!j.isGuess || j.countsInGuess(h)) {
			counted.hits = append(counted.hits, h)
		}
	})
	// One place in the script runs once, whichever of its expansions and other names it is.
	times, guessed := map[int]int{}, map[int]int{}
	for _, h := range counted.hits {
		c := j.parts[h.part].command
		if c == nil {
			times[0] = 1
			continue
		}
		runs := c.Times
		if runs == 0 || c.Unresolved != nil && l.isOwn {
			runs = MaxCalls + 1
		}
		if c.Certainty == shell.Guessed {
			site := j.siteOfGuess(h.part)
			guessed[site] = max(guessed[site], runs)
		} else if isNamed := h.rule.pattern.Argument != "" || h.effect != nil; isNamed || !j.parts[h.part].free {
			// A rule on all of bash does not count the cd beside a command.
			times[c.Origin().Site] = max(times[c.Origin().Site], runs)
		}
	}
	for _, runs := range times {
		counted.calls += runs
	}
	// Guesses are other readings of the same commands, so the larger sum stands.
	guesses := 0
	for _, runs := range guessed {
		guesses += runs
	}
	counted.calls = min(max(counted.calls, guesses), MaxCalls+1)
	if j.counted == nil {
		j.counted = map[*limit]countedHits{}
	}
	j.counted[l] = counted
	return counted
}

// siteOfGuess returns the place of the command that a guessed one is a reading of.
func (j *judgement) siteOfGuess(part int) int {
	for part > 0 && j.parts[part].command.Certainty >= shell.Guessed && j.work.Spend(1) {
		part--
	}
	return j.parts[part].command.Origin().Site
}

// others returns how many counted calls the call has, besides the one that a hit is about.
func (counted countedHits) others(l *limit, h hit) int {
	isSame := func(own hit) bool {
		// In curl -d @secret, the read comes before the connection although they are one command.
		otherEffect := own.effect != nil && (h.effect == nil || own.effect.Kind != h.effect.Kind)
		return own.part == h.part && (l.isOwn || !otherEffect)
	}
	if slices.ContainsFunc(counted.hits, isSame) {
		return max(counted.calls-1, 0)
	}
	return counted.calls
}

// limited takes a hit away unless enough calls have been allowed.
func (j *judgement) limited(h hit) hit {
	l := h.rule.limit
	if l == nil || h.outcome == pattern.No || j.isProbe {
		return h
	}
	counter := j.counterOf(l)
	j.tally(h.rule).Needed = true
	if j.call.Counts[counter].Calls+j.countedBy(l).others(l, h) < l.calls {
		h.outcome = pattern.No
	}
	return h
}

// tally returns the call's entry for a rule's counter, which it adds if there is none.
func (j *judgement) tally(r *rule) *Tally {
	counter, tallies := j.counterOf(r.limit), j.tallies
	at := slices.IndexFunc(*tallies, func(t Tally) bool { return t.Counter == counter })
	if at < 0 {
		at = len(*tallies)
		*tallies = append(*tallies, Tally{
			Counter: counter, Pattern: r.limit.shown, Window: r.limit.window, OnlyShadow: true,
		})
		// Other rules may ask the same counter about more calls.
		for _, other := range j.allLimited {
			if other.limit.id == counter.ID {
				(*tallies)[at].Limit = max((*tallies)[at].Limit, other.limit.calls)
			}
		}
	}
	t := &(*tallies)[at]
	t.OnlyShadow = t.OnlyShadow && r.Shadow
	return t
}

// tallyCall notes what the call adds to the counters of some rules.
func (j *judgement) tallyCall(rules []*rule) {
	if j.call.Preliminary {
		return
	}
	for _, r := range rules {
		calls := j.countedBy(r.limit).calls
		if j.asShell != nil {
			calls = max(calls, j.asShell.countedBy(r.limit).calls)
		}
		if calls > 0 && !r.Expired(j.now) {
			t := j.tally(r)
			if t.Adds = calls; calls > MaxCalls {
				t.Adds = t.Limit // A loop of unknown length fills the count.
			}
		}
	}
}

// countOf says in a reason how many calls there were, and when the next is free.
func (j *judgement) countOf(h hit) string {
	l := h.rule.limit
	counter, others := j.counterOf(l), j.countedBy(l).others(l, h)
	count, whose := j.call.Counts[counter], "this "+string(counter.Per)
	if counter.Per == PerAll {
		whose = "all agents"
	}
	text := fmt.Sprintf(" (%s had %d of %s within %s",
		whose, count.Calls, shell.Shorten(l.shown), duration.Format(l.window))
	switch room := l.calls - 1 - others; {
	case others >= MaxCalls:
		return text + ", and this script may make any number)"
	case room < 0:
		return fmt.Sprintf("%s, and this call has %d more, where the rule starts at %d)", text, others, l.calls)
	case room < len(count.Expiries):
		return text + "; it is free again at " + count.Expiries[room].UTC().Format(time.RFC3339) + ")"
	}
	return text + ")"
}
