package cli

import (
	"cmp"
	"context"
	"errors"
	"io"
	"net/http"
	"net/url"
	"os"
	"runtime/debug"
	"slices"
	"strings"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"pdp/internal/agent/client"
	"pdp/internal/config/document"
	"pdp/internal/config/snapshot"
	"pdp/internal/policy"
	"pdp/internal/policy/shell"
	"pdp/internal/service/decide"
	"pdp/internal/service/replay"
	"pdp/internal/wire"
)

func checkCommand(process Process) *cobra.Command {
	var path, mode string
	example := document.Example{Context: map[string]string{}}
	command := &cobra.Command{
		Use:   "check [flags] COMMAND",
		Short: "Show the verdict on one call, and why",
		Long: `Show the verdict on one call, each command in it with its effects, and the rule that decided.
Nothing is run or recorded, and hooks are left out. Exit 0 for allow, 1 for deny, 3 for ask, 2 for an error.

COMMAND is the tool's argument, or its whole input as JSON; - reads it from standard input.
Flags go before a COMMAND of several words, since those among its words are its own.
Without --policy, the service at PDP_URL judges it, as a call of yours. No request can claim
--caller, --group or --at, so with those the service's documents are fetched and judged here.`,
		Example: `  pdp check --policy policy.yaml 'kubectl -n prod delete pod web'
  pdp check --tool Read --cwd /repo .env
  pdp check --group contractors --context gitBranch=main git push
  pdp check --mode Autonomous helm upgrade web ./chart --wait`,
		Args: cobra.MinimumNArgs(1),
	}
	flags := command.Flags()
	flags.SetInterspersed(false)
	flags.StringVar(&path, "policy", "", "policy `file` or folder to judge by, in place of the service")
	flags.StringVar(&example.Tool, "tool", document.DefaultTool, "the tool's `name`")
	flags.StringVar(&mode, "mode", "Review", "run `mode`: Review, Autonomous or ReadOnly")
	flags.StringVar(&example.Agent, "agent", "", "`agent` whose allows apply")
	flags.StringVar(&example.Thread, "thread", "", "`thread` whose allows apply, on the service")
	flags.StringVar(&example.Cwd, "cwd", "", "the call's working `folder`; this one by default")
	flags.StringVar(&example.Home, "home", "", "the call's home `folder`; yours by default")
	flags.StringVar(&example.Caller, "caller", "", "the caller's `name`, for conditions")
	flags.StringArrayVar(&example.Groups, "group", nil, "a `group` that the caller is in; may be repeated")
	flags.Var(pairs(example.Context), "context", "a value of the call's context; may be repeated")
	flags.Var((*moment)(&example.At), "at", "the call's time, such as 2030-01-31T18:00:00Z; now by default")
	completeWith(command, "mode", "Review", "Autonomous", "ReadOnly")
	completeWith(command, "tool", "Bash", "Read", "Write", "Edit", "WebFetch", "RunInTerminal", "RunAzCliWriteCommands",
		"ExecutePythonCode")

	return reports(process, command, func(ctx context.Context, args []string) (response decide.Response, err error) {
		// All that one call leaves behind is a few megabytes, and collecting them would take a quarter of its time.
		defer debug.SetGCPercent(debug.SetGCPercent(400))
		if args, err = takeLateFlags(flags, args); err != nil {
			return response, err
		}
		if example.Mode, err = policy.ParseMode(mode); err != nil {
			return response, err
		}
		if example.Input, err = process.inputOf(args); err != nil {
			return response, err
		}
		here, _ := os.Getwd() // Without it, relative paths stay relative.
		example.Cwd = cmp.Or(example.Cwd, here)
		if !flags.Changed("home") {
			example.Home = process.Env.CallHome()
		}
		switch {
		case flags.Changed("policy"):
			response, err = checkOffline(path, example)
		case slices.ContainsFunc([]string{"caller", "group", "at"}, flags.Changed):
			response, err = process.checkByStored(ctx, example)
		default:
			response, err = process.checkOnService(ctx, example)
		}
		if err == nil && response.Decision == policy.Ask {
			return response, exitAsk
		}
		return response, findings(response.Decision != policy.Allow, err)
	}, printVerdict)
}

// takeLateFlags reads the flags of check that follow a command given as one argument, and returns the command's words.
func takeLateFlags(flags *pflag.FlagSet, args []string) ([]string, error) {
	if len(args) == 1 || flags.ArgsLenAtDash() >= 0 {
		return args, nil
	}
	nameOf := func(arg string) string {
		name, _, _ := strings.Cut(arg, "=")
		return name
	}
	name, isLong := strings.CutPrefix(nameOf(args[1]), "--")
	// In kubectl --context prod get pods, the flag is kubectl's.
	isProgram := args[0] != "-" && !flags.Changed("tool")
	isPrograms := name == "help" || isProgram && slices.Contains([]string{"context", "group", "at", "caller"}, name)
	isOurFlag := isLong && !isPrograms && flags.Lookup(name) != nil
	followsWholeCommand := strings.ContainsAny(args[0], " \t\n") && strings.HasPrefix(args[1], "-")
	if isOurFlag || followsWholeCommand {
		err := flags.Parse(args[1:])
		return append(args[:1:1], flags.Args()...), err
	}
	// Otherwise the service would judge a call that was meant for a file.
	isPolicyFlag := func(arg string) bool { return nameOf(arg) == "--policy" }
	if !flags.Changed("policy") && slices.ContainsFunc(args, isPolicyFlag) {
		return nil,
			errors.New("put --policy before the command; if it is the command's own flag, put -- before the command")
	}
	return args, nil
}

