# Checked against coreutils 9.1 and 9.11, util-linux 2.38 and 2.42, findutils 4.9, sudo 1.9, parallel 20221122.
roles:
  fdExtension: [{match: '^\.?(.*)', as: '*.${1}', is: filter}]

programs:
  timeout:
    abbreviates: true
    flags: [-p --preserve-status, -f --foreground, -k --kill-after value, -s --signal value, -v --verbose,
      --version inert, --help inert]
    runs: {role: transparent, as: argv, skip: 1}
  time:
    abbreviates: true
    complete: true
    effects: text...
    flags: [-a --append, -f --format value, -o --output value risky =write, -p --portability, -q --quiet, -v --verbose,
      --help inert, -V --version inert]
    runs: &transparent {role: transparent, as: argv}
  nice: {abbreviates: true, flags: [-n --adjustment value, --version inert, --help inert], runs: *transparent}
  ionice:
    abbreviates: true
    flags: [-c --class value, -n --classdata value, -p --pid value risky, -P --pgid value risky, -t --ignore,
      -u --uid value risky, -h --help inert, -V --version inert]
    runs: *transparent
  nohup: {flags: [--help inert, --version inert], runs: *transparent}
  stdbuf: {abbreviates: true,
    flags: [-i --input value, -o --output value, -e --error value, --version inert, --help inert], runs: *transparent}
  setsid: {abbreviates: true, flags: [-c --ctty, -f --fork, -w --wait, -h --help inert, -V --version inert],
    runs: *transparent}
  env:
    abbreviates: true
    flags: [-i - --ignore-environment, -0 --null, -u --unset value, -C --chdir value, -S --split-string value split,
      --block-signal optional, --default-signal optional, --ignore-signal optional, --list-signal-handling, -v --debug,
      --version inert, --help inert, -a --argv0 value]
    runs: {role: transparent, as: argv, assignments: true}
  xargs:
    abbreviates: true
    complete: true
    effects: text...
    flags: [-0 --null, -a --arg-file value file =read, -d --delimiter value, -E value, -e --eof optional,
      -I value placeholder, -i --replace optional placeholder, -L value, -l --max-lines optional, -n --max-args value,
      -o --open-tty, -P --max-procs value, -p --interactive, --process-slot-var value risky, -r --no-run-if-empty,
      -s --max-chars value, --show-limits, -t --verbose, -x --exit, --help inert, --version inert]
    runs: {role: transparent, as: argv, input: true}
  watch:
    abbreviates: true
    flags: [-b --beep, -c --color, -d --differences optional, -e --errexit, -g --chgexit, -q --equexit value,
      -n --interval value, -p --precise, -t --no-title, -w --no-wrap, -x --exec direct, -h --help inert,
      -v --version inert]
    runs: {role: transparent, as: joined, repeats: true}
  flock:
    abbreviates: true
    flags: [-s --shared, -x -e --exclusive, -u --unlock, -n --nonblock --nb --nonblocking, -w --timeout --wait value,
      -E --conflict-exit-code value, -o --close, -c --command value script, -F --no-fork, --verbose, -h --help inert,
      -V --version inert, --start value, --length value]
    # Alone, the operand is the number of an open file. Otherwise it is a file, which is made if it is missing.
    effects: [{maxOperands: 1, unless: [-c], operands: text}, {operands: write}]
    runs: {role: transparent, as: argv, skip: 1}

  sudo:
    abbreviates: true
    flags: [-A --askpass, -a --auth-type value, -B --bell, -b --background, -C --close-from value,
      -c --login-class value, -D --chdir value, -E, --preserve-env optional, -e --edit, -g --group value, -H --set-home,
      -h --host value, -i --login stdin, -K --remove-timestamp, -k --reset-timestamp, -l --list inert, -N --no-update,
      -n --non-interactive, -P --preserve-groups, -p --prompt value, -R --chroot value, -r --role value, -S --stdin,
      -s --shell stdin, -T --command-timeout value, -t --type value, -U --other-user value, -u --user value,
      -v --validate, --help inert, -V --version inert]
    runs: {role: elsewhere, as: argv, assignments: true}
  doas: {flags: [-a value, -C value, -L, -n, -s stdin, -u value], runs: &elsewhere {role: elsewhere, as: argv}}
  su:
    abbreviates: true
    flags: [-m -p --preserve-environment, -w --whitelist-environment value, -g --group value, -G --supp-group value,
      -c --command value script, --session-command value script, -f --fast, -s --shell value risky, -P --pty,
      -h --help inert, -V --version inert, -l - --login]
    runs: {role: elsewhere, as: flags, interactive: true, shellFlag: --shell}
  runuser:
    abbreviates: true
    flags: [-u --user value, -m -p --preserve-environment, -w --whitelist-environment value, -g --group value,
      -G --supp-group value, -c --command value script, --session-command value script, -f --fast,
      -s --shell value risky, -P --pty, -h --help inert, -V --version inert, -l - --login]
    # After -u the operands are a command, which one entry cannot say beside the su form.
    hides: {--user: "."}
    runs: {role: elsewhere, as: flags, interactive: true, shellFlag: --shell}
  sg: {flags: [-c value script], runs: {role: elsewhere, as: joined, skip: 1, interactive: true}}
  pkexec:
    flags: [-u --user value, --disable-internal-agent, --keep-cwd, --help inert, --version inert]
    runs: &session {role: elsewhere, as: argv, interactive: true}
  setpriv: {abbreviates: true, flags: [-d --dump, --nnp --no-new-privs, --ambient-caps value, --inh-caps value,
    --bounding-set value, --ruid value, --euid value, --rgid value, --egid value, --reuid value, --regid value,
    --clear-groups, --keep-groups, --init-groups, --groups value, --securebits value, --pdeathsig value,
    --selinux-label value, --apparmor-profile value, --reset-env, -h --help inert, -V --version inert],
    runs: *elsewhere}
  chroot:
    abbreviates: true
    flags: [--groups value, --userspec value, --skip-chdir, --version inert, --help inert]
    runs: {role: elsewhere, as: argv, skip: 1, interactive: true}
  # Whether -S, -G and -W take the next word depends on the version.
  nsenter: {abbreviates: true, flags: [-a --all, -t --target value, -m --mount optional, -u --uts optional,
    -i --ipc optional, -n --net optional, -p --pid optional, -C --cgroup optional, -U --user optional,
    -T --time optional, --preserve-credentials, -r --root optional, -w --wd optional, -F --no-fork, -Z --follow-context,
    -h --help inert, -V --version inert, -N --net-socket value], runs: *session}
  unshare: {abbreviates: true, flags: [-m --mount optional, -u --uts optional, -i --ipc optional, -n --net optional,
    -p --pid optional, -U --user optional, -C --cgroup optional, -T --time optional, -f --fork, --map-user value,
    --map-group value, -r --map-root-user, -c --map-current-user, --map-auto, --map-users value, --map-groups value,
    --kill-child optional, --mount-proc optional, --propagation value, --setgroups value, --keep-caps, -R --root value,
    -w --wd value, -S --setuid value, -G --setgid value, --monotonic value, --boottime value, -h --help inert,
    -V --version inert, -l --load-interp value, --owner value], runs: *session}
  systemd-run: {abbreviates: true, flags: [-h --help inert, --version inert, --no-ask-password, --user, -H --host value,
    -M --machine value, --scope, -u --unit value, -p --property value, --description value, --slice value,
    --slice-inherit, --no-block, -r --remain-after-exit, --wait, --send-sighup, --service-type value, --uid value,
    --gid value, --nice value, --working-directory value, -d --same-dir, -E --setenv value, -t --pty, -P --pipe,
    -q --quiet, -G --collect, -S --shell stdin, --path-property value, --socket-property value, --on-active value,
    --on-boot value, --on-startup value, --on-unit-active value, --on-unit-inactive value, --on-calendar value,
    --on-timezone-change, --on-clock-change, --timer-property value], runs: *elsewhere}
  fakeroot:
    flags: [-l --lib value risky, -f --faked value risky, -i value =read, -s value risky =write, -u --unknown-is-real,
      -b --fd-base value, -h --help inert, -v --version inert]
    runs: {role: both, as: argv, interactive: true}

  busybox: {flags: [--list inert, --list-full inert, --help inert, --install risky], runs: &both {role: both, as: argv}}
  chronic: {flags: [-e, -v], runs: *both}
  ifne: {flags: [-n], runs: *both}
  unbuffer: {flags: [-p], runs: *both}
  sshpass: {flags: [-f value =read, -d value, -p value, -P value, -e optional, -v, -h inert, -V inert], runs: *both}
  taskset: {flags: [-a --all-tasks, -p --pid, -c --cpu-list, -h --help inert, -V --version inert],
    runs: {role: both, as: argv, skip: 1}}
  chrt: {abbreviates: true, flags: [-b --batch, -d --deadline, -f --fifo, -i --idle, -o --other, -r --rr,
    -R --reset-on-fork, -T --sched-runtime value, -P --sched-period value, -D --sched-deadline value, -a --all-tasks,
    -m --max, -p --pid, -v --verbose, -h --help inert, -V --version inert], runs: {role: both, as: argv, skip: 1}}
  prlimit: {abbreviates: true, flags: [-p --pid value, -o --output value, --noheadings, --raw, --verbose,
    -c --core optional, -d --data optional, -e --nice optional, -f --fsize optional, -i --sigpending optional,
    -l --memlock optional, -m --rss optional, -n --nofile optional, -q --msgqueue optional, -r --rtprio optional,
    -s --stack optional, -t --cpu optional, -u --nproc optional, -v --as optional, -x --locks optional,
    -y --rttime optional], runs: *both}
  strace:
    abbreviates: true
    flags: [-e value, -E --env value risky, -p --attach value, -u --user value, -b --detach-on value, -D --daemonize,
      -f --follow-forks, -I --interruptible value, --trace value, -P --trace-path value, -z --successful-only,
      -Z --failed-only, -a --columns value, -i --instruction-pointer, -k --stack-traces, -n --syscall-number,
      -o --output value risky =write, -A --output-append-mode, --output-separately, -q --quiet,
      -r --relative-timestamps, -s --string-limit value, --absolute-timestamps --timestamps optional,
      -T --syscall-times, -v --no-abbrev, --strings-in-hex optional, -X --const-print-style value, -y --decode-fds,
      --decode-pids value, -c --summary-only, -C --summary, -O --summary-syscall-overhead value,
      -S --summary-sort-by value, -U --summary-columns value, -w --summary-wall-clock, --inject value, -d --debug,
      -h --help inert, --seccomp-bpf, --tips optional, -V --version inert, -t, -x, -Y, --signal value, --status value,
      --abbrev value, --verbose value, --raw value, --read value, --write value, --kvm value, --silent value,
      --silence value, --fault value]
    hides: {--output: "^[|!]"}
    runs: *both
  ltrace: {flags: [-a --align value, -A value, -b --no-signals, -c, -C --demangle, -D --debug value, -e value, -f,
    -F --config value, -h --help inert, -i, -l --library value, -L, -n --indent value, -o --output value risky =write,
    -p value, -r, -s value, -S, -T, -u value, -V --version inert, -x value, -w --where value], runs: *both}
  script:
    abbreviates: true
    flags: [-I --log-in value =write, -O --log-out value =write, -B --log-io value =write, -T --log-timing value =write,
      -t --timing optional =write, -m --logging-format value, -a --append, -c --command value script, -e --return,
      -f --flush, --force, -E --echo value, -o --output-limit value, -q --quiet, -h --help inert, -V --version inert]
    effects: [{with: [-I, -O, -B], operands: write guess...}, {maxOperands: 0, also: {typescript: write}},
      {operands: write guess...}]
    runs: {role: both, as: flags, interactive: true}

  find:
    reads: true
    wordFlags: true
    complete: true
    flags: [-exec exec =text, -execdir exec =text, -ok exec =text, -okdir exec =text, -delete risky =text,
      -fls value risky =write, -fprint value risky =write, -fprint0 value risky =write,
      -fprintf pair risky =write+first, -D value, -H, -L, -P, -amin value, -anewer value, -atime value,
      -cmin value, -cnewer value, -context value, -ctime value, -files0-from value =read+operands, -fstype value,
      -gid value, -group value, -ilname value, -iname value, -inum value, -ipath -iwholename value, -iregex value,
      -links value, -lname value, -maxdepth value, -mindepth value, -mmin value, -mtime value, -name value,
      -newer value, -neweraa value, -neweraB value, -newerac value, -neweram value, -newerat value, -newerBa value,
      -newerBB value, -newerBc value, -newerBm value, -newerBt value, -newerca value, -newercB value, -newercc value,
      -newercm value, -newerct value, -newerma value, -newermB value, -newermc value, -newermm value, -newermt value,
      -path -wholename value, -perm value, -printf value, -regex value, -regextype value, -samefile value, -size value,
      -type value, -uid value, -used value, -user value, -xtype value, -a -and, -o -or, -not, -d -depth, -daystart,
      -empty, -executable, -false, -follow, -ignore_readdir_race, -ls, -mount -xdev, -nogroup, -noleaf, -nouser,
      -nowarn, -print, -print0, -prune, -quit, -readable, -true, -warn, -writable]
    prints: [{is: names, unless: [-exec, -execdir, -ok, -okdir, -printf, -ls, -D, -files0-from]}]
    effects:
      - {with: [-delete], operands: delete+tree..., default: .}
      - {with: [-exec, -execdir, -ok, -okdir, -printf, -ls, -D, -fls, -fprintf], operands: list+tree..., default: .}
      - {operands: list+tree..., default: ., lists: paths}
    runs: {role: both, as: flags}
  fd:
    also: [fdfind]
    reads: true
    flags: [-H --hidden, -I --no-ignore, -s --case-sensitive, -i --ignore-case, -g --glob, -a --absolute-path,
      -l --list-details, -L --follow, -p --full-path, -d --max-depth value,
      -E --exclude value =skipFile+skipFolder, -t --type value, -e --extension value =fdExtension, -S --size value,
      --changed-within value, --changed-before value, -o --owner value, -x --exec exec =text,
      -X --exec-batch exec =text, -c --color value, -V --version, -u --unrestricted, --no-ignore-vcs,
      --no-ignore-parent, -F --fixed-strings, -0 --print0, --min-depth value, --exact-depth value, --prune,
      --ignore-file value =read, -j --threads value, --max-results value, "-1", -q --quiet, --strip-cwd-prefix,
      --one-file-system, --base-directory value =chdir+opaque, --search-path value =list+tree]
    complete: true
    effects:
      - {maxOperands: 0, unless: [-l, -x, -X, -V, --base-directory], operands: list+tree, default: ., lists: paths}
      - {maxOperands: 0, operands: list+tree, default: .}
      - {with: [-g], unless: [-p, -i, -l, -x, -X, -V, --base-directory], operands: filter list+tree..., default: .,
        lists: paths}
      - {with: [-g], unless: [-p, -i], operands: filter list+tree..., default: .}
      - {unless: [-l, -x, -X, -V, --base-directory], operands: text list+tree..., default: ., lists: paths}
      - {operands: text list+tree..., default: .}
    runs: {role: both, as: flags}
  parallel:
    # -i, -e and -l take the next word only sometimes, so they are left to be tried both ways.
    flags: [-D --debug value, --xargs, -m, -X, --tty, --sql-master --sqlmaster value, --sql-worker --sqlworker value,
      --sql-and-worker --sqlandworker value, --joblog --jl value risky =write,
      --results --result --res value risky =write+tree,
      -k --keep-order --keeporder, --group, -u --ungroup, --line-buffer --linebuffer --line-buffered --lb, -0 --null,
      -q --quote direct, --parens value, --rpl value risky, -I value placeholder, --extensionreplace --er value,
      --basenamereplace --bnr value, --dirnamereplace --dnr value, --basenameextensionreplace --bner value,
      --seqreplace value, --slotreplace value, -j --jobs value, --delay value, --ssh-delay --sshdelay value,
      --load value, --nice value, --tag, --tag-string --tagstring value, --ctag-string --ctagstring value,
      -S --sshlogin value risky, --sshloginfile --slf value risky, --ssh value risky script,
      --transfer-file --transferfile --transfer-files --tf value, --return value, --trc value, --basefile --bf value,
      --template --tmpl value, --work-dir --workdir --wd value, --rsync-opts --rsyncopts value,
      --tmpdir --tempdir value, --use-compress-program --compress-program value risky script,
      --use-decompress-program --decompress-program value risky script, --dry-run --dryrun --dr, --progress, --eta,
      --bar, --total-jobs --total value, --arg-sep --argsep value, --arg-file-sep --argfilesep value, --trim value,
      --env value, -J --profile value risky, --linkinputsource --xapplyinputsource value, --will-cite --nn --no-notice,
      --halt-on-error --halt value, --limit value risky script, --memfree value, --memsuspend value, --retries value,
      --timeout value, --term-seq --termseq value, -P --max-procs --maxprocs value, -d --delimiter value,
      -s --max-chars --maxchars value, -a --arg-file --argfile value file =read, -r --no-run-if-empty, -E value,
      --process-slot-var value, -n --max-args --maxargs value, -N --max-replace-args value, -C --col-sep --colsep value,
      -h --help inert, -L value, -t --verbose, -V --version inert, --min-version value, --semaphore-timeout --st value,
      --semaphore-name --id value, --pipe --spreadstdin, --recstart value, --recend value,
      --block-size --blocksize --block value, --block-timeout --bt value, --header value, --shard value, --bin value,
      --group-by --groupby value, --filter value risky, --shell-completion value]
    hides: {--arg-sep: ".", --arg-file-sep: "."}
    runs:
      role: both
      as: joined
      input: true
      interactive: true
      placeholders: '\{-?[0-9]*(?:\.|/|//|/\.|#|%)?\}|\{[0-9]*=.*=\}'
      until: [":::", ":::+", "::::", "::::+"]
