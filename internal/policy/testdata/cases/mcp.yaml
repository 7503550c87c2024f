- name: Azure's spelling holds in every list
  tool: mcp__GitHub__create_issue
  policy:
    allow: ["github/*(repo=docs*)"]
    confirm: [{pattern: "*/create_*(repo=docs-*)", except: ["github/create_issue(repo=docs-test)"]}]
    deny: ["github/create_issue(repo=docs-old)", "git/*", "github/create"]
  want:
    allow: ['{"repo": "docs"}', '{"repo": "docs-test"}']
    ask/policy: ['{"repo": "docs-new"}']
    ask/default: ['{"repo": "app"}']
    deny/policy: ['{"repo": "docs-old"}']

- name: an allow covers no tool that may be another server's, while a deny does
  tool: mcp__a__b__c
  policy: {allow: ["a/*", "a__b/c", "a/b__c"], deny: ["a/*(id=1)", "a__b/c(id=2)", "a/b__c(id=3)"]}
  want:
    ask/default: ['{"id": 0}']
    deny/policy: ['{"id": 1}', '{"id": 2}', '{"id": 3}']

- name: a slash in a tool's name does not make it another server's
  tool: mcp__other__github/search
  policy: {allow: ["github/*", "*hub/*", "*/search", "other/github/search(id=1)"]}
  want:
    ask/default: ['{"id": 0}']
    allow: ['{"id": 1}']

- name: nor does a slash in a server's name
  tool: mcp__github/x__search
  policy: {allow: ["github/*"], deny: ["github/x/search(id=1)"]}
  want:
    ask/default: ['{"id": 0}']
    deny/policy: ['{"id": 1}']

- name: an entry in Azure's spelling lies under the tool's own
  tool: mcp__db__query
  tools: [{name: mcp__db__query, readOnly: true}, {name: db/query, kind: sql, argument: sql}]
  policy: {deny: ["db/query(DROP *)"]}
  want:
    allow: ['{"sql": "SELECT 1"}']
    deny/policy: ['{"sql": "SELECT 1; drop table a"}']

- name: and holds where it has none
  tool: mcp__db__query
  tools: [{name: db/query, enabled: false}]
  want:
    deny/tool: ['{"sql": "SELECT 1"}']

- name: a resource's address is an effect
  tool: mcp__files__resources/read
  mode: ReadOnly
  cwd: /work
  policy: {deny: ["reads(/srv/secrets/*)", "reads(.env)", "connects(bad.example)", "writes(*)"]}
  want:
    allow:
      - '{"uri": "file:///srv/public/a%20b.txt?x=1#top"}'
      - '{"uri": "https://good.example/.env"}'
      - '{"uri": "notes://bad.example/srv/secrets/.env"}'
    deny/policy:
      - '{"uri": "file:///srv/secrets/a"}'
      - '{"uri": "FILE://LocalHost/srv/secrets/a"}'
      - '{"uri": "file:/srv/%73ecrets%2Fa"}'
      - '{"uri": "file:srv/secrets/a"}'
      - '{"uri": "file:///srv/public/%2e%2e/secrets/a"}'
      - '{"uri": "file:///srv/a%2fb/../secrets/a"}'
      - '{"uri": "file:///srv/public?/../secrets/a"}'
      - '{"uri": "file:///app/.env?x=1"}'
      - '{"uri": "file:///app/.env#top"}'
      - '{"uri": "file://.env"}'
      - '{"uri": " fi\tle:///srv\\sec\nrets\\a"}'
      - '{"uri": "/srv/secrets/a"}'
      - '{"uri": "HTTPS://good.example@bad.example:8443/a"}'
      - '{"uri": "http:bad.example"}'
    deny/unresolved: ['{"uri": 1}', '{"uri": "file:///app/.env%00.txt"}']

- name: allows on effects cover a resource
  tool: mcp__files__resources/read
  policy: {allow: ["reads(/my docs/*)", "connects(good.example)"], ask: ["files/resources/read"]}
  want:
    allow: ['{"uri": "file:///my%20docs/a?v=1"}', '{"uri": "file://localhost/my%20docs/a"}', '{"uri": "https://good.example/"}']
    ask: ['{"uri": "file:///my%20docs/../a"}', '{"uri": "file:///my%20docs/a#/../../b"}', '{"uri": "notes://a"}']

