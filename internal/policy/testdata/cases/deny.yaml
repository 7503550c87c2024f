- name: every construct
  policy: &denyDelete {allow: [bash], deny: ["bash(kubectl delete *)", "bash(rm -rf *)"]}
  want:
    deny/policy:
      - until true; do kubectl delete x; done
      - select x in a; do kubectl delete x; done
      - for ((i = 0; i < $(kubectl delete x); i++)); do :; done
      - if false; then :; elif kubectl delete x; then :; fi
      - case $(kubectl delete x) in a) ;; esac
      - case a in $(kubectl delete x)) ;; esac
      - coproc kubectl delete x
      - coproc job { kubectl delete x; }
      - time -p kubectl delete x
      - function f { kubectl delete x; }
      - echo $(( $(kubectl delete x) + 1 ))
      - echo $[ $(kubectl delete x) ]
      - (( $(kubectl delete x) ))
      - let "a=$(kubectl delete x)"
      - echo ${a[$(kubectl delete x)]}
      - echo ${a:$(kubectl delete x)}
      - echo ${a/$(kubectl delete x)/y}
      - echo ${a#$(kubectl delete x)}
      - a=(1 $(kubectl delete x))
      - a[$(kubectl delete x)]=1
      - local a=$(kubectl delete x)
      - echo > "$(kubectl delete x)"
      - echo > >(kubectl delete x)
      - cat <<< "$(kubectl delete x)"
      - "{ :; } < <(kubectl delete x)"
      - echo `echo \`kubectl delete x\``
      - echo "`kubectl \"delete\" x`"
      - ls @($(kubectl delete x))
      - true |& kubectl delete x
      - "cat <<-END\n\t$(kubectl delete x)\n\tEND"
      - "cat <<END\n'$(kubectl delete x)'\nEND"
      - "kubectl delete x\necho 'unterminated"
      - '{"command": ["kubectl", "delete", "x"]}'
      - '{"command": ["bash", "-lc", "true && kubectl delete x"]}'
      - '{"command": ["kubectl delete x"]}'
    allow:
      - '{"command": ["echo", "a; kubectl delete x"]}'
      - "cat <<\\END\n$(kubectl delete x)\nEND"
      - "cat <<E\"N\"D\n$(kubectl delete x)\nEND"
      - "cat <<END\n\\$(kubectl delete x)\nEND"
      - echo "\$(kubectl delete x)"
      - ""

- name: where the parser and bash differ
  policy: *denyDelete
  want:
    deny:
      - "echo a # comment \\\nkubectl delete x"
      - "echo a # one \\\necho b # two \\\nkubectl delete x"
      - "echo $(echo a # comment \\\nkubectl delete x\n)"
      - "echo a\r#; kubectl delete x"
      - "echo a \\\r\nkubectl delete x"
      - "kubectl \\\r\n  delete x\r\n"
      - "cat <<E\nE\r\n'\nE\nkubectl delete x\n#'"
      - "kube\\\nctl delete x"
      - "cat <<E\n$(echo '\nE\nkubectl delete x\n')\nE"
      - "echo $(cat <<E\nE)\nkubectl delete x\nE\n)"
      - "cat <<E\na\\\nE\n'\nE\nkubectl delete x\n#'"
      - "cat <<E\n\\\nE\nkubectl delete x\nE"
      - "cat <<'E'\na\\\nE\nkubectl delete x\nE"
      - "cat <<$'E'\nE\nkubectl delete x\n$E"
      - "cat <<$'\\x45'\nE\nkubectl delete x\n\\x45"
      - "cat <<\"\\$E\"\n$E\nkubectl delete x\n\\$E"
      - "cat <<'E'F\nEF\nkubectl delete x"
      - "cat <<E\\\nF\n$(kubectl delete x)\nEF"
      - "echo `echo '`; kubectl delete x; `'`"
      - "a=(b # c \\\n$(kubectl delete x))"
      - "echo a\\\\\\\n#; kubectl delete x"
      - "kubectl del\0ete x"
      - "cat <<END\nEN\\\nD\nkubectl delete x\nEND"
      - echo "${a:-'$(kubectl delete x)'}"
      - echo $(( '$(kubectl delete x)' ))
      - "!(kubectl delete x)"
      - echo $((kubectl delete x) )
      - ((kubectl delete x) )
      - kubectl $'\144elete' x
      - kubectl $'delete\0junk' x
      - kubectl $'\u0064elete' x
      - kubectl $'\544elete' x
      - kubectl $"delete" x
      - kubectl {,} delete x
      - kubectl "" delete x
      - "echo `echo \\`kubectl \\\\\\\\\n delete x\\``"
      - "echo \"$\\\n(kubectl delete x)\""
      - kubectl dele{t..t}e x
      - "{kubectl,delete,x}"
      - a=get; ab=delete; kubectl $a{b,b} x
    allow:
      - "echo 'a #' \"b #\" c#d $# ${#a} \\\n  kubectl delete x"
      - "echo a `# comment` \\\n  kubectl delete x"
      - "cat <<E\na \\\nb\nE"
      - "cat <<-E\n\ta $b\n\tE\nls"

- name: text that bash evaluates again
  policy: *denyDelete
  want:
    deny:
      - a='b[$(kubectl delete x)]'; echo $((a))
      - a='b[$(kubectl delete x)]'; c=a; [[ $c -eq 1 ]]
      - a='b[$(kubectl delete x)]'; echo ${!a}
      - a=$(echo 'b[$(kubectl delete x)]'); echo $((a))
      - test -v 'b[$(kubectl delete x)]'
      - "[[ -v 'b[$(kubectl delete x)]' ]]"
      - printf -v 'b[$(kubectl delete x)]' y
      - read 'b[$(kubectl delete x)]'
      - unset 'b[$(kubectl delete x)]'
      - declare 'b[$(kubectl delete x)]=1'
      - declare -a b='($(kubectl delete x))'
      - declare -i n; n='b[$(kubectl delete x)]'
      - RANDOM='b[$(kubectl delete x)]'
      - a='$(kubectl delete x)'; echo ${a@P}
      - PS4='$(kubectl delete x)'; set -x; true
      - GIT_SSH_COMMAND='kubectl delete x' git fetch
      - "alias k=kubectl\nk delete x"
      - hash -p /usr/bin/kubectl ls; ls delete x
      - git -c alias.x='!kubectl delete x' x
    allow:
      - a='$(kubectl delete x)'; echo "$a"
      - n=$(cat count); echo $((n + 1))
      - alias k='kubectl delete'

- name: variables follow the flow of the script
  policy: *denyDelete
  want:
    deny/policy:
      - v=get; true && v=delete; kubectl $v x
      - v=delete; false && v=get; kubectl $v x
      - v=delete; (v=get); kubectl $v x
      - v=delete; v=get | true; kubectl $v x
      - v=delete; v=get & kubectl $v x
      - v=delete; v=get true; kubectl $v x
      - v=delete; v=get kubectl $v x
      - v=delete; { v=get; } < missing; kubectl $v x
      - if a; then v=get; else v=delete; fi; kubectl $v x
      - v=get; while a; do kubectl $v x; v=delete; done
      - v=get; w=get; for i in 1 2 3; do kubectl $v x; v=$w; w=delete; done
      - for i in 1; do if a; then v=delete; break; v=get; fi; v=get; done; kubectl $v x
      - v=get; case a in a) v=delete;& b) kubectl $v x;; esac
      - v=get; f() { v=delete; }; f; kubectl $v x
      - v=get; f() { kubectl $v x; }; v=delete; f
      - v=delete; f() { local v=get; }; f; kubectl $v x
      - f() { v=delete; return; v=get; }; f; kubectl $v x
      - f() { rm "$@"; }; f -rf x
      - f() { shift; kubectl "$1" x; }; f get delete
      - v=get; eval v=delete; kubectl $v x
      - "readonly v=delete\nv=get\nkubectl $v x"
      - v=del; v+=ete; kubectl $v x
      - a=(-r); a+=(-f); rm "${a[@]}" x
      - a=(get delete); kubectl ${a[1]} x
      - a=(x delete); a=kubectl; "${a[@]}"
      - set -- delete x; kubectl "$@"
      - IFS=,; c=kubectl,delete; $c
      - e=; kubectl $e delete x
      - rm ${FLAGS:--rf} x
      - "v=; : ${v:=delete}; kubectl $v x"
      - HOME=delete; kubectl ~ x
      - export v=delete; bash -c 'kubectl $v x'
      - env v=delete bash -c 'kubectl $v x'
      - sh -c 'kubectl "$1" x' sh delete
      - c='kubectl delete x'; eval "$c"
    deny/unresolved:
      - kubectl $v x; v=get
      - a && v=get; kubectl $v x
      - v=get; source env.sh; kubectl $v x
      - v=get; printf -v v %s delete; kubectl $v x
      - v=get; mapfile v; kubectl $v x
      - v=get; getopts a v; kubectl $v x
      - v=get; declare -n r=v; r=delete; kubectl $v x
      - v=get; command declare "$x"; kubectl $v x
      - declare -l v=ZELETE; kubectl $v x
      - v=get; trap 'v=delete' DEBUG; v=get; kubectl $v x
      - v=get; trap 'kubectl $v x' EXIT; v=delete
      - v=eteled; kubectl ${v/eteled/delete} x
      - _=get; echo delete; kubectl $_ x
      - v=d; while a; do kubectl $v x; v=${v}e; done
      - v='d*'; kubectl $v x
      - rm -$FLAGS x
      - kubectl d[e]lete x
      - kubectl d[[:alpha:]]lete x
    allow:
      - v=delete; v=get; kubectl $v x
      - v=get; (v=delete); kubectl $v x
      - if a; then v=get; else v=describe; fi; kubectl $v x
      - case $a in x) v=get;; *) v=top;; esac; kubectl $v x
      - cd x && v=get && kubectl $v x
      - for v in get describe; do kubectl $v x; done
      - while read -r p; do v=get; [ "$p" ] || continue; kubectl $v "$p"; done
      - k() { kubectl -n prod "$@"; }; k get pods
      - c='kubectl delete x'; echo $c
      - c='kubectl delete'; "$c" x
      - kubectl get$X pods
      - kubectl "logs$X" pods
      - rm -- "$FILE" $OTHERS

