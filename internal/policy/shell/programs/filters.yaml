# Checked against coreutils 9.1, grep 3.8, util-linux 2.38, jq 1.6 and 1.8, sed 4.9, gawk 5.2 and mawk 1.3.4.
roles:
  grepDirectories: [{match: '^rec', is: recursive}]
  # With a star or a slash, GNU sed's suffix is a pattern for the whole name of the backup.
  sedBackup: [{match: '[*/]', is: guess+opaque}, {is: suffix}]
  # After --exclude-from, grep also reads the files that no --include is about.
  grepExclusions: [{match: '(?s)^(.+)$', is: read}, {match: '.', as: '*', is: filter}]
  awkVariables: [{match: '^$', as: awkvars.out, is: write}, {is: write}]
  awkProfile: [{match: '^$', as: awkprof.out, is: write}, {is: write}]
  awkOperand: [{match: '^[A-Za-z_]\w*=', is: text}, {is: read}]
  # The yq that is written in Go takes its first operand for a file, if there is one of that name.
  yqExpression: [{match: '^[\w./@+-]+$', is: read}, {is: text}]

programs:
  # A flag that is not listed makes a filter need a rule, so these lists are complete.
  cat: {filter: 0, reads: true, data: true, eachOperand: true, abbreviates: true, complete: true,
    effects: [{unless: [-n, -b], operands: read..., lists: lines}, {operands: read...}],
    flags: [-A --show-all, -b --number-nonblank, -e, -E --show-ends, -n --number, -s --squeeze-blank, -t,
    -T --show-tabs, -u, -v --show-nonprinting, --version], prints: [{is: input, unless: [-A, -e, -t, -v]}]}
  head: {filter: 0, reads: true, data: true, eachOperand: true, abbreviates: true, complete: true,
    effects: [{operands: read..., lists: lines}],
    flags: [-c --bytes value, -n --lines value, -q --quiet --silent, -v --verbose, -z --zero-terminated, --version],
    prints: [{is: input, unless: [--version]}]}
  tail:
    filter: 0
    reads: true
    data: true
    eachOperand: true
    abbreviates: true
    complete: true
    effects: [{unless: [-c], operands: read..., lists: lines}, {operands: read...}]
    flags: [-c --bytes value, -f --follow, -F, -n --lines value, --max-unchanged-stats value, --pid value,
      -q --quiet --silent, --retry, -s --sleep-interval value, -v --verbose, -z --zero-terminated, --version]
    prints: [{is: input, unless: [-c, --version]}]
  grep:
    also: [egrep, fgrep]
    filter: 1
    reads: true
    data: true
    abbreviates: true
    complete: true
    flags: [-E --extended-regexp, -F --fixed-strings, -G --basic-regexp, -P --perl-regexp, -e --regexp value code,
      -f --file value code file =read, -i --ignore-case, --no-ignore-case, -w --word-regexp, -x --line-regexp,
      -z --null-data =nameless, -s --no-messages, -v --invert-match, -V --version, -m --max-count value,
      -b --byte-offset, -n --line-number, --line-buffered, -H --with-filename =named, -h --no-filename =nameless,
      --label value =nameless, -o --only-matching, -q --quiet --silent, --binary-files value, -a --text, -I,
      -d --directories value file =grepDirectories, -D --devices value, -r --recursive file =recursive,
      -R --dereference-recursive file =recursive, --include value =filter, --exclude value =skipFile,
      --exclude-from value file =grepExclusions, --exclude-dir value =skipFolder,
      -L --files-without-match, -l --files-with-matches,
      -c --count counts, -T --initial-tab =nameless, -Z --null =nameless, -B --before-context value,
      -A --after-context value, -C --context value, --group-separator value, --no-group-separator,
      --color --colour optional =colourWhen, -U --binary]
    effects:
      - {unless: [-r, -R, -d, -l, -L, -o, -n, -b, -H, -A, -B, -C], operands: text read+search..., lists: lines}
      - {unless: [-r, -R, -d, -l, -L], operands: text read+search...}
      - {unless: [-r, -R, -d, --label], operands: text read+search..., lists: paths}
      - {with: [-l, -L], unless: [--label], operands: text read+search..., default: ., lists: paths}
      - {operands: text read+search..., default: .}
    prints:
      # With -l, each name starts as an operand does.
      - {is: operands, with: [-l, -L], unless: [--label, --color, -V], minOperands: 2}
      - {is: input, unless: [-o, -A, -B, -C, -H, -T, --label, --color, -V], minOperands: 1}
  wc: {filter: 0, reads: true, data: true, counts: true, abbreviates: true, complete: true, effects: read...,
    flags: [-c --bytes, -m --chars, -l --lines, --files0-from value file =read+operands, -L --max-line-length,
    -w --words, --version],
    prints: [{is: digits, unless: [--files0-from, --version], operands: '^$'}]}
  sort:
    filter: 0
    reads: true
    data: true
    abbreviates: true
    complete: true
    effects: [{unless: [--debug], operands: read..., lists: lines}, {operands: read...}]
    flags: [-b --ignore-leading-blanks, -d --dictionary-order, -f --ignore-case, -g --general-numeric-sort,
      -i --ignore-nonprinting, -M --month-sort, -h --human-numeric-sort, -n --numeric-sort, -R --random-sort,
      --random-source value file =read, -r --reverse, --sort value, -V --version-sort, --batch-size value, -c --check,
      --compress-program value risky, --debug, --files0-from value file =read+operands, -k --key value, -m --merge,
      -o --output value risky =write, -s --stable, -S --buffer-size value, -t --field-separator value,
      -T --temporary-directory value writes =write, --parallel value, -u --unique, -z --zero-terminated, --version, -C]
    prints: [{is: input, unless: [--debug, --version]}]
  uniq: {filter: 0, reads: true, data: true, maxOperands: 1, abbreviates: true, complete: true,
    effects: [{unless: [-c], operands: read write+stream, lists: lines}, {operands: read write+stream}],
    flags: [-c --count, -d --repeated, -D,
    --all-repeated optional, -f --skip-fields value, --group optional, -i --ignore-case, -s --skip-chars value,
    -u --unique, -z --zero-terminated, -w --check-chars value, --version], prints: [{is: input, unless: [--version]}]}
  cut: {filter: 0, reads: true, data: true, abbreviates: true, complete: true, effects: read...,
    flags: [-b --bytes value, -c --characters value,
    -d --delimiter value, -f --fields value, -n, --complement, -s --only-delimited, --output-delimiter value,
    -z --zero-terminated, --version],
    prints: [{is: parts, with: [-d], unless: [-b, -c, --output-delimiter, --version], values: {-d: '^/$'}}]}
  tr: {filter: 2, reads: true, data: true, abbreviates: true, complete: true, effects: text...,
    flags: [-c -C --complement, -d --delete, -s --squeeze-repeats, -t --truncate-set1, --version],
    prints: [{is: input, unless: [-c, -d], minOperands: 2, operands: '^(?:\\n|\\0| )$'}]}
  column: {filter: 0, reads: true, data: true, abbreviates: true, complete: true, effects: read...,
    flags: [-t --table, -n --table-name value,
    -O --table-order value, -N --table-columns value, -l --table-columns-limit value, -E --table-noextreme value,
    -d --table-noheadings, -e --table-header-repeat, -H --table-hide value, -R --table-right value,
    -T --table-truncate value, -W --table-wrap value, -L --keep-empty-lines, -J --json, -r --tree value,
    -i --tree-id value, -p --tree-parent value, -c --output-width value, -o --output-separator value,
    -s --separator value, -x --fillrows, -h --help, -V --version]}
  jq:
    filter: 1
    reads: true
    data: true
    # After a dot, a dollar sign or a quote, a name is a field, a variable or text; before a colon, a key.
    unsafeCode: '(?s)(?:^|[^.$"\w])(?:env|import|include|modulemeta|get_search_list)\b(?:[^:]|$)|\$(?:\s|#.*)*ENV\b'
    flags: [-n --null-input, -R --raw-input, -s --slurp, -c --compact-output, -r --raw-output, --raw-output0,
      -j --join-output, -a --ascii-output, -S --sort-keys, -C --color-output, -M --monochrome-output, --tab,
      --indent value, --unbuffered, --stream, --stream-errors, --seq, -e --exit-status, --arg pair, --argjson pair,
      --args, --jsonargs, -f --from-file file, -L --library-path value file, --slurpfile pair file =read,
      --rawfile pair file =read, --argfile pair file =read, --run-tests file, -V --version, --build-configuration,
      -h --help]
    complete: true
    effects: [{with: [-f, --run-tests], operands: read..., opaque: true}, {operands: text read...}]
  # Two programs have this name. Only flags that neither uses to write or run something are listed without risky.
  yq:
    reads: true
    data: true
    complete: true
    # After a subcommand such as eval, the expression is not the first operand.
    unsafeCode: '^(?:e|ea)$|(?:^|[^.\w])(?:env|strenv|envsubst|load\w*|\w+_?load|eval|system|import|include|modulemeta|get_search_list|ENV)\b'
    flags: [-r, -c, -e --exit-status, -n --null-input, -y --yaml-output, -Y --yaml-roundtrip, -P --prettyPrint, -M,
      -N --no-doc, -o --output-format value, -p --input-format value, -I --indent value, --arg pair, --argjson pair,
      -i --inplace --in-place risky =text, -s --split-exp risky, --split-exp-file value risky =read+opaque,
      -f --from-file risky, --expression value risky, --rawfile --slurpfile pair =read, -V --version]
    effects:
      - {with: [-i], operands: yqExpression read+write...}
      - {operands: yqExpression read...}

  sed:
    also: [gsed]
    reads: true
    data: true
    abbreviates: true
    flags: [-n --quiet --silent, --debug, -e --expression value code =sed, -f --file value code writes =read+opaque,
      --follow-symlinks, -i --in-place optional risky =sedBackup, -l --line-length value, --posix,
      -E -r --regexp-extended, -s --separate, --sandbox, -u --unbuffered, -z --null-data]
    complete: true
    effects: [{with: [-i], operands: sed read+write...}, {operands: sed read...}]
    prints: [{is: input, unless: [--debug], minOperands: 1, operands: '^(?:[\d$,]+|/[^/\\\x00\[]*/)[pdq]$'},
      {is: parts, unless: [--debug], minOperands: 1, operands: '^s(?:[|#@,:]\^?(?:[\w.]+|\.\*)/[|#@,:]{2}|/\^?(?:[\w.]+|\.\*)\\///)$'}]
  awk:
    also: [gawk, mawk, nawk]
    reads: true
    data: true
    flagsFirst: true
    abbreviates: true
    flags: [-F --field-separator value, -v --assign value, -e --source value code =awk,
      -f --file value code writes =read+opaque, -E --exec value code writes =read+opaque,
      -i --include value risky =read+opaque, -l --load value risky, -W value risky =guess+opaque,
      -d --dump-variables optional risky =awkVariables+opaque, -D --debug optional risky =read+opaque,
      -o --pretty-print optional risky =awkProfile+opaque, -p --profile optional risky =awkProfile+opaque,
      -L --lint optional, -b --characters-as-bytes, -c --traditional, -M --bignum,
      -n --non-decimal-data, -P --posix, -r --re-interval, -S --sandbox, -V --version]
    complete: true
    # gawk -i inplace rewrites its files.
    effects: [{with: [-i], operands: awk awkOperand+write...}, {operands: awk awkOperand...}]
    prints: [{is: input, unless: [-F, -v, -V], minOperands: 1,
      operands: '^\s*(?:/[^/\\\x00\[]*/|NR *[=>]=? *\d+)?\s*\{\s*print \$(?:\d|NF)[\s;]*\}\s*$'}]
