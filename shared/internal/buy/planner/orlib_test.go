package planner

import (
	"cmp"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/rehearsal/rehearsal/shared/internal/buy/buytest"
	"github.com/rehearsal/rehearsal/shared/internal/buy/doc"
	"github.com/rehearsal/rehearsal/shared/internal/core/money"
)

// orlibDir returns the folder of OR-Library's warehouse location instances.
func orlibDir() string {
	const root = "../../../.."
	return cmp.Or(os.Getenv("REHEARSAL_ORLIB"), filepath.Join(root, "..", "shared", "data", "orlib"))
}

// orlibAmount reads a cost, which has five decimals, as minor units.
func orlibAmount(t testing.TB, text string) money.Amount {
	t.Helper()
	d, ok := money.ParseDecimal(text)
	if !ok {
		t.Fatalf("%q is not a cost", text)
	}
	return money.Currency{}.Line(d.Shift(5), 1)
}

// readORLib reads an instance: a warehouse is a supplier, its fixed cost the
// shipping, and a customer an item that is needed once.
func readORLib(t testing.TB, name string) doc.Snapshot {
	t.Helper()
	words := strings.Fields(string(buytest.Must(os.ReadFile(filepath.Join(orlibDir(), name)))))
	suppliers, items := buytest.Must(strconv.Atoi(words[0])), buytest.Must(strconv.Atoi(words[1]))
	s := blank(items, suppliers)
	for j := range suppliers {
		supplier := &s.Source.Suppliers[j]
		supplier.Terms.Shipping = orlibAmount(t, words[3+2*j])
		for i, item := range s.Request.Items {
			cost := orlibAmount(t, words[2+2*suppliers+i*(suppliers+1)+1+j])
			supplier.Offers = append(supplier.Offers, buytest.Offer(item.Name, s.Currency.Decimal(cost), 24))
		}
	}
	return s
}

func TestORLibrary(t *testing.T) {
	optima, err := os.ReadFile(filepath.Join(orlibDir(), "OPTIMA.tsv"))
	if err != nil {
		t.Skipf("the OR-Library instances are absent; name their folder in REHEARSAL_ORLIB: %v", err)
	}
	for _, row := range strings.Split(strings.TrimSpace(string(optima)), "\n")[1:] {
		fields := strings.Fields(row)
		t.Run(fields[0], func(t *testing.T) {
			if fields[0] == "capa.txt" && testing.Short() || raceDetector && fields[0] != "cap71.txt" {
				t.Skip("too large for a short run or the race detector")
			}
			_, proposal := propose(t, readORLib(t, fields[0]))
			p := titled(proposal, "Cheapest in time")
			if want := orlibAmount(t, fields[3]); p.Quoted() != want || !p.Rationale.Optimal {
				t.Errorf("total %d with notes %q, want %d, proved", p.Quoted(), proposal.Notes, want)
			}
		})
	}
}
