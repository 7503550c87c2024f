package toolimport

import (
	"fmt"
	"strings"
	"testing"

	"github.com/go-json-experiment/json/jsontext"
)

func TestEffectsAreProposedOnlyWhereAllIsUnderstood(t *testing.T) {
	// A field that ends in ? is not required.
	for call, want := range map[string]string{
		"read_text_file path head?":         "path:reads",
		"writeFile filePath content":        "filePath:writes",
		"delete_file path":                  "path:deletes",
		"move_file destination source":      "destination:writes source:deletes",
		"fetch url max_length?":             "url:connects",
		"edit_file path content":            "",
		"read_and_delete_file path":         "",
		"read path":                         "",
		"run_file path":                     "",
		"read_file path?":                   "",
		"read_file url":                     "",
		"write_file path content command?":  "",
		"write_file path backup_path":       "",
		"delete_file path repo":             "",
		"move_file first_path second_path":  "",
		"get_file_contents owner repo path": "",
	} {
		words := strings.Fields(call)
		var properties, required []string
		for _, word := range words[1:] {
			field, isOptional := strings.CutSuffix(word, "?")
			if properties = append(properties, fmt.Sprintf(`%q: {"type": "string"}`, field)); !isOptional {
				required = append(required, fmt.Sprintf("%q", field))
			}
		}
		fields := `"properties": {` + strings.Join(properties, ",") + `}, "required": [` + strings.Join(required, ",") + "]"
		tool := Tool{Name: words[0], InputSchema: jsontext.Value("{" + fields + "}")}
		if got := fmt.Sprint(proposeEffects(tool, false)); got != "map["+want+"]" {
			t.Errorf("%s: got %s, want %s", call, got, want)
		}
		if got := proposeEffects(tool, true); (got != nil) != (want == "url:connects") {
			t.Errorf("%s on another machine: got %v", call, got)
		}
		tool.InputSchema = jsontext.Value("{" + fields + `, "additionalProperties": true}`)
		if got := proposeEffects(tool, false); got != nil {
			t.Errorf("%s with further fields: got %v", call, got)
		}
	}
}
