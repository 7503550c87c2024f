# Checked against coreutils 9.1, diffutils 3.8, tar 1.34, gzip 1.12, ripgrep 13 and 15, tree 2.1, file 5.44.
programs:
  ls: {reads: true, data: true, eachOperand: true, abbreviates: true, flags: [-a --all, -A --almost-all, -b --escape,
    -B --ignore-backups, -c, -C, --color optional, -d --directory, -D --dired, -f, -F --classify, -g, -G --no-group,
    -h --human-readable, --si, -H --dereference-command-line, --hide value, -i --inode, -I --ignore value,
    -k --kibibytes, -l, -L --dereference, -m, -n --numeric-uid-gid, -N --literal, -o, -q --hide-control-chars,
    -Q --quote-name, -r --reverse, -R --recursive, -s --size, -S, -t, -T --tabsize value, -u, -U, -v, -w --width value,
    -x, -X, -Z --context, "-1", -p]}
  stat: {reads: true, data: true, eachOperand: true,
    flags: [-L --dereference, -f --file-system, --cached value, -c --format value, --printf value, -t --terse]}
  du: {reads: true, data: true, flags: [-0 --null, -a --all, -B --block-size value, -b --bytes, -c --total,
    -D --dereference-args, -d --max-depth value, --files0-from value, -H, -h --human-readable, -k, -L --dereference,
    -l --count-links, -m, -P --no-dereference, -S --separate-dirs, -s --summarize, -t --threshold value,
    --time-style value, -X --exclude-from value, --exclude value, -x --one-file-system]}
  df: {reads: true, data: true, flags: [-a --all, -B --block-size value, -h --human-readable, -H --si, -i --inodes, -k,
    -l --local, --output optional, -P --portability, -t --type value, -T --print-type, -x --exclude-type value, -v]}
  file: {reads: true, data: true, abbreviates: true, flags: [-C --compile risky, -m --magic-file value,
    -f --files-from value, -F --separator value, -e --exclude value, -b --brief, -i --mime, -L --dereference]}
  tree: {reads: true, data: true,
    flags: [-o value risky, -R risky, -L value, -P value, -I value, -H value, -T value, -a, -d, -f]}
  rg:
    reads: true
    data: true
    flags: [-A --after-context value, -B --before-context value, -b --byte-offset, -s --case-sensitive,
      -C --context value, -c --count counts, -E --encoding value, -f --file value code, -l --files-with-matches,
      -F --fixed-strings, -L --follow, -g --glob value, -i --ignore-case, -v --invert-match, -n --line-number,
      -x --line-regexp, -M --max-columns value, -m --max-count value, -U --multiline, -I --no-filename,
      -N --no-line-number, -0 --null, -o --only-matching, -P --pcre2, --pre value risky, -p --pretty, -q --quiet,
      -e --regexp value code, -r --replace value, -z --search-zip, -S --smart-case, -a --text, -j --threads value,
      -t --type value, -T --type-not value, -u --unrestricted, -V --version, -H --with-filename, -w --word-regexp,
      --hostname-bin value risky, --hidden, --no-ignore, --no-heading, --files, --iglob value, --ignore-file value,
      -d --max-depth value, --max-filesize value, --type-add value, --sort value, --sortr value, --engine value]
    prints: [{is: operands, with: [-l], unless: [-V, -p], minOperands: 2}]
  diff: {reads: true, data: true, flags: [-r --recursive, -q --brief, -N --new-file, -u, -U value, -C value,
    -x --exclude value, -I --ignore-matching-lines value]}
  # Each of these only prints something about the files that it is given.
  tac: {reads: true, data: true, eachOperand: true, prints: [{is: input, operands: '^$'}]}
  nl: &viewer {reads: true, data: true, eachOperand: true}
  od: *viewer
  hexdump: *viewer
  strings: *viewer
  rev: *viewer
  base64: *viewer
  base32: *viewer
  fold: *viewer
  fmt: *viewer
  expand: *viewer
  paste: *viewer
  cmp: *viewer
  comm: *viewer
  join: *viewer
  cksum: *viewer
  md5sum: *viewer
  sha1sum: *viewer
  sha256sum: *viewer
  sha512sum: *viewer
  zcat: *viewer
  readlink: {reads: true, data: true, eachOperand: true,
    flags: [-f --canonicalize, -e --canonicalize-existing, -m --canonicalize-missing, -n --no-newline, -q -s --quiet],
    prints: [{is: operands, with: [-f, -e, -m]}]}
  realpath: {reads: true, data: true, eachOperand: true, flags: [-e --canonicalize-existing, -m --canonicalize-missing,
    -L --logical, -P --physical, -q --quiet, -s --strip --no-symlinks], prints: [{is: operands}]}
  basename: &text {reads: true, data: true}
  dirname: {reads: true, data: true, prints: [{is: operands}]}
  zgrep: *text
  "yes": *text
  seq: {reads: true, data: true, counts: true, flagsFirst: true,
    flags: [-f --format value, -s --separator value, -w --equal-width],
    prints: [{is: digits, unless: [-f, -s], operands: '^\d+$'}]}
  expr: {reads: true, data: true, counts: true, flagsFirst: true}
  shuf: {reads: true, data: true, abbreviates: true, flags: [-e --echo, -i --input-range value, -n --head-count value,
    -o --output value risky, --random-source value, -r --repeat, -z --zero-terminated]}
  xxd: {reads: true, data: true, wordFlags: true, maxOperands: 1,
    flags: [-c value, -g value, -l value, -s value, -o value, -p, -r, -i, -u, -b]}
  # A pager can run commands and write logs.
  less: {also: [more], data: true, eachOperand: true}

  rm: {data: true, eachOperand: true, abbreviates: true, flags: [-f --force, -i, -I, --interactive optional,
    --one-file-system, --no-preserve-root, --preserve-root optional, -r -R --recursive, -d --dir, -v --verbose]}
  rmdir: {data: true, eachOperand: true, abbreviates: true,
    flags: [--ignore-fail-on-non-empty, -p --parents, -v --verbose]}
  unlink: &each {data: true, eachOperand: true}
  dd: *each
  shred: {data: true, eachOperand: true, abbreviates: true, flags: [-f --force, -n --iterations value,
    --random-source value, -s --size value, -u, --remove optional, -v --verbose, -x --exact, -z --zero]}
  truncate: {data: true, eachOperand: true, abbreviates: true,
    flags: [-c --no-create, -o --io-blocks, -r --reference value, -s --size value]}
  tee: {data: true, eachOperand: true, abbreviates: true,
    flags: [-a --append, -i --ignore-interrupts, -p, --output-error optional]}
  touch: {data: true, eachOperand: true, abbreviates: true, flags: [-a, -c --no-create, -d --date value, -f,
    -h --no-dereference, -m, -r --reference value, -t value, --time value]}
  mkdir: {data: true, eachOperand: true, abbreviates: true,
    flags: [-m --mode value, -p --parents, -v --verbose, -Z, --context optional]}
  chmod: {data: true, eachOperand: true, abbreviates: true, flags: [-c --changes, -f --silent --quiet, -v --verbose,
    --no-preserve-root, --preserve-root, --reference value, -R --recursive]}
  chown: {data: true, eachOperand: true, abbreviates: true, flags: [-c --changes, -f --silent --quiet, -v --verbose,
    --dereference, -h --no-dereference, --from value, --no-preserve-root, --preserve-root, --reference value,
    -R --recursive, -H, -L, -P]}
  chgrp: {data: true, eachOperand: true, abbreviates: true, flags: [-c --changes, -f --silent --quiet, -v --verbose,
    --dereference, -h --no-dereference, --no-preserve-root, --preserve-root, --reference value, -R --recursive, -H, -L,
    -P]}
  cp: {data: true, abbreviates: true, flags: [-a --archive, --attributes-only, --backup optional, -b, --copy-contents,
    -d, -f --force, -i --interactive, -H, -l --link, -L --dereference, -n --no-clobber, -P --no-dereference, -p,
    --preserve optional, --no-preserve value, --parents, -R -r --recursive, --reflink optional, --remove-destination,
    --sparse value, --strip-trailing-slashes, -s --symbolic-link, -S --suffix value, -t --target-directory value operand,
    -T --no-target-directory, -u --update, -v --verbose, -x --one-file-system, -Z, --context optional]}
  mv: {data: true, abbreviates: true, flags: [--backup optional, -b, -f --force, -i --interactive, -n --no-clobber,
    --strip-trailing-slashes, -S --suffix value, -t --target-directory value operand, -T --no-target-directory, -u --update,
    -v --verbose, -Z --context]}
  ln: {data: true, abbreviates: true, flags: [--backup optional, -b, -d -F --directory, -f --force, -i --interactive,
    -L --logical, -n --no-dereference, -P --physical, -r --relative, -s --symbolic, -S --suffix value,
    -t --target-directory value operand, -T --no-target-directory, -v --verbose]}
  install: {data: true, abbreviates: true, flags: [-b, -c, -C --compare, -d --directory, -D, -g --group value,
    -m --mode value, -o --owner value, -p --preserve-timestamps, -s --strip, --strip-program value risky,
    -S --suffix value, -t --target-directory value operand, -T --no-target-directory, -v --verbose, -Z]}
  mktemp: {data: true, abbreviates: true,
    flags: [-d --directory, -u --dry-run, -q --quiet, --suffix value, -p value, --tmpdir optional, -t],
    prints: [{is: operands, values: {--suffix: &plainPath '^[\w./][\w./-]*$', -p: *plainPath, --tmpdir: *plainPath}}]}
  gzip: {also: [gunzip], data: true, eachOperand: true, flags: [-c --stdout, -d --decompress, -f --force, -h --help,
    -k --keep, -l --list, -L --license, -n --no-name, -N --name, -q --quiet, -r --recursive, -S --suffix value,
    -t --test, -v --verbose, -V --version, -1 --fast, -9 --best]}
  unzip: {data: true}
  tar:
    data: true
    abbreviates: true
    flags: [-c --create, -x --extract --get, -t --list, -r --append, -u --update, -f --file value, -C --directory value,
      -T --files-from value, -X --exclude-from value, --exclude value, -z --gzip, -j --bzip2, -J --xz, -v --verbose,
      -p --preserve-permissions, -P --absolute-names, --remove-files, --checkpoint optional,
      --checkpoint-action value risky, -I --use-compress-program value risky script, --to-command value risky script,
      -F --info-script --new-volume-script value risky script, --rsh-command value risky, --rmt-command value risky]
    hides: {--checkpoint-action: exec}
    runs: {role: both, as: flags}
