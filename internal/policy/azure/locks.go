package azure

import (
	"fmt"
	"slices"
	"strings"

	"pdp/internal/policy/pattern"
	"pdp/internal/policy/shell"
	"pdp/internal/text/mistake"
)

// A Lock is one entry of `az lock list`.
type Lock struct {
	ID    string `json:"id"`
	Name  string `json:"name,omitzero"`
	Level string `json:"level"`
}

// Locks are the compiled ReadOnly locks. They are immutable, and nil is none.
type Locks struct {
	readOnly []lockedScope
}

// A lockedScope is a subscription, a resource group or a resource, in lower case.
type lockedScope struct {
	name string
	// id ends in a slash, so that it is no prefix of a longer name.
	id                  string
	subscription, group string
	// resource is the name of the locked resource; it is empty for a wider lock.
	resource string
}

// CompileLocks checks locks. Its error is a mistake.List with places such as "[2].id".
func CompileLocks(locks []Lock) (*Locks, error) {
	var mistakes mistake.List
	compiled := &Locks{}
	for i, lock := range locks {
		scope, name, found := strings.Cut(strings.ToLower(lock.ID), "/providers/microsoft.authorization/locks/")
		segments := strings.Split(scope, "/")
		if !found || len(segments) < 3 || segments[0] != "" || segments[1] != "subscriptions" {
			const example = "/subscriptions/…/providers/Microsoft.Authorization/locks/NAME"
			mistakes.Add(fmt.Sprintf("[%d].id", i), "%.200q is not a lock's ID, which reads %s", lock.ID, example)
			continue
		}
		locked := lockedScope{name: name, id: scope + "/", subscription: segments[2]}
		if len(segments) > 4 && segments[3] == "resourcegroups" {
			locked.group = segments[4]
		}
		if slices.Contains(segments[3:], "providers") {
			locked.resource = segments[len(segments)-1]
		}
		switch strings.ToLower(lock.Level) {
		case "readonly":
			compiled.readOnly = append(compiled.readOnly, locked)
		case "cannotdelete", "notspecified":
		default:
			mistakes.Add(fmt.Sprintf("[%d].level", i), "%.40q is not a level: use ReadOnly or CanNotDelete", lock.Level)
		}
	}
	if len(mistakes) > 0 {
		return nil, mistakes
	}
	return compiled, nil
}

// check is the locks guard.
func (l *Locks) check(c *shell.Command) (outcome pattern.Outcome, why string) {
	if c.Reads {
		return pattern.No, ""
	}
	target := targetOf(c)
	for _, lock := range l.readOnly {
		if found := target.under(lock); found > outcome {
			outcome = found
			why = "its target is under the ReadOnly lock `" + lock.name + "`, so ask the lock's owner to lift it"
		}
	}
	return outcome, why
}

// A target is what an az command says about the resource that it changes.
type target struct {
	ids, subscriptions, groups, names []shell.Word
}

func targetOf(c *shell.Command) target {
	t := target{
		ids:           c.Values("--ids", "--id", "--scope", "--scopes", "--resource-id", "--resource"),
		subscriptions: c.Values("--subscription"),
		groups:        c.Values("--resource-group", "-g"),
	}
	for _, use := range c.Flags {
		// A child resource names its parent with a flag such as --cluster-name.
		if use.Is("-n") || use.Is("--name") || strings.HasSuffix(use.Name, "-name") || use.Is("--server") {
			t.names = append(t.names, use.Values...)
		}
	}
	switch operands := c.Operands(); {
	case len(operands) == 2 && mayBe(operands[0], "group") == pattern.Yes:
		t.groups = append(t.groups, t.names...)
	case isRest(c):
		t.ids = append(t.ids, c.Values("--url", "--uri", "-u")...)
	case len(operands) > 0 && mayBe(operands[0], "account") == pattern.Yes:
		// It picks a subscription for later commands, and changes nothing in it.
		return target{}
	}
	return t
}

func (t target) under(lock lockedScope) pattern.Outcome {
	outcome := pattern.No
	for _, id := range t.ids {
		id.Text = strings.ReplaceAll(id.Text, subscriptionPlaceholder, lock.subscription)
		outcome = max(outcome, pattern.MayLieUnder(id, lock.id))
	}
	// Unless another GUID is given, the command may well run in the lock's subscription.
	elsewhere := len(t.subscriptions) > 0 && !slices.ContainsFunc(t.subscriptions, func(w shell.Word) bool {
		return !guid.MatchString(w.Text) || strings.EqualFold(w.Text, lock.subscription)
	})
	named := len(t.subscriptions)+len(t.groups)+len(t.names) > 0
	if elsewhere || !named || len(t.ids) > 0 && len(t.groups) == 0 {
		return outcome
	}
	byName := pattern.Yes
	if lock.group != "" && (len(t.groups) > 0 || lock.resource == "") {
		byName = anyMayBe(t.groups, lock.group)
	}
	if lock.resource != "" {
		byName = min(byName, anyMayBe(t.names, lock.resource))
	}
	return max(outcome, byName)
}

func anyMayBe(words []shell.Word, text string) pattern.Outcome {
	outcome := pattern.No
	for _, word := range words {
		outcome = max(outcome, pattern.Equal(word, text))
	}
	return outcome
}
