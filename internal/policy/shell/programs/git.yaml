# Checked against git 2.39 and gh 2.102.
programs:
  git:
    cli: true
    flagsFirst: true
    abbreviates: true
    flags: [-C value, -c value risky, --config-env value risky, --exec-path optional risky, --git-dir value risky,
      --work-tree value risky, --namespace value, --super-prefix value, --bare, -p --paginate, -P --no-pager,
      --no-replace-objects, --no-optional-locks, --no-advice, --no-lazy-fetch, --literal-pathspecs, --glob-pathspecs,
      --noglob-pathspecs, --icase-pathspecs, -v --version reads, -h --help]
    # An alias renames any subcommand. The other keys hold a command line; a single word, like core.pager=cat, passes.
    hides:
      -c: '(?is)^(?:alias\.|include\.|includeif\.|help\.autocorrect|(?:pager\.[^=]*|[^=]*\.(?:pager|editor|sshcommand|fsmonitor|askpass|external|command|cmd|textconv|helper|program|clean|smudge|process|driver|uploadpack|receivepack))=.*[\s;&|$`])'
      --config-env: '(?i)^(?:alias|core|pager|diff|filter|credential|sequence)\.'
    commands:
      status: {reads: true, flags: [-v --verbose, -s --short, -b --branch, --porcelain optional, -z --null,
        -u --untracked-files optional, -M --find-renames optional]}
      log:
        reads: true
        prints: [{is: names, with: [--format, --pretty], unless: [-p, -U, -L, --stat, --graph, --name-only, --name-status,
          --numstat, --shortstat], values: {--format: &hash '^(?:t?format:)?%[Hh]$', --pretty: *hash}}]
        flags: &logFlags [--output value risky, --ext-diff risky, -n --max-count value, --skip value, --since --after value,
          --until --before value, --author value, --committer value, --grep value, -S value, -G value, -L value,
          --date value, --diff-filter value, --pretty optional, --format optional, --decorate optional, --stat optional,
          --color optional, -U --unified optional, -p -u --patch, -s --no-patch, -w --ignore-all-space, --oneline,
          --graph, --all, --follow, --reverse, --no-merges, --name-only, --name-status, --numstat, --shortstat,
          --cached --staged, --no-index, --quiet, --first-parent, --merges, --count, --max-parents optional,
          --since-as-filter value, --exclude value, --glob value, --grep-reflog value, --decorate-refs value,
          --decorate-refs-exclude value, --find-object value]
      show: &log {reads: true, flags: *logFlags}
      diff: *log
      diff-tree: *log
      whatchanged: *log
      rev-list: {reads: true, flags: *logFlags, prints: [{is: names, unless: [--format, --pretty, --oneline, --graph]}]}
      shortlog: {reads: true, flags: [--output value risky]}
      blame: {reads: true, flags: [--output value risky, -L value, --ignore-rev value, --ignore-revs-file value]}
      describe: {reads: true, flags: [--tags, --always, --long, --abbrev optional, --exact-match, --match value],
        prints: [{is: names}]}
      # It repeats any argument that it does not understand.
      rev-parse: {reads: true, flags: [--abbrev-ref optional, --short optional, --verify, -q --quiet, --show-toplevel,
        --git-dir, --absolute-git-dir, --git-common-dir, --symbolic-full-name, --is-inside-work-tree],
        prints: [{is: operands}]}
      merge-base: {reads: true, flags: [-a --all, --fork-point, --is-ancestor, --octopus], prints: [{is: names}]}
      symbolic-ref: {reads: true, maxOperands: 1, flags: [--short, -q --quiet, -d --delete writes, -m value writes],
        prints: [{is: names}]}
      name-rev: &reads {reads: true}
      ls-files: *reads
      ls-tree: *reads
      cat-file: *reads
      for-each-ref: {reads: true, flags: [--count value, --format value, --sort value, --points-at value]}
      show-ref: *reads
      check-ignore: *reads
      count-objects: *reads
      cherry: *reads
      version: *reads
      grep: {reads: true, data: true, flags: [-O --open-files-in-pager optional risky, -e value, -f value,
        -A --after-context value, -B --before-context value, -C --context value, -i --ignore-case, -n --line-number,
        -l --files-with-matches]}
      ls-remote: {reads: true, flags: [--upload-pack --exec value risky, -h --heads, -t --tags]}
      reflog:
        reads: true
        flags: [--output value risky, -n --max-count value]
        commands: {show: *log, expire: {}, delete: {}, drop: {}, write: {}}
      branch:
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
        reads: true
        maxOperands: 0
        flags: [-l --list reads, -n optional, -d --delete writes, -v --verify, -a --annotate writes,
          -m --message value writes, -F --file value writes, -e --edit, -s --sign writes, --cleanup value,
          -u --local-user value writes, -f --force writes, --column optional, --contains value, --no-contains value,
          --merged value, --no-merged value, --sort value, --points-at value, --format value, --color optional,
          -i --ignore-case]
      remote:
        reads: true
        maxOperands: 0
        flags: [-v --verbose]
        commands: {show: *reads, get-url: *reads, add: {}, remove: {also: [rm]}, rename: {}, set-url: {}, prune: {},
          update: {}}
      config:
        reads: true
        maxOperands: 1
        flags: [--get reads, --get-all reads, --get-regexp reads, -l --list reads, --add writes, --replace-all writes,
          --unset writes, --unset-all writes, --rename-section writes, --remove-section writes, -e --edit writes,
          --global, --system, --local, --show-origin, -f --file value, -t --type value]
        commands: {get: *reads, list: *reads, set: {}, unset: {}, edit: {}, remove-section: {}, rename-section: {}}
      stash:
        flags: [-m --message value, -u --include-untracked, -a --all, -k --keep-index, -p --patch, -q --quiet]
        commands: {list: *log, show: *log, push: {}, pop: {}, apply: {}, drop: {}, clear: {}}
      worktree:
        commands: {list: *reads, add: {flags: [-b value, -B value, -f --force]}, remove: {flags: [-f --force]},
          prune: {}}
      add: {also: [stage], data: true, flags: [-n --dry-run, -v --verbose, -i --interactive, -p --patch, -e --edit,
        -f --force, -u --update, -N --intent-to-add, -A --all]}
      rm: {data: true, flags: [-n --dry-run, -q --quiet, --cached, -f --force, -r, --ignore-unmatch, --sparse,
        --pathspec-from-file value, --pathspec-file-nul]}
      mv: {data: true, flags: [-v --verbose, -n --dry-run, -f --force, -k]}
      commit: {data: true, flags: [-q --quiet, -v --verbose, -F --file value, --author value, --date value,
        -m --message value, -c --reedit-message value, -C --reuse-message value, --fixup value, --squash value,
        --trailer value, -s --signoff, -t --template value, -e --edit, --cleanup value, -S --gpg-sign optional,
        -a --all, -i --include, -p --patch, -o --only, -n --no-verify, -z --null, --amend,
        -u --untracked-files optional, --pathspec-from-file value, --allow-empty, --no-edit]}
      push: {flags: [-v --verbose, -q --quiet, --repo value, --all, --mirror, -d --delete, --tags, -n --dry-run,
        --porcelain, -f --force, --force-with-lease optional, --force-if-includes, --recurse-submodules value, --thin,
        --receive-pack --exec value risky, -u --set-upstream, --progress, --prune, --no-verify, --follow-tags,
        --signed optional, --atomic, -o --push-option value, -4 --ipv4, -6 --ipv6]}
      fetch: {flags: [-v --verbose, -q --quiet, --all, -a --append, --upload-pack value risky, -f --force,
        -m --multiple, -t --tags, -n, -j --jobs value, -p --prune, -P --prune-tags, -k --keep, -u --update-head-ok,
        --depth value, -o --server-option value, -4 --ipv4, -6 --ipv6]}
      pull: {flags: [-v --verbose, -q --quiet, -r --rebase optional, -n, --ff, --ff-only, -s --strategy value,
        -X --strategy-option value, -S --gpg-sign optional, -a --append, --upload-pack value risky, -f --force,
        -t --tags, -p --prune, -j --jobs optional, -k --keep, -o --server-option value, -4 --ipv4, -6 --ipv6]}
      clone: {flags: [-v --verbose, -q --quiet, -n --no-checkout, -l --local, -s --shared, -j --jobs value,
        --template value risky, -o --origin value, -b --branch value, -u --upload-pack value risky, --depth value,
        -c --config value risky, -4 --ipv4, -6 --ipv6]}
      checkout: {flags: [-b value, -B value, -l, -q --quiet, -m --merge, -d --detach, -t --track optional, -f --force,
        --orphan value, -2 --ours, -3 --theirs, -p --patch]}
      switch: {flags: [-c --create value, -C --force-create value, --discard-changes, -q --quiet, -m --merge,
        -d --detach, -t --track optional, -f --force]}
      restore: {flags: [-s --source value, -S --staged, -W --worktree, -q --quiet, -m --merge, -2 --ours, -3 --theirs,
        -p --patch]}
      reset: {flags: [-q --quiet, --mixed, --soft, --hard, --merge, --keep, -p --patch, -N --intent-to-add]}
      clean: {flags: [-q --quiet, -n --dry-run, -f --force, -i --interactive, -d, -e --exclude value, -x, -X]}
      merge: {flags: [-n, --squash, -e --edit, --ff, --ff-only, -s --strategy value, -X --strategy-option value,
        -m --message value, -F --file value, -v --verbose, -q --quiet, --abort, -S --gpg-sign optional, --no-ff]}
      cherry-pick: {flags: &pick [--continue, --abort, -n --no-commit, -e --edit, -s --signoff, -m --mainline value,
        --strategy value, -X --strategy-option value, -S --gpg-sign optional, -x]}
      revert: {flags: *pick}
      rebase:
        flags: [--onto value, -q --quiet, -v --verbose, -n --no-stat, -C value, -f --force-rebase, --continue, --skip,
          --abort, -m --merge, -i --interactive, -S --gpg-sign optional, -x --exec value script,
          -r --rebase-merges optional, -s --strategy value, -X --strategy-option value]
        runs: &scripts {role: both, as: flags}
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
          update: {flags: [--init, --recursive, --remote, -f --force]}
          foreach: {flags: [--recursive], runs: {role: both, as: joined}}
      bisect:
        commands: {log: *reads, run: {runs: {role: both, as: argv}}}

  gh:
    cli: true
    synonyms: [[pr checkout, co]]
    flags: [-R --repo value, --help, --version]
    verbs: {at: second, reads: [list, ls, view, status, diff, checks, watch]}
    commands:
      api:
        reads: true
        readsWith: {--method: [get, head]}
        # A field or a body turns the default method into POST.
        flags: [--allow-escape-sequences, --cache value, -F --field value content writes, -H --header value,
          --hostname value, -i --include, --input value writes, -q --jq value, -X --method value, --paginate,
          -p --preview value, -f --raw-field value content writes, --silent, --slurp, -t --template value, --verbose]
      status: {reads: true}
      search: {reads: true,
        flags: [-L --limit value, --json value, -q --jq value, -t --template value, -w --web writes, --assignee value,
          --author value, --created value, --updated value, --label value, --language value, --owner value,
          --sort value, --state value]}
      pr:
        commands:
          list: {also: [ls], reads: true, flags: [--app value, -a --assignee value, -A --author value, -B --base value,
            -d --draft, -H --head value, -q --jq value, --json value, -l --label value, -L --limit value,
            -S --search value, -s --state value, -t --template value, -w --web writes],
            prints: &numbers [{is: names, with: [-q], unless: [-t, --help],
              values: {-q: '^\.(?:\[\d*\]\.)?(?:number|databaseId|headRefOid|headSha)$'}}]}
          view: &view {reads: true,
            flags: [--json value, -q --jq value, -t --template value, -c --comments, -w --web writes],
            prints: *numbers}
          checks: {reads: true, flags: [--json value, -q --jq value, -t --template value, -i --interval value,
            -w --web writes]}
          diff: {reads: true, flags: [--color value, -e --exclude value, -w --web writes]}
          create: {also: [new], flags: [-a --assignee value, -B --base value, -b --body value, -F --body-file value,
            -d --draft, -e --editor, -f --fill, -H --head value, -l --label value, -m --milestone value,
            -p --project value, -r --reviewer value, -T --template value, -t --title value, -w --web]}
          edit: {flags: [-B --base value, -b --body value, -F --body-file value, -m --milestone value,
            -t --title value]}
          merge: {flags: [--admin, -A --author-email value, --auto, -b --body value, -F --body-file value,
            -d --delete-branch, --disable-auto, --match-head-commit value, -m --merge, -r --rebase, -s --squash,
            -t --subject value]}
          review: {flags: [-a --approve, -b --body value, -F --body-file value, -c --comment, -r --request-changes]}
          comment: &comment {flags: [-b --body value, -F --body-file value]}
          close: {flags: [-c --comment value, -d --delete-branch]}
          checkout: {also: [co], flags: [-b --branch value, -f --force]}
      issue:
        commands:
          list: {also: [ls], reads: true, flags: [--app value, -a --assignee value, -A --author value, -q --jq value,
            --json value, -l --label value, -L --limit value, --mention value, -m --milestone value, -S --search value,
            -s --state value, -t --template value, --type value, -w --web writes], prints: *numbers}
          view: *view
          create: {also: [new], flags: [-a --assignee value, -b --body value, -F --body-file value, -e --editor,
            -l --label value, -m --milestone value, -p --project value, -T --template value, -t --title value,
            -w --web]}
          edit: {flags: [-b --body value, -F --body-file value, -m --milestone value, -t --title value]}
          comment: *comment
          close: {flags: [-c --comment value, -r --reason value]}
      run:
        commands:
          list: {also: [ls], reads: true, flags: [-a --all, -b --branch value, -c --commit value, --created value,
            -e --event value, -q --jq value, --json value, -L --limit value, -s --status value, -t --template value,
            -u --user value, -w --workflow value], prints: *numbers}
          watch: {reads: true, flags: [-i --interval value]}
          view: {reads: true, flags: [-a --attempt value, --exit-status, -j --job value, -q --jq value, --json value,
            --log, --log-failed, -t --template value, -v --verbose, -w --web writes]}
      workflow:
        commands: {run: {flags: [-F --field value, -f --raw-field value, -r --ref value]}}
      release:
        commands: {create: {also: [new],
          flags: [-d --draft, -n --notes value, -F --notes-file value, -p --prerelease, -t --title value]},
          delete: {flags: [-y --yes]}}
      repo:
        commands:
          create: {also: [new], flags: [-d --description value, --public, --private]}
          delete: {flags: [--yes]}
          view: {reads: true, flags: [--json value, -q --jq value, -t --template value, -b --branch value,
            -w --web writes]}
      secret: &secret
        commands: {set: {flags: [-b --body value, -e --env value, -o --org value]}, delete: {also: [remove]}}
      variable: *secret
      # The second word of these is a name, not a verb.
      browse: {reads: false}
      copilot: {reads: false}
      auth:
        commands: {status: {reads: true, flags: [-t --show-token risky, -h --hostname value]}}
