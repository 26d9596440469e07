package buy_test

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/rehearsal/rehearsal/shared/internal/app/cli/clitest"
	"github.com/rehearsal/rehearsal/shared/internal/buy/buytest"
)

// rehearseOneItem rehearses a desk that A sells for $100 and B for $150, with some more keys of the request.
func rehearseOneItem(l *clitest.User, more string) (run, printed string) {
	dir := l.TempDir()
	l.SaveIn(dir, "offers.csv", "supplier,item,price,currency,shipping,delivery\nA,desk,100,USD,0,24h\nB,desk,150,USD,0,24h\n")
	request := l.SaveIn(dir, "request.yaml", "items: [desk]\nbudget: 200 USD\ntimezone: UTC\nplans: [A, B]\nstress: 0\ncatalogs: [offers.csv]\n"+more)
	printed = l.Expect(0, "", "run", request)
	return regexp.MustCompile(`Run (\w+): `).FindStringSubmatch(printed)[1], printed
}

func matches(t *testing.T, text, pattern string) {
	t.Helper()
	if !regexp.MustCompile(pattern).MatchString(text) {
		t.Errorf("want %q in:\n%s", pattern, text)
	}
}

// This test runs on synctest's fake clock, which starts on 1 January 2000. So it is not parallel.
func TestEveryCommandTellsTheSameStanding(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		l := clitest.New(t)
		run, _ := rehearseOneItem(l, "deadline: 2000-01-14\n")
		matches(t, l.Expect(0, "", "accept", run, "B"), `rehearsal apply --data \S+ `+run)
		matches(t, l.Expect(0, "", "runs"), `accepted +B +desk +\$150.00 +rehearsal apply`)
		matches(t, l.Expect(0, "", "show", run), `(?s)Accepted\. .* accepted plan B \(\$150.00\).*Its brief expires at.*B +\$150.00 [^\n]* accepted\n.*B: 1 × desk`)
		page := filepath.Join(t.TempDir(), "brief.html")
		l.Expect(0, "", "brief", run, "--out", page)
		matches(t, string(buytest.Must(os.ReadFile(page))), `Order by</dt><dd>Sat, Jan 1, 2000, 12:15 AM, when this brief expires`)

		time.Sleep(time.Hour)
		for _, command := range []string{"show", "brief", "approvals"} {
			if said := l.Expect(0, "Brief expired.", command, run); strings.Contains(said, "rehearsal apply") || strings.Contains(said, "rehearsal orders") || !strings.Contains(said, "rehearsal again") {
				t.Errorf("%s on an expired brief says:\n%s", command, said)
			}
		}

		matches(t, l.Expect(0, "", "settle", run, "B", "--not-paid"), `(?s)Nothing bought\..*rehearsal again --rest --data \S+ `+run)
		matches(t, l.Expect(0, "", "runs", "--status", "applied"), `bought_nothing +B +desk +\$150.00 +\$0.00`)
		l.Expect(0, "Bought. It is bought, for $140.00, from B.", "settle", run, "B", "--paid", "--amount", "140")
		l.Expect(0, "Bought. It is bought, for $140.00, from B.", "receipts", run)
		l.Expect(0, "No runs match.", "runs", "--state", "bought_nothing")
		l.Expect(2, "give it as --state", "runs", "--status", "bought")
	})
}

func TestAPlanWhoseOrderTimeHasPassedHasAWarningBesideIt(t *testing.T) {
	t.Parallel()
	l := clitest.New(t)
	run, printed := rehearseOneItem(l, "order_at: 2020-01-06 09:00\ndeadline: 2020-01-10\n")
	const warning = "The time to order plan A ended"
	matches(t, printed, `Buy from A[^\n]*\nwarning: `+warning)
	l.Expect(0, warning, "runs")
	l.Expect(0, warning, "show", run, "--json")
	l.Expect(0, warning, "accept", run, "A")
}

func TestTheCommandForMoreRunsKeepsTheFilter(t *testing.T) {
	t.Parallel()
	l := clitest.New(t).SignIn()
	rehearseOneItem(l, "deadline: 2099-01-01\n")
	rehearseOneItem(l, "deadline: 2099-01-01\n")
	l.Expect(0, "For more: rehearsal runs --state 'open,awaiting' --search desk --limit 1 --after", "runs", "--state", "open,awaiting", "--search", "desk", "--limit", "1")
	l.Expect(0, "No runs match.", "runs", "--state", "bought")
}
