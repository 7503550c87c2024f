// Package jsonout writes the few objects that every decision needs, in a third
// of the time that reflection takes. Tests hold each use to its struct tags.
package jsonout

import (
	"encoding/hex"
	"errors"
	"strconv"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"github.com/google/uuid"
)

// An Object is JSON being appended. Its methods leave zero values out, unless their names say Always.
type Object struct {
	data []byte
	err  error
}

// Begin starts an object at the end of data.
func Begin(data []byte) Object { return Object{data: append(data, '{')} }

// End returns all the data, and any error from the members.
func (o *Object) End() ([]byte, error) { return append(o.data, '}'), o.err }

func (o *Object) name(name string) {
	data := o.data
	if data[len(data)-1] != '{' {
		data = append(data, ',')
	}
	o.data = append(append(append(data, '"'), name...), '"', ':')
}

// Text adds a string.
func (o *Object) Text(name, value string) {
	if value != "" {
		o.AlwaysText(name, value)
	}
}

// AlwaysText replaces bytes that are not UTF-8.
func (o *Object) AlwaysText(name, value string) {
	o.name(name)
	o.data, _ = jsontext.AppendQuote(o.data, value) // It only reports such bytes.
}

// Flag adds true.
func (o *Object) Flag(name string, value bool) {
	if value {
		o.AlwaysFlag(name, value)
	}
}

// AlwaysFlag adds true or false.
func (o *Object) AlwaysFlag(name string, value bool) {
	o.name(name)
	o.data = strconv.AppendBool(o.data, value)
}

// AlwaysNumber adds a whole number.
func (o *Object) AlwaysNumber(name string, value int64) {
	o.name(name)
	o.data = strconv.AppendInt(o.data, value, 10)
}

// ID adds a UUID.
func (o *Object) ID(name string, id uuid.UUID) {
	if id == uuid.Nil {
		return
	}
	o.name(name)
	o.data = append(o.data, '"')
	for _, part := range [...][]byte{id[:4], id[4:6], id[6:8], id[8:10]} {
		o.data = append(hex.AppendEncode(o.data, part), '-')
	}
	o.data = append(hex.AppendEncode(o.data, id[10:]), '"')
}

// Raw adds JSON, on one line. Its keys were checked for duplicates when it came in.
func (o *Object) Raw(name string, value jsontext.Value) {
	if value != nil {
		o.With(name, func(data []byte) ([]byte, error) {
			return jsontext.AppendFormat(data, value, jsontext.AllowInvalidUTF8(true), jsontext.AllowDuplicateNames(true))
		})
	}
}

// With adds what a function appends.
func (o *Object) With(name string, appendJSON func([]byte) ([]byte, error)) {
	o.name(name)
	if data, err := appendJSON(o.data); err != nil {
		o.err = errors.Join(o.err, err)
	} else {
		o.data = data
	}
}

// Rare adds a value by reflection, if it is present.
func Rare[T any](o *Object, name string, value T, present bool) {
	if present {
		data, err := json.Marshal(value, json.Deterministic(true), jsontext.AllowInvalidUTF8(true))
		o.name(name)
		o.data, o.err = append(o.data, data...), errors.Join(o.err, err)
	}
}
