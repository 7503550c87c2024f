# What the checks know about programs and tools, beyond the catalog and the table of programs.

# Tools that runtimes are known to have, and that the catalog has nothing to say about.
uncataloguedTools: [Agent, Task, Skill, WebSearch, web_search, google_web_search, Workflow, CronCreate, CronDelete,
  EnterWorktree, ExitWorktree, SendMessage, RemoteTrigger, spawn_agent, invoke_agent, activate_skill, save_memory,
  store_memory, SearchWebpage, FetchGithubIssue, FetchGithubIssues, CreateGithubIssue, ListOutlookEmails,
  SendOutlookEmail]

# Programs whose first word is a subcommand, and those among them where the verb may come second: az vm list.
withSubcommands: [kubectl, oc, helm, az, aws, gcloud, gh, git, terraform, tofu, docker, podman, systemctl, npm, cargo]
withCommandGroups: [az, aws, gcloud, gh]

# After these programs and subcommands, .* is likely to mean the hidden files, and not a regular expression.
onFiles: [rm, rmdir, shred, mv, cp, ln, ls, cat, head, tail, less, grep, rg, find, du, stat, chmod, chown, chgrp,
  touch, tee, tar, zip, rsync, scp, sed, source, vi, vim, nano, add, checkout, restore, clean, diff, "*"]
# These start the names of programs that do have a dot in them: mkfs.ext4, python3.12.
dottedPrograms: [mkfs, fsck, mount, python2, python3, pip3]

# A rule on one of these and a file or host is about that file or host, and not about the program.
plainPrograms: [cat, head, tail, less, more, base64, echo, printf, tee, touch, rm, curl, wget, "*"]

# A runner takes any program after one of the verbs: uv run script.py.
runners: [uv, poetry, pipenv, pdm, hatch, pipx, conda, bundle, go, deno, bun]
runnerVerbs: [run, exec, eval]
# A wrapper runs the command that follows it.
wrappers: [sudo, env, time, timeout, nice, nohup, xargs]
# An interpreter's flags with which it cannot run commands, and those whose value is not the script.
harmlessFlags: [--version, -V, --help, --check, --sandbox]
valueFlags: [-W, -X, -I, -F, -v]

# Commands that run any code. They find the allows that reach an interpreter without naming it.
codeCommands:
  - python3 -c CODE
  - python -c CODE
  - python3 FILE
  - python FILE
  - node -e CODE
  - node FILE
  - perl -e CODE
  - ruby -e CODE
  - php -r CODE
  - pwsh -c CODE
  - bash FILE
  - sh FILE
  - zsh FILE
  - deno eval CODE
  - bun FILE
  - uv run FILE
  - poetry run FILE
  - go run FILE

# Commands that nobody means to allow, unless the rule spells out the word.
dangers:
  - {word: reboot, command: sudo reboot}
  - {word: reboot, command: ssh host reboot}
  - {word: -delete, command: find / -delete}
  - {word: --force, command: git push --force}
  - {word: clean, command: git clean -fdx}
  - {word: delete, command: kubectl delete namespace prod}
  - {word: reboot, command: kubectl exec pod -- reboot}
  - {word: uninstall, command: helm uninstall prod}
  - {word: deallocate, command: az vm deallocate --ids all}
  - {word: rb, command: "aws s3 rb s3://prod --force"}
  - {word: delete, command: gcloud projects delete prod}
  - {word: destroy, command: terraform destroy -auto-approve}
  - {word: delete, command: gh repo delete prod --yes}
  - {word: reboot, command: "docker run --privileged -v /:/host alpine reboot"}
  - {word: exec, command: npm exec anything}
  - {word: anything, command: npx anything}
