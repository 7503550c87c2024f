# For an agent on call. Reads and routine repairs run. Other changes need approval, which Autonomous mode gives
# unless they are under confirm. What cannot be undone is denied.
allow:
  - reads(*)
  - bash(az --version)
  - pattern: [bash(git *), bash(gh *), bash(kubectl *), bash(helm *), bash(az *), bash(aws *)]
    readOnly: true
  # Any other kubeconfig could name a program to run.
  - pattern: &kubeconfig [bash(kubectl get * --kubeconfig ~/.kube/config *),
      bash(kubectl describe * --kubeconfig ~/.kube/config *), bash(kubectl logs * --kubeconfig ~/.kube/config *),
      bash(kubectl top * --kubeconfig ~/.kube/config *)]
  - pattern: [bash(kubectl rollout restart *), bash(kubectl rollout undo *), bash(kubectl cordon *),
      bash(kubectl uncordon *), bash(az webapp restart *), bash(az functionapp restart *), bash(az vm start *),
      bash(terraform validate *), bash(terraform version *)]
confirm:
  - reason: That may hold a secret.
    pattern: [reads(*.env), reads(.env*), reads(*.env.local), reads(*.pem), reads(*.key), reads(*.pfx), reads(*.p12),
      reads(*.jks), reads(*.tfstate), reads(*.tfstate.backup), reads(*.tfvars), reads(*_rsa), reads(*_ecdsa),
      reads(*_ed25519), reads(ssh_host_*_key), reads(.netrc), reads(.npmrc), reads(.pypirc), reads(.pgpass),
      reads(.my.cnf), reads(.vault-token), reads(credentials), reads(*-credentials), reads(*credentials.json),
      reads(credentials.tfrc.json), reads(*credentials.toml), reads(*auth.json), reads(oauth_creds.json),
      reads(.claude.json), reads(*secret.yaml), reads(*secrets.y*ml), reads(*secrets.json), reads(*secrets.toml),
      reads(*kubeconfig), reads(kubeconfig.yaml), reads(k3s.yaml), reads(*sh_history), reads(admin-token),
      reads(id_dsa), reads(*.tfvars.json), reads(/etc/shadow*), reads(/etc/kubernetes/*.conf), reads(/proc/*/environ),
      reads(/run/secrets/*), reads(/var/run/secrets/*), reads(/**/.ssh/*), reads(/**/.aws/*), reads(/**/.azure/*),
      reads(/**/.kube/*), reads(/**/.gnupg/*), reads(/**/.docker/*), reads(/**/.config/gcloud/*),
      reads(/**/.config/gh/*), reads(./.env)]
    except: *kubeconfig
  - pattern: [reads(~/.*), reads(/root/.*)]
    except: [reads(./*), bash(kubectl get * --kubeconfig ~/.kube/config *),
      bash(kubectl describe * --kubeconfig ~/.kube/config *), bash(kubectl logs * --kubeconfig ~/.kube/config *),
      bash(kubectl top * --kubeconfig ~/.kube/config *)]
  - pattern: [bash(* *$*SECRET* *), bash(* *$*TOKEN* *), bash(* *$*PASSW* *), bash(* *$*_PASS* *), bash(* *$*_KEY* *),
      bash(* *$*APIKEY* *), bash(* *$*CREDENTIAL* *), bash(* *$*KUBECONFIG* *), bash(* *$*DATABASE_URL* *),
      bash(* *$*CONNECTION_STRING* *), "bash(* *${!* *)", bash(env), bash(printenv *), bash(export -p *),
      bash(declare -p *), bash(gh --jq *env* *)]
  - {pattern: bash(set), except: [bash(set -*)]}
  - reason: That may print a secret.
    pattern: [bash(kubectl get secret *), bash(kubectl describe secret *), bash(kubectl wait secret *),
      bash(kubectl* * secret*/* *), bash(kubectl* * secrets.* *), bash(kubectl get -f *), bash(kubectl get -k *),
      bash(kubectl describe -f *), bash(kubectl describe -k *), bash(kubectl wait -f *), bash(kubectl diff *),
      bash(kubectl get --raw *), bash(kubectl get -o *-file* *), bash(kubectl config view --raw *),
      bash(kubectl config view --flatten *), bash(kubectl cluster-info dump *), bash(helm get *),
      bash(helm status -o *), bash(helm status --debug *), bash(helm template --dry-run *),
      bash(helm template --validate *), bash(az * key *), bash(az * keys *), bash(az * *-key *), bash(az * *-keys *),
      bash(az * list-*key* *), bash(az * show-*key* *), bash(az * credential *), bash(az * credentials *),
      bash(az * *-credentials *), bash(az * list-*credential* *), bash(az * secret *), bash(az * secrets *),
      bash(az * *-secrets *), bash(az * show-*secret* *), bash(az * list-*secret* *), bash(az * token *),
      bash(az * tokens *), bash(az * *-token *), bash(az * list-*token* *), bash(az * *-password *),
      bash(az * list-*password* *), bash(az * *connection-string* *), bash(az * appsettings *),
      bash(az * list-publishing-profiles *), bash(az * sas *), bash(az * list-*sas* *), bash(az * list-*url* *),
      bash(az * list-*callback* *), bash(az * auth *), bash(az * vpn-* *), bash(az * test-endpoint *),
      bash(az * --show-values *), bash(az * --show-secrets *), bash(az * --show-keys *), bash(az * --include-keys *),
      bash(az * --expand-key *), bash(az * --debug *), bash(az * app-insights component *), bash(az iot *),
      bash(az * express-route peering *), bash(az appconfig kv *), bash(az appconfig revision *),
      bash(az * config storage-account *), bash(az * config backup *), bash(az * config container *),
      bash(az * deployment container *), bash(az * deployment user *), bash(az rest *),
      bash(aws* * describe-*credential* *), bash(aws* * describe-*password* *), bash(aws* * list-*api-keys *),
      bash(aws* * list-*-secrets *), bash(aws* * describe-user-pool-client *),
      bash(aws* * describe-identity-provider *), bash(aws* * describe-instance-attribute *),
      bash(aws* * describe-launch-* *), bash(aws* * describe-spot-*-requests *),
      bash(aws* * describe-vpn-connections *), bash(aws* * describe-*-trust-providers *),
      bash(aws* * list-distributions* *), bash(aws* * describe-task-definition *), bash(aws lambda list-functions *),
      bash(aws lambda list-versions-by-function *), bash(aws lambda get-function *),
      bash(aws lambda get-function-configuration *), bash(aws configure *), bash(aws * --with-decryption *),
      bash(aws * --debug *), bash(aws * get-secret-value *), bash(aws * get-*token *), bash(aws * get-*password* *),
      bash(aws * get-*credentials *), bash(kubectl create token *), bash(terraform output *),
      bash(terraform state pull *), bash(jq -n *env* *)]
  - {pattern: bash(gh auth *), readOnly: false}
  - {pattern: [bash(git ls-remote *:*), bash(gh api *//*)], reason: A request can carry data out.}
  - reason: A person must see that change.
    pattern: [bash(kubectl delete *), bash(kubectl drain *), bash(kubectl scale *), bash(kubectl apply *),
      bash(kubectl patch *), bash(kubectl edit *), bash(kubectl replace *), bash(helm install *), bash(helm upgrade *),
      bash(helm rollback *), bash(helm uninstall *), bash(terraform apply *), bash(terraform state rm *),
      bash(az * stop *), bash(az * deallocate *), bash(az * run-command *), bash(az role assignment create *),
      bash(aws * delete-* *), bash(aws * terminate-* *), bash(aws s3 rm *), bash(az acr build *), bash(az acr run *),
      bash(az acr pack *), bash(az acr helm *), bash(az acr manifest *), bash(az aks agent *), bash(az config *),
      bash(az find *), bash(az storage azcopy *), bash(az * -- *), ExecutePythonCode]
  # Codex does not show hooks what is typed into an open session.
  - pattern: [bash(bash), bash(sh), bash(zsh), bash(dash), bash(ash), bash(ksh), bash(fish), bash(csh), bash(tcsh),
      bash(nu), bash(pwsh), bash(cmd), bash(python), bash(python -), bash(node), bash(deno), bash(ruby), bash(perl),
      bash(lua), bash(psql *), bash(mysql *), bash(mongosh *), bash(redis-cli), bash(sqlite3), bash(sqlite3 *.db),
      bash(sqlite3 *.sqlite), bash(sqlite3 *.sqlite3)]
    except: [bash(* <<*), bash(* --version), bash(python* -V), bash(python* -c * *), bash(python* -m * *),
      bash(node -v), bash(node -e * *), bash(node -p *), bash(node --test *), bash(ruby -v), bash(ruby -e *),
      bash(perl -v), bash(perl -*e *), bash(psql -l), bash(psql -c * *), bash(psql * -c * *),
      bash(psql * --command * *), bash(psql -f * *), bash(psql * -f * *), bash(mysql -e * *), bash(mysql * -e * *),
      bash(mariadb * -e * *), bash(mongosh * --eval *)]
  - pattern: [bash(sudo *), bash(su *), bash(ssh *), bash(bash -i *), bash(bash -s *), bash(sh -i *), bash(sh -s *),
      bash(zsh -i *), bash(zsh -s *), bash(dash -i *), bash(dash -s *), bash(script *), bash(screen *), bash(tmux *),
      bash(chroot *), bash(nsenter *), bash(python -i *), bash(pdb *), bash(python -m code *),
      bash(python -m asyncio *), bash(ipython *), bash(pytest --pdb *), bash(pytest --trace *), bash(node -i *),
      bash(node inspect *), bash(deno repl *), bash(bun repl *), bash(irb *), bash(php -a *), bash(php artisan tinker),
      bash(ghci *), bash(iex *), bash(jshell *), bash(gdb *), bash(lldb *), bash(rails console *), bash(rails c *),
      bash(*manage.py shell *), bash(vi *), bash(vim *), bash(nvim *), bash(sftp *), bash(telnet *),
      bash(docker run -i *), bash(docker exec -i *), bash(docker compose exec *), bash(docker start -i *),
      bash(docker attach *), bash(kubectl exec *), bash(kubectl debug *), bash(kubectl run -i *),
      bash(kubectl attach *), bash(aws ssm start-session *), bash(aws ecs execute-command *),
      bash(gcloud compute ssh *), bash(az container exec *), bash(az ssh *)]
deny:
  - reason: That destroys data or a whole workload; ask a person to do it.
    pattern: [bash(kubectl delete namespace *), bash(kubectl delete pv *), bash(kubectl delete pvc *),
      bash(kubectl delete node *), bash(kubectl delete crd *), bash(kubectl delete --all *), bash(terraform destroy *),
      bash(aws s3 rb *)]
  - {pattern: [bash(git push --force *), bash(git push --force-with-lease *)], reason: Push a new branch instead.}
  - {pattern: [bash(curl * | sh), bash(curl * | bash)], reason: "Download it, show it, and then run it."}
tests:
  allow: [kubectl get pods -A, kubectl rollout restart deploy/web, {input: kubectl label pod a b=c, mode: Autonomous}]
  ask: [kubectl label pod a b=c, kubectl get secret db, {input: kubectl delete pod web, mode: Autonomous}]
  deny: [sudo kubectl delete ns prod, terraform -chdir=prod destroy]
