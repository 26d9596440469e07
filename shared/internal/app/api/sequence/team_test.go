package sequence

import (
	"bytes"
	"fmt"
	"math/rand/v2"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/go-json-experiment/json"

	"github.com/rehearsal/rehearsal/shared/internal/app/api"
	"github.com/rehearsal/rehearsal/shared/internal/app/home"
	"github.com/rehearsal/rehearsal/shared/internal/app/service"
	"github.com/rehearsal/rehearsal/shared/internal/core/auth"
	"github.com/rehearsal/rehearsal/shared/internal/core/policy"
	"github.com/rehearsal/rehearsal/shared/internal/core/refusal"
)

// The people, each named for their role. A purchase in euros needs the finance lead and one more.
const (
	member = "member"
	buyer  = "buyer"
	lead   = "finance-lead"
	owner  = "owner"
)

var people = []string{buyer, lead, member, owner}

// An offer is all that its supplier sells, so a payment in a ledger tells which item it was for.
type offer struct {
	supplier, item string
	price, hours   int
	// fickle suppliers may sell out or decline. Every item has one that does neither.
	fickle bool
}

var offers = []offer{
	{"A", "dock", 100, 72, true}, {"B", "dock", 120, 24, false},
	{"C", "chair", 60, 72, true}, {"D", "chair", 75, 24, false},
	{"E", "lamp", 20, 24, false},
}

var items = []string{"dock", "chair", "lamp"}

func itemOf(supplier string) string {
	for _, o := range offers {
		if o.supplier == supplier {
			return o.item
		}
	}
	panic("no supplier " + supplier)
}

// A team is a server, its merchants, and what the test knows that they have done.
type team struct {
	*testing.T
	random  *rand.Rand
	reached map[string]int
	// calm ends the merchants' mischief and the crashes.
	calm bool
	// blind is true of a server that learns of a crash only by the silence that follows, as on AWS.
	blind bool

	dir, request, currency string
	home                   *home.Home
	handler                http.Handler

	// edits counts the changes to the catalog, each of which raised every price.
	edits int
	runs  []*run
}

func newTeam(t *testing.T, random *rand.Rand, reached map[string]int) *team {
	time.Sleep(time.Until(time.Date(2027, time.June, 9, 12, 0, 0, 0, time.UTC)))
	w := &team{T: t, random: random, reached: reached, dir: t.TempDir()}
	w.currency = pick(w, "USD", "EUR")
	w.request = "title: Desks\nitems: [dock, chair, lamp]\nbudget: 600 " + w.currency +
		"\ndeadline: 2027-12-01\ntimezone: UTC\ncatalogs: [offers.csv]\n" +
		pick(w, "stress: 0", "stress: 0", "stress: 1") + "\nsuppliers:\n" // Under stress, plans have fallbacks.
	w.blind = w.chance(2)
	lampByHand := w.chance(3)
	for _, o := range offers {
		if o.item != "lamp" || !lampByHand {
			w.request += fmt.Sprintf("  %s: {ucp: 'http://127.0.0.1/%s'}\n", o.supplier, o.supplier)
		}
	}
	w.open()
	t.Cleanup(func() { w.must(w.home.Close()) })
	w.putCatalog()
	return w
}

func (w *team) open() {
	rules, err := policy.Load("../../../../../examples/team.cedar")
	w.must(err)
	w.home, err = home.Open(w.dir, home.Options{Adjust: func(c *service.Config) {
		c.Rules = rules
		c.Applying.Launch = w.worker(c)
		if w.blind {
			c.Applying.Presence = nil
		}
	}})
	w.must(err)
	w.handler = api.New(api.Config{Service: w.home.Service, Authenticate: func(r *http.Request) (auth.Principal, error) {
		return principal(r.Header.Get("X-Role")), nil
	}})
}

func principal(role string) auth.Principal {
	return auth.Principal{Org: "team", ID: role, Name: "The " + role, Groups: []string{role}}
}

func (w *team) putCatalog() {
	text := "supplier,item,price,currency,shipping,delivery\n"
	for _, o := range offers {
		text += fmt.Sprintf("%s,%s,%d,%s,5,%dh\n", o.supplier, o.item, o.price+w.edits, w.currency, o.hours)
	}
	w.taken(w.call(buyer, "PUT /catalogs/offers.csv", []byte(text), nil))
}

func (w *team) must(err error) {
	w.Helper()
	if err != nil {
		w.Fatal(err)
	}
}

// chance is true one time in n.
func (w *team) chance(n int) bool { return w.random.IntN(n) == 0 }

func pick[T any](w *team, from ...T) T { return from[w.random.IntN(len(from))] }

// call makes a request such as "GET /runs" and decodes the answer into reply, unless that is nil.
// It returns the refusal, if there is one. Whatever the request set going has ended by then.
func (w *team) call(who, line string, body, reply any) *api.Failure {
	w.Helper()
	method, path, _ := strings.Cut(line, " ")
	data, raw := body.([]byte)
	if !raw && body != nil {
		var err error
		data, err = json.Marshal(body, json.Deterministic(true))
		w.must(err)
	}
	r, answer := httptest.NewRequest(method, "/api"+path, bytes.NewReader(data)), httptest.NewRecorder()
	r.Header.Set("Content-Type", "application/json")
	r.Header.Set("X-Role", who)
	w.handler.ServeHTTP(answer, r)
	var failure *api.Failure
	switch {
	case answer.Code >= http.StatusInternalServerError:
		w.Fatalf("%s: %d %s", line, answer.Code, answer.Body)
	case answer.Code >= http.StatusBadRequest:
		w.must(json.Unmarshal(answer.Body.Bytes(), &failure))
	case reply != nil && answer.Body.Len() > 0:
		w.must(json.Unmarshal(answer.Body.Bytes(), reply))
	}
	if method != http.MethodGet {
		w.Logf("%s: %s %.90q: %d %s", who, line, data, answer.Code, codeOf(failure))
		for _, named := range w.runs {
			named.touched = named.touched || strings.Contains(line, named.id)
		}
		synctest.Wait()
		time.Sleep(time.Second) // No two things happen in the same second, which is all that a journal tells apart.
	}
	return failure
}

func codeOf(f *api.Failure) refusal.Code {
	if f == nil {
		return ""
	}
	return f.Code
}

// taken fails the test on a refusal.
func (w *team) taken(f *api.Failure) {
	w.Helper()
	if f != nil {
		w.Fatalf("refused: %+v", f)
	}
}

func get[T any](w *team, who, path string) (v T) {
	w.Helper()
	w.taken(w.call(who, "GET "+path, nil, &v))
	return v
}
