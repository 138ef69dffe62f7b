version: "2"

run:
  build-tags: [sdk, long]
  allow-parallel-runners: true

linters:
  default: standard
  enable: [copyloopvar, errorlint, gocritic, intrange, misspell, nilnil, nolintlint, revive, unconvert, unparam, usetesting, wastedassign]
  settings:
    errcheck:
      exclude-functions: [fmt.Fprint, fmt.Fprintf, fmt.Fprintln]
    nolintlint:
      require-explanation: true
      require-specific: true
  exclusions:
    # Generated code is linted too, but it keeps the vendors' spelling and converts every argument alike.
    generated: disable
    rules:
      - path: ^generated/
        linters: [gocritic, misspell, revive, unconvert, unparam]
      - path: ^generated/
        linters: [staticcheck]
        text: "^(ST1003|SA1019)"

issues:
  max-issues-per-linter: 0
  max-same-issues: 0

formatters:
  enable: [gofmt]
