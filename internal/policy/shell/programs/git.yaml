# Checked against git 2.39 and gh 2.102.
roles:
  # git add . does what git add -A does, and an exclusion stands for all the rest, so neither is a walk by itself.
  pathspec:
    - {match: '^(?:\./?|:/?|:/?[!^].*|:\([^)]*\bexclude\b.*)$', as: ., is: text}
    - {match: '^:(?:\((?:(?:top|literal|glob|icase|attr:[^,)]*),?)*\)|/:?|:)?([^!^(/].*)', is: glob+tree}
    - {is: glob+tree}
  # HEAD:a, :2:a and main@{10:00}:a each name the file a.
  fileInRevision: [{match: '^(?:(?:[^:{]|\{[^}]*\})+|:[0-3]):(.+)', is: read}]
  # A search of a revision puts that in front of each file's name.
  searchedRevision: [{match: '^(?:(?:HEAD|@|main|master|[0-9a-f]{7,40})(?:[~^@].*)?|origin/.*)$', as: ., is: nameless}]
  linesOfFile: [{match: ':([^:]+)$', is: read}]
  # Any other word is the name of a remote.
  repository:
    - {match: '^(?:\w+::)?([\w+.-]+://.*)', is: url}
    - {match: '^((?:[^/:@]*@)?\[[^\]]*\]|[^/:]+):(?:/?$|/?[^/:])', is: host}
  folderToFetch: [{match: '^[./~].*', is: read}]
  folderToPush: [{match: '^[./~].*', is: write}]
  cloneFolder: [{match: '([^/:]+?)(?:/?\.git)?/*$', is: write+tree}]
  # gh takes a repository as OWNER/NAME, HOST/OWNER/NAME or a URL.
  ghRepository: [{match: '^(?:\w+://)?([^/:]+\.[^/:]+)[/:][^/]+/.', is: host}]
  ghField: [{match: '^[^=]*=@(.*)', is: read}]
  ghAsset: [{match: '^([^#]*)', is: read+glob}]

