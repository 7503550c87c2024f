# Checked against kubectl 1.34, oc 4.20 and helm 4.2.
roles:
  manifests: [{match: '^https?://.*', is: url}, {is: read+tree}]
  keyAndFile: [{match: '^[^=]*=(.*)', is: read}, {is: read+tree}]
  outputTemplate: [{match: '^[\w-]+-file=(.*)', is: read}]
  # In pod:path, rules on files hold for the path, as they do for a command under kubectl exec.
  containerSource: [{match: &inContainer '^[^:./~][^:]*:(.*)', is: read+tree}, {is: read+tree}]
  containerTarget: [{match: *inContainer, is: write+into}, {is: write+into+stream}]
  valuesFiles: [{match: '^https?://.*', is: url}, {match: '^([^,:]*)(?:,|$)', is: read}, {match: ',([^,]*)$', is: read}]
  chart: [{match: '^\w+://.*', is: url}, {is: read}]

programs:
  kubectl:
    also: [oc]
    cli: true
    cloud: true
    flags: [--as value risky, --as-group value risky, --as-uid value risky, --cache-dir value risky =write+tree,
      --certificate-authority value risky =read, --client-certificate value risky =read, --client-key value risky =read,
      --cluster value risky, --context value, --disable-compression, --insecure-skip-tls-verify risky,
      --kubeconfig value risky =read, --kuberc value risky =read, --log-flush-frequency value, --match-server-version,
      -n --namespace value, --password value risky, --profile value risky, --profile-output value risky =write,
      --request-timeout value, -s --server value risky =url, --tls-server-name value risky, --token value risky,
      --user value risky, --username value risky, -v --v value, --vmodule value, --warnings-as-errors, --loglevel value,
      -h --help reads]
    nouns:
      - [pod, pods, po]
      - [namespace, namespaces, ns, project, projects]
      - [node, nodes, "no"]
      - [service, services, svc]
      - [secret, secrets]
      - [configmap, configmaps, cm]
      - [serviceaccount, serviceaccounts, sa]
      - [endpoints, ep]
      - [event, events, ev]
      - [persistentvolume, persistentvolumes, pv]
      - [persistentvolumeclaim, persistentvolumeclaims, pvc]
      - [replicationcontroller, replicationcontrollers, rc]
      - [resourcequota, resourcequotas, quota]
      - [limitrange, limitranges, limits]
      - [deployment, deployments, deploy, deployment.apps, deployments.apps]
      - [statefulset, statefulsets, sts, statefulset.apps, statefulsets.apps]
      - [daemonset, daemonsets, ds, daemonset.apps, daemonsets.apps]
      - [replicaset, replicasets, rs, replicaset.apps, replicasets.apps]
      - [job, jobs, job.batch, jobs.batch]
      - [cronjob, cronjobs, cj, cronjob.batch, cronjobs.batch]
      - [ingress, ingresses, ing]
      - [networkpolicy, networkpolicies, netpol]
      - [horizontalpodautoscaler, horizontalpodautoscalers, hpa]
      - [poddisruptionbudget, poddisruptionbudgets, pdb]
      - [storageclass, storageclasses, sc]
      - [priorityclass, priorityclasses, pc]
      - [customresourcedefinition, customresourcedefinitions, crd, crds]
      - [certificatesigningrequest, certificatesigningrequests, csr]
      - [role, roles]
      - [rolebinding, rolebindings]
      - [clusterrole, clusterroles]
      - [clusterrolebinding, clusterrolebindings]
    commands:
      get: {reads: true, effects: text..., flags: [-A --all-namespaces, --allow-missing-template-keys,
        --chunk-size value, --field-selector value, -f --filename value =manifests, --ignore-not-found,
        -k --kustomize value =manifests, -L --label-columns value, --no-headers, -o --output value =outputTemplate,
        --output-watch-events, --raw value, -R --recursive, -l --selector value, --server-print, --show-kind,
        --show-labels, --show-managed-fields, --sort-by value, --subresource value, --template value, -w --watch,
        --watch-only],
        prints: [{is: identifiers, with: [-o], unless: [--raw, --template, --help],
          values: {-o: '^(?:name|jsonpath=\{\.items(?:\[[\d*]+\]|\.)\.metadata\.name\}|custom-columns=\w*:\.?metadata\.name)$'}}]}
      describe: {reads: true, effects: text..., flags: [-A --all-namespaces, --chunk-size value,
        -f --filename value =manifests, -k --kustomize value =manifests, -R --recursive, -l --selector value,
        --show-events]}
      logs: {reads: true, effects: text..., flags: [--all-containers, --all-pods, -c --container value, -f --follow,
        --ignore-errors, --insecure-skip-tls-verify-backend, --limit-bytes value, --max-log-requests value,
        --pod-running-timeout value, --prefix, -p --previous, -l --selector value, --since value, --since-time value,
        --tail value, --timestamps]}
      events: {reads: true, effects: text..., flags: [-A --all-namespaces, --chunk-size value, --for value,
        -o --output value =outputTemplate, --template value, --types value, -w --watch]}
      explain: {reads: true, effects: text..., flags: [--api-version value, -o --output value =outputTemplate,
        --recursive]}
      wait: {reads: true, effects: text..., flags: [-A --all-namespaces, --field-selector value,
        -f --filename value =manifests, --for value, -o --output value =outputTemplate, -R --recursive,
        -l --selector value, --template value, --timeout value]}
      diff: {reads: true, flags: [-f --filename value =manifests, -k --kustomize value =manifests, -R --recursive,
        -l --selector value]}
      version: {reads: true, flags: [--client, -o --output value =outputTemplate]}
      api-resources: {reads: true,
        flags: [--api-group value, --categories value, -o --output value =outputTemplate, --sort-by value,
          --verbs value]}
      api-versions: &reads {reads: true}
      options: *reads
      help: *reads
      top:
        commands:
          pod: {also: [pods, po], reads: true, flags: [-A --all-namespaces, --containers, --field-selector value,
            --no-headers, -l --selector value, --show-swap, --sort-by value, --sum, --use-protocol-buffers]}
          node: {also: [nodes, "no"], reads: true, flags: [--no-headers, -l --selector value, --show-capacity,
            --show-swap, --sort-by value, --use-protocol-buffers]}
      cluster-info:
        reads: true
        commands:
          dump: {reads: true, flags: [-A --all-namespaces, --namespaces value, -o --output value =outputTemplate,
            --output-directory value risky =write+tree, --pod-running-timeout value, --template value]}
      auth:
        commands:
          can-i: {reads: true, effects: text..., flags: [-A --all-namespaces, --list, --no-headers, -q --quiet,
            --subresource value]}
          whoami: *reads
          reconcile: {flags: [-f --filename value =manifests]}
      config:
        commands:
          view: {reads: true, flags: [-o --output value =outputTemplate, --minify, --raw, --flatten]}
          current-context: {reads: true, prints: [{is: names, unless: [--help]}]}
          get-contexts: *reads
          get-clusters: *reads
          get-users: *reads
          use-context: {also: [use]}
          set-context: {flags: [--current]}
      rollout:
        flags: [-f --filename value =manifests, -k --kustomize value =manifests, -l --selector value, -R --recursive]
        commands:
          status: {reads: true, flags: [-w --watch, --revision value, --timeout value]}
          history: {reads: true, flags: [-o --output value =outputTemplate, --revision value]}
          undo: {flags: [--to-revision value, --dry-run optional]}
          restart: {}
          pause: {}
          resume: {}
      apply:
        effects: text...
        flags: [--all, --allow-missing-template-keys, --cascade optional, --dry-run optional, --field-manager value,
          -f --filename value =manifests, --force, --force-conflicts, --grace-period value,
          -k --kustomize value =manifests, --openapi-patch, -o --output value =outputTemplate, --overwrite, --prune,
          --prune-allowlist value, -R --recursive, -l --selector value, --server-side, --show-managed-fields,
          --subresource value, --template value, --timeout value, --validate optional, --wait]
        commands: {view-last-applied: *reads}
      create: {flags: [-f --filename value =manifests, -k --kustomize value =manifests,
        -o --output value =outputTemplate, -R --recursive, --dry-run optional, --from-literal value,
        --from-file value =keyAndFile, --image value, --from-env-file value =read, --cert value =read,
        --key value =read]}
      delete: {effects: text..., flags: [--all, -A --all-namespaces, --cascade optional, --dry-run optional,
        --field-selector value, -f --filename value =manifests, --force, --grace-period value, --ignore-not-found,
        -i --interactive, -k --kustomize value =manifests, --now, -o --output value =outputTemplate, --raw value,
        -R --recursive, -l --selector value, --timeout value, --wait]}
      replace: {effects: text..., flags: [--dry-run optional, -f --filename value =manifests, --force,
        -k --kustomize value =manifests, -o --output value =outputTemplate, -R --recursive]}
      patch: {effects: text..., flags: [--dry-run optional, --field-manager value, -f --filename value =manifests,
        -k --kustomize value =manifests, -o --output value =outputTemplate, -p --patch value content,
        --patch-file value =read, -R --recursive, --subresource value, --template value, --type value]}
      edit: {effects: text..., flags: [-f --filename value =manifests, -k --kustomize value =manifests,
        -o --output value =outputTemplate, -R --recursive]}
      scale: {effects: text..., flags: [--all, --current-replicas value, --dry-run optional,
        -f --filename value =manifests, -k --kustomize value =manifests, -o --output value =outputTemplate,
        -R --recursive, --replicas value, --resource-version value, -l --selector value, --template value,
        --timeout value]}
      label: {effects: text..., flags: &label [--all, -A --all-namespaces, --dry-run optional,
        -f --filename value =manifests, -k --kustomize value =manifests, -o --output value =outputTemplate, --overwrite,
        -R --recursive, -l --selector value]}
      annotate: {effects: text..., flags: *label}
      drain: {effects: text..., flags: [--chunk-size value, --delete-emptydir-data, --disable-eviction,
        --dry-run optional, --force, --grace-period value, --ignore-daemonsets, --pod-selector value,
        -l --selector value, --skip-wait-for-delete-timeout value, --timeout value]}
      cordon: &cordon {flags: [--dry-run optional, -l --selector value]}
      uncordon: *cordon
      expose: {}
      autoscale: {}
      certificate: {}
      proxy: {}
      taint: {effects: text..., flags: [--all, --dry-run optional, -o --output value =outputTemplate,
        -l --selector value]}
      set:
        flags: [-f --filename value =manifests, -l --selector value, -o --output value =outputTemplate, --all,
          --dry-run optional]
        commands: {image: {}, env: {flags: [-e --env value, -c --containers value]},
          resources: {flags: [-c --containers value, --limits value, --requests value]}}
      cp: {effects: containerSource containerTarget, flags: [-c --container value, --no-preserve, --retries value]}
      port-forward: {effects: text..., flags: [--address value, --pod-running-timeout value]}
      attach: {effects: text..., flags: [-c --container value, --pod-running-timeout value, -q --quiet, -i --stdin,
        -t --tty]}
      exec:
        effects: text
        flags: [-c --container value, -f --filename value =manifests, --pod-running-timeout value, -q --quiet,
          -i --stdin, -t --tty]
        # With a file in place of the pod, skipping one operand would skip the program.
        hides: &byFile {--filename: "."}
        runs: &inPod {role: elsewhere, as: argv, skip: 1}
      debug:
        flags: [--arguments-only, --attach, -c --container value, --copy-to value, --custom value =read, --env value,
          -f --filename value =manifests, --image value, --image-pull-policy value, --keep-annotations,
          --keep-init-containers, --keep-labels, --keep-liveness, --keep-readiness, --keep-startup, --profile value,
          -q --quiet, --replace, --same-node, --set-image value, --share-processes, -i --stdin, --target value,
          -t --tty, --as-root, --as-user value, --image-stream value, --node-name value, --to-namespace value,
          -T --no-tty, -I --no-stdin]
        hides: *byFile
        runs: *inPod
      run:
        flags: [--allow-missing-template-keys, --annotations value, --attach, --cascade optional, --command,
          --dry-run optional, --env value, --expose, --field-manager value, -f --filename value =manifests, --force,
          --grace-period value, --image value, --image-pull-policy value, -k --kustomize value =manifests,
          -l --labels value, --leave-stdin-open, -o --output value =outputTemplate, --override-type value,
          --overrides value, --pod-running-timeout value, --port value, --privileged, -q --quiet, -R --recursive,
          --restart value, --rm, --save-config, --show-managed-fields, -i --stdin, --template value, --timeout value,
          -t --tty, --wait]
        hides: {--overrides: '"(?:command|args)"'}
        runs: *inPod
      rsh:
        flags: [-c --container value, -f --filename value =manifests, --shell value, -t --tty, -T --no-tty,
          --pod-running-timeout value]
        hides: *byFile
        runs: {role: elsewhere, as: argv, skip: 1, interactive: true}

  helm:
    cli: true
    flags: [--burst-limit value, --color value, --colour value, --content-cache value, --debug, -h --help reads,
      --kube-apiserver value risky =url, --kube-as-group value risky, --kube-as-user value risky,
      --kube-ca-file value risky =read, --kube-context value, --kube-insecure-skip-tls-verify risky,
      --kube-tls-server-name value risky, --kube-token value risky, --kubeconfig value risky =read,
      -n --namespace value, --qps value, --registry-config value risky =read, --repository-cache value risky,
      --repository-config value risky =read]
    commands:
      list: {also: [ls], reads: true, flags: [-A --all-namespaces, -d --date, -f --filter value, -m --max value,
        --offset value, -o --output value, -r --reverse, -l --selector value, -q --short, --time-format value,
        -a --all], prints: [{is: names, with: [-q], unless: [-o]}]}
      status: {reads: true, flags: [-o --output value, --revision value]}
      history: {also: [hist], reads: true, flags: [--max value, -o --output value]}
      get:
        flags: [--revision value, -o --output value]
        commands: {all: *reads, hooks: *reads, manifest: *reads, metadata: *reads, notes: *reads,
          values: {reads: true, flags: [-a --all]}}
      show: {also: [inspect], reads: true, flags: [--version value, --repo value =url, --jsonpath value]}
      search: {reads: true, flags: [-o --output value, --version value, -l --versions, -r --regexp]}
      version: *reads
      env: *reads
      lint: {reads: true, flags: [-f --values value =valuesFiles, --set value, --set-string value, --set-json value,
        --kube-version value, --strict]}
      template:
        effects: chart...
        reads: true
        flags: [-f --values value =valuesFiles, --set value, --set-string value, --version value, -s --show-only value,
          --set-json value, --set-literal value, --set-file value =keyAndFile, --kube-version value,
          -a --api-versions value, --repo value =url, --output-dir value risky =write+tree, --post-renderer value risky,
          --dependency-update writes]
      install:
        effects: chart...
        flags: &install [-f --values value =valuesFiles, --set value, --set-string value, --set-file value =keyAndFile,
          --set-json value, --version value, --repo value =url, --timeout value, --description value, -o --output value,
          -l --labels value, -g --generate-name, -i --install, --create-namespace, --atomic, --force, --reuse-values,
          --wait optional, --dry-run optional, --post-renderer value risky]
      upgrade: {effects: chart..., flags: *install}
      uninstall: {also: [delete, del, un], flags: [--cascade value, --description value, --dry-run, --ignore-not-found,
        --keep-history, --no-hooks, --timeout value, --wait optional]}
      rollback: {flags: [--dry-run optional, --history-max value, --server-side value, --timeout value,
        --wait optional]}
      pull: {also: [fetch], effects: webAddress..., flags: [-d --destination value =write+tree, --version value]}
      repo:
        commands: {list: {also: [ls], reads: true}, add: {effects: text url}, remove: {also: [rm]},
          update: {also: [up]}}
      dependency:
        also: [dep, dependencies]
        commands: {list: {also: [ls], reads: true}, build: {}, update: {also: [up]}}
      plugin:
        commands: {list: {also: [ls], reads: true}, install: {also: [add]}, uninstall: {also: [rm, remove]},
          update: {also: [up]}}
