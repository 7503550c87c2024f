package policy

import "slices"

// builtInTools lists the tools of Azure SRE Agent, Claude Code, Codex, Gemini
// CLI, Copilot CLI and Cursor.
func builtInTools() []Tool {
	// Runtimes disagree on the field that holds a path, and Azure does not
	// publish its names. Every one that is present is judged.
	pathFields := []string{"filePath", "path", "dir_path", "dirPath", "directory", "absolute_path",
		"notebook_path", "target_file", "paths", "replacements.filePath", "replacements.file_path"}
	besidePath := slices.Concat([]string{"file_path"}, slices.DeleteFunc(slices.Clone(pathFields), func(field string) bool { return field == "path" }))
	groups := []struct {
		like  Tool
		names []string
	}{
		{Tool{Kind: KindShell, Argument: "command", Nature: Either},
			[]string{"RunInTerminal", "RunShellCommand", "ExecuteShellCommand", "Terminal", "Bash", "Shell", "run_shell_command", "execute_bash"}},
		{Tool{Kind: KindShell, Argument: "command", Nature: Either, dialect: powerShell}, []string{"PowerShell"}},
		{Tool{Kind: KindShell, Argument: "command", Nature: Reads, program: "az"}, []string{"RunAzCliReadCommands"}},
		{Tool{Kind: KindShell, Argument: "command", Nature: Writes, program: "az"}, []string{"RunAzCliWriteCommands"}},
		{Tool{Kind: KindShell, Argument: "command", Nature: Reads, program: "kubectl"}, []string{"RunKubectlReadCommand"}},
		{Tool{Kind: KindShell, Argument: "command", Nature: Writes, program: "kubectl"}, []string{"RunKubectlWriteCommand"}},
		{Tool{Kind: KindText, Argument: "command", Nature: Reads, dialect: sql}, []string{"RunPsqlReadCommand", "ValidatePsqlCommand"}},
		{Tool{Kind: KindText, Argument: "code", Nature: Either}, []string{"ExecutePythonCode", "GeneratePdfReport"}},
		{Tool{Kind: KindPath, Argument: "file_path", otherArguments: pathFields, Nature: Reads},
			[]string{"ReadFile", "Read", "read_file"}},
		{Tool{Kind: KindPath, Argument: "path", otherArguments: besidePath, Nature: Reads},
			[]string{"ListDir", "FileSearch", "GrepSearch", "LS", "view", "list_directory"}},
		{Tool{Kind: KindPath, Argument: "path", otherArguments: besidePath, Nature: Reads, dialect: search},
			[]string{"Glob", "Grep", "grep_search", "search_file_content"}},
		{Tool{Kind: KindPath, Argument: "file_path", otherArguments: pathFields, Nature: Writes},
			[]string{"CreateFile", "ReplaceStringInFile", "MultiReplaceStringInFile", "Write", "Edit", "MultiEdit", "NotebookEdit", "Delete", "write_file", "replace"}},
		{Tool{Kind: KindPath, Argument: "path", otherArguments: besidePath, Nature: Writes},
			[]string{"CreateDirectory", "create"}},
		{Tool{Kind: KindPath, Argument: "command", otherArguments: []string{"input", "patch"}, Nature: Writes, dialect: patch}, []string{"apply_patch"}},
		{Tool{Kind: KindURL, Argument: "url", Nature: Either}, []string{"FetchWebpage", "WebFetch"}},
		{Tool{Kind: KindURL, Argument: "url", otherArguments: []string{"prompt"}, Nature: Either, dialect: prose}, []string{"web_fetch"}},
		{Tool{Kind: KindNone, Nature: Reads}, []string{"GetAzCliHelp", "read_skill_file"}},
		// These only keep the agent's own notes, or talk to its user.
		{Tool{Kind: KindNone, Nature: Reads},
			[]string{"TodoWrite", "write_todos", "update_todo", "update_plan", "AskUserQuestion", "ask_user", "EnterPlanMode", "ExitPlanMode"}},
		{Tool{Kind: KindNone, Nature: Writes}, []string{"SaveFileToBlob"}},
	}
	var tools []Tool
	for _, group := range groups {
		for _, name := range group.names {
			tool := group.like
			tool.Name, tool.Enabled, tool.BuiltIn = name, true, true
			tools = append(tools, tool)
		}
	}
	return tools
}
