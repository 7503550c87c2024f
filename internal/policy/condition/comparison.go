package condition

import (
	"cel.dev/cel-go/common/operators"
	"cel.dev/cel-go/common/overloads"
	"cel.dev/cel-go/common/types"
	"cel.dev/cel-go/common/types/ref"
	"cel.dev/cel-go/common/types/traits"
)

// This file replaces CEL's ==, != and in. Those call values of two types unequal, although a tool may take "0" or
// null for the 0 that a deny is about. They also charge a list by its length alone, however much its items hold.

// strictPrefix starts the name of each function that is replaced.
const strictPrefix = "strict "

const errTooCostly = Unknown("it passes the limit on its cost; send less input")

// comparison returns an operator's function. With againstNull, null is simply unequal to all else.
func comparison(operator string, againstNull bool) func(args ...ref.Val) ref.Val {
	return func(args ...ref.Val) ref.Val {
		a, b := args[0], args[1]
		var answer ref.Val
		switch {
		case againstNull && operator != operators.In:
			answer = types.Bool(a.Type() == b.Type())
		case comparisonCost(operator, a, b) > maxCost:
			return types.WrapErr(errTooCostly)
		case operator == operators.In:
			answer = isIn(a, b)
		default:
			answer = equal(a, b)
		}
		if holds, isBool := answer.(types.Bool); isBool && operator == operators.NotEquals {
			return !holds
		}
		return answer
	}
}

func isNumber(value ref.Val) bool {
	return value.Type() == types.IntType || value.Type() == types.DoubleType || value.Type() == types.UintType
}

func equal(a, b ref.Val) ref.Val {
	switch {
	case types.IsError(a):
		return a
	case types.IsError(b):
		return b
	case a.Type() != b.Type() && (!isNumber(a) || !isNumber(b)):
		return types.NoSuchOverloadErr()
	}
	ours, isCollection := a.(collection)
	if !isCollection {
		return a.Equal(b)
	}
	theirs, _ := b.(collection)
	if ours.Size() != theirs.Size() {
		return types.False
	}
	var answer ref.Val = types.True
	for key := range keysOf(ours) {
		if same := equal(ours.Get(key), theirs.Get(key)); same == types.False {
			return same
		} else if same != types.True {
			answer = same
		}
	}
	return answer
}

func isIn(item, container ref.Val) ref.Val {
	switch container := container.(type) {
	case traits.Mapper:
		if item.Type() == types.StringType || isNumber(item) || item.Type() == types.BoolType {
			return container.Contains(item)
		}
	case traits.Lister:
		var answer ref.Val = types.False
		for key := range keysOf(container) {
			if same := equal(item, container.Get(key)); same == types.True {
				return same
			} else if same != types.False {
				answer = same
			}
		}
		return answer
	}
	return types.NoSuchOverloadErr()
}

// A collection is a list or a map.
type collection interface {
	traits.Indexer
	traits.Iterable
	traits.Sizer
}

// keysOf yields a list's indexes or a map's keys.
func keysOf(c collection) func(yield func(ref.Val) bool) {
	return func(yield func(ref.Val) bool) {
		if _, isList := c.(traits.Lister); isList {
			size, _ := c.Size().(types.Int)
			for i := types.Int(0); i < size && yield(i); {
				i++
			}
			return
		}
		for keys := c.Iterator(); keys.HasNext() == types.True; {
			if !yield(keys.Next()) {
				return
			}
		}
	}
}

// weight is the cost of going through all of a value. It stops once that is more than room.
func weight(value ref.Val, room int) int {
	const bytesOfUnit = 10
	total := 1
	switch value := value.(type) {
	case types.String:
		total += len(value) / bytesOfUnit
	case types.Bytes:
		total += len(value) / bytesOfUnit
	case collection:
		if size, _ := value.Size().(types.Int); size < 0 || int64(size) > int64(room) {
			return room + 1
		}
		for key := range keysOf(value) {
			if total += weight(value.Get(key), room-total); total > room {
				break
			}
		}
	}
	return total
}

func comparisonCost(operator string, a, b ref.Val) int {
	_, isMap := b.(traits.Mapper)
	_, isCollection := a.(collection)
	switch {
	case operator == operators.In && isMap:
		return weight(a, maxCost)
	case operator == operators.In, isCollection && a.Type() == b.Type():
		return weight(b, maxCost)
	case isCollection:
		return 1
	}
	cost := weight(a, maxCost)
	return min(cost, weight(b, cost))
}

// actualCosts charges calls by the values that they get. CEL goes by declared types, which the input has none of.
type actualCosts struct{}

func (actualCosts) CallCost(function, _ string, args []ref.Val, _ ref.Val) *uint64 {
	total := 1
	switch function {
	case strictPrefix + operators.Equals, strictPrefix + operators.NotEquals, strictPrefix + operators.In:
		total = comparisonCost(function[len(strictPrefix):], args[0], args[1])
	case overloads.StartsWith, overloads.EndsWith, overloads.Contains, strictPrefix + overloads.Matches:
		return nil
	default:
		for _, arg := range args {
			if _, isCollection := arg.(collection); !isCollection {
				total += weight(arg, maxCost) - 1
			}
		}
	}
	cost := uint64(total)
	return &cost
}
