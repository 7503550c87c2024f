package api

import (
	"cmp"
	"errors"
	"fmt"
	"net/http"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"pdp/internal/auth"
	"pdp/internal/policy"
	"pdp/internal/service/decide"
	"pdp/internal/text/mistake"
	"pdp/internal/wire"
)

// This file serves the OpenID AuthZEN Authorization API 1.0.

const (
	evaluationPath  = "/access/v1/evaluation"
	evaluationsPath = "/access/v1/evaluations"
	maxEvaluations  = 1000
)

type evaluation struct {
	Subject *entity `json:"subject"`
	Action  *struct {
		Name string `json:"name"`
	} `json:"action"`
	Resource *entity            `json:"resource"`
	Context  *evaluationContext `json:"context"`
}

type entity struct {
	Type       string `json:"type"`
	ID         string `json:"id"`
	Properties struct {
		Arguments jsontext.Value `json:"arguments"`
	} `json:"properties"`
}

func (e *entity) complete() bool { return e != nil && e.Type != "" && e.ID != "" }

// evaluationContext has the fields of /decide that AuthZEN has no place for.
type evaluationContext struct {
	ThreadID         string `json:"thread_id,omitzero"`
	RunMode          string `json:"run_mode,omitzero"`
	Cwd              string `json:"cwd,omitzero"`
	Home             string `json:"home,omitzero"`
	ToolUseID        string `json:"tool_use_id,omitzero"`
	RequiresApproval *bool  `json:"requires_approval,omitzero"`
	RequestApproval  bool   `json:"request_approval,omitzero"`
	ApprovalID       string `json:"approval_id,omitzero"`
	// AcceptsUpdatedInput is the caller's promise to run updated_input, which AuthZEN lets it ignore.
	AcceptsUpdatedInput bool `json:"accepts_updated_input,omitzero"`
	// Others are the caller's own.
	Others map[string]jsontext.Value `json:",embed"`
}

// forConditions returns the caller's own members. One that is no short text is there, but unknown.
func (c *evaluationContext) forConditions() map[string]string {
	texts := map[string]string{}
	for key, value := range c.Others {
		// The time is another in each request, so no approval would be for the same context.
		if key == "time" || value.Kind() == 'n' {
			continue
		}
		var text string
		if json.Unmarshal(value, &text) != nil || len(text) > wire.MaxContextBytes {
			text = wire.UnknownValue
		}
		texts[key] = text
	}
	return texts
}

type evaluations struct {
	evaluation  `json:",embed"`
	Evaluations evaluationList `json:"evaluations"`
	Options     struct {
		Semantic string `json:"evaluations_semantic"`
	} `json:"options"`
}

// An evaluationList stops being read once it is too long.
type evaluationList []evaluation

var errTooManyEvaluations = fmt.Errorf("has too many items: the limit is %d", maxEvaluations)

func (list *evaluationList) UnmarshalJSONFrom(decoder *jsontext.Decoder) error {
	if decoder.PeekKind() != '[' {
		return json.UnmarshalDecode(decoder, (*[]evaluation)(list))
	}
	_, err := decoder.ReadToken()
	for err == nil && decoder.PeekKind() != ']' {
		if len(*list) == maxEvaluations {
			return errTooManyEvaluations
		}
		*list = append(*list, evaluation{})
		err = json.UnmarshalDecode(decoder, &(*list)[len(*list)-1])
	}
	if err == nil {
		_, err = decoder.ReadToken()
	}
	return err
}

// errBatchTooCostly answers the rest of a batch whose first evaluations were costly.
var errBatchTooCostly = &statusError{
	http.StatusRequestEntityTooLarge,
	"the earlier evaluations used up the work that one request may take: send this one again",
}

type evaluated struct {
	Decision bool `json:"decision"`
	Context  struct {
		*decide.Response `json:",embed"`
		Error            *evaluationError `json:"error,omitzero"`
	} `json:"context"`
}

type evaluationError struct {
	Status  int    `json:"status"`
	Message string `json:"message"`
}

func (a *api) routeAuthZEN() {
	a.route(http.MethodPost, evaluationPath, a.evaluate)
	a.route(http.MethodPost, evaluationsPath, a.evaluate)
	a.routeOpen("/.well-known/authzen-configuration", func(r *request) (reply, error) {
		base := BaseURL(a.PublicURL, r.Request)
		return ok(struct {
			Point       string `json:"policy_decision_point"`
			Evaluation  string `json:"access_evaluation_endpoint"`
			Evaluations string `json:"access_evaluations_endpoint"`
		}{base, base + evaluationPath, base + evaluationsPath}, nil)
	})
}

