package gate

import (
	"crypto/sha256"
	"fmt"
	"time"

	"github.com/go-json-experiment/json/jsontext"

	"pdp/internal/agent/client"
	"pdp/internal/agent/mcp/protocol"
	"pdp/internal/wire"
)

// A consent is a person's yes to one call. A stateless client repeats a call to answer a question, the proxy's or the
// server's, so the consent is kept until it comes back, and is then used up.
type consent struct {
	// input is the verdict's, which is nil if the call runs as it was sent.
	input      jsontext.Value
	byApprover bool
	expires    time.Time
	// asked is set while the proxy's question is still open. It has the parameters to go on with.
	asked protocol.Object
}

// userTakes is how long a person may think about a question.
const userTakes = 15 * time.Minute

// The words with which a stateless client is told to repeat a call, and does so. ourQuestion is the proxy's key
// among the answers.
const (
	inputRequired  = "input_required"
	requestState   = "requestState"
	inputResponses = "inputResponses"
	ourQuestion    = "pdp"
)

func (c *consent) covers(ask client.Verdict) bool {
	if c == nil || !c.byApprover && !ask.UserMaySettle() {
		return false
	}
	return c.input == nil && ask.Input == nil || wire.SameJSON(c.input, ask.Input)
}

func (c *call) consentKey(state string) string {
	input := c.question.ToolInput.Clone()
	_ = input.Format(jsontext.ReorderRawObjects(true)) // It has been checked.
	key := sha256.Sum256(fmt.Appendf(nil, "%q %q %s", state, c.tool, input))
	return string(key[:])
}

func (c *call) keepConsent(state string, kept consent) {
	kept.expires = time.Now().Add(userTakes)
	c.consents.Add(c.consentKey(state), kept)
}

// recallConsent uses up the consent for a call that is being repeated. It is false if the user has said no.
func (c *call) recallConsent() bool {
	fields := c.request.Fields
	if fields[requestState] == nil && fields[inputResponses] == nil {
		return true
	}
	key := c.consentKey(fields.Text(requestState))
	found, _ := c.consents.Peek(key)
	if !c.consents.Remove(key) || time.Now().After(found.expires) {
		return true
	}
	if found.asked != nil {
		answer := fields.Object(inputResponses)[ourQuestion]
		for key, value := range found.asked {
			c.request = c.request.With(key, value)
		}
		if found.asked = nil; !agrees(answer) {
			// With no answer, the user is asked again.
			return answer == nil
		}
	}
	c.consent = &found
	return true
}
