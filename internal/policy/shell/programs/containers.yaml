# Checked against Docker 29.5, Compose 5.5 and Podman 4.3.
roles:
  image: [{match: '^([^/]+[.:][^/]*|localhost)/', is: host}]
  # A container can do as it likes with a folder that is mounted in it. A source that is no path names a volume.
  volume:
    - {match: '^([./~][^:]*|[^:\w][^:]*):', is: read+tree}
    - {match: '^([./~][^:]*|[^:\w][^:]*):[^:]*(?::(?:rw|z|Z|cached|delegated|consistent|r?shared|,)+)?$',
      is: write+tree}
  mount: [{match: '(?:^|,)(?:source|src)=([^,]*)', is: read+write+tree}]
  buildSecret: [{match: '(?:^|,)(?:source|src)=([^,]*)', is: read}]
  buildOutput: [{match: '(?:^|,)dest=([^,]*)', is: write+tree+stream}, {match: '^[^=]*$', is: write+tree+stream}]
  buildContext: [{match: '^\w+://.*', is: url}, {match: '^git@([^:]+):', is: host}, {is: read+tree}]
  daemon: [{match: '^(?:tcp|ssh|https?)://.*', is: url}, {match: '^[^/]+$', is: host}]

programs:
  docker:
    cli: true
    flagsFirst: true
    flags: [--config value risky, -c --context value, -D --debug, -H --host value risky =daemon, -l --log-level value,
      --tls, --tlscacert value risky =read, --tlscert value risky =read, --tlskey value risky =read, --tlsverify,
      -v --version]
    synonyms: &synonyms [[run, container run], [create, container create], [exec, container exec], [ps, container ls],
      [rm, container rm], [stop, container stop], [kill, container kill], [start, container start],
      [restart, container restart], [pause, container pause], [unpause, container unpause], [logs, container logs],
      [top, container top], [stats, container stats], [port, container port], [diff, container diff],
      [cp, container cp], [commit, container commit], [attach, container attach], [rename, container rename],
      [update, container update], [export, container export], [images, image ls], [rmi, image rm],
      [build, image build, buildx build, builder build], [pull, image pull], [push, image push], [tag, image tag],
      [save, image save], [load, image load], [import, image import], [history, image history], [info, system info],
      [events, system events]]
    # Podman shares these, so the lists hold the flags of both. A missing one would hide the inner command.
    commands: &commands
      run: &run
        flags: [--add-host value, --annotation value, -a --attach value, --blkio-weight value,
          --blkio-weight-device value, --cap-add value, --cap-drop value, --cgroup-parent value, --cgroupns value,
          --cidfile value =write, --cpu-count value, --cpu-percent value, --cpu-period value, --cpu-quota value,
          --cpu-rt-period value, --cpu-rt-runtime value, -c --cpu-shares value, --cpus value, --cpuset-cpus value,
          --cpuset-mems value, -d --detach, --detach-keys value, --device value, --device-cgroup-rule value,
          --device-read-bps value, --device-read-iops value, --device-write-bps value, --device-write-iops value,
          --dns value, --dns-option --dns-opt value, --dns-search value, --domainname value, --entrypoint value split,
          -e --env value, --env-file value =read, --expose value, --gpus value, --group-add value,
          --health-cmd value script, --health-interval value, --health-retries value, --health-start-interval value,
          --health-start-period value, --health-timeout value, -h --hostname value, --init, -i --interactive,
          --io-maxbandwidth value, --io-maxiops value, --ip value, --ip6 value, --ipc value, --isolation value,
          -l --label value, --label-file value =read, --link value, --link-local-ip value, --log-driver value,
          --log-opt value, --mac-address value, -m --memory value, --memory-reservation value, --memory-swap value,
          --memory-swappiness value, --mount value =mount, --name value, --network --net value,
          --network-alias --net-alias value, --no-healthcheck, --oom-kill-disable, --oom-score-adj value, --pid value,
          --pids-limit value, --platform value, --privileged, -p --publish value, -P --publish-all, --pull value,
          -q --quiet, --read-only, --restart value, --rm, --runtime value, --security-opt value, --shm-size value,
          --sig-proxy, --stop-signal value, --stop-timeout value, --storage-opt value, --sysctl value, --tmpfs value,
          -t --tty, --ulimit value, --use-api-socket, -u --user value, --userns value, --uts value,
          -v --volume value =volume, --volume-driver value, --volumes-from value, -w --workdir value =text,
          --arch value, --authfile value =read, --cgroup-conf value, --cgroups value, --chrootdirs value,
          --conmon-pidfile value, --disable-content-trust, --env-host, --env-merge value, --gidmap value,
          --health-on-failure value, --hostuser value, --http-proxy, --image-volume value, --init-path value,
          --no-hosts, --os value, --passwd, --passwd-entry value, --personality value, --pidfile value, --pod value,
          --pod-id-file value, --preserve-fds value, --read-only-tmpfs, --replace, --requires value, --rmi, --rootfs,
          --sdnotify value, --seccomp-policy value, --secret value, --subgidname value, --subuidname value,
          --systemd value, --timeout value, --tls-verify, --tz value, --uidmap value, --umask value, --unsetenv value,
          --unsetenv-all, --variant value, --kernel-memory value, --init-ctr value]
        effects: image
        runs: &inside {role: elsewhere, as: argv, skip: 1}
      create: *run
      exec: &exec
        flags: [-d --detach, --detach-keys value, -e --env value, --env-file value =read, -i --interactive,
          --privileged, -t --tty, -u --user value, -w --workdir value =text, --preserve-fds value]
        effects: text
        runs: *inside
      ps: {reads: true, flags: [-a --all, -f --filter value, --format value, -n --last value, -l --latest, --no-trunc,
        -q --quiet, -s --size], prints: &ids [{is: names, with: [-q], unless: [--format]}]}
      logs: &logs {reads: true,
        flags: [--details, -f --follow, --since value, -n --tail value, -t --timestamps, --until value]}
      images: {reads: true,
        flags: [-a --all, --digests, -f --filter value, --format value, --no-trunc, -q --quiet, --tree], prints: *ids}
      inspect: &inspect {reads: true, flags: [-f --format value, -s --size, --type value]}
      stats: &stats {reads: true, flags: [-a --all, --format value, --no-stream, --no-trunc]}
      top: &reads {reads: true}
      port: *reads
      diff: *reads
      history: &history {reads: true, flags: [--format value, --platform value]}
      search: {reads: true, flags: [-f --filter value, --format value, --limit value]}
      events: &events {reads: true, flags: [-f --filter value, --format value, --since value, --until value]}
      info: &format {reads: true, flags: [-f --format value]}
      version: *format
      rm: {flags: [-f --force, -l --link, -v --volumes]}
      rmi: {flags: [-f --force]}
      stop: &stop {flags: [-s --signal value, -t --timeout --time value]}
      restart: *stop
      kill: &kill {flags: [-s --signal value]}
      start: &start {flags: [-a --attach, -i --interactive]}
      build: &build {effects: buildContext, flags: [-t --tag value, -f --file value =read,
        -o --output value =buildOutput, --secret value =buildSecret, --iidfile value =write, -q --quiet,
        --build-arg value, --target value, --platform value, --no-cache, --pull, --push]}
      pull: &transfer {effects: image, flags: [-a --all-tags, -q --quiet, --platform value]}
      push: *transfer
      cp: &copy {effects: containerSource containerTarget, flags: [-a --archive, -L --follow-link, -q --quiet]}
      save: &save {effects: text..., flags: [-o --output value =write]}
      export: *save
      load: &load {flags: [-i --input value =read, -q --quiet]}
      login: {effects: host, flags: [-p --password value, --password-stdin, -u --username value]}
      container:
        commands:
          run: *run
          create: *run
          exec: *exec
          cp: *copy
          export: *save
          ls: {also: [list, ps], reads: true, flags: [-a --all, -f --filter value, --format value, -n --last value,
            -l --latest, --no-trunc, -q --quiet, -s --size], prints: *ids}
          logs: *logs
          inspect: *inspect
          stats: *stats
          top: *reads
          port: *reads
          diff: *reads
          rm: {also: [remove], flags: [-f --force, -l --link, -v --volumes]}
          stop: *stop
          restart: *stop
          kill: *kill
          start: *start
          prune: &prune {flags: [-a --all, -f --force, --filter value, --volumes]}
      image:
        commands:
          ls: &ls {also: [list], reads: true, flags: [-a --all, -f --filter value, --format value, -q --quiet],
            prints: *ids}
          inspect: *inspect
          history: *history
          build: *build
          pull: *transfer
          push: *transfer
          save: *save
          load: *load
          rm: &remove {also: [remove], flags: [-f --force]}
          prune: *prune
      volume: &objects {commands: {ls: *ls, inspect: *inspect, rm: *remove, prune: *prune}}
      network: *objects
      context: {commands: {ls: *ls, inspect: *inspect, show: *reads, rm: *remove}}
      system: {commands: {df: *reads, info: *format, events: *events, prune: *prune}}
      buildx: &builder {commands: {build: *build, prune: *prune}}
      builder: *builder
      compose:
        flagsFirst: true
        flags: &composeFlags [--all-resources, --ansi value, --compatibility, --dry-run, --env-file value =read,
          -f --file value =read, --parallel value, --profile value, --progress value, --project-directory value,
          -p --project-name value]
        commands: &compose
          exec: {flags: [-d --detach, --dry-run, -e --env value, --index value, -T --no-tty --no-TTY, --privileged,
            -u --user value, -w --workdir value =text, -i --interactive, -t --tty], runs: *inside}
          run: {flags: [--build, --cap-add value, --cap-drop value, -d --detach, --dry-run, --entrypoint value split,
            -e --env value, --env-from-file value =read, -i --interactive, -l --label value, --name value, --no-deps,
            -T --no-tty --no-TTY, -p --publish value, --pull value, -q --quiet, --quiet-build, --quiet-pull,
            --remove-orphans, --rm, -P --service-ports, --use-aliases, -u --user value, -v --volume value =volume,
            -w --workdir value =text, -t --tty], runs: *inside}
          ps: {reads: true, flags: [-a --all, --filter value, --format value, -q --quiet, --status value]}
          logs: {reads: true,
            flags: [-f --follow, --index value, --since value, -n --tail value, -t --timestamps, --until value]}
          config: {reads: true,
            flags: [-o --output value risky =write, --lock-image-digests writes, --format value, -q --quiet]}
          cp: *copy
          ls: *reads
          images: *reads
          top: *reads
          version: *reads
          up: {flags: [--build, -d --detach, -V --renew-anon-volumes, --scale value, -t --timeout value, -w --watch,
            -y --yes]}
          down: {flags: [--dry-run, --remove-orphans, --rmi value, -t --timeout value, -v --volumes]}
          rm: {flags: [-f --force, -s --stop, -v --volumes]}
  docker-compose: {cli: true, flagsFirst: true, flags: *composeFlags, commands: *compose}
  podman:
    cli: true
    flagsFirst: true
    flags: [--cgroup-manager value, --conmon value risky, -c --connection value risky, --events-backend value,
      --hooks-dir value risky, --identity value risky, --log-level value, --namespace value,
      --network-cmd-path value risky, --network-config-dir value, --noout, -r --remote, --root value risky,
      --runroot value risky, --runtime value risky, --runtime-flag value risky, --ssh value, --storage-driver value,
      --storage-opt value, --syslog, --tmpdir value, --url value risky =daemon, -v --version, --volumepath value]
    synonyms: *synonyms
    commands: *commands