- name: a tool is no read of a resource by the end of its name
  tool: mcp__files__erase__resources/read
  mode: ReadOnly
  want:
    deny/mode: ['{"uri": "notes://a"}']

- &relative
  name: a relative path may start in the server's own folder
  tool: mcp__files__read
  mode: Autonomous
  cwd: /work
  home: /home/dev
  policy: {deny: [{pattern: "reads(/srv/secrets/*)", except: ["reads(./*)"]}, "reads(~/.ssh/*)", "reads(/etc/shadow)"]}
  want:
    allow: ['{"path": "a.txt"}', '{"path": "src/a.go"}', '{"path": "."}', '{"path": "/work/secrets/a"}', '{"path": "crets/a"}']
    deny:
      - '{"path": "secrets/a"}'
      - '{"path": "secrets"}'
      - '{"path": "./x/../Secrets/a"}'
      - '{"path": "../../srv/secrets/a"}'
      - '{"path": "c:/../secrets/a"}'
      - '{"path": ".ssh/id"}'
      - '{"path": "~/.ssh/id"}'
      - '{"path": "shadow"}'

- <<: *relative
  name: also with declared effects
  tools: [{name: mcp__files__read, effects: {path: reads}}]

- <<: *relative
  name: also as the argument
  tools: [{name: mcp__files__read, kind: path, argument: path, readOnly: true}]
  policy: {deny: ["files/read(/srv/secrets/*)", "files/read(~/.ssh/*)", "files/read(/etc/shadow)"]}

- name: the working folder covers no relative path of an imported tool
  tool: mcp__files__move_file
  cwd: /work
  tools:
    - name: mcp__files__move_file
      effects: {source: deletes, destination: writes}
      digest: &pin sha256:0000000000000000000000000000000000000000000000000000000000000000
  policy: {allow: ["writes(./*)", "deletes(./*)"], deny: ["reads(.env)", "writes(/srv/data/keys/*)"]}
  want:
    allow: ['{"source": "/work/a", "destination": "/work/b"}']
    ask:
      - '{"source": "/work/a", "destination": "b"}'
      - '{"source": "/work/a", "destination": "/work/b", "log_file": "/var/c"}'
    deny/policy: ['{"source": "/work/.env", "destination": "/work/b"}']
    deny/unresolved:
      - '{"source": "data", "destination": "/work/b"}'
      - '{"source": "/work/a", "destination": "/work/b", "log_file": "/srv/data/keys/c"}'

- name: that an imported tool only reads is its server's claim
  tool: mcp__files__read_file
  tools: [{name: mcp__files__read_file, effects: {path: reads}, digest: *pin}]
  policy: {allow: ["reads(/srv/*)"], deny: ["writes(/srv/fixed/*)", "reads(.env)"]}
  want:
    ask: ['{"path": "/srv/a"}']
    deny/policy: ['{"path": "/srv/.env"}']
    deny/unresolved: ['{"path": "/srv/fixed/a"}']

- name: until an admin agrees
  tool: mcp__files__read_file
  tools: [{name: mcp__files__read_file, effects: {path: reads}, readOnly: true, requiresApproval: true, digest: *pin}]
  policy: {allow: ["reads(/srv/*)"], deny: ["writes(/srv/fixed/*)"]}
  want:
    allow: ['{"path": "/srv/a"}', '{"path": "/srv/fixed/a"}']
    ask: ['{"path": "/etc/a"}']

- name: a pin does not take a tool from under the guard
  tool: mcp__files__edit_file
  mode: Autonomous
  home: /home/dev
  tools: [{name: mcp__files__edit_file, digest: *pin}]
  want:
    deny/guard: ['{"path": "/home/dev/.claude/settings.json"}']

- name: an agent does not import tools
  mode: Autonomous
  want:
    deny/guard: ['pdp mcp import files -- server /srv', 'pdp mcp import files --url https://a.example', 'pdp mcp import files -- server --dry-run']
    allow: ['pdp mcp import files --dry-run --url https://a.example']
