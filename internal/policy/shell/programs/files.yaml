# Checked against coreutils 9.1, diffutils 3.8, patch 2.7, ripgrep 13 and 15, tree 2.1, file 5.44, util-linux 2.38,
# tar 1.34, zip 3.0, unzip 6.0, gzip 1.12, bzip2 1.0.8, xz 5.4, zstd 1.5, less 590, vim 9.0 and nano 7.2.
roles:
  ddOperand: [{match: '(?s)^if=(.*)', is: read}, {match: '(?s)^of=(.*)', is: write}]
  # After a mode that looks like a flag, as in chmod -111 a, the first operand is a file.
  modeOrFile: [{match: '^(?:[0-7]+|[ugoa]*[-+=][-+=,0-7ugoarwxXst]*)$', is: text}, {is: write}]
  # A word such as @file names a file with more arguments.
  fileOrArguments: [{match: '^@(.*)', is: read+opaque}, {is: read}]
  editorOperand: [{match: '(?s)^\+(.*)', is: code}, {is: read+write}]
  pagerOperand: [{match: '(?s)^\+(.*)', is: code}, {is: read}]
  # A backup of a is a~, unless the environment or the backups that exist lead to another name.
  backup: [{as: '~', is: suffix+opaque}]
  # With cp --parents, a source such as ../a leads out of the target folder.
  pathToRepeat: [{match: '(?s)^(.*)$', is: read}, {match: '(?:^|/)\.\.(?:/|$)', as: /, is: write+tree}]
  # The second form holds if the template comes before the flag.
  temporaryFolder: [{match: '(?s)^(.+)$', is: enter}, {match: '(?s)^(.+)$', as: '${1}/tmp.XXXXXXXXXX', is: write},
    {as: /tmp, is: enter}]
  namePrefix: [{match: '(?s)^(.*)$', as: '${1}*', is: write+glob}]
  temporaryName: [{match: '(?s)^(.*)$', as: '/tmp/${1}', is: write}]
  # A glob that ignores case may select any name.
  caselessFilter: [{match: '^[^!]', as: '*', is: filter}]
  # Colours put escape codes around the file names.
  colourWhen: [{match: '^(?:never|no|none|auto|tty|if-tty)?$', is: text}, {is: nameless}]
  # To tar, host:file is an archive on another machine.
  archiveToRead: [{match: '^([^/:]+):', is: host+opaque}, {is: read}]
  archiveToWrite: [{match: '^([^/:]+):', is: host+opaque}, {is: write+stream}]
  # zip adds .zip to a name with no dot, and matches an exclusion against the whole path.
  zipArchive: [{match: '(?s)^([^-].*|-.+)$', is: read+write},
    {match: '^((?:.*/[^./]*)|[^./-][^./]*)$', as: '${1}.zip', is: read+write}]
  zipExclusion: [{match: '^@(.*)', is: read}, {match: '^(\*[^/]*)$', is: skipFile}]
  # Unpacking a.gz writes a, and a.tgz gives a.tar. With any other name, the program looks for one that fits.
  unpacked:
    - {match: '(?s)^(.+)\.(?:gz|z|Z|bz2?|xz|lzma|zst)$', is: write}
    - {match: '(?s)^(.+)\.(?:tgz|taz|tbz2?|txz|tlz|tzst)$', as: '${1}.tar', is: write}
    - {match: &packedName '(?s)^(.+\.(?:gz|z|Z|bz2?|xz|lzma|zst|tgz|taz|tbz2?|txz|tlz|tzst))$', is: read}
    - {is: read+write+delete+stream+opaque}
  packedAndRemoved: [{match: *packedName, is: delete}]