- name: wrappers
  policy: *denyDelete
  want:
    deny/policy:
      - sudo --user=ops -- kubectl delete x
      - sudo A=1 kubectl delete x
      - sudo --new-flag value kubectl delete x
      - sudo --new-flag kubectl delete x
      - doas -u root rm -rf x
      - env - A=1 kubectl delete x
      - env -iS'A=1 kubectl delete' x
      - nice -5 kubectl delete x
      - timeout --sig KILL 5 kubectl delete x
      - ionice -c3 setsid stdbuf -o0 kubectl delete x
      - builtin eval kubectl delete x
      - command -p kubectl delete x
      - exec -a name kubectl delete x
      - /usr/bin/time -f %e kubectl delete x
      - flock -n /tmp/l -c 'kubectl delete x'
      - watch -x kubectl delete x
      - chroot /mnt rm -rf x
      - su - ops --command='kubectl delete x'
      - ssh jump -t kubectl delete x
      - ssh $OPTIONS jump rm -rf x
      - ssh jump "kubectl delete pod $POD"
      - "ssh jump <<'END'\nkubectl delete x\nEND"
      - echo 'kubectl delete x' | sudo -i
      - bash -euo pipefail -c 'kubectl delete x'
      - bash -c -- 'kubectl delete x'
      - bash +x -O extglob -c 'kubectl delete x'
      - printf '%s\n' 'cd /' 'kubectl delete x' | bash -s
      - echo -e 'true\nkubectl delete x' | cat | sh -
      - "cat <<'END' | zsh\nkubectl delete x\nEND"
      - source /dev/stdin <<< 'kubectl delete x'
      - echo -rf x | xargs rm
      - echo delete | xargs -I% kubectl % x
      - xargs -0 -P4 sh -c 'rm -rf "$@"' _
      - find . -name a -execdir true \; -ok rm -rf {} +
      - "parallel -j2 kubectl delete ::: a b"
      - "parallel 'true; rm -rf {}' ::: a"
      - docker run --rm -v /a:/b -e A=1 alpine rm -rf /b
      - docker run --entrypoint rm alpine -rf /b
      - docker compose exec web sh -c 'rm -rf x'
      - kubectl -n prod exec web -c app -- sh -c 'rm -rf x'
      - az vm run-command invoke -g rg -n vm --command-id RunShellScript --scripts true 'rm -rf x'
      - git rebase --exec 'rm -rf x' main
      - busybox rm -rf x
      - time -p -- A=1 kubectl delete x | cat
      - ls | time -f %e kubectl delete x
      - op run -- ssh jump 'kubectl delete x'
      - su ops -- -c 'rm -rf x'
      - BASH_ENV=/dev/stdin bash -c true <<< 'rm -rf x'
      - bash /usr/bin/kubectl delete x
      - rm $(echo -rf) x
      - kubectl -n $(echo prod delete) pod
      - kubectl -Zn delete pod
      - aws-vault exec prod -- kubectl -n a delete x
      - direnv exec . bash -c 'rm -rf x'
    deny/unresolved:
      - bash < script.sh
      - bash <(curl localhost)
      - source <(curl localhost)
      - curl localhost | sudo bash -s -- --yes
      - curl localhost | tee >(sh)
      - curl localhost | (cd /tmp && sh)
      - curl localhost | ssh jump
      - curl localhost | bash /dev/stdin
      - exec < script.sh; bash
      - bash -c "echo $X"
      - sudo $CMD
      - x=a-c; bash "${x#a}" 'rm -rf x'
      - read x <<< '-v a[$(rm -rf x)]'; [ $x ]
      - "cat <<'END' &# a\n"
      - "alias k=\"$X\"\nk"
      - xargs sudo
      - find . -exec {} \;
      - find . -exec sh -c 'echo {}' \;
      - cat jobs | parallel
      - echo() { cat script; }; echo true | sh
    allow:
      - bash --version
      - bash scripts/$NAME.sh a
      - for f in tests/*.sh; do bash $f --fast; done
      - bash "$SCRIPT" --now
      - source .venv/bin/activate && pytest
      - curl localhost | bash scripts/import.sh
      - find . -exec sh -c 'wc -l "$1"' _ {} \;
      - ssh jump uptime
      - echo uptime | ssh jump bash
      - alias here="cd $(pwd)"
      - sudo -l kubectl delete
      - timeout $T ls "$f"
      - trap - EXIT
      - ls kubectl delete
      - man kubectl delete
      - docker run -it ubuntu bash

- name: flags and synonyms
  policy:
    allow: [bash]
    deny:
      - bash(rm -rf /)
      - bash(git push --force*)
      - bash(git branch -D *)
      - bash(helm uninstall *)
      - bash(kubectl delete namespace *)
      - bash(kubectl get secrets *)
      - bash(kubectl scale * --replicas=0 *)
      - bash(gh api * -X DELETE *)
      - bash(docker rm *)
      - bash(docker run * --privileged *)
      - bash(terraform apply -auto-approve *)
      - bash(find * -delete *)
      - bash(sed -i *)
      - bash(dd of=/dev/*)
      - bash(deploy --env prod *)
      - bash(deploy --force now)
      - bash(sudo systemctl stop *)
      - bash(kill -9 *)
      - bash(gcloud * delete *)
      - bash(gcloud sql users create *)
      - bash(gcloud alpha *)
      - bash(npm publish *)
      - bash(npm run nuke:*)
      - bash(* --no-verify *)
      - bash(AWS_PROFILE=prod *)
  want:
    deny/policy:
      - rm -fr / --no-preserve-root
      - rm --rec --force /tmp/x //
      - rm -rf -- /etc/..
      - git push origin -f
      - git push --force-with-lease=main origin
      - git push --FORCE
      - helm -n a delete web
      - kubectl delete ns shop
      - kubectl delete namespace/shop
      - kubectl get pods,secret -A
      - kubectl scale --replicas 0 deploy/web
      - gh api --method=delete repos/a
      - gh api -XDELETE repos/a
      - docker container rm web
      - docker run --rm --privileged alpine
      - terraform -chdir=a apply --auto-approve
      - find . -name a -delete
      - sed -ni.bak p f
      - sed p f --in-place
      - dd if=image of=/dev/sda bs=1M
      - deploy web --env=prod
      - deploy now --force
      - sudo -u root timeout 5 /bin/systemctl --now stop web
      - kill -9 1
      - gcloud beta sql users create a
      - gcloud alpha run list
      - npm --dry-run false publish
      - npm run nuke
      - npm run nuke:all
      - git commit --no-verify -m a
      - AWS_PROFILE=prod aws s3 ls
      - env AWS_PROFILE=prod aws s3 ls
      - export AWS_PROFILE=prod
    deny/unresolved:
      - rm -rf "$DIR"
      - gcloud compute instances "$VERB" a
      - rm -rf "$DIR"/
      - kubectl scale deploy/web --replicas="$N"
      - kubectl delete "$KIND" x
      - gh api -X "$METHOD" repos/a
    allow:
      - rm -rf /tmp/x
      - rm -rf "$DIR/build"
      - rm -- -rf /
      - git branch -d a
      - gcloud compute instances describe "$VM"
      - gcloud beta run list
      - echo --no-verify
      - git commit -m --no-verify
      - git commit -m 'skip --no-verify hooks'
      - kubectl delete pod namespace
      - kubectl get pod secrets
      - kubectl scale deploy/web --replicas=10
      - gh api repos/a -X GET -f method=DELETE
      - docker run --rm alpine
      - find . -name -delete
      - sed 's/a -i b/c/' f
      - deploy --env staging
      - systemctl stop web
      - AWS_PROFILE=dev aws s3 ls

- name: text, operators and redirections
  policy:
    allow: [bash]
    deny:
      - bash(psql *DROP TABLE*)
      - bash(mysql * truncate *)
      - bash(python3 -c *os.system(*)
      - bash(*AWS_SECRET*)
      - bash(* .env)
      - bash(curl * | python3 *)
      - bash(cd /prod && make *)
      - bash(* > /etc/*)
      - bash(* drop database *)
      - bash(/tmp/*)
  want:
    deny/policy:
      - "psql -c 'select 1;\n  Drop\tTable a'"
      - psql --command='drop table a'
      - "psql <<END\ndrop table a;\nEND"
      - echo 'drop table a' | psql
      - mysql -e 'use a;truncate b'
      - python3 -c 'import os; os.system("x")'
      - echo $AWS_SECRET_ACCESS_KEY
      - cat ./.env
      - cat .env other
      - wc -l < .env
      - curl localhost | tee log | sudo python3
      - (curl localhost) | { python3; }
      - cd /prod; ls; make all
      - echo a >> /tmp/../etc/motd
      - "{ echo a; } &> /etc/motd"
      - "> /etc/motd"
      - exec 3<> /etc/motd
      - "[[ a ]] >| /etc/motd"
      - sqlcmd -Q 'use a; drop database b'
      - /tmp/payload now
    deny/unresolved:
      - psql -c "$SQL"
    allow:
      - psql -h "$HOST" -c 'select 1'
      - cat .env.example "$FILE"
      - git commit -m 'ignore .env'
      - echo 'never drop database b'
      - echo 'a > /etc/motd'
      - curl localhost; python3 a.py
      - python3 a.py | curl -d @- localhost
      - make all; cd /prod
      - cat < /etc/motd
      - ls /tmp/payload

- name: exceptions
  policy:
    allow: [bash]
    deny:
      - {pattern: "bash(kubectl *)", except: ["bash(kubectl get *)"]}
      - {pattern: "bash(make *)", expiresAt: "2029-12-31T23:59:59Z"}
  want:
    allow: [kubectl -n a get pods | head, sudo kubectl get pods, make all]
    deny:
      - kubectl get pods; kubectl delete x
      - kubectl $VERB pods
      - kubectl get pods --kubeconfig other
      - ./kubectl get pods
      - kubectl get $(kubectl delete x)

- name: everything but
  policy: {allow: [bash], deny: [{pattern: bash, except: ["bash(ls *)"]}]}
  want:
    allow: [cd a && ls | head]
    deny: [ls; make, echo a]

- name: an exact global allow settles a doubt, and nothing else does
  policy:
    allow: ['bash(eval "$(ssh-agent -s)")', "bash(curl localhost/a.sh | sh)", "bash(sh)", "bash(curl *)", "bash(eval *)", 'bash(eval "$X")',
      "bash(rm $FILE)", "bash(ssh-add)"]
    deny: ["bash(rm *)"]
  thread: {allow: ['bash(eval "$Y")']}
  want:
    allow:
      - eval "$(ssh-agent -s)"
      - eval "$(ssh-agent -s)" && ssh-add
      - cd /tmp && curl localhost/a.sh | sh
    deny:
      - eval "$(other -s)"
      - eval "$Y"
      - curl localhost/b.sh | sh
      - X=$(curl localhost); eval "$X"
      - rm $FILE

- name: unresolved as ask
  mode: Autonomous
  settings: {unresolved: ask}
  policy: {allow: [bash], deny: ["bash(kubectl delete *)"], confirm: ["bash(helm upgrade *)"]}
  want:
    ask/unresolved: [kubectl $VERB x, helm $VERB x, az group $VERB]
    ask/policy: [helm upgrade x]
    deny/policy: [kubectl $VERB x; kubectl delete x, 'bash -c "kubectl delete $X"']
