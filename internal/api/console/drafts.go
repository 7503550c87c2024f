package console

import (
	"bytes"
	"crypto/sha256"
	"fmt"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"
	"go.yaml.in/yaml/v3"

	"pdp/internal/audit"
	"pdp/internal/config"
	"pdp/internal/policy"
	"pdp/internal/service/replay"
)

// A decision hands a rule to the editor by its own id and the draft's. So the address holds no text of the call,
// and no link can put a rule of its own into an admin's editor.

// A draftRow is one rule, with a link to the editor for each list that it could go into.
type draftRow struct {
	Rule  policy.Rule
	Agent string
	Links []draftLink
}

type draftLink struct {
	Effect  policy.Effect
	Address string
}

func draftID(d replay.Draft) string {
	return fmt.Sprintf("%s-%.6x", d.Effect, sha256.Sum256([]byte(d.Rule.Pattern+"\n"+d.Rule.When)))
}

func keyOf(d replay.Draft) config.Key {
	if d.Agent != "" {
		return config.Key{Kind: config.KindAgent, Name: d.Agent}
	}
	return config.Key{Kind: config.KindGlobal}
}

func (v *visit) draftRows(record *audit.Record) (rows []draftRow) {
	drafts, _ := v.Admin.RuleDrafts(v.Context(), v.caller, record) // A damaged policy must not hide the decision.
	for _, d := range drafts {
		if d.Effect != policy.EffectDeny {
			rows = append(rows, draftRow{Rule: d.Rule, Agent: d.Agent})
		}
		row, key := &rows[len(rows)-1], keyOf(d)
		editor := link("/policy", "scope", string(key.Kind), "name", key.Name,
			"id", record.ID.String(), "draft", draftID(d))
		row.Links = append(row.Links, draftLink{d.Effect, editor})
	}
	return rows
}

// addDraft adds the rule that the address names, if any, to the stored text of an editor.
func (v *visit) addDraft(e *editor, p *page) error {
	if v.field("draft") == "" {
		return nil
	}
	record, err := v.record(v.field("id"))
	if err != nil {
		return err
	}
	drafts, err := v.Admin.RuleDrafts(v.Context(), v.caller, &record)
	if err != nil {
		return err
	}
	at := slices.IndexFunc(drafts, func(d replay.Draft) bool {
		return draftID(d) == v.field("draft") && keyOf(d) == e.Key
	})
	if at < 0 {
		p.Warnings = append(p.Warnings, "That draft no longer fits the policy, so no rule was added.")
		return nil
	}
	d := drafts[at]
	if e.Text, err = withRule(e.Text, d.Effect, d.Rule); err == nil {
		p.Warnings = append(p.Warnings, fmt.Sprintf("A draft is added under %s, and is not saved yet: %s",
			d.Effect, strings.TrimSpace(d.Rule.Pattern+" "+d.Rule.DescribeCondition())))
	}
	return err
}

// withRule puts a rule at the top of a list, and leaves the rest of the text as it is if the list has a line for
// each rule. Otherwise the text is laid out anew, with its comments.
func withRule(text string, effect policy.Effect, rule policy.Rule) (string, error) {
	var tree, added yaml.Node
	written, err := json.Marshal(policy.Rules{rule})
	if err == nil {
		err = yaml.Unmarshal([]byte(text), &tree)
	}
	if err == nil {
		err = yaml.Unmarshal(written, &added)
	}
	if err != nil || len(tree.Content) == 0 {
		return text, err
	}
	top := tree.Content[0]
	if _, inner := member(top, "permissions"); inner != nil {
		top = inner
	}
	key, list := member(top, string(effect))
	item := added.Content[0].Content[0]
	for _, n := range append([]*yaml.Node{added.Content[0], item}, item.Content...) {
		n.Style = 0 // Without JSON's brackets and quotes.
	}
	if list != nil && list.Kind == yaml.SequenceNode && list.Style == 0 && list.Anchor == "" {
		lines := strings.Split(strings.TrimSuffix(layOut(added.Content[0]), "\n"), "\n")
		for i := range lines {
			lines[i] = strings.Repeat(" ", list.Column-1) + lines[i]
		}
		return strings.Join(slices.Insert(strings.Split(text, "\n"), key.Line, lines...), "\n"), nil
	}
	if list == nil {
		list = new(yaml.Node)
		top.Content = append(top.Content, &yaml.Node{Kind: yaml.ScalarNode, Value: string(effect)}, list)
	}
	if len(list.Content) == 0 {
		list.Kind, list.Tag, list.Value, list.Style = yaml.SequenceNode, "", "", 0
		// After the key, the comment of "deny: [] # why" would have no place.
		item.LineComment, list.LineComment = list.LineComment, ""
	}
	list.Content = slices.Insert(list.Content, 0, item)
	return layOut(&tree), nil
}

func layOut(tree *yaml.Node) string {
	var text bytes.Buffer
	encoder := yaml.NewEncoder(&text)
	encoder.SetIndent(2)
	_ = encoder.Encode(tree) // It has just been read as YAML, and the editor checks the result.
	return text.String()
}

func member(object *yaml.Node, name string) (key, value *yaml.Node) {
	for i := 0; i+1 < len(object.Content); i += 2 {
		if strings.EqualFold(object.Content[i].Value, name) {
			return object.Content[i], object.Content[i+1]
		}
	}
	return nil, nil
}
