# Blocks every call that is not known to only read during a change freeze.
name: change-freeze
properties:
  eventType: PreToolUse
  hook:
    type: command
    matcher: "*"
    failMode: block
    script: |
      #!/usr/bin/env python3
      import json
      import sys
      from datetime import datetime, timezone

      START = datetime.fromisoformat("2030-12-20T17:00:00+00:00")
      END = datetime.fromisoformat("2031-01-06T08:00:00+00:00")

      if START <= datetime.now(timezone.utc) < END and not json.load(sys.stdin)["read_only"]:
          print(f"Changes are frozen until {END:%Y-%m-%d %H:%M %Z}. Write down what should change instead.", file=sys.stderr)
          sys.exit(2)
