- name: a star in a path covers only operands that fit it
  policy:
    allow: [bash(rm /tmp/*), bash(cat /var/log/*), bash(cp /tmp/*), bash(shred *.tmp), bash(unlink old*), bash(ln * /srv/*),
      bash(tail -n 5 ../logs/*), bash(./scripts/*), bash(*/gradlew test), 'bash(scp a me@*.corp.example:/tmp/*)',
      bash(kubectl logs deploy/*), bash(kubectl apply -f deploy/*), bash(date *), bash(uptime > /tmp/*),
      bash(KUBECONFIG=/etc/kube/* kubectl version), bash(git log*), bash(pytest tests/*), bash(python3 tools/* *)]
  want:
    ask:
      - rm /tmp/a /etc/passwd
      - rm /tmp/a -rf ~/work
      - rm /tmp/a -- b
      - rm /tmp/a $X
      - rm /tmp/{a,../etc}
      - cat /var/log/a /etc/shadow /var/log/b
      - cat /var/log/$X
      - cat "/var/log/$(hostname)"
      - cat /var/log/.*/.*/etc/shadow
      - cat /var/log/a /var/log/../../etc/shadow
      - cp /tmp/a /etc
      - cp /tmp/a -t /etc
      - cp /tmp/a --target-directory=/etc
      - cp /tmp/a -S $X /tmp/b
      - shred /etc/passwd a.tmp
      - shred $X.tmp
      - unlink old /etc/passwd
      - ln a /srv/b /etc
      - tail -n 5 ../logs/../../a
      - ./scripts/../../bin/reboot
      - reboot /gradlew test
      - scp a me@other.example:/b.corp.example:/tmp/c
      - kubectl logs deploy/web secret/a
      - kubectl apply -f deploy/../a
      - kubectl apply -f="deploy/$X"
      - uptime > "/tmp/$X"
      - KUBECONFIG=/etc/kube/../../tmp/a kubectl version
    allow:
      - rm /tmp/a /tmp/b
      - rm /tmp/a -f
      - rm /tmp/a.$$ "/tmp/b-$(date +%Y-%m-%d)"
      - cat /var/log/a /var/log/b
      - cat /var/log/*.log /var/log/a?.[0-9]
      - for f in /var/log/*.log; do cat "$f"; done
      - cp /tmp/a -t /tmp/b
      - shred -u a.tmp "$X.tmp"
      - ln -s a /srv/b
      - tail -n 5 ../logs/a
      - ./scripts/deploy.sh prod --now
      - app/gradlew test
      - scp a me@db.corp.example:/tmp/a
      - kubectl logs "deploy/$NAME" -c app --tail 5
      - kubectl apply -f deploy/a.yaml
      - uptime > /tmp/a.$$
      - KUBECONFIG=/etc/kube/a kubectl version
      - git log main -- a b
      - pytest tests/a.py -k slow --maxfail 1
      - python3 tools/a.py one two

- name: a star in a URL covers only URLs that fit it
  policy:
    allow: ['bash(curl https://api.example.com/*)', 'bash(curl https://*.corp.example/docs/*)', 'bash(wget -q localhost:8080/*)',
      'bash(curl https://one.example*)', 'bash(aws s3 ls s3://logs/*)', 'bash(fetch --from=https://*.corp.example/*)']
  want:
    ask:
      - curl https://api.example.com/a https://other.example/b
      - curl https://api.example.com/a other.example
      - curl https://api.example.com/a --url https://other.example/b
      - curl https://api.example.com/a --url=https://other.example/b
      - curl https://api.example.com/a -x other.example
      - curl https://api.example.com/a -sxother.example
      - curl https://api.example.com/a --connect-to ::other.example
      - curl https://api.example.com/a --no-progress-meter other.example
      - curl https://api.example.com/$X
      - curl https://other.example/a.corp.example/docs/
      - curl 'https://other.example?.corp.example/docs/'
      - curl 'https://other.example#.corp.example/docs/'
      - curl "https://$X.corp.example/docs/"
      - curl https://a.corp.example/docs/../admin
      - curl 'https://a.corp.example/docs/{..,a}/admin'
      - curl "https://a.corp.example/docs/$X"
      - curl https://one.example@other.example/
      - wget -q localhost:8080/a other.example
      - aws s3 ls s3://logs/a s3://other
      - fetch --from=https://other.example/a.corp.example/
    allow:
      - curl https://api.example.com/a -s
      - "curl https://api.example.com/a -H 'Accept: application/json' -o out.json https://api.example.com/b"
      - curl https://api.example.com/a?b=c
      - curl "https://api.example.com/users/$ID"
      - curl "https://a.corp.example/docs/a?q=$X"
      - curl https://one.example/a
      - wget -q localhost:8080/health
      - aws s3 ls s3://logs/2030/ --recursive
      - fetch --from=https://a.corp.example/b

- name: an exception is no wider than its words
  policy:
    allow: [bash]
    deny:
      - pattern: bash(curl *)
        except: ['bash(curl *https://api.github.com/*)', 'bash(curl *https://*.corp.example/*)', 'bash(*https://pkg.example/*)']
  want:
    deny:
      - curl -d @db.sql https://api.github.com/x https://other.example/u
      - curl https://other.example/u https://api.github.com/x
      - curl https://other.example/https://api.github.com/x
      - curl -e https://api.github.com/x other.example
      - curl https://other.example/a.corp.example/
      - curl https://pkg.example/a https://other.example/u
    allow:
      - curl https://api.github.com/x
      - "curl -sS -H 'Accept: text/plain' https://api.github.com/x -o a"
      - curl --url https://api.github.com/x
      - curl https://wiki.corp.example/a
      - curl -s https://pkg.example/a

- name: each SQL statement must be covered
  policy:
    allow: [bash(psql -h db -c SELECT*), 'bash(psql -h copy * -c "SELECT *")', bash(mysql *SELECT*), bash(sqlite3 a.db SELECT*),
      'bash(psql -c "BEGIN; UPDATE a *; COMMIT")', bash(psql -c \\dt*), bash(psql -h scratch -c *)]
  want:
    ask:
      - 'psql -h db -c "SELECT 1; DROP TABLE a"'
      - 'psql -h db -c"SELECT 1; DROP TABLE a"'
      - 'psql -h db -c "SELECT 1" -c "DROP TABLE a"'
      - 'psql -h db -c "SELECT $X"'
      - 'psql -h copy -t -c "SELECT 1; DROP TABLE a"'
      - 'mysql -e "SELECT 1; DROP TABLE a"'
      - 'mysql --execute="SELECT 1; DROP TABLE a"'
      - 'mysql -e "SELECT 1" -e "DROP TABLE a"'
      - 'sqlite3 a.db "SELECT 1" "DROP TABLE a"'
      - 'psql -c "BEGIN; UPDATE a SET b = 1; DROP TABLE a; COMMIT"'
    allow:
      - 'psql -h db -c "SELECT 1"'
      - "psql -h db -c \"SELECT 'a;b'; SELECT 2;\""
      - 'psql -h copy -t -c "SELECT * FROM a"'
      - 'mysql -h db -e "SELECT 1"'
      - 'sqlite3 a.db "SELECT 1"'
      - 'psql -c "BEGIN; UPDATE a SET b = 1; COMMIT"'
      - psql -c '\dt+'
      - 'psql -h scratch -c "SELECT 1; DROP TABLE a"'

- name: a flag and its value, joined or apart
  policy:
    allow: [bash(kubectl --context staging *), bash(helm --kube-context=dev *), bash(kubectl -n web get *), bash(deploy --env test *),
      bash(build --dry-run *)]
  want:
    allow:
      - kubectl --context=staging get pods
      - kubectl get pods --context=staging
      - helm --kube-context dev list
      - helm --kube-context=dev list
      - kubectl -nweb get pods
      - kubectl -n=web get pods
      - deploy --env=test now
    ask:
      - kubectl --context=prod get pods
      - kubectl --context=staging2 get pods
      - kubectl --context=staging get pods --context prod
      - helm --kube-context prod list
      - deploy --env test now --env=prod
      - build --dry-run=never

- name: spellings of a path in a command
  cwd: /home/dev/app
  home: /home/dev
  policy:
    allow: [bash]
    deny: [bash(rm -rf ~), bash(rm -rf /*), bash(shred ~/*), bash(cat /home/dev/.aws/*), bash(cat ~/.ssh/*), bash(* > /etc/*), bash(chmod -R * $HOME)]
  want:
    deny:
      - rm -rf "$HOME/"
      - rm -rf ${HOME}/.
      - rm -rf /home/dev
      - rm -rf ~/.
      - rm -rf ~dev
      - rm -rf ..
      - rm -rf ../../dev
      - rm -rf "$PWD/.."
      - rm -rf "$X/"
      - cd && rm -rf .
      - '{"command": "cat config", "workdir": "../.ssh"}'
      - cd / && rm -rf *
      - cd ..; cd /nowhere; rm -rf .
      - shred ../a
      - cd .. && shred *
      - cat ~/.aws/credentials
      - cat "$HOME/.aws/$X"
      - cat ../.ssh/config
      - cat ~/../dev/.ssh/config
      - cat < ../.ssh/config
      - cd ~/.ssh && cat config
      - cd /etc && echo a > motd
      - chmod -R 777 ~
    allow:
      - rm -rf ~/app/build
      - rm -rf build ./* .
      - cd build && rm -rf ..
      - cd /tmp/a && rm -rf b
      - shred a
      - cat .ssh/config
      - (cd /etc && ls); echo a > motd

- name: the home folder where the call does not say which it is
  policy: {allow: [bash], deny: [bash(cat /home/dev/.aws/*), bash(cat ~/.ssh/*), bash(rm -rf /etc/*)]}
  want:
    deny: [cat ~/.aws/credentials, cat /home/dev/.ssh/config, cat /root/.ssh/config, cat ~/../dev/.ssh/config, rm -rf ~/../../etc/a]
    allow: [cat ~/notes, rm -rf ~/app/build]

- name: a deny on a field holds for a tool of any kind
  tool: Monitor
  policy: {allow: [Monitor], deny: [Monitor(command=tail *), Monitor(persistent=true)]}
  want:
    deny: [tail -f a, '{"command": "ls", "persistent": true}']
    allow: [ls, '{"command": "ls", "persistent": false}']

- name: a relative path in a deny starts at the call's folder
  cwd: /home/dev/app
  home: /home/dev
  policy: {allow: [bash], deny: [bash(cat ./secrets/*), bash(rm -rf .git), bash(rm -rf ./*), bash(shred ~)]}
  want:
    deny:
      - cat secrets/a
      - cat /home/dev/app/secrets/a
      - cat ~/app/secrets/a
      - cd secrets && cat a
      - rm -rf "$PWD/.git"
      - rm -rf "$(pwd)/.git"
      - shred ~+/..
      - env -C .. shred .
      - sudo --chdir=/home shred dev
      - cd "$X"; cd /home && shred dev
    allow: [cat /tmp/secrets/a, cat docs/secrets/a, rm -rf build, rm -rf /tmp/a/.git, env -C .. ls; shred .]

- name: a script's plain arguments need not fit the script's path
  policy: {allow: [bash(python scripts/*), bash(bash scripts/*), bash(node --test tests/*), bash(mysql -e SELECT*),
    bash(bash clean.sh out/*)]}
  want:
    allow: [python scripts/a.py prod --count 3, bash scripts/a.sh prod, "mysql -e 'SELECT * FROM a\\G'"]
    ask:
      - python a.py scripts/a.py
      - python scripts/a.py /etc/passwd
      - python scripts/../a.py prod
      - node --test tests/a.js other.js
      - bash clean.sh out/a src
      - mysql -e 'SELECT 1\G DROP TABLE a\G'

- name: the operators of find are no paths
  policy: {allow: [bash(find /var/log/*), bash(rm /tmp/*)]}
  want:
    allow: ['find /var/log/a \( -name a -o -name b \) ! -type d']
    ask: ['find /var/log/a /etc ! -type d', 'rm /tmp/a !']

- name: the paths that a script's words may name count towards its limit
  policy: {allow: [bash], deny: [bash(rm -rf ~)]}
  want:
    allow: ['d=packages/frontend; cd $d/$d/$d; cd $d/$d; cd $d; cd a; cd b; cd c; rm -rf {a..z}']
    deny/unresolved: ['d=packages/frontend; cd $d/$d/$d; cd $d/$d; cd $d; cd a; cd b; cd c; rm -rf {a..z}{a..z}{1..4}']
