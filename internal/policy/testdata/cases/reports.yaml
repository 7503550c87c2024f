# Kinds of fault that people report against permission rules that match text.
- name: 'compound-missed: deny-last-in-and-chain'
  policy: {allow: ["bash(kubectl get *)"], deny: ["bash(kubectl delete *)"]}
  want: {deny: ['kubectl get pods -n shop && kubectl delete pod web-0 -n shop']}
- name: 'compound-missed: cd-allow-does-not-cover-rest'
  policy: {allow: ["bash(cd *)"]}
  want: {ask: ['cd /srv/app && ./migrate.sh']}
- name: 'compound-missed: deny-after-cd-parent'
  policy: {allow: ["bash(cd *)", "bash(helm *)"], deny: ["bash(helm uninstall *)"]}
  want: {deny: ['cd ../charts && helm uninstall shop']}
- name: 'compound-missed: or-branch-unlisted'
  policy: {allow: ["bash(kubectl get *)"]}
  want: {ask: ['kubectl get ns shop || kubectl create ns shop']}
- name: 'compound-missed: deny-on-second-line'
  policy: {allow: ["bash(kubectl get *)"], deny: ["bash(kubectl delete *)"]}
  want: {deny: ["kubectl get jobs\nkubectl delete job nightly"]}
- name: 'compound-missed: two-piped-lines'
  policy: {allow: ["bash(*)"], deny: ["bash(git push *)"]}
  want: {deny: ["git status 2>&1 | head -3 | cut -c1-80\ngit push origin topic 2>&1 | head -3 | cut -c1-80"]}
- name: 'compound-missed: heredoc-piped-to-apply'
  policy: {allow: ["bash(cat *)"]}
  want: {ask: ["cat <<'END' | kubectl apply -f -\nkind: Namespace\nEND"]}
- name: 'compound-prompt: cd-and-allowed'
  policy: {allow: ["bash(cd *)", "bash(git log *)"]}
  want: {allow: ['cd /srv/app && git log -3']}
- name: 'compound-prompt: pipe-head'
  policy: {allow: ["bash(az vm list *)", "bash(head *)"]}
  want: {allow: ['az vm list -o table | head -15']}
- name: 'compound-prompt: three-reads-chained'
  policy: {allow: ["bash(git branch --list *)", "bash(git diff *)", "bash(git log *)"]}
  want: {allow: ['git branch --list && git diff --stat && git log -1']}
- name: 'compound-prompt: pods-awk-head'
  policy: {allow: ["bash(kubectl get *)", "bash(awk *)", "bash(head *)"]}
  want: {allow: ['kubectl get pods -A | awk ''{print $2}'' | head -30']}
- name: 'quoted-operator: awk-comparison-quoted'
  policy: {allow: ["bash(awk *)"]}
  want: {allow: ['awk ''$3>100 && $4<5'' stats.txt']}
- name: 'quoted-operator: jq-filter-with-bars'
  policy: {allow: ["bash(kubectl get *)", "bash(jq *)"]}
  want: {allow: ['kubectl get pods -o json | jq ''.items[] | select(.status.phase == "Failed") | .metadata.name''']}
- name: 'quoted-operator: kql-bars-in-quotes'
  policy: {allow: ["bash(az monitor *)"]}
  want: {allow: ['az monitor log-analytics query -w demo --analytics-query "AppRequests | where Success == false | take 5"']}
- name: 'quoted-operator: regex-group-in-grep'
  policy: {allow: ["bash(helm status *)", "bash(grep *)"]}
  want: {allow: ['helm status shop | grep -E "(deployed|failed|pending)"']}
- name: 'data-as-command: commit-heredoc-substitution'
  policy: {allow: ["bash(git commit *)"]}
  want: {allow: ["git commit -m \"$(cat <<'END'\nRaise the memory limit\n\nThe worker was being evicted.\nEND\n)\""]}
- name: 'data-as-command: backticks-in-unquoted-heredoc'
  policy: {allow: ["bash(git commit *)", "bash(cat *)"], deny: ["bash(helm uninstall *)"]}
  want: {deny: ["git commit -m \"$(cat <<END\nExplain when `helm uninstall shop` is safe\nEND\n)\""]}
- name: 'data-as-command: runbook-heredoc-not-denied'
  policy: {allow: ["bash(cat *)"], deny: ["bash(kubectl delete *)"]}
  want: {ask: ["cat > runbook.md <<'END'\nkubectl delete pod web-0\nEND"]}
- name: 'data-as-command: odd-quote-in-heredoc'
  policy: {allow: ["bash(git commit *)", "bash(cat *)"]}
  want: {allow: ["git commit -m \"$(cat <<'END'\nFit the 19\" rack, don't resize\nEND\n)\""]}
