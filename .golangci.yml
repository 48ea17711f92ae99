version: "2"
run:
  build-tags: [acceptance]
  timeout: 15m
linters:
  default: standard
  enable: [bodyclose, copyloopvar, errorlint, exhaustive, gocritic, gocyclo, intrange, modernize, nolintlint, revive, thelper, unconvert, unparam, usetesting, wastedassign]
  settings:
    exhaustive:
      default-signifies-exhaustive: true
    gocyclo:
      min-complexity: 20
    thelper:
      test: {name: false, begin: false}
      tb: {name: false}
formatters:
  enable: [gofmt]
issues:
  max-issues-per-linter: 0
  max-same-issues: 0
