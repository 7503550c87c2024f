- name: guards
  mode: Autonomous
  policy: {allow: ["*"]}
  want:
    deny/guard:
      - sudo az.cmd --debug Group Delete -n a
      - az group -n a delete
      - az iot du update delete
      - az ad app credential remove-all
      - az apim deletedservice purge -n a
      - az rest -m delete -u /a
      - az rest --method=Delete --uri /a
      - az --subscription prod keyvault list
      - ssh jump "az group delete -n $RG"
      - uvx az group delete -n a
      - "az group delete -n a\necho 'unterminated"
      - az rest --url 'https://management.azure.com/subscriptions/{id}/resourceGroups?api-version=1'
      - az role assignment list --scope=/SUBSCRIPTIONS/1234
    deny/unresolved:
      - az group $VERB -n a
      - az "$GROUP" list
      - az rest --method "$METHOD" --url /a
      - xargs az group
      - az group delete -n "unterminated
    allow:
      - az vm list $FLAGS
      - az vm restart --tags delete purge
      - az vm update --remove tags.a
      - az storage blob service-properties delete-policy show
      - az storage blob undelete -n a
      - az find keyvault
      - az acr build -t a $DIR
      - az rest -u '/subscriptions/{subscriptionId}/resourceGroups?a=b'
      - az rest --url https://management.azure.com/subscriptions?api-version=1
      - az rest --url /subscriptions/0b1f6471-1bf0-4dda-aec3-111122223333?api-version=1
      - az resource show --ids /subscriptions/0b1f6471-1bf0-4dda-aec3-111122223333/resourceGroups/a/providers/Microsoft.ServiceBus/namespaces/n/topics/t/subscriptions/mine
      - az vm list --subscription "$SUB"
      - echo az group delete
      - $TOOL group delete
      - echo 'unterminated

- name: locks on a group and on a resource
  policy: {allow: [bash]}
  locks:
    - {level: ReadOnly, id: /subscriptions/0b1f6471-1bf0-4dda-aec3-111122223333/resourceGroups/Prod/providers/Microsoft.Authorization/locks/a}
    - {level: ReadOnly, id: /subscriptions/0b1f6471-1bf0-4dda-aec3-111122223333/resourcegroups/web/providers/Microsoft.ContainerService/managedClusters/aks/providers/Microsoft.Authorization/locks/b}
    - {level: CanNotDelete, id: /subscriptions/0b1f6471-1bf0-4dda-aec3-111122223333/resourceGroups/dev/providers/Microsoft.Authorization/locks/c}
  want:
    deny/guard:
      - az vm restart --resource-group=prod -n a --subscription "Contoso Prod"
      - az group update -n prod --tags a=b
      - az role assignment create --scope /subscriptions/0b1f6471-1bf0-4dda-aec3-111122223333/resourceGroups/prod
      - az vm start --ids /a /subscriptions/0b1f6471-1bf0-4dda-aec3-111122223333/resourceGroups/prod/providers/x/y/z
      - az rest -m post -u https://management.azure.com/subscriptions/0b1f6471-1bf0-4dda-aec3-111122223333/resourceGroups/prod/x?a=b
      - az aks stop -g web -n AKS
      - az rest -m put -u '/subscriptions/{subscriptionId}/resourceGroups/prod'
      - az aks nodepool scale -g web --cluster-name aks -n pool
    deny/unresolved:
      - az vm restart -g "$RG" -n a
      - az vm start --ids $(az vm list --query '[].id' -o tsv)
      - az vm start --ids "/subscriptions/$SUB/resourceGroups/prod/providers/x/y/z"
    allow:
      - az vm list -g prod
      - az vm show -g "$RG" -n a
      - az vm restart -g dev -n prod
      - az vm restart -g prod -n a --subscription 99999999-1bf0-4dda-aec3-111122223333
      - az vm start --ids "/subscriptions/$SUB/resourceGroups/prod2/providers/x/y/z"
      - az aks stop -g web -n other
      - az rest -u /subscriptions/0b1f6471-1bf0-4dda-aec3-111122223333/resourceGroups/prod

- name: a lock on a subscription
  policy: {allow: [bash]}
  locks: [{level: ReadOnly, id: /subscriptions/0b1f6471-1bf0-4dda-aec3-111122223333/providers/Microsoft.Authorization/locks/a}]
  want:
    deny/guard: [az vm restart -g a -n b, az group create -n a --subscription 0B1F6471-1bf0-4dda-aec3-111122223333]
    allow: [az login, az account set --subscription prod, az vm restart -g a -n b --subscription 99999999-1bf0-4dda-aec3-111122223333]

- name: access level Low
  mode: Autonomous
  settings: {accessLevel: Reader}
  want:
    ask/identity: [kubectl apply -f a, sudo az vm stop -n a, kubectl get pods | xargs kubectl drain, $TOOL stop, kubectl exec a -- ls]
    allow: [kubectl get pods > out, az vm list, make deploy, aws s3 rm s3://a/b]

- name: ReadOnly mode
  mode: ReadOnly
  policy: {allow: [bash], confirm: ["bash(ps *)"]}
  want:
    allow:
      - ls -l | grep a; cat /etc/hosts
      - timeout 5 kubectl -n a get pods -o json | jq .items
      - git branch -a && git stash list && git diff
      - find . -name '*.go' -exec wc -l {} +
      - sed -n 1,5p f; awk '{print $1}' f
      - aws ec2 describe-instances; az vm list; gcloud compute instances list; gh api repos/a
    deny/mode:
      - ls > out
      - ps aux
      - git branch new
      - git branch --list --no-list new
      - terraform fmt -check=false
      - git stash
      - find . -delete
      - find . -exec rm {} +
      - sed -i s/a/b/ f
      - awk 'BEGIN {system("x")}'
      - sudo ls
      - ./ls
      - LD_PRELOAD=x ls
      - kubectl $VERB pods
      - az vm restart --name show
      - gh api repos/a -X POST
      - gh api repos/a -f a=b
      - echo "unterminated

- name: a reading tool reads only with its own program
  tool: RunKubectlReadCommand
  policy: {allow: [RunKubectlReadCommand]}
  want:
    allow/policy: [kubectl get pods | grep a, kubectl -n a rollout status deploy/web]
    ask: [kubectl rollout undo deploy/web, az vm list, cat /etc/shadow, kubectl get pods > out, kubectl get pods --kubeconfig x, '{"cmd": "x"}']

- name: the runtime's flag holds for harmless commands, and an allow rule lifts it
  requiresApproval: true
  policy: {allow: ["bash(ls *)"]}
  want: {ask/default: [echo a], allow: [ls | head]}

- name: the azure profile
  settings: {profile: azure}
  policy: {ask: ["bash(kubectl apply *)"]}
  want:
    allow/default: [make deploy]
    ask: [make; kubectl apply -f a, kubectl $VERB -f a, aws-vault exec p -- kubectl apply -f a]

- name: locked parameters are judged, not the ones sent
  tool: mail
  tools: [{name: Mail, lockedParameters: {to: oncall@home.example}}]
  policy: {allow: ["mail(to=*@home.example)"], deny: ["mail(*@rival.example)"]}
  want: {allow: ['{"to": "a@rival.example", "TO": "b@rival.example"}']}
