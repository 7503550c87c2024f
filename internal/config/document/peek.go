package document

import (
	"cmp"

	"github.com/go-json-experiment/json/jsontext"
)

// NameIn returns the name that a body gives itself, if any.
func NameIn(body []byte) string {
	root, err := Parse(body)
	if err != nil {
		return ""
	}
	top := root.OpenObject("name", "metadata")
	return cmp.Or(top["name"].Name(), top["metadata"].OpenObject("name")["name"].Name())
}

// IsHook reports whether a body is meant as an agent-level hook.
func IsHook(body []byte) bool {
	root, err := Parse(body)
	if err != nil {
		return false
	}
	top := root.OpenObject("properties", "spec", "hook")
	return top["hook"].Given() || wrapperOf(top).OpenObject("hook")["hook"].Given()
}

// TopFields returns the members of a body, or nothing if it is no object.
func TopFields(text []byte) map[string]jsontext.Value {
	root, err := Parse(text)
	if err != nil {
		return nil
	}
	if fields := root.RawObject(); root.Err() == nil {
		return fields
	}
	return nil
}
