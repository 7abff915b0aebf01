version: "2"
linters:
  default: standard
  enable: [bodyclose, copyloopvar, errorlint, gocritic, gocognit, intrange, misspell, modernize, nilerr, revive, unconvert, unparam, usestdlibvars]
  settings:
    gocognit:
      min-complexity: 30
    misspell:
      mode: restricted
  exclusions:
    presets: [std-error-handling]
issues:
  max-issues-per-linter: 0
  max-same-issues: 0
