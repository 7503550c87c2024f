package document

import "cmp"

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
