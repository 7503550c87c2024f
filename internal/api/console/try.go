package console

import (
	"cmp"
	"strings"

	"pdp/internal/config"
	"pdp/internal/config/document"
	"pdp/internal/config/snapshot"
	"pdp/internal/policy"
	"pdp/internal/service/replay"
	"pdp/internal/text/mistake"
)

// A tryBox is a call that someone makes up, and its verdict.
type tryBox struct {
	Example document.Example
	// Groups and Context are those of the example, as they were typed.
	Groups, Context string
	// OnStored chooses the stored policy over the editor's text.
	OnStored bool
	// Asked is set if there is a call to try.
	Asked bool
	// Tools are offered as names, but any other will do.
	Tools    []policy.Tool
	Trial    *replay.Trial
	Commands []command
}

// readTryBox reads the call, which comes from the agent or the thread that a document governs.
func (v *visit) readTryBox(key config.Key) (b tryBox, err error) {
	b.Example = document.Example{
		Tool: cmp.Or(v.field("tool"), document.DefaultTool), Input: v.text("command"), Cwd: v.field("cwd"),
	}
	b.Groups, b.Context, b.OnStored = v.field("groups"), v.field("context"), v.field("on") == "stored"
	b.Asked = b.Example.Input != "" || v.PostFormValue("action") == "try"
	switch key.Kind.Spec().Governs {
	case config.OneAgent:
		b.Example.Agent = key.Name
	case config.OneThread:
		b.Example.Thread = key.Name
	default:
	}
	if catalog, err := v.Admin.Catalog(v.Context(), v.caller); err == nil {
		b.Tools = catalog.Tools()
	}
	if b.Example.Mode, err = policy.ParseMode(cmp.Or(v.field("mode"), "Review")); err != nil {
		return b, mistake.List{{Place: "mode", Message: err.Error()}}
	}
	return b, nil
}

// try judges the call by the stored documents, or by the editor's text if that could be read.
func (v *visit) try(b *tryBox, e *editor) (err error) {
	var documents *snapshot.Static
	switch {
	case !b.Asked:
	case b.OnStored:
		documents, err = v.Admin.StoredPolicy(v.Context(), v.caller, e.Key)
	case e.Draft != nil:
		documents = e.Draft.Compiled
	}
	if documents == nil || err != nil {
		return err
	}
	if err := b.readConditions(); err != nil {
		return err
	}
	trial, err := replay.Try(documents, b.Example)
	if err == nil {
		b.Trial, b.Commands = &trial, commandsOf(trial.Verdict)
	}
	return err
}

// readConditions gives the example its groups and context, each typed with commas between.
func (b *tryBox) readConditions() error {
	b.Example.Context = map[string]string{}
	for group := range strings.SplitSeq(b.Groups, ",") {
		if group = strings.TrimSpace(group); group != "" {
			b.Example.Groups = append(b.Example.Groups, group)
		}
	}
	for pair := range strings.SplitSeq(b.Context, ",") {
		if key, value, found := strings.Cut(pair, "="); found {
			b.Example.Context[strings.TrimSpace(key)] = strings.TrimSpace(value)
		} else if strings.TrimSpace(pair) != "" {
			return mistake.List{{Place: "context", Message: "must be KEY=VALUE, such as kubeContext=prod"}}
		}
	}
	return nil
}
