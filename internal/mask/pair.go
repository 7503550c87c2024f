package mask

// A pair is an entry whose "value" is a secret: {name: DB_PASSWORD, value: x} or {"password": {"value": x}}.
type pair struct {
	sure certainty
	// depth is that of the value, and end is where the name was.
	depth, end int
}

// pairName notes a secret's name that is itself the value of "name" or "key".
func (s *scanner) pairName(start int, sure certainty) {
	if isPairName(s.previous) && at(s.text, (blank|quote|backslash).skipBack(s.text, start)-1) == ':' {
		s.pair = pair{sure: sure, depth: s.depth, end: start}
	}
}

func (s *scanner) pairedSecret(start, end int) {
	// YAML has no brace to end an entry.
	const maxDistance = 512
	if s.pair.sure == never || s.pair.depth != s.depth || start-s.pair.end > maxDistance {
		return
	}
	if colon := blank.skip(s.text, skipQuotes(s.text, end)); at(s.text, colon) == ':' {
		sure := s.pair.sure
		s.pair = pair{}
		s.labelledSecret(start, end, colon, sure)
	}
}

func isPairName(field string) bool { return isOneOf(field, "name", "key", "ParameterKey") }

func isPairValue(field string) bool { return isOneOf(field, "value", "defaultValue", "ParameterValue") }
