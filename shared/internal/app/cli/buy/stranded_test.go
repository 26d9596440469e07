package buy_test

import (
	"fmt"
	"maps"
	"net/http"
	"net/http/httptest"
	"os"
	"regexp"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/go-json-experiment/json"

	"github.com/rehearsal/rehearsal/shared/internal/app/cli/clitest"
	"github.com/rehearsal/rehearsal/shared/internal/app/service"
	"github.com/rehearsal/rehearsal/shared/internal/buy/buytest"
	"github.com/rehearsal/rehearsal/shared/internal/buy/doc"
	"github.com/rehearsal/rehearsal/shared/internal/buy/sandbox"
	"github.com/rehearsal/rehearsal/shared/internal/buy/standing"
	"github.com/rehearsal/rehearsal/shared/internal/buy/ucp"
	"github.com/rehearsal/rehearsal/shared/internal/core/money"
)

// The office needs docks, which only A sells, and chairs. C's chairs are too dear to be a fallback for B's.
const (
	officeRequest = "items: [{item: dock, quantity: 10}, {item: chair, quantity: 10}]\nbudget: 6000 USD\n"
	officeOffers  = "A,dock,200,\nB,chair,300,\nC,chair,480,\n"
	dearerChairs  = `{"kind": "price_rise", "supplier": "B", "to": 360}`
)

var wholeOffice = map[string]int64{"dock": 10, "chair": 10}

// An office is a shopper whose suppliers are a sandbox, reached over HTTP.
type office struct {
	*clitest.User
	mu  sync.Mutex
	box *sandbox.Sandbox
	// lines has the last lines that each checkout showed, and byHand what a person has bought outside the sandbox.
	lines  map[string][]ucp.LineItem
	byHand map[string]int64
	// meddle, if set, may answer a request in the sandbox's place.
	meddle func(w http.ResponseWriter, r *http.Request) bool
}

// newOffice writes a request and its catalog. The suppliers A, B and C take orders at the sandbox, unless the request says otherwise.
func newOffice(t *testing.T, request, offers string, files ...string) *office {
	o := &office{User: clitest.New(t, files...), lines: map[string][]ucp.LineItem{}, byHand: map[string]int64{}}
	o.Env[ucp.EnvToken] = sandbox.Token
	server := httptest.NewServer(o)
	t.Cleanup(server.Close)
	if !strings.Contains(request, "suppliers:") {
		request += "suppliers: {A: {ucp: SHOP/A}, B: {ucp: SHOP/B}, C: {ucp: SHOP/C}, default: {shipping: 0, delivery: 1 day}}\n"
	}
	o.Save("r.yaml", strings.ReplaceAll(request, "SHOP", server.URL)+"deadline: 2099-01-09\norder_at: 2099-01-05 09:00\ntimezone: UTC\nstress: 0\ncatalogs: [{file: offers.csv, currency: USD}]\n")
	o.stocks(offers)
	return o
}

func (o *office) stocks(offers string) {
	if !strings.HasPrefix(offers, "supplier,") {
		offers = "supplier,item,price,stock\n" + offers
	}
	o.Save("offers.csv", offers)
}

func (o *office) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	o.mu.Lock()
	defer o.mu.Unlock()
	if o.meddle != nil && o.meddle(w, r) {
		return
	}
	o.forward(w, r)
}

// forward has the sandbox answer, and notes the lines of the checkout that it shows.
func (o *office) forward(w http.ResponseWriter, r *http.Request) {
	reply := httptest.NewRecorder()
	o.box.ServeHTTP(reply, r)
	var checkout struct {
		ID    string         `json:"id"`
		Lines []ucp.LineItem `json:"line_items"`
	}
	if json.Unmarshal(reply.Body.Bytes(), &checkout) == nil && len(checkout.Lines) > 0 {
		o.lines[checkout.ID] = checkout.Lines
	}
	maps.Copy(w.Header(), reply.Header())
	w.WriteHeader(reply.Code)
	_, _ = w.Write(reply.Body.Bytes())
}

