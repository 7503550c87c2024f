package judge

import (
	"context"
	"errors"
	"strconv"
	"strings"

	"github.com/go-json-experiment/json"
)

const (
	readFile   = "ReadFile"
	grepSearch = "GrepSearch"

	maxCallsInRound = 8
)

var errTooManyCalls = errors.New("the model made too many tool calls at once")

func transcriptTools() []chatTool {
	type object = map[string]any
	tool := func(name, description string, fields object, required ...string) chatTool {
		return chatTool{Type: "function", Function: function{
			Name: name, Description: description,
			Parameters: object{"type": "object", "properties": fields, "required": append([]string{}, required...)},
		}}
	}
	return []chatTool{
		tool(readFile, "Read numbered lines of the transcript.", object{
			"start_line": object{"type": "integer", "description": "The first line to read, counted from 1."},
			"end_line":   object{"type": "integer", "description": "The last line to read."},
		}),
		tool(grepSearch, "List the lines of the transcript that match a pattern, in any letter case.", object{
			"pattern":    object{"type": "string", "description": "An RE2 regular expression, or plain text."},
			"start_line": object{"type": "integer", "description": "The line to search from."},
		}, "pattern"),
	}
}

// answer returns the messages that carry a reply's tool calls and their results.
func (t *transcript) answer(ctx context.Context, reply *modelReply) ([]message, error) {
	if len(reply.ToolCalls) > maxCallsInRound {
		return nil, errTooManyCalls
	}
	messages := []message{{Role: "assistant", Content: reply.Content}}
	for _, call := range reply.ToolCalls {
		call.Type = "function"
		messages[0].ToolCalls = append(messages[0].ToolCalls, call)
		result := t.call(ctx, call.Function.Name, string(call.Function.Arguments))
		messages = append(messages, message{Role: "tool", Content: result, ToolCallID: call.ID})
	}
	return messages, ctx.Err()
}

// call tells the model of its mistakes, so that it can try again. It ignores any path.
func (t *transcript) call(ctx context.Context, tool, encoded string) string {
	var given arguments
	if strings.TrimSpace(encoded) != "" && json.Unmarshal([]byte(encoded), &given) != nil {
		return "error: the arguments are not a JSON object"
	}
	first := max(1, given.number("startline", "start", "offset", "line"))
	switch tool {
	case readFile:
		last := given.number("endline", "end")
		if count := given.number("limit", "count", "maxlines"); last == 0 && count > 0 {
			last = first + count - 1
		}
		return t.read(ctx, first, last)
	case grepSearch:
		pattern := given.text("pattern", "query", "regex", "search", "text")
		if pattern == "" || len(pattern) > maxPattern {
			return "error: give a pattern of 1 to " + strconv.Itoa(maxPattern) + " bytes"
		}
		return t.grep(ctx, pattern, first)
	default:
		return "error: the only tools are " + readFile + " and " + grepSearch
	}
}

// arguments are read loosely, since models bring the names of tools that they were trained on.
type arguments map[string]any

func (a arguments) text(names ...string) string {
	for _, name := range names {
		for key, value := range a {
			if !strings.EqualFold(strings.ReplaceAll(key, "_", ""), name) {
				continue
			}
			switch value := value.(type) {
			case string:
				return value
			case float64:
				return strconv.FormatFloat(value, 'f', -1, 64)
			}
		}
	}
	return ""
}

// number is zero for what is missing or no number.
func (a arguments) number(names ...string) int {
	n, _ := strconv.ParseInt(a.text(names...), 10, 32)
	return int(n)
}