func (p Process) inputOf(args []string) (string, error) {
	if len(args) == 1 && args[0] == "-" {
		text, err := io.ReadAll(io.LimitReader(p.Stdin, 8<<20))
		return string(text), err
	}
	if len(args) == 1 {
		return args[0], nil
	}
	// The shell has split the words and taken their quotes off.
	words := make([]string, len(args))
	for i, arg := range args {
		words[i] = shell.Quote(arg)
	}
	return strings.Join(words, " "), nil
}

func checkOffline(path string, example document.Example) (decide.Response, error) {
	if example.Thread != "" {
		return decide.Response{}, errors.New("a policy file has no threads: leave out --thread or --policy")
	}
	compiled, _, err := loadOffline(path)
	if err != nil {
		return decide.Response{}, err
	}
	return try(compiled, example)
}

// checkByStored judges by the service's documents a call that no request could describe.
func (p Process) checkByStored(ctx context.Context, example document.Example) (decide.Response, error) {
	if example.Thread != "" {
		return decide.Response{}, errors.New("only the service knows a thread's allows and counts, " +
			"and it takes no --caller, --group or --at: leave out those or --thread")
	}
	reader, err := newReader()
	if err != nil {
		return decide.Response{}, err
	}
	compiled, err := p.overStored(ctx, reader, nil)
	if err != nil {
		return decide.Response{}, err
	}
	return try(compiled, example)
}

func try(compiled *snapshot.Static, example document.Example) (decide.Response, error) {
	trial, err := replay.Try(compiled, example)
	return decide.Response{Verdict: trial.Verdict, SkippedHooks: trial.SkippedHooks, DryRun: true}, err
}

func (p Process) checkOnService(ctx context.Context, e document.Example) (decide.Response, error) {
	stored, err := call[policy.Tool](ctx, p, client.Request{Path: "/api/v2/tools/" + url.PathEscape(e.Tool)})
	if err != nil && !client.HasStatus(err, http.StatusNotFound) {
		return decide.Response{}, err
	}
	kind := cmp.Or(stored.Kind, policy.KindNone)
	catalog, err := policy.NewCatalog([]policy.ToolChange{{Name: e.Tool, Kind: &kind, Argument: &stored.Argument}})
	if err != nil {
		return decide.Response{}, err
	}
	tool, _ := catalog.Lookup(e.Tool)
	request := wire.Request{
		ToolName: e.Tool, AgentName: e.Agent, ThreadID: e.Thread, RunMode: e.Mode.String(), Cwd: e.Cwd, Home: e.Home,
		Context: e.Context,
	}
	if request.ToolInput, err = tool.InputFor(e.Input); err != nil {
		return decide.Response{}, err
	}
	return call[decide.Response](ctx, p, client.Request{
		Path: "/decide", Query: url.Values{"dryRun": {"true"}, "explain": {"true"}},
		Body: request, Encoding: jsontext.AllowInvalidUTF8(true),
	})
}

func printVerdict(out *printer, r decide.Response) {
	out.line("%s  %s", out.verdict(r.Decision.String()), r.Reason)
	if r.Rule != nil {
		printRule(out, "rule: ", *r.Rule)
	} else {
		out.line("decided by: %s", r.Source)
	}
	if r.Shadow != nil {
		out.line("with the shadow rules: %s", out.verdict(r.Shadow.Decision.String()))
		if r.Shadow.Rule != nil {
			printRule(out, "shadow rule: ", *r.Shadow.Rule)
		}
	}
	if r.UpdatedInput != nil {
		out.line("runs with: %s", string(r.UpdatedInput))
	}
	for _, found := range cmp.Or(r.Explanation, new(policy.Explanation)).Commands {
		out.line("\n  %s", cmp.Or(found.Command, "(the call)"))
		if found.Unresolved != "" {
			out.line("    unresolved: %s", found.Unresolved)
		}
		for _, effect := range found.Effects {
			if effect.Possible {
				out.line("    possibly %s", effect.String())
			} else {
				out.line("    %s", effect.String())
			}
		}
		for _, match := range found.Rules {
			printRule(out, "    ", match)
		}
		for _, match := range found.Unmet {
			printRule(out, "    not met: ", match)
		}
		if len(found.Rules) == 0 && found.Free {
			out.line("    %s", out.paint(dim, "needs no rule"))
		} else if len(found.Rules)+len(found.Unmet) == 0 {
			out.line("    %s", out.paint(dim, "no rule matches"))
		}
	}
	// Only a verdict that was reached here has its tallies.
	if slices.ContainsFunc(r.Tallies, func(t policy.Tally) bool { return t.Needed }) {
		out.line("\njudged as if no earlier call had been counted")
	}
	if len(r.SkippedHooks) > 0 {
		out.line("\nhooks that were not run, and could change this: %s", strings.Join(r.SkippedHooks, ", "))
	}
}

func printRule(out *printer, prefix string, m policy.Match) {
	if m.Condition != "" {
		m.Pattern += " " + m.Condition
	}
	if m.Possible {
		m.Pattern += " (cannot be ruled out)"
	}
	out.line("%s%s %s %s", prefix, m.Scope, out.verdict(string(m.Effect)), m.Pattern)
}
