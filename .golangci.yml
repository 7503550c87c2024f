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
          allow: [pdp/internal/server, pdp/internal/install, pdp/internal/console, pdp/internal/runtimes, pdp/internal/api, pdp/internal/decide, pdp/internal/admin, pdp/internal/approval, pdp/internal/metrics, pdp/internal/bundle, pdp/internal/replay, pdp/internal/audit, pdp/internal/snapshot, pdp/internal/convert, pdp/internal/lint, pdp/internal/auth, pdp/internal/document, pdp/internal/store, pdp/internal/journal, pdp/internal/hooks, pdp/internal/client, pdp/internal/policy, pdp/internal/pattern, pdp/internal/shell, pdp/internal/sqltext, pdp/internal/cohort, pdp/internal/jsonout, pdp/internal/fault, pdp/internal/history, pdp/internal/mask, pdp/internal/visible, pdp/internal/lazy, pdp/internal/quota, pdp/internal/owner, pdp/internal/wire, pdp/internal/presets]
        server-install:
          list-mode: lax
          files: ["**/internal/server/**", "**/internal/install/**", "!$test"]
          deny: *upwards
          allow: [pdp/internal/console, pdp/internal/runtimes, pdp/internal/api, pdp/internal/decide, pdp/internal/admin, pdp/internal/approval, pdp/internal/metrics, pdp/internal/bundle, pdp/internal/replay, pdp/internal/audit, pdp/internal/snapshot, pdp/internal/convert, pdp/internal/lint, pdp/internal/auth, pdp/internal/document, pdp/internal/store, pdp/internal/journal, pdp/internal/hooks, pdp/internal/client, pdp/internal/policy, pdp/internal/pattern, pdp/internal/shell, pdp/internal/sqltext, pdp/internal/cohort, pdp/internal/jsonout, pdp/internal/fault, pdp/internal/history, pdp/internal/mask, pdp/internal/visible, pdp/internal/lazy, pdp/internal/quota, pdp/internal/owner, pdp/internal/wire, pdp/internal/presets]
        console-runtimes:
          list-mode: lax
          files: ["**/internal/console/**", "**/internal/runtimes/**", "!$test"]
          deny: *upwards
          allow: [pdp/internal/api, pdp/internal/decide, pdp/internal/admin, pdp/internal/approval, pdp/internal/metrics, pdp/internal/bundle, pdp/internal/replay, pdp/internal/audit, pdp/internal/snapshot, pdp/internal/convert, pdp/internal/lint, pdp/internal/auth, pdp/internal/document, pdp/internal/store, pdp/internal/journal, pdp/internal/hooks, pdp/internal/client, pdp/internal/policy, pdp/internal/pattern, pdp/internal/shell, pdp/internal/sqltext, pdp/internal/cohort, pdp/internal/jsonout, pdp/internal/fault, pdp/internal/history, pdp/internal/mask, pdp/internal/visible, pdp/internal/lazy, pdp/internal/quota, pdp/internal/owner, pdp/internal/wire, pdp/internal/presets]
        api:
          list-mode: lax
          files: ["**/internal/api/**", "!$test"]
          deny: *upwards
          allow: [pdp/internal/decide, pdp/internal/admin, pdp/internal/approval, pdp/internal/metrics, pdp/internal/bundle, pdp/internal/replay, pdp/internal/audit, pdp/internal/snapshot, pdp/internal/convert, pdp/internal/lint, pdp/internal/auth, pdp/internal/document, pdp/internal/store, pdp/internal/journal, pdp/internal/hooks, pdp/internal/client, pdp/internal/policy, pdp/internal/pattern, pdp/internal/shell, pdp/internal/sqltext, pdp/internal/cohort, pdp/internal/jsonout, pdp/internal/fault, pdp/internal/history, pdp/internal/mask, pdp/internal/visible, pdp/internal/lazy, pdp/internal/quota, pdp/internal/owner, pdp/internal/wire, pdp/internal/presets]
        decide-admin:
          list-mode: lax
          files: ["**/internal/decide/**", "**/internal/admin/**", "!$test"]
          deny: *upwards
          allow: [pdp/internal/approval, pdp/internal/metrics, pdp/internal/bundle, pdp/internal/replay, pdp/internal/audit, pdp/internal/snapshot, pdp/internal/convert, pdp/internal/lint, pdp/internal/auth, pdp/internal/document, pdp/internal/store, pdp/internal/journal, pdp/internal/hooks, pdp/internal/client, pdp/internal/policy, pdp/internal/pattern, pdp/internal/shell, pdp/internal/sqltext, pdp/internal/cohort, pdp/internal/jsonout, pdp/internal/fault, pdp/internal/history, pdp/internal/mask, pdp/internal/visible, pdp/internal/lazy, pdp/internal/quota, pdp/internal/owner, pdp/internal/wire, pdp/internal/presets]
        approval-metrics-bundle-replay:
          list-mode: lax
          files: ["**/internal/approval/**", "**/internal/metrics/**", "**/internal/bundle/**", "**/internal/replay/**", "!$test"]
          deny: *upwards
          allow: [pdp/internal/audit, pdp/internal/snapshot, pdp/internal/convert, pdp/internal/lint, pdp/internal/auth, pdp/internal/document, pdp/internal/store, pdp/internal/journal, pdp/internal/hooks, pdp/internal/client, pdp/internal/policy, pdp/internal/pattern, pdp/internal/shell, pdp/internal/sqltext, pdp/internal/cohort, pdp/internal/jsonout, pdp/internal/fault, pdp/internal/history, pdp/internal/mask, pdp/internal/visible, pdp/internal/lazy, pdp/internal/quota, pdp/internal/owner, pdp/internal/wire, pdp/internal/presets]
        audit-snapshot-convert-lint:
          list-mode: lax
          files: ["**/internal/audit/**", "**/internal/snapshot/**", "**/internal/convert/**", "**/internal/lint/**", "!$test"]
          deny: *upwards
          allow: [pdp/internal/auth, pdp/internal/document, pdp/internal/store, pdp/internal/journal, pdp/internal/hooks, pdp/internal/client, pdp/internal/policy, pdp/internal/pattern, pdp/internal/shell, pdp/internal/sqltext, pdp/internal/cohort, pdp/internal/jsonout, pdp/internal/fault, pdp/internal/history, pdp/internal/mask, pdp/internal/visible, pdp/internal/lazy, pdp/internal/quota, pdp/internal/owner, pdp/internal/wire, pdp/internal/presets]
        auth-document-store-journal:
          list-mode: lax
          files: ["**/internal/auth/**", "**/internal/document/**", "**/internal/store/**", "**/internal/journal/**", "!$test"]
          deny: *upwards
          allow: [pdp/internal/hooks, pdp/internal/client, pdp/internal/policy, pdp/internal/pattern, pdp/internal/shell, pdp/internal/sqltext, pdp/internal/cohort, pdp/internal/jsonout, pdp/internal/fault, pdp/internal/history, pdp/internal/mask, pdp/internal/visible, pdp/internal/lazy, pdp/internal/quota, pdp/internal/owner, pdp/internal/wire, pdp/internal/presets]
        hooks-client:
          list-mode: lax
          files: ["**/internal/hooks/**", "**/internal/client/**", "!$test"]
          deny: *upwards
          allow: [pdp/internal/hooks/, pdp/internal/policy, pdp/internal/pattern, pdp/internal/shell, pdp/internal/sqltext, pdp/internal/cohort, pdp/internal/jsonout, pdp/internal/fault, pdp/internal/history, pdp/internal/mask, pdp/internal/visible, pdp/internal/lazy, pdp/internal/quota, pdp/internal/owner, pdp/internal/wire, pdp/internal/presets]
        policy:
          list-mode: lax
          files: ["**/internal/policy/**", "!$test"]
          deny: *upwards
          allow: [pdp/internal/pattern, pdp/internal/shell, pdp/internal/sqltext, pdp/internal/cohort, pdp/internal/jsonout, pdp/internal/fault, pdp/internal/history, pdp/internal/mask, pdp/internal/visible, pdp/internal/lazy, pdp/internal/quota, pdp/internal/owner, pdp/internal/wire, pdp/internal/presets]
        pattern-mask:
          list-mode: lax
          files: ["**/internal/pattern/**", "**/internal/mask/**", "!$test"]
          deny: *upwards
          allow: [pdp/internal/shell, pdp/internal/sqltext, pdp/internal/cohort, pdp/internal/jsonout, pdp/internal/fault, pdp/internal/history, pdp/internal/visible, pdp/internal/lazy, pdp/internal/quota, pdp/internal/owner, pdp/internal/wire, pdp/internal/presets]
        shell-sqltext:
          list-mode: lax
          files: ["**/internal/shell/**", "**/internal/sqltext/**", "!$test"]
          deny: *upwards
          allow: [pdp/internal/cohort, pdp/internal/jsonout, pdp/internal/fault, pdp/internal/history, pdp/internal/visible, pdp/internal/lazy, pdp/internal/quota, pdp/internal/owner, pdp/internal/wire, pdp/internal/presets]
        cohort-jsonout-fault-history-visible-lazy-owner-wire-presets:
          list-mode: lax
          files: ["**/internal/cohort/**", "**/internal/jsonout/**", "**/internal/fault/**", "**/internal/history/**", "**/internal/visible/**", "**/internal/lazy/**", "**/internal/owner/**", "**/internal/wire/**", "**/internal/presets/**", "!$test"]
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
