package judge

import (
	"context"
	"encoding/json"
	"net/http"

	"github.com/openai/openai-go/v3"
	"github.com/openai/openai-go/v3/packages/param"
	"github.com/openai/openai-go/v3/responses"
)

// A responder holds one chat through the Responses API. Only there do OpenAI's models both reason and call tools.
type responder struct {
	service *responses.ResponseService
	// input is the conversation so far, with the model's reasoning. It covers the first sent messages of the chat.
	input responses.ResponseInputParam
	sent  int
}

type inputItem = responses.ResponseInputItemUnionParam

// complete returns only a reply that the model finished.
func (r *responder) complete(ctx context.Context, chat chatRequest) (*modelReply, error) {
	var last exchange
	response, err := r.service.New(ctx, r.translate(chat), last.option())
	switch {
	case last.status == http.StatusNotFound || last.status == http.StatusMethodNotAllowed:
		return nil, errNoResponses
	case err != nil:
		return nil, last.failure(ctx, err)
	case response == nil:
		return nil, errUnfinished
	case response.IncompleteDetails.Reason == "max_output_tokens":
		return nil, errCutShort
	case response.IncompleteDetails.Reason == "content_filter":
		return nil, errFiltered
	case response.Status != responses.ResponseStatusCompleted:
		return nil, errUnfinished
	}
	reply := &modelReply{Content: response.OutputText()}
	for i := range response.Output {
		item := &response.Output[i]
		r.input = append(r.input, param.Override[inputItem](json.RawMessage(item.RawJSON())))
		for _, part := range item.Content {
			if part.Type == "refusal" {
				return nil, errRefused
			}
		}
		if item.Type == "function_call" {
			call := item.AsFunctionCall()
			reply.ToolCalls = append(reply.ToolCalls, openai.ChatCompletionMessageToolCallUnion{
				Type: "function", ID: call.CallID,
				Function: openai.ChatCompletionMessageFunctionToolCallFunction{
					Name: call.Name, Arguments: call.Arguments,
				},
			})
		}
	}
	return reply, nil
}

// translate passes over the model's own messages, which the input already holds as they came.
func (r *responder) translate(chat chatRequest) responses.ResponseNewParams {
	for _, m := range chat.Messages[r.sent:] {
		var item inputItem
		switch {
		case m.OfSystem != nil:
			item = responses.ResponseInputItemParamOfMessage(m.OfSystem.Content.OfString.Value, "system")
		case m.OfUser != nil:
			item = responses.ResponseInputItemParamOfMessage(m.OfUser.Content.OfString.Value, "user")
		case m.OfTool != nil:
			item = responses.ResponseInputItemParamOfFunctionCallOutput(m.OfTool.Content.OfString.Value)
			item.OfFunctionCallOutput.CallID = openai.String(m.OfTool.ToolCallID)
		default:
			continue
		}
		r.input = append(r.input, item)
	}
	r.sent = len(chat.Messages)
	request := responses.ResponseNewParams{
		Model: chat.Model, Input: responses.ResponseNewParamsInputUnion{OfInputItemList: r.input},
		// This API stores a conversation unless told not to, and then needs the reasoning sent back.
		Store: openai.Bool(false), Include: []responses.ResponseIncludable{"reasoning.encrypted_content"},
	}
	for _, tool := range chat.Tools {
		f := tool.OfFunction.Function
		request.Tools = append(request.Tools, responses.ToolUnionParam{OfFunction: &responses.FunctionToolParam{
			Name: f.Name, Description: f.Description, Parameters: f.Parameters, Strict: openai.Bool(false),
		}})
	}
	return request
}
