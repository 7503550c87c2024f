package shell

import (
	"cmp"
	"path"
	"regexp"
	"slices"
	"strings"
)

// This file works out where a command acts: on which cluster, account or branch. A call says where it starts, and
// kubectl --context prod, or an earlier kubectl config use-context, changes that.

// A contextRule is the table's entry for one key. docs/programs.md explains it.
type contextRule struct {
	Key       string   `json:"key"`
	Follows   string   `json:"follows"`
	OfProject bool     `json:"ofProject"`
	Programs  []string `json:"programs"`
	Flags     []string `json:"flags"`
	Variables []string `json:"variables"`
	// VariablesWin is set if every one of the programs reads the variables, so that the given value is then gone.
	VariablesWin bool            `json:"variablesWin"`
	UnknownWith  []string        `json:"unknownWith"`
	Words        []contextWord   `json:"words"`
	SetBy        []contextSetter `json:"setBy"`
	ChangedBy    []string        `json:"changedBy"`
	RedefinedBy  []string        `json:"redefinedBy"`
	NestedBy     []string        `json:"nestedBy"`
	Files        []string        `json:"files"`
}

// A contextSetter is a command that gives a key the value of one of its flags, or else of its next operand.
type contextSetter struct {
	Command         string   `json:"command"`
	Flags           []string `json:"flags"`
	Unless          []string `json:"unless"`
	OperandIsUnsure bool     `json:"operandIsUnsure"`
	PromptsIfBare   bool     `json:"promptsIfBare"`
}

// A contextWord is an argument that may give a command its value: the match's group, or with none an unknown one.
type contextWord struct {
	Command string         `json:"command"`
	Match   *regexp.Regexp `json:"match"`
}

// A ContextValue is what one key of the context may be for a command.
type ContextValue struct {
	// Texts are the values that the script may have given it. With KeepsGiven it may also be as the call says.
	Texts      []string
	KeepsGiven bool
	// LacksFlag is set if a flag could give the value and none does. Only a flag beats every setting of the machine.
	LacksFlag bool
	// Unknown says what makes it unknown, if anything does.
	Unknown string
}

func (v ContextValue) isGiven() bool { return v.KeepsGiven && v.Texts == nil && v.Unknown == "" }

func (v *ContextValue) add(word Word) {
	switch {
	case !word.Known() || word.Text == "-" || strings.ContainsAny(word.Text, "{=\n") || word.Text == "" ||
		word.Text[0] == '@':
		v.Unknown = "`" + Shorten(word.Shown()) + "` is not known"
	case !slices.Contains(v.Texts, word.Text):
		v.Texts = append(v.Texts, word.Text)
	}
}

// ContextKeys returns the keys that a script can change.
func (t *Table) ContextKeys() (keys []string) {
	for _, rule := range t.context {
		keys = append(keys, rule.Key)
	}
	return keys
}

// ContextOf returns the value of one of those keys for a command. It looks at every command of the script.
func (t *Table) ContextOf(s *Script, c *Command, key string) ContextValue {
	rule := &t.context[slices.IndexFunc(t.context, func(rule contextRule) bool { return rule.Key == key })]
	if why := rule.hiddenFrom(c); why != "" {
		return ContextValue{Unknown: why}
	}
	var value ContextValue
	if slices.Contains(rule.Programs, c.Name) {
		for _, word := range c.Values(rule.Flags...) {
			value.add(word)
		}
	}
	byFlag := value.Texts != nil || value.Unknown != ""
	if !byFlag {
		value = rule.afterEarlier(s, c)
		value.LacksFlag = rule.Flags != nil
	} else if rule.flagMayBeValue(c) {
		flagged := value
		value = rule.afterEarlier(s, c)
		value.Texts, value.Unknown = append(value.Texts, flagged.Texts...), cmp.Or(flagged.Unknown, value.Unknown)
	}
	if rule.Follows != "" && !byFlag && !t.ContextOf(s, c, rule.Follows).isGiven() {
		value.Unknown = "the script changes " + rule.Follows
	}
	rule.addWords(&value, c)
	earlier, _ := mayRunBefore(s, c)
	for _, other := range earlier {
		if rule.isUpsetBy(other, byFlag) || other.hasPhrase(rule.NestedBy) && !c.staysWithin(isTop) {
			value.Unknown = "`" + other.String() + "` may change it"
		}
	}
	return value
}

