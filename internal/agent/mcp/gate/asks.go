package gate

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"sync"
	"time"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"pdp/internal/agent/client"
	"pdp/internal/agent/mcp/protocol"
	"pdp/internal/agent/mcp/upstream"
	"pdp/internal/text/visible"
	"pdp/internal/wire"
)

// This file puts an ask to the client's user or to an approver.

// maxShown is the longest input that a user is asked about. Past it an approver is, whose page can show it whole.
const maxShown = 16 << 10

// codex offers forms even when it runs with no user, and then declines them sooner than a person could.
const (
	codex       = "codex-mcp-client"
	personTakes = time.Second
)

// canElicit reads a client's capabilities. One that names no mode can show forms.
func canElicit(capabilities protocol.Object) bool {
	modes := capabilities.Object("elicitation")
	return modes != nil && (len(modes) == 0 || modes["form"] != nil)
}

func (c *call) mayElicit() bool {
	if len(c.question.ToolInput) > maxShown {
		return false
	}
	if c.request.IsStateless() {
		return canElicit(c.request.Meta.Object(mcp.MetaKeyClientCapabilities))
	}
	return c.canElicit.Load()
}

// form has a field, since some clients accept a form with none unasked.
func (c *call) form(ask client.Verdict) protocol.Object {
	input := wire.FirstGiven(ask.Input, c.question.ToolInput)
	message := fmt.Sprintf("%s\n\nRun %s of %s with %s?",
		visible.Text(ask.Reason), visible.Text(c.tool), c.options.Name, visible.Text(string(input)))
	const schema = `{"type":"object","properties":{"run":{"type":"boolean","title":"Run it once","default":true}}}`
	return protocol.Object{"message": protocol.Encode(message), "requestedSchema": jsontext.Value(schema)}
}

func agrees(answer jsontext.Value) bool {
	fields := protocol.ReadObject(answer)
	run := fields.Object("content")["run"]
	return fields.Text("action") == "accept" && (run == nil || run.Kind() == 't')
}

func declined() client.Verdict {
	return client.Verdict{Decision: "deny", Reason: "The user did not approve this call. Do not work around it."}
}

// elicit asks the user of a client that has a session. An error means that the client could not ask.
func (c *call) elicit(ctx context.Context, ask client.Verdict) (agreed bool, _ error) {
	id, answers := upstream.NewID(), make(chan *jsonrpc.Response, 1)
	c.questions.put(id, answers)
	defer c.questions.remove(id, answers)
	c.from.Tell(protocol.NewRequest(id, protocol.Elicit, c.form(ask)).Request)
	defer c.reportProgress("Waiting for the user's approval.")()
	asked := time.Now()
	select {
	case answer := <-answers:
		agreed = answer.Error == nil && agrees(jsontext.Value(answer.Result))
		if !agreed && c.mayDeclineUnasked.Load() && time.Since(asked) < personTakes {
			return false, errors.New("the client has no user")
		}
		return agreed, answer.Error
	case <-ctx.Done():
	case <-c.attended.Done():
	case <-time.After(userTakes):
	}
	withdrawn := protocol.Object{"requestId": protocol.Encode(id.Raw())}
	c.from.Tell(protocol.NewRequest(jsonrpc.ID{}, protocol.Cancelled, withdrawn).Request)
	return false, nil
}

// askToComeBack asks the user of a stateless client.
func (c *call) askToComeBack(ask client.Verdict) *jsonrpc.Response {
	state, fields := protocol.Encode(upstream.NewID().Raw()), c.request.Fields
	asked := protocol.Object{requestState: fields[requestState], inputResponses: fields[inputResponses]}
	c.keepConsent(protocol.TextOf(state), consent{input: ask.Input, asked: asked})
	question := protocol.Object{
		"method": protocol.Encode(protocol.Elicit), "params": c.form(ask).With("mode", protocol.Encode("form")).JSON(),
	}
	return c.result(protocol.Object{
		"resultType": protocol.Encode(inputRequired), requestState: state,
		"inputRequests": protocol.Object{ourQuestion: question.JSON()}.JSON(),
	})
}

func (c *call) awaitApproval(ctx context.Context, ask client.Verdict, verdictTakes time.Duration) client.Verdict {
	ctx, cancel := context.WithTimeout(ctx, c.options.Timeout)
	defer cancel()
	defer context.AfterFunc(c.attended, cancel)()
	stop := func() {}
	verdict, err := c.from.Service.AwaitApproval(ctx, c.question, ask, client.Wait{
		VerdictTakes: verdictTakes,
		Begins:       func(page string) { stop = c.reportProgress("Waiting for approval at " + page) },
	})
	if stop(); c.attended.Err() != nil {
		err = cmp.Or(c.Err(), errors.New("the client left while the call waited for approval"))
	}
	if err != nil {
		return c.unjudged(err)
	}
	c.consent = &consent{input: verdict.Input, byApprover: true}
	return verdict
}

// reportProgress keeps a client that asked for progress from timing out, until the returned function is called.
func (c *call) reportProgress(message string) (stop func()) {
	token := c.request.Meta[protocol.ProgressToken]
	if token == nil {
		return func() {}
	}
	done := make(chan struct{})
	var reporting sync.WaitGroup
	reporting.Go(func() {
		for {
			// Progress must only grow, so it stays far below the first step of the server's own.
			c.waited++
			c.from.Tell(protocol.NewRequest(jsonrpc.ID{}, protocol.Progress, protocol.Object{
				protocol.ProgressToken: token, "progress": protocol.Encode(float64(c.waited) / 1e6),
				"message": protocol.Encode(message),
			}).Request)
			select {
			case <-done:
				return
			case <-time.After(2 * time.Second):
			}
		}
	})
	return func() {
		close(done)
		reporting.Wait()
	}
}