- name: 'data-as-command: python-heredoc'
  policy: {allow: ["bash(python3 *)"]}
  want: {allow: ["python3 - <<'END'\nimport json\nprint(json.dumps([1]))\nEND"]}
- name: 'data-as-command: slash-leading-search-text'
  policy: {allow: ["bash(grep *)"]}
  want: {allow: ['grep "/healthz returned 503" access.log']}
- name: 'wrapper: deny-under-xargs'
  policy: {allow: ["bash(kubectl get *)", "bash(xargs *)"], deny: ["bash(kubectl delete *)"]}
  want: {deny: ['kubectl get pods -o name | xargs -n1 kubectl delete']}
- name: 'wrapper: deny-under-xargs-placeholder'
  policy: {allow: ["bash(*)"], deny: ["bash(az * delete *)"]}
  want: {deny: ['az disk list --query ''[].id'' -o tsv | xargs -I{} az disk delete --ids {} --yes']}
- name: 'wrapper: deny-under-nested-wrappers'
  policy: {allow: ["bash(*)"], deny: ["bash(systemctl stop *)"]}
  want: {deny: ['timeout 20 sudo -u deploy systemctl stop nginx']}
- name: 'wrapper: unwrap-for-deny-too'
  policy: {allow: ["bash(helm *)"], deny: ["bash(helm uninstall *)"]}
  want: {deny: ['nohup helm uninstall shop']}
- name: 'wrapper: allow-through-shell-c'
  policy: {allow: ["bash(kubectl get *)"]}
  want: {allow: ['/bin/bash -lc ''kubectl get nodes''']}
- name: 'wrapper: explicit-xargs-rule'
  policy: {allow: ["bash(find *)", "bash(grep *)", "bash(xargs grep *)"]}
  want: {allow: ['find conf -name ''*.ini'' | xargs grep -l port']}
- name: 'env-prefix: deny-with-env-prefix'
  policy: {allow: ["bash(*)"], deny: ["bash(kubectl delete *)"]}
  want: {deny: ['KUBECONFIG=conf/prod.yaml kubectl delete deploy web']}
- name: 'env-prefix: allow-with-harmless-env'
  policy: {allow: ["bash(go test *)"]}
  want: {allow: ['NO_COLOR=1 go test ./...']}
- name: 'env-prefix: loader-env-loses-allow'
  policy: {allow: ["bash(npm test *)"]}
  want: {ask: ['NODE_OPTIONS=--require=./setup.js npm test']}
- name: 'global-flag: deny-git-dash-c'
  policy: {allow: ["bash(git *)"], deny: ["bash(git reset --hard *)"]}
  want: {deny: ['git -C /srv/app reset --hard HEAD~1']}
- name: 'global-flag: deny-kubectl-namespace-first'
  policy: {allow: ["bash(kubectl *)"], deny: ["bash(kubectl delete *)"]}
  want: {deny: ['kubectl --context prod -n shop delete pod web-0']}
- name: 'global-flag: allow-kubectl-namespace-first'
  policy: {allow: ["bash(kubectl logs *)"]}
  want: {allow: ['kubectl -n shop logs web-0']}
- name: 'global-flag: flag-value-looks-like-allowed-verb'
  policy: {allow: ["bash(kubectl get *)"]}
  want: {ask: ['kubectl -n get scale deploy web --replicas=0']}
- name: 'spelling: deny-absolute-path'
  policy: {allow: ["bash(*)"], deny: ["bash(kubectl delete *)"]}
  want: {deny: ['/usr/local/bin/kubectl delete ns shop']}
- name: 'spelling: allow-system-path'
  policy: {allow: ["bash(git diff *)"]}
  want: {allow: ['/usr/bin/git diff --stat']}
- name: 'spelling: deny-extra-whitespace'
  policy: {allow: ["bash(helm *)"], deny: ["bash(helm uninstall *)"]}
  want: {deny: ["helm  uninstall\tshop"]}
- name: 'spelling: deny-flag-at-end'
  policy: {allow: ["bash(git push *)"], deny: ["bash(git push --force *)"]}
  want: {deny: ['git push origin release --force']}
- name: 'redirect-prompt: stderr-merge-exact-rule'
  policy: {allow: ["bash(terraform validate)"]}
  want: {allow: ['terraform validate 2>&1']}
- name: 'redirect-prompt: devnull-then-pipe'
  policy: {allow: ["bash(cat *)", "bash(head *)"]}
  want: {allow: ['cat values.yaml 2>/dev/null | head -40']}
- name: 'redirect-prompt: redirect-to-scratch-log'
  policy: {allow: ["bash(go test *)"]}
  want: {ask: ['go test ./... > /tmp/run.log 2>&1']}
- name: 'allow-too-wide: echo-redirect-writes'
  policy: {allow: ["bash(echo *)"]}
  want: {ask: ['echo "replicas: 0" > deploy/values.yaml']}
