package buy_test

import (
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/rehearsal/rehearsal/shared/internal/app/cli/clitest"
)

// halfAddressed applies a run for half an address at an asked shop that ships, here and on a server.
func halfAddressed(t *testing.T, then func(l *clitest.User, box, run, applied string)) {
	remote := payingUser(t).SignIn()
	for _, l := range []*clitest.User{payingUser(t), remote} {
		dir, request := t.TempDir(), "items: [2 rose, 3 pot]\nbudget: 200 USD\ndeadline: 2099-01-07\nstress: 0\ndestination: {city: Salme, country: US}\n"
		l.SaveIn(dir, "offers.csv", "supplier,item,price,shipping,delivery\nF,rose,35,10,2 days\nF,pot,15,10,1 day\n")
		box := l.Start("sandbox", "--play", "ships", l.SaveIn(dir, "truth.yaml", request+"catalogs: [offers.csv]\n"))
		request += "suppliers: {F: {ucp: '" + box + "/F'}}\n"
		run, plan := l.Rehearse("run", l.SaveIn(t.TempDir(), "r.yaml", request))
		l.Expect(0, "accepted plan", "accept", run, plan)
		then(l, box, run, l.Expect(1, "", "apply", run)+l.Stderr)
	}
}

func settlesUnpaid(l *clitest.User, run string) string {
	l.Helper()
	return l.Expect(0, "", "settle", "--not-paid", run, "F")
}

func TestAnAskedShopThatShipsIsForecastToBeHandedOver(t *testing.T) {
	t.Parallel()
	halfAddressed(t, func(l *clitest.User, _, run, applied string) {
		lacksNone(t, applied, "Nothing will be paid")
		lacksNone(t, settlesUnpaid(l, run), `again --rest --to "name=NAME" --to "street=STREET" --to "region=REGION" --to "postal_code=POSTAL_CODE"`)
	})
}

func TestAFamilyKeepsItsLatestAddress(t *testing.T) {
	t.Parallel()
	halfAddressed(t, func(l *clitest.User, box, first, _ string) {
		settlesUnpaid(l, first)
		draft, _ := l.Rehearse("again", first, "--rest", "--to", "city=Salem", "--to", "street=1 Main St", "--to", "region=OR")
		lacksNone(t, l.Stderr, "(street, city, region, country)")
		second, plan := l.Rehearse("again", draft, "--to", "postal_code=97301")
		l.Expect(0, "accepted plan", "accept", second, plan)
		l.Expect(1, "", "apply", second)
		lacksNone(t, settlesUnpaid(l, second), `again --rest --to "name=NAME" --data`)

		third, plan := l.Rehearse("again", first, "--rest", "--to", "name=Ann Lee", "--quantity", "pot=2")
		l.Expect(0, "accepted plan", "accept", third, plan)
		l.Expect(0, "Ann Lee, 1 Main St, Salem, OR, 97301, US", "apply", third)

		l.Expect(2, "must keep its destination", "again", first, "--rest", "--to", "city=Bend")
		if said := l.Stderr; strings.Contains(said, "your address") {
			t.Errorf("a rest that is refused was announced:\n%s", said)
		}
		l.Rehearse("again", first, "--rest", "--to", "country=us")
		if paid := ledgerAt(t, box).Payments; len(paid) != 1 {
			t.Errorf("the payments are %+v", paid)
		}
	})
}

func TestAHandOverWithNoLinkGivesTheShopsAddress(t *testing.T) {
	t.Parallel()
	o := newOffice(t, officeRequest+"destination: {city: Ulm, country: DE}\n", officeOffers)
	o.shipsFromB()
	ships := o.meddle
	o.meddle = func(w http.ResponseWriter, r *http.Request) bool {
		if !strings.HasPrefix(r.URL.Path, "/B/checkout") {
			return ships(w, r)
		}
		reply := httptest.NewRecorder()
		o.box.ServeHTTP(reply, r)
		w.WriteHeader(reply.Code)
		_, _ = w.Write([]byte(strings.ReplaceAll(reply.Body.String(), "continue_url", "other")))
		return true
	}
	_, printed := o.strands()
	lacksNone(t, printed, "The shop: http://127.0.0.1:")
}
