version: "2"
linters:
  default: standard
  enable: [bodyclose, copyloopvar, errorlint, gocritic, intrange, misspell, nilerr, revive, unconvert, usestdlibvars, wastedassign]
  settings:
    errcheck:
      # A failed close of something that was only read loses nothing; nor does a failed message on standard error.
      exclude-functions: [(io.Closer).Close, (io/fs.File).Close, (net.Listener).Close, fmt.Fprint, fmt.Fprintf, fmt.Fprintln]
  exclusions:
    rules:
      - linters: [errcheck]
        source: '^\s*defer '
      # Each command of the remote client is documented on the service's method of the same name.
      - linters: [revive]
        path: app/remote/(commands|jobs)\.go
        text: 'exported method .* should have comment'
formatters:
  enable: [gofmt]
issues:
  max-issues-per-linter: 0
  max-same-issues: 0
