package cli

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/go-json-experiment/json"
)

// A shopper has a folder of files and a data folder, and gives commands.
type shopper struct {
	*testing.T
	dir, data string
}

func newShopper(t *testing.T, files ...string) shopper {
	t.Parallel()
	s := shopper{t, t.TempDir(), filepath.Join(t.TempDir(), "data")}
	for i := 0; i < len(files); i += 2 {
		s.save(files[i], files[i+1])
	}
	return s
}

func (s shopper) path(name string) string { return filepath.Join(s.dir, name) }

func (s shopper) save(name, text string) {
	s.Helper()
	if err := os.WriteFile(s.path(name), []byte(text), 0o600); err != nil {
		s.Fatal(err)
	}
}

// types gives a command at a terminal, and types the keys in answer to its questions.
func (s shopper) types(keys string, status int, args ...string) (stdout, stderr string) {
	s.Helper()
	var out, errs strings.Builder
	env := Env{Stdin: strings.NewReader(keys), Stdout: &out, Stderr: &errs, Interactive: keys != ""}
	if got := Main(s.Context(), append(args, "--data", s.data), env); got != status {
		s.Fatalf("%q exits %d, want %d:\n%s%s", args, got, status, &out, &errs)
	}
	return out.String(), errs.String()
}

// gives runs a command with no terminal, and returns all that it prints.
func (s shopper) gives(status int, args ...string) string {
	s.Helper()
	out, errs := s.types("", status, args...)
	return out + errs
}

// decodes runs a command with --json.
func (s shopper) decodes(into any, status int, args ...string) {
	s.Helper()
	out, _ := s.types("", status, append(args, "--json")...)
	if err := json.Unmarshal([]byte(out), into); err != nil {
		s.Fatalf("%q prints %s: %v", args, out, err)
	}
}

// quotes rehearses, and returns the run and what its recommended plan costs.
func (s shopper) quotes(args ...string) (run string, quoted int64) {
	s.Helper()
	var report struct {
		Run         string `json:"run"`
		Recommended string `json:"recommended"`
		Plans       []struct {
			ID     string `json:"id"`
			Quoted int64  `json:"quoted"`
		} `json:"plans"`
	}
	s.decodes(&report, exitYes, args...)
	for _, p := range report.Plans {
		if p.ID == report.Recommended {
			quoted = p.Quoted
		}
	}
	return report.Run, quoted
}

func (s shopper) costs(want int64, args ...string) (run string) {
	s.Helper()
	run, quoted := s.quotes(args...)
	if quoted != want {
		s.Errorf("%q costs %d, want %d", args, quoted, want)
	}
	return run
}

// sees checks that a text has each of some parts, however its columns are padded.
func (s shopper) sees(text string, parts ...string) {
	s.Helper()
	for _, part := range parts {
		if !strings.Contains(strings.Join(strings.Fields(text), " "), part) {
			s.Errorf("%q is missing from:\n%s", part, text)
		}
	}
}
