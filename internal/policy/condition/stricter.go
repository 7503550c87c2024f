package condition

import (
	"errors"
	"fmt"
	"math"
	"regexp"
	"regexp/syntax"
	"slices"
	"strings"
	"time"
	_ "time/tzdata" // Time zones must work on a machine with no zone files.

	"cel.dev/cel-go/common/operators"
	"cel.dev/cel-go/common/overloads"
	"cel.dev/cel-go/common/types"
	"cel.dev/cel-go/common/types/ref"
	"cel.dev/cel-go/interpreter"
)

// stricter replaces the functions whose standard form would let a caller slip past a rule, or make it slow.
func stricter(step interpreter.InterpretableV2) (interpreter.InterpretableV2, error) {
	call, isCall := step.(interpreter.InterpretableCall)
	if !isCall {
		return step, nil
	}
	var run func(args ...ref.Val) ref.Val
	var err error
	overload := call.OverloadID()
	switch name := call.Function(); {
	case name == overloads.TypeConvertDouble:
		run = toNumber
	case len(call.Args()) != 2:
	case name == operators.Equals, name == operators.NotEquals, name == operators.In:
		run, overload = comparison(name, slices.ContainsFunc(call.Args(), isNull)), strictPrefix+overload
	case name == overloads.Matches:
		run, err = boundedMatch(call.Args()[1])
	case strings.HasPrefix(name, "get"):
		run, err = inZone(name, call.Args()[1])
	}
	if run == nil {
		return step, err
	}
	// Under another name, CEL's optimiser leaves it in place.
	return interpreter.NewCall(call.ID(), strictPrefix+call.Function(), overload, call.Args(), run), nil
}

func isNull(arg interpreter.InterpretableV2) bool {
	constant, isConstant := arg.(interpreter.InterpretableConst)
	return isConstant && constant.Value().Type() == types.NullType
}

// toNumber fails on "NaN", which is neither above nor below any limit.
func toNumber(args ...ref.Val) ref.Val {
	converted := args[0].ConvertToType(types.DoubleType)
	if number, isNumber := converted.(types.Double); isNumber && math.IsNaN(float64(number)) {
		return types.NoSuchOverloadErr()
	}
	return converted
}

func literalText(arg interpreter.InterpretableV2) (text string, isLiteral bool) {
	if constant, isConstant := arg.(interpreter.InterpretableConst); isConstant {
		text, isLiteral = constant.Value().Value().(string)
	}
	return text, isLiteral
}

// boundedMatch refuses a match that would be slow beforehand. CEL would only count its cost afterwards.
func boundedMatch(arg interpreter.InterpretableV2) (func(args ...ref.Val) ref.Val, error) {
	const mostStates, mostSteps = 1000, 4_000_000
	text, isLiteral := literalText(arg)
	if !isLiteral {
		return nil, errors.New("matches needs its regular expression in quotes")
	}
	parsed, err := syntax.Parse(text, syntax.Perl)
	if err != nil {
		return nil, err
	}
	program, err := syntax.Compile(parsed.Simplify())
	if err != nil || len(program.Inst) > mostStates {
		return nil, fmt.Errorf("the regular expression %.40q is too large", text)
	}
	expression, err := regexp.Compile(text)
	return func(args ...ref.Val) ref.Val {
		subject, isText := args[0].(types.String)
		if !isText {
			return types.NoSuchOverloadErr()
		}
		if len(subject)*len(program.Inst) > mostSteps {
			return types.WrapErr(Unknown("a text is too long for its regular expression; send less input"))
		}
		return types.Bool(expression.MatchString(string(subject)))
	}, err
}

// inZone serves now.getHours("Europe/Berlin"). It loads the zone once, where CEL would read a file each time.
func inZone(function string, arg interpreter.InterpretableV2) (func(args ...ref.Val) ref.Val, error) {
	name, isLiteral := literalText(arg)
	if !isLiteral {
		return nil, fmt.Errorf("%s needs its time zone in quotes", function)
	}
	if strings.Contains(name, ":") {
		return nil, nil // An offset such as +02:00 needs no file.
	}
	zone, err := time.LoadLocation(name)
	if err != nil || name == "Local" {
		return nil, fmt.Errorf("%.40q is not a time zone: write one such as Europe/Berlin", name)
	}
	return func(args ...ref.Val) ref.Val {
		at, isTime := args[0].(types.Timestamp)
		if !isTime {
			return types.NoSuchOverloadErr()
		}
		return types.Timestamp{Time: at.In(zone)}.Receive(function, "", nil)
	}, nil
}
