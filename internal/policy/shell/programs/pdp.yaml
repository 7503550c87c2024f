# pdp's own command. The guard "self" denies the subcommands that are marked as governing.
programs:
  pdp:
    cli: true
    data: true
    flags: [-h --help, --json, --dry-run, --project, --remove, --prune, --settings value, --timeout value,
      --agent value, --mode value, --role value, --ttl value, --reason value, --remember value, --kind value,
      --name value, --limit value]
    commands:
      install: &governs {governs: true}
      apply: *governs
      token: {also: [tokens], governs: true}
      approvals: {commands: {approve: *governs, reject: *governs, take-back: *governs}}
      history: {commands: {restore: *governs, undo: *governs}}
      mcp:
        flags: [--url value, --header value, --server-timeout value]
        commands:
          wrap: {governs: true, flags: [--no-sign-in value]}
          # These two start the server's command, which follows its name.
          run: {runs: &server {role: both, as: argv, skip: 1}}
          import: {governs: true, flags: [--trust-hints, --yes], runs: *server}
      # Its operand is a call to judge, not one to make.
      check: {effects: text..., flags: [--policy value =read]}
