package protocol

import (
	"crypto/sha256"
	"fmt"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
)

// A Tool is what a server tells a model about one of its tools.
type Tool struct {
	Name         string         `json:"name"`
	Title        string         `json:"title,omitempty"`
	Description  string         `json:"description,omitempty"`
	InputSchema  jsontext.Value `json:"inputSchema,omitempty"`
	OutputSchema jsontext.Value `json:"outputSchema,omitempty"`
}

// ReadTool reads an entry of tools/list. It takes keys in any letter case, since some clients do.
func ReadTool(entry jsontext.Value) (tool Tool, _ error) {
	err := json.Unmarshal(entry, &tool, json.MatchCaseInsensitiveNames(true), asItCame())
	return tool, err
}

// Digest changes whenever the definition does, but not with its layout or the order of its keys.
func (t Tool) Digest() string {
	definition := Encode(t)
	// If this fails, only the same spelling has the same digest.
	_ = definition.Canonicalize(jsontext.AllowInvalidUTF8(true))
	return fmt.Sprintf("sha256:%x", sha256.Sum256(definition))
}
