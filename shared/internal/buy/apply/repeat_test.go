package apply

import (
	"cmp"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"github.com/rehearsal/rehearsal/shared/internal/buy/brief"
	"github.com/rehearsal/rehearsal/shared/internal/buy/buytest"
	"github.com/rehearsal/rehearsal/shared/internal/buy/doc"
	"github.com/rehearsal/rehearsal/shared/internal/buy/receipt"
	"github.com/rehearsal/rehearsal/shared/internal/core/canon"
	"github.com/rehearsal/rehearsal/shared/internal/core/refusal"
	"github.com/rehearsal/rehearsal/shared/internal/core/store/sqlite"
)

// A wish is a request for one item, which A buys unless From says otherwise.
type wish struct {
	Name     string
	Quantity int64
	// Offers are the ids that it matches at A, B and C, or "" where it matches none.
	Offers [3]string
	From   string
	Street string
}

func (w wish) basis(t *testing.T, run string) *receipt.Basis {
	raw := buytest.Camping()
	raw.Request.Items = []doc.Item{{Name: w.Name, Quantity: max(1, w.Quantity)}}
	raw.Request.Plans, raw.Request.Conditions, raw.Request.Destination.Street = nil, nil, w.Street
	for i, id := range w.Offers {
		offer := buytest.Offer(w.Name, "10", 24)
		offer.ID = id
		raw.Source.Suppliers[i].Offers = []doc.Offer{offer}
	}
	raw.Source.Suppliers = slices.DeleteFunc(raw.Source.Suppliers, func(s doc.Supplier) bool { return s.Offers[0].ID == "" })
	s, _ := buytest.Freeze(t, raw)
	signed := &brief.Signed{}
	signed.Run = run
	plan := buytest.Plan(t, s, "only", []doc.Order{buytest.Order(s, "a", cmp.Or(w.From, "A"), w.Name)})
	return &receipt.Basis{Brief: signed, BriefHash: canon.Sum(nil), Plan: plan, Snapshot: s}
}

func TestTheSameGoodsAreNotBoughtTwice(t *testing.T) {
	const street = "1 Main St"
	first := wish{Name: "Dome tent", Offers: [3]string{"T-1", "T-2"}, Street: street}
	for name, c := range map[string]struct {
		second wish
		same   bool
	}{
		"the catalog has new ids":         {wish{Name: "dome tent", Offers: [3]string{"N-1"}, Street: street}, true},
		"another name and another plan":   {wish{Name: "0123456789012", Offers: [3]string{"T-1", "T-2"}, From: "B", Street: street}, true},
		"another name and another source": {wish{Name: "Tent for two", Offers: [3]string{"T-1", "", "T-3"}, Street: street}, true},
		"another shop's use of the id":    {wish{Name: "Stapler", Offers: [3]string{"", "", "T-1"}, From: "C", Street: street}, false},
		"the address in capitals":         {wish{Name: "Dome tent", Offers: first.Offers, Street: "1 MAIN ST"}, true},
		"other goods":                     {wish{Name: "Stove", Offers: [3]string{"S-1"}, Street: street}, false},
		"another quantity":                {wish{Name: "T-1", Quantity: 2, Offers: first.Offers, Street: street}, false},
		"another address":                 {wish{Name: "T-1", Offers: first.Offers, Street: "2 Main St"}, false},
	} {
		records := buytest.Must(sqlite.Open(filepath.Join(t.TempDir(), "records.db")))
		t.Cleanup(func() { buytest.Must(0, records.Close()) })
		purchases := &Store{Records: records, Now: time.Now}
		if err := purchases.Begin(t.Context(), org, first.basis(t, "first"), BeginOptions{}); err != nil {
			t.Fatal(err)
		}
		second := c.second.basis(t, "second")
		err := purchases.Begin(t.Context(), org, second, BeginOptions{})
		if refusal.Is(err, refusal.AlreadyApplied) != c.same {
			t.Errorf("%s: got %v", name, err)
		} else if c.same {
			err = purchases.Begin(t.Context(), org, second, BeginOptions{BuyAgain: true})
		}
		if err != nil {
			t.Errorf("%s: %v", name, err)
		}
	}
}