// addWords adds what arguments such as the db/pod:file of kubectl cp may make the value.
func (rule *contextRule) addWords(value *ContextValue, c *Command) {
	for _, word := range rule.Words {
		if _, fits := c.after(word.Command); !fits {
			continue
		}
		for _, arg := range c.Args {
			switch groups := word.Match.FindStringSubmatch(arg.Text); {
			case len(groups) > 1 && !strings.Contains(groups[1], hole):
				value.add(Literal(groups[1]))
			case groups != nil:
				value.Unknown = "`" + Shorten(arg.Shown()) + "` may give it"
			}
		}
	}
}

// flagMayBeValue reports whether the flag may be no flag, but the value of an unlisted one in front of it.
func (rule *contextRule) flagMayBeValue(c *Command) bool {
	for i, use := range c.Flags {
		if i == 0 || !slices.ContainsFunc(rule.Flags, use.Is) {
			continue
		}
		before := c.Flags[i-1]
		if before.listed == nil && before.At == use.At-1 && !strings.Contains(c.Args[before.At].Text, "=") {
			return true
		}
	}
	return false
}

// hiddenFrom says what in the command itself, or around it, makes the value unknown.
func (rule *contextRule) hiddenFrom(c *Command) string {
	for wrapper := c.Wrapper; wrapper != nil; wrapper = wrapper.Wrapper {
		clearsVariables := wrapper.TakesAssignments() && wrapper.hasFlag("--unset", "--ignore-environment") ||
			wrapper.Name == "exec" && wrapper.hasFlag("-c")
		if wrapper.Role() == Elsewhere || clearsVariables && rule.Variables != nil {
			return "it runs under `" + wrapper.Name + "`"
		}
	}
	for _, a := range c.environment() {
		if rule.hides(a) {
			return a.Name + " is set"
		}
	}
	if c.Unresolved != nil || c.ProgramUnknown() {
		return "the command is not known"
	}
	if rule.OfProject && !c.staysWithin(isInProject) {
		return "it may run outside the project"
	}
	if !slices.Contains(rule.Programs, c.Name) {
		return ""
	}
	for _, use := range c.Flags {
		if slices.ContainsFunc(rule.UnknownWith, use.Is) || strings.Contains(use.Name, hole) {
			return "it has " + Shorten(use.Spelled)
		}
	}
	mayBeFlag := func(arg Arg) bool { return arg.AsFlag.Has(Computed | Environment) }
	if at := slices.IndexFunc(c.Args, mayBeFlag); at >= 0 && rule.Flags != nil {
		return "`" + Shorten(c.Args[at].Shown()) + "` may be a flag"
	}
	return ""
}

func (rule *contextRule) hides(a Assignment) bool {
	return slices.Contains(rule.UnknownWith, a.Name) || a.appends && slices.Contains(rule.Variables, a.Name)
}

func (rule *contextRule) dependsOn(variable string) bool {
	return slices.Contains(rule.Variables, variable) || slices.Contains(rule.UnknownWith, variable)
}

func isTop(folder string) bool { return folder == "." }