// opens rehearses the request, and opens its shops with some conditions that strike just before a payment.
func (o *office) opens(conditions ...string) (run string) {
	o.Helper()
	run, _ = o.Rehearse("run", o.Path("r.yaml"), "--out", o.Path("first"))
	snapshot := buytest.Must(doc.ReadSnapshot(buytest.Must(os.ReadFile(o.Path("first/snapshot.json")))))
	var options sandbox.Options
	if err := options.SetConditions(snapshot, conditions, nil); err != nil {
		o.Fatal(err)
	}
	o.mu.Lock()
	defer o.mu.Unlock()
	o.box = sandbox.New(snapshot, options)
	return run
}

// strands buys the request under some conditions, and returns the run with what applying it printed.
func (o *office) strands(conditions ...string) (run, printed string) {
	o.Helper()
	run = o.opens(conditions...)
	return run, o.Gives(1, "apply", o.accepted(run))
}

func (o *office) standingOf(run string) standing.Standing {
	o.Helper()
	var page service.RunPage
	o.Decodes(&page, 0, "runs")
	i := slices.IndexFunc(page.Runs, func(r service.Run) bool { return r.ID == run })
	if i < 0 {
		o.Fatalf("run %s is not listed", run)
	}
	return page.Runs[i].Standing
}

func (o *office) accepted(run string) string {
	o.Helper()
	o.Gives(0, "accept", run, o.standingOf(run).Plan)
	return run
}

// hasPaid checks the sandbox's ledger, with what was bought by hand, against some quantities by offer and the ledger's total.
func (o *office) hasPaid(want map[string]int64, total money.Amount) {
	o.Helper()
	o.mu.Lock()
	defer o.mu.Unlock()
	ledger, got := o.box.Ledger(), maps.Clone(o.byHand)
	var sum money.Amount
	for _, payment := range ledger.Payments {
		sum += payment.Amount
		for _, line := range o.lines[payment.Checkout] {
			got[line.Item.ID] += line.Quantity
		}
	}
	if !maps.Equal(got, want) || sum != total || len(ledger.Refunds) > 0 {
		o.Errorf("paid %d for %v, want %d for %v; the ledger is %+v", sum, got, total, want, ledger)
	}
}

var (
	printedCommand = regexp.MustCompile(`(?m)^\s+rehearsal (.*)$`)
	shellWord      = regexp.MustCompile(`'[^']*'|"[^"]*"|\S+`)
)

// follows gives the first command that was printed and is no dry run, until the first run is bought. Where there is
// a choice that only the person can make, they take the first command that has one of the preferred words.
func (o *office) follows(first, printed string, preferred ...string) {
	o.Helper()
	transcript := printed
	for range 12 {
		if o.standingOf(first).State == standing.Bought {
			return
		}
		commands := slices.DeleteFunc(printedCommand.FindAllStringSubmatch(printed, -1), func(c []string) bool { return strings.Contains(c[1], "--dry-run") })
		if len(commands) == 0 || strings.Contains(printed, "buy-again") {
			o.Fatalf("there is no next step, or it is to buy again:\n%s", transcript)
		}
		chosen := max(0, slices.IndexFunc(commands, func(c []string) bool {
			return slices.ContainsFunc(preferred, func(word string) bool { return strings.Contains(c[1], word) })
		}))
		args := shellWord.FindAllString(strings.NewReplacer("AMOUNT", "3000", "REFERENCE", "PO-17").Replace(commands[chosen][1]), -1)
		for i := range args {
			args[i] = strings.Trim(args[i], `'"`)
			if i > 0 && args[i-1] == "--out" {
				args[i] = o.Path(args[i])
			}
		}
		var out strings.Builder
		o.Main("", &out, &out, args...)
		printed = out.String()
		transcript += fmt.Sprintf("\n$ rehearsal %s\n%s", commands[chosen][1], printed)
	}
	o.Fatalf("the steps lead nowhere:\n%s", transcript)
}

