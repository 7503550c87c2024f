package document

import (
	"cmp"
	"strings"

	"pdp/internal/policy"
	"pdp/internal/policy/azure"
)

// ApplySettings changes the settings that a parsed body names. Its error is a mistake.List.
func ApplySettings(root Value, settings *policy.Settings) error {
	fields := root.Object("profile", "guards", "accessLevel", "unresolved", "warnings")
	settings.Profile = cmp.Or(OneOf(fields["profile"], policy.ProfileSafe, policy.ProfileAzure), settings.Profile)
	unresolved := OneOf(fields["unresolved"], policy.UnresolvedDeny, policy.UnresolvedAsk)
	settings.Unresolved = cmp.Or(unresolved, settings.Unresolved)
	if v := fields["accessLevel"]; v.Given() {
		settings.AccessLevel = new(OneOf(v, policy.AccessLow, policy.AccessReader, policy.AccessHigh,
			policy.AccessPrivileged))
	} else if v.is(null) {
		settings.AccessLevel = nil
	}

	names := []string{"azDelete", "azKeyVault", "subscriptionId", "locks", "self"}
	switches := []*bool{
		&settings.Guards.AzDelete, &settings.Guards.AzKeyVault, &settings.Guards.SubscriptionID, &settings.Guards.Locks,
		&settings.Guards.Self,
	}
	guards := fields["guards"].Object(names...)
	for i, name := range names {
		if guards[name].Given() {
			*switches[i] = guards[name].Bool()
		}
	}
	return root.Err()
}

// ReadLocks reads the output of `az lock list`, bare or as {"value": [...]}.
// Its error is a mistake.List.
func ReadLocks(body []byte) ([]azure.Lock, error) {
	root := Parse(body)
	holder := root
	if root.is(object) {
		holder = root.Object("value")["value"].Required()
	}
	var locks []azure.Lock
	for _, item := range holder.List() {
		fields := item.Required().OpenObject("id", "name", "level", "properties")
		level := fields["level"]
		if !level.Given() && fields["properties"].Given() {
			// Azure's REST API nests the level.
			level = fields["properties"].OpenObject("level")["level"]
		}
		locks = append(locks, azure.Lock{ID: fields["id"].Text(), Name: fields["name"].Text(), Level: level.Text()})
	}
	_, err := azure.CompileLocks(locks)
	holder.Adopt(err)
	return locks, root.Err()
}

// ApplyTool sets the fields of a tool that a parsed body names. Its error is a mistake.List.
func ApplyTool(root Value, change *policy.ToolChange) error {
	fields := root.Object("enabled", "readOnly", "requiresApproval", "kind", "argument", "lockedParameters",
		"effects", "digest", "name", "nature", "builtIn", "warnings")
	if v := fields["name"]; v.Given() && !strings.EqualFold(v.Text(), change.Name) {
		v.Mistake("is not %q, the tool that the path names", change.Name)
	}
	change.Enabled = cmp.Or(optional(fields["enabled"], Value.Bool), change.Enabled)
	change.RequiresApproval = cmp.Or(optional(fields["requiresApproval"], Value.Bool), change.RequiresApproval)
	if v := fields["kind"]; v.Given() {
		change.Kind = new(OneOf(v, policy.KindShell, policy.KindText, policy.KindSQL, policy.KindPath, policy.KindURL,
			policy.KindNone))
	}
	change.Argument = cmp.Or(optional(fields["argument"], Value.Name), change.Argument)
	if v := fields["lockedParameters"]; v.Given() || v.is(null) {
		change.LockedParameters = v.RawObject()
	}
	if v := fields["effects"]; v.Given() || v.is(null) {
		change.Effects = nil
		for _, member := range v.members() {
			if change.Effects == nil {
				change.Effects = map[string]string{}
			}
			change.Effects[member.node.key] = member.Required().Text()
		}
	}
	if v := fields["digest"]; v.Given() || v.is(null) {
		if change.Digest = optional(v, Value.Text); change.Digest != nil && *change.Digest == "" {
			change.Digest = nil
		}
	}
	applyReadOnly(fields["readOnly"], fields["nature"], change)

	_, err := policy.NewCatalog([]policy.ToolChange{*change})
	root.Adopt(err)
	return root.Err()
}

// applyReadOnly lets a reply be sent back as it is. A reply shows Bash with "nature": "either" and
// "readOnly": false, and the second alone would mark it as a tool that always writes.
func applyReadOnly(readOnly, nature Value, change *policy.ToolChange) {
	shown := OneOf(nature, policy.Either, policy.Reads, policy.Writes)
	if !readOnly.Given() {
		if shown != "" {
			nature.Mistake("follows from readOnly: set that instead")
		}
		return
	}
	change.ReadOnly = new(readOnly.Bool())
	if shown == policy.Either && !*change.ReadOnly {
		change.ReadOnly = nil
	}
}
