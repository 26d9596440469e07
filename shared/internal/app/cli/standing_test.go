package cli

import (
	"context"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/rehearsal/rehearsal/shared/internal/app/service"
	"github.com/rehearsal/rehearsal/shared/internal/buy/buytest"
	"github.com/rehearsal/rehearsal/shared/internal/core/auth"
)

// rehearseDesk rehearses a desk that A sells for $100 and B for $150, with some more keys of the request.
func rehearseDesk(l *laptop, more string) (run, printed string) {
	dir := l.TempDir()
	l.write(dir, "offers.csv", "supplier,item,price,currency,shipping,delivery\nA,desk,100,USD,0,24h\nB,desk,150,USD,0,24h\n")
	request := l.write(dir, "request.yaml", "items: [desk]\nbudget: 200 USD\ntimezone: UTC\nplans: [A, B]\nstress: 0\ncatalogs: [offers.csv]\n"+more)
	printed = l.run(0, "", "run", request)
	return regexp.MustCompile(`Run (\w+): `).FindStringSubmatch(printed)[1], printed
}

func matches(t *testing.T, text, pattern string) {
	t.Helper()
	if !regexp.MustCompile(pattern).MatchString(text) {
		t.Errorf("want %q in:\n%s", pattern, text)
	}
}

// The clock of a bubble starts on 1 January 2000.
func TestEveryCommandTellsTheSameStanding(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		l := &laptop{T: t, data: t.TempDir()}
		run, _ := rehearseDesk(l, "deadline: 2000-01-14\n")
		matches(t, l.run(0, "", "accept", run, "B"), `rehearsal apply --data \S+ `+run)
		matches(t, l.run(0, "", "runs"), `accepted +B +desk +\$150.00 +rehearsal apply`)
		matches(t, l.run(0, "", "show", run), `(?s)Accepted\. .* accepted plan B \(\$150.00\).*Its brief expires at.*B +\$150.00 [^\n]* accepted\n.*B: 1 × desk`)
		page := filepath.Join(t.TempDir(), "brief.html")
		l.run(0, "", "brief", run, "--out", page)
		matches(t, string(buytest.Must(os.ReadFile(page))), `Order by</dt><dd>Sat, Jan 1, 2000, 12:15 AM, when this brief expires`)

		time.Sleep(time.Hour)
		for _, command := range []string{"show", "brief", "approvals"} {
			if said := l.run(0, "Brief expired.", command, run); strings.Contains(said, "rehearsal apply") || strings.Contains(said, "rehearsal orders") || !strings.Contains(said, "rehearsal again") {
				t.Errorf("%s on an expired brief says:\n%s", command, said)
			}
		}

		matches(t, l.run(0, "", "settle", run, "B", "--not-paid"), `(?s)Nothing bought\..*rehearsal again --rest --data \S+ `+run)
		matches(t, l.run(0, "", "runs", "--status", "applied"), `bought_nothing +B +desk +\$150.00 +\$0.00`)
		l.run(0, "Bought. It is bought, for $140.00, from B.", "settle", run, "B", "--paid", "--amount", "140")
		l.run(0, "Bought. It is bought, for $140.00, from B.", "receipts", run)
		l.run(0, "No runs match.", "runs", "--state", "bought_nothing")
		l.run(2, "give it as --state", "runs", "--status", "bought")
	})
}

func TestAPlanWhoseOrderTimeHasPassedHasAWarningBesideIt(t *testing.T) {
	l := &laptop{T: t, data: t.TempDir()}
	run, printed := rehearseDesk(l, "order_at: 2020-01-06 09:00\ndeadline: 2020-01-10\n")
	const warning = "The time to order plan A ended"
	matches(t, printed, `Buy from A[^\n]*\nwarning: `+warning)
	l.run(0, warning, "runs")
	l.run(0, warning, "show", run, "--json")
	l.run(0, warning, "accept", run, "A")
}

// slowSearch is a backend whose search stops short twice before it finds a run.
type slowSearch struct{ backend }

func (slowSearch) Runs(_ context.Context, _ auth.Principal, q service.RunQuery) (service.RunPage, error) {
	if len(q.After) < 2 {
		return service.RunPage{Next: q.After + "x"}, nil
	}
	return service.RunPage{Runs: []service.Run{{ID: "old"}}}, nil
}

func TestRunsGoesOnPastAnEmptyPage(t *testing.T) {
	page, err := fullPage(t.Context(), client{backend: slowSearch{}}, service.RunQuery{Limit: 20})
	if err != nil || len(page.Runs) != 1 || page.Next != "" {
		t.Errorf("got %+v, %v", page, err)
	}
}

func TestTheCommandForMoreRunsKeepsTheFilter(t *testing.T) {
	l, _ := loggedIn(t)
	rehearseDesk(l, "deadline: 2099-01-01\n")
	rehearseDesk(l, "deadline: 2099-01-01\n")
	l.run(0, "For more: rehearsal runs --state 'open,awaiting' --search desk --limit 1 --after", "runs", "--state", "open,awaiting", "--search", "desk", "--limit", "1")
	l.run(0, "No runs match.", "runs", "--state", "bought")
}
