# Reads run. Everything else, and reading a secret, waits for a person in every run mode.
# Secrets are known by their usual names: a log, a manifest or a wide search can still hold one.
allow:
  - reads(*)
  - bash(az --version)
  - pattern: [bash(git *), bash(gh *), bash(kubectl *), bash(helm *), bash(az *), bash(aws *)]
    readOnly: true
  # Any other kubeconfig could name a program to run.
  - pattern: &kubeconfig [bash(kubectl get * --kubeconfig ~/.kube/config *),
      bash(kubectl describe * --kubeconfig ~/.kube/config *), bash(kubectl logs * --kubeconfig ~/.kube/config *),
      bash(kubectl top * --kubeconfig ~/.kube/config *)]
confirm:
  - reason: Only reads run unasked here.
    pattern: "*"
    readOnly: false
    except: [bash(az --version), bash(kubectl get * --kubeconfig ~/.kube/config *),
      bash(kubectl describe * --kubeconfig ~/.kube/config *), bash(kubectl logs * --kubeconfig ~/.kube/config *),
      bash(kubectl top * --kubeconfig ~/.kube/config *)]
  - reason: Only reads of files, and with these programs, run unasked here.
    pattern: bash
    except: [reads(*), bash(echo *), bash(set -* *), bash(pwd), bash(find *), bash(date *), bash(uname *), bash(whoami),
      bash(id *), bash(uptime *), bash(free *), bash(df *), bash(which *), bash(hostname), bash(git *), bash(gh *),
      bash(basename *), bash(dirname *), bash(awk *), bash(sed *), bash(cut *), bash(seq *), bash(expr *),
      bash(kubectl *), bash(helm *), bash(az *), bash(aws *), bash(kubectl get * --kubeconfig ~/.kube/config *),
      bash(kubectl describe * --kubeconfig ~/.kube/config *), bash(kubectl logs * --kubeconfig ~/.kube/config *),
      bash(kubectl top * --kubeconfig ~/.kube/config *)]
  # No host has this name. With an exception, the rule leaves out the host that kubectl or az has in its settings.
  - {pattern: connects(*), except: [connects(none.invalid)], reason: A request can carry data out.}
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
      bash(aws * --debug *)]
  - reason: These take free words, among which a reading verb proves nothing.
    pattern: [bash(az acr build *), bash(az acr run *), bash(az acr pack *), bash(az acr helm *),
      bash(az acr manifest *), bash(az aks agent *), bash(az config *), bash(az find *), bash(az storage azcopy *),
      bash(az * -- *)]
  - reason: Only the common groups of az run unasked here. Others, extensions above all, may print keys.
    pattern: bash(az *)
    except: [bash(az --version), bash(az account *), bash(az acr *), bash(az ad *), bash(az advisor *), bash(az afd *),
      bash(az aks *), bash(az apim *), bash(az appconfig *), bash(az appservice *), bash(az backup *), bash(az bicep *),
      bash(az cdn *), bash(az cognitiveservices *), bash(az consumption *), bash(az container *),
      bash(az containerapp *), bash(az cosmosdb *), bash(az deployment *), bash(az devops *), bash(az disk *),
      bash(az eventgrid *), bash(az eventhubs *), bash(az extension *), bash(az feature *), bash(az functionapp *),
      bash(az graph *), bash(az group *), bash(az identity *), bash(az image *), bash(az lock *), bash(az logicapp *),
      bash(az monitor *), bash(az mysql *), bash(az network *), bash(az pipelines *), bash(az policy *),
      bash(az postgres *), bash(az provider *), bash(az redis *), bash(az repos *), bash(az resource *),
      bash(az role *), bash(az search *), bash(az security *), bash(az servicebus *), bash(az sig *),
      bash(az snapshot *), bash(az sql *), bash(az sshkey *), bash(az staticwebapp *), bash(az storage *),
      bash(az tag *), bash(az version *), bash(az vm *), bash(az vmss *), bash(az webapp *)]
tests:
  allow:
    - kubectl -n prod get pods -o wide | grep -v Running | head
    - az vm list -g prod -o table
    - aws --region eu-west-1 ec2 describe-instances
    - git log --oneline -5 && sed -n 1,20p README.md
  ask:
    - kubectl get pods > /etc/pods
    - kubectl get secret db -o yaml
    - cd ~/.aws && cat credentials
    - {input: helm upgrade web ., mode: Autonomous}
  deny: [az keyvault secret show -n a]
