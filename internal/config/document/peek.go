package document

import (
	"cmp"

	"github.com/go-json-experiment/json/jsontext"
)

// NameIn returns the name that a body gives itself, if any.
func NameIn(body []byte) string {
	top := Parse(body).OpenObject("name", "metadata")
	return cmp.Or(top["name"].Name(), top["metadata"].OpenObject("name")["name"].Name())
}

// IsHook reports whether a body is meant as an agent-level hook.
func IsHook(body []byte) bool {
	top := Parse(body).OpenObject("properties", "spec", "hook")
	return top["hook"].Given() || wrapperOf(top).OpenObject("hook")["hook"].Given()
}

// TopFields returns the members of a body, or nothing if it is no object.
func TopFields(body []byte) map[string]jsontext.Value {
	root := Parse(body)
	if fields := root.RawObject(); root.Err() == nil {
		return fields
	}
	return nil
}
