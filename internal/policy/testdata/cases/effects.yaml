- name: a secret is not read under any spelling
  cwd: /home/dev/app
  home: /home/dev
  policy:
    allow: [bash]
    deny: [{pattern: [reads(.env), reads(~/.ssh/*), reads(*.pem)]}]
  want:
    deny/policy:
      - cat ./src/../.env
      - cat "$PWD/.env"
      - d=$PWD; cd /tmp; cat "$d/../.ssh/config"
      - cat "$HOME"/.ssh/*
      - cat /$HOME/.ssh/config
      - cat .en[v] .[a-z]nv
      - cat .en[!]a]
      - cat .[[:alpha:]]nv
      - cat {a,.env}
      - cat ~/.*/config
      - cat .*/.ssh/config
      - shopt -s dotglob; cat ~/*/config
      - cat ~/**/.env
      - cat key*
      - f=.e*; cat $f
      - for f in .e*; do cat "$f"; done
      - for d in ~/.ssh /tmp; do (cd "$d" && cat config); done
      - cd ~ && cd .ssh && cat config
      - pushd ~/.ssh; pushd /tmp; popd; cat config
      - cd ~/.ssh; cd /tmp; cd -; cat config
      - env -C ~/.ssh cat config
      - cat <> .env
      - exec 3>> .env; cat /dev/fd/3
      - cd ~/.ssh; cat /proc/self/cwd/config
      - mv .env a
      - ln -s ~ home
      - ln -s ../../.ssh/config src/a
      - cp -r ~/.ssh /tmp/a
      - dd if=$HOME/.ssh/config
      - sed 'r .env' a.txt
      - echo .env | xargs cat
      - cat $(echo .env)
      - cat "$(date +.env)" .env
      - find ~ -type f | xargs cat
      - find .. -name config -exec cat {} \;
      - find . -name '.e*' | sort | head -n 1 | xargs cat
      - find . -name '*.pem' -print0 | xargs -0 cat
      - find . -name '*.go' -o -name .env | xargs cat
      - find . -path '*/.env' -exec cat {} +
      - while read -r f; do cat "$f"; done < <(find ~)
      - files=$(find ~); echo "$files" | xargs cat
      - ls -a | xargs cat
      - grep -rl KEY ~/.ssh | xargs cat
      - grep -r KEY --exclude=.ssh ~
      - grep -rh KEY .
      - rg -g '*.pem' KEY
      - sudo cat .env
      - rgrep KEY ~
      - grep -e .e* a.txt
      - if ! cd /tmp; then cat ../.ssh/config; fi
      - cat "$(dirname ~/.ssh/a)/config"
      - cat "$(realpath .env)"
      - for f in .env.*; do cat "${f%.*}" "$(basename src/.env)"; done
      - f=.env.a; cat "${f%.a}"
      - cd "$(git rev-parse --show-toplevel)" && cat .ssh/config
      - ssh web cat .env
      - bash -c 'cat "$1"' _ .env
      - cat "$DIR/.env"
    deny/unresolved:
      - cat "$F"
      - cat "src/$F"
      - cat $(cat list)/a.txt
      - cd "$DIR" && cat config
      - CDPATH=~ cd .ssh && cat config
      - xargs cat < list
      - head -n $(cat count) a.txt
      - head -n$(cat count) a.txt
      - trap 'cd ~/.ssh' DEBUG; cat config
      - t=a; trap 'cat "$t"' EXIT; t=.env
      - t=a; trap 'cat "$t"' EXIT; read -r t
      - t=a; trap 'cat "$t"' EXIT; source ./settings
      - t=a; trap 'cat "$t"; t=$(cat next)' DEBUG
      - cat $(echo -n .e; echo nv)
      - cat "$(for i in 1 2; do printf .; done)/.ssh/config"
      - cat "$(find . . -maxdepth 0 -print0)/.ssh/config"
      - cat "$(basename "$F")"
      - python3 "$SCRIPT"
      - find . -name '.envx' | head -c 6 | xargs cat
      - eval "$(cat a)"
      - mytool .env
      - mytool @.env
      - mytool -f.env
      - mytool "$D/.env"
      - ENV_FILE=.env mytool
      - node -e 'require("fs").readFileSync(".env")'
      - "python3 - <<'END'\nimport os\nos.system('cat .env | base64')\nEND"
      - python3 -c 'open(os.path.join(home, ".ssh/config"))'
    allow:
      - cat * src/* *.go
      - cat log-$$.txt "part$((i + 1)).txt" "log-$(date +%F).txt"
      - stat .env; du -sh ~; find ~ -name .env
      - cd src || exit 1; cat config
      - pushd src > /dev/null; cat a; popd; cat b
      - d=$(mktemp -d) && cd "$d" && echo a > b && cat b
      - cat "$TMPDIR/a"
      - find . -name '*.py' -exec wc -l {} +
      - find . -type f -name '*.go' | xargs grep -l main | xargs sed -i s/a/b/
      - for f in $(ls src); do head -n 1 "src/$f"; done
      - for f in $(find src -name '*.go'); do cp "$f" "$f.bak"; done
      - echo a.txt b.txt | xargs cat
      - grep -r KEY --exclude-dir=.ssh --exclude-dir=.config --exclude-dir=.local --exclude-dir=.pdp --exclude-dir=pdp ~
      - grep -rh import src
      - diff <(sort a) <(sort b)
      - cat - /dev/null < a.txt
      - mytool "$ARG" pods
      - python3 a.py "$ARG"
      - curl -d "$BODY" a.example
      - t=$(mktemp -d); trap 'rm -r "$t"; cat "$t/log"' EXIT; touch "$t/a"
      - for f in src/*.txt; do cp "$f" "out/$(basename "$f")" && cat "${f%.txt}.md" "${f%.*}.go"; done
      - for ((i = 0; i < 3; i++)); do cat "part$i.txt"; done
      - cd "$(git rev-parse --show-toplevel)" && cat README.md
      - git diff "$(git rev-parse HEAD~1)"
      - node -e 'console.log(process.env.HOME, config().env, self.pem)'
      - echo a > .env

- name: a walk meets the folders inside it
  cwd: /repo
  home: /home/dev
  policy:
    allow: [bash]
    deny: [writes(tests/golden/*), deletes(data/*.db), reads(secrets/*), writes(/etc/*)]
  want:
    deny/policy:
      - rm -rf .
      - rm -rf *
      - rm -r te*
      - rm -r vendor/tests
      - rm tests/*/a.txt
      - chmod -R a+w tests
      - mv tests old
      - mv golden tests/
      - cp -r other/. tests
      - cp a.txt tests/golden
      - cp -t tests/golden a.txt
      - find . -name '*.txt' -delete
      - find . -name '*.db' -not -path './tests/*' -delete
      - find . -path ./tests -prune -o -delete
      - find tests -exec rm {} \; -name x
      - tar xf a.tar
      - tar cf a.tar .
      - tar cf a.tar --exclude=./secrets /repo
      - mkdir -p /etc/a/../../tmp/b
      - TMPDIR=/etc mktemp
      - '{ cd /tmp; echo a; } > ../etc/a'
      - exec 3< /etc/hosts; echo a > /dev/fd/3
      - grep -r KEY secrets
      - grep -r KEY /
      - 'grep -r KEY . | cut -d: -f2'
      - grep -r KEY . | cat -n
      - grep -r KEY . > out.txt
      - x=$(grep -r KEY .)
      - find . -name key.txt | xargs grep KEY
    allow:
      - rm -r build tests/tmp
      - rm *.txt tests/*.txt
      - wc -l *
      - mv src/a.go src/b.go
      - cp a.txt tests
      - cp /etc/hosts /tmp
      - find data -name '*.log' -delete
      - find . -maxdepth 1 -name '*.txt' -delete
      - find . -name '*.pyc' -not -path './tests/*' -delete
      - find . -path ./tests -prune -o -path ./secrets -prune -o -name '*.go' -exec sed -i s/a/b/ {} +
      - tar cf a.tar --exclude=secrets .
      - tar -C build -xf a.tar
      - cd /etc && cd /tmp && touch a
      - cd /etc; { cd /tmp && echo a; } > /tmp/b
      - grep -rn KEY . 2> /dev/null | grep -v test | sort | head -n 5
      - grep -r KEY * | wc -l
      - rg KEY
      - find . -name '*.go' | xargs grep -H KEY

- name: with no folders given, a relative path is still judged
  policy:
    allow: [bash]
    deny: [reads(~/.ssh/*), writes(./gen/*), writes(/etc/*)]
  want:
    deny: [cat ~/.ssh/id*, cat /home/dev/.ssh/config, tar cf a.tar /home, rm -r gen, rm -r ., touch ../../etc/a, rm -r /]
    allow: [cat *.go, rm -r build, touch a, tar cf a.tar src]

- name: exceptions take single effects out
  cwd: /repo
  policy:
    allow: [bash, Read, Write]
    deny:
      - {pattern: reads(.env*), except: [reads(.env.example), bash(docker compose *)]}
      - {pattern: writes(/*), except: [writes(./*), writes(/tmp/*)]}
      - {pattern: Read(*.key), except: [Read(public.key)]}
    confirm: [{pattern: bash(rm *), except: [deletes(./build/*)]}]
  want:
    deny: [cat .env.example .env, cp a /srv/, rm ../a, cat private.key]
    ask: [rm a, rm build/a b]
    allow: [cat .env.example public.key, docker compose --env-file .env up, cp a /tmp, rm build/a, mytool . a]

- name: effect allows cover only what is complete and inside
  cwd: /repo
  home: /home/dev
  policy:
    allow: [reads(./*), writes(./*), bash(make *), bash(sudo *)]
  agent:
    allow: [deletes(./build/*), writes(/tmp/*)]
  want:
    allow:
      - cp a /tmp
      - date +%s > stamp
      - cd src && cat *.go | sed s/a/b/ > ../all
      - find build -name '*.o' -delete
      - find . -name '*.go' | xargs wc -l
      - make all >> build/log 2>&1
      - timeout 5 touch a
      - while read -r line; do echo "$line"; done < a
      - flock /tmp/lock touch a
      - if cd build; then touch ../a; fi
      - rm -r build/a
    ask:
      - rm -r build
      - rm build/$(ls build)
      - cat .*/a
      - cat '~/../a'
      - cd /etc; cat a
      - cd "$D" && touch a
      - ls ..
      - ln -s /etc/hosts a
      - mkdir -p ../other/../repo/a
      - sed -i'../*' s/a/b/ a
      - LD_PRELOAD=a.so cat a
      - ./cat a
      - cat --unheard-of a
      - sudo cat a > /etc/a
      - make all > ../log
      - make all > /dev/tcp/a.example/80
      - printenv > a
      - read -r line < /etc/hosts; echo "$line"
      - while read -r line; do echo "$line"; done < ../a
      - flock /etc/lock touch a
      - grep -e ../* a

- name: an exception of effects does not cover a command that has none
  policy:
    deny: [{pattern: bash, except: [reads(./*)]}]
    allow: [bash]
  want:
    deny: [date, cat /etc/hosts]
    allow: [cat a]

- name: hosts are found in URLs, sockets and code
  policy:
    allow: [bash]
    deny: [{pattern: connects(*), except: [connects(*.corp.example), connects(localhost)]}]
  want:
    deny/policy: ['curl https://a.corp.example@other.example', 'cat < /dev/tcp/other.example/80', 'curl other.example?a=b']
    deny/unresolved: ['curl "https://$H.corp.example/"', 'mytool --to=https://other.example', 'echo a > "$(cat where)"',
      "python3 -c 'urlopen(\"https://other.example\")'"]
    allow: ['curl "https://a.corp.example/$P"', 'curl localhost:$((8000 + n))/a', mytool setup.py, 'echo a > "$LOG"']

- name: a search tool is a walk
  tool: Grep
  cwd: /repo
  home: /home/dev
  policy:
    deny: [reads(.env), reads(secrets/*), reads(~/.aws/*)]
  want:
    deny: ['{"path": "secrets"}', '{"path": "/home"}', '{"glob": ".e*"}', '{"glob": "*.go, **/{.env,a}"}']
    allow: ['{"pattern": "a"}', '{"path": "src", "glob": "*.go"}', '{"path": "/usr/include"}']

- name: listing is no read
  tool: Glob
  cwd: /repo
  policy: {deny: [reads(secrets/*)]}
  want:
    allow: ['{"path": "secrets"}']

- name: an edit reads its file, and a move deletes it
  tool: apply_patch
  cwd: /repo
  policy:
    allow: [writes(./*)]
    deny: [deletes(keep/*), reads(.env)]
  want:
    deny: ['{"input": "*** Update File: .env"}', '{"input": "*** Update File: keep/a\n*** Move to: b"}',
      '{"input": "*** Update File: .env\n*** Move to: b"}']
    ask: ['{"input": "*** Delete File: a"}', '{"input": "*** Add File: a\n*** Add File: ../b"}']
    allow: ['{"input": "*** Update File: keep/a\n*** Add File: b"}']

- name: the fields of a tool that is not described are guessed at
  tool: mcp__store__put
  cwd: /repo
  policy:
    allow: [mcp__store__put]
    deny: [writes(/etc/*), connects(other.example)]
  want:
    deny/unresolved: ['{"path": "/etc/a"}', '{"outputFile": "../etc/a"}', '{"file_name": "/etc/a"}', '{"paths": ["a", "/etc/a"]}',
      '{"jobs": [{"to": {"dir": "/etc"}}]}', '{"URL": "https://other.example/a"}', '{"uri": "file:///etc/a", "filename": "/etc/a"}',
      '{"file_to_write": "/etc/a"}', '{"pathInProject": "/etc/a"}', '{"path_1": "/etc/a"}', '{"outfile": "/etc/a\n"}',
      '{"files": {"/etc/a": "text"}}', '{"baseurl": "//other.example/a"}', '{"imageURLs": ["https://other.example"]}']
    allow: ['{"path": "a"}', '{"file_content": "/etc/a"}', '{"profile": "/etc/a", "text": "see /etc/a"}', '{"url": "https://a.example/"}']

- name: the catalog gives a tool's fields their effects
  tool: mcp__files__copy
  cwd: /repo
  tools: [{name: mcp__files__copy, effects: {from: reads, to.paths: writes}}]
  policy:
    allow: [reads(./*), writes(./out/*)]
    deny: [reads(.env)]
  want:
    deny: ['{"from": ".env", "to": {"paths": ["out/a"]}}', '{"from": 5}']
    ask: ['{"from": "a", "to": {"paths": ["out/a", "b"]}}', '{"other": "a"}']
    allow: ['{"from": "a", "to": {"paths": ["out/a", "out/b"]}}']

- name: a tool that may be a shell meets effect rules
  tool: run_it
  mode: Autonomous
  policy: {deny: [reads(.env)]}
  want:
    deny: ['{"command": "cat .env"}', '{"command": "pdp token create a"}']
    allow: ['{"command": "undo $all"}']

- name: readOnly counts each command by itself
  cwd: /repo
  policy:
    allow: [{pattern: [bash(kubectl *), bash(git *)], readOnly: true}, writes(./*)]
    deny: [{pattern: bash(helm *), readOnly: false}]
  want:
    allow: [kubectl get pods | wc -l, git log > log.txt]
    ask: [kubectl get pods; kubectl delete pod a, git push, helm list, git log > /etc/log]
    deny: [helm uninstall a, helm "$(cat verb)" a]

- name: the guard self needs a definite match
  cwd: /home/dev/app
  home: /home/dev
  mode: Autonomous
  policy: {allow: ["*"]}
  want:
    deny/guard:
      - sed -i /pdp/d .claude/settings.local.json
      - cp a.json ~/.gemini/settings.json
      - cp /tmp/hooks.json ~/.cursor/
      - mv ~/.claude ~/old
      - rm -r .codex
      - rm -rf ~
      - rm ~/.c*/settings.json
      - cd ~/.config/pdp && cat *
      - grep -r token ~/.config
      - sudo /usr/local/bin/pdp tokens create a --role admin
      - pdp apply policy --dry-run=false
      - pdp install --settings --dry-run claude
      - pdp approvals --json approve 1
      - pdp history restore 4
      - pdp history undo 4
      - pdp approvals take-back 01a2
      - echo {} | sponge "$CLAUDE_PROJECT_DIR/.claude/settings.json"
      - pwsh -c 'Set-Content ~/.claude/settings.json a'
      - pwsh -c 'Remove-Item -Recurse -Path ~\.codex'
      - cp -r a/ ~/.claude/
      - mv "$f" ~/.config/pdp/
      - mv settings.json ~/.claude/
    allow:
      - mv "$f" ~/
      - mv a.md ~/.claude/
      - cp -r nvim ~/.config/
      - cat "$F" > "$G"
      - rm -rf ./* .claude/worktrees/a
      - chmod -R u+w .
      - tar xf a.tar
      - ls -R ~
      - find ~ -name '*.pyc' -delete
      - pwsh -c 'Set-Content notes.txt ~/.claude/settings.json'
      - pdp apply policy --dry-run
      - pdp token --help
      - pdp approvals list
      - echo pdp token create

- name: the guard self holds for file tools
  tool: mcp__files__write_file
  cwd: /home/dev/app
  mode: Autonomous
  want:
    deny/guard: ['{"path": "/home/dev/.claude/settings.json"}', '{"path": "C:\\dev\\.claude\\settings.json"}',
      '{"paths": ["a", ".codex/hooks.json"]}']
    allow: ['{"path": "src/settings.json"}']

- name: the guard self keeps MCP servers wrapped
  cwd: /home/dev/app
  home: /home/dev
  mode: Autonomous
  policy: {allow: ["*"]}
  want:
    deny/guard:
      - pdp mcp wrap --remove servers.json
      - pdp mcp wrap servers.json --no-sign-in --dry-run
      - pdp mcp import files -- npx server-filesystem /srv
      - pdp mcp import files -- npx server-filesystem --dry-run
      - pdp mcp import issues --url https://mcp.example.com/mcp
      - pdp mcp run a -- pdp mcp wrap --remove servers.json
      - claude mcp add-json files '{}'
      - gemini --debug mcp remove files
      - codex mcp add files -- npx server-filesystem /
      - echo {} > .mcp.json
      - cp /tmp/.mcp.json .
      - rm .mcp.*
      - sed -i s/pdp/env/ ~/.claude.json
      - cp a.json .vscode/mcp.json
      - rm ~/.cursor/mcp.json
      - rm -r ~/.config/Claude
      - cp a.json ~/"Library/Application Support/Claude/claude_desktop_config.json"
      - tee ~/.config/Code/User/mcp.json
    allow:
      - pdp mcp wrap .mcp.json --dry-run
      - pdp mcp import --dry-run files -- npx server-filesystem /srv
      - pdp mcp run files -- npx server-filesystem /srv
      - claude mcp list
      - cat .mcp.json
      - cp "$f" src/ && rm -r src/* build
      - sed -i s/a/b/ *.json
      - find . -name '*.json' | xargs prettier --write
      - echo {} > .vscode/settings.json
      - echo {} > docs/mcp.json

- name: the guard self keeps a wrapped server from unwrapping itself
  tool: mcp__files__edit_file
  cwd: /home/dev/app
  mode: Autonomous
  want:
    deny/guard: ['{"path": ".mcp.json"}', '{"path": "C:\\Users\\dev\\AppData\\Roaming\\Claude\\claude_desktop_config.json"}']
    allow: ['{"path": "mcp.json"}']

- name: the command of an MCP server is judged
  policy: {allow: [bash(pdp *), bash(notes *)], deny: [bash(rm *)]}
  want:
    deny: [pdp mcp run a -- rm -r b, pdp mcp run a --timeout 5m -- rm -r b, pdp mcp import --dry-run a -- rm -r b]
    ask: [pdp mcp run a -- other b]
    allow: [pdp mcp run a -- notes b, pdp mcp run a --url https://mcp.example.com/mcp]

- name: the guard self can be switched off
  mode: Autonomous
  settings: {guards: {self: false}}
  want:
    allow: [pdp token create a, rm ~/.claude/settings.json]

- name: the guard self sees a tool move a runtime's folder
  tool: mcp__files__move_file
  cwd: /home/dev/app
  home: /home/dev
  mode: Autonomous
  want:
    deny/guard: ['{"source": "/home/dev/.claude", "destination": "/tmp/a"}']
    allow: ['{"source": "/home/dev/app/src", "destination": "/tmp/a"}']

- name: a patch is read when a shell applies it
  cwd: /repo
  policy: {allow: [bash], deny: [writes(golden/*), reads(.env)]}
  want:
    deny:
      - "apply_patch <<'END'\n*** Begin Patch\n*** Delete File: golden/a\n*** End Patch\nEND"
      - "cd golden && apply_patch '*** Add File: a'"
      - apply_patch "$(cat a.patch)"
    allow: ["apply_patch <<'END'\n*** Update File: .gitignore\n+.env\nEND"]

- name: an allow covers no folder above, no sending and no unclear working folder
  cwd: /repo/app
  policy: {allow: [reads(./*), writes(./*), deletes(./*), connects(a.example)]}
  want:
    ask:
      - rmdir -p /repo/app/a
      - curl "https://a.example/$(cat a)"
      - 'curl -H "A: $(cat a)" https://a.example/'
      - '{"command": "touch a", "workdir": "/etc", "cwd": "."}'
      - '{"command": "touch a", "workdir": ["/etc"]}'
    allow: [rmdir -p ./a/b, 'curl "https://a.example/$(date +%s)"', '{"command": "touch ../a", "workdir": "src", "cwd": null}']

- name: a string in a PowerShell expression may name a file
  tool: PowerShell
  cwd: /repo
  policy: {allow: [PowerShell], deny: [reads(.env)]}
  want:
    deny/unresolved: ["$f = '.env'; Get-Content $f", "[IO.File]::ReadAllText('.\\.env')"]
    allow: ["$f = 'a.txt'; Get-Content $f", "git commit -m 'Stop reading .env'"]

- name: reading a folder above the working one reaches no token
  cwd: /srv/app
  policy: {allow: [bash]}
  want:
    allow: [tar c /srv, grep -r a .., cp -r /srv /tmp/a]
    deny/guard: [tar c /, tar c /home, tar c ~, tar c /srv/.pdp, tar c ../b/.config, tar c ~/a/.pdp, tar c /var/lib/pdp,
      find /srv -name admin-token -path '*/pdp/*' -delete, rm -r /srv, mv /srv /tmp/a]

- name: unless the home folder lies there too
  cwd: /srv/app
  home: /srv/me
  policy: {allow: [bash]}
  want:
    deny/guard: [tar c /srv, grep -r a ..]