// isInProject is false for a hidden folder, or one named for worktrees, which may well hold another checkout.
func isInProject(folder string) bool {
	return isTop(folder) || !isRooted(folder) && !containsAny("/"+folder, "/.", "worktree", ":", `\`)
}

// staysWithin reports whether each folder that the command may run in fits. One below the call's is given from there.
func (c *Command) staysWithin(fits func(folder string) bool) bool {
	folders := c.foldersOrFirst()
	for _, use := range c.Flags {
		if use.changesFolder() && len(use.Values) > 0 {
			folders = (&Command{folders: folders}).foldersAt(use.Values[0])
		}
	}
	return all(folders, func(folder value) bool {
		name := path.Clean(joinPath(c.Place.Start, folder.words[0].Text))
		if cwd := path.Clean(c.Place.Cwd); path.IsAbs(cwd) && strings.HasPrefix(name+"/", cwd+"/") {
			name = path.Clean("./" + name[len(cwd):])
		}
		return folder.words[0].Known() && fits(name)
	})
}

// mayRunBefore returns the earlier commands and those in the same pipeline. If the order is not sure, as in a loop
// or with a job in the background, it returns them all.
func mayRunBefore(s *Script, c *Command) (_ []*Command, inOrder bool) {
	followsJob := func(other *Command) bool { return other.Operator == Background }
	if c.Times != 1 || c.Stage != nil && c.Stage.Outer != nil || slices.ContainsFunc(s.Commands, followsJob) {
		return s.Commands, false
	}
	end := c.Index
	for end < len(s.Commands) && c.sharesPipeline(s.Commands[end]) {
		end++
	}
	return s.Commands[:end], true
}

func (c *Command) sharesPipeline(other *Command) bool {
	for stage := other.Stage; stage != nil && c.Stage != nil; stage = stage.Outer {
		if stage.Pipeline == c.Stage.Pipeline {
			return true
		}
	}
	return false
}

// afterEarlier returns the values that the command's variables and earlier commands may have left.
func (rule *contextRule) afterEarlier(s *Script, c *Command) ContextValue {
	value, setInside := ContextValue{KeepsGiven: true}, false
	earlier, inOrder := mayRunBefore(s, c)
	for _, other := range earlier {
		word, sure, found := rule.valueSetBy(other)
		if !found || other.Origin() == c.Origin() {
			continue
		}
		// In A=a bash -c 'A=b; aws', the assignment in front does not have the last word.
		setInside = setInside || other.Wrapper != nil || other.inherited != nil
		// A folder below may be another checkout, so a switch there is sure only for commands in the same one.
		sure = sure && (!rule.OfProject || other.staysWithin(func(there string) bool {
			return isTop(there) || c.staysWithin(func(here string) bool { return here == there })
		}))
		if sure && inOrder && other.Certainty <= Implied && c.follows(other.Origin()) {
			value = ContextValue{}
		}
		value.add(word)
	}
	for _, a := range c.environment() {
		if slices.Contains(rule.Variables, a.Name) {
			if rule.VariablesWin && !setInside && a.Value.Known() {
				value = ContextValue{}
			}
			value.add(a.Value)
		}
	}
	return value
}

// follows reports whether the command runs only after another has succeeded.
func (c *Command) follows(other *Command) bool {
	for c = c.Origin(); c.Wrapper != nil && c.Wrapper != other.Wrapper; {
		c = c.Wrapper.Origin()
	}
	isExport := other.Name == "export"
	for ; c != nil && c != other; c = c.Previous {
		if c.Operator != And && (c.Operator != Then || !isExport) && (c.Operator != Pipe || c.Previous == other) {
			return false
		}
	}
	return c != nil && other.Stage == nil && other.Operator != Or && (other.Operator != And || !isExport)
}

func (c *Command) declares() bool {
	return isOneOf(c.Name, "export", "declare", "typeset", "readonly", "local")
}

// lastingAssignments returns those that stand alone or in a declaration, and so hold for later commands.
func (c *Command) lastingAssignments() (all []Assignment) {
	if !c.HasProgram() {
		return c.Assignments
	}
	if c.declares() {
		for _, operand := range c.Operands() {
			if name, value, found := operand.cutAssignment(); found {
				all = append(all, Assignment{Name: name, Value: value})
			}
		}
	}
	return all
}

// valueSetBy returns the value that a command gives the key, and whether it surely does so if it succeeds.
func (rule *contextRule) valueSetBy(c *Command) (word Word, sure, found bool) {
	for _, a := range slices.Backward(c.lastingAssignments()) {
		if slices.Contains(rule.Variables, a.Name) {
			return a.Value, c.Name == "export" && len(c.Flags) == 0 && rule.VariablesWin, true
		}
	}
	for _, setter := range rule.SetBy {
		operands, fits := c.after(setter.Command)
		if !fits {
			continue
		}
		values := c.Values(setter.Flags...)
		sure = !c.callsBody && c.Bare != "" && rule.hiddenFrom(c) == "" && c.AllFlagsListed() && !c.hasFlag("--help")
		switch {
		case c.hasFlag(setter.Unless...) || !sure && len(values)+len(operands) > 0,
			setter.PromptsIfBare && len(operands)+len(c.Flags) == 0:
			return unknownWord(c.String(), One), false, true
		case len(values) > 0:
			return values[len(values)-1], sure, true
		case len(operands) > 0 && (!setter.OperandIsUnsure || len(operands) == 1 && !c.namesFiles()):
			return operands[0], sure && !setter.OperandIsUnsure, true
		}
	}
	return word, false, false
}

// namesFiles reports whether anything follows a "--".
func (c *Command) namesFiles() bool { return c.hasFlag("--") && c.Args[len(c.Args)-1].Text != "--" }

func (c *Command) hasPhrase(phrases []string) bool {
	return !c.Reads && slices.ContainsFunc(phrases, func(phrase string) bool {
		_, fits := c.after(phrase)
		return fits
	})
}

// after returns the operands that follow a phrase such as "git branch --move", if the command has that phrase.
// In it, a star stands for any operand.
func (c *Command) after(phrase string) (operands []Word, fits bool) {
	program, rest, _ := strings.Cut(phrase, " ")
	if c.Name != program {
		return nil, false
	}
	operands = c.Operands()
	for word := range strings.FieldsSeq(rest) {
		switch {
		case word[0] == '-' && c.hasFlag(word):
		case word[0] != '-' && len(operands) > 0 && (word == "*" || operands[0].Text == word || !operands[0].Known()):
			operands = operands[1:]
		default:
			return nil, false
		}
	}
	return operands, true
}

// isUpsetBy reports whether another command may leave the key with a value that is not known.
// If a flag gives the value, only what changes the meaning of names counts.
func (rule *contextRule) isUpsetBy(other *Command, byFlag bool) bool {
	if slices.ContainsFunc(other.lastingAssignments(), rule.hides) || other.hasPhrase(rule.RedefinedBy) {
		return true
	}
	if byFlag {
		return false
	}
	namesFile := func(word Word) bool { return containsAny(word.Shown(), rule.Files...) }
	mayWrite := !other.Reads && !slices.Contains(rule.Programs, other.Name) || isOneOf(other.Name, "cd", "pushd")
	isUnseen := other.ProgramUnknown() || other.Unresolved != nil && !other.Unresolved.Remote
	return other.Certainty <= Implied && isUnseen || other.hasPhrase(rule.ChangedBy) ||
		rule.variablesAreLostBy(other) || mayWrite && slices.ContainsFunc(other.Operands(), namesFile) ||
		slices.ContainsFunc(other.Redirections, func(r Redirection) bool { return r.Writes() && namesFile(r.Target) })
}

// variablesAreLostBy reports whether a command may unset one of the key's variables, or set it under no plain name,
// as export $(cat .env) and declare -n do.
func (rule *contextRule) variablesAreLostBy(c *Command) bool {
	if c.Name != "unset" && !c.declares() {
		return false
	}
	return slices.ContainsFunc(c.Operands(), func(operand Word) bool {
		name, value, _ := strings.Cut(operand.Text, "=")
		return strings.Contains(name, hole) && rule.Variables != nil ||
			(c.Name == "unset" || c.hasFlag("-n")) && (rule.dependsOn(name) || rule.dependsOn(value))
	})
}
