# The built-in catalog: the tools of Azure SRE Agent, Claude Code, Codex, Gemini CLI, Copilot CLI and Cursor.
# Each entry describes all the tools that it names. The keys are those of toolGroup in builtin_tools.go.

# Shells
- names: [RunInTerminal, RunShellCommand, ExecuteShellCommand, Terminal, Bash, Shell, run_shell_command, execute_bash,
    shell_command, local_shell, run_terminal_cmd]
  kind: shell
  arguments: [command]
  nature: either
- {names: [exec_command], kind: shell, arguments: [cmd, command], nature: either}
- {names: [Monitor], kind: shell, arguments: [command], nature: either, socket: ws.url}
- {names: [PowerShell], kind: shell, arguments: [command], nature: either, dialect: powershell}
- {names: [RunAzCliReadCommands], kind: shell, arguments: [command], nature: reads, program: az}
- {names: [RunAzCliWriteCommands], kind: shell, arguments: [command], nature: writes, program: az}
- {names: [RunKubectlReadCommand], kind: shell, arguments: [command], nature: reads, program: kubectl}
- {names: [RunKubectlWriteCommand], kind: shell, arguments: [command], nature: writes, program: kubectl}

# These type into a program that is running, which may or may not be a shell.
- names: [write_bash, write_powershell, write_stdin, WriteShellStdin]
  kind: none
  nature: either
  commandFields: [input, chars]

# SQL and code
- {names: [RunPsqlReadCommand, ValidatePsqlCommand], kind: sql, arguments: [command], nature: reads, dialect: postgres}
- {names: [ExecutePythonCode, GeneratePdfReport], kind: text, arguments: [code], nature: either}

# Files. Runtimes disagree on the field that holds a path, and Azure does not publish its names,
# so every one that is present is judged. The two lists differ in which field the catalog shows.
- names: [ReadFile, Read]
  kind: path
  nature: reads
  general: true
  arguments: &file [file_path, filePath, path, dir_path, dirPath, directory, absolute_path, file, notebook_path,
    target_file, target_notebook, target_directory, target_directories, paths, replacements.filePath,
    replacements.file_path]
- names: [view]
  kind: path
  nature: reads
  general: true
  arguments: &path [path, file_path, filePath, dir_path, dirPath, directory, absolute_path, file, notebook_path,
    target_file, target_notebook, target_directory, target_directories, paths, replacements.filePath,
    replacements.file_path]
- {names: [read_file], kind: path, arguments: *file, nature: reads, decodes: true, general: true}
- {names: [NotebookRead], kind: path, arguments: *file, nature: reads}
- {names: [view_image], kind: path, arguments: *path, nature: reads}
- {names: [read_many_files], kind: path, arguments: [include, paths], nature: reads, dialect: globs, decodes: true}

- {names: [ListDir, FileSearch, LS], kind: path, arguments: *path, nature: reads, does: lists}
- {names: [list_directory], kind: path, arguments: *path, nature: reads, does: lists, decodes: true}
- {names: [Glob], kind: path, arguments: *path, nature: reads, does: lists, dialect: search, decodes: true}
- {names: [ReadLints], kind: path, arguments: *path, nature: reads, dialect: search}
- {names: [GrepSearch], kind: path, arguments: *path, nature: reads, does: searches}
- names: [Grep, rg, grep_files, SemanticSearch]
  kind: path
  arguments: *path
  nature: reads
  does: searches
  dialect: search
- names: [grep_search, search_file_content]
  kind: path
  arguments: *path
  nature: reads
  does: searches
  dialect: search
  decodes: true
# Copilot CLI's tool of this name can also rename a symbol.
- {names: [LSP], kind: path, arguments: *file, nature: either, dialect: search}

- {names: [CreateFile, Write], kind: path, arguments: *file, nature: writes, general: true}
- {names: [write_file], kind: path, arguments: *file, nature: writes, decodes: true, general: true}
- {names: [create], kind: path, arguments: *path, nature: writes, general: true}
- {names: [CreateDirectory], kind: path, arguments: *path, nature: writes}
- names: [ReplaceStringInFile, MultiReplaceStringInFile, Edit, MultiEdit]
  kind: path
  arguments: *file
  nature: writes
  does: edits
  general: true
- names: [replace]
  kind: path
  arguments: *file
  nature: writes
  does: edits
  general: true
  dialect: suffix
  decodes: true
- {names: [str_replace_editor, StrReplace], kind: path, arguments: *path, nature: writes, does: edits, general: true}
- {names: [NotebookEdit], kind: path, arguments: *file, nature: writes, does: edits}
- {names: [EditNotebook], kind: path, arguments: *path, nature: writes, does: edits}
- {names: [Delete], kind: path, arguments: *file, nature: writes, does: deletes, general: true}
- {names: [apply_patch], kind: path, arguments: [command, input, patch], nature: writes, dialect: patch, general: true}

# The web
- {names: [FetchWebpage, WebFetch], kind: url, arguments: [url], nature: either, general: true}
- {names: [web_fetch], kind: url, arguments: [url, prompt], nature: either, dialect: prose, general: true}

# Documentation
- names: [GetAzCliHelp, read_skill_file, get_internal_docs, fetch_copilot_cli_documentation]
  kind: none
  nature: reads

# These only keep the agent's own notes, or talk to its user.
- names: [TodoWrite, TodoRead, write_todos, update_todo, update_plan, AskUserQuestion, ask_user, EnterPlanMode,
    ExitPlanMode, TaskCreate, TaskGet, TaskList, TaskUpdate, ReportFindings, enter_plan_mode, exit_plan_mode,
    update_topic, complete_task, tracker_create_task, tracker_update_task, tracker_get_task, tracker_list_tasks,
    tracker_add_dependency, tracker_visualize, report_intent, task_complete, request_user_input, get_goal,
    get_context_remaining, AskQuestion, CreatePlan]
  kind: none
  nature: reads

# These list what the agent has, or wait for, read or stop what it has started itself.
- names: [ToolSearch, tool_search, ListMcpResourcesTool, list_mcp_resources, list_mcp_resource_templates, CronList,
    ReadNotifications, TaskOutput, TaskStop, BashOutput, KillShell, list_background_processes, read_background_output,
    list_agents, read_agent, wait_agent, read_bash, list_bash, stop_bash, read_powershell, list_powershell,
    stop_powershell]
  kind: none
  nature: reads

- {names: [SaveFileToBlob], kind: none, nature: writes}
