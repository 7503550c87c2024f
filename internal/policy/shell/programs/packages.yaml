# Checked against npm 11, Node.js 20, Python 3.12, uv 0.12, Poetry 2.5, Perl 5.36, make 4.3, Go 1.26 and apt 2.6.
programs:
  npm:
    cli: true
    # A flag with no value takes either of these if it comes next.
    ignored: ["true", "false"]
    flags: [-g --global, -C --prefix value, -w --workspace value, --workspaces, --registry value risky,
      --userconfig value risky, --globalconfig value risky, --script-shell value risky, --node-options value risky,
      --cache value, --loglevel value, --omit value, --include value, --tag value, --otp value, --access value,
      --depth value, -s --silent, -q --quiet, -f --force, -y --yes, -D --save-dev, -E --save-exact, --json, --dry-run,
      --if-present, --ignore-scripts, --legacy-peer-deps, -v --version, -h --help]
    synonyms: [[test, run test], [start, run start]]
    commands:
      install: {also: [i, add, in, ins, inst, insta, instal, isnt, isnta, isntal, isntall]}
      ci: {also: [clean-install, ic, install-clean, isntall-clean]}
      uninstall: {also: [unlink, remove, rm, r, un]}
      update: {also: [u, up, upgrade, udpate]}
      run: {also: [run-script, rum, urn]}
      test: {also: [tst, t]}
      start: {}
      install-test: {also: [it]}
      install-ci-test: {also: [cit, sit, clean-install-test]}
      rebuild: {also: [rb]}
      owner: {also: [author]}
      dist-tag: {also: [dist-tags]}
      adduser: {also: [add-user]}
      org: {also: [ogr]}
      init: {also: [create, innit]}
      link: {also: [ln]}
      publish: {also: [pu, pub, publ, publi, publis]}
      unpublish: {also: [unp, unpu, unpub, unpubl, unpubli, unpublis]}
      exec:
        also: [x]
        flags: [-c --call value script, --package value, --no]
        runs: &tool {role: elsewhere, as: argv}
      explore: {runs: {role: both, as: joined, skip: 1, interactive: true}}
      ls: {also: [list], reads: true}
      view: {also: [info, show, v], reads: true}
      search: {also: [find, s, se], reads: true}
      explain: {also: [why], reads: true}
      outdated: &reads {reads: true}
      whoami: *reads
      root: *reads
      prefix: *reads
      audit: {reads: true, maxOperands: 0, commands: {fix: {}}}
      config:
        also: [c]
        commands: {get: *reads, list: {also: [ls], reads: true}, set: {}, delete: {also: [rm, del]}}
  npx:
    flags: [-c --call value script, -p --package value, -w --workspace value, --workspaces, -y --yes, --no,
      --no-install, -q --quiet, --registry value risky, --cache value, --prefix value, --userconfig value risky,
      --shell --script-shell value risky, --node-options value risky]
    runs: *tool
  uv:
    cli: true
    flags: [-q --quiet, -v --verbose, -n --no-cache, --offline, --color value, --cache-dir value, --directory value,
      --project value, --config-file value risky]
    commands:
      run:
        flags: [--extra value, --all-extras, --no-extra value, --no-dev, --only-dev, --group value, --no-group value,
          --no-default-groups, --only-group value, --all-groups, -m --module, --no-editable,
          --no-editable-package value, --exact, --env-file value, --no-env-file, -w --with value, --with-editable value,
          --with-requirements value, --isolated, --active, --no-sync, --locked, --frozen, -s --script, --gui-script,
          --all-packages, --package value, --no-project, --python-platform value, --index value, --default-index value,
          -i --index-url value, --extra-index-url value, -f --find-links value, --no-index, --index-strategy value,
          --keyring-provider value, -U --upgrade, -P --upgrade-package value, --upgrade-group value, --resolution value,
          --prerelease value, --prerelease-package value, --fork-strategy value, --exclude-newer value,
          --exclude-newer-package value, --no-sources, --no-sources-package value, --reinstall,
          --reinstall-package value, --link-mode value, --compile-bytecode, -C --config-setting value,
          --config-settings-package value, --no-build-isolation, --no-build-isolation-package value, --no-build,
          --no-build-package value, --no-binary, --no-binary-package value, -n --no-cache, --cache-dir value, --refresh,
          --refresh-package value, -p --python value, --managed-python, --no-managed-python, --no-python-downloads,
          --color value, --system-certs, --offline, --allow-insecure-host value, --no-progress, --directory value,
          --project value, --config-file value risky, --no-config]
        runs: *tool
      pip: {data: true}
      add: {data: true}
      remove: {data: true}
  poetry:
    cli: true
    flags: [-q --quiet, -v --verbose, -n --no-interaction, --ansi, --no-ansi, --no-plugins, --no-cache,
      -C --directory value, -P --project value]
    commands: {run: {runs: *tool}, add: {data: true}, remove: {data: true}}
  pip: {also: [pip3], data: true, flags: [-r --requirement value, -e --editable value, -t --target value,
    -i --index-url value, -U --upgrade, -q --quiet, -y --yes]}
  apt: {also: [apt-get], data: true, flags: [-y --yes --assume-yes, -q --quiet, -s --simulate --dry-run,
    -t --target-release value, -o --option value risky, -c --config-file value risky],
    hides: {--option: "(?i)Invoke|Pre-Install-Pkgs"}}
  apt-cache: &names {data: true}
  dpkg-query: {reads: true, data: true}
  brew: *names
  dnf: *names
  yum: *names
  apk: *names

  python:
    also: [python3]
    flagsFirst: true
    flags: [-c value content, -m value, -W value, -X value, -B, -E, -I, -O, -S, -b, -i, -q, -s, -u, -v, -V --version,
      -h --help]
  node:
    flagsFirst: true
    wordFlags: true
    flags: [-e --eval value content, -p -pe --print value content, -r --require value risky, --import value risky,
      --loader --experimental-loader value risky, --input-type value, -c --check, --test, -v --version]
  perl:
    flagsFirst: true
    flags: [-e value content, -E value content, -I value, -M optional, -m optional, -F optional, -i optional risky, -a,
      -c, -l, -n, -p, -w]
  make:
    data: true
    abbreviates: true
    flags: [-C --directory value, -f --file --makefile value, -E --eval value risky content, -I --include-dir value,
      -j --jobs optional, -o --old-file value, -W --what-if value, -B --always-make, -e --environment-overrides,
      -i --ignore-errors, -k --keep-going, -n --dry-run --just-print --recon, -s --silent --quiet]
    hides: {--eval: "."}
  go:
    cli: true
    wordFlags: true
    flags: [-C value, -exec --exec value risky script, -toolexec --toolexec value risky script,
      -vettool --vettool value risky, -o value, -p value, -tags value, -mod value, -modfile value, -overlay value,
      -ldflags value, -gcflags value, -race, -a, -n, -v, -x]
    commands:
      build: &build {runs: {role: both, as: flags}}
      install: *build
      vet: *build
      run: {flagsFirst: true, runs: {role: both, as: flags}}
      test:
        flags: [-run value, -skip value, -bench value, -fuzz value, -count value, -timeout value, -coverprofile value,
          -cover, -short, -json]
        runs: {role: both, as: flags}
      env: {reads: true, flags: [-w --w writes, -u --u writes, -json]}
      version: *reads
      doc: *reads
  pytest:
    flags: [-k value, -m value, -n --numprocesses value, -p value, -r value, -W --pythonwarnings value, --maxfail value,
      --tb value, --durations value, --timeout value, --color value, --capture value, --log-level value, -x --exitfirst,
      -q --quiet, -v --verbose, -s, -l --showlocals, --lf --last-failed, --ff --failed-first, --co --collect-only]
