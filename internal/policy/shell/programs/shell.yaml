# Checked against bash 5.2, dash 0.5.12, zsh 5.9 and ksh 93u+m.
programs:
  bash:
    also: [sh, dash, ash, rbash]
    flags: [-c command, -s stdin, -o value, -O value, -a writes, -k writes, -b, -e, -f, -h, -i, -m, -n, -p, -t, -u,
      -v --verbose, -x, -B, -C, -E, -H, -P, -T, -l --login, -r --restricted, --noediting, --noprofile, --norc, --posix,
      --debugger risky, --rcfile --init-file value risky =read+opaque, --help inert, --version inert]
    readsWith: &harmlessOptions {-o: [errexit, errtrace, functrace, noclobber, noglob, nounset, pipefail, posix,
      verbose, xtrace]}
    effects: &scriptAndArguments [{with: [-c, -s], operands: guess...}, {operands: read guess...}]
    runs: {role: transparent, as: shell}
  zsh:
    flags: [-c command, -s stdin, -o value, --emulate value, -a writes, -d, -e, -f, -i, -l --login, -n, -u, -v, -x,
      --no-rcs, --help inert, --version inert]
    readsWith: *harmlessOptions
    effects: *scriptAndArguments
    runs: {role: transparent, as: shell}
  ksh:
    flags: [-c command, -s stdin, -o value, -a writes, -k writes, -e, -f, -i, -l, -n, -p, -r, -u, -v, -x,
      --version inert]
    readsWith: *harmlessOptions
    effects: *scriptAndArguments
    runs: {role: transparent, as: shell}
  source: {also: ["."], effects: read guess..., runs: {role: both, as: source, sameShell: true}}
  eval: {runs: {role: transparent, as: joined, sameShell: true}}
  trap: {builtin: true, flags: [-l inert, -p inert], runs: {role: transparent, as: first, sameShell: true, later: true}}
  command: {builtin: true, flags: [-p, -v inert, -V inert], runs: {role: transparent, as: argv, sameShell: true}}
  builtin: {runs: {role: transparent, as: argv, sameShell: true}}
  exec: {builtin: true, flags: [-a value, -c, -l], runs: {role: transparent, as: argv}}

  cd: {builtin: true, reads: true, data: true, flags: [-L, -P, -e], prints: [{is: names}]}
  pwd: {builtin: true, reads: true, data: true, flags: [-L, -P], prints: [{is: names}]}
  echo: {builtin: true, reads: true, data: true, flagsFirst: true, flags: [-n, -e, -E]}
  printf: {builtin: true, reads: true, data: true, flagsFirst: true, flags: [-v value assigns]}
  "true": &harmless {builtin: true, reads: true, data: true, prints: [{is: digits}]}
  "false": *harmless
  ":": *harmless
  test: {also: ["["], builtin: true, reads: true, data: true, wordFlags: true}
  sleep: *harmless
  exit: *harmless
  read:
    builtin: true
    reads: true
    data: true
    assigns: true
    flagsFirst: true
    flags: [-a value assigns, -d value, -i value, -n value, -N value, -p value, -t value, -u value, -e, -r, -s]
    prints: [{is: digits}]
  set:
    builtin: true
    reads: true
    data: true
    flagsFirst: true
    # -a and -k put plain assignments into the environment of later commands.
    flags: [-a writes, -k writes, -o value, -b, -e, -f, -h, -m, -n, -p, -t, -u, -v, -x, -B, -C, -E, -H, -P, -T]
    readsWith: *harmlessOptions

  mapfile:
    also: [readarray]
    data: true
    assigns: true
    flagsFirst: true
    effects: text...
    flags: [-d value, -n value, -O value, -s value, -t, -u value, -c value, -C value risky script]
    runs: {role: both, as: flags, sameShell: true}
  getopts: {effects: text..., data: true, assigns: true, flagsFirst: true}
  unset: {effects: text..., data: true, assigns: true, flagsFirst: true, flags: [-f, -n, -v]}
  wait: {builtin: true, reads: true, data: true, flagsFirst: true, flags: [-f, -n, -p value assigns]}
  type: {reads: true, data: true, complete: true, effects: text..., flags: [-a, -f, -p, -P, -t]}
  help: {reads: true, data: true, effects: text...}
  pushd: {also: [popd, dirs], builtin: true, reads: true, data: true}
  hash: {data: true, flags: [-p value risky, -d, -l, -r, -t]}
  enable: {data: true, flags: [-f value risky]}
  shopt: {also: [ulimit, umask, unalias, history, disown], data: true}

