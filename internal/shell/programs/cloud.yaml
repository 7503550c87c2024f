# Checked against azure-cli 2.45, aws-cli 2.36, gcloud 588, Terraform 1.11 and OpenTofu 1.11.
programs:
  az:
    cli: true
    cloud: true
    abbreviates: true
    valuesFollowFlags: true
    flags: [--debug, --verbose, --only-show-errors, -h --help reads, -o --output value, --query value, --subscription value,
      -g --resource-group value, -n --name value, -l --location value, --ids values, --scope value, --tags values,
      --set values, --add values, --remove values, --settings values, --slot-settings values, --metadata values,
      -y --yes, --no-wait]
    # A word that also names a group would end the search too early, so query, set and delete-* are absent.
    # The groups named create and update only choose what kind of thing is created or updated.
    verbs:
      at: first
      reads: [show, show-*, list, list-*, get-instance-view, get-boot-log, get-upgrades, get-versions, exists,
        check-name, wait, tail, what-if]
      writes: [create, create-*, update, update-*, scale, upgrade, import, move, up, delete, delete-batch,
        delete-instances, remove, remove-*, purge, add, add-*, start, stop, restart, deallocate, redeploy, reimage,
        resize, enable, enable-*, disable, disable-*, attach, detach, assign, invoke, execute, upload, upload-*,
        download, download-*, get-credentials, reset, reset-*, renew, regenerate, regenerate-*, rotate-*, recover, swap,
        cancel, approve, reject, register, unregister, login, logout, install-cli, generate-sas, clear]
    commands:
      version: {reads: true}
      rest:
        reads: true
        readsWith: {--method: [get, head, options]}
        flags: [-m --method value, -u --url --uri value, -b --body value content, --headers values,
          --uri-parameters --url-parameters values, --resource value risky, --output-file value risky,
          --skip-authorization-header]
      graph: {commands: {query: {reads: true, flags: [-q --graph-query value]}}}
      monitor:
        commands:
          log-analytics: {commands: {query: {reads: true, flags: [-w --workspace value]}}}
          app-insights: {commands: {query: {reads: true}}}
      aks:
        commands:
          command:
            commands:
              invoke: {flags: [-c --command value script, -f --file value], runs: &remote {role: elsewhere, as: flags}}
      vm:
        commands:
          run-command: &runCommand
            commands:
              invoke: {flags: [--scripts values script, --command-id value, --parameters values], runs: *remote}
              create: &script {flags: [--script value script], runs: *remote}
              update: *script
      vmss:
        commands: {run-command: *runCommand}
      container:
        commands:
          exec: {flags: [--exec-command value script], runs: *remote}
          logs: {reads: true, flags: [--follow]}
      containerapp:
        commands:
          exec: {flags: [--command value script], runs: *remote}

  aws:
    cli: true
    abbreviates: true
    flags: [--profile value, --region value, --output value, --query value, --color value, --endpoint-url value risky,
      --ca-bundle value risky, --no-verify-ssl risky, --debug, --no-paginate, --no-sign-request, --no-cli-pager,
      --cli-auto-prompt, --no-cli-auto-prompt, --cli-binary-format value, --cli-connect-timeout value,
      --cli-read-timeout value, --version]
    # Many get-* operations write a file or hand out credentials, so only some are listed.
    verbs:
      at: second
      reads: [describe-*, list-*, head-*, lookup-*, filter-log-events, get-log-events, get-query-results,
        get-metric-data, get-metric-statistics, get-caller-identity, get-bucket-*, get-role, get-role-policy, get-user,
        get-policy, get-policy-version, get-function-configuration, get-parameter, get-parameters, get-item,
        get-queue-attributes, get-template, get-cost-and-usage, wait, help]
    commands:
      s3:
        flags: [--recursive, --dryrun, --delete, --force, --quiet, --include value, --exclude value, --acl value]
        commands: {ls: {reads: true, flags: [--human-readable, --summarize]}, cp: {}, mv: {}, rm: {}, sync: {}, mb: {},
          rb: {}}
      logs:
        commands: {tail: {reads: true, flags: [--follow, --since value, --format value, --filter-pattern value]}}
      lambda: {commands: {get-function: {reads: true}}}
      medialive: {commands: {describe-input-device-thumbnail: {reads: false}}}
      configure:
        commands: {list: {reads: true}, get: {reads: true}}
      ecs:
        commands: {execute-command: {flags: [--command value script, --cluster value, --container value, --task value,
          --interactive], runs: *remote}}

  gcloud:
    cli: true
    ignored: [alpha, beta, preview]
    flags: [--project value, --billing-project value, --configuration value, --account value risky,
      --impersonate-service-account value risky, --access-token-file value risky, --flags-file value risky,
      --flatten value, --format value, --verbosity value, --trace-token value, -q --quiet, --log-http,
      --user-output-enabled, --no-user-output-enabled, -h --help, -v --version, --zone value, --region value,
      --location value, --filter value, --limit value, --sort-by value]
    verbs:
      at: first
      reads: [list, list-*, describe, get-iam-policy, get-value, get-serial-port-output, read, ls, cat]
      writes: [create, create-*, update, update-*, delete, delete-*, add-*, remove-*, set, set-*, unset, start, stop,
        reset, restart, resize, resume, suspend, upgrade, enable, disable, import, export, patch, submit, execute,
        cancel, call, publish, write, restore, destroy, undelete, activate, activate-*, login, revoke, install,
        get-credentials, ssh, scp, cp, mv, rm, rsync, add, remove, pause, rollback, rename, apply, move, replace,
        upload, download, failover, promote, clone]
    commands:
      version: {reads: true}
      compute:
        commands:
          ssh: &ssh {flags: [--command value script, --container value, --ssh-flag value risky, --ssh-key-file value,
            --ssh-key-expiration value, --ssh-key-expire-after value, --strict-host-key-checking value, --network value,
            --dest-group value, --tunnel-through-iap, --internal-ip, --dry-run, --plain],
            runs: {role: elsewhere, as: joined, skip: 1, interactive: true}}
      beta: &track {commands: {compute: {commands: {ssh: *ssh}}}}
      alpha: *track
      config: {commands: {get: {reads: true}}}
      # deploy is also a group, so it cannot be among the verbs.
      run:
        commands: {deploy: {reads: false}}
      functions:
        commands: {deploy: {reads: false}}
      app:
        commands: {deploy: {reads: false}}

  terraform:
    also: [tofu]
    cli: true
    wordFlags: true
    flags: [-chdir value, -help --help -h, -version --version -v, -no-color --no-color]
    commands:
      # A plan runs providers and external data sources, and locks the state.
      plan:
        flags: &plan [-auto-approve --auto-approve, -destroy --destroy, -refresh-only --refresh-only,
          -target --target value, -replace --replace value, -var --var value, -var-file --var-file value,
          -out --out value, -state --state value, -parallelism value, -lock-timeout value, -lock optional,
          -input optional, -refresh optional, -json, -compact-warnings, -detailed-exitcode]
      apply: {flags: *plan}
      destroy: {flags: *plan}
      refresh: {flags: *plan}
      import: {flags: *plan}
      init: {flags: [-backend optional, -backend-config value, -from-module value, -plugin-dir value,
        -upgrade --upgrade, -reconfigure --reconfigure, -migrate-state --migrate-state, -force-copy --force-copy,
        -input optional]}
      fmt: {flags: [-check --check reads, -diff, -recursive, -list optional, -write optional writes]}
      force-unlock: {flags: [-force --force]}
      validate: &json {reads: true, flags: [-json]}
      show: *json
      version: *json
      output: {reads: true, flags: [-json, -raw, -state value]}
      graph: {reads: true}
      providers: {reads: true, maxOperands: 0, commands: {schema: *json, lock: {}, mirror: {}}}
      state:
        commands: {list: {reads: true}, show: {reads: true}, pull: {reads: true}, push: {}, mv: {}, rm: {},
          replace-provider: {}}
      workspace:
        commands: {list: {reads: true}, show: {reads: true}, select: {}, new: {}, delete: {flags: [-force --force]}}
