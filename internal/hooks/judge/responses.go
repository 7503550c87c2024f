package judge

import (
	"cmp"
	"context"
	"net/http"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
)

// A responder holds one chat through the Responses API. Only there do OpenAI's models both reason and call tools.
type responder struct {
	client *client
	// input is the conversation so far, with the model's reasoning. It covers the first sent messages of the chat.
	input []inputItem
	sent  int
}

type responsesRequest struct {
	Model   string          `json:"model"`
	Input   []inputItem     `json:"input"`
	Tools   []responsesTool `json:"tools,omitzero"`
	Store   bool            `json:"store"`
	Include []string        `json:"include"`
}

type responsesTool struct {
	Type     string   `json:"type"`
	Strict   bool     `json:"strict"`
	Function function `json:",embed"`
}

// An inputItem is a message, a tool's result, or one of the model's own items as it came.
type inputItem struct {
	Role    string `json:"role,omitzero"`
	Content string `json:"content,omitzero"`

	Type   string `json:"type,omitzero"`
	CallID string `json:"call_id,omitzero"`
	Output string `json:"output,omitzero"`

	AsItCame jsontext.Value `json:",embed"`
}

type response struct {
	Status            string `json:"status"`
	IncompleteDetails struct {
		Reason string `json:"reason"`
	} `json:"incomplete_details"`
	Output []jsontext.Value `json:"output"`
}

type outputItem struct {
	Type    string `json:"type"`
	Content []struct {
		Type string `json:"type"`
		Text string `json:"text"`
	} `json:"content"`
	CallID string       `json:"call_id"`
	Call   functionCall `json:",embed"`
}

// complete returns only a reply that the model finished.
func (r *responder) complete(ctx context.Context, chat chatRequest) (*modelReply, error) {
	var response response
	status, err := r.client.post(ctx, r.client.responsesURL, r.translate(chat), &response)
	switch {
	case status == http.StatusNotFound || status == http.StatusMethodNotAllowed:
		return nil, errNoResponses
	case err != nil:
		return nil, err
	case response.IncompleteDetails.Reason == "max_output_tokens":
		return nil, errCutShort
	case response.IncompleteDetails.Reason == "content_filter":
		return nil, errFiltered
	case response.Status != "completed":
		return nil, errUnfinished
	}
	reply := &modelReply{}
	for _, encoded := range response.Output {
		var item outputItem
		if encoded.Kind() != '{' || json.Unmarshal(encoded, &item, lenient()) != nil {
			return nil, errNotCompletion
		}
		r.input = append(r.input, inputItem{AsItCame: encoded})
		for _, part := range item.Content {
			switch part.Type {
			case "refusal":
				return nil, errRefused
			case "output_text":
				reply.Content += part.Text
			}
		}
		if item.Type == "function_call" {
			reply.ToolCalls = append(reply.ToolCalls, toolCall{ID: item.CallID, Function: item.Call})
		}
	}
	return reply, nil
}

// translate passes over the model's own messages, which the input already holds as they came.
func (r *responder) translate(chat chatRequest) responsesRequest {
	for _, m := range chat.Messages[r.sent:] {
		switch m.Role {
		case "system", "user":
			r.input = append(r.input, inputItem{Role: m.Role, Content: m.Content})
		case "tool":
			r.input = append(r.input, inputItem{Type: "function_call_output", CallID: m.ToolCallID, Output: m.Content})
		}
	}
	r.sent = len(chat.Messages)
	request := responsesRequest{
		Model: cmp.Or(r.client.deployment, chat.Model), Input: r.input,
		// This API stores a conversation unless told not to, and then needs the reasoning sent back.
		Store: false, Include: []string{"reasoning.encrypted_content"},
	}
	for _, tool := range chat.Tools {
		request.Tools = append(request.Tools, responsesTool{Type: tool.Type, Function: tool.Function})
	}
	return request
}