programs:
  git:
    cli: true
    changesItsFolder: true
    flagsFirst: true
    abbreviates: true
    flags: [-C value =chdir, -c value risky =guess, --config-env value risky, --exec-path optional risky,
      --git-dir value risky =guess, --work-tree value risky =guess, --namespace value, --super-prefix value, --bare,
      -p --paginate, -P --no-pager, --no-replace-objects, --no-optional-locks, --no-advice, --no-lazy-fetch,
      --literal-pathspecs, --glob-pathspecs, --noglob-pathspecs, --icase-pathspecs, -v --version reads, -h --help]
    # An alias renames any subcommand. The other keys hold a command line; a single word, like core.pager=cat, passes.
    hides:
      -c: '(?is)^(?:alias\.|include\.|includeif\.|help\.autocorrect|(?:pager\.[^=]*|[^=]*\.(?:pager|editor|sshcommand|fsmonitor|askpass|external|command|cmd|textconv|helper|program|clean|smudge|process|driver|uploadpack|receivepack))=.*[\s;&|$`])'
      --config-env: '(?i)^(?:alias|core|pager|diff|filter|credential|sequence)\.'
    commands:
      status: {reads: true, effects: pathspec+list..., flags: [-v --verbose, -s --short, -b --branch,
        --porcelain optional, -z --null, -u --untracked-files optional, -M --find-renames optional]}
      log:
        reads: true
        prints: [{is: hashes, with: [--format, --pretty], unless: [-p, -U, -L, --stat, --graph, --name-only,
          --name-status, --numstat, --shortstat], values: {--format: &hash '^(?:t?format:)?%[Hh]$', --pretty: *hash}}]
        flags: &logFlags [--output value risky =write, --ext-diff risky, -n --max-count value, --skip value,
          --since --after value, --until --before value, --author value, --committer value, --grep value, -S value,
          -G value, -L value =linesOfFile, --date value, --diff-filter value, --pretty optional, --format optional,
          --decorate optional, --stat optional, --color optional, -U --unified optional, -p -u --patch, -s --no-patch,
          -w --ignore-all-space, --oneline, --graph, --all, --follow, --reverse, --no-merges, --name-only,
          --name-status, --numstat, --shortstat, --cached --staged, --no-index, --quiet, --first-parent, --merges,
          --count, --max-parents optional, --since-as-filter value, --exclude value, --glob value, --grep-reflog value,
          --decorate-refs value, --decorate-refs-exclude value, --find-object value, -O value =read, -c, --cc, --binary,
          --raw, --word-diff optional, --color-words optional, --patch-with-stat, --patch-with-raw,
          -W --function-context, --relative optional, -z, --exit-code, --check, --no-color, --abbrev-commit]
        effects:
          - &showsContent {with: [-p, -U, -c, --cc, --binary, --word-diff, --color-words, --patch-with-stat,
              --patch-with-raw, -W, -S, -G, --check], operands: fileInRevision+pathspec+read...}
          - {operands: pathspec+list...}
      show: &log {reads: true, flags: *logFlags, effects: fileInRevision+pathspec+read...}
      diff:
        reads: true
        flags: *logFlags
        effects:
          - {with: [--no-index], operands: read+tree...}
          - *showsContent
          - {with: [--name-only], operands: pathspec+list..., also: {.: list+tree}, lists: paths}
          - {with: [--stat, --name-status, --numstat, --shortstat, --quiet], operands: pathspec+list...}
          - {operands: fileInRevision+pathspec+read...}
      diff-tree: *log
      whatchanged: *log
      rev-list: {reads: true, effects: text..., flags: *logFlags,
        prints: [{is: names, unless: [--format, --pretty, --oneline, --graph]}]}
      shortlog: {reads: true, effects: text..., flags: [--output value risky =write]}
      blame: {also: [annotate], reads: true, effects: read..., flags: [--output value risky =write, -L value,
        --ignore-rev value, --ignore-revs-file value =read, --contents value =read, -S value =read]}
      describe: {reads: true, effects: text..., flags: [--tags, --always, --long, --abbrev optional, --exact-match,
        --match value],
        prints: [{is: names}]}
      # It repeats any argument that it does not understand.
      rev-parse: {reads: true, effects: text..., flags: [--abbrev-ref optional, --short optional, --verify, -q --quiet,
        --show-toplevel, --git-dir, --absolute-git-dir, --git-common-dir, --symbolic-full-name, --is-inside-work-tree],
        prints: [{is: above, with: [--show-toplevel], unless: [--git-dir, --absolute-git-dir, --git-common-dir],
            operands: '^$'},
          {is: hashes, unless: [--abbrev-ref, --symbolic-full-name, --show-toplevel, --git-dir, --absolute-git-dir,
            --git-common-dir], operands: '^HEAD[~^\d]*$'},
          {is: operands}]}
      merge-base: {reads: true, effects: text..., flags: [-a --all, --fork-point, --is-ancestor, --octopus],
        prints: [{is: hashes}]}
      symbolic-ref: {reads: true, effects: text..., maxOperands: 1, flags: [--short, -q --quiet, -d --delete writes,
        -m value writes],
        prints: [{is: names}]}
      name-rev: &reads {reads: true, effects: text...}
      ls-files:
        reads: true
        flags: [-z, -t, -v, -f, -c --cached, -d --deleted, -m --modified, -o --others, -i --ignored, -s --stage,
          -u --unmerged, --directory, --eol, -x --exclude value, -X --exclude-from value =read, --exclude-standard,
          --recurse-submodules, --error-unmatch, --deduplicate, --format value]
        effects:
          - {with: [-t, -v, -f, -s, -u, --eol, --format], operands: pathspec+list+tree..., default: .}
          - {operands: pathspec+list+tree..., default: ., lists: paths}
      ls-tree: *reads
      cat-file: {reads: true, flags: [-e, -p, -t, -s, --textconv, --filters, --path value],
        effects: [{with: [-e, -t, -s], operands: text...}, {operands: fileInRevision..., input: fileInRevision}]}
      hash-object: {effects: read..., flags: [-t value, -w, --stdin, --stdin-paths =operands, --path value]}
      for-each-ref: {reads: true, effects: text..., flags: [--count value, --format value, --sort value,
        --points-at value]}
      show-ref: *reads
      check-ignore: *reads
      count-objects: *reads
      cherry: *reads
      version: *reads
      grep:
        reads: true
        data: true
        flags: [-O --open-files-in-pager optional risky =nameless, -e value code, -f value code =read,
          -A --after-context value, -B --before-context value, -C --context value, -i --ignore-case, -n --line-number,
          -l --files-with-matches --name-only, -L --files-without-match, --cached, --no-index, --untracked,
          --exclude-standard, --recurse-submodules, -v --invert-match, -w --word-regexp, -a --text, -I, -r --recursive,
          --max-depth value, -E --extended-regexp, -G --basic-regexp, -F --fixed-strings, -P --perl-regexp, --column,
          -h =nameless, -H, --full-name, -z --null =nameless, -o --only-matching, -c --count, --no-color,
          --color optional =nameless, --break, --heading =nameless, --threads value, -p --show-function,
          -W --function-context, --and, --or, --not, -q --quiet, --all-match, -m --max-count value]
        effects:
          - {with: [-l, -L], unless: [-c], operands: text pathspec+read+search+tree..., default: ., lists: paths}
          - {operands: text searchedRevision+pathspec+read+search+tree..., default: .}
      ls-remote: {reads: true, effects: &fetches repository+folderToFetch text...,
        flags: [--upload-pack --exec value risky, -h --heads, -t --tags, -q --quiet, --refs, --exit-code, --symref]}
      reflog:
        reads: true
        flags: [--output value risky =write, -n --max-count value]
        commands: {show: *log, expire: {}, delete: {}, drop: {}, write: {}}
      branch:
        effects: text...
        reads: true
        maxOperands: 0
        flags: [-v --verbose, -q --quiet, -t --track optional, -u --set-upstream-to value writes,
          --unset-upstream writes, --color optional, -r --remotes, --contains value, --no-contains value,
          --abbrev optional, -a --all, -d --delete writes, -D writes, -m --move writes, -M writes, -c --copy writes,
          -C writes, -l --list reads, --show-current, --create-reflog, --edit-description writes, -f --force writes,
          --merged value, --no-merged value, --column optional, --sort value, --points-at value, -i --ignore-case,
          --recurse-submodules, --format value, --set-upstream writes]
        prints: [{is: names, with: [--show-current]}]
      tag:
        effects: text...
        reads: true
        maxOperands: 0
        flags: [-l --list reads, -n optional, -d --delete writes, -v --verify, -a --annotate writes,
          -m --message value writes, -F --file value writes =read, -e --edit, -s --sign writes, --cleanup value,
          -u --local-user value writes, -f --force writes, --column optional, --contains value, --no-contains value,
          --merged value, --no-merged value, --sort value, --points-at value, --format value, --color optional,
          -i --ignore-case]
      remote:
        reads: true
        maxOperands: 0
        flags: [-v --verbose]
        # A remote that is added now is connected to later, under its name.
        commands: {show: {reads: true, effects: repository...}, get-url: *reads, remove: {also: [rm]}, rename: {},
          add: {effects: text repository, flags: [-f --fetch, -t --track value, -m --master value, --tags]},
          set-url: {effects: text repository text, flags: [--push, --add, --delete]}, prune: {}, update: {}}
      config:
        reads: true
        maxOperands: 1
        flags: [--get reads, --get-all reads, --get-regexp reads, -l --list reads, --add writes, --replace-all writes,
          --unset writes, --unset-all writes, --rename-section writes, --remove-section writes, -e --edit writes,
          --global, --system, --local, --show-origin, -f --file value =read, -t --type value,
          --blob value =fileInRevision]
        effects:
          - {with: [--get, --get-all, --get-regexp, -l], operands: text...}
          - {maxOperands: 1, unless: [--unset, --unset-all, --remove-section, -e], operands: text}
          - {with: [--global], operands: text guess..., also: {~/.gitconfig: write}}
          - &setsKey {operands: text guess..., values: {-f: read+write}}
        commands: {get: *reads, list: *reads, set: &setter {effects: [*setsKey]}, unset: *setter, edit: *setter,
          remove-section: *setter, rename-section: *setter}
      stash:
        flags: [-m --message value, -u --include-untracked, -a --all, -k --keep-index, -p --patch, -q --quiet]
        effects: pathspec+write...
        commands: {list: *log, show: *log, push: {effects: pathspec+write...}, save: &refs {effects: text...},
          pop: *refs, apply: *refs, drop: *refs, clear: {}}
      worktree:
        commands:
          list: *reads
          add: {effects: write+tree text, flags: [-b value, -B value, -f --force, -d --detach, -q --quiet]}
          move: {effects: read+delete+tree write+into+tree, flags: [-f --force]}
          remove: {effects: delete+tree, flags: [-f --force]}
          prune: {}
      init: {effects: write, flags: [-q --quiet, --bare, -b --initial-branch value, --template value risky =read+tree,
        --separate-git-dir value =write+tree]}
      add: {also: [stage], data: true, effects: pathspec+read..., flags: [-n --dry-run, -v --verbose, -i --interactive,
        -p --patch, -e --edit, -f --force, -u --update, -N --intent-to-add, -A --all,
        --pathspec-from-file value =read+operands]}
      rm:
        data: true
        flags: [-n --dry-run, -q --quiet, --cached, -f --force, -r, --ignore-unmatch, --sparse,
          --pathspec-from-file value =read+operands, --pathspec-file-nul]
        effects:
          - {with: [--cached, -n], operands: pathspec+list...}
          - {operands: pathspec+delete+tree..., also: &notItsOwnFolder {.git: skipFolder}}
      mv: {data: true, effects: read+delete+tree... write+into+tree,
        flags: [-v --verbose, -n --dry-run, -f --force, -k]}
      # A patch names the files that it changes, out of sight.
      apply: {effects: read..., flags: [--exclude value, --include value, -p value, -C value, --stat, --numstat,
        --summary, --check, --index, --cached, --unsafe-paths risky, -3 --3way, --build-fake-ancestor value =write,
        --whitespace value, -R --reverse, --reject, -v --verbose, --directory value =write+tree]}
      am: {effects: read...}
      format-patch: {effects: pathspec+read..., flags: [-o --output-directory value =write, --stdout,
        --output value risky =write]}
      archive: {effects: text pathspec+read..., flags: [--format value, --prefix value, --add-file value =read,
        -o --output value =write, -v --verbose, --remote value =repository, --exec value risky]}
      bundle: {commands: {create: {effects: write+stream text...}}}
      commit: {data: true, effects: pathspec+read..., flags: [-q --quiet, -v --verbose, -F --file value =read,
        --author value, --date value, -m --message value, -c --reedit-message value, -C --reuse-message value,
        --fixup value, --squash value, --trailer value, -s --signoff, -t --template value =read, -e --edit,
        --cleanup value, -S --gpg-sign optional, -a --all, -i --include, -p --patch, -o --only, -n --no-verify,
        -z --null, --amend, -u --untracked-files optional, --pathspec-from-file value =read+operands, --allow-empty,
        --no-edit]}
      push: {effects: repository+folderToPush text..., flags: [-v --verbose, -q --quiet,
        --repo value =repository+folderToPush, --all, --mirror, -d --delete, --tags, -n --dry-run, --porcelain,
        -f --force, --force-with-lease optional, --force-if-includes, --recurse-submodules value, --thin,
        --receive-pack --exec value risky, -u --set-upstream, --progress, --prune, --no-verify, --follow-tags,
        --signed optional, --atomic, -o --push-option value, -4 --ipv4, -6 --ipv6]}
      fetch: {effects: [{with: [-m], operands: repository+folderToFetch...}, {operands: *fetches}],
        flags: [-v --verbose, -q --quiet, --all, -a --append, --upload-pack value risky, -f --force,
        -m --multiple, -t --tags, -n, -j --jobs value, -p --prune, -P --prune-tags, -k --keep, -u --update-head-ok,
        --depth value, -o --server-option value, -4 --ipv4, -6 --ipv6]}
      pull: {effects: *fetches, flags: [-v --verbose, -q --quiet, -r --rebase optional, -n, --ff, --ff-only,
        -s --strategy value, -X --strategy-option value, -S --gpg-sign optional, -a --append, --upload-pack value risky,
        -f --force, -t --tags, -p --prune, -j --jobs optional, -k --keep, -o --server-option value, -4 --ipv4,
        -6 --ipv6]}
      clone: {flags: [-v --verbose, -q --quiet, -n --no-checkout, -l --local, -s --shared, -j --jobs value,
        --template value risky =read+tree, -o --origin value, -b --branch value, -u --upload-pack value risky,
        --depth value, -c --config value risky =guess, -4 --ipv4, -6 --ipv6, --bare, --mirror, --single-branch,
        --no-tags, --recurse-submodules --recursive optional, --filter value, --sparse, --reference value =read,
        --separate-git-dir value =write+tree, --bundle-uri value =url],
        effects: [{maxOperands: 1, operands: repository+folderToFetch+cloneFolder},
          {operands: repository+folderToFetch write+tree}]}
      checkout:
        flags: [-b value, -B value, -l, -q --quiet, -m --merge, -d --detach, -t --track optional, -f --force,
          --orphan value, -2 --ours, -3 --theirs, -p --patch, --pathspec-from-file value =read+operands]
        # Only the repository knows whether a word is a branch or a path.
        effects:
          - {with: [-b, -B, -d, -t, --orphan], operands: text...}
          - &rewrites {operands: pathspec+write+tree..., also: *notItsOwnFolder}
      switch: {effects: text..., flags: [-c --create value, -C --force-create value, --discard-changes, -q --quiet,
        -m --merge, -d --detach, -t --track optional, -f --force]}
      restore:
        flags: [-s --source value, -S --staged, -W --worktree, -q --quiet, -m --merge, -2 --ours, -3 --theirs,
          -p --patch, --pathspec-from-file value =read+operands]
        effects: [{with: [-S], unless: [-W], operands: pathspec+list...}, *rewrites]
      reset: {effects: text..., flags: [-q --quiet, --mixed, --soft, --hard, --merge, --keep, -p --patch,
        -N --intent-to-add]}
      clean:
        flags: [-q --quiet, -n --dry-run, -f --force, -i --interactive, -d, -e --exclude value, -x, -X]
        effects:
          - {with: [-n], operands: pathspec+list...}
          - {operands: pathspec+delete+tree..., also: *notItsOwnFolder}
      merge: {effects: text..., flags: [-n, --squash, -e --edit, --ff, --ff-only, -s --strategy value,
        -X --strategy-option value, -m --message value, -F --file value =read, -v --verbose, -q --quiet, --abort,
        -S --gpg-sign optional, --no-ff]}
      cherry-pick: {effects: text..., flags: &pick [--continue, --abort, -n --no-commit, -e --edit, -s --signoff,
        -m --mainline value, --strategy value, -X --strategy-option value, -S --gpg-sign optional, -x]}
      revert: {effects: text..., flags: *pick}
      rebase:
        effects: text...
        flags: [--onto value, -q --quiet, -v --verbose, -n --no-stat, -C value, -f --force-rebase, --continue, --skip,
          --abort, -m --merge, -i --interactive, -S --gpg-sign optional, -x --exec value script,
          -r --rebase-merges optional, -s --strategy value, -X --strategy-option value]
        runs: &scripts {role: both, as: flags, repeats: true}
      difftool: {flags: [-x --extcmd value script, -t --tool value], runs: *scripts}
      filter-branch:
        flags: [--setup value script, --env-filter value script, --tree-filter value script,
          --index-filter value script, --parent-filter value script, --msg-filter value script,
          --commit-filter value script, --tag-name-filter value script, --subdirectory-filter value, -d value,
          -f --force]
        runs: *scripts
      submodule:
        flags: [-q --quiet]
        commands:
          status: *reads
          add: {effects: repository+folderToFetch write+tree, flags: [-b --branch value, -f --force, --name value,
            --depth value]}
          set-url: {effects: text repository}
          update: {flags: [--init, --recursive, --remote, -f --force]}
          foreach: {flags: [--recursive], runs: {role: both, as: joined, repeats: true}}
      bisect:
        commands: {log: *reads, run: {runs: {role: both, as: argv, repeats: true}}}

  gh:
    cli: true
    synonyms: [[pr checkout, co]]
    flags: [-R --repo value =ghRepository, --help, --version]
    verbs: {at: second, reads: [list, ls, view, status, diff, checks, watch]}
    commands:
      api:
        reads: true
        effects: webAddress
        readsWith: {--method: [get, head]}
        # A field or a body turns the default method into POST.
        flags: [--allow-escape-sequences, --cache value, -F --field value content writes =ghField, -H --header value,
          --hostname value =host, -i --include, --input value writes =read, -q --jq value, -X --method value,
          --paginate, -p --preview value, -f --raw-field value content writes, --silent, --slurp, -t --template value,
          --verbose]
      status: {reads: true}
      search: {reads: true,
        flags: [-L --limit value, --json value, -q --jq value, -t --template value, -w --web writes, --assignee value,
          --author value, --created value, --updated value, --label value, --language value, --owner value,
          --sort value, --state value]}
      pr:
        commands:
          list: {also: [ls], reads: true, flags: [--app value, -a --assignee value, -A --author value, -B --base value,
            -d --draft, -H --head value, -q --jq value, --json value, -l --label value, -L --limit value,
            -S --search value =text, -s --state value, -t --template value, -w --web writes],
            prints: &numbers [{is: names, with: [-q], unless: [-t, --help],
              values: {-q: '^\.(?:\[\d*\]\.)?(?:number|databaseId|headRefOid|headSha)$'}}]}
          view: &view {reads: true,
            flags: [--json value, -q --jq value, -t --template value, -c --comments, -w --web writes],
            prints: *numbers}
          checks: {reads: true, flags: [--json value, -q --jq value, -t --template value, -i --interval value,
            -w --web writes]}
          diff: {reads: true, flags: [--color value, -e --exclude value, -w --web writes]}
          create: {also: [new], flags: [-a --assignee value, -B --base value, -b --body value =text,
            -F --body-file value =read, -d --draft, -e --editor, -f --fill, -H --head value, -l --label value,
            -m --milestone value, -p --project value, -r --reviewer value, -T --template value, -t --title value =text,
            -w --web]}
          edit: {flags: [-B --base value, -b --body value =text, -F --body-file value =read, -m --milestone value,
            -t --title value =text]}
          merge: {flags: [--admin, -A --author-email value, --auto, -b --body value =text, -F --body-file value =read,
            -d --delete-branch, --disable-auto, --match-head-commit value, -m --merge, -r --rebase, -s --squash,
            -t --subject value =text]}
          review: {flags: [-a --approve, -b --body value =text, -F --body-file value =read, -c --comment,
            -r --request-changes]}
          comment: &comment {flags: [-b --body value =text, -F --body-file value =read]}
          close: {flags: [-c --comment value =text, -d --delete-branch]}
          checkout: {also: [co], flags: [-b --branch value, -f --force]}
      issue:
        commands:
          list: {also: [ls], reads: true, flags: [--app value, -a --assignee value, -A --author value, -q --jq value,
            --json value, -l --label value, -L --limit value, --mention value, -m --milestone value,
            -S --search value =text, -s --state value, -t --template value, --type value, -w --web writes],
            prints: *numbers}
          view: *view
          create: {also: [new], flags: [-a --assignee value, -b --body value =text, -F --body-file value =read,
            -e --editor, -l --label value, -m --milestone value, -p --project value, -T --template value,
            -t --title value =text, -w --web]}
          edit: {flags: [-b --body value =text, -F --body-file value =read, -m --milestone value,
            -t --title value =text]}
          comment: *comment
          close: {flags: [-c --comment value =text, -r --reason value]}
      run:
        commands:
          list: {also: [ls], reads: true, flags: [-a --all, -b --branch value, -c --commit value, --created value,
            -e --event value, -q --jq value, --json value, -L --limit value, -s --status value, -t --template value,
            -u --user value, -w --workflow value], prints: *numbers}
          watch: {reads: true, flags: [-i --interval value]}
          download: {effects: text, flags: [-D --dir value =write+tree, -n --name value, -p --pattern value]}
          view: {reads: true, flags: [-a --attempt value, --exit-status, -j --job value, -q --jq value, --json value,
            --log, --log-failed, -t --template value, -v --verbose, -w --web writes]}
      workflow:
        commands: {run: {flags: [-F --field value =ghField, -f --raw-field value, -r --ref value]}}
      release:
        commands: {create: {also: [new],
          flags: [-d --draft, -n --notes value =text, -F --notes-file value =read, -p --prerelease,
            -t --title value =text],
          effects: text ghAsset...}, upload: {effects: text ghAsset..., flags: [--clobber]},
          download: {effects: text, flags: [-D --dir value =write+tree, -O --output value =write+stream,
            -p --pattern value]},
          delete: {flags: [-y --yes]}}
      gist:
        commands: {create: {effects: read+glob..., flags: [-d --desc value, -f --filename value, -p --public]}}
      repo:
        commands:
          create: {also: [new], flags: [-d --description value, --public, --private]}
          clone: {effects: ghRepository write+tree guess...}
          delete: {flags: [--yes]}
          view: {reads: true, flags: [--json value, -q --jq value, -t --template value, -b --branch value,
            -w --web writes]}
      secret: &secret
        commands: {set: {flags: [-b --body value =text, -e --env value, -o --org value, -f --env-file value =read]},
          delete: {also: [remove]}}
      variable: *secret
      # The second word of these is a name, not a verb.
      browse: {reads: false}
      copilot: {reads: false}
      auth:
        commands: {status: {reads: true, flags: [-t --show-token risky, -h --hostname value =host]}}
