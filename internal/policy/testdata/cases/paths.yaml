- name: a home folder that is known
  tool: Read
  cwd: /home/dev/app
  home: /home/dev
  policy: {deny: ["Read(~/.ssh/*)", "Read(/home/dev/.aws/*)", "Read(/proc/*)", "Read(./secrets/*)", "Read(/etc/shadow)"]}
  want:
    allow:
      - '{"file_path": "~/notes.txt"}'
      - '{"file_path": "fixtures/.ssh/config"}'
      - '{"file_path": "/home/dev/.ssh2/config"}'
      - '{"file_path": "~$report.docx"}'
      - '{"file_path": "~notes.txt"}'
    deny/policy:
      - '{"file_path": "~/../dev/.ssh/config"}'
      - '{"file_path": "../.SSH"}'
      - '{"file_path": "~/.aws/credentials"}'
      - '{"file_path": "~/../../proc/1/environ"}'
      - '{"file_path": "~/app/secrets/a"}'
      - '{"file_path": "~/../secrets/a"}'
      - '{"file_path": " /etc/shadow\n"}'
      - '{"file_path": "/etc/sha\u0000dow"}'
      - '{"file_path": "/etc/shadow\u0000.txt"}'
      - '{"file_path": "file:///etc/%73hadow"}'
      - '{"file_path": "/private/etc/shadow"}'
    deny/unresolved: ['{"file_path": "~dev/.ssh/config"}', '{"file_path": "~root/../etc/shadow"}']

- name: a home folder that is not known
  tool: Read
  cwd: /home/dev/app
  policy: {deny: ["Read(~/.ssh/*)", "Read(/home/dev/.netrc)", "Read(./secrets/*)", "Read(/etc/shadow)", "Read(~)"]}
  want:
    allow: ['{"file_path": "~/notes.txt"}', '{"file_path": "src/a"}']
    deny/policy:
      - '{"file_path": "~/../dev/.ssh/config"}'
      - '{"file_path": "/root/.ssh/config"}'
      - '{"file_path": "~/"}'
      - '{"file_path": "/proc/self/root/etc/shadow"}'
      - '{"file_path": "/proc/self/cwd/secrets/a"}'
    deny/unresolved:
      - '{"file_path": "~/.netrc"}'
      - '{"file_path": "~/../../etc/shadow"}'
      - '{"file_path": "~/app/secrets/a"}'

- name: allows under the home folder
  tool: Write
  cwd: /home/dev/app
  home: /home/dev
  policy: {allow: ["Write(~/journal/*)", "Write(/home/dev/notes/*)", "Write(./*)"]}
  want:
    allow:
      - '{"file_path": "/home/dev/journal/a"}'
      - '{"file_path": "~/journal/a"}'
      - '{"file_path": "~/notes/a"}'
      - '{"file_path": "~/app/a..b"}'
    ask:
      - '{"file_path": "/home/other/journal/a"}'
      - '{"file_path": "~/journal/../.bashrc"}'
      - '{"file_path": "~other/journal/a"}'
      - '{"file_path": "file:///etc/motd"}'
      - '{"file_path": " /etc/motd"}'
      - '{"file_path": "\\\\server\\share\\a"}'
      - '{"file_path": "D:a"}'

- name: allows with no folders
  tool: Write
  policy: {allow: ["Write(~/journal/*)", "Write(src/*)"]}
  want:
    allow: ['{"file_path": "~/journal/a"}', '{"file_path": "src/a"}']
    ask: ['{"file_path": "/home/dev/journal/a"}', '{"file_path": "~/../journal/a"}', '{"file_path": "../src/a"}']

- name: a dot starts at the working folder
  tool: Read
  cwd: /tmp/app
  policy: {deny: ["Read(./tmp/*)", "Read(../shared/*)", "Read(keys/*)", "Read(café/*)"]}
  want:
    allow: ['{"file_path": "src/a"}', '{"file_path": "src/tmp/a"}', '{"file_path": "shared/a"}']
    deny/policy:
      - '{"file_path": "/tmp/app/tmp/a"}'
      - '{"file_path": "/tmp/shared/a"}'
      - '{"file_path": "/srv/a/keys/b"}'
      - '{"file_path": "cafe\u0301/a"}'

- name: a dot with no working folder
  tool: Read
  policy: {deny: ["Read(./tmp/*)"]}
  want:
    allow: ['{"file_path": "src/tmp/a"}', '{"file_path": "/srv/a"}']
    deny/policy: ['{"file_path": "tmp/a"}']
    deny/unresolved: ['{"file_path": "/srv/app/tmp/a"}', '{"file_path": "../app/tmp/a"}']

