package sqltext

import (
	"slices"
	"strings"
)

// PostgreSQL takes "(pid).pg_terminate_backend" for a call of that function. It does the same
// with "x.nextval" where x is the alias of a function in FROM, and so a value and not a row.

// callsByField reports whether a statement may call a function in field notation.
func callsByField(tokens sequence) bool {
	openers := findOpeners(tokens)
	values := findValues(tokens, openers)
	for i := range tokens {
		if tokens[i] == "u" && tokens.at(i+1) == "&" && isName(tokens.at(i+2)) {
			// U&"n\0065xtval" can spell any name.
			return true
		}
		if tokens[i] != "." || !isName(tokens.at(i+1)) {
			continue
		}
		owner, field := tokens.at(i-1), bareName(tokens[i+1])
		columns, isValue := values[bareName(owner)]
		ofValue := isValue && !columns[field]
		ofExpression := owner == ")" || owner == "]" && isSubscript(tokens, openers[i-1])
		if (ofValue || ofExpression) && !words.HarmlessCalls.has(field) || isChanging(field) {
			return true
		}
	}
	return false
}

func isChanging(function string) bool {
	return slices.ContainsFunc(words.ChangingFunctions, func(start string) bool {
		return strings.HasPrefix(function, start)
	})
}

// bareName drops a name's quotes, and what PostgreSQL cuts off a long one.
func bareName(token string) string {
	const longest = 63
	name := strings.Trim(token, `"`)
	return strings.ToValidUTF8(name[:min(len(name), longest)], "")
}

// findOpeners maps the place of each closing bracket to that of its opening one.
func findOpeners(tokens sequence) map[int]int {
	openers := map[int]int{}
	var open []int
	for i, token := range tokens {
		if token == "(" || token == "[" {
			open = append(open, i)
		} else if (token == ")" || token == "]") && len(open) > 0 {
			openers[i], open = open[len(open)-1], open[:len(open)-1]
		}
	}
	return openers
}

// isSubscript tells the "[" of "pids[1].name" from that of SQL Server's "SELECT [a].name".
func isSubscript(tokens sequence, opener int) bool {
	before := tokens.at(opener - 1)
	if before == "by" {
		return !isOneOf(tokens.at(opener-2), "order", "group")
	}
	nameMayFollow := isOneOf(before, "select", "from", "join", "on", "where", "and", "or", ",", ".", "=", "(")
	return !nameMayFollow || isName(before) && tokens.at(opener-2) == "."
}

// findValues returns the names that may stand for a function's result, each with the columns declared for it.
func findValues(tokens sequence, openers map[int]int) map[string]map[string]bool {
	values := map[string]map[string]bool{}
	for i, token := range tokens {
		function := i
		if token == ")" {
			function = openers[i] - 1
		}
		name := tokens.at(function)
		isCall := token == ")" && isName(name) && tokens.at(function-1) != "as" &&
			(!isOneOf(name, "from", "join", "lateral") || tokens.at(function-1) == "rows")
		// Of the harmless functions, only jsonb_each returns rows.
		if !isCall && !words.ValueFunctions.has(token) || name == "jsonb_each" {
			continue
		}
		alias := i + 1
		if tokens.at(alias) == "as" {
			alias++
		}
		// With no alias, the result has the name of the function, or of the type that it casts to.
		values[bareName(name)] = nil
		if name == "cast" {
			nameTypes(values, tokens[function:i])
		}
		if !isName(tokens.at(alias)) {
			continue
		}
		columns := declaredColumns(tokens[alias+1:])
		switch {
		case len(columns) > 0:
		case name == "jsonb_array_elements":
			columns["value"] = true
		default:
			columns[bareName(tokens[alias])] = true
		}
		if _, repeated := values[bareName(tokens[alias])]; repeated {
			columns = nil
		}
		values[bareName(tokens[alias])] = columns
	}
	return values
}

// nameTypes adds the names that the type at the end of a cast may give to its result.
func nameTypes(values map[string]map[string]bool, cast sequence) {
	for _, name := range words.CastNames {
		values[name] = nil
	}
	const longestType = 8
	for i := len(cast) - 1; i > max(0, len(cast)-longestType) && cast[i] != "as"; i-- {
		values[bareName(cast[i])] = nil
	}
}

// declaredColumns reads the "(a, b)" that may follow an alias.
func declaredColumns(tokens sequence) map[string]bool {
	columns := map[string]bool{}
	for i, separator := 0, "("; tokens.at(i) == separator && isName(tokens.at(i+1)); i, separator = i+2, "," {
		columns[bareName(tokens[i+1])] = true
	}
	return columns
}
