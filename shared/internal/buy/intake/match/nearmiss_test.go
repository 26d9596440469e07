package match_test

import (
	"slices"
	"testing"

	"github.com/rehearsal/rehearsal/shared/internal/buy/doc"
)

func TestANearMissAloneIsNotLikely(t *testing.T) {
	for _, c := range []struct{ item, right, wrong string }{
		{"grapefruit juice", "JUICE GRPFRT 64OZ", "JUICE GRAPE 64OZ"},
		{"AAA batteries", "AAA Batteries", "AAAA Batteries"},
		{"vitamin a", "Vitamin A", "Vitamin C"},
		{"type A plug", "Plug, Type A", "Type C Plug"},
		{"ice pack", "Ice Packs", "Ice 2 kg"},
		{"ice", "Ice, Value Pack", "Ice pack"},
		{"premium gasoline", "Gasoline, Premium", "Regular gasoline"},
		{"sunscreen SPF 50", "Sunscreen SPF 50", "Sunscreen SPF 30 50 ml"},
		{"6mm drill bit", "Drill bit 6 mm x 90 mm", "Drill bit 8 mm, 6 mm shank"},
		{"M6 washers", "Washers M6", "Washers M6 M8 M10"},
		{"ink 63", "Ink 63 Black", "Ink 63 XL"},
		{"large t-shirt", "T-Shirt Large", "T-Shirt 2X Large"},
		{"alcohol wipes", "Wipes, alcohol", "Wipes, 0% alcohol"},
		{"wipes without alcohol", "Wipes without alcohol", "Wipes with alcohol"},
		{"coffee beans", "Coffee Beans 1 kg", "Coffee Beans, Chocolate Covered"},
		{"rice", "Rice 1 kg", "Brown rice"},
		{"shampoo", "Shampoo 400 ml", "Carpet Shampoo 1 L"},
		{"milk 1 l", "Milk 1 l", "Oat milk 1 l"},
		{"copy paper", "Multipurpose Copy Paper Letter 20lb 5-Ream Case", "Copy Paper Legal"},
		{"copy paper A4", "A4 Copy Paper", "Copy Paper Letter"},
		{"foam", "Foam 2 m", "Foam Letter"},
		{"index cards", "Index Cards 3 x 5 Manila", "Index Card 3 x 5 Cabinet"},
	} {
		item := doc.Item{Name: c.item}
		if likelyAmong(hitsFor(item, shop(c.right))) == nil {
			t.Errorf("%q is not likely for %q", c.right, c.item)
		}
		if likelyAmong(hitsFor(item, shop(c.wrong))) != nil {
			t.Errorf("%q is likely for %q", c.wrong, c.item)
		}
	}
}

func TestARightTitleDoesNotVouchForANearMiss(t *testing.T) {
	for _, c := range []struct{ item, right, wrong string }{
		{"camping stove", "Gas Camping Stove", "Camping Stove Gas"},
		{"camping stove", "Camping Stove, Single Burner", "Camping Stove Burner"},
		{"chocolate", "Milk chocolate", "CHOCOLATE MILK"},
		{"alcohol wipes", "WIPE ALCOHOL", "Wipes without alcohol"},
		{"oxygen mask", "Oxygen Mask with Tubing", "Oxygen mask tubing"},
	} {
		item, catalogs := doc.Item{Name: c.item}, shop("A: "+c.right, "B: "+c.wrong)
		if slices.Contains(likelyAmong(hitsFor(item, catalogs)), c.wrong) {
			t.Errorf("%q is likely beside %q", c.wrong, c.right)
		}
		// A title in capitals may have its words in any order, so it is taken for the same product as a confirmed one with those words.
		if c.item != "chocolate" && slices.Contains(likelyAmong(hitsFor(item, catalogs, confirmed(c.item, "A: "+c.right))), c.wrong) {
			t.Errorf("%q is likely once %q is confirmed", c.wrong, c.right)
		}
	}
}

func TestAKindThatTwoSuppliersAgreeOnIsLikelyForOneWord(t *testing.T) {
	if likely := likelyAmong(hitsFor(doc.Item{Name: "tent"}, shop("A: Dome tent", "B: Dome Tent, 2 person", "B: Tent peg"))); len(likely) != 2 {
		t.Errorf("%q are likely", likely)
	}
}

func TestAnotherProductsSizeLeavesNoChoiceOpen(t *testing.T) {
	if likely := likelyAmong(hitsFor(doc.Item{Name: "sea salt"}, shop("Sea Salt 750 g", "Sea Salt Crisps 150 g"))); !slices.Equal(likely, []string{"Sea Salt 750 g"}) {
		t.Errorf("%q are likely", likely)
	}
}

func TestAConfirmedPartNumberFindsOnlyTheSameProduct(t *testing.T) {
	catalogs := shop("A: Trail shirt, large", "A: Trail shirt, small", "B: Kitchen scale", "C: Shirt for trails L", "D: Trail shirt, medium")
	for i := range catalogs[0].Offers {
		catalogs[0].Offers[i].MPN = "TS-1000"
	}
	likely := likelyAmong(hitsFor(doc.Item{Name: "top"}, catalogs, confirmed("top", "A: Trail shirt, large")))
	if want := []string{"Shirt for trails L", "Trail shirt, large"}; !slices.Equal(likely, want) {
		t.Errorf("%q are likely, want %q", likely, want)
	}
}