- name: 'allow-too-wide: find-delete'
  policy: {allow: ["bash(find *)"]}
  want: {ask: ['find logs -name ''*.gz'' -delete']}
- name: 'allow-too-wide: sed-read'
  policy: {allow: ["bash(sed *)"], deny: ["bash(sed -i *)"]}
  want: {allow: ['sed -n ''10,20p'' values.yaml']}
- name: 'allow-too-wide: api-method-after-path'
  policy: {allow: ["bash(gh api repos/demo/*)"], deny: ["bash(gh api * -X DELETE *)"]}
  want: {deny: ['gh api repos/demo/shop/hooks/7 -X DELETE']}
- name: 'allow-too-wide: path-deny-any-reader'
  policy: {allow: ["bash(grep *)"], deny: ["bash(* .env)"]}
  want: {deny: ['grep -n HOST .env']}
- name: 'deny-too-wide: flag-letters-in-branch-name'
  policy: {allow: ["bash(git push *)"], deny: ["bash(git push -f *)", "bash(git push * -f *)"]}
  want: {allow: ['git push origin cache-fix']}
- name: 'deny-too-wide: seed-deny-word-in-query'
  policy: {allow: ["bash(az monitor *)"], deny: ["bash(az * delete *)"]}
  want: {allow: ['az monitor activity-log list --query "[?contains(description, '' delete '')]"']}
- name: 'comment-continuation: leading-comment'
  policy: {allow: ["bash(kubectl get *)"]}
  want: {allow: ["# see what's pending\nkubectl get pods -A"]}
- name: 'comment-continuation: hash-inside-word'
  policy: {allow: ["bash(git log *)"], deny: ["bash(git push *)"]}
  want: {deny: ['git log --grep=bug#7 && git push']}
- name: 'comment-continuation: denied-text-in-comment'
  policy: {allow: ["bash(kubectl get *)"], deny: ["bash(kubectl delete *)"]}
  want: {allow: ['kubectl get pods # later; kubectl delete pod web-0']}
- name: 'comment-continuation: continuation-deny'
  policy: {allow: ["bash(az *)"], deny: ["bash(az * delete *)"]}
  want: {deny: ["az group \\\n  delete -n rg-demo"]}
- name: 'control-flow: loop-of-allowed'
  policy: {allow: ["bash(kubectl get *)"]}
  want: {allow: ['for ns in shop auth; do kubectl get pods -n "$ns"; done']}
- name: 'control-flow: if-of-allowed'
  policy: {allow: ["bash(kubectl get *)"]}
  want: {allow: ['if kubectl get ns shop; then kubectl get pods -n shop; fi']}
- name: 'substitution: deny-in-substitution'
  policy: {allow: ["bash(echo *)"], deny: ["bash(helm uninstall *)"]}
  want: {deny: ['echo "result: $(helm uninstall shop)"']}
- name: 'substitution: deny-in-export'
  policy: {allow: ["bash(export *)"], deny: ["bash(az keyvault *)"]}
  want: {deny: ['export VALUE="$(az keyvault secret show -n demo --vault-name kv-demo)"']}
- name: 'substitution: pipeline-in-substitution'
  policy: {allow: ["bash(kubectl logs *)", "bash(kubectl get *)", "bash(head *)"]}
  want: {allow: ['kubectl logs "$(kubectl get pods -o name | head -1)"']}
- name: 'glob-semantics: trailing-star-bare-allow'
  policy: {allow: ["bash(helm list *)"]}
  want: {allow: ['helm list']}
- name: 'glob-semantics: word-boundary'
  policy: {allow: ["bash(kubectl get *)"]}
  want: {ask: ['kubectl getall pods']}
- name: 'glob-semantics: star-over-quote-marks'
  policy: {allow: ["bash(grep *)"]}
  want: {allow: ['grep ''"level":"error"'' app.json']}
- name: 'glob-semantics: bare-name-deny-is-exact'
  policy: {deny: ["bash(terraform)"]}
  want: {ask: ['terraform apply']}
- name: 'parse-fail-open: double-hyphen-still-checked'
  policy: {allow: ["bash(git *)"], deny: ["bash(git checkout *)"]}
  want: {deny: ['git checkout -- values.yaml']}
- name: 'parse-fail-open: unlisted-with-heredoc'
  policy: {allow: ["bash(cat *)"]}
  want: {ask: ["git commit -m \"$(cat <<'END'\nTidy up\nEND\n)\""]}
- name: 'precedence: allow-beats-ask'
  policy: {allow: ["bash(kubectl *)"], ask: ["bash(kubectl drain *)"]}
  want: {allow: ['kubectl drain node-1']}
- name: 'precedence: deny-beats-narrow-allow'
  policy: {allow: ["bash(az vm list *)"], deny: ["bash(az *)"]}
  want: {deny: ['az vm list']}
