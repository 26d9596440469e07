package intake_test

import (
	"fmt"
	"strings"
	"testing"
)

func TestRecheck(t *testing.T) {
	replace := func(pairs ...string) folder { return offers(strings.NewReplacer(pairs...).Replace(camping)) }
	frozen := offers(camping).freeze(t, ask("suppliers: {C: {shipping: 5}}"))
	for name, tt := range map[string]struct {
		now  folder
		want []string
	}{
		"unrelated product":  {offers(camping + "b,stove,5,EUR,1,99,9h\nZ,peg,x,,,,\n"), nil},
		"large count":        {replace(",10,", ",7,"), nil},
		"overridden term":    {replace("10.00,120h", "11.00,120h"), nil},
		"price":              {replace("129.00", "139.00"), []string{"B's tent went from $129.00 to $139.00"}},
		"new offer":          {offers(camping + "D,tent,99,USD,,0,1h\n"), []string{"D now offers tent at $99.00"}},
		"shipping":           {replace("10.00,42h", "12.00,42h"), []string{"B's shipping went from $10.00 to $12.00"}},
		"low stock":          {replace("20.00,USD,10", "20.00,USD,1"), []string{"B has only 1 lantern left"}},
		"sold out":           {replace("129.00,USD,10", "129.00,USD,0"), []string{"B has sold out of tent"}},
		"delivery":           {replace("42h\nB", "3 days\nB"), []string{"The delivery of B's tent went from 42h to 3 days"}},
		"withdrawn":          {replace("B,tent", "B,yurt"), []string{"B no longer offers tent"}},
		"no longer matches":  {replace("tent", "yurt"), []string{"Nobody offers tent any more", "A no*", "B no*", "C no*"}},
		"bad row":            {replace("129.00", "x"), []string{`Line 4 of offers.csv can no longer be used: The price "x" is not a price`}},
		"catalog gone":       {folder{}, []string{"A catalog can no longer be read: There is no file offers.csv"}},
		"catalog unreadable": {offers(""), []string{"offers.csv can no longer be read: The catalog is empty"}},
	} {
		t.Run(name, func(t *testing.T) { expect(t, tt.now.recheck(t, frozen), tt.want...) })
	}
}

// No column may change the source without a sentence of its own.
func TestRecheckNamesEveryColumn(t *testing.T) {
	const header, row = "supplier,item,price,shipping,delivery", "A,tent,5,1,1h"
	frozen := offers(table(header+" / "+row)).freeze(t, ask(tentOnly))
	for column, cell := range map[string]string{
		"title": "Tent", "url": "https://a.example", "pack": "2", "multiple": "2", "min_quantity": "2", "stock": "1",
		"sale_price": "4", "available_from": "2027-07-01", "free_shipping_over": "9", "minimum_order": "9", "tax": "0",
		"delivers_by": "9:00", "cutoff": "9:00", "timezone": "UTC", "working_days": "daily", "holidays": "2027-07-01",
		"cancellable": "yes", "ucp": "https://a.example",
	} {
		t.Run(column, func(t *testing.T) {
			changes := offers(table(header+","+column+" / "+row+","+cell)).recheck(t, frozen)
			if len(changes) != 1 || strings.Contains(changes[0], "detail") {
				t.Errorf("changes = %q", changes)
			}
		})
	}
}

func TestChangesAreBounded(t *testing.T) {
	more := camping
	for i := range 100 {
		more += fmt.Sprintf("S%d,tent,1,USD,,1,1h\n", i)
	}
	changes := offers(more).recheck(t, offers(camping).freeze(t, ask()))
	if len(changes) != 20 || changes[19] != "And 81 more changes" {
		t.Errorf("changes = %q", changes)
	}
}

func TestANewOfferIsPricedByARateThatTheRunDidNotUse(t *testing.T) {
	frozen := offers(camping).freeze(t, ask("rates: {EUR: 2}"))
	expect(t, offers(camping).recheck(t, frozen))
	expect(t, offers(camping+"D,tent,40,EUR,,0,1h\n").recheck(t, frozen), "D now offers tent at €40.00")
}
