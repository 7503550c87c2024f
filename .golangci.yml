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
    - lll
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
    lll:
      line-length: 120
      tab-width: 4
    nolintlint:
      require-explanation: true
      require-specific: true
    # The layers of docs/architecture.md. Each rule bars the project's packages, then lets through those below.
    depguard:
      rules:
        cli:
          list-mode: lax
          files: ["**/internal/cli/**", "!$test"]
          deny: &upwards [{pkg: pdp/internal, desc: imports point down the layers in docs/architecture.md}]
          allow: [pdp/internal/cli, pdp/internal/server, pdp/internal/agent, pdp/internal/api, pdp/internal/service,
            pdp/internal/audit, pdp/internal/hooks, pdp/internal/store, pdp/internal/config, pdp/internal/auth,
            pdp/internal/policy, pdp/internal/wire, pdp/internal/text]
        server:
          list-mode: lax
          files: ["**/internal/server/**", "!$test"]
          deny: *upwards
          allow: [pdp/internal/server, pdp/internal/api, pdp/internal/service, pdp/internal/audit, pdp/internal/hooks,
            pdp/internal/store, pdp/internal/config, pdp/internal/auth, pdp/internal/policy, pdp/internal/wire,
            pdp/internal/text]
        api:
          list-mode: lax
          files: ["**/internal/api/**", "!$test"]
          deny: *upwards
          allow: [pdp/internal/api, pdp/internal/service, pdp/internal/audit, pdp/internal/hooks, pdp/internal/store,
            pdp/internal/config, pdp/internal/auth, pdp/internal/policy, pdp/internal/wire, pdp/internal/text]
        agent:
          list-mode: lax
          files: ["**/internal/agent/**", "!$test"]
          deny: *upwards
          allow: [pdp/internal/agent, pdp/internal/policy/shell, pdp/internal/wire, pdp/internal/text]
        service:
          list-mode: lax
          files: ["**/internal/service/**", "!$test"]
          deny: *upwards
          allow: [pdp/internal/service, pdp/internal/audit, pdp/internal/hooks, pdp/internal/store, pdp/internal/config,
            pdp/internal/auth, pdp/internal/policy, pdp/internal/wire, pdp/internal/text]
        audit:
          list-mode: lax
          files: ["**/internal/audit/**", "!$test"]
          deny: *upwards
          allow: [pdp/internal/audit, pdp/internal/hooks, pdp/internal/store, pdp/internal/config, pdp/internal/policy,
            pdp/internal/text]
        hooks:
          list-mode: lax
          files: ["**/internal/hooks/**", "!$test"]
          deny: *upwards
          allow: [pdp/internal/hooks, pdp/internal/config, pdp/internal/auth, pdp/internal/policy, pdp/internal/wire,
            pdp/internal/text]
        store:
          list-mode: lax
          files: ["**/internal/store/**", "!$test"]
          deny: *upwards
          allow: [pdp/internal/store, pdp/internal/config, pdp/internal/auth/quota]
        config:
          list-mode: lax
          files: ["**/internal/config/**", "!$test"]
          deny: *upwards
          allow: [pdp/internal/config, pdp/internal/auth$, pdp/internal/policy, pdp/internal/wire, pdp/internal/text]
        auth:
          list-mode: lax
          files: ["**/internal/auth/**", "!$test"]
          deny: *upwards
          allow: [pdp/internal/auth, pdp/internal/policy, pdp/internal/text]
        policy:
          list-mode: lax
          files: ["**/internal/policy/**", "!$test"]
          deny: *upwards
          allow: [pdp/internal/policy, pdp/internal/text]
        wire:
          list-mode: lax
          files: ["**/internal/wire/**", "!$test"]
          deny: *upwards
          allow: [pdp/internal/wire, pdp/internal/text]
        text:
          list-mode: lax
          files: ["**/internal/text/**", "!$test"]
          deny: *upwards
          allow: [pdp/internal/text]
  exclusions:
    presets: [std-error-handling, common-false-positives]
    rules:
      # Tests and their helpers start programs and make files on purpose.
      - path: _test\.go|internal/testing/
        linters: [gosec]
      # A case in a test's table reads best on one line.
      - path: _test\.go
        linters: [lll]

formatters:
  enable: [gofmt, goimports]
  settings:
    goimports:
      local-prefixes: [pdp]

issues:
  max-issues-per-linter: 0
  max-same-issues: 0
