# Interpreters, compilers, test runners and formatters. They run or load a project's code, so none is complete.
# Checked against Python 3.12, Node.js 20, Deno 2, Perl 5.36, Ruby 3.1, PHP 8.2, make 4.3, Go 1.26, GCC 12, Maven 3.8,
# and the --help of cargo, rustfmt, Gradle, dotnet, pytest, mypy, Ruff, Black, Prettier and clang-format.
roles:
  # What a script does with its arguments is out of sight, so each counts as a file that it reads.
  scriptArgument:
    - {match: '^-[^=]*$', is: text}
    - {match: '^(?:[\w.-]+=)?([\w+.-]+://.*)', is: guess}
    - {match: '^[\w.-]+=(.*)', is: read}
    - {is: read}
  testID: [{match: '^(.*?)::', is: read}, {match: '^@(.*)', is: read}, {is: read}]
  # Given the whole project, a formatter picks its own files, as make does.
  sources: [{match: '^(?:\./?|(?:\./)?\*.*)$', as: ., is: text}, {is: glob+tree}]

programs:
  python:
    also: [python3]
    flagsFirst: true
    flags: [-c value content =code, -m value, -W value, -X value, -B, -E, -I, -O, -S, -b, -i, -q, -s, -u, -v,
      -V --version, -h --help]
    effects:
      # A module is read as a program of its own.
      - {with: [-m], operands: text...}
      - &runsScript {operands: scriptArgument scriptArgument+guess..., input: code}
  node:
    flagsFirst: true
    wordFlags: true
    flags: [-e --eval value content =code, -p -pe --print value content =code, -r --require value risky =read,
      --import value risky =read, --loader --experimental-loader value risky =read, --input-type value, -c --check,
      --test, -v --version, --env-file --env-file-if-exists value =read]
    effects: [*runsScript]
  deno:
    cli: true
    flags: [-c --config value =read, --env-file optional =read, --import-map value =fileOrURL, -A --allow-all]
    commands:
      eval: {effects: code scriptArgument...}
      run: {flagsFirst: true, effects: [{operands: fileOrURL scriptArgument..., input: code}]}
      test: {effects: scriptArgument...}
      fmt: {flags: [--check], effects: &formats [{with: [--check], operands: read...},
        {operands: sources+read+write...}]}
  bun: {flags: [-e --eval value content =code, -p --print value content =code, --cwd value =chdir,
    --env-file value =read]}
  perl:
    flagsFirst: true
    flags: [-e value content =code, -E value content =code, -I value, -M optional =code, -m optional, -F optional,
      -i optional risky =suffix, -a, -c, -l, -n, -p, -w, "-0"]
    effects: &editsInPlace
      - {with: [-i], unless: [-e, -E], operands: read read+write...}
      - {with: [-i], operands: read+write...}
      - *runsScript
  ruby:
    flagsFirst: true
    flags: [-e value content =code, -E --encoding value, -C -X value =chdir, -I value, -r value =read, -F optional,
      -i optional risky =suffix, -W optional, -a, -c, -l, -n, -p, -w, -v --version]
    effects: *editsInPlace
  php:
    flagsFirst: true
    flags: [-r --run value content =code, -B --process-begin value =code, -R --process-code value =code,
      -E --process-end value =code, -f --file value =read, -F --process-file value =read, -c --php-ini value =read,
      -d --define value =guess, -S --server value, -t --docroot value =read+tree, -l --syntax-check, -a --interactive,
      -m --modules, -v --version]
    effects: [*runsScript]

  apply_patch: {also: [applypatch], effects: [{operands: patch..., input: patch}]}
  make:
    data: true
    abbreviates: true
    flags: [-C --directory value =chdir, -f --file --makefile value =read, -E --eval value risky content =code,
      -I --include-dir value =list, -j --jobs optional, -o --old-file value, -W --what-if value, -B --always-make,
      -e --environment-overrides, -i --ignore-errors, -k --keep-going, -n --dry-run --just-print --recon,
      -s --silent --quiet]
    hides: {--eval: "."}
  gcc:
    also: [cc, g++, c++, clang, clang++]
    wordFlags: true
    flags: [-o value =write+stream, -MF value =write, -include value =read, -I value, -isystem value, -L value,
      -D value, -x value, -wrapper value risky, -c, -E, -S, -g, -O0, -O1, -O2, -O3, -Wall, -Wextra, -Werror, -fPIC,
      -shared, -static, -pthread]
    effects: fileOrArguments...
  go:
    cli: true
    wordFlags: true
    flags: [-C value =chdir, -exec --exec value risky script, -toolexec --toolexec value risky script,
      -vettool --vettool value risky, -o value =write, -p value, -tags value, -mod value, -modfile value =read,
      -overlay value =read, -ldflags value, -gcflags value, -race, -a, -n, -v, -x]
    commands:
      build: &build {effects: text..., runs: {role: both, as: flags}}
      install: *build
      vet: *build
      run: {flagsFirst: true, effects: scriptArgument..., runs: {role: both, as: flags}}
      test:
        flags: [-run value, -skip value, -bench value, -fuzz value, -count value, -timeout value,
          -coverprofile value =write, -cpuprofile value =write, -memprofile value =write, -trace value =write,
          -cover, -short, -json]
        effects: text...
        runs: {role: both, as: flags}
      env: {reads: true, flags: [-w --w writes, -u --u writes, -json]}
      version: &reads {reads: true}
      doc: *reads
      list: {effects: text..., runs: {role: both, as: flags}, prints: [{is: names, unless: [-n, -x]}]}
  cargo: {flags: [--manifest-path value =read, --target-dir value =write+tree, --root value =write+tree,
    --git value =url, --index value =url, --config value risky]}
  mvn: {also: [mvnw], wordFlags: true, flags: [-f --file value =read, -s --settings value =read,
    -gs --global-settings value =read, -l --log-file value =write, -pl --projects value =text, -q --quiet,
    -B --batch-mode]}
  gradle: {also: [gradlew], flags: [-p --project-dir value =chdir, -I --init-script value risky =read,
    --tests value =text, -D value, -P value]}
  dotnet: {wordFlags: true, flags: [-o --output value =write, --results-directory value =write,
    --configfile value =read, --source value =fileOrURL, --filter value =text]}

  pytest:
    also: [py.test]
    flags: [-k value, -m value, -n --numprocesses value, -p value, -r value, -W --pythonwarnings value, --maxfail value,
      --tb value, --durations value, --timeout value, --color value, --capture value, --log-level value, -x --exitfirst,
      -q --quiet, -v --verbose, -s, -l --showlocals, --lf --last-failed, --ff --failed-first, --co --collect-only,
      -c --config-file value =read, --rootdir value =list, --ignore value, --ignore-glob value, --deselect value,
      --junit-xml --junitxml value =write, --log-file value =write, --basetemp value =write+delete+tree, --no-header,
      --disable-warnings]
    effects: testID...
  jest: {also: [vitest, mocha, rspec, phpunit], effects: scriptArgument...}
  mypy: {effects: fileOrArguments..., flags: [--config-file value =read, --junit-xml value =write, --exclude value,
    --strict, --ignore-missing-imports]}

  ruff:
    cli: true
    flags: [--config value =guess, --exclude value, -q --quiet]
    commands:
      check:
        flags: [--fix, --fix-only, --add-noqa optional, --select value, --ignore value, -o --output-file value =write]
        effects: [{with: [--fix, --fix-only, --add-noqa], operands: sources+read+write...}, {operands: read...}]
      format: {flags: [--check, --diff], effects: &formatsUnlessAsked [{with: [--check, --diff], operands: read...},
        {operands: sources+read+write...}]}
  black: {flags: [--check, --diff, -l --line-length value, --config value =read, --exclude value, -q --quiet],
    effects: *formatsUnlessAsked}
  rustfmt: {flags: [--check, --edition value, --config-path value =read], effects: *formats}
  gofmt: {also: [goimports], wordFlags: true, flags: [-w, -l, -d, -s, -e, -r value, -cpuprofile value =write],
    effects: &formatsIfAsked [{with: [-w], operands: sources+read+write...}, {operands: read...}]}
  prettier: {flags: [-w --write, -c --check, -l --list-different, --config value =read, --ignore-path value =read],
    effects: *formatsIfAsked}
  eslint: {flags: [--fix, -c --config value =read, -o --output-file value =write, --ext value, --quiet],
    effects: [{with: [--fix], operands: sources+read+write...}, {operands: read...}]}
  clang-format: {wordFlags: true, flags: [-i, -n --dry-run, -style value],
    effects: [{with: [-i], operands: read+write...}, {operands: read...}]}