func TestChairsHeldByAPriceRiseAreFinishedWithoutPayingForTheDocksAgain(t *testing.T) {
	t.Parallel()
	o := newOffice(t, officeRequest, officeOffers)
	first, printed := o.strands(dearerChairs)
	o.hasPaid(map[string]int64{"dock": 10}, 2000_00)
	o.follows(first, printed)
	o.hasPaid(wholeOffice, 5600_00)
}

func TestABasketStrandedByStockIsFinished(t *testing.T) {
	t.Parallel()
	o := newOffice(t, officeRequest, officeOffers)
	first, printed := o.strands(`{"kind": "stock_out", "supplier": "B"}`)
	o.hasPaid(map[string]int64{"dock": 10}, 2000_00)
	o.follows(first, printed)
	o.hasPaid(wholeOffice, 6800_00)
}

func TestABasketStrandedByADeclineIsFinished(t *testing.T) {
	t.Parallel()
	o := newOffice(t, officeRequest, officeOffers)
	first, printed := o.strands(`{"kind": "payment_declined", "supplier": "B"}`)
	o.hasPaid(map[string]int64{"dock": 10}, 2000_00)
	o.follows(first, printed, "--take budget", "--without")
	o.hasPaid(wholeOffice, 6800_00)
}

const chairsByHand = officeRequest + "suppliers: {A: {ucp: SHOP/A}, default: {shipping: 0, delivery: 1 day}}\n"

func TestABasketThatIsHandedOverIsFinished(t *testing.T) {
	t.Parallel()
	o := newOffice(t, chairsByHand, officeOffers)
	first, printed := o.strands()
	o.Sees(o.Gives(1, "again", first, "--rest"), "Nothing is known to be missing")
	o.byHand["chair"] = 10
	o.follows(first, printed)
	o.hasPaid(wholeOffice, 2000_00)
	if paid := o.standingOf(first).Paid; paid != 5000_00 {
		t.Errorf("it says that %d is paid", paid)
	}
	o.Sees(o.Gives(1, "again", first, "--rest"), "all of it is bought")
}

// muddles has B answer its first payment with somebody else's order, and then
// go on showing that checkout as unpaid, whether or not it takes the money.
func (o *office) muddles(takesMoney bool) {
	var checkout string
	shown := map[string][]byte{}
	o.meddle = func(w http.ResponseWriter, r *http.Request) bool {
		path, pays := strings.CutSuffix(r.URL.Path, "/complete")
		switch {
		case pays && checkout == "" && strings.HasPrefix(path, "/B/"):
			checkout = path
			if takesMoney {
				o.forward(httptest.NewRecorder(), r)
			}
			fmt.Fprint(w, `{"id": "other", "status": "completed", "currency": "USD", "totals": [{"type": "total", "amount": 300000}]}`)
			return true
		case r.Method != http.MethodGet || !strings.Contains(path, ucp.SessionsPath):
			return false
		case path != checkout:
			reply := httptest.NewRecorder()
			o.forward(reply, r)
			shown[path] = reply.Body.Bytes()
		}
		_, _ = w.Write(shown[path])
		return true
	}
}

func TestABasketWithAnUnknownPaymentIsFinished(t *testing.T) {
	t.Parallel()
	for taken, answer := range map[bool]string{true: "--paid", false: "--not-paid"} {
		t.Run(fmt.Sprint("taken ", taken), func(t *testing.T) {
			o := newOffice(t, officeRequest, officeOffers)
			o.muddles(taken)
			first, printed := o.strands()
			if state := o.standingOf(first).State; state != standing.NeedsSettling {
				t.Fatalf("it is %s:\n%s", state, printed)
			}
			o.Sees(o.Gives(1, "again", first, "--rest"), "may have been paid", "Settle that order first")
			o.follows(first, printed, answer)
			o.hasPaid(wholeOffice, 5000_00)
		})
	}
}
