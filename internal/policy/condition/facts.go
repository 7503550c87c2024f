package condition

import (
	"strings"
	"time"

	"cel.dev/cel-go/common/types"
	"cel.dev/cel-go/common/types/ref"
	"cel.dev/cel-go/common/types/traits"
	"cel.dev/cel-go/interpreter"
)

// MaxText bounds each fact but the input: the bytes of a text, and the items of a list or of the context.
const MaxText = 4096

// Facts are all that a condition can read.
type Facts struct {
	CallerName                     string
	CallerGroups                   []string
	Agent, Thread, Mode, Tool, Cwd string
	Now                            time.Time
	// Input is asked for only if the condition reads it.
	Input   func() Object
	Context Object
}

// An Unknown is a value that is there but cannot be known. Whatever looks at it fails, with this sentence.
type Unknown string

func (u Unknown) Error() string { return string(u) }

// An Object holds JSON's values: nil, bool, int64, float64, string, []any and Object, or else an Unknown.
type Object map[string]any

type activation struct{ *Facts }

func (activation) Parent() interpreter.Activation { return nil }

func (a activation) ResolveName(name string) (any, bool) {
	switch name {
	case "caller.name":
		return a.CallerName, true
	case "caller.groups":
		return types.NewStringList(adapter{}, a.CallerGroups), true
	case "agent":
		return a.Agent, true
	case "thread":
		return a.Thread, true
	case "mode":
		return a.Mode, true
	case "tool":
		return a.Tool, true
	case "cwd":
		return a.Cwd, true
	case "now":
		return a.Now, true
	case "input":
		return adapter{}.NativeToValue(a.Input()), true
	case "context":
		return adapter{}.NativeToValue(a.Context), true
	}
	return nil, false
}

// adapter hands the values of an Object to CEL.
type adapter struct{}

func (a adapter) NativeToValue(value any) ref.Val {
	switch value := value.(type) {
	case Unknown:
		return types.WrapErr(value)
	case Object:
		return object{types.NewStringInterfaceMap(a, value), value}
	case []any:
		return types.NewDynamicList(a, value)
	}
	return types.DefaultTypeAdapter.NativeToValue(value)
}

// An object is a map in which even the presence of an unknown value is unknown.
type object struct {
	traits.Mapper
	members Object
}

// Find does not call a key missing that a tool may find under other letter case.
func (o object) Find(key ref.Val) (ref.Val, bool) {
	const mostSearched = 256
	value, found := o.Mapper.Find(key)
	name, isText := key.(types.String)
	if found || !isText {
		return value, found
	}
	if len(o.members) > mostSearched {
		return types.WrapErr(errTooCostly), true
	}
	for other := range o.members {
		if strings.EqualFold(other, string(name)) {
			return types.WrapErr(Unknown("a key is there in other letter case; spell it as the rule does")), true
		}
	}
	return value, false
}

func (o object) Contains(key ref.Val) ref.Val {
	if value, _ := o.Find(key); types.IsError(value) {
		return value
	}
	return o.Mapper.Contains(key)
}

// With adds a member as a tool may read it. Many tools ignore the case of keys, so two that differ only
// in case are both unknown. folded is the caller's record of the keys so far.
func (o Object) With(key string, value any, folded map[string]string) {
	lower := strings.ToLower(strings.ToUpper(key))
	if other, seen := folded[lower]; seen {
		value = Unknown("the input has two keys that differ only in case; send that key once")
		o[other] = value
	}
	o[key], folded[lower] = value, key
}
