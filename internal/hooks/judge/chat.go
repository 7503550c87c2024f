package judge

import (
	"context"

	"github.com/go-json-experiment/json"
)

// A conversation is held in these types of chat completions. A responder translates it for the Responses API.

type chatRequest struct {
	Model           string     `json:"model"`
	Messages        []message  `json:"messages"`
	Tools           []chatTool `json:"tools,omitzero"`
	ReasoningEffort string     `json:"reasoning_effort,omitzero"`
}

type message struct {
	Role       string     `json:"role"`
	Content    string     `json:"content,omitzero"`
	ToolCalls  []toolCall `json:"tool_calls,omitzero"`
	ToolCallID string     `json:"tool_call_id,omitzero"`
}

type chatTool struct {
	Type     string   `json:"type"`
	Function function `json:"function"`
}

type function struct {
	Name        string `json:"name"`
	Description string `json:"description"`
	// Parameters is a JSON Schema.
	Parameters map[string]any `json:"parameters"`
}

type chatCompletion struct {
	Choices []struct {
		FinishReason string     `json:"finish_reason"`
		Message      modelReply `json:"message"`
	} `json:"choices"`
}

type modelReply struct {
	Content   string     `json:"content"`
	Refusal   string     `json:"refusal"`
	ToolCalls []toolCall `json:"tool_calls"`
}

type toolCall struct {
	Type     string       `json:"type"`
	ID       string       `json:"id"`
	Function functionCall `json:"function"`
}

type functionCall struct {
	Name      string     `json:"name"`
	Arguments jsonAsText `json:"arguments"`
}

// jsonAsText is JSON inside a string. Some local servers leave the quotes off.
type jsonAsText string

func (t *jsonAsText) UnmarshalJSON(value []byte) error {
	if value[0] == '{' {
		*t = jsonAsText(value)
		return nil
	}
	return json.Unmarshal(value, (*string)(t), lenient())
}

// complete returns only a reply that the model finished.
func (c *client) complete(ctx context.Context, request chatRequest) (*modelReply, error) {
	var completion chatCompletion
	if _, err := c.post(ctx, c.chatURL, request, &completion); err != nil {
		return nil, err
	}
	if len(completion.Choices) == 0 {
		return nil, errNoChoices
	}
	choice := &completion.Choices[0]
	if choice.Message.Refusal != "" {
		return nil, errRefused
	}
	switch choice.FinishReason {
	case "stop", "tool_calls", "":
		return &choice.Message, nil
	case "length":
		return nil, errCutShort
	case "content_filter":
		return nil, errFiltered
	default:
		return nil, errUnfinished
	}
}