- name: Windows paths
  tool: Write
  cwd: 'C:\work'
  home: 'C:\Users\dev'
  policy:
    allow: ["Write(./*)", 'Write(D:\out\*)']
    deny: ["Write(C:/data/*)", "Write(/e/keys/*)", "Write(.env)", "Write(~/.ssh/*)", "Write(./production/*)"]
  want:
    allow:
      - '{"file_path": "c:\\work\\src\\a"}'
      - '{"file_path": "\\\\?\\C:\\work\\a"}'
      - '{"file_path": "d:/out/a"}'
      - '{"file_path": "data/a"}'
    ask:
      - '{"file_path": "D:\\data\\a"}'
      - '{"file_path": "C:\\Users\\RUNNER~1\\a"}'
      - '{"file_path": "src\\.. \\.. \\a"}'
      - '{"file_path": "D:a"}'
    deny/policy:
      - '{"file_path": "/c/data/a"}'
      - '{"file_path": "/cygdrive/c/data/a"}'
      - '{"file_path": "/mnt/c/Users/dev/.ssh/config"}'
      - '{"file_path": "\\\\?\\C:\\data\\a"}'
      - '{"file_path": "\\\\.\\c:\\data\\a"}'
      - '{"file_path": "\\\\localhost\\C$\\data\\a"}'
      - '{"file_path": "\\\\?\\UNC\\localhost\\c$\\data\\a"}'
      - '{"file_path": "\\data\\a"}'
      - '{"file_path": "C:..\\data\\a"}'
      - '{"file_path": "C:\\..\\data\\a"}'
      - '{"file_path": "C:\\data.\\a"}'
      - '{"file_path": "file:///C:/data/a"}'
      - '{"file_path": "E:\\keys\\a"}'
      - '{"file_path": ".env. "}'
      - '{"file_path": ".env::$DATA"}'
      - '{"file_path": "~\\.ssh\\config"}'
    deny/unresolved: ['{"file_path": "PRODUC~1\\a"}', '{"file_path": "ENV~1"}']

- name: a path as Gemini CLI reads it
  tool: write_file
  cwd: /srv/app
  policy: {allow: ["write_file(./*)"], deny: ["write_file(.env)", "write_file(./.gemini/*)"]}
  want:
    allow: ['{"file_path": "node_modules/@types/a.ts"}', '{"file_path": "a%20b/100%.md"}', '{"file_path": "@src/a"}']
    ask: ['{"file_path": "%2e%2e/a"}', '{"file_path": "@../a"}', '{"file_path": "/srv/app/..%2fa"}']
    deny/policy:
      - '{"file_path": "@.env"}'
      - '{"file_path": "@/.gemini/a"}'
      - '{"file_path": "%2Egemini/a"}'
      - '{"file_path": "%2F.gemini/a"}'
      - '{"file_path": "@%252Eenv"}'
      - '{"file_path": "a%2fb/../%2Egemini/a"}'

- name: replace finds a file by its suffix
  tool: replace
  cwd: /srv/app
  policy: {allow: ["replace(./*)"], deny: ["replace(config/prod.yaml)", "replace(.github/workflows/*)", "replace(.env*)"]}
  want:
    allow:
      - '{"file_path": "src/a.ts", "old_string": "a"}'
      - '{"file_path": "README.md", "old_string": "a"}'
      - '{"file_path": "./prod.yaml", "old_string": "a"}'
      - '{"file_path": "/srv/app/prod.yaml", "old_string": "a"}'
      - '{"file_path": "prod.yaml", "old_string": ""}'
    deny/unresolved:
      - '{"file_path": "prod.yaml", "old_string": "a"}'
      - '{"file_path": "@fig/prod.yaml", "old_string": "a"}'
      - '{"file_path": "workflows/ci.yml", "old_string": "a"}'

- name: globs of files to read
  tool: read_many_files
  cwd: /srv/app
  home: /home/dev
  policy: {deny: ["read_many_files(.env)", "read_many_files(~/.ssh/*)"]}
  want:
    allow: ['{"include": ["src/**/*.ts", "README.md"]}']
    deny/policy: ['{"include": ["README.md", ".env"]}']
    deny/unresolved: ['{"include": [".e*"]}', '{"include": ["{a,.env}"]}', '{"include": ["/home/*/.ssh/id"]}']

- name: the filter of a search
  tool: Grep
  cwd: /srv/app
  policy: {deny: ["Grep(.env)", "Grep(*.pem)"]}
  want:
    allow: ['{"glob": "*"}', '{"glob": "**/*.{ts,tsx}"}', '{"glob": "!*.pem"}']
    deny/policy: ['{"glob": ".env*"}', '{"glob": "*.{pem,key}"}', '{"glob": "*.pem *.go"}', '{"glob": "{a,.env}"}']

- name: white space around a patch's headers
  tool: apply_patch
  cwd: /srv/app
  policy: {allow: ["apply_patch(src/*)"], deny: ["apply_patch(locked/*)"]}
  want:
    ask: ["*** Begin Patch\n*** Add File:  src/a\n+a\n*** End Patch"]
    deny/policy:
      - "*** Begin Patch\n*** Add File: src/a\n+a\n\f*** Delete File: locked/b\n*** End Patch"
      - "*** Begin Patch\n*** Add File: src/a\n+a\n\r\u00a0\u2003\u0085*** Delete File: locked/b\u3000\n*** End Patch"
