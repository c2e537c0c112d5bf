version: "2"
linters:
  default: standard
  enable:
    - depguard
    - exhaustive
    - gochecksumtype
    - lll
    - unconvert
  settings:
    # A switch on a kind or a node lists every case, unless it says with a default that the rest are alike.
    exhaustive:
      default-signifies-exhaustive: true
    gochecksumtype:
      default-signifies-exhaustive: true
    lll:
      line-length: 120
      tab-width: 1
    depguard:
      # Each folder of engine/ imports only those before it. Tests may drive their layer from above.
      rules:
        data:
          list-mode: lax
          files: ["**/engine/data/**", "!$test"]
          allow:
            - joinlab/engine/data
          deny: &later [{ pkg: joinlab/, desc: "it lies in a later layer. See docs/architecture.md" }]
        sql:
          list-mode: lax
          files: ["**/engine/sql/**", "!$test"]
          allow:
            - joinlab/engine/data
            - joinlab/engine/sql
          deny: *later
        io:
          list-mode: lax
          files: ["**/engine/io/**", "!$test"]
          allow:
            - joinlab/engine/data
            - joinlab/engine/sql
            - joinlab/engine/io
          deny: *later
        exec:
          list-mode: lax
          files: ["**/engine/exec/**", "!$test"]
          allow:
            - joinlab/engine/data
            - joinlab/engine/sql
            - joinlab/engine/io
            - joinlab/engine/exec
          deny: *later
        session:
          list-mode: lax
          files: ["**/engine/session/**", "!$test"]
          allow:
            - joinlab/engine/data
            - joinlab/engine/sql
            - joinlab/engine/io
            - joinlab/engine/exec
            - joinlab/engine/session
          deny: *later
        codegen:
          list-mode: lax
          files: ["**/engine/codegen/**", "!$test"]
          allow:
            - joinlab/engine/data
            - joinlab/engine/sql
            - joinlab/engine/io
            - joinlab/engine/exec
            - joinlab/engine/session
            - joinlab/engine/codegen
          deny: *later
        diagnose:
          list-mode: lax
          files: ["**/engine/diagnose/**", "!$test"]
          allow:
            - joinlab/engine/data
            - joinlab/engine/sql
            - joinlab/engine/io
            - joinlab/engine/exec
            - joinlab/engine/session
            - joinlab/engine/codegen
            - joinlab/engine/diagnose
          deny: *later
        frontend:
          list-mode: lax
          files: ["**/engine/frontend/**", "!$test"]
          allow:
            - joinlab/engine/data
            - joinlab/engine/sql
            - joinlab/engine/io
            - joinlab/engine/exec
            - joinlab/engine/session
            - joinlab/engine/codegen
            - joinlab/engine/diagnose
            - joinlab/engine/frontend
          deny: *later
  exclusions:
    presets:
      - std-error-handling
    paths:
      - node_modules
issues:
  max-issues-per-linter: 0
  max-same-issues: 0
run:
  allow-parallel-runners: true
