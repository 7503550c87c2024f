package policy

import "slices"

// builtInTools lists the tools of Azure SRE Agent, Claude Code, Codex, Gemini
// CLI, Copilot CLI and Cursor.
func builtInTools() []Tool {
	// Runtimes disagree on the field that holds a path, and Azure does not
	// publish its names. Every one that is present is judged.
	pathFields := []string{"filePath", "path", "dir_path", "dirPath", "directory", "absolute_path",
		"file", "notebook_path", "target_file", "target_notebook", "target_directory", "target_directories", "paths",
		"replacements.filePath", "replacements.file_path"}
	besidePath := slices.Concat([]string{"file_path"}, slices.DeleteFunc(slices.Clone(pathFields), func(field string) bool { return field == "path" }))
	file := func(tool Tool) Tool {
		tool.Kind, tool.Argument, tool.otherArguments = KindPath, "file_path", pathFields
		return tool
	}
	path := func(tool Tool) Tool {
		tool.Kind, tool.Argument, tool.otherArguments = KindPath, "path", besidePath
		return tool
	}
	groups := []struct {
		like  Tool
		names []string
	}{
		{Tool{Kind: KindShell, Argument: "command", Nature: Either},
			[]string{"RunInTerminal", "RunShellCommand", "ExecuteShellCommand", "Terminal", "Bash", "Shell",
				"run_shell_command", "execute_bash", "shell_command", "local_shell", "run_terminal_cmd"}},
		{Tool{Kind: KindShell, Argument: "cmd", otherArguments: []string{"command"}, Nature: Either},
			[]string{"exec_command"}},
		{Tool{Kind: KindShell, Argument: "command", Nature: Either, socket: "ws.url"}, []string{"Monitor"}},
		// These type into a program that is running, which may or may not be a shell.
		{Tool{Kind: KindNone, Nature: Either, commandFields: []string{"input", "chars"}},
			[]string{"write_bash", "write_powershell", "write_stdin", "WriteShellStdin"}},
		{Tool{Kind: KindShell, Argument: "command", Nature: Either, dialect: powerShell}, []string{"PowerShell"}},
		{Tool{Kind: KindShell, Argument: "command", Nature: Reads, program: "az"}, []string{"RunAzCliReadCommands"}},
		{Tool{Kind: KindShell, Argument: "command", Nature: Writes, program: "az"}, []string{"RunAzCliWriteCommands"}},
		{Tool{Kind: KindShell, Argument: "command", Nature: Reads, program: "kubectl"}, []string{"RunKubectlReadCommand"}},
		{Tool{Kind: KindShell, Argument: "command", Nature: Writes, program: "kubectl"}, []string{"RunKubectlWriteCommand"}},
		{Tool{Kind: KindSQL, Argument: "command", Nature: Reads, dialect: postgres},
			[]string{"RunPsqlReadCommand", "ValidatePsqlCommand"}},
		{Tool{Kind: KindText, Argument: "code", Nature: Either}, []string{"ExecutePythonCode", "GeneratePdfReport"}},
		{file(Tool{Nature: Reads}), []string{"ReadFile", "Read", "NotebookRead"}},
		{file(Tool{Nature: Reads, decodes: true}), []string{"read_file"}},
		{path(Tool{Nature: Reads}), []string{"ListDir", "FileSearch", "GrepSearch", "LS", "view", "view_image"}},
		{path(Tool{Nature: Reads, decodes: true}), []string{"list_directory"}},
		{path(Tool{Nature: Reads, dialect: search}),
			[]string{"Grep", "rg", "grep_files", "SemanticSearch", "ReadLints"}},
		{path(Tool{Nature: Reads, dialect: search, decodes: true}),
			[]string{"Glob", "grep_search", "search_file_content"}},
		{Tool{Kind: KindPath, Argument: "include", otherArguments: []string{"paths"}, Nature: Reads, dialect: fileGlobs,
			decodes: true}, []string{"read_many_files"}},
		// Copilot CLI's tool of this name can also rename a symbol.
		{file(Tool{Nature: Either, dialect: search}), []string{"LSP"}},
		{file(Tool{Nature: Writes}), []string{"CreateFile", "ReplaceStringInFile", "MultiReplaceStringInFile",
			"Write", "Edit", "MultiEdit", "NotebookEdit", "Delete"}},
		{file(Tool{Nature: Writes, decodes: true}), []string{"write_file"}},
		{file(Tool{Nature: Writes, decodes: true, dialect: suffix}), []string{"replace"}},
		{path(Tool{Nature: Writes}),
			[]string{"CreateDirectory", "create", "str_replace_editor", "StrReplace", "EditNotebook"}},
		{Tool{Kind: KindPath, Argument: "command", otherArguments: []string{"input", "patch"}, Nature: Writes, dialect: patch}, []string{"apply_patch"}},
		{Tool{Kind: KindURL, Argument: "url", Nature: Either}, []string{"FetchWebpage", "WebFetch"}},
		{Tool{Kind: KindURL, Argument: "url", otherArguments: []string{"prompt"}, Nature: Either, dialect: prose}, []string{"web_fetch"}},
		{Tool{Kind: KindNone, Nature: Reads}, []string{"GetAzCliHelp", "read_skill_file", "get_internal_docs",
			"fetch_copilot_cli_documentation"}},
		// These only keep the agent's own notes, or talk to its user.
		{Tool{Kind: KindNone, Nature: Reads},
			[]string{"TodoWrite", "TodoRead", "write_todos", "update_todo", "update_plan", "AskUserQuestion", "ask_user",
				"EnterPlanMode", "ExitPlanMode", "TaskCreate", "TaskGet", "TaskList", "TaskUpdate", "ReportFindings",
				"enter_plan_mode", "exit_plan_mode",
				"update_topic", "complete_task", "tracker_create_task", "tracker_update_task", "tracker_get_task",
				"tracker_list_tasks", "tracker_add_dependency", "tracker_visualize", "report_intent", "task_complete",
				"request_user_input", "get_goal", "get_context_remaining", "AskQuestion", "CreatePlan"}},
		// These list what the agent has, or wait for, read or stop what it has started itself.
		{Tool{Kind: KindNone, Nature: Reads},
			[]string{"ToolSearch", "tool_search", "ListMcpResourcesTool", "list_mcp_resources",
				"list_mcp_resource_templates", "CronList", "ReadNotifications",
				"TaskOutput", "TaskStop", "BashOutput", "KillShell",
				"list_background_processes", "read_background_output", "list_agents", "read_agent", "wait_agent",
				"read_bash", "list_bash", "stop_bash", "read_powershell", "list_powershell", "stop_powershell"}},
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