func (a *api) evaluate(r *request) (reply, error) {
	if err := r.caller.Require(auth.Runtime); err != nil {
		return reply{}, err
	}
	body, err := r.receive(r.Request, a.Limits.decisions)
	if err != nil {
		return reply{}, err
	}
	var batch evaluations
	var target any = &batch
	if r.URL.Path == evaluationPath {
		target = &batch.evaluation
	}
	switch _, err := decode(body, target); {
	case errors.Is(err, errTooManyKeys):
		return reply{}, err
	case errors.Is(err, errTooManyEvaluations):
		return reply{}, mistake.List{{Place: "evaluations", Message: errTooManyEvaluations.Error()}}
	case err != nil:
		return reply{}, mistake.List{decodingMistake(err)}
	}
	if len(batch.Evaluations) == 0 {
		return ok(a.evaluateOne(r, batch.evaluation))
	}
	if err := batch.inherit(); err != nil {
		return reply{}, err
	}
	var results struct {
		Evaluations []evaluated `json:"evaluations"`
	}
	stopAt := map[bool]string{false: "deny_on_first_deny", true: "permit_on_first_permit"}
	work := 0
	for _, item := range batch.Evaluations {
		if r.Context().Err() != nil {
			return reply{}, &statusError{http.StatusRequestTimeout, "the caller went away"}
		}
		result, err := evaluated{}, error(errBatchTooCostly)
		if work < policy.MaxWork/2 {
			result, err = a.evaluateOne(r, item)
		}
		if err == nil {
			work += result.Context.Work
		} else {
			p := a.problemFor(err, evaluationsPath, r.Request)
			result.Context.Error = &evaluationError{p.Status, p.Detail}
		}
		results.Evaluations = append(results.Evaluations, result)
		if batch.Options.Semantic == stopAt[result.Decision] {
			break
		}
	}
	r.extend(0)
	return ok(results, nil)
}

// inherit fills each evaluation in from the batch's defaults, and checks the batch's limits.
func (b *evaluations) inherit() error {
	var mistakes mistake.List
	switch b.Options.Semantic {
	case "", "execute_all", "deny_on_first_deny", "permit_on_first_permit":
	default:
		mistakes.Add("options.evaluations_semantic",
			"must be execute_all, deny_on_first_deny or permit_on_first_permit")
	}
	size := 0
	for i, item := range b.Evaluations {
		item = evaluation{
			cmp.Or(item.Subject, b.Subject), cmp.Or(item.Action, b.Action), cmp.Or(item.Resource, b.Resource),
			cmp.Or(item.Context, b.Context),
		}
		b.Evaluations[i] = item
		if item.Resource != nil {
			size += len(item.Resource.Properties.Arguments)
		}
		if c := item.Context; c != nil {
			size += len(c.Cwd) + len(c.Home) + len(c.ThreadID) + len(c.RunMode) + len(c.ToolUseID) + len(c.ApprovalID)
			for key, value := range c.Others {
				size += len(key) + len(value)
			}
		}
		if size > MaxBody {
			return &statusError{
				http.StatusRequestEntityTooLarge, "with the defaults filled in, the arguments are larger than 8 MiB",
			}
		}
	}
	return mistakes.Err()
}

func (a *api) evaluateOne(r *request, e evaluation) (result evaluated, _ error) {
	call, err := e.call()
	if err != nil {
		return result, err
	}
	// An earlier item of the batch may have given up its place, to wait.
	if err := r.work(r.Context(), len(call.ToolInput)); err != nil {
		return result, err
	}
	options := r.decideOptions()
	options.NoRewrite = e.Context == nil || !e.Context.AcceptsUpdatedInput
	response, err := a.Pipeline.Decide(r.Context(), r.caller, call, options)
	if mistakes, found := errors.AsType[mistake.List](err); found {
		places := map[string]string{
			"tool_name": "resource.id", "tool_input": "resource.properties.arguments", "agent_name": "subject.id",
			"context": "context",
		}
		for i, f := range mistakes {
			mistakes[i].Place = cmp.Or(places[f.Place], "context."+f.Place)
		}
	}
	if err == nil {
		result.Decision, result.Context.Response = response.Decision == policy.Allow, &response
	}
	return result, err
}

// call translates an evaluation into the body of /decide.
func (e evaluation) call() (*decide.Request, error) {
	var mistakes mistake.List
	if !e.Subject.complete() {
		mistakes.Add("subject", "is required, with its type and id")
	}
	if !e.Resource.complete() {
		mistakes.Add("resource", "is required, with its type and id")
	}
	if e.Action == nil || e.Action.Name == "" {
		mistakes.Add("action", "is required, with its name")
	}
	if len(mistakes) > 0 {
		return nil, mistakes
	}
	c := *cmp.Or(e.Context, new(evaluationContext))
	texts := c.forConditions()
	// Hooks find the caller's own members where /decide has them, and not among pdp's fields.
	c.Others = nil
	raw, err := json.Marshal(struct {
		Known evaluationContext `json:",embed"`
		Texts map[string]string `json:"context,omitempty"`
	}{c, texts})
	return &decide.Request{Raw: raw, Request: wire.Request{
		ToolName: e.Resource.ID, ToolInput: e.Resource.Properties.Arguments, AgentName: e.Subject.ID,
		ThreadID: c.ThreadID, RunMode: c.RunMode,
		Cwd: c.Cwd, Home: c.Home, ToolUseID: c.ToolUseID, Context: texts,
		RequiresApproval: c.RequiresApproval, RequestApproval: c.RequestApproval, ApprovalID: c.ApprovalID,
		// AuthZEN has no request for a tool's result.
		FixedResult: true,
	}}, err
}
