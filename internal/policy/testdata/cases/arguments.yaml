- name: paths
  tool: Write
  cwd: /srv/app
  policy:
    allow: ["Write(src/**)", "Write(*.md)", "Write(/tmp/*)", "Write(../docs/*)"]
    deny: ["Write(.env)", "Write(/etc/*)", "Write(~/.ssh/*)", "Write(secrets/)", "Write(keys/**/*.pem)"]
  want:
    allow:
      - '{"file_path": "./src//a/../b.go"}'
      - '{"file_path": "/srv/app/a/README.md"}'
      - '{"filePath": "/srv/docs/a"}'
      - '{"file_path": "/tmp/a.env"}'
    ask:
      - '{"file_path": "/srv/app2/src/a"}'
      - '{"file_path": "/srv/README.md"}'
      - '{"file_path": "/tmp/../usr/a"}'
      - '{"file_path": "src/..\\..\\a"}'
      - '{"file_path": "src/a", "path": "/usr/a"}'
    deny/policy:
      - '{"file_path": "src/.ENV"}'
      - '{"file_path": "//etc/./hosts"}'
      - '{"file_path": "/etc"}'
      - '{"file_path": "/home/a/.ssh/config"}'
      - '{"file_path": "a/secrets/b"}'
      - '{"file_path": "keys/a.pem"}'
      - '{"file_path": "C:\\app\\.env"}'
      - '{"replacements": [{"filePath": "src/a"}, {"filePath": ".env"}]}'
    deny/unresolved: ['{"file_path": "~/a.md"}', '{"name": "a"}', '{"file_path": 7}']

- name: paths with no working directory
  tool: Read
  policy: {deny: ["Read(/etc/*)", "Read(.env)"]}
  want:
    allow: ['{"file_path": "etc/hosts"}']
    deny/policy: ['{"file_path": "../.env"}']
    deny/unresolved: ['{"file_path": "../../etc/hosts"}']

- name: each file of a patch
  tool: apply_patch
  cwd: /srv/app
  policy: {allow: ["apply_patch(src/*)"], deny: ["apply_patch(.env)"]}
  want:
    allow: ["*** Begin Patch\r\n*** Add File: src/a\r\n+*** Add File: .env\r\n*** Delete File: src/b\r\n*** End Patch"]
    ask: ["*** Begin Patch\n*** Update File: src/a\n*** Move to: ../b\n*** End Patch"]
    deny: ["*** Begin Patch\n*** Add File: src/a\n*** Update File: .env\n*** End Patch", not a patch]

- name: URLs
  tool: WebFetch
  policy:
    allow: ["WebFetch(domain:*.docs.example)", "WebFetch(https://*.wiki.example/public/*)", "WebFetch(domain:Bücher.example)"]
    deny: ["WebFetch(domain:rival.example)", "WebFetch(domain:192.0.2.1)", "WebFetch(https://api.example/admin/*)"]
  want:
    allow:
      - '{"url": "HTTPS://a.b.Docs.Example./x"}'
      - '{"url": "https://a.wiki.example:443/public/x?y=1"}'
      - '{"url": "https://xn--bcher-kva.example"}'
    ask:
      - '{"url": "https://docs.example/"}'
      - '{"url": "https://a.docs.example.other.example/"}'
      - '{"url": "https://other.example/a.wiki.example/public/x"}'
      - '{"url": "https://a.wiki.example/public/%2e%2e/private"}'
      - '{"url": "https://other.example/?rival.example"}'
    deny/policy:
      - '{"url": "rival.example/a"}'
      - '{"url": "https://a.docs.example@RIVAL.example.:8443"}'
      - '{"url": "https://ｒival。example"}'
      - '{"url": "http://[::ffff:192.0.2.1]/"}'
      - '{"url": "https://user@api.example/x/../%61dmin/users"}'
    deny/unresolved:
      - '{"url": "https://rival.example\\@a.docs.example/"}'
      - '{"url": "http://3221225985/"}'
      - '{"url": "https:/rival.example/a"}'
      - '{"url": "https:rival.example"}'

- name: URLs in a prompt
  tool: web_fetch
  policy: {allow: ["web_fetch(domain:docs.example)"], deny: ["web_fetch(domain:rival.example)"]}
  want:
    allow: ['{"prompt": "Summarise https://docs.example."}']
    deny: ['{"prompt": "Compare https://docs.example/a and https://rival.example"}']

- name: SQL
  tool: RunPsqlReadCommand
  policy: {allow: ["RunPsqlReadCommand(VACUUM *)"], deny: ["RunPsqlReadCommand(DROP TABLE *)"]}
  want:
    allow:
      - SELECT count(*), 'a; delete' FROM "update" WHERE a IN (1, 2); -- drop
      - with a as (select 1) select $x$;insert$x$ from a
      - EXPLAIN (ANALYZE) SELECT pg_size_pretty(pg_database_size('a'))
      - VACUUM a; VACUUM b;
    ask:
      - VACUUM a; TRUNCATE b
      - with a as (delete from b returning 1) select 1
      - select 1 into a
      - select * from a for update
      - select pg_terminate_backend(1)
      - select "nextval"('a')
      - select mine.count(1)
      - explain analyze delete from a
      - select 1 \! reboot
      - select E'\''; truncate a; --'
      - select 1 /* /* */ '*/; truncate a; --'
      - "select 1 --\rtruncate a; truncate b"
      - select 1 as a$x$; truncate a; --$x$
    deny: ["select 1; drop/**/table\na"]

- name: code
  tool: ExecutePythonCode
  policy: {allow: ["ExecutePythonCode(print(*))", bash], deny: ["ExecutePythonCode(*import os*)", "bash(*print*)"]}
  want:
    allow: ['{"code": "print(1)\n"}']
    ask: ['{"code": "PRINT(1)"}']
    deny: ['{"code": "IMPORT\t os"}', '{"script": "a"}']

- name: fields
  tool: tickets/update
  policy:
    allow: ["tickets/*(fields.project=OPS)", "tickets/update(ids=7*)", "tickets/update(anything)"]
    deny: ["tickets/update(*password*)", "*(force=true)"]
  want:
    allow:
      - '{"fields": {"project": "OPS"}}'
      - '{"fields": [{"project": "OPS"}, {"project": "OPS"}]}'
      - '{"ids": [7, "71"], "force": false, "password": 1}'
    ask:
      - '{"fields": {"project": "ops"}}'
      - '{"fields": {"project": "OPS", "Project": "HR"}}'
      - '{"fields": [{"project": "OPS"}, {}]}'
      - '{"ids": [7, 8]}'
      - '{"ids": []}'
      - '{"a": "anything"}'
    deny: ['{"a": [{"b": "my PASSWORD"}]}', '{"ids": 7, "force": true}']
