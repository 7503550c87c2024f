# Checked against Debian 12: systemd 252, procps 4.0, coreutils 9.1, util-linux 2.38, man-db 2.11.
programs:
  systemctl:
    cli: true
    abbreviates: true
    flags: [-h --help, --version, --system, --user, -H --host value risky, -M --machine value risky, -t --type value,
      --state value, --failed, -p --property value, -P value, -a --all, -l --full, -r --recursive, --reverse,
      --with-dependencies, --job-mode value, -T --show-transaction, --show-types, --value, --check-inhibitors value, -i,
      --kill-whom value, -s --signal value, --what value, --now, --dry-run, -q --quiet, --wait, --no-block, --no-wall,
      --no-reload, --legend value, --no-pager, --no-ask-password, --global, --runtime, -f --force, --preset-mode value,
      --root value risky, --image value risky, -n --lines value, -o --output value, --firmware-setup,
      --boot-loader-menu value, --boot-loader-entry value, --plain, --timestamp value, --read-only, --mkdir, --marked,
      --fail]
    verbs: {at: first, reads: [status, show, cat, help, list-*, is-*, get-default, show-environment],
      writes: [start, stop, restart, reload, try-restart, reload-or-restart, try-reload-or-restart, kill, clean, freeze,
      thaw, isolate, enable, disable, reenable, preset, preset-all, mask, unmask, link, revert, edit, add-wants,
      add-requires, set-default, set-property, bind, mount-image, service-log-level, service-log-target, log-level,
      log-target, service-watchdogs, reset-failed, cancel, set-environment, unset-environment, import-environment,
      daemon-reload, daemon-reexec, default, rescue, emergency, halt, poweroff, reboot, kexec, exit, switch-root,
      suspend, hibernate, hybrid-sleep, suspend-then-hibernate]}
  journalctl:
    reads: true
    data: true
    abbreviates: true
    effects: text...
    flags: [-M --machine value, -m --merge, -D --directory value =read+tree, -S --since value, -U --until value,
      -c --cursor value, --cursor-file value risky =read+write, -b --boot optional, -u --unit value,
      -t --identifier value, -p --priority value, -g --grep value, -k --dmesg, -o --output value, -n --lines optional,
      -r --reverse, -x --catalog, -a --all, -f --follow, -q --quiet, --no-pager, -e --pager-end, -h --help,
      -N --fields, -F --field value, --vacuum-size value risky, --vacuum-files value risky, --vacuum-time value risky,
      --sync risky, --relinquish-var risky, --smart-relinquish-var risky, --flush risky, --rotate risky,
      --update-catalog risky, --setup-keys risky, --system, --user, --user-unit value, --after-cursor value,
      --facility value, --file value =read, --namespace value, --output-fields value]
  dmesg: {reads: true, data: true, abbreviates: true, flags: [-C --clear risky, -c --read-clear risky,
    -D --console-off risky, -E --console-on risky, -F --file value =read, -f --facility value, -H --human, -J --json,
    -k --kernel, -L --color optional, -l --level value, -n --console-level value risky, -P --nopager, -p --force-prefix,
    -r --raw, -S --syslog, -s --buffer-size value, -u --userspace, -w --follow, -W --follow-new, -x --decode,
    -d --show-delta, -e --reltime, -T --ctime, -t --notime, -h --help, -V --version]}
  # An operand that does not start with + sets the clock.
  date: {reads: true, data: true, counts: true, unsafeCode: "^[^+]", abbreviates: true, complete: true,
    effects: text...,
    flags: [-d --date value, --debug, -f --file value =read, -I --iso-8601 optional, --resolution, -R --rfc-email,
    --rfc-3339 value, -r --reference value =list, -s --set value risky, -u --utc --universal],
    prints: [{is: digits, minOperands: 1, operands: '^\+(?:%[YymdHMSsFTjNuV][.:_-]?|\d)+$'},
    {is: names, minOperands: 1, operands: '^\+(?:%[YymdHMSsFTjNuV][.:_-]?|\w)+$'}]}
  hostname: {reads: true, data: true, maxOperands: 0, abbreviates: true, effects: text...,
    flags: [-F --file value risky =read, -b --boot risky,
    -f --fqdn --long, -s --short, -d --domain, -i --ip-address, -I --all-ip-addresses], prints: [{is: names}]}
  nproc: {reads: true, data: true, counts: true, complete: true, effects: text..., flags: [--all, --ignore value],
    prints: [{is: digits}]}
  # These show other processes, or the environment, so they are not complete.
  ps: &reader {reads: true, data: true, effects: text...}
  pgrep: {<<: *reader, flags: [-f --full, -i --ignore-case, -n --newest, -o --oldest, -P --parent value,
    -u --euid value, -x --exact], prints: [{is: digits}]}
  pidof: {<<: *reader, flags: [-s, -x], prints: [{is: digits}]}
  pstree: *reader
  top: *reader
  vmstat: *reader
  lsof: *reader
  lsblk: *reader
  lscpu: *reader
  findmnt: *reader
  who: {reads: true, data: true}
  w: *reader
  last: *reader
  locale: *reader
  getent: *reader
  printenv: *reader
  whereis: *reader
  whatis: *reader
  apropos: *reader
  id: {<<: &harmless {reads: true, data: true, complete: true, effects: text...},
    flags: [-u --user, -g --group, -G --groups, -n --name, -r --real], prints: [{is: names}]}
  groups: *harmless
  whoami: {<<: *harmless, prints: [{is: names}]}
  logname: *harmless
  uname: {<<: *harmless, flags: [-s --kernel-name, -r --kernel-release, -m --machine, -a --all, -n --nodename,
    -v --kernel-version, -p --processor, -i --hardware-platform, -o --operating-system],
    prints: [{is: names, unless: [-a, -n, -v]}]}
  arch: {<<: *harmless, effects: [{maxOperands: 0}], prints: [{is: names, operands: '^$'}]}
  tty: {<<: *harmless, flags: [-s --silent --quiet]}
  getconf: {<<: *harmless, flags: [-a]}
  free: {<<: *harmless, flags: [-b --bytes, -k --kibi, -m --mebi, -g --gibi, -h --human, --si, -l --lohi, -t --total,
    -w --wide]}
  uptime: {<<: *harmless, effects: [{maxOperands: 0}], flags: [-p --pretty, -s --since]}
  which: {<<: *harmless, flags: [-a], prints: [{is: operands}]}
  tldr: {also: [info], data: true}
  man:
    reads: true
    data: true
    abbreviates: true
    flags: [-P --pager value risky script, -H --html optional risky, -X --gxditview optional risky,
      -C --config-file value risky =read, -c --catman risky, -u --update risky, -k --apropos, -f --whatis, -w --where,
      -M --manpath value, -s -S --sections value]
    runs: {role: both, as: flags}
  mount: {reads: true, data: true, maxOperands: 0, abbreviates: true, flags: [-a --all writes, -t --types value,
    -o --options value writes, -L --label value writes, -U --uuid value writes, --source value writes,
    --target value writes, -l --show-labels]}
  umount: {data: true, eachOperand: true, flags: [-a --all, -f --force, -l --lazy, -R --recursive, -t --types value]}
  crontab: {data: true, effects: read..., flags: [-u value, -l reads, -e writes, -r writes]}
  kill: &signaller {data: true, effects: text...}
  pkill: *signaller
  killall: *signaller
