package buy_test

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/go-json-experiment/json"

	"github.com/rehearsal/rehearsal/shared/internal/app/cli/clitest"
	"github.com/rehearsal/rehearsal/shared/internal/buy/buytest"
	"github.com/rehearsal/rehearsal/shared/internal/buy/doc"
)

// rehearseScrews rehearses some screws that all have one title, and are cheaper at Mouser than at Bolts.
func rehearseScrews(l *clitest.User, dir string, n int) (run, plan string) {
	l.Helper()
	request, offers := "budget: 900 USD\ndeadline: 2099-01-01\norder_at: 2098-12-01\ncatalogs: [Mouser.csv]\nitems:\n", "supplier,sku,mpn,title,price,currency,shipping,delivery\n"
	for i := range n {
		request += fmt.Sprintf("  - {item: M%d, quantity: 2}\n", i)
		offers += fmt.Sprintf("Mouser,007%d,M%d,Hex screw,1.00,USD,5,2 days\nBolts,B-%d,M%d,Hex screw,1.50,USD,5,2 days\n", i, i, i, i)
	}
	l.SaveIn(dir, "Mouser.csv", offers)
	var report doc.Report
	if err := json.Unmarshal([]byte(l.Expect(0, "", "run", l.SaveIn(dir, "request.yaml", request), "--json")), &report); err != nil {
		l.Fatal(err)
	}
	return report.Run, *report.Recommended
}

func TestFromARunToItsOrderSheets(t *testing.T) {
	t.Parallel()
	onAServer := clitest.New(t).SignIn()
	for _, l := range []*clitest.User{clitest.New(t), onAServer} {
		dir := t.TempDir()
		out := filepath.Join(dir, "orders")
		run, plan := rehearseScrews(l, dir, 7)
		l.Expect(1, "Next: rehearsal accept --data", "orders", run, "--out", out)
		if _, err := os.Stat(out); err == nil {
			t.Error("a refusal made the folder")
		}
		shown, brief := l.Expect(0, "Fallback 1: If Mouser", "show", run, plan), l.Expect(0, "rehearsal orders --out orders", "accept", run, plan)
		for i := range 7 {
			if !regexp.MustCompile(fmt.Sprintf(`007%d .* Hex screw, for M%d\n`, i, i)).MatchString(brief) || !strings.Contains(shown, fmt.Sprintf("B-%d ", i)) {
				t.Errorf("screw %d is missing from the brief or from the fallbacks:\n%s\n%s", i, brief, shown)
			}
		}
		if cut := regexp.MustCompile(`and \d+ more`).FindString(brief + shown); cut != "" {
			t.Errorf("a list ends in %q", cut)
		}

		l.Expect(0, filepath.Join(out, "upload", "Mouser.csv"), "orders", run, "--out", out)
		l.Expect(0, `"files":[`, "orders", run, "--out", out, "--json") // The same sheets again replace nothing.
		l.Expect(0, "This replaces what was to be ordered from Mouser", "orders", run, "--out", out, "--fallback", "1")
		l.Expect(0, "Order from Bolts", "show", run, plan, "--fallback", "1")
		l.Expect(2, "has no fallback 999", "orders", run, "--fallback", "999")
		for name, want := range map[string]string{"Mouser.csv": "1,Mouser,0076,M6,Hex screw,2,", "upload/Mouser.csv": "0076,2,M6,M6", "fallback-1/Bolts.csv": ",Bolts,B-"} {
			if sheet := string(buytest.Must(os.ReadFile(filepath.Join(out, name)))); !strings.Contains(sheet, want) {
				t.Errorf("%s lacks %q:\n%s", name, want, sheet)
			}
		}
		if top := buytest.Must(filepath.Glob(filepath.Join(out, "*.csv"))); len(top) != 1 {
			t.Errorf("the folder has %q", top)
		}
		l.Expect(0, "Saved", "brief", run, "--out", filepath.Join(dir, "brief.zip"))
		l.Expect(0, "2 order sheets", "verify", filepath.Join(dir, "brief.zip"))
	}
}

func TestOrderSheetsReplaceNothingInSilence(t *testing.T) {
	t.Parallel()
	l, dir := clitest.New(t), t.TempDir()
	run, plan := rehearseScrews(l, dir, 2)
	l.Expect(0, "", "accept", run, plan)
	catalog := filepath.Join(dir, "Mouser.csv")
	l.Expect(2, "Nothing was saved, since that would replace "+catalog, "orders", run, "--out", dir)
	if _, err := os.Stat(filepath.Join(dir, "upload")); err == nil || !strings.HasPrefix(string(buytest.Must(os.ReadFile(catalog))), "supplier,sku") {
		t.Error("something was saved all the same")
	}
	l.Expect(2, "cannot be used as a folder", "orders", run, "--out", catalog)
	l.Expect(2, "only an order sheet is ever replaced", "orders", run, "--out", dir, "--force")

	out := t.TempDir()
	l.Expect(0, "or all of them more than", "orders", run, "--out", out)
	sheet := string(buytest.Must(os.ReadFile(filepath.Join(out, "Mouser.csv"))))
	l.Expect(0, l.SaveIn(out, "Bolts.csv", sheet)+" is an order sheet from before", "orders", run, "--out", out)
	l.SaveIn(out, "Mouser.csv", sheet+"last month's line\r\n")
	stale := l.SaveIn(filepath.Join(out, "upload"), "LCSC.csv", "Quantity\r\n1\r\n")
	l.Expect(2, "add --force", "orders", run, "--out", out)
	l.Expect(0, stale+" went with the sheets that were replaced", "orders", run, "--out", out, "--force")
	if now := string(buytest.Must(os.ReadFile(filepath.Join(out, "Mouser.csv")))); now != sheet {
		t.Errorf("the earlier sheet is now %q", now)
	}
}

func TestARunThatNobodyShouldOrderFromHasNoSheets(t *testing.T) {
	t.Parallel()
	l := clitest.New(t)
	declined, _ := rehearseScrews(l, t.TempDir(), 1)
	l.Expect(0, "", "decline", declined)
	l.Expect(1, "declined it. Rehearse again, and accept a plan. Next: rehearsal again", "orders", declined)
	revoked, plan := rehearseScrews(l, t.TempDir(), 1)
	l.Expect(0, "", "accept", revoked, plan)
	l.Expect(0, "", "revoke", revoked)
	l.Expect(1, `"code":"revoked"`, "orders", revoked, "--json")
}

func TestManyFallbacksAreAllListedAndOpenedOneAtATime(t *testing.T) {
	t.Parallel()
	l := clitest.New(t)
	run, plan := rehearseScrews(l, t.TempDir(), 24)
	var p doc.PlanReport
	if err := json.Unmarshal([]byte(l.Expect(0, "", "show", run, plan, "--json")), &p); err != nil {
		t.Fatal(err)
	}
	shown := l.Expect(0, fmt.Sprintf(": %d fallbacks", len(p.FallbackFacts)), "show", run, plan)
	if listed := len(regexp.MustCompile(`(?m)^  \d+\. If `).FindAllString(shown, -1)); listed != len(p.FallbackFacts) || !strings.Contains(shown, "show --fallback 1") {
		t.Errorf("%d of %d are listed:\n%s", listed, len(p.FallbackFacts), shown)
	}
}
