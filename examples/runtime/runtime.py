"""The smallest agent runtime: it runs one shell command if pdp lets it.

PDP_URL=http://127.0.0.1:8080 PDP_TOKEN=... python3 runtime.py THREAD COMMAND
"""

import json
import os
import subprocess
import sys
import urllib.parse
import urllib.request
import uuid


def send(path, call=None):
    request = urllib.request.Request(
        os.environ["PDP_URL"] + path,
        data=json.dumps(call).encode() if call else None,
        headers={"Authorization": "Bearer " + os.environ["PDP_TOKEN"]},
    )
    with urllib.request.urlopen(request, timeout=60) as response:
        return json.load(response)


def allowed(verdict):
    if verdict["decision"] != "allow":
        raise PermissionError(verdict["reason"])
    return verdict


def run_tool(thread, command):
    """Returns what the model may see. Any exception means that it sees only that."""
    call = {"tool_name": "Bash", "tool_input": {"command": command}, "thread_id": thread, "tool_use_id": str(uuid.uuid4())}
    call.update(cwd=os.getcwd(), home=os.path.expanduser("~"))
    verdict = send("/decide", {**call, "request_approval": True})

    if verdict["decision"] == "ask":
        approval = f"/api/v1/approvals/{urllib.parse.quote(thread, safe='')}/{verdict['approval_id']}"
        while send(approval + "?wait=30s")["status"] == "pending":
            pass
        # Only this second verdict counts: it uses the approval up, and sees any deny added since.
        verdict = send("/decide", {**call, "approval_id": verdict["approval_id"]})

    call["tool_input"] = allowed(verdict).get("updated_input", call["tool_input"])
    done = subprocess.run(["bash", "-c", call["tool_input"]["command"]], capture_output=True, text=True, errors="replace")

    output = done.stdout + done.stderr
    after = send("/decide", {**call, "hook_event_name": "PostToolUse", "tool_result": output, "tool_succeeded": done.returncode == 0})
    if "substitute_result" in after:
        output = after["substitute_result"]  # A search, without the lines from protected files.
    else:
        allowed(after)
    return output + verdict.get("additional_context", "") + after.get("additional_context", "")


if __name__ == "__main__":
    try:
        print(run_tool(*sys.argv[1:]), end="")
    except Exception as error:
        print("stopped:", error)
        sys.exit(1)
