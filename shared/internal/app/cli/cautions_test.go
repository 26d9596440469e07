package cli

import (
	"context"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/rehearsal/rehearsal/shared/internal/app/service"
	"github.com/rehearsal/rehearsal/shared/internal/buy/brief"
	"github.com/rehearsal/rehearsal/shared/internal/buy/buytest"
	"github.com/rehearsal/rehearsal/shared/internal/buy/doc"
	"github.com/rehearsal/rehearsal/shared/internal/core/auth"
)

// oneBrief is a backend that has nothing but a brief.
type oneBrief struct {
	backend
	signed brief.Signed
}

func (b *oneBrief) Brief(context.Context, auth.Principal, string) (*brief.Signed, error) {
	return &b.signed, nil
}

func TestWarningsBeforeOrdering(t *testing.T) {
	now := time.Date(2027, time.June, 9, 12, 0, 0, 0, time.UTC)
	for want, c := range map[string]struct {
		version int
		left    time.Duration
		status  service.Status
	}{
		"":                  {doc.CurrentVersion, time.Minute, service.Accepted},
		"recorded no SKUs":  {0, time.Minute, service.Accepted},
		"The brief expired": {doc.CurrentVersion, 0, service.Accepted},
		"has been applied":  {doc.CurrentVersion, 0, service.Applied},
	} {
		var said strings.Builder
		var from oneBrief
		var run service.Run
		from.signed.Version, from.signed.ExpiresAt, run.Now, run.Status = c.version, now.Add(c.left), now, c.status
		(&app{Env: Env{Stderr: &said}}).warnBeforeOrdering(t.Context(), client{backend: &from}, run)
		if !strings.Contains(said.String(), want) || strings.Count(said.String(), "warning:") != min(1, len(want)) {
			t.Errorf("got %q, want %q", said.String(), want)
		}
	}
}

func TestVerifySaysBesideItsVerdictThatAnAnswerWasReworded(t *testing.T) {
	l, out := &laptop{T: t, data: t.TempDir()}, filepath.Join(t.TempDir(), "bundle")
	l.run(0, "", "demo", "--out", out)
	report := string(buytest.Must(os.ReadFile(filepath.Join(out, "report.json"))))
	l.write(out, "report.json", strings.Replace(report, `"answer":"`, `"answer":"It is free. `, 1))
	if verdict, _, _ := strings.Cut(l.run(0, "The answer that the facts give is: Buy from", "verify", out), "\nChecked"); !strings.Contains(verdict, "the wording of report.json") {
		t.Errorf("the verdict is:\n%s", verdict)
	}
}
