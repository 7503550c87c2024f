# Sends the agent from ls to the ListDir tool. An ls that is part of a larger script is left alone.
name: ls-to-listdir
properties:
  eventType: PreToolUse
  hook:
    type: command
    matcher: RunInTerminal|RunShellCommand|Bash
    failMode: block
    script: |
      #!/usr/bin/env python3
      import json
      import sys

      commands = json.load(sys.stdin)["commands"]
      if len(commands) == 1 and commands[0][0] == "ls":
          paths = [word for word in commands[0][1:] if not word.startswith("-")] or ["."]
          print(json.dumps({"decision": "block", "reason": f"Use the ListDir tool on {', '.join(paths)} instead of ls."}))
