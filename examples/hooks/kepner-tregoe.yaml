# Keeps the agent working on a P1 or P2 incident until its answer has the four Kepner-Tregoe sections.
name: kepner-tregoe
properties:
  eventType: Stop
  hook:
    type: command
    failMode: block
    script: |
      #!/usr/bin/env python3
      import json
      import re
      import sys

      SECTIONS = ["Situation Appraisal", "Problem Analysis", "Decision Analysis", "Potential Problem Analysis"]

      event = json.load(sys.stdin)
      answer = event.get("final_output") or ""
      with open(event["execution_summary"], encoding="utf-8") as transcript:
          severe = re.search(r"\bP[12]\b", answer + "\n" + transcript.read())

      # A heading starts its line, so "Potential Problem Analysis" does not count as "Problem Analysis".
      missing = [name for name in SECTIONS if not re.search(rf"^[^A-Za-z\n]*{name}", answer, re.IGNORECASE | re.MULTILINE)]
      if severe and missing:
          reason = f"This is a {severe.group()} incident. Add these sections, each under its own heading: {', '.join(missing)}."
          print(json.dumps({"decision": "block", "reason": reason}))
