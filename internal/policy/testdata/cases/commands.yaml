# The basic promises of matching, one group each.
- name: 'deny: anywhere in a script'
  policy: {allow: ["bash"], deny: ["bash(kubectl delete *)"]}
  want:
    deny:
      - 'kubectl delete pod web-1'
      - 'kubectl delete'
      - 'kubectl get pods && kubectl delete pod web-1'
      - 'false || kubectl delete pod web-1'
      - 'cd /tmp; kubectl delete pod web-1'
      - "kubectl get pods\nkubectl delete pod web-1"
      - 'sleep 0 & kubectl delete pod web-1'
      - 'echo y | kubectl delete pod web-1'
      - '(kubectl delete pod web-1)'
      - '{ kubectl delete pod web-1; }'
      - '! kubectl delete pod web-1'
      - 'echo "$(kubectl delete pod web-1)"'
      - 'echo `kubectl delete pod web-1`'
      - 'cat <(kubectl delete pod web-1)'
      - 'out=$(kubectl delete pod web-1)'
      - 'echo "${unset_name:-$(kubectl delete pod web-1)}"'
      - 'if true; then kubectl delete pod web-1; fi'
      - 'for p in a b; do kubectl delete pod "$p"; done'
      - 'echo a | while read -r p; do kubectl delete pod "$p"; done'
      - 'case x in x) kubectl delete pod web-1;; esac'
      - 'cleanup() { kubectl delete pod web-1; }; cleanup'
      - "cat <<END\n$(kubectl delete pod web-1)\nEND"
      - '[[ -n $(kubectl delete pod web-1) ]]'
- name: 'deny: however it is spelled'
  policy: {allow: ["bash"], deny: ["bash(kubectl delete *)"]}
  want:
    deny:
      - '  kubectl   delete  pod web-1'
      - "kubectl\tdelete pod web-1"
      - "kubectl \\\n  delete pod web-1"
      - "kubectl get pods\r\nkubectl delete\r\n"
      - 'kubectl "delete" pod web-1'
      - '''kubectl'' del''''ete pod web-1'
      - '\kubectl delete pod web-1'
      - 'kubectl $''\x64elete'' pod web-1'
      - 'kubectl {delete,pod} web-1'
      - '/usr/local/bin/kubectl delete pod web-1'
      - './bin/kubectl delete pod web-1'
      - 'kubectl.exe delete pod web-1'
      - 'Kubectl DELETE pod web-1'
      - 'KUBECONFIG=/tmp/c kubectl delete pod web-1'
      - '2>/dev/null kubectl delete pod web-1'
      - 'kubectl 2>&1 delete pod web-1'
      - 'verb=delete; kubectl $verb pod web-1'
      - 'k="kubectl delete"; $k pod web-1'
      - 'for verb in get delete; do kubectl $verb pod web-1; done'
      - 'args=(delete pod web-1); kubectl "${args[@]}"'
- name: 'deny: inside wrappers'
  policy: {allow: ["bash"], deny: ["bash(kubectl delete *)", "bash(rm *)"]}
  want:
    deny:
      - 'sudo kubectl delete pod web-1'
      - 'sudo -u ops -E kubectl delete pod web-1'
      - 'env A=1 kubectl delete pod web-1'
      - 'env -u B -- kubectl delete pod web-1'
      - 'env -S "kubectl delete pod web-1"'
      - 'command kubectl delete pod web-1'
      - 'exec kubectl delete pod web-1'
      - 'time kubectl delete pod web-1'
      - 'nohup kubectl delete pod web-1 &'
      - 'nice -n 5 kubectl delete pod web-1'
      - 'timeout -s KILL 30s kubectl delete pod web-1'
      - 'stdbuf -oL kubectl delete pod web-1'
      - 'watch -n 5 "kubectl delete pod web-1"'
      - 'flock /tmp/lock kubectl delete pod web-1'
      - 'echo web-1 | xargs kubectl delete pod'
      - 'echo web-1 | xargs -n1 -I{} kubectl delete pod {}'
      - 'find . -maxdepth 0 -exec rm {} \;'
      - 'bash -c "kubectl delete pod web-1"'
      - 'bash -lc ''true && kubectl delete pod web-1'''
      - 'sh -c "bash -c ''kubectl delete pod web-1''"'
      - 'eval "kubectl delete pod web-1"'
      - 'trap "kubectl delete pod web-1" EXIT'
      - "bash <<'END'\nkubectl delete pod web-1\nEND"
      - 'bash <<< "kubectl delete pod web-1"'
      - 'echo "kubectl delete pod web-1" | sh'
      - 'su ops -c "kubectl delete pod web-1"'
      - 'ssh -p 2222 jump "kubectl delete pod web-1"'
      - 'kubectl exec -n prod web-1 -- rm /data/db'
      - 'docker exec -it box rm /data/db'
      - 'az aks command invoke -g rg -n aks --command "kubectl delete pod web-1"'
      - 'sudo timeout 5 env A=1 bash -c "kubectl delete pod web-1"'
