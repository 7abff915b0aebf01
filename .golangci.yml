version: "2"
linters:
  default: standard
  enable: [bodyclose, copyloopvar, errorlint, gocritic, gocognit, intrange, misspell, modernize, nilerr, revive, unconvert, unparam, usestdlibvars]
  settings:
    errcheck:
      # These record the mistake in its file, and return it only so that a hint can be added.
      exclude-functions:
        - (github.com/reentry/reentry/spec/source.Position).Failf
        - (github.com/reentry/reentry/spec/source.Position).Unknown
        - (*github.com/reentry/reentry/spec/source.Error).WithHint
    gocognit:
      min-complexity: 30
    misspell:
      mode: restricted
  exclusions:
    presets: [std-error-handling]
issues:
  max-issues-per-linter: 0
  max-same-issues: 0
