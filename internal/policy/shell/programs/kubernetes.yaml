# Checked against kubectl 1.34, oc 4.20 and helm 4.2.
programs:
  kubectl:
    also: [oc]
    cli: true
    cloud: true
    flags: [--as value risky, --as-group value risky, --as-uid value risky, --cache-dir value risky,
      --certificate-authority value risky, --client-certificate value risky, --client-key value risky,
      --cluster value risky, --context value, --disable-compression, --insecure-skip-tls-verify risky,
      --kubeconfig value risky, --kuberc value risky, --log-flush-frequency value, --match-server-version,
      -n --namespace value, --password value risky, --profile value risky, --profile-output value risky,
      --request-timeout value, -s --server value risky, --tls-server-name value risky, --token value risky,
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
      get: {reads: true, flags: [-A --all-namespaces, --allow-missing-template-keys, --chunk-size value,
        --field-selector value, -f --filename value, --ignore-not-found, -k --kustomize value, -L --label-columns value,
        --no-headers, -o --output value, --output-watch-events, --raw value, -R --recursive, -l --selector value,
        --server-print, --show-kind, --show-labels, --show-managed-fields, --sort-by value, --subresource value,
        --template value, -w --watch, --watch-only],
        prints: [{is: identifiers, with: [-o], unless: [--raw, --template, --help],
          values: {-o: '^(?:name|jsonpath=\{\.items(?:\[[\d*]+\]|\.)\.metadata\.name\}|custom-columns=\w*:\.?metadata\.name)$'}}]}
      describe: {reads: true, flags: [-A --all-namespaces, --chunk-size value, -f --filename value,
        -k --kustomize value, -R --recursive, -l --selector value, --show-events]}
      logs: {reads: true, flags: [--all-containers, --all-pods, -c --container value, -f --follow, --ignore-errors,
        --insecure-skip-tls-verify-backend, --limit-bytes value, --max-log-requests value, --pod-running-timeout value,
        --prefix, -p --previous, -l --selector value, --since value, --since-time value, --tail value, --timestamps]}
      events: {reads: true, flags: [-A --all-namespaces, --chunk-size value, --for value, -o --output value,
        --template value, --types value, -w --watch]}
      explain: {reads: true, flags: [--api-version value, -o --output value, --recursive]}
      wait: {reads: true, flags: [-A --all-namespaces, --field-selector value, -f --filename value, --for value,
        -o --output value, -R --recursive, -l --selector value, --template value, --timeout value]}
      diff: {reads: true, flags: [-f --filename value, -k --kustomize value, -R --recursive, -l --selector value]}
      version: {reads: true, flags: [--client, -o --output value]}
      api-resources: {reads: true,
        flags: [--api-group value, --categories value, -o --output value, --sort-by value, --verbs value]}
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
          dump: {reads: true, flags: [-A --all-namespaces, --namespaces value, -o --output value,
            --output-directory value risky, --pod-running-timeout value, --template value]}
      auth:
        commands:
          can-i: {reads: true, flags: [-A --all-namespaces, --list, --no-headers, -q --quiet, --subresource value]}
          whoami: *reads
          reconcile: {flags: [-f --filename value]}
      config:
        commands:
          view: {reads: true, flags: [-o --output value, --minify, --raw, --flatten]}
          current-context: {reads: true, prints: [{is: names, unless: [--help]}]}
          get-contexts: *reads
          get-clusters: *reads
          get-users: *reads
          use-context: {also: [use]}
          set-context: {flags: [--current]}
      rollout:
        flags: [-f --filename value, -k --kustomize value, -l --selector value, -R --recursive]
        commands:
          status: {reads: true, flags: [-w --watch, --revision value, --timeout value]}
          history: {reads: true, flags: [-o --output value, --revision value]}
          undo: {flags: [--to-revision value, --dry-run optional]}
          restart: {}
          pause: {}
          resume: {}
      apply:
        flags: [--all, --allow-missing-template-keys, --cascade optional, --dry-run optional, --field-manager value,
          -f --filename value, --force, --force-conflicts, --grace-period value, -k --kustomize value, --openapi-patch,
          -o --output value, --overwrite, --prune, --prune-allowlist value, -R --recursive, -l --selector value,
          --server-side, --show-managed-fields, --subresource value, --template value, --timeout value,
          --validate optional, --wait]
        commands: {view-last-applied: *reads}
      create: {flags: [-f --filename value, -k --kustomize value, -o --output value, -R --recursive, --dry-run optional,
        --from-literal value, --from-file value, --image value]}
      delete: {flags: [--all, -A --all-namespaces, --cascade optional, --dry-run optional, --field-selector value,
        -f --filename value, --force, --grace-period value, --ignore-not-found, -i --interactive, -k --kustomize value,
        --now, -o --output value, --raw value, -R --recursive, -l --selector value, --timeout value, --wait]}
      replace: {flags: [--dry-run optional, -f --filename value, --force, -k --kustomize value, -o --output value,
        -R --recursive]}
      patch: {flags: [--dry-run optional, --field-manager value, -f --filename value, -k --kustomize value,
        -o --output value, -p --patch value content, --patch-file value, -R --recursive, --subresource value,
        --template value, --type value]}
      edit: {flags: [-f --filename value, -k --kustomize value, -o --output value, -R --recursive]}
      scale: {flags: [--all, --current-replicas value, --dry-run optional, -f --filename value, -k --kustomize value,
        -o --output value, -R --recursive, --replicas value, --resource-version value, -l --selector value,
        --template value, --timeout value]}
      label: {flags: &label [--all, -A --all-namespaces, --dry-run optional, -f --filename value, -k --kustomize value,
        -o --output value, --overwrite, -R --recursive, -l --selector value]}
      annotate: {flags: *label}
      drain: {flags: [--chunk-size value, --delete-emptydir-data, --disable-eviction, --dry-run optional, --force,
        --grace-period value, --ignore-daemonsets, --pod-selector value, -l --selector value,
        --skip-wait-for-delete-timeout value, --timeout value]}
      cordon: &cordon {flags: [--dry-run optional, -l --selector value]}
      uncordon: *cordon
      taint: {flags: [--all, --dry-run optional, -o --output value, -l --selector value]}
      set:
        flags: [-f --filename value, -l --selector value, -o --output value, --all, --dry-run optional]
        commands: {image: {}, env: {flags: [-e --env value, -c --containers value]},
          resources: {flags: [-c --containers value, --limits value, --requests value]}}
      cp: {flags: [-c --container value, --no-preserve, --retries value]}
      port-forward: {flags: [--address value, --pod-running-timeout value]}
      attach: {flags: [-c --container value, --pod-running-timeout value, -q --quiet, -i --stdin, -t --tty]}
      exec:
        flags: [-c --container value, -f --filename value, --pod-running-timeout value, -q --quiet, -i --stdin,
          -t --tty]
        # With a file in place of the pod, skipping one operand would skip the program.
        hides: &byFile {--filename: "."}
        runs: &inPod {role: elsewhere, as: argv, skip: 1}
      debug:
        flags: [--arguments-only, --attach, -c --container value, --copy-to value, --custom value, --env value,
          -f --filename value, --image value, --image-pull-policy value, --keep-annotations, --keep-init-containers,
          --keep-labels, --keep-liveness, --keep-readiness, --keep-startup, --profile value, -q --quiet, --replace,
          --same-node, --set-image value, --share-processes, -i --stdin, --target value, -t --tty, --as-root,
          --as-user value, --image-stream value, --node-name value, --to-namespace value, -T --no-tty, -I --no-stdin]
        hides: *byFile
        runs: *inPod
      run:
        flags: [--allow-missing-template-keys, --annotations value, --attach, --cascade optional, --command,
          --dry-run optional, --env value, --expose, --field-manager value, -f --filename value, --force,
          --grace-period value, --image value, --image-pull-policy value, -k --kustomize value, -l --labels value,
          --leave-stdin-open, -o --output value, --override-type value, --overrides value, --pod-running-timeout value,
          --port value, --privileged, -q --quiet, -R --recursive, --restart value, --rm, --save-config,
          --show-managed-fields, -i --stdin, --template value, --timeout value, -t --tty, --wait]
        hides: {--overrides: '"(?:command|args)"'}
        runs: *inPod
      rsh:
        flags: [-c --container value, -f --filename value, --shell value, -t --tty, -T --no-tty,
          --pod-running-timeout value]
        hides: *byFile
        runs: {role: elsewhere, as: argv, skip: 1, interactive: true}

  helm:
    cli: true
    flags: [--burst-limit value, --color value, --colour value, --content-cache value, --debug, -h --help reads,
      --kube-apiserver value risky, --kube-as-group value risky, --kube-as-user value risky, --kube-ca-file value risky,
      --kube-context value, --kube-insecure-skip-tls-verify risky, --kube-tls-server-name value risky,
      --kube-token value risky, --kubeconfig value risky, -n --namespace value, --qps value,
      --registry-config value risky, --repository-cache value risky, --repository-config value risky]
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
      show: {also: [inspect], reads: true, flags: [--version value, --repo value, --jsonpath value]}
      search: {reads: true, flags: [-o --output value, --version value, -l --versions, -r --regexp]}
      version: *reads
      env: *reads
      lint: {reads: true, flags: [-f --values value, --set value, --set-string value, --set-json value,
        --kube-version value, --strict]}
      template:
        reads: true
        flags: [-f --values value, --set value, --set-string value, --version value, -s --show-only value,
          --set-json value, --set-literal value, --kube-version value, -a --api-versions value, --repo value,
          --output-dir value risky, --post-renderer value risky, --dependency-update writes]
      install:
        flags: &install [-f --values value, --set value, --set-string value, --set-file value, --set-json value,
          --version value, --repo value, --timeout value, --description value, -o --output value, -l --labels value,
          -g --generate-name, -i --install, --create-namespace, --atomic, --force, --reuse-values, --wait optional,
          --dry-run optional, --post-renderer value risky]
      upgrade: {flags: *install}
      uninstall: {also: [delete, del, un], flags: [--cascade value, --description value, --dry-run, --ignore-not-found,
        --keep-history, --no-hooks, --timeout value, --wait optional]}
      rollback: {flags: [--dry-run optional, --history-max value, --server-side value, --timeout value,
        --wait optional]}
      pull: {also: [fetch], flags: [-d --destination value, --version value]}
      repo:
        commands: {list: {also: [ls], reads: true}, add: {}, remove: {also: [rm]}, update: {also: [up]}}
      dependency:
        also: [dep, dependencies]
        commands: {list: {also: [ls], reads: true}, build: {}, update: {also: [up]}}
      plugin:
        commands: {list: {also: [ls], reads: true}, install: {also: [add]}, uninstall: {also: [rm, remove]},
          update: {also: [up]}}
