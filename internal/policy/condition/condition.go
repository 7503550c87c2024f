// Package condition compiles and evaluates the CEL expression in a rule's `when`,
// such as `"contractors" in caller.groups`. It is pure: all that an expression can read is in its Facts.
package condition

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"

	"cel.dev/cel-go/cel"
	"cel.dev/cel-go/common/ast"
	"cel.dev/cel-go/common/cost"
	"cel.dev/cel-go/common/operators"
	"cel.dev/cel-go/common/types"
)

// Limits on one expression.
const (
	// MaxBytes bounds its text.
	MaxBytes = 2000
	// maxCost bounds one evaluation, in CEL's units. One is about an operator, or ten bytes of text.
	maxCost = 100_000
	// trustedCost is the worst case up to which an expression runs without counting, which is several times faster.
	trustedCost = 1000
	// workOfCost turns CEL's units into about nanoseconds.
	workOfCost = 300
)

// A Compiler compiles conditions. It is safe for concurrent use.
type Compiler struct {
	// env is made on first use, since most policies have no condition.
	env func() (*cel.Env, error)
}

// NewCompiler returns a Compiler.
func NewCompiler() *Compiler {
	return &Compiler{env: sync.OnceValues(func() (*cel.Env, error) {
		return cel.NewEnv(
			cel.Variable("caller.name", cel.StringType), cel.Variable("caller.groups", cel.ListType(cel.StringType)),
			cel.Variable("agent", cel.StringType), cel.Variable("thread", cel.StringType),
			cel.Variable("mode", cel.StringType), cel.Variable("tool", cel.StringType),
			cel.Variable("cwd", cel.StringType),
			cel.Variable("input", cel.MapType(cel.StringType, cel.DynType)),
			cel.Variable("context", cel.MapType(cel.StringType, cel.StringType)),
			cel.Variable("now", cel.TimestampType),
			cel.CrossTypeNumericComparisons(true), cel.ExtendedValidations(),
			cel.ParserRecursionLimit(32), cel.ParserErrorRecoveryLimit(1),
		)
	})}
}

// A Condition is a compiled expression. It is immutable.
type Condition struct {
	program cel.Program
	// worstCost is 0 if the program counts its cost as it runs.
	worstCost int
	variables []string
	// contextKeys are those that it names. With allKeys it may read others too.
	contextKeys []string
	allKeys     bool
}

// Compile checks an expression. Its error says where the mistake is.
func (c *Compiler) Compile(text string) (*Condition, error) {
	env, err := c.env()
	if err != nil {
		return nil, err
	}
	if len(text) > MaxBytes {
		return nil, fmt.Errorf("the condition is longer than %d bytes", MaxBytes)
	}
	checked, issues := env.Compile(text)
	if issues.Err() != nil {
		return nil, describe(issues.Errors()[0])
	}
	if !checked.OutputType().IsExactType(cel.BoolType) && !checked.OutputType().IsExactType(cel.DynType) {
		const advice = "the condition gives a %s, not true or false: compare it with something"
		return nil, fmt.Errorf(advice, checked.OutputType())
	}
	estimate, err := env.EstimateCost(checked, sizes{})
	if err != nil {
		return nil, err
	}
	condition := &Condition{worstCost: 1 + int(min(estimate.Max, trustedCost))}
	options := []cel.ProgramOption{cel.EvalOptions(cel.OptOptimize), cel.CustomDecoratorV2(stricter)}
	root := ast.NavigateAST(checked.NativeRep())
	if err := checkModes(root); err != nil {
		return nil, err
	}
	// The estimate misses how large a value can be that loops or sums build.
	mayBeCostly := func(e ast.NavigableExpr) bool {
		return e.Kind() == ast.ComprehensionKind ||
			e.Kind() == ast.CallKind && e.AsCall().FunctionName() == operators.Add
	}
	switch {
	case estimate.Min > maxCost:
		return nil, errors.New("the condition would always pass the limit on its cost: use fewer nested loops")
	case estimate.Max > trustedCost || len(ast.MatchDescendants(root, mayBeCostly)) > 0:
		condition.worstCost, options = 0, append(options, cel.CostTracking(actualCosts{}), cel.CostLimit(maxCost))
	}
	condition.noteVariables(root)
	condition.program, err = env.Program(checked, options...)
	return condition, err
}

