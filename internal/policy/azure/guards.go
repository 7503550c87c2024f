// Package azure holds the built-in checks on az commands, which no rule or hook can override.
package azure

import (
	"regexp"
	"slices"
	"strings"

	"pdp/internal/policy/pattern"
	"pdp/internal/policy/shell"
)

// Guards switch the checks on and off.
type Guards struct {
	AzDelete       bool `json:"azDelete"`
	AzKeyVault     bool `json:"azKeyVault"`
	SubscriptionID bool `json:"subscriptionId"`
	Locks          bool `json:"locks"`
}

// An Objection is what a guard has against a command. Its Outcome is No if there is nothing.
type Objection struct {
	Outcome    pattern.Outcome
	Guard, Why string
}

// mentionsAz looks for the program in text that could not be analysed.
var mentionsAz = regexp.MustCompile(`(?i)\ba['"\\]*z\b`)

// Check returns the strongest objection to a command, which need not be az.
func (g Guards) Check(c *shell.Command, locks *Locks) (strongest Objection) {
	unread := c.Unresolved != nil && mentionsAz.MatchString(c.Unresolved.Unread)
	if c.Name != "az" && !unread {
		return strongest
	}
	try := func(name string, on bool, check func(*shell.Command) (pattern.Outcome, string)) {
		found := Objection{Outcome: pattern.Possible, Guard: name}
		if on && !unread {
			found.Outcome, found.Why = check(c)
		}
		if on && found.Outcome > strongest.Outcome {
			strongest = found
		}
	}
	try("azDelete", g.AzDelete, deletes)
	try("azKeyVault", g.AzKeyVault, usesKeyVault)
	try("subscriptionId", g.SubscriptionID, misspellsSubscription)
	try("locks", g.Locks && locks != nil && len(locks.readOnly) > 0, locks.check)
	return strongest
}

// mayBe reports whether a word is one of the texts, or could be.
func mayBe(word shell.Word, texts ...string) pattern.Outcome {
	outcome := pattern.No
	for _, text := range texts {
		outcome = max(outcome, pattern.Equal(word, text))
	}
	return outcome
}

func deletes(c *shell.Command) (pattern.Outcome, string) {
	const why = "agents may not delete Azure resources, so ask a person to do it"
	operands := c.Operands()
	if len(operands) > 0 && mayBe(operands[0], "rest") != pattern.No {
		for _, method := range c.Values("--method", "-m") {
			if outcome := min(mayBe(operands[0], "rest"), mayBe(method, "delete")); outcome != pattern.No {
				return outcome, why
			}
		}
	}
	if len(operands) == 0 || mayBe(operands[0], "find", "rest") == pattern.Yes {
		return pattern.No, ""
	}
	outcome, verbSeen := pattern.No, false
	for i, word := range operands {
		last := i == len(operands)-1
		verb, _, prefixed := strings.Cut(strings.ToLower(word.Text), "-")
		switch {
		case !word.Known():
			// Words before the last are groups, and those after a verb its arguments.
			if !verbSeen && (word.Spread != shell.One || last && i > 0) {
				outcome = max(outcome, mayBe(word, "delete", "remove", "purge"),
					pattern.MayStart(word, "delete-", "remove-", "purge-"))
			}
		case verb == "delete" || verb == "remove" || verb == "purge":
			// delete-policy is also the name of a group, whose verb comes next.
			if !prefixed || last || !c.IsVerb(operands[i+1].Text) {
				return pattern.Yes, why
			}
		default:
			verbSeen = verbSeen || c.IsVerb(word.Text)
		}
	}
	return outcome, why
}

func usesKeyVault(c *shell.Command) (pattern.Outcome, string) {
	outcome := pattern.No
	for _, arg := range c.Args {
		if arg.MayBeOperand() {
			outcome = max(outcome, mayBe(arg.Word, "keyvault"))
		}
		if arg.Part == shell.Operand {
			break
		}
	}
	return outcome, "agents may not use Key Vault, so ask a person to do it"
}

var (
	guid            = regexp.MustCompile(`^(?i)[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}$`)
	looksLikeGUID   = regexp.MustCompile(`^(?i)[0-9a-f-]+$`)
	subscriptionRef = regexp.MustCompile(`(?i)/subscriptions/([^/?#\s"',\\\]]+)(?:/[^\s"',]*)?`)
)

func misspellsSubscription(c *shell.Command) (pattern.Outcome, string) {
	misspelled := func(id string) (pattern.Outcome, string) {
		const advice = "so look the GUID up with `az account list`"
		return pattern.Yes, "`" + shell.Shorten(id) + "` is not a subscription ID, " + advice
	}
	for _, value := range c.Values("--subscription") {
		if looksLikeGUID.MatchString(value.Text) && !guid.MatchString(value.Text) {
			return misspelled(value.Text)
		}
	}
	rest := isRest(c)
	for _, arg := range c.Args {
		// Each match takes the rest of its ID along: Service Bus has subscriptions of its own.
		for _, ref := range subscriptionRef.FindAllStringSubmatchIndex(arg.Text, -1) {
			id, before := arg.Text[ref[2]:ref[3]], arg.Text[max(0, ref[0]-maxResourceID):ref[0]]
			before = before[strings.LastIndexAny(before, " \t\n\"',")+1:]
			nested := strings.Contains(strings.ToLower(before), "/topics/")
			filledIn := id == subscriptionPlaceholder && rest
			if !guid.MatchString(id) && !filledIn && !nested && !strings.ContainsRune(id, shell.Hole) {
				return misspelled(id)
			}
		}
	}
	return pattern.No, ""
}

// subscriptionPlaceholder is what az rest replaces with the current subscription.
const subscriptionPlaceholder = "{subscriptionId}"

func isRest(c *shell.Command) bool {
	first := slices.IndexFunc(c.Args, func(arg shell.Arg) bool { return arg.MayBeOperand() })
	return first >= 0 && mayBe(c.Args[first].Word, "rest") == pattern.Yes
}

// maxResourceID is more than the length of any Azure resource ID.
const maxResourceID = 2048
