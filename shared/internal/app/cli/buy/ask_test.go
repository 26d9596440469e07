package buy_test

import (
	"encoding/json"
	"io"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/rehearsal/rehearsal/shared/internal/app/cli/clitest"
	"github.com/rehearsal/rehearsal/shared/internal/buy/doc"
)

func TestAskingForOnePlan(t *testing.T) {
	t.Parallel()
	clitest.HereAndOnAServer(t, func(l *clitest.User, _ bool) {
		dir := l.TempDir()
		offers := clitest.Camping("offers.csv")
		l.SaveIn(dir, "offers.csv", offers)
		request := l.SaveIn(dir, "request.yaml", "items: [{item: tent, quantity: 1}]\nbudget: 200 USD\ntimezone: UTC\n"+
			"deadline: "+time.Now().UTC().Add(61*time.Hour).Format(time.RFC3339)+"\ncatalogs: [offers.csv]\nplans: [A, B]\nstress: 0\n")
		first := runNamedIn(l.Expect(0, "", "run", request, "--json"))

		l.Expect(2, "the longest window that would do is 18h", "ask", first, "B")
		l.Expect(2, "Two plans are named", "ask", first, "B", "--plan", "A")
		asked := runNamedIn(l.Expect(0, "Approvers are offered plan B, at $139.00", "ask", first, "B", "--within", "4h", "--json"))
		l.Expect(0, "not asked for again", "ask", first, "--plan", "B", "--within", "4h")
		l.Expect(1, `"other_plan"`, "accept", asked, "A", "--json")
		l.Expect(0, "is withdrawn", "withdraw", asked)
		l.Expect(1, `"withdrawn"`, "accept", asked, "B", "--json")
		l.Expect(0, "No runs", "runs", "--status", "awaiting")

		l.Expect(0, "offered plan B", "ask", request, "B", "--within", "4h")
		l.Expect(0, "not asked for again", "ask", request, "B", "--within", "4h")
		l.SaveIn(dir, "offers.csv", strings.Replace(offers, "129.00", "229.00", 1))
		l.Expect(1, "Nobody is asked to approve, because plan B does not qualify", "ask", request, "B", "--within", "4h")
		l.Expect(0, "No runs", "runs", "--status", "awaiting")
	})
}

func TestAskingForARestKeepsItARest(t *testing.T) {
	t.Parallel()
	clitest.HereAndOnAServer(t, func(l *clitest.User, _ bool) {
		dir := l.TempDir()
		l.SaveIn(dir, "offers.csv", "supplier,item,price,currency,shipping,delivery\nA,tent,100.00,USD,0,24h\nB,lantern,20.00,USD,0,24h\n")
		request := l.SaveIn(dir, "request.yaml", "items: [{item: tent, quantity: 1}, {item: lantern, quantity: 1}]\nbudget: 200 USD\ntimezone: UTC\n"+
			"deadline: "+time.Now().UTC().Add(61*time.Hour).Format(time.RFC3339)+"\ncatalogs: [offers.csv]\nstress: 0\n")
		var report doc.Report
		if err := json.Unmarshal([]byte(l.Expect(0, "", "ask", request, "--within", "2h", "--json")), &report); err != nil {
			l.Fatal(err)
		}
		l.Expect(0, "", "accept", report.Run, *report.Recommended)
		for _, order := range report.Plan(*report.Recommended).Orders {
			how := map[string][]string{"A": {"--paid", "--amount", "100", "--ref", "a-1"}, "B": {"--not-paid"}}[order.Supplier]
			l.Main("", io.Discard, io.Discard, append([]string{"settle", report.Run, string(order.ID)}, how...)...)
		}
		rest := runNamedIn(l.Expect(0, "", "again", report.Run, "--rest", "--json"))

		asked := runNamedIn(l.Expect(0, "at $20.00", "ask", rest, "--within", "4h", "--json"))
		l.Expect(0, "not asked for again", "ask", rest, "--within", "4h")
		l.Expect(0, "not asked for again", "ask", asked, "--within", "4h")
		if listed := l.Expect(0, asked, "runs", "--status", "awaiting", "--json"); !regexp.MustCompile(`"rest_of": ?"` + report.Run).MatchString(listed) {
			l.Errorf("the inbox has %s", listed)
		}
	})
}

// runNamedIn returns the ID of the run whose report was printed as JSON.
func runNamedIn(printed string) string {
	return regexp.MustCompile(`"run": ?"(\w+)"`).FindStringSubmatch(printed)[1]
}
