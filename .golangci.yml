version: "2"
linters:
  default: standard
  enable:
    - depguard
    - unconvert
  settings:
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
run:
  allow-parallel-runners: true
