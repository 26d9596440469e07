package view_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/rehearsal/rehearsal/shared/internal/buy/intake"
	"github.com/rehearsal/rehearsal/shared/internal/buy/intake/catalog"
	"github.com/rehearsal/rehearsal/shared/internal/buy/intake/view"
	"github.com/rehearsal/rehearsal/shared/internal/core/input/value"
)

func read(t *testing.T, table string) *catalog.Catalog {
	t.Helper()
	c, err := intake.ReadCatalog(intake.File{Label: "shop.csv", Data: []byte(table)}, intake.Options{})
	if err != nil {
		t.Fatal(err)
	}
	return c
}

func same(t *testing.T, want string, got ...any) {
	t.Helper()
	if said := strings.TrimSpace(fmt.Sprintln(got...)); said != want {
		t.Errorf("got %s, want %s", said, want)
	}
}

func TestAPriceIsForOneUnit(t *testing.T) {
	v := view.Of("", read(t, `item,price,currency,pack,min_quantity,stock,url
cell,10,USD,4,,,javascript:alert(1)
peg,10,USD,3,,0,
screw,0.08,USD,,100,,
screw,0.105,USD,,1,500,
cup,80,JPY,,,,
`), view.Options{})
	cell, peg, screw, cup := v.Offers[0], v.Offers[1], v.Offers[2], v.Offers[3]
	same(t, "2.50 10.00 <nil> true", cell.Price, cell.PackPrice, cell.Stock, cell.URL == "")
	same(t, "3.33333333 false", peg.Price, peg.Available)
	same(t, "0.105 [{1 0.105} {100 0.08}] 500", screw.Price, screw.Breaks, *screw.Stock)
	same(t, "80 shop {4 3 4 0 1}", cup.Price, cup.Supplier, v.Totals)
}

func TestASaleEndsInTheSuppliersZone(t *testing.T) {
	c := read(t, "item,price,currency,timezone\ntent,100,USD,Asia/Tokyo\n")
	until, _ := value.Notation{}.Moment("2027-06-10")
	c.Offers[0].Sale = &catalog.Sale{Each: "80", Until: until}
	end := time.Date(2027, time.June, 10, 15, 0, 0, 0, time.UTC)
	same(t, "80.00 100.00", view.Of("", c, view.Options{At: end.Add(-time.Second)}).Offers[0].Price, view.Of("", c, view.Options{At: end}).Offers[0].Price)
}

func TestNeeds(t *testing.T) {
	v := view.Of("", read(t, "supplier,item,price,shipping,delivery\nA,tent,9,0,24h\nB,tent,9,,\nB,mat,cheap,,\n"), view.Options{})
	same(t, "[currency] [currency shipping delivery] 4 true", v.Suppliers[0].Needs, v.Suppliers[1].Needs, v.Skipped[0].Line, v.Skipped[0].Faulty)
	v = view.Of("", read(t, "item,price,currency,stock\ntent,9,USD,0\n"), view.Options{})
	same(t, "true", strings.HasPrefix(v.Warnings[0], "It has no offer that can be bought"))
}

func TestPages(t *testing.T) {
	c := read(t, "item,price\ntent peg,1\nmat,1\ndome tent,1\ntent,1\n")
	first, last := view.Of("", c, view.Options{Search: "tents", Limit: 2}), view.Of("", c, view.Options{Search: "tents", From: 2, Limit: 2})
	same(t, "tent dome tent 2 tent peg 0 3", first.Offers[0].Item, first.Offers[1].Item, first.Next, last.Offers[0].Item, last.Next, last.Totals.Matching)
	same(t, "0", len(view.Of("", c, view.Options{From: 99, Limit: 2}).Offers))
}

func TestAKeyDoesNotBringInAnotherShopsPeg(t *testing.T) {
	finder := view.Finder{Options: view.Options{Search: "tent", Limit: 1}}
	finder.Add("pegs", read(t, "item,title,price\n101,Tent peg,1\n"))
	finder.Add("tents", read(t, "item,title,price\n101,Dome tent,90\n"))
	best := finder.Best()
	same(t, "1 tents Dome tent false", len(best), best[0].Catalog, best[0].Key, best[0].KeyShared)
}
