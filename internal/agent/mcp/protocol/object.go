package protocol

import (
	"maps"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
)

// An Object is a JSON object whose members stay as they were written. So one can be changed, while numbers keep their
// digits and members of later revisions pass through.
type Object map[string]jsontext.Value

// ReadObject returns nil for what is no object, or has a key twice.
func ReadObject(value []byte) (object Object) {
	if len(value) == 0 || json.Unmarshal(value, &object, asItCame()) != nil {
		return nil
	}
	return object
}

// Object returns a member that is an object.
func (o Object) Object(key string) Object { return ReadObject(o[key]) }

// Text returns a member that is a text, or else "".
func (o Object) Text(key string) string {
	if o[key].Kind() != '"' {
		return ""
	}
	return TextOf(o[key])
}

// TextOf returns a text without its quotes, and any other value as it is written.
func TextOf(value jsontext.Value) string {
	if value.Kind() == '"' {
		value, _ = jsontext.AppendUnquote(nil, value) // It fails only on half a character, which it replaces.
	}
	return string(value)
}

// List returns the elements of a member that is a list.
func (o Object) List(key string) (list []jsontext.Value) {
	if o[key].Kind() == '[' {
		_ = json.Unmarshal(o[key], &list, asItCame()) // It was checked when the object was read.
	}
	return list
}

// With returns a copy with one member changed, or left out if the value is nil.
func (o Object) With(key string, value jsontext.Value) Object {
	changed := make(Object, len(o)+1)
	maps.Copy(changed, o)
	if changed[key] = value; value == nil {
		delete(changed, key)
	}
	return changed
}

// JSON puts the object together again.
func (o Object) JSON() []byte { return Encode(o) }
