package cli_test

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/rehearsal/rehearsal/shared/internal/app/cli/clitest"
)

func remove(l *clitest.User, name string) {
	l.Helper()
	if err := os.Remove(filepath.Join(l.Data, name)); err != nil {
		l.Fatal(err)
	}
}

func TestLostRecordsAreNoNewStart(t *testing.T) {
	t.Parallel()
	unused := clitest.New(t)
	unused.Expect(0, "No runs", "runs")
	noRecords, _ := os.ReadFile(filepath.Join(unused.Data, "records.db"))
	for name, lose := range map[string]func(*clitest.User){
		"missing":   func(l *clitest.User) { remove(l, "records.db") },
		"no bytes":  func(l *clitest.User) { l.SaveIn(l.Data, "records.db", "") },
		"a new one": func(l *clitest.User) { l.SaveIn(l.Data, "records.db", string(noRecords)) },
	} {
		t.Run(name, func(t *testing.T) {
			l := clitest.New(t)
			run := demo(l)
			backup, _ := os.ReadFile(filepath.Join(l.Data, "records.db"))
			lose(l)
			// A refusal leaves nothing behind that would let the next command through.
			l.Expect(3, `"data_lost"`, "runs", "--json")
			l.Expect(3, "rehearsal recover --new-records --data", "demo")
			l.SaveIn(l.Data, "records.db", string(backup))
			l.Expect(0, "not lost", "recover", "--new-records")
			l.Expect(0, run, "runs")

			lose(l)
			l.Expect(0, "no longer knows what was bought", "recover", "--new-records")
			l.Expect(0, "No runs", "runs")
			l.Expect(0, demo(l), "runs")
			if reports, _ := filepath.Glob(filepath.Join(l.Data, "evidence/report/*/runs/*/report.json")); len(reports) != 2 {
				t.Errorf("the reports on disk are %q", reports)
			}
		})
	}
}

func TestALogThatLostItsDatabaseIsKept(t *testing.T) {
	t.Parallel()
	l := clitest.New(t)
	demo(l)
	l.SaveIn(l.Data, "records.db", "")
	l.SaveIn(l.Data, "records.db-wal", "the latest records")
	l.Expect(3, "is empty", "runs")
	l.Expect(0, "new, empty records", "recover", "--new-records")
	kept, _ := filepath.Glob(filepath.Join(l.Data, "records.db-wal.lost-*"))
	if len(kept) != 1 {
		t.Fatalf("the logs that were set aside are %q", kept)
	}
	if data, _ := os.ReadFile(kept[0]); string(data) != "the latest records" {
		t.Errorf("the log holds %q", data)
	}
}

func TestAFirstStartThatWasCutOffGoesOn(t *testing.T) {
	t.Parallel()
	l := clitest.New(t)
	l.Expect(0, "No runs", "runs")
	l.SaveIn(l.Data, "evidence/.drafts/.draft-1", "half")
	remove(l, "records.db")
	l.Expect(0, "No runs", "runs")
	l.SaveIn(l.Data, "records.db", "")
	l.Expect(0, "No runs", "runs")

	// The first request was frozen, and its run never recorded.
	frozen := filepath.Join(l.Data, "evidence/freeze/local/runs/0000000000000000")
	if err := os.MkdirAll(frozen, 0o700); err != nil {
		t.Fatal(err)
	}
	l.SaveIn(frozen, "manifest.json", "{}")
	l.Expect(0, demo(l), "runs")
}

func TestALostKeyIsNoNewStart(t *testing.T) {
	t.Parallel()
	l := clitest.New(t)
	first, second, third := demo(l), demo(l), demo(l)
	l.Expect(0, "declined", "decline", demo(l))
	l.Expect(0, "PUBLIC KEY", "key")
	remove(l, "signing-key.pem") // It has signed nothing.
	l.Expect(0, "accepted plan", "accept", first, "B")
	backup, _ := os.ReadFile(filepath.Join(l.Data, "signing-key.pem"))

	remove(l, "signing-key.pem")
	l.Expect(0, "warning: The signing key", "runs")
	l.Expect(0, "signer", "brief", first)
	l.Expect(3, `"data_lost"`, "key", "--json")
	l.Expect(3, "rehearsal recover --new-key", "accept", second, "B")
	l.SaveIn(l.Data, "signing-key.pem", string(backup))
	l.Expect(0, "none was made", "recover", "--new-key")
	l.Expect(0, "accepted plan", "accept", second, "B")
	old := l.Expect(0, "PUBLIC KEY", "key")

	remove(l, "signing-key.pem")
	l.Expect(2, "No loss is named", "recover")
	l.Expect(0, "The new signing key is", "recover", "--new-key")
	l.Expect(0, "accepted plan", "accept", third, "B")
	if l.Expect(0, "PUBLIC KEY", "key") == old {
		t.Error("the new key is the old one")
	}
}
