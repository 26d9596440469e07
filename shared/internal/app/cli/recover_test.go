package cli

import (
	"os"
	"path/filepath"
	"regexp"
	"testing"
)

// demo rehearses the camping trip, and returns its run.
func (l *laptop) demo() string {
	l.Helper()
	return regexp.MustCompile(`"run": ?"(\w+)"`).FindStringSubmatch(l.run(0, "", "demo", "--json"))[1]
}

func (l *laptop) remove(name string) {
	l.Helper()
	if err := os.Remove(filepath.Join(l.data, name)); err != nil {
		l.Fatal(err)
	}
}

func TestLostRecordsAreNoNewStart(t *testing.T) {
	unused := &laptop{T: t, data: t.TempDir()}
	unused.run(0, "No runs", "runs")
	noRecords, _ := os.ReadFile(filepath.Join(unused.data, "records.db"))
	for name, lose := range map[string]func(*laptop){
		"missing":   func(l *laptop) { l.remove("records.db") },
		"no bytes":  func(l *laptop) { l.write(l.data, "records.db", "") },
		"a new one": func(l *laptop) { l.write(l.data, "records.db", string(noRecords)) },
	} {
		t.Run(name, func(t *testing.T) {
			l := &laptop{T: t, data: t.TempDir()}
			run := l.demo()
			backup, _ := os.ReadFile(filepath.Join(l.data, "records.db"))
			lose(l)
			// A refusal leaves nothing behind that would let the next command through.
			l.run(3, `"data_lost"`, "runs", "--json")
			l.run(3, "rehearsal recover --new-records --data", "demo")
			l.write(l.data, "records.db", string(backup))
			l.run(0, "not lost", "recover", "--new-records")
			l.run(0, run, "runs")

			lose(l)
			l.run(0, "no longer knows what was bought", "recover", "--new-records")
			l.run(0, "No runs", "runs")
			l.run(0, l.demo(), "runs")
			if reports, _ := filepath.Glob(filepath.Join(l.data, "evidence/report/*/runs/*/report.json")); len(reports) != 2 {
				t.Errorf("the reports on disk are %q", reports)
			}
		})
	}
}

func TestALogThatLostItsDatabaseIsKept(t *testing.T) {
	l := &laptop{T: t, data: t.TempDir()}
	l.demo()
	l.write(l.data, "records.db", "")
	l.write(l.data, "records.db-wal", "the latest records")
	l.run(3, "is empty", "runs")
	l.run(0, "new, empty records", "recover", "--new-records")
	kept, _ := filepath.Glob(filepath.Join(l.data, "records.db-wal.lost-*"))
	if len(kept) != 1 {
		t.Fatalf("the logs that were set aside are %q", kept)
	}
	if data, _ := os.ReadFile(kept[0]); string(data) != "the latest records" {
		t.Errorf("the log holds %q", data)
	}
}

func TestAFirstStartThatWasCutOffGoesOn(t *testing.T) {
	l := &laptop{T: t, data: t.TempDir()}
	l.run(0, "No runs", "runs")
	l.write(l.data, "evidence/.drafts/.draft-1", "half")
	l.remove("records.db")
	l.run(0, "No runs", "runs")
	l.write(l.data, "records.db", "")
	l.run(0, "No runs", "runs")

	// The first request was frozen, and its run never recorded.
	frozen := filepath.Join(l.data, "evidence/freeze/local/runs/0000000000000000")
	if err := os.MkdirAll(frozen, 0o700); err != nil {
		t.Fatal(err)
	}
	l.write(frozen, "manifest.json", "{}")
	l.run(0, l.demo(), "runs")
}

func TestALostKeyIsNoNewStart(t *testing.T) {
	l := &laptop{T: t, data: t.TempDir()}
	first, second, third := l.demo(), l.demo(), l.demo()
	l.run(0, "declined", "decline", l.demo())
	l.run(0, "PUBLIC KEY", "key")
	l.remove("signing-key.pem") // It has signed nothing.
	l.run(0, "accepted plan", "accept", first, "B")
	backup, _ := os.ReadFile(filepath.Join(l.data, "signing-key.pem"))

	l.remove("signing-key.pem")
	l.run(0, "warning: The signing key", "runs")
	l.run(0, "signer", "brief", first)
	l.run(3, `"data_lost"`, "key", "--json")
	l.run(3, "rehearsal recover --new-key", "accept", second, "B")
	l.write(l.data, "signing-key.pem", string(backup))
	l.run(0, "none was made", "recover", "--new-key")
	l.run(0, "accepted plan", "accept", second, "B")
	old := l.run(0, "PUBLIC KEY", "key")

	l.remove("signing-key.pem")
	l.run(2, "No loss is named", "recover")
	l.run(0, "The new signing key is", "recover", "--new-key")
	l.run(0, "accepted plan", "accept", third, "B")
	if l.run(0, "PUBLIC KEY", "key") == old {
		t.Error("the new key is the old one")
	}
}