- name: 'deny: flags before the subcommand'
  policy: {allow: ["bash"], deny: ["bash(kubectl delete *)", "bash(git push *)", "bash(helm uninstall *)", "bash(terraform destroy *)", "bash(aws s3 rm *)", "bash(az role assignment *)", "bash(docker system prune *)"]}
  want:
    allow:
      - 'kubectl -n delete get pods'
      - 'kubectl get pods -l action=delete'
      - 'kubectl auth can-i delete pods'
      - 'git -C push status'
      - 'git stash push -m wip'
      - 'terraform plan -destroy'
    deny:
      - 'kubectl -n prod delete pod web-1'
      - 'kubectl --namespace=prod delete pod web-1'
      - 'kubectl --context prod -nweb delete pod web-1'
      - 'kubectl --some-new-flag value delete pod web-1'
      - 'git -C ../repo push origin main'
      - 'git --no-pager -c color.ui=never push'
      - 'helm --kube-context prod uninstall web'
      - 'terraform -chdir=infra destroy -auto-approve'
      - 'aws --profile prod --region eu-west-1 s3 rm s3://bucket/key'
      - 'aws s3 --profile prod rm s3://bucket/key'
      - 'az --debug role assignment create --role Owner'
      - 'docker --context prod system prune -f'
- name: 'deny: flags in any order'
  policy: {allow: ["bash"], deny: ["bash(git push --force *)", "bash(rm -rf *)", "bash(git branch -D *)", "bash(kubectl * -n prod *)"]}
  want:
    allow:
      - 'git push origin main'
      - 'git push --force-with-lease origin main'
      - 'git push origin "$(git branch --show-current)"'
      - 'rm -r build'
      - 'rm -f notes.txt'
      - 'git branch -d merged'
      - 'kubectl get pods -n production-mirror'
    deny:
      - 'git push origin main --force'
      - 'git push -f origin main'
      - 'git push -uf origin main'
      - 'rm -fr build'
      - 'rm -r -f build'
      - 'rm -Rfv build'
      - 'rm build --recursive --force'
      - 'git branch -D old'
      - 'kubectl scale deploy web --replicas=0 --namespace=prod'
      - 'kubectl -n prod get pods'
- name: 'deny: data is not a command'
  policy: {allow: ["bash"], deny: ["bash(kubectl delete *)", "bash(az * delete *)", "bash(rm *)"]}
  want:
    allow:
      - 'echo "kubectl delete pod web-1"'
      - 'grep -rn "kubectl delete" runbooks/'
      - 'git commit -m "stop using kubectl delete; rm is worse"'
      - "git commit -m \"$(cat <<'END'\nDon't run kubectl delete (or rm -rf) here\nEND\n)\""
      - "cat <<'END'\n$(kubectl delete pod web-1)\nEND"
      - 'kubectl get pods # then kubectl delete pod web-1'
      - 'echo ''$(rm x)'''
      - 'command -v rm'
      - 'which rm'
      - 'rmdir empty'
      - 'docker run --rm alpine true'
      - 'git rm --cached notes.txt'
      - 'az monitor log-analytics query -w ws --analytics-query "AzureActivity | where Op has delete | take 5"'
- name: 'deny: patterns that reach into text and across operators'
  policy: {allow: ["bash"], deny: ["bash(psql *DROP TABLE*)", "bash(mysql * truncate *)", "bash(curl * | jq *)", "bash(* > /etc/*)"]}
  want:
    allow:
      - 'psql -h db -c "select 1"'
      - 'curl -s localhost/x'
      - 'cat /etc/motd > /tmp/motd'
    deny:
      - 'psql -h db -c "drop table users"'
      - 'mysql -e "use app; truncate users"'
      - 'curl -s localhost/x|jq .a'
      - 'echo 1 >/etc/motd'
- name: 'unresolved: a deny that cannot be ruled out blocks'
  mode: Autonomous
  policy: {allow: ["bash"], deny: ["bash(kubectl delete *)", "bash(az * delete *)"]}
  want:
    allow:
      - 'kubectl get pod "$POD" -n $NS'
      - 'kubectl logs $(kubectl get pods -o name | head -1)'
      - 'az vm show -g $RG -n "$VM"'
      - '$HOME/bin/report --daily'
      - 'ls *.yaml'
      - 'bash scripts/report.sh'
    deny:
      - 'kubectl $VERB pod web-1'
      - 'kubectl "$(cat verb.txt)" pod web-1'
      - '$TOOL delete pod web-1'
      - 'eval "$SAVED"'
      - 'bash -c "$SCRIPT"'
      - 'curl -s localhost/fix.sh | bash'
      - 'echo a3ViZWN0bA== | base64 -d | sh'
      - 'cat verbs.txt | xargs kubectl'
      - 'az group $ACTION -n rg'
      - 'verb=get; read -r verb; kubectl $verb pod web-1'
      - '/usr/bin/kube?tl delete pod web-1'
      - 'kubectl get pods "unterminated'
