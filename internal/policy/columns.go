package policy

import (
	"github.com/go-json-experiment/json/jsontext"

	"pdp/internal/policy/pattern"
)

// maxColumns bounds the distinct paths of an input that is read into columns.
const maxColumns = 2000

// A column holds the scalars at one path of an input, from all rows together.
// Rules on many different fields then need only one pass over the rows.
type column struct {
	values pattern.Values
	below  map[string]*column
}

// columns returns nil for an input with too many paths, or when the work is used up.
func (in *toolInput) columns() *column {
	count := 0
	var read func(*jsontext.Decoder, *column) bool
	read = func(decoder *jsontext.Decoder, into *column) bool {
		token, err := decoder.ReadToken()
		kind := token.Kind()
		if err != nil || count > maxColumns || !in.work.Spend(costOfToken) {
			return false
		}
		if kind != '{' && kind != '[' {
			into.values.Add(token.String())
			return true
		}
		for decoder.PeekKind() != '}' && decoder.PeekKind() != ']' {
			next := into
			if kind == '{' {
				key, err := decoder.ReadToken()
				if err != nil {
					return false
				}
				next = into.child(key.String(), &count)
			}
			if !read(decoder, next) {
				return false
			}
		}
		_, err = decoder.ReadToken()
		return err == nil
	}
	root := new(column)
	for _, member := range in.members {
		into := root.child(member.name, &count)
		if count > maxColumns || !in.work.Spend(costOfJSONByte*(len(member.raw)+len(member.text))) {
			return nil
		}
		if member.isScalar() {
			into.values.Add(member.text)
		} else if !read(member.decoder(), into) {
			return nil
		}
	}
	return root
}

// child returns the column under a key, and counts it if it is new.
func (c *column) child(key string, count *int) *column {
	if c.below == nil {
		c.below = map[string]*column{}
	}
	if c.below[key] == nil {
		c.below[key] = new(column)
		*count++
	}
	return c.below[key]
}

// collect adds the values at a dotted path, and all those below it.
func (c *column) collect(path string, into *pattern.Values, work *work) {
	for key, child := range c.below {
		work.Spend(costOfStep)
		if rest, leads := cutKey(path, key); leads && rest == "" {
			child.collectAll(into, work)
		} else if leads {
			child.collect(rest[1:], into, work)
		}
	}
}

func (c *column) collectAll(into *pattern.Values, work *work) {
	if work.Spend(costOfStep + costOfJSONByte*c.values.Size()) {
		into.AddAll(&c.values)
	}
	for _, child := range c.below {
		child.collectAll(into, work)
	}
}
