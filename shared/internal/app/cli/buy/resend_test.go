package buy_test

import (
	"net/http"
	"strings"
	"testing"

	"github.com/go-json-experiment/json"

	"github.com/rehearsal/rehearsal/shared/internal/app/cli/clitest"
	"github.com/rehearsal/rehearsal/shared/internal/app/service"
)

const ropeRequest = "items: [{item: rope, quantity: 1}]\nbudget: 9000 USD\ndeadline: 2099-01-01\n"

func TestAnEditedCatalogIsSentAgainForARunThatAwaitsApproval(t *testing.T) {
	t.Parallel()
	l := clitest.New(t)
	l.LogIn()
	dir, offers := t.TempDir(), "supplier,item,price,shipping,delivery\nA,rope,5.00,0,24h\n"
	l.SaveIn(dir, "offers.csv", offers)
	run, plan := l.Rehearse("run", l.SaveIn(dir, "r.yaml", ropeRequest+"catalogs: [offers.csv]\n"))
	l.SaveIn(dir, "offers.csv", strings.Replace(offers, "5.00", "6.00", 1))
	l.Expect(0, "", "ask", run)
	var inbox service.RunPage
	if err := json.Unmarshal([]byte(l.Expect(0, "", "runs", "--status", "awaiting", "--json")), &inbox); err != nil || len(inbox.Runs) != 1 {
		t.Fatalf("the inbox is %+v, %v", inbox, err)
	}
	asked := inbox.Runs[0].ID
	l.Expect(0, "$6.00", "show", asked)
	l.SaveIn(dir, "offers.csv", strings.Replace(offers, "5.00", "7.00", 1))
	l.Expect(1, `"source_changed"`, "accept", asked, plan, "--json")
}

func TestAnEditedCatalogIsSentAgainForARunThatWasRepeatedOnThePage(t *testing.T) {
	t.Parallel()
	l := clitest.New(t)
	server := l.LogIn()
	dir, offers := t.TempDir(), "supplier,item,price,shipping,delivery\nA,rope,5.00,0,24h\n"
	l.SaveIn(dir, "offers.csv", offers)
	l.SaveIn(dir, "list.txt", "1 rope\n")
	run, plan := l.Rehearse("run", l.SaveIn(dir, "r.yaml", "items: list.txt\nbudget: 90 USD\ndeadline: 2099-01-01\ncatalogs: [offers.csv]\n"))
	response, err := http.Post(server+"/api/runs", "application/json", strings.NewReader(`{"again":"`+run+`"}`))
	if err != nil {
		t.Fatal(err)
	}
	defer response.Body.Close()
	var repeated service.Run
	if err := json.UnmarshalRead(response.Body, &repeated); err != nil {
		t.Fatal(err)
	}
	l.Expect(0, "$5.00", "show", repeated.ID)
	l.SaveIn(dir, "offers.csv", strings.Replace(offers, "5.00", "7.00", 1))
	l.Expect(1, `"source_changed"`, "accept", repeated.ID, plan, "--json")
	l.SaveIn(dir, "offers.csv", strings.Replace(offers, "5.00", "8.00", 1))
	l.SaveIn(dir, "list.txt", "2 rope\n")
	l.Expect(0, "$16.00", "again", repeated.ID)
}

func TestEachRequestReadsAFileWithItsOwnSettings(t *testing.T) {
	t.Parallel()
	l := clitest.New(t)
	l.LogIn()
	dir := t.TempDir()
	l.SaveIn(dir, "Hill.csv", "item,price,shipping,delivery\nrope,5.00,0,24h\n")
	request := func(catalog string) string {
		return l.SaveIn(dir, "r.yaml", ropeRequest+"rates: {EUR: 2}\ncatalogs: ["+catalog+"]\n")
	}

	inEuros, plan := l.Rehearse("run", request("{file: Hill.csv, supplier: Dale, currency: EUR}"))
	l.Expect(0, "$10.00", "show", inEuros)
	asWritten, own := l.Rehearse("run", request("Hill.csv"))
	l.Expect(0, "$5.00", "show", asWritten)
	if plan != "Dale" || own != "Hill" {
		t.Fatalf("the plans are %s and %s", plan, own)
	}
	// Neither request's settings make the other's run stale.
	l.Expect(0, "accepted plan Dale", "accept", inEuros, plan)
	l.Expect(0, "accepted plan Hill", "accept", asWritten, own)

	l.Expect(0, "$5.00", "run", request("{file: Hill.csv, supplier: Dale, currency: EUR}, Hill.csv"))
	l.Expect(0, "€5.00", "again", first(l, "run", l.SaveIn(dir, "r.yaml", ropeRequest+"catalogs: [Hill.csv]\n")), "--budget", "90 EUR")
}

// first rehearses, and returns only the run.
func first(l *clitest.User, args ...string) string {
	l.Helper()
	run, _ := l.Rehearse(args...)
	return run
}

func TestAgainSendsTheColumnsThatAnEditedCatalogNeeds(t *testing.T) {
	t.Parallel()
	l := clitest.New(t)
	l.LogIn()
	dir := t.TempDir()
	l.SaveIn(dir, "A.csv", "zork,blip,shipping,delivery\nrope,5.00,0,24h\n")
	run := first(l, "run", l.SaveIn(dir, "r.yaml", ropeRequest+"catalogs: [{file: A.csv, columns: {zork: item, blip: price}}]\n"))
	l.SaveIn(dir, "A.csv", "zork,blip,shipping,delivery,stock\nrope,6.00,0,24h,4\n")
	l.Expect(0, "$6.00", "again", run)
}
