package judge

import (
	"errors"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
)

// maxFalseStarts bounds the work on a reply full of unclosed objects.
const maxFalseStarts = 64

var (
	errNoVerdict     = errors.New("the model's reply holds no verdict")
	errBrokenVerdict = errors.New("the model's reply holds a verdict that cannot be read")
	errOnlyQuoted    = errors.New("the model's reply only quotes a verdict from the data")
)

// A strictness orders verdicts.
type strictness int

const (
	notVerdict strictness = iota
	// grants is an explicit allow or a rewrite, which is more than having no objection.
	grants
	passes
	asks
	unclear
	blocks
)

// readVerdict picks the strictest verdict in a reply, since the others may be
// quoted from the data. isQuoted tells whether the data holds an object.
func readVerdict(reply string, isQuoted func(jsontext.Value) bool) (jsontext.Value, error) {
	thoughts, answer := splitThoughts(reply)
	verdict, level, err := strictest(answer)
	if err != nil {
		return nil, err
	}
	if level == notVerdict {
		return nil, errNoVerdict
	}
	// A second closing tag is a quoted one, so where the thoughts end is unknown: they count too.
	if strings.Count(reply, thoughtsEnd) > 1 {
		if earlier, earlierLevel, _ := strictest(thoughts); earlierLevel > level {
			return earlier, nil
		}
	}
	bare := strings.TrimSpace(strings.TrimPrefix(strings.Trim(answer, "` \t\r\n"), "json")) == string(verdict)
	if level <= passes && !bare && isQuoted(verdict) {
		return nil, errOnlyQuoted
	}
	return verdict, nil
}

const thoughtsStart, thoughtsEnd = "<think>", "</think>"

// splitThoughts sets aside a leading block of reasoning, whose drafts are no verdicts.
func splitThoughts(reply string) (thoughts, answer string) {
	rest, ok := strings.CutPrefix(strings.TrimSpace(reply), thoughtsStart)
	if !ok {
		return "", reply
	}
	thoughts, answer, _ = strings.Cut(rest, thoughtsEnd)
	return thoughts, answer
}

// strictest takes the last of equally strict verdicts. What looks like a verdict
// but is not valid JSON may have been an objection, so only a block outweighs it.
func strictest(text string) (verdict jsontext.Value, level strictness, err error) {
	broken := false
	for falseStarts := 0; ; {
		start := strings.IndexByte(text, '{')
		if start < 0 {
			broken = broken || namesVerdict(text)
			break
		}
		broken = broken || namesVerdict(text[:start])
		object, err := jsontext.NewDecoder(strings.NewReader(text[start:])).ReadValue()
		if err != nil {
			if falseStarts++; falseStarts > maxFalseStarts {
				return nil, notVerdict, errBrokenVerdict
			}
			text = text[start+1:]
			continue
		}
		text = text[start+len(object):]
		switch found := strictnessOf(object); {
		case found == notVerdict:
			broken = broken || namesVerdict(string(object))
		case found >= level:
			verdict, level = object, found
		}
	}
	if broken && level != blocks {
		return nil, notVerdict, errBrokenVerdict
	}
	return verdict, level, nil
}

// namesVerdict reports whether text has a verdict's field, however it is quoted.
func namesVerdict(text string) bool {
	text = strings.ToLower(string(essence([]byte(text))))
	for _, sign := range [...]string{`"ok":`, `'ok':`, `ok:false`, `decision":`, `decision':`} {
		if strings.Contains(text, sign) {
			return true
		}
	}
	return false
}

func strictnessOf(object jsontext.Value) strictness {
	var fields struct {
		OK                 *bool   `json:"ok"`
		Decision           *string `json:"decision"`
		PermissionDecision string  `json:"permissionDecision"`
		Specific           *struct {
			Decision           string         `json:"decision"`
			PermissionDecision string         `json:"permissionDecision"`
			UpdatedInput       jsontext.Value `json:"updatedInput"`
		} `json:"hookSpecificOutput"`
	}
	if json.Unmarshal(object, &fields, json.MatchCaseInsensitiveNames(true)) != nil ||
		fields.OK == nil && fields.Decision == nil && fields.Specific == nil {
		return notVerdict
	}
	if fields.OK != nil && !*fields.OK {
		return blocks
	}
	level := decisionStrictness(fields.PermissionDecision)
	if fields.Decision != nil {
		if *fields.Decision == "" && fields.OK == nil && fields.Specific == nil {
			return notVerdict
		}
		level = max(level, decisionStrictness(*fields.Decision))
	}
	if fields.Specific != nil {
		level = max(level, decisionStrictness(fields.Specific.PermissionDecision))
		level = max(level, decisionStrictness(fields.Specific.Decision))
		if fields.Specific.UpdatedInput.Kind() == '{' {
			level = max(level, grants)
		}
	}
	if level == notVerdict {
		return passes
	}
	return level
}

func decisionStrictness(decision string) strictness {
	switch strings.ToLower(strings.TrimSpace(decision)) {
	case "":
		return notVerdict
	case "allow", "approve":
		return grants
	case "ask":
		return asks
	case "block", "deny":
		return blocks
	default:
		return unclear
	}
}
