// Package released checks that all which a release offered is still offered: its commands and
// flags, its HTTP API, and the Go names that other modules can import.
//
// Each release has a folder in testdata, with a fact on each line. Additions pass, and a fact that
// is gone fails. To pin a new release, run this in its checkout:
//
//	go test ./test/released -pin COMMIT
package released