// checkModes refuses mode == "autonomous", with which a restriction would never apply.
func checkModes(root ast.NavigableExpr) error {
	comparisons := []string{operators.Equals, operators.NotEquals, operators.In}
	for _, name := range ast.MatchDescendants(root, ast.KindMatcher(ast.IdentKind)) {
		parent, found := name.Parent()
		if name.AsIdent() != "mode" || !found || parent.Kind() != ast.CallKind ||
			!slices.Contains(comparisons, parent.AsCall().FunctionName()) {
			continue
		}
		for _, side := range parent.AsCall().Args() {
			values := []ast.Expr{side}
			if side.Kind() == ast.ListKind {
				values = side.AsList().Elements()
			}
			for _, value := range values {
				text, isText := value.AsLiteral().(types.String)
				if isText && !slices.Contains([]types.String{"", "Review", "Autonomous", "ReadOnly"}, text) {
					return fmt.Errorf("mode is never %.40q: write Review, Autonomous or ReadOnly", string(text))
				}
			}
		}
	}
	return nil
}

func describe(issue *cel.Error) error {
	message, _, _ := strings.Cut(issue.Message, " (in container")
	if strings.HasPrefix(message, "undeclared reference") {
		message += "; the variables are caller.name, caller.groups, agent, thread, mode, tool, cwd, input, now " +
			"and context, and the functions are CEL's standard ones"
	}
	place := fmt.Sprintf("column %d", issue.Location.Column()+1)
	if line := issue.Location.Line(); line > 1 {
		place = fmt.Sprintf("line %d, %s", line, place)
	}
	return fmt.Errorf("at %s: %.300s", place, message)
}

// sizes tells the estimate how large the variables can be.
type sizes struct{}

func (sizes) EstimateSize(node cost.AstNode) *cost.SizeEstimate {
	if path := node.Path(); len(path) > 0 && path[0] != "input" {
		return &cost.SizeEstimate{Max: MaxText}
	}
	return nil
}

func (sizes) EstimateCallCost(string, string, *cost.AstNode, []cost.AstNode) *cost.CallEstimate {
	return nil
}

func (c *Condition) noteVariables(root ast.NavigableExpr) {
	for _, name := range ast.MatchDescendants(root, ast.KindMatcher(ast.IdentKind)) {
		c.variables = append(c.variables, name.AsIdent())
		if name.AsIdent() != "context" {
			continue
		}
		if parent, found := name.Parent(); found && parent.Kind() == ast.SelectKind {
			c.contextKeys = append(c.contextKeys, parent.AsSelect().FieldName())
		} else {
			c.allKeys = true
		}
	}
}

// Reads reports whether the expression names a variable, such as "agent".
func (c *Condition) Reads(variable string) bool { return slices.Contains(c.variables, variable) }

// MayRead reports whether the expression may read a key of the context.
func (c *Condition) MayRead(key string) bool { return c.allKeys || slices.Contains(c.contextKeys, key) }

// Holds evaluates the condition, and returns the work that this took, in about nanoseconds.
// An error says what is missing or went wrong, and what to do about it.
func (c *Condition) Holds(facts *Facts) (holds bool, work int, _ error) {
	result, details, err := c.program.Eval(activation{facts})
	if work = c.worstCost; details != nil && details.ActualCost() != nil {
		work = int(min(*details.ActualCost(), maxCost))
	} else if work == 0 {
		work = maxCost
	}
	work *= workOfCost
	answer, isBool := result.(types.Bool)
	var unknown Unknown
	switch {
	case errors.As(err, &unknown):
		return false, work, unknown
	case err != nil && strings.HasPrefix(err.Error(), "no such key: "):
		return false, work, fmt.Errorf("it needs `%.80s`, which the call does not give; spell that out",
			strings.TrimPrefix(err.Error(), "no such key: "))
	case err != nil && strings.Contains(err.Error(), "cost limit"):
		return false, work, errTooCostly
	case err != nil:
		// CEL's own message may quote a value, and so a secret.
		return false, work, errors.New("a value is not of the type or form that it needs; check the call's input")
	case !isBool:
		return false, work, errors.New("it gives neither true nor false; check the call's input")
	}
	return bool(answer), work, nil
}
