- name: any database tool
  tool: mcp__db__query
  tools: [{name: mcp__db__query, kind: sql, argument: command, readOnly: true}]
  policy: {allow: ["mcp__db__query(INSERT INTO log *)"], deny: ["mcp__db__query(DROP TABLE *)"]}
  want:
    allow: ["SELECT 1", "SELECT `a` FROM b; INSERT INTO log VALUES (1)"]
    ask: ["SELECT 1; DELETE FROM a", "INSERT INTO log VALUES (1) DELETE FROM a", "SELECT 1 /*! INTO OUTFILE 'a' */"]
    deny/policy: ["SELECT 1 DROP TABLE a", "SELECT 1--1; DROP TABLE a"]
    deny/unresolved: ["/*!DROP*/ TABLE a", '{"sql": "SELECT 1"}']

- name: a PostgreSQL tool that is stored as text keeps its check
  tool: RunPsqlReadCommand
  mode: ReadOnly
  tools: [{name: RunPsqlReadCommand, kind: text, argument: command}]
  want:
    allow: ["SELECT a.name FROM accounts a"]
    deny/mode: ["DELETE FROM a", "SELECT (pid).pg_terminate_backend FROM pg_stat_activity"]

- name: Monitor is a shell
  tool: Monitor
  policy: {allow: ["Bash(tail -f *)"], deny: ["bash(touch *)"]}
  want:
    allow: [tail -f a.log]
    ask: ['{"ws": {"url": "wss://events.example"}}']
    deny/policy: [touch a, '{"command": "touch a", "ws": {"url": "wss://events.example"}}']
    deny/guard: [az group delete -n a]

- name: a tool that the catalog lacks may be a shell
  tool: mcp__box__run
  mode: Autonomous
  policy:
    confirm: ["bash(git push *)"]
    deny: ["bash(rm *)", {pattern: "bash(helm *)", except: ["bash(helm list *)"]}, "*(kubectl get *)"]
  want:
    allow:
      - helm list
      - ls && kubectl get pods
      - view
      - it's time to confirm
      - "SELECT count(*)\nFROM a WHERE b IN (1, 2)"
      - SELECT * FROM a
      - '{"command": {"rm": 1}}'
      - '{"note": "rm a"}'
      - '{"command": "echo -n", "args": ["a; rm a", "it''s"]}'
    ask/policy: [git push]
    deny/policy:
      - ls; sudo rm a
      - helm uninstall a
      - '{"command": ["bash", "-c", "rm a"]}'
      - '{"command": "sudo", "args": ["rm", "a"]}'
      - '{"command": "ls", "cmd": "rm a"}'
      - '{"command": "sh -c", "args": ["rm a"]}'
      - '{"command": ["sudo", "-n"], "args": ["rm", "a"]}'
      - '{"command": "sudo", "args": "rm a"}'
      - '{"command": ["timeout", 5, "rm", "a"]}'
      - '{"command": ["ls; rm a"]}'
      - '{"command": "ls", "cmd": ["sh", "-c", "rm a"]}'
    deny/unresolved: ['$TOOL a']
    deny: ["r''m a\n\""]
    deny/guard: [az group delete -n a]

- name: shell allows do not reach such a tool
  tool: mcp__box__run
  tools: [{name: mcp__box__run, enabled: true}]
  policy: {allow: [bash, "bash(ls *)"], deny: ["bash(rm *)"]}
  want: {ask: [ls, echo a], deny: [rm a]}

- name: a deny on all shells needs a known program
  tool: mcp__box__run
  mode: Autonomous
  policy: {deny: [bash]}
  want: {allow: [undo_edit], deny: [git status]}

- name: kind none says that a command is not a shell's
  tool: mcp__box__run
  mode: Autonomous
  tools: [{name: mcp__box__run, kind: none}]
  policy: {deny: ["bash(rm *)"]}
  want: {allow: [rm a]}

- name: the azure profile does not guess at shells
  tool: mcp__box__run
  settings: {profile: azure}
  policy: {deny: ["bash(rm *)"]}
  want: {allow: [rm a]}

- name: text typed into a running program
  tool: write_bash
  policy: {allow: [bash], deny: ["bash(rm *)"]}
  want: {ask: ['{"input": "y"}'], deny: ['{"input": "rm a\n"}']}

- name: bookkeeping needs no approval
  tool: report_intent
  mode: ReadOnly
  want: {allow: ['{"intent": "a"}']}

- name: an MCP server's name stands for its tools
  tool: mcp__notes__erase
  policy:
    allow: [mcp__notes]
    confirm: [{pattern: "mcp__*", except: [mcp__notes]}]
    deny: ["MCP__Notes(id=1)", mcp__note, mcp__notes__era]
  want: {allow/policy: ['{"id": 2}'], deny/policy: ['{"id": 1}']}
