version: "2"
run:
  tests: true
linters:
  default: standard
  enable: [bodyclose, errorlint, gocritic, misspell, modernize, nilerr, nolintlint, revive, unconvert, unparam, usetesting]
  settings:
    misspell:
      locale: UK
      mode: restricted
      ignore-rules: [color, center, gray]
    revive:
      rules:
        - name: exported
        - name: package-comments
        - name: var-naming
        - name: error-return
        - name: error-strings
        - name: context-as-argument
        - name: indent-error-flow
        - name: receiver-naming
        - name: unreachable-code
    staticcheck:
      dot-import-whitelist: [github.com/gomlx/gomlx/pkg/core/graph]
  exclusions:
    presets: [std-error-handling]
formatters:
  enable: [gofmt]
issues:
  max-issues-per-linter: 0
  max-same-issues: 0
