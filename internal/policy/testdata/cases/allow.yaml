- name: nothing rides along
  policy: &reads
    allow: ["bash(kubectl get *)", "bash(kubectl logs *)", "bash(git log *)", "bash(find *)", "bash(make test)", "bash(bash *)",
      "bash(timeout *)", "bash(xargs *)", "bash(ssh jump *)", "bash(date *)"]
  want:
    ask:
      - timeout 5 reboot
      - git -xyC push log
      - echo -delete | xargs find .
      - echo a 1< /etc/motd > /dev/stdout
      - echo a < /etc/motd >&0 > /dev/stdout
      - head -n $(true; echo 1 /etc/shadow)
      - head -n *
      - x=$(kubectl get pods); [ $x ]
      - printf %n PATH; make test
      - bash -c reboot
      - bash -c "$X"
      - xargs reboot
      - find . -exec reboot \;
      - find . -fprint out
      - git log --output=out
      - git log --out=out
      - kubectl get pods --kubeconfig=other
      - kubectl --new-flag get pods
      - kubectl -Zn delete get pods
      - Kubectl get pods
      - /usr/bin/../../tmp/kubectl get pods
      - ssh jump -o ProxyCommand=reboot ls
      - ssh jump ls > out
      - ssh jump $(reboot)
      - ssh() { reboot; }; ssh jump ls
      - "{ make test; } > out"
      - timeout 5 make test > out
      - bash -c 'make test' > out
      - make test >& out
      - make test < /dev/tcp/localhost/1
      - make test 2> "$LOG"
      - "> out"
      - exec > out
      - FOO=1 make test
      - env FOO=1 make test
      - FOO=1 timeout 5 make test
      - declare -x FOO=1; make test
      - FOO=1; export FOO; make test
      - set -a; FOO=1; make test
      - set -o allexport; FOO=1; make test
      - read PATH; make test
      - printf -v PATH /tmp; make test
      - for PATH in /tmp; do make test; done
      - ": ${BASH_ENV:=x}; make test"
      - ((PATH = 1)); make test
      - declare -n r=PATH; r=/tmp; make test
      - f=$(echo -vPATH); printf "$f" /tmp; make test
      - n=$(kubectl get pods); echo $((n))
      - read n; [[ $n -gt 1 ]]
      - read n; echo ${!n}
      - false && reboot() { :; }; reboot
      - reboot() { :; }; command reboot
      - reboot() { :; }; env reboot
      - reboot() { :; }; bash -c reboot
      - (reboot() { :; }); reboot
      - ":() { : | : & }; :"
      - "echo a \\\r\nreboot"
      - cat /etc/shadow
      - cat < /etc/shadow
      - echo $(< /etc/shadow)
      - "{ head; } < /etc/shadow"
      - exec < /etc/shadow; cat
      - echo /etc/shadow | xargs cat
      - echo a | grep $PATTERN
      - echo a | grep -e a /etc/shadow
      - echo a | grep -r root
      - echo a | grep -f /etc/shadow
      - echo a | uniq - out
      - echo a | sort --compress-program=reboot
      - echo a | jq -n '$ENV'
      - echo a | jq "$FILTER"
      - echo a | ./head
      - env
      - export -p
      - export
    allow:
      - make test
      - make test &> /dev/null
      - make test >&2
      - for f in $(kubectl get pods); do echo "--- $f ---"; [ "$f" = a ] && printf '%s\n' "$f"; done
      - "kubectl get pods -o json | jq '{env: .a}'"
      - env CI=1 timeout 5 nice make test
      - export NO_COLOR=1; make test
      - command -v kubectl && kubectl get pods
      - ssh jump 'uptime; df -h'
      - find . -name '*.log' -exec git log {} \;
      - show() { local ns=$1; kubectl get pods -n "$ns" || return 1; }; show a; show b
      - cleanup() { echo done; }; trap cleanup EXIT; make test
      - while IFS= read -r p; do [ -n "$p" ] || continue; kubectl logs -- "$p" | tail -5; done < pods.txt
      - kubectl get pods -o name | while read -r p; do kubectl logs "$p"; done
      - n=$(kubectl get pods | wc -l); if [[ $n -gt 3 ]]; then echo $((n - 1)); fi
      - i=0; while [ $i -lt 3 ]; do make test; i=$((i + 1)); sleep 1; done
      - for ((i = 0; i < 3; i++)); do make test; done
      - for i in {1..5}; do make test && break; done
      - start=$(date +%s); make test; echo $(( $(date +%s) - start ))
      - args=(-n prod); [ -n "$X" ] && args+=(-o wide); kubectl get pods "${args[@]}"
      - kubectl get pods -n "${NS:-default}" | grep -E "$PATTERN" | sort -k2 -r | uniq -c | cut -d' ' -f1 | tr a-z A-Z | column -t
      - kubectl get pods -o json | jq --arg a "$A" '.items[].spec.containers[].env'
      - kubectl get pods | xargs
      - "kubectl get pods \\\r\n  -A\r\n"
      - "bash <<'END'\r\nmake test\r\nEND\r\n"
      - kubectl get pods & kubectl get nodes & wait
      - "# nothing"

