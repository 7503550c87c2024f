# Checked against azure-cli 2.45, aws-cli 2.36, gcloud 588, Terraform 1.11 and OpenTofu 1.11.
roles:
  azValue: [{match: '^(?:[^=]*=)?@(.*)', is: read}]
  azParameters: [{match: '^(?:[^=]*=)?@(.*)', is: read}, {match: '^[^=@{]*$', is: read}]
  awsValue: [{match: '(?:^|@=)fileb?://(.*)', is: read}]
  # A bucket is no file, and its name is no host.
  bucketSource: [&inBucket {match: '^(?:s3|gs)://', is: text}, {is: read}]
  bucketSourceToMove: [*inBucket, {is: read+delete}]
  bucketTarget: [*inBucket, {is: write+into+stream}]
  syncSource: [*inBucket, {is: read+tree}]
  syncTarget: [*inBucket, {is: write+tree}]
  mirrorTarget: [*inBucket, {is: write+delete+tree}]
  backendSetting: [{match: '=', is: text}, {is: read}]

programs:
  az:
    cli: true
    cloud: true
    abbreviates: true
    valuesFollowFlags: true
    flags: [--debug, --verbose, --only-show-errors, -h --help reads, -o --output value, --query value,
      --subscription value, -g --resource-group value, -n --name value, -l --location value,
      --ids values, --scope value, --tags values, --set values, --add values, --remove values,
      --settings values =azValue, --slot-settings values, --metadata values, -y --yes, --no-wait]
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
        flags: [-m --method value, -u --url --uri value =webAddress, -b --body value content =azValue, --headers values,
          --uri-parameters --url-parameters values, --resource value risky, --output-file value risky =write,
          --skip-authorization-header]
      deployment:
        flags: [-f --template-file value =read, -u --template-uri value =url, -p --parameters values =azParameters]
      storage:
        commands:
          blob:
            commands:
              upload: {flags: [-f --file value =read]}
              upload-batch: {flags: [-s --source value =read+tree]}
              download: {flags: [-f --file value =write]}
              download-batch: {flags: [-d --destination value =write+tree]}
      bicep: {commands: {version: {reads: true}}}
      graph: {commands: {query: {reads: true, flags: [-q --graph-query value]}}}
      monitor:
        commands:
          log-analytics: {commands: {query: {reads: true, flags: [-w --workspace value]}}}
          app-insights: {commands: {query: {reads: true}}}
      aks:
        commands:
          command:
            commands:
              invoke: {flags: [-c --command value script, -f --file value =read+tree], runs: &remote {role: elsewhere,
                as: flags}}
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
    flags: [--profile value, --region value, --output value, --query value, --color value,
      --endpoint-url value risky =url, --ca-bundle value risky =read, --no-verify-ssl risky, --debug, --no-paginate,
      --no-sign-request, --no-cli-pager, --cli-auto-prompt, --no-cli-auto-prompt, --cli-binary-format value,
      --cli-connect-timeout value, --cli-read-timeout value, --version]
    # Many get-* operations write a file or hand out credentials, so only some are listed.
    verbs:
      at: second
      reads: [describe-*, list-*, head-*, lookup-*, filter-log-events, get-log-events, get-query-results,
        get-metric-data, get-metric-statistics, get-caller-identity, get-bucket-*, get-role, get-role-policy, get-user,
        get-group, get-policy, get-policy-version, get-function-configuration, get-parameter, get-parameters, get-item,
        get-queue-attributes, get-template, get-cost-and-usage, wait, help]
    commands:
      # An operation's flag stands only on the operation: "aws s3 --exclude rm a s3://b" runs rm.
      s3:
        flags: [--recursive =recursive, --dryrun, --delete, --force, --quiet]
        commands:
          ls: {reads: true, effects: text, flags: [--human-readable, --summarize, --page-size value]}
          cp: {effects: bucketSource bucketTarget, flags: &transfer [--include value, --exclude value, --acl value]}
          mv: {effects: bucketSourceToMove bucketTarget, flags: *transfer}
          rm: {effects: text, flags: *transfer}
          sync: {flags: *transfer,
            effects: [{with: [--delete], operands: syncSource mirrorTarget}, {operands: syncSource syncTarget}]}
          mb: {effects: text}
          rb: {effects: text}
      ec2:
        commands:
          describe-instances: {reads: true, flags: [--instance-ids values, --filters values]}
          describe-instance-status: {reads: true, flags: [--instance-ids values, --filters values]}
          describe-volumes: {reads: true, flags: [--volume-ids values, --filters values]}
          describe-snapshots: {reads: true, flags: [--owner-ids values, --restorable-by-user-ids values,
            --snapshot-ids values, --filters values]}
          describe-images: {reads: true, flags: [--executable-users values, --image-ids values, --owners values,
            --filters values]}
          describe-security-groups: {reads: true, flags: [--group-ids values, --group-names values, --filters values]}
          describe-subnets: {reads: true, flags: [--filters values, --subnet-ids values]}
          describe-vpcs: {reads: true, flags: [--filters values, --vpc-ids values]}
      s3api:
        commands:
          list-objects-v2: {reads: true, flags: [--bucket value, --delimiter value, --prefix value,
            --start-after value]}
          head-object: {reads: true, flags: [--bucket value, --key value, --version-id value]}
          head-bucket: {reads: true, flags: [--bucket value]}
          get-bucket-policy: {reads: true, flags: [--bucket value]}
          get-bucket-location: {reads: true, flags: [--bucket value]}
      logs:
        commands:
          describe-log-groups: {reads: true, flags: [--account-identifiers values, --log-group-name-prefix value,
            --log-group-name-pattern value, --limit value, --log-group-class value, --log-group-identifiers values]}
          describe-log-streams: {reads: true, flags: [--log-group-name value, --log-group-identifier value,
            --log-stream-name-prefix value, --order-by value, --limit value]}
          filter-log-events: {reads: true, flags: [--log-group-name value, --log-group-identifier value,
            --log-stream-names values, --log-stream-name-prefix value, --start-time value, --end-time value,
            --filter-pattern value, --limit value]}
          get-log-events: {reads: true, flags: [--log-group-name value, --log-group-identifier value,
            --log-stream-name value, --start-time value, --end-time value, --limit value]}
          get-query-results: {reads: true, flags: [--query-id value]}
          tail: {reads: true, effects: text, flags: [--follow, --since value, --format value, --filter-pattern value]}
      cloudwatch:
        commands:
          describe-alarms: {reads: true, flags: [--alarm-names values, --alarm-name-prefix value, --alarm-types values,
            --children-of-alarm-name value, --parents-of-alarm-name value, --state-value value, --action-prefix value]}
          get-metric-statistics: {reads: true, flags: [--namespace value, --metric-name value, --dimensions values,
            --start-time value, --end-time value, --period value, --statistics values, --extended-statistics values,
            --unit value]}
          get-metric-data: {reads: true, flags: [--metric-data-queries values =awsValue, --start-time value,
            --end-time value, --scan-by value, --label-options value]}
          list-metrics: {reads: true, flags: [--namespace value, --metric-name value, --dimensions values,
            --recently-active value, --owning-account value]}
      cloudtrail:
        commands:
          lookup-events: {reads: true, flags: [--lookup-attributes values, --start-time value, --end-time value,
            --event-category value]}
      cloudformation:
        commands:
          describe-stacks: {reads: true, flags: [--stack-name value]}
          describe-stack-events: {reads: true, flags: [--stack-name value]}
          describe-stack-resources: {reads: true, flags: [--stack-name value, --logical-resource-id value,
            --physical-resource-id value]}
      eks:
        commands:
          describe-cluster: {reads: true, flags: [--name value]}
          describe-nodegroup: {reads: true, flags: [--cluster-name value, --nodegroup-name value]}
          list-nodegroups: {reads: true, flags: [--cluster-name value]}
      ecr:
        commands:
          describe-images: {reads: true, flags: [--registry-id value, --repository-name value, --image-ids values]}
          list-images: {reads: true, flags: [--registry-id value, --repository-name value]}
      lambda:
        commands:
          get-function: {reads: true, flags: [--function-name value, --qualifier value]}
          get-function-configuration: {reads: true, flags: [--function-name value, --qualifier value]}
      iam:
        commands:
          get-role: {reads: true, flags: [--role-name value]}
          get-user: {reads: true, flags: [--user-name value]}
          get-policy: {reads: true, flags: [--policy-arn value]}
          get-policy-version: {reads: true, flags: [--policy-arn value, --version-id value]}
          list-attached-role-policies: {reads: true, flags: [--role-name value, --path-prefix value]}
      rds:
        commands:
          describe-db-instances: {reads: true, flags: [--db-instance-identifier value, --filters values]}
          describe-db-clusters: {reads: true, flags: [--db-cluster-identifier value, --filters values]}
      ssm:
        commands:
          get-parameter: {reads: true, flags: [--name value]}
          get-parameters: {reads: true, flags: [--names values]}
      sqs:
        commands:
          get-queue-attributes: {reads: true, flags: [--queue-url value, --attribute-names values]}
      dynamodb:
        commands:
          describe-table: {reads: true, flags: [--table-name value]}
      elbv2:
        commands:
          describe-target-health: {reads: true, flags: [--target-group-arn value, --targets values, --include values]}
          describe-target-groups: {reads: true, flags: [--load-balancer-arn value, --target-group-arns values,
            --names values, --page-size value]}
      autoscaling:
        commands:
          describe-auto-scaling-groups: {reads: true, flags: [--auto-scaling-group-names values, --filters values]}
      route53:
        commands:
          list-resource-record-sets: {reads: true, flags: [--hosted-zone-id value]}
      medialive: {commands: {describe-input-device-thumbnail: {reads: false}}}
      configure:
        commands: {list: {reads: true}, get: {reads: true}}
      ecs:
        commands:
          describe-services: {reads: true, flags: [--cluster value, --services values, --include values]}
          describe-tasks: {reads: true, flags: [--cluster value, --tasks values, --include values]}
          describe-task-definition: {reads: true, flags: [--task-definition value, --include values]}
          list-services: {reads: true, flags: [--cluster value, --launch-type value, --scheduling-strategy value,
            --resource-management-type value]}
          list-tasks: {reads: true, flags: [--cluster value, --container-instance value, --family value,
            --started-by value, --service-name value, --desired-status value, --launch-type value, --daemon-name value]}
          execute-command: {flags: [--command value script, --cluster value, --container value, --task value,
            --interactive], runs: *remote}

  gcloud:
    cli: true
    ignored: [alpha, beta, preview]
    flags: [--project value, --billing-project value, --configuration value, --account value risky,
      --impersonate-service-account value risky, --access-token-file value risky =read, --flags-file value risky =read,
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
          ssh: &ssh {flags: [--command value script, --container value, --ssh-flag value risky,
            --ssh-key-file value =read, --ssh-key-expiration value, --ssh-key-expire-after value,
            --strict-host-key-checking value, --network value, --dest-group value, --tunnel-through-iap, --internal-ip,
            --dry-run, --plain],
            runs: {role: elsewhere, as: joined, skip: 1, interactive: true}}
          scp: {effects: containerSource... containerTarget, flags: [--recurse]}
          instances:
            commands:
              list: {reads: true, flags: [--zones value]}
              get-serial-port-output: {reads: true, flags: [--port value, --start value]}
      beta: &track {commands: {compute: {commands: {ssh: *ssh}}}}
      alpha: *track
      config: {commands: {get: {reads: true}}}
      auth: {flags: [--key-file value =read, --cred-file value =read]}
      storage:
        commands:
          cp: {effects: bucketSource... bucketTarget,
            flags: [-r -R --recursive =recursive, -I --read-paths-from-stdin =operands]}
          mv: {effects: bucketSourceToMove+tree... bucketTarget}
          rsync: {effects: syncSource mirrorTarget, flags: [-r -R --recursive, -x --exclude value]}
          ls: {reads: true, effects: text...}
          cat: {reads: true, effects: text...}
          rm: {effects: text..., flags: [-r -R --recursive]}
      logging:
        commands:
          read: {reads: true, flags: [--freshness value, --order value, --bucket value, --view value,
            --organization value, --folder value]}
      container:
        commands:
          node-pools:
            commands:
              list: {reads: true, flags: [--cluster value]}
              describe: {reads: true, flags: [--cluster value]}
      sql:
        commands:
          backups:
            commands:
              list: {reads: true, flags: [--instance value]}
          databases:
            commands:
              list: {reads: true, flags: [--instance value]}
          operations:
            commands:
              list: {reads: true, flags: [--instance value]}
      # deploy is also a group, so it cannot be among the verbs.
      run:
        commands:
          deploy: {reads: false}
          revisions:
            commands:
              list: {reads: true, flags: [--service value]}
      functions:
        commands: {deploy: {reads: false}}
      app:
        commands: {deploy: {reads: false}}

  terraform:
    also: [tofu]
    cli: true
    wordFlags: true
    flags: [-chdir value =chdir, -help --help -h, -version --version -v, -no-color --no-color]
    commands:
      # A plan runs providers and external data sources, and locks the state.
      plan:
        flags: &plan [-auto-approve --auto-approve, -destroy --destroy, -refresh-only --refresh-only,
          -target --target value, -replace --replace value, -var --var value, -var-file --var-file value =read,
          -out --out value =write, -state --state value =read+write, -parallelism value, -lock-timeout value,
          -lock optional, -input optional, -refresh optional, -json, -compact-warnings, -detailed-exitcode]
      apply: {effects: read, flags: *plan}
      destroy: {flags: *plan}
      refresh: {flags: *plan}
      import: {flags: *plan}
      init: {flags: [-backend optional, -backend-config value =backendSetting, -from-module value, -plugin-dir value,
        -upgrade --upgrade, -reconfigure --reconfigure, -migrate-state --migrate-state, -force-copy --force-copy,
        -input optional]}
      fmt: {flags: [-check --check reads, -diff, -recursive, -list optional, -write optional writes]}
      force-unlock: {flags: [-force --force]}
      validate: &json {reads: true, flags: [-json]}
      show: *json
      version: *json
      output: {reads: true, flags: [-json, -raw, -state value =read]}
      graph: {reads: true}
      providers: {reads: true, maxOperands: 0, commands: {schema: *json, lock: {}, mirror: {}}}
      state:
        commands: {list: {reads: true}, show: {reads: true}, pull: {reads: true}, push: {}, mv: {}, rm: {},
          replace-provider: {}}
      workspace:
        commands: {list: {reads: true}, show: {reads: true}, select: {}, new: {}, delete: {flags: [-force --force]}}
