package reference_test

import (
	"bytes"
	"encoding/json"
	"flag"
	"fmt"
	"math/rand/v2"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"testing"
	"time"
)

var (
	merchant = flag.String("merchant", "", "the merchant's address, such as http://127.0.0.1:3000")
	binary   = flag.String("binary", "", "the rehearsal program")
	baskets  = flag.Int("baskets", 72, "how many baskets to buy")
	terms    = flag.String("terms", "{}", "the supplier's terms as JSON, for a merchant that states no delivery time")
)

var (
	products     = []string{"bouquet_roses", "pot_ceramic", "bouquet_sunflowers", "bouquet_tulips", "orchid_white"}
	destinations = []map[string]string{
		{"name": "Front Desk", "street": "1 Main St", "city": "Springfield", "region": "IL", "postal_code": "62701", "country": "US"},
		{"name": "Front Desk", "street": "Hauptstraße 5", "city": "Köln", "postal_code": "50667", "country": "DE"},
		{"name": "Front Desk", "street": "20 Pine Ave", "city": "Portland", "region": "OR", "postal_code": "97201", "country": "US"},
		{"name": "Front Desk", "street": "7 King St", "city": "Toronto", "region": "ON", "postal_code": "M5H 1A1", "country": "CA"},
	}
)

// A basket is a request, and the calls whose first reply is lost while quoting and while buying.
type basket struct {
	name    string
	request map[string]any
	lose    []string
}

// basketNumber varies the destination, the hurry and the lost replies in turn, and the goods at random.
func basketNumber(t *testing.T, n int, shop string) basket {
	t.Helper()
	random := rand.New(rand.NewPCG(1, uint64(n)))
	var items []map[string]any
	for _, i := range random.Perm(len(products))[:1+random.IntN(len(products))] {
		items = append(items, map[string]any{"item": products[i], "quantity": 1 + random.IntN(4)})
	}
	if random.IntN(5) == 0 {
		items = append(items, map[string]any{"item": "gardenias", "quantity": 1, "optional": true}) // They are sold out.
	}
	var given map[string]any
	if err := json.Unmarshal([]byte(*terms), &given); err != nil {
		t.Fatalf("-terms: %v", err)
	}
	if random.IntN(3) == 0 {
		given["discounts"] = []map[string]string{{"code": "10OFF", "off": "10%"}}
	}
	to := destinations[n%4]
	days := []int{30, 4, 12}[n/4%3]
	lose := [][]string{nil, {"complete"}, {"create", "update", "cancel", "complete"}}[n/12%3]
	return basket{
		name: fmt.Sprintf("%d to %s in %d days losing %v", n, to["country"], days, lose),
		lose: lose,
		request: map[string]any{
			"items": items, "budget": "900 USD", "deadline": time.Now().AddDate(0, 0, days).Format(time.RFC3339), "destination": to,
			"catalogs": []string{shop}, "suppliers": map[string]any{"default": given},
		},
	}
}

// rehearsal runs a command in a folder, decodes what it prints, and returns its exit status.
func rehearsal(t *testing.T, dir string, result any, args ...string) int {
	t.Helper()
	command := exec.CommandContext(t.Context(), *binary, append(args, "--json")...)
	command.Dir, command.Env = dir, append(os.Environ(), "REHEARSAL_DATA="+filepath.Join(dir, "data"), "REHEARSAL_PAYMENT_TOKEN=success_token")
	var said bytes.Buffer
	command.Stderr = &said
	printed, _ := command.Output()
	status := command.ProcessState.ExitCode()
	if err := json.Unmarshal(printed, result); err != nil || status > 1 {
		t.Fatalf("rehearsal %v ended with %d: %s%s", args, status, printed, &said)
	}
	return status
}

type report struct {
	Run         string
	Recommended string
	Plans       []struct {
		ID      string
		Spend   int64
		Arrival time.Time
	}
}

// buy rehearses a basket and applies the recommended plan. It returns the predicted spend, which is 0 if no plan qualifies.
func buy(t *testing.T, b basket, through *relay) (predicted int64) {
	t.Helper()
	dir := t.TempDir()
	request, _ := json.Marshal(b.request)
	if err := os.WriteFile(filepath.Join(dir, "request.json"), request, 0o600); err != nil {
		t.Fatal(err)
	}
	var r report
	through.loseNext(b.lose...)
	if rehearsal(t, dir, &r, "run", "request.json") != 0 {
		return 0
	}
	for _, plan := range r.Plans {
		if plan.ID == r.Recommended {
			predicted = plan.Spend
		}
	}
	var printed any
	if rehearsal(t, dir, &printed, "accept", r.Run, r.Recommended) != 0 {
		t.Fatalf("the plan was not accepted: %v", printed)
	}
	through.loseNext(b.lose...)
	if rehearsal(t, dir, &printed, "apply", r.Run) != 0 {
		t.Errorf("the plan was not bought: %v", printed)
	}
	return predicted
}

func TestTheMerchantChargesWhatWasPredicted(t *testing.T) {
	if *merchant == "" {
		t.Skip(`It needs a reference merchant. See "make test-reference".`)
	}
	address, err := url.Parse(*merchant)
	if err != nil || address.Hostname() != "127.0.0.1" {
		t.Fatalf("The merchant must be on 127.0.0.1, and is at %q.", *merchant)
	}
	var bought, noPlan, opened, lost int
	for n := range *baskets {
		through := startRelay(t, address)
		b := basketNumber(t, n, through.URL)
		t.Run(b.name, func(t *testing.T) {
			predicted := buy(t, b, through)
			got := through.books(t)
			// Abroad, the merchant's quickest way takes ten days. Every other basket can be bought.
			wantPlan := *terms != "{}" || n%2 == 0 || n/4%3 != 1
			if wantPlan != (predicted > 0) {
				t.Errorf("predicted %d, and a plan is possible: %t", predicted, wantPlan)
			}
			if got.paid != predicted || got.payments > 1 || got.leftOpen > 0 {
				t.Errorf("predicted %d, and the merchant's books are %+v", predicted, got)
			}
			bought, noPlan, opened, lost = bought+got.payments, noPlan+1-got.payments, opened+got.opened, lost+got.lost
		})
	}
	t.Logf("%d baskets were bought and %d were not, with %d checkouts opened and %d replies lost.", bought, noPlan, opened, lost)
}