variables:
  harmless: [CI, CLICOLOR, CLICOLOR_FORCE, COLUMNS, FORCE_COLOR, LANG, LANGUAGE, LC_*, LINES, NO_COLOR, TERM, TZ,
    DEBIAN_FRONTEND, PYTHONUNBUFFERED, PYTHONDONTWRITEBYTECODE, PYTHONHASHSEED, PYTHONIOENCODING, RUST_BACKTRACE,
    RUST_LOG, CGO_ENABLED, GOOS, GOARCH, TF_IN_AUTOMATION]
  steering: [
    # The shell and the loader.
    PATH, IFS, HOME, ENV, SHELL, SHELLOPTS, BASHOPTS, BASH_*, CDPATH, EXECIGNORE, GLOBIGNORE, FPATH, ZDOTDIR, PS0, PS1,
    PS2, PS4, PROMPT_COMMAND, POSIXLY_CORRECT, HISTFILE, INPUTRC, TMPDIR, XDG_*, LD_*, DYLD_*, GCONV_PATH,
    GLIBC_TUNABLES, LOCPATH, NLSPATH, HOSTALIASES,
    # Programs that other programs start, and default options.
    PAGER, "*_PAGER", MANPAGER, MANOPT, EDITOR, "*_EDITOR", VISUAL, BROWSER, "*_ASKPASS", LESS*, GREP_OPTIONS,
    TAR_OPTIONS, RIPGREP_CONFIG_PATH, PARALLEL, PARALLEL_*, MAKEFLAGS, MAKEFILES, CC, CXX, AWKPATH, AWKLIBPATH,
    SYSTEMD_*, SUDO_*,
    # Where requests go, and whom they trust.
    "*_PROXY", "*_proxy", SSL_CERT_*, SSLKEYLOGFILE, OPENSSL_*, "*_CA_BUNDLE", CURL_HOME, WGETRC, NETRC, SSH_*, RSYNC_*,
    GNUPGHOME,
    # Credentials and configuration of CLIs.
    KUBECONFIG, KUBERC, KUBECTL_*, KUBERNETES_*, HELM_*, GIT_*, GH_*, GITHUB_TOKEN, AWS_*, AZURE_*, ARM_*, CLOUDSDK_*,
    GOOGLE_*, TF_*, DOCKER_*, COMPOSE_*, CONTAINER_HOST, CONTAINER_CONNECTION, CONTAINERS_*, PGHOST, PGHOSTADDR, PGPORT,
    PGUSER, PGDATABASE, PGPASSWORD, PGPASSFILE, PGOPTIONS, PGSERVICE, PGSERVICEFILE, PGSSL*, PSQLRC, MYSQL_*,
    # Interpreters and their package managers.
    NODE_OPTIONS, NODE_PATH, NODE_EXTRA_CA_CERTS, NODE_TLS_REJECT_UNAUTHORIZED, NPM_CONFIG_*, npm_config_*, PYTHON*,
    PIP_*, UV_*, VIRTUAL_ENV, PERL5*, PERLLIB, RUBYOPT, RUBYLIB, GEM_*, BUNDLE_*, CLASSPATH, JAVA_HOME, "*JAVA_OPTIONS",
    JAVA_TOOL_OPTIONS, GOENV, GOFLAGS, GOPATH, GOPROXY, GOROOT, GOTOOLCHAIN, CGO_*, CARGO_*, RUSTC*, RUSTFLAGS]
  volatile: [_, BASH, BASHPID, BASH_*, COMP_*, COPROC, DIRSTACK, EPOCHREALTIME, EPOCHSECONDS, EUID, FUNCNAME, GROUPS,
    HISTCMD, LINENO, MAPFILE, OLDPWD, OPTARG, OPTIND, PIPESTATUS, PPID, PWD, RANDOM, REPLY, SECONDS, SHELLOPTS,
    BASHOPTS, SHLVL, SRANDOM, UID]
  numeric: [BASHPID, PIPESTATUS, BASH_SUBSHELL, EPOCHSECONDS, EUID, LINENO, OPTIND, PPID, RANDOM, SECONDS, SHLVL,
    SRANDOM, UID]
  named: [BASH_SOURCE, HOME, HOSTNAME, LOGNAME, OLDPWD, PWD, TMPDIR, USER]

systemFolders: [/bin, /sbin, /usr/bin, /usr/sbin, /usr/local/bin, /usr/local/sbin, /opt/homebrew/bin, /snap/bin]
