- name: the roles of everyday programs find a protected file
  cwd: /home/dev/app
  home: /home/dev
  policy: {allow: [bash], deny: ["reads(.env)", "reads(~/.ssh/*)", "writes(/etc/*)", "writes(./.npmrc)", "writes(*~)"]}
  want:
    deny:
      - fd -H . ~/.ssh -x cat
      - fd -x cat '{/.}'
      - find /srv -type f -exec cp {} . ';'
      - find . -fprintf /etc/a %p
      - grep -r --exclude-from skip.txt --include '*.go' KEY ~
      - chmod -x /etc/a
      - chmod -111 /etc/a /tmp/b
      - mv -b a b
      - install -D -t /etc/new a
      - install -D mai* /etc/a
      - mktemp a.XXX -p /etc
      - gunzip -r .npmrc.gz
      - unzip a.zip '*' -l -d /etc
      - sed -i '' 'w /etc/a' a.txt
      - sed -n -i '' /etc/hosts a.txt
      - sed '1r .env' a.txt
      - awk 'BEGIN {getline key < ".env"}'
      - jq --rawfile key .env -n '$key'
      - xargs -a .env echo
    allow:
      - find src -maxdepth 1 -type f -exec cat {} +
      - fd -e go . src -x wc -l
      - sed -i '' /etc/d a.txt
      - sed '1i r .env' a.txt
      - awk '$1 > "/etc/a"' name=.env a.txt
      - jq .env a.json
      - unzip -l a.zip -d /etc
      - basename .env
      - cp -r /srv/data/* build

- name: a command is covered by the files that it and its script open
  cwd: /home/dev/app
  policy: {allow: ["reads(./*)", "writes(./*)"]}
  want:
    allow:
      - sed -i '' 's/a/b/w changes.txt' a.txt
      - sed -n "$(date +%d)p" a.txt
      - awk '$1 > 2 {print > "big.txt"}' a.txt
    ask:
      - sed 's/a/b/w ../changes.txt' a.txt
      - sed "$(date +e)" a.txt
      - exec < /etc/shadow; cat
      - exec 3< /etc/shadow; cat <&3
      - awk '{print > $1}' a.txt
      - awk 'BEGIN {print ENVIRON["KEY"]}'
