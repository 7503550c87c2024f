// Package judge asks a language model for a prompt hook's verdict, through any
// endpoint that speaks OpenAI's chat completions.
//
// Its errors are safe to log: none holds the key, the context or the model's words.
package judge

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/go-json-experiment/json/jsontext"

	"pdp/internal/policy/mask"
)

// maxToolRounds is how many replies may call tools before a verdict is due.
const maxToolRounds = 6

var (
	errNoEndpoint   = errors.New("no model endpoint is configured")
	errNoChoices    = errors.New("the model's reply has no choices")
	errRefused      = errors.New("the model refused to answer")
	errFiltered     = errors.New("the endpoint's content filter withheld the reply")
	errCutShort     = errors.New("the model's reply was cut short at its token limit")
	errUnfinished   = errors.New("the model's reply ended for an unknown reason")
	errUnwantedTool = errors.New("the model called a tool when it had to give a verdict")
)

// CausedByEvent reports whether the sender of an event could have brought an error of Ask about:
// by the event's size, by text in it, or by sending too many.
func CausedByEvent(err error) bool {
	causes := []error{errContextTooLarge, errOverLimit, errRefused, errFiltered, errOnlyQuoted, errBrokenVerdict}
	return slices.ContainsFunc(causes, func(cause error) bool { return errors.Is(err, cause) })
}

// A Judge is safe for concurrent use.
type Judge struct {
	// client is nil when there is no endpoint.
	client *client
	models models
}

// New checks the configuration, but does not contact the endpoint.
func New(config Config) (*Judge, error) {
	models, err := config.models()
	if err != nil {
		return nil, err
	}
	if config.BaseURL == "" {
		return &Judge{}, nil
	}
	endpoint, err := config.endpoint()
	if err != nil {
		return nil, err
	}
	return &Judge{client: newClient(*endpoint, config.APIKey), models: models}, nil
}

// Unavailable says why Ask cannot work, or returns nil.
func (j *Judge) Unavailable() error {
	if j.client == nil {
		return errNoEndpoint
	}
	return nil
}

// A Question is one run of a prompt hook.
type Question struct {
	// Prompt is the administrator's text. The context takes the place of its first $ARGUMENTS.
	Prompt string
	// Model is a tier or a deployment's name. Empty means ReasoningFast.
	Model   string
	Context jsontext.Value
	// Transcript, if there is one, is what the model's tools read.
	Transcript string
	// Masker hides the secrets in both from the model.
	Masker mask.Masker
}

// Ask returns the model's verdict: one JSON object that has "ok", "decision" or
// "hookSpecificOutput". Retries and tool calls all end with ctx.
func (j *Judge) Ask(ctx context.Context, q Question) (jsontext.Value, error) {
	if err := j.Unavailable(); err != nil {
		return nil, err
	}
	messages, err := q.messages()
	if err != nil {
		return nil, err
	}
	// Sampling, length and format parameters are left out: some model rejects each of them.
	request := chatRequest{Model: j.models.resolve(q.Model), Messages: messages}
	if q.Transcript != "" {
		request.Tools = transcriptTools()
	}
	// Only the endpoint knows what a model takes: a deployment's name says nothing of it.
	verdict, err := q.converse(ctx, request, j.client.complete)
	if errors.Is(err, errNotForChat) {
		verdict, err = q.converse(ctx, request, (&responder{client: j.client}).complete)
	}
	if errors.Is(err, errNoResponses) {
		// Through a gateway that passes on only chat completions, tools cost the model its reasoning.
		request.ReasoningEffort = "none"
		if verdict, err = q.converse(ctx, request, j.client.complete); err != nil {
			return nil, fmt.Errorf("%w, and with reasoning switched off: %w", errNoResponses, err)
		}
	}
	return verdict, err
}

// A completer gets the model's next reply.
type completer func(context.Context, chatRequest) (*modelReply, error)

// converse answers the model's tool calls until it gives a verdict.
func (q Question) converse(ctx context.Context, request chatRequest, complete completer) (jsontext.Value, error) {
	transcript := newTranscript(q.Masker, q.Transcript)
	for round := 1; ; round++ {
		reply, err := complete(ctx, request)
		switch {
		case err != nil:
			return nil, err
		case len(reply.ToolCalls) == 0:
			return readVerdict(reply.Content, q.isQuoted)
		case q.Transcript == "" || round > maxToolRounds:
			return nil, errUnwantedTool
		}
		answers, err := transcript.answer(ctx, reply)
		if err != nil {
			return nil, err
		}
		request.Messages = append(request.Messages, answers...)
		if round == maxToolRounds {
			request.Messages = append(request.Messages, message{Role: "user", Content: verdictDue})
		}
	}
}