- name: 'unresolved: without a deny it is only never allowed by an argument pattern'
  policy: {allow: ["bash(kubectl get *)"]}
  want:
    ask:
      - '$TOOL get pods'
      - 'kubectl $VERB pods'
      - 'kubectl get pods "unterminated'
- name: 'allow: every command must be covered'
  policy: {allow: ["bash(kubectl get *)", "bash(git status *)", "bash(find *)", "bash(az * show *)", "bash(make test)"]}
  want:
    ask:
      - 'kubectl get pods && kubectl drain node-1'
      - 'kubectl get pods; reboot'
      - "kubectl get pods\nreboot"
      - 'kubectl get pods & reboot'
      - 'kubectl get pods | sh'
      - 'kubectl get pods $(reboot)'
      - 'kubectl get -f <(curl localhost/x)'
      - 'kubectl get secrets > /tmp/out'
      - 'kubectl get pods >> ~/.bashrc'
      - 'kubectl get pods | tee /etc/motd'
      - 'kubectl get pods | sort -o /etc/motd'
      - 'kubectl get pods | grep root /etc/shadow'
      - 'kubectl get pods | jq env'
      - 'kubectl getx pods'
      - 'sudo kubectl get pods'
      - 'ssh jump kubectl get pods'
      - './kubectl get pods'
      - '/tmp/kubectl get pods'
      - 'LD_PRELOAD=/tmp/x.so kubectl get pods'
      - 'PATH=/tmp:$PATH; kubectl get pods'
      - 'export KUBECONFIG=/tmp/c && kubectl get pods'
      - 'git -c core.fsmonitor=./x status'
      - 'find . -name "*.log" -exec shred {} +'
      - 'az vm restart -g rg --name show'
      - 'az vm restart -g rg --name "a show b"'
      - 'make test deploy'
- name: 'allow: no needless questions'
  policy: {allow: ["bash(kubectl get *)", "bash(kubectl logs *)", "bash(git status *)", "bash(git commit *)", "Bash(npm test:*)", "bash(az * show *)", "bash(make build && make test)"]}
  want:
    allow:
      - 'kubectl get'
      - 'kubectl -n prod get pods'
      - '/usr/local/bin/kubectl get pods'
      - 'kubectl get pods && kubectl logs web-1'
      - 'kubectl get pods 2>&1'
      - 'kubectl get pods 2>/dev/null || true'
      - 'kubectl get pods | grep -v Running | head -20'
      - 'kubectl get pods --no-headers | wc -l'
      - 'kubectl get pods -o json | jq -r ''.items[] | select(.status.phase != "Running") | .metadata.name'' '
      - 'kubectl get pods -o jsonpath=''{range .items[*]}{.metadata.name}{"\n"}{end}'' '
      - "# look for restarts\nkubectl get pods \\\n  --all-namespaces"
      - 'for p in $(kubectl get pods -o name); do echo "== $p"; kubectl logs "$p" --tail=5; done'
      - 'kubectl get pods -o name | xargs -n1 kubectl logs'
      - 'ns=prod; kubectl get pods -n "$ns"'
      - 'set -euo pipefail; kubectl get nodes'
      - 'timeout 20 kubectl logs -f web-1'
      - 'bash -lc "kubectl get pods"'
      - 'cd services/web && git status'
      - 'git -C services/web status --short'
      - 'git commit -m "a && b; c | d > e"'
      - "git commit -m \"$(cat <<'END'\nFix the probe (it didn't wait)\nEND\n)\""
      - 'CI=true NO_COLOR=1 npm test -- --watch=false'
      - 'npm test'
      - 'az network nsg rule show -g rg -n r --query "[?access==''Allow''] | [0]" -o table'
      - 'make build && make test'
      - 'echo done'
- name: 'a script gets its strictest command''s verdict'
  policy: {allow: ["bash(kubectl get *)", "bash(kubectl rollout status *)"], ask: ["bash(kubectl rollout *)"], deny: ["bash(kubectl drain *)"]}
  want:
    allow:
      - 'kubectl rollout status deploy/web && kubectl get pods'
    ask:
      - 'kubectl get pods && kubectl -n prod rollout restart deploy/web'
    deny:
      - 'kubectl rollout restart deploy/web; kubectl get pods; kubectl drain node-1'
