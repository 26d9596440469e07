package intake_test

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/rehearsal/rehearsal/shared/internal/buy/intake"
	"github.com/rehearsal/rehearsal/shared/internal/buy/intake/match"
	"github.com/rehearsal/rehearsal/shared/internal/core/refusal"
)

const twoShops = `supplier,item,sku,title,price,shipping,delivery
A,101,,Dome tent,100,0,24h
A,shirt,SH-M,Shirt medium,10,0,24h
A,shirt,SH-L,Shirt large,12,0,24h
B,101,,Steel peg,1,0,24h
B,shelter,,Bus shelter,2,0,24h
`

func remembering(in intake.Input, answers ...match.Answer) intake.Input {
	in.Recall = func(context.Context, []string) ([]match.Answer, error) { return answers, nil }
	return in
}

func answer(item, supplier, key, title string) match.Answer {
	return match.Answer{Pairing: match.Pairing{Item: item, Supplier: supplier, Key: key, Title: title}}
}

func (f folder) freezeWith(t *testing.T, request string, answers ...match.Answer) *intake.Frozen {
	t.Helper()
	frozen, err := intake.Freeze(t.Context(), remembering(f.input(request), answers...))
	if err != nil {
		t.Fatal(err)
	}
	expect(t, f.recheck(t, frozen))
	return frozen
}

func titlesIn(frozen *intake.Frozen) (titles []string) {
	for _, s := range frozen.Snapshot.Source.Suppliers {
		for _, o := range s.Offers {
			titles = append(titles, s.Name+": "+o.Title)
		}
	}
	return titles
}

func TestAnItemTakesExactlyTheOffersThatItNames(t *testing.T) {
	shops := offers(twoShops)
	request := ask("items: [{item: shelter, offers: [{supplier: a, key: 101}]}, {item: top, offers: [{supplier: A, key: sh-l}]}]", "conditions: [{kind: stock_out, item: shelter}]")
	expect(t, titlesIn(shops.freezeWith(t, request, answer("shelter", "B", "101", "Steel peg"))), "A: Dome tent", "A: Shirt large")
	expect(t, shops.problems(t, ask("items: [shelter, {item: top, offers: [{supplier: B, key: SH-L}, {supplier: Z, key: 101}]}]")),
		`*B has no offer with the key "SH-L".*[items[1].offers]`, `*No catalog has a supplier named "Z".*[items[1].offers]`)
	expect(t, shops.problems(t, ask("items: [{item: shelter, offers: [101, {key: 101}]}]")), "*[items[0].offers[0]]", "*[items[0].offers[1].supplier]")
}

func TestARunKeepsTheMatchesThatItUsed(t *testing.T) {
	used := answer("Tents", "A", "101", "Dome tent")
	frozen := offers(twoShops).freezeWith(t, ask("items: [tents]"), used, answer("tents", "A", "gone", "Old tent"), answer("pegs", "B", "101", "Steel peg"))
	expect(t, titlesIn(frozen), "A: Dome tent")
	if !slices.Equal(frozen.Recipe.Matches, []match.Answer{used}) {
		t.Errorf("the recipe has %+v", frozen.Recipe.Matches)
	}
}

func TestAKeyThatHasBecomeAnotherProductIsNotBought(t *testing.T) {
	tent, request := answer("tents", "A", "101", "Dome tent"), ask("items: [tents]")
	frozen := offers(twoShops).freezeWith(t, request, tent)
	offers(strings.Replace(twoShops, "Dome tent", "TENTS - DOME", 1)).freezeWith(t, request, tent)

	later, lapse := offers(strings.Replace(twoShops, "Dome tent", "Dome tent footprint", 1)), `*A's 101 was "Dome tent" when it was confirmed for "tents", and is now "Dome tent footprint"*`
	if changes := later.recheck(t, frozen); len(changes) == 0 || !matches(changes[0], lapse) {
		t.Errorf("the changes are %q", changes)
	}
	if _, err := intake.Freeze(t.Context(), remembering(later.input(request), tent)); err == nil || !matches(err.Error(), lapse) {
		t.Errorf("with no other offer, the run gives %v", err)
	}
	other := later.freezeWith(t, request, tent, answer("tents", "B", "shelter", "Bus shelter"))
	expect(t, titlesIn(other), "B: Bus shelter")
	expect(t, other.Warnings, "*read as USD*", lapse)
}

func TestARejectedOfferIsLeftOutDespiteItsName(t *testing.T) {
	peg := answer("101", "B", "101", "Steel peg")
	peg.Rejected = true
	frozen := offers(twoShops).freezeWith(t, ask("items: ['101']"), peg)
	expect(t, titlesIn(frozen), "A: Dome tent")
	expect(t, frozen.Warnings, "*read as USD*", "B's 101 has the name of the item*rejected*")
}

func TestAFaultInAConfirmedOfferIsReportedAsThat(t *testing.T) {
	_, err := intake.Freeze(t.Context(), remembering(offers(strings.Replace(twoShops, "tent,100", "tent,1O0", 1)).input(ask("items: [tents]")), answer("tents", "A", "101", "Dome tent")))
	if why := refusal.As(err); why == nil || len(why.Problems) != 1 || why.Problems[0].Field != "price" {
		t.Errorf("the run gives %v", err)
	}
}

func TestManyUnmatchedItemsAreOneCause(t *testing.T) {
	var names []string
	for i := range 25 {
		names = append(names, fmt.Sprintf("widget %c", 'a'+i))
	}
	_, err := intake.Freeze(t.Context(), offers(twoShops).input(ask("items: ["+strings.Join(names, ", ")+"]")))
	why := refusal.As(err)
	if why == nil || len(why.Problems) != 25 || why.Problems[24].Field != "items[24]" || !strings.HasPrefix(why.Message, "25 items") || strings.Count(why.Error(), "rehearsal match") != 1 {
		t.Errorf("the run gives %v", err)
	}
	expect(t, offers(twoShops).with("list.txt", strings.Join(names, "\n")).problems(t, ask("items: list.txt")),
		`list.txt:1: No offer matches 25 items: "widget a", * and "widget y". Choose offers with rehearsal match*`)
}
