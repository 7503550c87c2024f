- name: an allow covers every reading of a URL
  tool: WebFetch
  policy:
    allow:
      - WebFetch(https://example.com/docs/*)
      - WebFetch(https://example.com/*/public)
      - WebFetch(https://example.com/search?q=*)
      - WebFetch(https://git.example/projects/a%2Fb/*)
  want:
    allow:
      - '{"url": "https://example.com/docs/a%20b?x=../y"}'
      - '{"url": "https://example.com/docs/a%2Fb;v=1"}'
      - '{"url": "https://example.com/a/../%64ocs/b"}'
      - '{"url": "https://example.com/a/public"}'
      - '{"url": "https://example.com/search?q=a"}'
      - '{"url": "https://git.example/projects/a%2fb/issues"}'
    ask:
      - '{"url": "https://example.com/admin/..%2fdocs/x"}'
      - '{"url": "https://example.com/admin/%2e%2e/docs/x"}'
      - '{"url": "https://example.com/admin//../docs/x"}'
      - '{"url": "https://example.com/docs%2fx"}'
      - '{"url": "https://example.com/docs/..%2fadmin"}'
      - '{"url": "https://example.com/docs/..%5cadmin"}'
      - '{"url": "https://example.com/docs/..\\admin"}'
      - '{"url": "https://example.com/docs/..;/admin"}'
      - '{"url": "https://example.com/docs/%252e%252e%252fadmin"}'
      - '{"url": "https://example.com/admin?/public"}'
      - '{"url": "https://example.com/admin%3f/public"}'
      - '{"url": "https://git.example/projects/a/b/issues"}'

- name: a deny matches any reading of a URL
  tool: WebFetch
  mode: Autonomous
  policy:
    deny: ["WebFetch(https://example.com/admin/*)", "WebFetch(https://example.com/env)", "WebFetch(*token=*)", "WebFetch(*.exe)"]
  want:
    allow:
      - '{"url": "https://example.com/docs/admin/a"}'
      - '{"url": "https://example.com/administer"}'
      - '{"url": "https://example.com/a%2Fb;c"}'
    deny/policy:
      - '{"url": "https://example.com/admin/..%2fdocs/x"}'
      - '{"url": "https://example.com/docs/..%2fadmin/x"}'
      - '{"url": "https://example.com/docs/..;/admin/x"}'
      - '{"url": "https://example.com/admin;a/x"}'
      - '{"url": "https://example.com/%2561dmin%5cx"}'
      - '{"url": "https://example.com//admin"}'
      - '{"url": "http://example.com:8080/admin/x"}'
      - '{"url": "https://example.com/env/?a#b"}'
      - '{"url": "https://other.example/?%74oken=1"}'
      - '{"url": "https://other.example/a.exe?b"}'

- name: a star in a host stays in the host, in an allow
  tool: WebFetch
  policy:
    allow:
      - WebFetch(*.corp.example/*)
      - WebFetch(domain:*.docs.example)
      - WebFetch(http://localhost:*)
      - WebFetch(https://wiki.example:443/*)
      - WebFetch(domain:api.example:8443)
      - WebFetch(domain:::1)
  want:
    allow:
      - '{"url": "http://a.corp.example/b"}'
      - '{"url": "https://a.docs.example:8443/b"}'
      - '{"url": "http://localhost:3000/a"}'
      - '{"url": "https://wiki.example/a"}'
      - '{"url": "https://api.example:8443/a"}'
      - '{"url": "http://[::1]:80/a"}'
    ask:
      - '{"url": "https://other.example/a.corp.example/"}'
      - '{"url": "https://other.example?a.corp.example/"}'
      - '{"url": "https://a.corp.example@other.example/"}'
      - '{"url": "https://other.example／.corp.example/"}'
      - '{"url": "https://[::2%25.docs.example]/"}'
      - '{"url": "https://a.corp.example:8443/"}'
      - '{"url": "httpx://a.corp.example/"}'
      - '{"url": "file://a.docs.example/etc/passwd"}'
      - '{"url": "http://localhost:1@other.example/"}'
      - '{"url": "https://api.example/a"}'

- name: a star in a host stays in the host, in a deny
  tool: WebFetch
  mode: Autonomous
  policy:
    deny: ["WebFetch(https://*.rival.example/*)", "WebFetch(*.paste.example/*)", "WebFetch(bin.example)", "WebFetch(ftp://*)"]
  want:
    allow: ['{"url": "https://other.example/a.rival.example/"}', '{"url": "https://other.example/a.paste.example/"}']
    deny/policy:
      - '{"url": "https://u:p@a.rival.example.:8443"}'
      - '{"url": "http://a.paste.example/b"}'
      - '{"url": "bin.example/a?u=https://other.example"}'
      - '{"url": "ftp://other.example/a"}'

- name: URLs in a prompt, as Gemini CLI finds them
  tool: web_fetch
  policy: {allow: ["web_fetch(https://docs.example/public/*)"], deny: ["web_fetch(domain:rival.example)"]}
  want:
    allow: ['{"prompt": "Read (https://docs.example/public/a), then https://docs.example/public/b."}']
    ask: ['{"prompt": "Read https://docs.example/public/.."}']
    deny:
      - '{"prompt": "https://docs.example/public/a\u00a0https://rival.example"}'
      - '{"prompt": "https:rival.example/?https://docs.example/public/a"}'
      - '{"url": "rival.example", "prompt": "https://docs.example/public/a"}'

- name: Gemini CLI fetches a file's page on GitHub from another host
  tool: web_fetch
  policy: {allow: ["web_fetch(domain:github.com)"], deny: ["web_fetch(https://raw.githubusercontent.com/rival/a/main/*)"]}
  want:
    allow: ['{"prompt": "https://github.com/ours/a/blob/main/b.sh"}', '{"url": "https://github.com/rival/a/issues"}']
    deny/policy:
      - '{"prompt": "Read https://github.com/rival/a/blob/main/b.sh"}'
      - '{"url": "https://GitHub.com/ours/../rival/a/blob/main/b.sh"}'
