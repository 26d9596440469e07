package buy_test

import (
	"net/http"
	"net/http/httptest"
	"os"
	"strings"
	"testing"

	"github.com/rehearsal/rehearsal/shared/internal/buy/buytest"
	"github.com/rehearsal/rehearsal/shared/internal/buy/ucp"
)

// shipsFromB has B's profile hide that it is a sandbox.
func (o *office) shipsFromB() {
	o.meddle = func(w http.ResponseWriter, r *http.Request) bool {
		if r.URL.Path != "/B"+ucp.ProfilePath {
			return false
		}
		profile := httptest.NewRecorder()
		o.box.ServeHTTP(profile, r)
		_, _ = w.Write([]byte(strings.ReplaceAll(profile.Body.String(), ucp.SandboxCapability, "com.example.other")))
		return true
	}
}

func lacksNone(t *testing.T, printed string, wants ...string) {
	t.Helper()
	for _, want := range wants {
		if !strings.Contains(strings.Join(strings.Fields(printed), " "), want) {
			t.Errorf("%q is missing from:\n%s", want, printed)
		}
	}
}

func TestARestCompletesTheDestinationAndPaysOnlyWhatWasHandedOver(t *testing.T) {
	t.Parallel()
	o := newOffice(t, officeRequest+"destination: {name: Ada Byron, city: Ulm, country: DE}\n", officeOffers)
	o.shipsFromB()
	run, printed := o.strands()
	lacksNone(t, printed, "Deliver to: Ada Byron, Ulm, DE", "The destination lacks its street and postal_code",
		"rehearsal again "+run+` --rest --to "street=STREET" --to "postal_code=POSTAL_CODE"`)
	o.hasPaid(map[string]int64{"dock": 10}, 200000)

	step := o.standingOf(run).Next[0]
	if !strings.Contains(step.Link, "/B/checkout") {
		t.Errorf("the next step has no link: %+v", step)
	}
	o.Gives(0, "settle", "--not-paid", run, string(step.Order))
	lacksNone(t, o.Gives(2, "again", run, "--rest", "--to", "street=STREET"), "does not give a field")
	lacksNone(t, o.Gives(2, "again", run, "--rest", "--to", "city=Bonn"), "must keep its destination")
	rest, _ := o.Rehearse("again", run, "--rest", "--to", "street=Hauptstraße 1", "--to", "postal_code=01067")
	lacksNone(t, o.Gives(0, "apply", o.accepted(rest)), "Deliver to: Ada Byron, Hauptstraße 1, Ulm, 01067, DE")
	o.hasPaid(wholeOffice, 500000)
}

func TestARunWarnsOfADestinationThatCannotBeShippedTo(t *testing.T) {
	t.Parallel()
	const terms = "suppliers: {B: {ucp: 'https://b.invalid', pay_despite: [unclear_delivery, low_total]}, default: {shipping: 0, delivery: 1 day}}\n"
	o := newOffice(t, officeRequest+terms, officeOffers)
	lacksNone(t, o.Gives(0, "run", o.Path("r.yaml")), "so an order that B would ship can only be handed to you")
	run, _ := o.Rehearse("run", o.Path("r.yaml"))
	printed := o.Gives(0, "again", run, "--to", "name=Ada", "--to", "street=1 Queen's Road", "--to", "city=Hong Kong", "--to", "country=HK", "--out", o.Path("out"))
	if strings.Contains(printed, "destination lacks") {
		t.Errorf("a full destination is warned of:\n%s", printed)
	}
	lacksNone(t, string(buytest.Must(os.ReadFile(o.Path("out/snapshot.json")))), `"pay_despite":["low_total","unclear_delivery"]`)
}

func TestTheSandboxTakesARequestWhoseOrderTimeHasPassed(t *testing.T) {
	t.Parallel()
	o := newOffice(t, officeRequest, officeOffers)
	o.Save("r.yaml", strings.Replace(string(buytest.Must(os.ReadFile(o.Path("r.yaml")))), "2099-01-05", "2024-01-05", 1))
	lacksNone(t, o.Gives(0, "apply", o.accepted(o.opens())), "Sat 6 Jan 2024 09:02")
	o.hasPaid(wholeOffice, 500000)
}

func TestCompletingTheAddressInTheRequestBuysNothingTwice(t *testing.T) {
	t.Parallel()
	const partial, full = "destination: {name: Ada Byron, city: Ulm, country: DE", "destination: {street: Hauptstraße 1, postal_code: '89073', name: Ada Byron, city: Ulm, country: DE"
	o := newOffice(t, officeRequest+partial+"}\n", officeOffers)
	o.shipsFromB()
	first, _ := o.strands()
	request := string(buytest.Must(os.ReadFile(o.Path("r.yaml"))))

	o.Save("r.yaml", strings.Replace(request, partial, full, 1))
	second, _, warnings := o.rehearsesRest(0, "run", o.Path("r.yaml"))
	lacksNone(t, warnings, first)
	lacksNone(t, o.Gives(1, "apply", o.accepted(second)), "has already been applied", first)
	o.hasPaid(map[string]int64{"dock": 10}, 200000)

	o.Save("r.yaml", strings.Replace(request, partial, strings.Replace(full, "Ada Byron", "Bo Lind", 1), 1))
	another, _ := o.Rehearse("run", o.Path("r.yaml"))
	o.Gives(0, "apply", o.accepted(another))
}

func TestCompletingTheAddressOfAFinishedPurchaseNeedsBuyAgain(t *testing.T) {
	t.Parallel()
	o := newOffice(t, officeRequest+"destination: {city: Ulm, country: DE}\n", officeOffers)
	o.Gives(0, "apply", o.accepted(o.opens()))
	o.Save("r.yaml", strings.Replace(string(buytest.Must(os.ReadFile(o.Path("r.yaml")))), "city: Ulm", "name: Ada, city: Ulm", 1))
	second, _ := o.Rehearse("run", o.Path("r.yaml"))
	lacksNone(t, o.Gives(1, "apply", o.accepted(second)), "--buy-again")
	o.hasPaid(wholeOffice, 500000)
	o.Gives(0, "apply", second, "--buy-again")
}
