# Checked against npm 11, pnpm 10, uv 0.12, pip 23, Poetry 2.5 and apt 2.6.
roles:
  # A package is a name in a registry, unless it is a URL or a path.
  package:
    - {match: '(?:^|[@\s])(?:\w+\+)?([a-z]+://[^\s]*)', is: url}
    - {match: '^(?:\w+\+)?git@([^/:]+):', is: host}
    - {match: '^(?:file:)?([./~].*)', is: guess}

programs:
  npm:
    cli: true
    # A flag with no value takes either of these if it comes next.
    ignored: ["true", "false"]
    flags: [-g --global, -C --prefix value =guess, -w --workspace value, --workspaces, --registry value risky =url,
      --userconfig value risky =read, --globalconfig value risky =read, --script-shell value risky,
      --node-options value risky, --cache value =guess, --loglevel value, --omit value, --include value, --tag value,
      --otp value, --access value, --depth value, -s --silent, -q --quiet, -f --force, -y --yes, -D --save-dev,
      -E --save-exact, --json, --dry-run, --if-present, --ignore-scripts, --legacy-peer-deps, -v --version, -h --help]
    synonyms: [[test, run test], [start, run start]]
    commands:
      install: {also: [i, add, in, ins, inst, insta, instal, isnt, isnta, isntal, isntall],
        effects: package...}
      ci: {also: [clean-install, ic, install-clean, isntall-clean]}
      uninstall: {also: [unlink, remove, rm, r, un], effects: text...}
      update: {also: [u, up, upgrade, udpate]}
      run: {also: [run-script, rum, urn]}
      test: {also: [tst, t], effects: scriptArgument...}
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
      --no-install, -q --quiet, --registry value risky =url, --cache value, --prefix value,
      --userconfig value risky =read, --shell --script-shell value risky, --node-options value risky]
    runs: *tool
  uv:
    cli: true
    flags: [-q --quiet, -v --verbose, -n --no-cache, --offline, --color value, --cache-dir value,
      --directory value =chdir, --project value, --config-file value risky =read]
    commands:
      run:
        flags: [--extra value, --all-extras, --no-extra value, --no-dev, --only-dev, --group value, --no-group value,
          --no-default-groups, --only-group value, --all-groups, -m --module, --no-editable,
          --no-editable-package value, --exact, --env-file value =read, --no-env-file, -w --with value =package,
          --with-editable value =package, --with-requirements value =fileOrURL, --isolated, --active, --no-sync,
          --locked, --frozen, -s --script, --gui-script, --all-packages, --package value, --no-project,
          --python-platform value, --index value =url, --default-index value =url, -i --index-url value =url,
          --extra-index-url value =url, -f --find-links value =fileOrURL, --no-index, --index-strategy value,
          --keyring-provider value, -U --upgrade, -P --upgrade-package value, --upgrade-group value, --resolution value,
          --prerelease value, --prerelease-package value, --fork-strategy value, --exclude-newer value,
          --exclude-newer-package value, --no-sources, --no-sources-package value, --reinstall,
          --reinstall-package value, --link-mode value, --compile-bytecode, -C --config-setting value,
          --config-settings-package value, --no-build-isolation, --no-build-isolation-package value, --no-build,
          --no-build-package value, --no-binary, --no-binary-package value, -n --no-cache, --cache-dir value, --refresh,
          --refresh-package value, -p --python value, --managed-python, --no-managed-python, --no-python-downloads,
          --color value, --system-certs, --offline, --allow-insecure-host value, --no-progress,
          --directory value =chdir, --project value, --config-file value risky =read, --no-config]
        runs: *tool
      pip: {data: true, effects: package..., flags: [-r --requirement --requirements value =fileOrURL,
        -c --constraint --constraints value =fileOrURL, -e --editable value =package, -t --target value =write+tree,
        --prefix value =write+tree, -i --index-url value =url, --extra-index-url value =url, --index value =url,
        --default-index value =url, -f --find-links value =fileOrURL, -o --output-file value =write, -U --upgrade]}
      add: {data: true, effects: package..., flags: [-r --requirements value =read, --index value =url,
        --default-index value =url, -i --index-url value =url, --extra-index-url value =url]}
      remove: {data: true}
  poetry:
    cli: true
    flags: [-q --quiet, -v --verbose, -n --no-interaction, --ansi, --no-ansi, --no-plugins, --no-cache,
      -C --directory value =chdir, -P --project value]
    commands: {run: {runs: *tool}, add: {data: true, effects: package...}, remove: {data: true}}
  pip: {also: [pip3], data: true, effects: package..., flags: [-r --requirement value =fileOrURL,
    -c --constraint value =fileOrURL, -e --editable value =package, -t --target value =write+tree,
    --root value =write+tree, --prefix value =write+tree, -i --index-url value =url, --extra-index-url value =url,
    -f --find-links value =fileOrURL, --proxy value =host, --log value =write, --report value =write+stream,
    -U --upgrade, -q --quiet, -y --yes, --no-deps, --user]}
  pnpm: {flags: [-C --dir value =chdir, --registry value =url]}
  yarn: {flags: [--cwd value =chdir, --registry value =url]}
  apt: {also: [apt-get], data: true, flags: [-y --yes --assume-yes, -q --quiet, -s --simulate --dry-run,
    -t --target-release value, -o --option value risky, -c --config-file value risky =read],
    hides: {--option: "(?i)Invoke|Pre-Install-Pkgs"}}
  apt-cache: &names {data: true}
  dpkg-query: {reads: true, data: true}
  brew: *names
  dnf: *names
  yum: *names
  apk: *names
