version: "2"

linters:
  default: standard
  enable:
    - asciicheck
    - bidichk
    - bodyclose
    - copyloopvar
    - depguard
    - durationcheck
    - errorlint
    - exhaustive
    - gochecknoinits
    - gocritic
    - gosec
    - intrange
    - makezero
    - nilerr
    - nolintlint
    - revive
    - rowserrcheck
    - sqlclosecheck
    - unconvert
    - unparam
    - usestdlibvars
    - wastedassign
  settings:
    exhaustive:
      default-signifies-exhaustive: true
    nolintlint:
      require-explanation: true
      require-specific: true
    # The import order of docs/architecture.md. Each rule bars the project's
    # packages, then lets through those below.
    depguard:
      rules:
        cli:
          list-mode: lax
          files: ["**/internal/cli/**", "!$test"]
          deny: &upwards [{pkg: pdp/internal, desc: imports point down the table in docs/architecture.md}]
          allow: [pdp/internal/server, pdp/internal/api, pdp/internal/decide, pdp/internal/admin, pdp/internal/metrics, pdp/internal/snapshot, pdp/internal/auth, pdp/internal/document, pdp/internal/store, pdp/internal/hooks, pdp/internal/policy, pdp/internal/pattern, pdp/internal/shell, pdp/internal/sqltext, pdp/internal/fault, pdp/internal/mask]
        server:
          list-mode: lax
          files: ["**/internal/server/**", "!$test"]
          deny: *upwards
          allow: [pdp/internal/api, pdp/internal/decide, pdp/internal/admin, pdp/internal/metrics, pdp/internal/snapshot, pdp/internal/auth, pdp/internal/document, pdp/internal/store, pdp/internal/hooks, pdp/internal/policy, pdp/internal/pattern, pdp/internal/shell, pdp/internal/sqltext, pdp/internal/fault, pdp/internal/mask]
        api:
          list-mode: lax
          files: ["**/internal/api/**", "!$test"]
          deny: *upwards
          allow: [pdp/internal/decide, pdp/internal/admin, pdp/internal/metrics, pdp/internal/snapshot, pdp/internal/auth, pdp/internal/document, pdp/internal/store, pdp/internal/hooks, pdp/internal/policy, pdp/internal/pattern, pdp/internal/shell, pdp/internal/sqltext, pdp/internal/fault, pdp/internal/mask]
        decide-admin:
          list-mode: lax
          files: ["**/internal/decide/**", "**/internal/admin/**", "!$test"]
          deny: *upwards
          allow: [pdp/internal/metrics, pdp/internal/snapshot, pdp/internal/auth, pdp/internal/document, pdp/internal/store, pdp/internal/hooks, pdp/internal/policy, pdp/internal/pattern, pdp/internal/shell, pdp/internal/sqltext, pdp/internal/fault, pdp/internal/mask]
        metrics:
          list-mode: lax
          files: ["**/internal/metrics/**", "!$test"]
          deny: *upwards
          allow: [pdp/internal/snapshot, pdp/internal/auth, pdp/internal/document, pdp/internal/store, pdp/internal/hooks, pdp/internal/policy, pdp/internal/pattern, pdp/internal/shell, pdp/internal/sqltext, pdp/internal/fault, pdp/internal/mask]
        snapshot:
          list-mode: lax
          files: ["**/internal/snapshot/**", "!$test"]
          deny: *upwards
          allow: [pdp/internal/auth, pdp/internal/document, pdp/internal/store, pdp/internal/hooks, pdp/internal/policy, pdp/internal/pattern, pdp/internal/shell, pdp/internal/sqltext, pdp/internal/fault, pdp/internal/mask]
        auth-document-store:
          list-mode: lax
          files: ["**/internal/auth/**", "**/internal/document/**", "**/internal/store/**", "!$test"]
          deny: *upwards
          allow: &hooksAndBelow [pdp/internal/hooks, pdp/internal/policy, pdp/internal/pattern, pdp/internal/shell, pdp/internal/sqltext, pdp/internal/fault, pdp/internal/mask]
        hooks:
          list-mode: lax
          files: ["**/internal/hooks/**", "!$test"]
          deny: *upwards
          allow: *hooksAndBelow
        policy:
          list-mode: lax
          files: ["**/internal/policy/**", "!$test"]
          deny: *upwards
          allow: [pdp/internal/pattern, pdp/internal/shell, pdp/internal/sqltext, pdp/internal/fault, pdp/internal/mask]
        pattern:
          list-mode: lax
          files: ["**/internal/pattern/**", "!$test"]
          deny: *upwards
          allow: [pdp/internal/shell, pdp/internal/sqltext, pdp/internal/fault, pdp/internal/mask]
        shell-sqltext:
          list-mode: lax
          files: ["**/internal/shell/**", "**/internal/sqltext/**", "!$test"]
          deny: *upwards
          allow: [pdp/internal/fault, pdp/internal/mask]
        fault-mask:
          list-mode: lax
          files: ["**/internal/fault/**", "**/internal/mask/**", "!$test"]
          deny: *upwards
  exclusions:
    presets: [std-error-handling, common-false-positives]
    rules:
      # Tests and their helpers start programs and make files on purpose.
      - path: _test\.go|internal/pgtest/|internal/pdptest/
        linters: [gosec]

formatters:
  enable: [gofmt, goimports]
  settings:
    goimports:
      local-prefixes: [pdp]

issues:
  max-issues-per-linter: 0
  max-same-issues: 0