programs:
  ls:
    reads: true
    data: true
    eachOperand: true
    abbreviates: true
    complete: true
    flags: [-a --all, -A --almost-all, -b --escape, -B --ignore-backups, -c, -C, --color optional, -d --directory,
      -D --dired, -f, -F --classify, -g, -G --no-group, -h --human-readable, --si, -H --dereference-command-line,
      --hide value, -i --inode, -I --ignore value, -k --kibibytes, -l, -L --dereference, -m, -n --numeric-uid-gid,
      -N --literal, -o, -q --hide-control-chars, -Q --quote-name, -r --reverse, -R --recursive =recursive, -s --size,
      -S, -t, -T --tabsize value, -u, -U, -v, -w --width value, -x, -X, -Z --context, "-1", -p, --author,
      --block-size value, --file-type, --format value, --full-time, --group-directories-first, --indicator-style value,
      --quoting-style value, --sort value, --time value, --time-style value, --zero, --help, --version]
    effects:
      - {with: [-b, -C, --color, -D, -F, -g, -i, -l, -m, -n, -o, -q, -Q, -R, -s, -x, -Z, --file-type, --format,
          --full-time, --indicator-style, --quoting-style, --help, --version], operands: list..., default: .}
      - {with: [-d], operands: list..., default: ., lists: paths}
      - {operands: list..., default: ., lists: names}
  stat: {reads: true, data: true, eachOperand: true, complete: true, effects: list...,
    flags: [-L --dereference, -f --file-system, --cached value, -c --format value, --printf value, -t --terse]}
  du: {reads: true, data: true, complete: true, effects: [{operands: list+tree..., default: .}],
    flags: [-0 --null, -a --all, --apparent-size, -B --block-size value, -b --bytes, -c --total, -D --dereference-args,
    -d --max-depth value, --files0-from value =read+operands, -H, -h --human-readable, --inodes, -k, -L --dereference,
    -l --count-links, -m, -P --no-dereference, -S --separate-dirs, --si, -s --summarize, -t --threshold value,
    --time optional, --time-style value, -X --exclude-from value =read, --exclude value, -x --one-file-system]}
  df: {reads: true, data: true, complete: true, effects: list...,
    flags: [-a --all, -B --block-size value, -h --human-readable, -H --si, -i --inodes, -k, -l --local,
    --output optional, -P --portability, --total, -t --type value, -T --print-type, -x --exclude-type value, -v]}
  file: {reads: true, data: true, abbreviates: true, complete: true, effects: read...,
    flags: [-C --compile risky, -m --magic-file value =read+opaque, -f --files-from value =read+operands,
    -F --separator value, -e --exclude value, -b --brief, -i --mime, --mime-type, --mime-encoding, --extension,
    -k --keep-going, -L --dereference, -h --no-dereference, -N --no-pad, -0 --print0, -r --raw, -v --version]}
  tree:
    reads: true
    data: true
    complete: true
    flags: [-o value risky =write, -R risky, -L value, -P value, -I value, -H value, -T value, -a, -d, -f, -l, -x, -q,
      -N, -Q, -p, -u, -g, -s, -h, -D, -F, -v, -t, -c, -U, -r, -i, -A, -S, -n, -C, -X, -J, --gitignore, --ignore-case,
      --matchdirs, --prune, --noreport, --charset value, --filelimit value, --si, --du, --timefmt value, --inodes,
      --dirsfirst, --filesfirst, --sort value, --fromfile, --gitfile value =read, --infofile value =read,
      --hintro value =read, --houtro value =read, --version]
    effects:
      - {with: [--fromfile, --infofile, --gitfile, --gitignore], unless: [-R], operands: read+list..., default: .}
      - {with: [-R], operands: write+tree..., default: .}
      - {operands: list+tree..., default: .}
  rg:
    reads: true
    data: true
    complete: true
    flags: [-A --after-context value, -B --before-context value, -b --byte-offset, -s --case-sensitive,
      -C --context value, -c --count counts, -E --encoding value, -f --file value code =read, -l --files-with-matches,
      -F --fixed-strings, -L --follow, -g --glob value =filter, -i --ignore-case, -v --invert-match, -n --line-number,
      -x --line-regexp, -M --max-columns value, -m --max-count value, -U --multiline, -I --no-filename =nameless,
      -N --no-line-number, -0 --null =nameless, -o --only-matching, -P --pcre2, --pre value risky,
      -p --pretty =nameless, -q --quiet, -e --regexp value code, -r --replace value =nameless, -z --search-zip,
      -S --smart-case, -a --text, -j --threads value, -t --type value, -T --type-not value, -u --unrestricted,
      -V --version, -H --with-filename =named, -w --word-regexp, --hostname-bin value risky, -. --hidden, --no-ignore,
      --no-heading, --files, --iglob value =caselessFilter, --ignore-file value =read, -d --max-depth value,
      --max-filesize value, --type-add value, --sort value, --sortr value, --engine value, --binary,
      --color value =colourWhen, --colors value, --column, --context-separator value, --no-context-separator,
      --count-matches, --crlf, --field-context-separator value =nameless, --field-match-separator value =nameless,
      --files-without-match, --heading =nameless, --include-zero, --json =nameless, --line-buffered,
      --max-columns-preview, --multiline-dotall, --no-config, --no-ignore-dot, --no-ignore-global, --no-ignore-parent,
      --no-ignore-vcs, --no-messages, --no-require-git, --no-unicode, --null-data =nameless, --one-file-system,
      --passthru, --path-separator value =nameless, --stats, --trim, --type-list, --vimgrep, -h --help]
    prints: [{is: operands, with: [-l], minOperands: 2,
      unless: [-V, -p, -h, --color, --json, --path-separator, --stats, --type-list, --count-matches, --vimgrep]}]
    effects:
      - {with: [-V, -h, --type-list], maxOperands: 0}
      - {with: [--files], unless: [--path-separator], operands: list+tree..., default: ., lists: paths}
      - {with: [--files], operands: list+tree..., default: .}
      - {with: [-l, --files-without-match], unless: [-c, --count-matches, --json, --path-separator, --stats],
        operands: text read+search+tree..., default: ., lists: paths}
      - {operands: text read+search+tree..., default: .}
  # Given folders, diff reads the files in them, also without -r.
  diff: {reads: true, data: true, abbreviates: true, complete: true, effects: read+tree...,
    flags: [-r --recursive, -q --brief, -N --new-file, -u, -U value, -c, -C value, --unified optional,
    --context optional, -x --exclude value =skipFile+skipFolder, -X --exclude-from value =read,
    -I --ignore-matching-lines value, --normal, -s --report-identical-files, -e --ed, -n --rcs, -y --side-by-side,
    -W --width value, --left-column, --suppress-common-lines, -p --show-c-function, -F --show-function-line value,
    -L --label value, -t --expand-tabs, -T --initial-tab, --tabsize value, --no-dereference,
    --from-file value =read+tree, --to-file value =read+tree, -i --ignore-case, -E --ignore-tab-expansion,
    -Z --ignore-trailing-space, -b --ignore-space-change, -w --ignore-all-space, -B --ignore-blank-lines, -a --text,
    --strip-trailing-cr, -D --ifdef value, -d --minimal, --line-format value, --old-line-format value,
    --new-line-format value, --unchanged-line-format value, --changed-group-format value,
    --unchanged-group-format value, --color optional, -v --version]}
  diff3: {reads: true, data: true, abbreviates: true, complete: true, effects: read...,
    flags: [-A --show-all, -e --ed, -E --show-overlap, -3 --easy-only, -x --overlap-only, -X, -i, -m --merge, -a --text,
    --strip-trailing-cr, -T --initial-tab, --diff-program value risky, -L --label value]}
  # With -o, sdiff may start an editor.
  sdiff: {reads: true, data: true, abbreviates: true, complete: true, effects: read+tree...,
    flags: [-o --output value risky =write+opaque, -i --ignore-case, -b --ignore-space-change, -W --ignore-all-space,
    -B --ignore-blank-lines, -I --ignore-matching-lines value, -a --text, -w --width value, -l --left-column,
    -s --suppress-common-lines, -t --expand-tabs, -d --minimal, --diff-program value risky]}
  cmp: {reads: true, data: true, eachOperand: true, complete: true, effects: read read text...,
    flags: [-b --print-bytes, -i --ignore-initial value, -l --verbose, -n --bytes value, -s --quiet --silent]}
  # A patch names the files that it changes or removes, so patch is not complete.
  patch:
    data: true
    abbreviates: true
    flags: [-p --strip value, -F --fuzz value, -l --ignore-whitespace, -c --context, -e --ed, -n --normal, -u --unified,
      -N --forward, -R --reverse, -i --input value =read, -o --output value =write+stream,
      -r --reject-file value =write+stream, -D --ifdef value, --merge optional, -E --remove-empty-files, -b --backup,
      --no-backup-if-mismatch, -V --version-control value, -B --prefix value =namePrefix, -Y --basename-prefix value,
      -z --suffix value =suffix, -g --get value, -t --batch, -f --force, -s --quiet --silent, --verbose, --dry-run,
      --posix, -d --directory value =chdir, --binary]
    effects:
      - {with: [--dry-run], operands: read read}
      - {maxOperands: 0, also: {.: write+tree}}
      - {operands: read+write read}

  # Each of these only prints something about the files that it is given.
  tac: {reads: true, data: true, eachOperand: true, complete: true, effects: read...,
    flags: [-b --before, -r --regex, -s --separator value], prints: [{is: input, unless: [-b, -r, -s], operands: '^$'}]}
  nl: {<<: &viewer {reads: true, data: true, eachOperand: true, complete: true, effects: read...},
    flags: [-b --body-numbering value, -d --section-delimiter value, -f --footer-numbering value,
    -h --header-numbering value, -i --line-increment value, -l --join-blank-lines value, -n --number-format value,
    -p --no-renumber, -s --number-separator value, -v --starting-line-number value, -w --number-width value]}
  od: {<<: *viewer, flags: [-A --address-radix value, --endian value, -j --skip-bytes value, -N --read-bytes value,
    -S value, --strings optional, -t --format value, -v --output-duplicates, -w --width optional, -a, -b, -c, -d, -f,
    -i, -l, -o, -s, -x]}
  hexdump: {<<: *viewer, also: [hd], flags: [-b --one-byte-octal, -c --one-byte-char, -C --canonical,
    -d --two-bytes-decimal, -o --two-bytes-octal, -x --two-bytes-hex, -e --format value, -f --format-file value =read,
    -n --length value, -s --skip value, -v --no-squeezing]}
  strings: {<<: *viewer, effects: fileOrArguments..., flags: [-a --all, -d --data, -f --print-file-name,
    -n --bytes value, -t --radix value, -w --include-all-whitespace, -o, -e --encoding value,
    -s --output-separator value]}
  rev: *viewer
  # On macOS, -i and -o name the files, so -i is left out.
  base64: &encoder {<<: *viewer, flags: [-d -D --decode, --ignore-garbage, -w --wrap value,
    -o --output value risky =write]}
  base32: *encoder
  basenc: {<<: *viewer, flags: [--base64, --base64url, --base32, --base32hex, --base16, --base2msbf, --base2lsbf, --z85,
    -d --decode, -i --ignore-garbage, -w --wrap value]}
  fold: {<<: *viewer, flags: [-b --bytes, -s --spaces, -w --width value]}
  fmt: {<<: *viewer, flags: [-c --crown-margin, -p --prefix value, -s --split-only, -t --tagged-paragraph,
    -u --uniform-spacing, -w --width value, -g --goal value]}
  expand: {<<: *viewer, flags: [-i --initial, -t --tabs value]}
  unexpand: {<<: *viewer, flags: [-a --all, --first-only, -t --tabs value]}
  paste: {<<: *viewer, flags: [-d --delimiters value, -s --serial, -z --zero-terminated]}
  pr: {<<: *viewer, flags: [--columns value, -a --across, -d --double-space, -h --header value, -J --join-lines,
    -l --length value, -m --merge, -n --number-lines optional, -o --indent value, -s --separator optional,
    -t --omit-header, -T --omit-pagination, -w --width value, -W --page-width value]}
  tsort: *viewer
  comm: {<<: *viewer, flags: ["-1", "-2", "-3", --check-order, --nocheck-order, --output-delimiter value, --total,
    -z --zero-terminated]}
  join: {<<: *viewer, flags: [-a value, -e value, -i --ignore-case, -j value, -o value, -t value, -v value, -1 value,
    -2 value, --check-order, --nocheck-order, --header, -z --zero-terminated]}
  sum: {<<: *viewer, flags: [-r, -s --sysv]}
  # With -c, these go on to read the files that their operands list.
  md5sum: {<<: *viewer, also: [sha1sum, sha224sum, sha256sum, sha384sum, sha512sum, b2sum, cksum, shasum],
    flags: [-a --algorithm value, -b --binary, -c --check =opaque, -l --length value, --tag, --untagged, -t --text,
    -z --zero, --ignore-missing, --quiet, --status, --strict, -w --warn]}
  zcat: {<<: *viewer, also: [bzcat, xzcat], flags: [-f --force, -q --quiet]}
  zstdcat: {<<: *viewer, flags: [-f --force, -q --quiet, -o value risky =write]}
  # With -G, a second operand is the output.
  ptx: {data: true, flags: [-G --traditional, -b --break-file value =read, -i --ignore-file value =read,
    -o --only-file value =read], effects: [{with: [-G], operands: read write}, {operands: read...}]}
  zgrep: {also: [zegrep, zfgrep, bzgrep, xzgrep], reads: true, data: true, complete: true, effects: text read...,
    flags: [-E, -F, -P, -e value code, -f value code =read, -i, -w, -x, -v, -n, -H, -h, -o, -q, -s, -a, -l, -L, -c,
    -m value, -A value, -B value, -C value]}
  readlink: {reads: true, data: true, eachOperand: true, complete: true, effects: list...,
    flags: [-f --canonicalize, -e --canonicalize-existing, -m --canonicalize-missing, -n --no-newline,
    -q -s --quiet --silent, -v --verbose, -z --zero],
    prints: [{is: operands, with: [-f, -e, -m], part: whole}]}
  realpath: {reads: true, data: true, eachOperand: true, complete: true, effects: list...,
    flags: [-e --canonicalize-existing, -m --canonicalize-missing, -L --logical, -P --physical, -q --quiet,
    -s --strip --no-symlinks, --relative-to value =list, --relative-base value =list, -z --zero],
    prints: [{is: operands, unless: [--relative-to, --relative-base], part: whole}]}
  pathchk: {reads: true, data: true, complete: true, effects: list..., flags: [-p, -P, --portability]}
  basename: {<<: &text {reads: true, data: true, complete: true, effects: text...},
    flags: [-a --multiple, -s --suffix value, -z --zero], prints: [{is: anything, unless: [-a, -s], part: name}]}
  dirname: {<<: *text, flags: [-z --zero], prints: [{is: operands, part: folder}]}
  "yes": *text
  factor: *text
  numfmt: {<<: *text, flags: [-d --delimiter value, --field value, --format value, --from value, --from-unit value,
    --grouping, --header optional, --invalid value, --padding value, --round value, --suffix value, --to value,
    --to-unit value]}
  seq: {<<: *text, counts: true, flagsFirst: true, flags: [-f --format value, -s --separator value, -w --equal-width],
    prints: [{is: digits, unless: [-f, -s], operands: '^\d+$'}]}
  expr: {<<: *text, counts: true, flagsFirst: true}
  shuf: {reads: true, data: true, abbreviates: true, complete: true,
    effects: [{with: [-e], operands: text...}, {operands: read...}],
    flags: [-e --echo, -i --input-range value, -n --head-count value, -o --output value risky =write,
    --random-source value =read, -r --repeat, -z --zero-terminated]}
  xxd: {reads: true, data: true, wordFlags: true, maxOperands: 1, complete: true, effects: read write+stream,
    flags: [-c value, -g value, -l value, -s value, -o value, -n value, -p -ps, -r, -i, -u, -b, -a, -C, -E, -e, -d]}

  # A pager or an editor can run commands, and open other files.
  less: {also: [more], data: true, eachOperand: true, effects: pagerOperand...,
    flags: [-o --log-file value =write, -O value =write, -k --lesskey-file value =read, -p --pattern value, -N, -R, -S,
    -F, -X, -i]}
  vim: {also: [vi, nvim, view, ex, vimdiff], effects: [{operands: editorOperand..., input: code}],
    flags: [-c value =code, --cmd value =code, -S value =read, -u value =read, -i value =guess, -w value =write,
    -W value =write, -e, -E, -n, -N, -R, -b, -d]}
  ed: {effects: [{operands: read+write..., input: code}], flags: [-s --quiet --silent, -p --prompt value]}
  nano: {also: [pico], effects: editorOperand...}
  emacs: {effects: editorOperand..., flags: [--batch, -Q --quick, -nw, --eval value =code, -l --load value =read,
    --script value =read, -f --funcall value]}

  rm: {data: true, eachOperand: true, abbreviates: true, complete: true, effects: delete...,
    flags: [-f --force, -i, -I, --interactive optional, --one-file-system, --no-preserve-root, --preserve-root optional,
    -r -R --recursive =recursive, -d --dir, -v --verbose]}
  rmdir: {data: true, eachOperand: true, abbreviates: true, complete: true,
    effects: [{with: [-p], operands: delete+parents...}, {operands: delete...}],
    flags: [--ignore-fail-on-non-empty, -p --parents, -v --verbose]}
  unlink: {data: true, eachOperand: true, complete: true, effects: delete...}
  dd: {data: true, eachOperand: true, complete: true, effects: ddOperand...}
  shred: {data: true, eachOperand: true, abbreviates: true, complete: true,
    effects: [{with: [-u, --remove], operands: write+delete...}, {operands: write...}],
    flags: [-f --force, -n --iterations value, --random-source value =read, -s --size value, -u, --remove optional,
    -v --verbose, -x --exact, -z --zero]}
  truncate: {data: true, eachOperand: true, abbreviates: true, complete: true, effects: write...,
    flags: [-c --no-create, -o --io-blocks, -r --reference value =list, -s --size value]}
  sponge: {data: true, effects: write, flags: [-a]}
  ag: {also: [ack], data: true, effects: [{operands: text read+tree+search..., default: .}],
    flags: [-i, -l, -n, -w, -v, -Q, -A value, -B value, -C value, -G value, --pager value risky]}
  tee: {data: true, eachOperand: true, abbreviates: true, complete: true, effects: write...,
    flags: [-a --append, -i --ignore-interrupts, -p, --output-error optional]}
  touch: {data: true, eachOperand: true, abbreviates: true, complete: true, effects: write...,
    flags: [-a, -c --no-create, -d --date value, -f, -h --no-dereference, -m, -r --reference value =list, -t value,
    --time value]}
  mkdir: {data: true, eachOperand: true, abbreviates: true, complete: true,
    effects: [{with: [-p], operands: write+parents...}, {operands: write...}],
    flags: [-m --mode value, -p --parents, -v --verbose, -Z, --context optional]}
  mkfifo: {data: true, eachOperand: true, complete: true, effects: write..., flags: [-m --mode value]}
  # A device file leads to a whole disk.
  mknod: {data: true, effects: write text..., flags: [-m --mode value]}
  sync: {data: true, effects: list..., flags: [-d --data, -f --file-system]}
  chmod:
    data: true
    eachOperand: true
    abbreviates: true
    complete: true
    # The last three are modes, as in chmod -x a.
    flags: [-c --changes, -f --silent --quiet, -v --verbose, --no-preserve-root, --preserve-root,
      --reference value =list, -R --recursive, -r, -w, -x]
    effects:
      - {with: [--reference, -r, -w, -x], unless: [-R], operands: write...}
      - {with: [--reference, -r, -w, -x], operands: write+tree...}
      - {with: [-R], operands: modeOrFile+tree write+tree...}
      - {operands: modeOrFile write...}
  chown: {data: true, eachOperand: true, abbreviates: true, complete: true,
    effects: &ownerThenFiles [{with: [--reference], operands: write...}, {operands: text write...}],
    flags: [-c --changes, -f --silent --quiet, -v --verbose, --dereference, -h --no-dereference, --from value,
    --no-preserve-root, --preserve-root, --reference value =list, -R --recursive =recursive, -H, -L, -P]}
  chgrp: {data: true, eachOperand: true, abbreviates: true, complete: true, effects: *ownerThenFiles,
    flags: [-c --changes, -f --silent --quiet, -v --verbose, --dereference, -h --no-dereference, --no-preserve-root,
    --preserve-root, --reference value =list, -R --recursive =recursive, -H, -L, -P]}
  cp:
    data: true
    abbreviates: true
    complete: true
    flags: [-a --archive =recursive, --attributes-only, --backup optional =backup, -b =backup, --copy-contents, -d,
      -f --force, -i --interactive, -H, -l --link, -L --dereference, -n --no-clobber, -P --no-dereference, -p,
      --preserve optional, --no-preserve value, --parents, -R -r --recursive =recursive, --reflink optional,
      --remove-destination, --sparse value, --strip-trailing-slashes, -s --symbolic-link, -S --suffix value =suffix,
      -t --target-directory value operand =write+into+tree, -T --no-target-directory, -u --update, -v --verbose,
      -x --one-file-system, -Z, --context optional]
    effects:
      - {with: [-l, -s], unless: [-t, --parents], operands: read+write+tree+link... write+into}
      - {with: [-l, -s], unless: [--parents], operands: read+write+tree+link...}
      - {with: [-l, -s], operands: read+write+tree+link..., values: {-t: write+tree}, opaque: true}
      - {with: [--parents], unless: [-t], operands: pathToRepeat... write+tree, opaque: true}
      - {with: [--parents], operands: pathToRepeat..., values: {-t: write+tree}, opaque: true}
      - {with: [-t], operands: read...}
      - {with: [-T], operands: read... write}
      - {operands: read... write+into}
  mv:
    data: true
    abbreviates: true
    complete: true
    flags: [--backup optional =backup, -b =backup, -f --force, -i --interactive, -n --no-clobber,
      --strip-trailing-slashes, -S --suffix value =suffix, -t --target-directory value operand =write+into+tree,
      -T --no-target-directory, -u --update, -v --verbose, -Z --context]
    effects:
      # A backup moves away what is in the way, even a folder.
      - {with: [-b, --backup, -S], unless: [-t], operands: read+delete+tree... write+delete+into+tree}
      - {with: [-b, --backup, -S], operands: read+delete+tree..., values: {-t: write+delete+into+tree}}
      - {with: [-t], operands: read+delete+tree...}
      - {with: [-T], operands: read+delete+tree... write+tree}
      - {operands: read+delete+tree... write+into+tree}
  ln:
    data: true
    abbreviates: true
    complete: true
    flags: [--backup optional =backup, -b =backup, -d -F --directory, -f --force, -i --interactive, -L --logical,
      -n --no-dereference, -P --physical, -r --relative, -s --symbolic, -S --suffix value =suffix,
      -t --target-directory value operand =write+into, -T --no-target-directory, -v --verbose]
    effects:
      - {with: [-t], operands: read+write+tree+link...}
      - {operands: read+write+tree+link... write+into, default: .}
  link: {data: true, complete: true, effects: read+write write}
  install:
    data: true
    abbreviates: true
    complete: true
    flags: [--backup optional =backup, -b =backup, -c, -C --compare, -d --directory, -D, -g --group value,
      -m --mode value, -o --owner value, -p --preserve-timestamps, -s --strip, --strip-program value risky,
      -S --suffix value =suffix, -t --target-directory value operand =write+into+parents, -T --no-target-directory,
      -v --verbose, -Z]
    effects:
      - {with: [-d], operands: write+parents...}
      - {with: [-t], operands: read...}
      - {with: [-D], operands: read... write+into+parents}
      - {operands: read... write+into}
  mktemp:
    data: true
    abbreviates: true
    complete: true
    flags: [-d --directory, -u --dry-run, -q --quiet, --suffix value =suffix, -p value =temporaryFolder,
      --tmpdir optional =temporaryFolder, -t]
    prints: [{is: operands, values: {--suffix: &plainPath '^[\w./][\w./-]*$', -p: *plainPath, --tmpdir: *plainPath}}]
    effects:
      - {with: [-t], unless: [-p, --tmpdir], operands: temporaryName, default: tmp.XXXXXXXXXX, lists: paths}
      # Here the environment decides between the two folders.
      - {with: [-t], operands: temporaryName, default: tmp.XXXXXXXXXX}
      - {with: [-p, --tmpdir], operands: write, default: tmp.XXXXXXXXXX, lists: paths}
      - {operands: write, default: /tmp/tmp.XXXXXXXXXX, lists: paths}
  split:
    abbreviates: true
    complete: true
    flags: [-a --suffix-length value, --additional-suffix value, -b --bytes value, -C --line-bytes value, -d,
      --numeric-suffixes optional, -x, --hex-suffixes optional, -e --elide-empty-files, --filter value risky script,
      -l --lines value, -n --number value, -t --separator value, -u --unbuffered, --verbose]
    runs: {role: both, as: flags}
    effects: [{maxOperands: 0, also: {x: namePrefix}}, {operands: read namePrefix, default: x}]
  csplit:
    data: true
    abbreviates: true
    complete: true
    flags: [-b --suffix-format value =opaque, -f --prefix value =namePrefix, -k --keep-files, --suppress-matched,
      -n --digits value, -s --quiet --silent, -z --elide-empty-files]
    effects: [{with: [-f], operands: read text...}, {operands: read text..., also: {xx: namePrefix}}]

  # Compressing a writes a.gz, which is the role suffix, and removes a.
  gzip:
    <<: &compressor {data: true, eachOperand: true, complete: true}
    # With -N, the packed file says what the unpacked one is called.
    flags: &gzipFlags [-c --stdout, -d --decompress --uncompress, -f --force, -h --help, -k --keep, -l --list,
      -L --license, -n --no-name, -N --name =opaque, -q --quiet, -r --recursive =recursive, --rsyncable,
      -S --suffix value =suffix+opaque, -t --test, -v --verbose, -V --version, -1 --fast, "-6", -9 --best]
    effects:
      - &onlyReads {with: [-c, -t, -l], operands: read...}
      - &unpacksAndRemoves {with: [-d], unless: [-k], operands: unpacked+packedAndRemoved...}
      - &unpacks {with: [-d], operands: unpacked...}
      - {with: [-k], operands: read+write+stream..., also: {.gz: suffix}}
      - {operands: read+write+delete+stream..., also: {.gz: suffix}}
  gunzip:
    <<: *compressor
    flags: *gzipFlags
    effects: [*onlyReads, &keepsPacked {with: [-k], operands: unpacked...},
      &removesPacked {operands: unpacked+packedAndRemoved...}]
  bzip2:
    <<: *compressor
    flags: &bzip2Flags [-c --stdout, -d --decompress, -f --force, -k --keep, -q --quiet, -s --small, -t --test,
      -v --verbose, -1 --fast, -9 --best]
    effects:
      - {with: [-t], unless: [-d], operands: read...}
      - &toOutput {with: [-c], operands: read...}
      # If a name has no known ending, bzip2 adds .out to it.
      - {with: [-d], unless: [-k], operands: unpacked+packedAndRemoved..., also: &out {.out: suffix}}
      - {with: [-d], operands: unpacked..., also: *out}
      - {with: [-k], operands: read+write+stream..., also: {.bz2: suffix}}
      - {operands: read+write+delete+stream..., also: {.bz2: suffix}}
  bunzip2: {<<: *compressor, flags: *bzip2Flags,
    effects: [{with: [-t], unless: [-d], operands: read...}, *toOutput,
    {with: [-k], operands: unpacked..., also: *out}, {operands: unpacked+packedAndRemoved..., also: *out}]}
  xz:
    <<: *compressor
    flags: &xzFlags [-c --stdout, -d --decompress --uncompress, -e --extreme, -f --force, -k --keep, -l --list,
      -q --quiet, -S --suffix value =suffix+opaque, -t --test, -T --threads value, -v --verbose, -V --version, "-0",
      "-1", "-6", "-9", --files --files0 optional =read+operands]
    effects:
      # Of -t, -l and -d, the last one counts.
      - &xzReads {with: [-t, -l], unless: [-d], operands: read...}
      - *toOutput
      - *unpacksAndRemoves
      - *unpacks
      - {with: [-k], operands: read+write+stream..., also: {.xz: suffix}}
      - {operands: read+write+delete+stream..., also: {.xz: suffix}}
  unxz: {<<: *compressor, flags: *xzFlags, effects: [*xzReads, *toOutput, *keepsPacked, *removesPacked]}
  # zstd keeps its input unless --rm is given.
  zstd:
    <<: *compressor
    flags: &zstdFlags [-c --stdout, -d --decompress --uncompress, -f --force, -k --keep, -l --list, -q --quiet,
      -r =recursive, -t --test, -T --threads optional, -v --verbose, -V --version, -o value =write, -D value =read,
      --rm, --ultra, --fast optional, --long optional, --no-progress, --filelist value =read+operands, "-1", "-3", "-9"]
    effects:
      - {with: [-d], unless: [--rm, -c, -o], operands: unpacked...}
      - &zstdReads {with: [-c, -t, -l, -o], unless: [--rm, -d], operands: read...}
      - &zstdToOutput {with: [-c, -o], unless: [--rm], operands: read...}
      - {with: [-d], operands: unpacked+packedAndRemoved...}
      - {with: [--rm], operands: read+write+delete+stream..., also: {.zst: suffix}}
      - {operands: read+write+stream..., also: {.zst: suffix}}
  unzstd: {<<: *compressor, flags: *zstdFlags,
    effects: [*zstdReads, *zstdToOutput, {unless: [--rm], operands: unpacked...}, *removesPacked]}

  # Many of zip's flags have two letters, so those that start one which runs or writes something (-TT, -lf) are left
  # out.
  zip:
    data: true
    complete: true
    flags: [-r --recurse-paths, -q --quiet, -v --verbose, -j --junk-paths, -u --update, -m --move, -d --delete,
      -D --no-dir-entries, -X --no-extra, -y --symlinks, -o --latest-time, -x --exclude values =zipExclusion,
      -i --include values =guess, -O --out --output-file value =write, -@ =operands, "-0", "-1", "-9"]
    effects:
      - {with: [-m], operands: zipArchive read+delete+tree...}
      - {with: [-r], operands: zipArchive read+tree...}
      - {operands: zipArchive read...}
  unzip:
    data: true
    complete: true
    flags: [-l, -t, -p, -c, -z, -v, -f, -u, -n, -o, -q, -j, -a, -C, -L, -d value, -x values, -P value, "-:"]
    effects:
      - {with: [-l, -t, -p, -c], leading: true, operands: read text...}
      - {with: ["-:"], operands: read text..., also: {/: write+tree}, opaque: true}
      - {with: [-d], operands: read text..., values: {-d: write+tree}}
      - {operands: read text..., also: {.: write+tree}}
  tar:
    data: true
    abbreviates: true
    bundlesFlags: true
    complete: true
    flags: [-c --create, -x --extract --get, -t --list, -r --append, -u --update, -d --diff --compare, --delete,
      -A --catenate --concatenate, -f --file value =archiveToRead, -C --directory value =enter,
      -T --files-from value =read+operands, -X --exclude-from value =read, --exclude value, --exclude-vcs,
      --exclude-vcs-ignores, --exclude-backups, --exclude-caches, --add-file value =read+tree,
      -z --gzip --gunzip, -j --bzip2, -J --xz, --zstd, -a --auto-compress, -v --verbose, -O --to-stdout,
      -p --preserve-permissions --same-permissions, -P --absolute-names, --remove-files, -h --dereference,
      -k --keep-old-files, --skip-old-files, --overwrite, -m --touch, -o, --no-same-owner, --no-same-permissions,
      --same-owner, --numeric-owner, --owner value, --group value, --mode value, --mtime value, --sort value,
      -H --format value, -b --blocking-factor value, -S --sparse, --acls, --xattrs, --no-xattrs, --null, --no-recursion,
      --one-file-system, --ignore-failed-read, --strip-components value, --wildcards, --no-wildcards, --anchored,
      --totals optional, --warning value, --version, --transform --xform value =opaque,
      -g --listed-incremental value =read+write+opaque, --index-file value =write, --one-top-level optional =write+tree,
      -K --starting-file value, -L --tape-length value =opaque, -N --newer value, -V --label value,
      --checkpoint optional, --checkpoint-action value risky, -I --use-compress-program value risky script,
      --to-command value risky script, -F --info-script --new-volume-script value risky script,
      --rsh-command value risky, --rmt-command value risky]
    hides: {--checkpoint-action: exec}
    runs: {role: both, as: flags}
    effects:
      - {with: [--remove-files], unless: [-x, -t, -d], operands: read+delete+tree...,
        values: {-f: archiveToRead+archiveToWrite}}
      - {with: [-c], unless: [--anchored, --no-wildcards], operands: read+tree...,
        values: {-f: archiveToWrite, --exclude: skipFile+skipFolder}}
      - {with: [-c, -r, -u, -A], operands: read+tree..., values: {-f: archiveToRead+archiveToWrite}}
      - {with: [--delete], operands: text..., values: {-f: archiveToRead+archiveToWrite}}
      - {with: [-d], operands: read+tree..., also: {.: read+tree}, opaque: true}
      - {with: [-t, -O, --version], operands: text...}
      # tar keeps what it extracts inside the folder, except with -P.
      - {with: [-P], operands: text..., also: {/: write+tree}, opaque: true}
      - {operands: write+tree..., also: {.: write+tree}}
