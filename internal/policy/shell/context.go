package shell

import (
	"path"
	"slices"
	"strings"
)

// This file works out where a command acts: on which cluster, account or branch. A call says where it starts, and
// kubectl --context prod, or an earlier kubectl config use-context, changes that.

// A contextRule is the table's entry for one key. docs/programs.md explains it.
type contextRule struct {
	Key       string   `yaml:"key"`
	Follows   string   `yaml:"follows"`
	OfProject bool     `yaml:"ofProject"`
	Programs  []string `yaml:"programs"`
	Flags     []string `yaml:"flags"`
	Variables []string `yaml:"variables"`
	// VariablesWin is set if every one of the programs reads the variables, so that the given value is then gone.
	VariablesWin bool            `yaml:"variablesWin"`
	UnknownWith  []string        `yaml:"unknownWith"`
	SetBy        []contextSetter `yaml:"setBy"`
	ChangedBy    []string        `yaml:"changedBy"`
	Files        []string        `yaml:"files"`
}

// A contextSetter is a command that gives a key the value of one of its flags, or else of its next operand.
type contextSetter struct {
	Command         string   `yaml:"command"`
	Flags           []string `yaml:"flags"`
	Unless          []string `yaml:"unless"`
	OperandIsUnsure bool     `yaml:"operandIsUnsure"`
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
	case !word.Known() || word.Text == "-" || strings.ContainsAny(word.Text, "{\n") || word.Text == "":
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
	}
	if rule.Follows != "" && !byFlag && !t.ContextOf(s, c, rule.Follows).isGiven() {
		value.Unknown = "the script changes " + rule.Follows
	}
	earlier, _ := mayRunBefore(s, c)
	for _, other := range earlier {
		if rule.isUpsetBy(other, byFlag) {
			value.Unknown = "`" + other.String() + "` may change it"
		}
	}
	return value
}

// hiddenFrom says what in the command itself, or around it, makes the value unknown.
func (rule *contextRule) hiddenFrom(c *Command) string {
	for wrapper := c.Wrapper; wrapper != nil; wrapper = wrapper.Wrapper {
		clearsVariables := wrapper.TakesAssignments() && wrapper.hasFlag("--unset", "--ignore-environment")
		if wrapper.Role() == Elsewhere || clearsVariables && rule.Variables != nil {
			return "it runs under `" + wrapper.Name + "`"
		}
	}
	if at := slices.IndexFunc(c.Assignments, rule.hides); at >= 0 {
		return c.Assignments[at].Name + " is set"
	}
	if c.Unresolved != nil || c.ProgramUnknown() {
		return "the command is not known"
	}
	if rule.OfProject && !c.staysInProject() {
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

func (rule *contextRule) hides(a Assignment) bool { return slices.Contains(rule.UnknownWith, a.Name) }

// staysInProject reports whether the command surely runs in the call's folder or an ordinary one below it.
// A hidden folder, or one named for worktrees, may well hold another checkout.
func (c *Command) staysInProject() bool {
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
		return folder.words[0].Known() && (name == "." ||
			!isRooted(name) && !containsAny("/"+name, "/.", "worktree", ":", `\`))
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
	value := ContextValue{KeepsGiven: true}
	earlier, inOrder := mayRunBefore(s, c)
	for _, other := range earlier {
		word, sure, found := rule.valueSetBy(other)
		if !found || other.Origin() == c.Origin() {
			continue
		}
		if sure && inOrder && other.Certainty <= Implied && c.follows(other.Origin()) {
			value = ContextValue{}
		}
		value.add(word)
	}
	for _, a := range c.Assignments {
		if slices.Contains(rule.Variables, a.Name) {
			if rule.VariablesWin {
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

// lastingAssignments returns those that stand alone or in a declaration, and so hold for later commands.
func (c *Command) lastingAssignments() (all []Assignment) {
	if !c.HasProgram() {
		return c.Assignments
	}
	if isOneOf(c.Name, "export", "declare", "typeset", "readonly", "local") {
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
		case c.hasFlag(setter.Unless...) || !sure && len(values)+len(operands) > 0:
			return unknownWord(c.String(), One), false, true
		case len(values) > 0:
			return values[len(values)-1], sure, true
		case len(operands) > 0 && (!setter.OperandIsUnsure || len(operands) == 1 && !c.hasFlag("--")):
			return operands[0], sure && !setter.OperandIsUnsure, true
		}
	}
	return word, false, false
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
	if slices.ContainsFunc(other.lastingAssignments(), rule.hides) {
		return true
	}
	if byFlag {
		return false
	}
	namesFile := func(word Word) bool { return containsAny(word.Text, rule.Files...) }
	return other.Certainty <= Implied &&
		(other.ProgramUnknown() || other.Unresolved != nil && !other.Unresolved.Remote) ||
		!other.Reads && slices.ContainsFunc(rule.ChangedBy, func(phrase string) bool {
			_, fits := other.after(phrase)
			return fits
		}) ||
		other.Name == "unset" && slices.ContainsFunc(other.Operands(), func(name Word) bool {
			return slices.Contains(rule.Variables, name.Text) || slices.Contains(rule.UnknownWith, name.Text)
		}) ||
		!other.Reads && !slices.Contains(rule.Programs, other.Name) &&
			slices.ContainsFunc(other.Operands(), namesFile) ||
		slices.ContainsFunc(other.Redirections, func(r Redirection) bool { return r.Writes() && namesFile(r.Target) })
}