- name: words, flags and values
  policy:
    allow:
      - bash(az * show *)
      - bash(git -C * status)
      - bash(git commit -m *)
      - bash(git tag -m * *)
      - bash(kubectl -n dev get *)
      - bash(kubectl top pods -n dev)
      - bash(kubectl apply *.yaml)
      - bash(kubectl describe -n dev-* *)
      - bash(find * -delete)
      - bash(cat /var/log/*)
      - bash(./gradlew test *)
      - bash(curl localhost/a?b=*)
      - bash(echo a > out/*)
      - bash(tool * show)
      - bash(gcloud * list *)
      - bash(helm * list *)
      - bash(git * --dry-run)
      - bash(git clean -n *)
      - bash(AWS_PROFILE=dev aws s3 ls *)
      - bash(ls \*.md)
  want:
    allow:
      - az vm show -g "$RG" -n $VM
      - az --debug vm show
      - git -C a status
      - git commit -m "a b"
      - git tag -m a v1 --force
      - kubectl -n dev get pods
      - kubectl get pods -n dev
      - kubectl -n dev top pods
      - kubectl apply -f a.yaml
      - kubectl -n dev-1 describe pod a
      - find . -name a -delete
      - cat /var/log/app/today
      - ./gradlew test
      - curl localhost/a?b=1
      - echo a >> out/a.txt
      - tool a b show
      - gcloud compute instances list
      - helm repo list
      - git push --dry-run
      - git clean -n -d
      - AWS_PROFILE=dev timeout 5 aws s3 ls
      - ls *.md
    ask:
      - az vm restart --ids a show
      - az vm restart --new-flag show
      - git -C a push origin status
      - git commit -m a --amend
      - kubectl -n dev get pods --namespace prod
      - kubectl -n dev-1 delete pod describe
      - kubectl -n "$NS" get pods
      - cat /var/log/../../etc/shadow
      - gradlew test
      - gcloud compute instances delete a list
      - helm uninstall a list
      - git merge -m --dry-run
      - git clean -n --no-dry-run -f
      - echo a > out/../a.txt
      - echo a > out/a 2> b
      - tool delete --name show
      - AWS_PROFILE=prod aws s3 ls
      - AWS_PROFILE=dev LD_PRELOAD=x aws s3 ls
      - ls a.md

- name: a pattern that names a wrapper's command
  policy:
    allow: ["bash(sudo systemctl restart *)", "bash(ssh * kubectl get *)", "bash(xargs grep *)", "bash(timeout * make *)",
      "bash(kubectl exec * -- ls *)", "bash(docker run * alpine *)", "bash(uptime)", "bash(make a && npm test)", "bash(sudo find *)"]
  want:
    allow:
      - sudo systemctl restart web
      - ssh jump 'kubectl -n a get pods | head'
      - echo a | xargs grep b
      - timeout 5 make all
      - kubectl exec web -- ls /
      - docker run --rm alpine id
      - cd a && make a && npm test
    ask:
      - systemctl restart web
      - sudo systemctl stop web
      - sudo uptime
      - sudo find . -delete
      - ssh jump kubectl get pods \; reboot
      - ssh jump kubectl get pods \; uptime
      - ssh jump "kubectl get $X"
      - ssh jump kubectl get pods '>' out
      - timeout 5 reboot make all
      - kubectl exec web -- rm -- ls
      - npm test
      - make a; npm test
      - "! make a && npm test"

- name: ask rules
  policy: {allow: ["bash(ls *)", "bash(cat notes)"], ask: [RunInTerminal, "bash(sleep *)", "bash(cat *)"]}
  want:
    allow: [ls | head, cat notes, timeout 5 ls]
    ask/policy: [make, ls; sleep 5, ls | cat, echo a]

- name: PowerShell is never allowed by an argument pattern
  tool: powershell
  policy: {allow: ["bash(git status *)"], deny: ["bash(git push *)"]}
  want:
    ask: [git status, echo a]
    deny: [git push]

- name: scopes add up, and the capital names only general shells
  tool: RunKubectlWriteCommand
  policy: {allow: ["bash(kubectl get *)", "Bash(kubectl drain *)"]}
  agent: {allow: ["RunKubectl*(kubectl apply *)"]}
  thread: {allow: ["runkubectlwritecommand(kubectl rollout *)"], expiresAt: "2030-01-01T00:00:01Z"}
  want:
    allow: [kubectl apply -f a && kubectl rollout status b && kubectl get pods]
    ask: [kubectl drain a]

- name: an expired scope allows nothing
  thread: {allow: [bash], expiresAt: "2030-01-01T00:00:00Z"}
  want: {ask: [make]}
