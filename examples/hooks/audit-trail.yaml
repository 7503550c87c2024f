# Adds a line to the conversation for each tool call that has run, so that a reader of the thread can follow it.
name: audit-trail
properties:
  eventType: PostToolUse
  hook:
    type: command
    matcher: "*"
    timeout: 10
    failMode: block
    script: |
      #!/bin/bash
      # Programs only: their arguments may hold secrets.
      jq --arg time "$(date -u +%FT%TZ)" '{hookSpecificOutput: {additionalContext: (
        "[audit] \($time) \(.agent_name // "the agent") used \(.tool_name)"
        + if .commands == [] then "" else ": " + ([.commands[][0]] | join(", ")) end
      )}}'
