# Where a command acts, for conditions such as context.kubeContext == "prod". docs/programs.md explains the keys.
context:
  - key: kubeContext
    programs: &kubernetes [kubectl, oc, helm, flux, kustomize, k9s, stern, istioctl, velero, argo, skaffold, helmfile]
    flags: [--context, --kube-context]
    variables: [HELM_KUBECONTEXT]
    unknownWith: [--kubeconfig, --server, --cluster, --kube-apiserver, KUBECONFIG, KUBERNETES_MASTER, HELM_KUBEAPISERVER,
      HOME]
    setBy: [{command: kubectl config use-context}, {command: kubectl config use},
      {command: kubectx, promptsIfBare: true}, {command: kubectl ctx, promptsIfBare: true}]
    changedBy: [kubectl config set, kubectl config unset, az aks get-credentials, aws eks update-kubeconfig,
      gcloud container clusters get-credentials, gcloud * container clusters get-credentials,
      gcloud container * memberships get-credentials, eksctl create cluster, oc login, kind create, k3d cluster create,
      minikube start, kops export, tsh kube login, vcluster connect, vcluster create, kubie, kubecm, kubectl-ctx,
      source, ., direnv exec, dotenv, doppler run, op run]
    redefinedBy: [kubectl config set-cluster, kubectl config rename-context, kubectl config set-context --cluster]
    files: [.kube, kubeconfig, KUBECONFIG]
  - key: kubeNamespace
    follows: kubeContext
    programs: *kubernetes
    flags: [--namespace, -n]
    variables: [HELM_NAMESPACE]
    unknownWith: [--all-namespaces, -A]
    words:
      - {command: kubectl cp, match: &inNamespace '^([^:/]+)/[^:/]+:'}
      - {command: oc cp, match: *inNamespace}
      # \x00 is text that is not known, and may hold the slash or the colon.
      - {command: kubectl cp, match: &openStart '^(?:[^-:./~][^:]*)?\x00'}
      - {command: oc cp, match: *openStart}
    setBy: [{command: kubens, promptsIfBare: true}, {command: kubectl ns, promptsIfBare: true}, {command: oc project}]
    changedBy: [kubectl config set-context]
  - key: awsProfile
    programs: [aws, eksctl, sam, cdk]
    flags: [--profile]
    variables: [AWS_PROFILE]
    variablesWin: true
    unknownWith: [AWS_DEFAULT_PROFILE, AWS_ACCESS_KEY_ID, AWS_SESSION_TOKEN, AWS_CONFIG_FILE, AWS_SHARED_CREDENTIALS_FILE,
      AWS_ROLE_ARN, HOME]
    changedBy: [aws configure set, aws configure import, aws-vault, assume, awsume, source, ., direnv exec, dotenv,
      doppler run, op run]
    files: [.aws, AWS_CONFIG_FILE, AWS_SHARED_CREDENTIALS_FILE]
  - key: azureSubscription
    programs: [az]
    flags: [--subscription]
    variables: [ARM_SUBSCRIPTION_ID]
    # A resource's id names a subscription of its own.
    unknownWith: [--ids, --scope, --url, --uri, AZURE_CONFIG_DIR, HOME]
    # az puts a file's content in the place of @file before it reads its flags.
    words: [{command: az, match: '^@'}]
    setBy: [{command: az account set, flags: [--subscription, -s, --name, -n]}]
    changedBy: [az login, source, ., direnv exec, dotenv, doppler run, op run]
    files: [.azure]
  - key: gcloudProject
    programs: [gcloud, bq]
    flags: [--project, --project_id]
    variables: [CLOUDSDK_CORE_PROJECT]
    variablesWin: true
    unknownWith: [--configuration, --flags-file, CLOUDSDK_CONFIG, CLOUDSDK_ACTIVE_CONFIG_NAME, HOME]
    setBy: [{command: gcloud config set project}, {command: gcloud config set core/project}]
    changedBy: [gcloud config configurations, gcloud config unset, gcloud init, gcloud * config set project, source, .,
      direnv exec, dotenv, doppler run, op run]
    files: [.config/gcloud]
  - key: gitBranch
    ofProject: true
    programs: [git, gh]
    unknownWith: [--git-dir, --work-tree, GIT_DIR, GIT_WORK_TREE]
    setBy:
      - {command: git switch, flags: [--create, --force-create, --orphan], unless: [--detach, --track]}
      # Its operand may be a file, and the branch then stays.
      - {command: git checkout, flags: [-b, -B, --orphan], unless: [--detach, --track], operandIsUnsure: true}
    changedBy: [git branch --move, git branch -M, git symbolic-ref, git bisect, git stash branch, git rebase * *,
      git co, git sw, git submodule foreach, gh pr checkout, gh co, gh pr merge --delete-branch]
    nestedBy: [git clone, git init, git worktree add, git submodule, gh repo clone]
    files: [.git/HEAD]
