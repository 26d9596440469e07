package cli_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/rehearsal/rehearsal/shared/internal/app/cli/clitest"
	"github.com/rehearsal/rehearsal/shared/internal/buy/buytest"
)

func TestVerifySaysBesideItsVerdictThatAnAnswerWasReworded(t *testing.T) {
	t.Parallel()
	l, out := clitest.New(t), filepath.Join(t.TempDir(), "bundle")
	l.Expect(0, "", "demo", "--out", out)
	report := string(buytest.Must(os.ReadFile(filepath.Join(out, "report.json"))))
	l.SaveIn(out, "report.json", strings.Replace(report, `"answer":"`, `"answer":"It is free. `, 1))
	if verdict, _, _ := strings.Cut(l.Expect(0, "The answer that the facts give is: Buy from", "verify", out), "\nChecked"); !strings.Contains(verdict, "the wording of report.json") {
		t.Errorf("the verdict is:\n%s", verdict)
	}
}

func TestVerifyingARevokedBrief(t *testing.T) {
	t.Parallel()
	clitest.HereAndOnAServer(t, func(l *clitest.User, remote bool) {
		dir := l.TempDir()
		elsewhere := clitest.New(l.T)
		id := demo(l)
		l.Expect(0, "", "accept", id, "B")
		endings := []string{".json", ".html", ".zip"}
		for _, ending := range endings {
			l.Expect(0, "Saved", "brief", id, "--out", filepath.Join(dir, "before"+ending))
		}
		verify := []string{"verify"}
		if remote {
			verify = append(verify, "--online")
		}
		l.Expect(0, "has not been revoked", append(verify, filepath.Join(dir, "before.json"))...)

		l.Expect(0, "revoked their own approval", "revoke", id)
		l.Expect(0, "will fail as REVOKED", "brief", id, "--out", filepath.Join(dir, "record.zip"))
		for _, ending := range endings {
			before, after := filepath.Join(dir, "before"+ending), filepath.Join(dir, "after"+ending)
			l.Expect(1, "is REVOKED", append(verify, before)...)
			elsewhere.Expect(0, "cannot be known offline", "verify", before)
			l.Expect(0, "marked", "brief", id, "--out", after)
			elsewhere.Expect(1, "is REVOKED", "verify", after)
		}
		elsewhere.Expect(2, "have not logged in", "verify", "--online", filepath.Join(dir, "before.json"))
		if _, err := os.Stat(elsewhere.Data); err == nil {
			l.Error("verifying made a data folder")
		}
	})
}
