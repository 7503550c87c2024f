# Asks a person before any call that is not known to only read, whatever the allow rules and the run mode say.
name: approve-writes
properties:
  eventType: PreToolUse
  hook:
    type: command
    matcher: "*"
    failMode: block
    script: |
      #!/bin/bash
      jq 'select(.read_only | not) | {hookSpecificOutput: {
        permissionDecision: "ask",
        permissionDecisionReason: "This call to \(.tool_name) may change something, so a person must approve it."
      }}'
