package match_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/rehearsal/rehearsal/shared/internal/buy/doc"
	"github.com/rehearsal/rehearsal/shared/internal/buy/intake/catalog"
	"github.com/rehearsal/rehearsal/shared/internal/buy/intake/match"
)

func shop(lines ...string) []*catalog.Catalog {
	c := new(catalog.Catalog)
	for _, line := range lines {
		if !strings.Contains(line, ": ") {
			line = "A: " + line
		}
		c.Offers = append(c.Offers, offer(line))
	}
	return []*catalog.Catalog{c}
}

func hitsFor(item doc.Item, catalogs []*catalog.Catalog, answers ...match.Answer) []match.Hit {
	return match.New(catalogs).Propose([]doc.Item{item}, answers, eight)[0]
}

func likelyAmong(hits []match.Hit) (titles []string) {
	for _, h := range hits {
		if h.Likely {
			titles = append(titles, h.Title())
		}
	}
	slices.Sort(titles)
	return titles
}

func confirmed(item, line string) match.Answer {
	o := offer(line)
	return match.Answer{Pairing: match.Pairing{Item: item, Supplier: o.Supplier, Key: o.Key, Title: o.Title}}
}

// Each wrong title is also tried alone, where no better one can show it up.
func TestTheRightOfferIsFirstAndAloneLikely(t *testing.T) {
	for _, c := range []struct {
		item, right string
		wrong       []string
	}{
		{"tent", "2-Person Tent", []string{"Tent peg", "Tent pegs (10)", "Peg for tent", "Peg, tent", "TENT PEG STEEL", "PEG TENT", "Tent bag", "Tent repair kit", "Toy tent", "Tentacle"}},
		{"tent", "Tent, green", []string{"Tent heater", "Tent - rainfly", "Footprint for 2-person tent", "Tent and tarp cleaner"}},
		{"large t-shirt", "Cotton T-Shirt, Large", []string{"Cotton T-Shirt, Medium", "Cotton T-Shirt, X-Large", "Cotton T-Shirt, Extra Large", "Cotton T-Shirt XL", "Cotton T-Shirt"}},
		{"gloves size M", "Gloves, medium", []string{"Gloves, large", "GLOVES LG", "Gloves S"}},
		{"blue pens", "PEN BLU 12/BX", []string{"PEN BLK 12/BX", "Pens, black", "Blue pencils", "Blue pen refills", "Blue and black pens", "Pen holder, blue", "Pens blue/black"}},
		{"blue pencils", "Pencil, blue", []string{"PEN BLU 12/BX"}},
		{"ballpoint pen medium blue", "PEN BALLPT MED BLU", []string{"PEN BALLPT FINE BLU", "PEN BALLPT MED BLK", "REFILL PEN BALLPT MED BLU"}},
		{"PEN BALLPT MED BLU", "Blue Ballpoint Pens, Medium", []string{"Black Ballpoint Pens, Medium"}},
		{"copy paper", "Copy Paper, 500 Sheets", []string{"Paper towels", "Copy paper tray", "Copy holder", "Paper"}},
		{"paper towels", "Paper Towel 2-Ply", []string{"Copy paper", "Paper towel dispenser", "DISPENSER PAPER TOWEL", "Bath towels"}},
		{"10K resistor", "Resistor 10 kOhm", []string{"Resistor 100K", "Resistor 10 ohm", "Resistor 1K", "Resistor 1.0K", "10K resistor network", "10K potentiometer"}},
		{"4.7k resistor", "Resistor 4K7", []string{"Resistor 47K", "Resistor 4R7"}},
		{"1 MOhm resistor", "Resistor 1000 kOhm", []string{"Resistor 1 mOhm"}},
		{"100nF capacitor", "Capacitor 0.1 µF", []string{"Capacitor 100 pF", "Capacitor 100uF"}},
		{"AA batteries", "Alkaline AA Battery 24pk", []string{"Alkaline AAA Battery 24pk", "AA battery charger", "AA battery holder", "Rechargeable AA batteries"}},
		{"milk 500 ml", "Milk 0,5 l", []string{"Milk 5 l", "Milk 50 ml", "Milk 500 g"}},
		{"#10 envelopes", "Envelopes No. 10", []string{"Envelopes No. 9", "Envelopes 10/pack", "Envelopes #9, 10 pack"}},
		{"screws 4x40", "Screws 4 x 40 mm", []string{"Screws 4 x 45 mm", "Screws 5x40", "Screws 40 x 4", "Screws 4x400"}},
		{"sugar", "Sugar 1 kg", []string{"Sugar-free syrup", "Sugar free", "Sugar bowl", "No sugar"}},
		{"whiteboard", "White Board 90 x 60 cm", []string{"Whiteboard markers", "Whiteboard eraser"}},
		{"Kopierpapier", "Kopier-Papier weiß", []string{"Papierkorb", "Toilettenpapier", "Kopierpapierhalter"}},
		{"USB-C cable", "USB C Cable 1 m", []string{"USB-A cable", "USB cable", "USB-C to Lightning cable", "USB-C cable organiser"}},
		{"pepper", "Pepper, 100 g", []string{"Salt and pepper", "Salt & Pepper"}},
		{"toner TN-2420", "Toner TN2420", []string{"Toner TN-2421", "Toner TN-24200", "Toner TN-2420XL", "Toner TN-2420-XL", "Compatible toner TN-2420"}},
		{"shoes size 9", "Shoes, size 9", []string{"Shoes, size 9.5", "Shoes, size 10", "Shoes, size 19"}},
		{"men's jacket", "Jacket, Men's", []string{"Women's jacket", "Kids jacket"}},
	} {
		t.Run(c.item, func(t *testing.T) {
			item := doc.Item{Name: c.item}
			if hits := hitsFor(item, shop(append(c.wrong, c.right)...)); len(hits) == 0 || hits[0].Title() != c.right || len(likelyAmong(hits[1:])) > 0 {
				t.Errorf("%q is not first, or others are likely: %q", c.right, likelyAmong(hits))
			}
			if likelyAmong(hitsFor(item, shop(c.right))) == nil {
				t.Errorf("%q is not likely", c.right)
			}
			for _, wrong := range c.wrong {
				if likelyAmong(hitsFor(item, shop(wrong))) != nil {
					t.Errorf("%q is likely", wrong)
				}
			}
		})
	}
}

func TestAnOpenChoiceIsNotLikely(t *testing.T) {
	for item, lines := range map[string][]string{
		"nitrile gloves": {"A: Nitrile gloves, medium", "B: Nitrile gloves, large"},
		"butter":         {"A: Peanut butter", "B: BUTTER UNSLTD"},
		"tent":           {"A: Tent 2 person", "B: Tent 4 person"},
		"toner":          {"A: Toner 58A", "B: Toner 26A"},
		"blue pens":      {"A: Gel pens blue", "B: Fountain pen blue"},
		"olive oil":      {"A: Olive oil 250 ml", "A: Olive oil 5 l"},
	} {
		if likely := likelyAmong(hitsFor(doc.Item{Name: item}, shop(lines...))); likely != nil {
			t.Errorf("%q are likely for %q", likely, item)
		}
	}
}

func TestAConfirmationSettlesAChoice(t *testing.T) {
	catalogs := shop("A: Nitrile gloves, medium", "A: Nitrile gloves, large", "B: GLOVE NITRILE MED", "B: GLOVE NITRILE LG")
	got := likelyAmong(hitsFor(doc.Item{Name: "nitrile gloves"}, catalogs, confirmed("Nitrile Gloves", "A: Nitrile gloves, large")))
	if want := []string{"GLOVE NITRILE LG", "Nitrile gloves, large"}; !slices.Equal(got, want) {
		t.Errorf("%q are likely, want %q", got, want)
	}
}

func TestAConfirmedTitleFindsTheOtherSuppliers(t *testing.T) {
	catalogs := shop("A: Cloud Soft Bath Tissue 24 Rolls", "B: TISSUE BATH 2PLY 96/CS", "B: PAPER COPY LTR", "C: Bath Tissue, Cloud Soft, 6 rolls", "C: Printer paper")
	item := doc.Item{Name: "toilet paper"}
	answer := confirmed(item.Name, "A: Cloud Soft Bath Tissue 24 Rolls")
	named := doc.Item{Name: item.Name, Offers: []doc.OfferRef{{Supplier: "a", Key: answer.Key}}}
	for _, hits := range [][]match.Hit{hitsFor(item, catalogs, answer), hitsFor(named, catalogs)} {
		if !hits[0].Confirmed || hits[1].Supplier() != "C" || !hits[1].Likely || hits[2].Title() != "TISSUE BATH 2PLY 96/CS" || hits[2].Likely {
			t.Errorf("the hits start with %q, %q and %q, and %q are likely", lineOf(hits[0]), lineOf(hits[1]), lineOf(hits[2]), likelyAmong(hits))
		}
	}
}

func TestARejectedOfferIsLastAndNotLikely(t *testing.T) {
	answer := confirmed("tent", "A: Dome tent")
	answer.Rejected = true
	hits := hitsFor(doc.Item{Name: "tent"}, shop("A: Dome tent", "A: Tent peg"), answer)
	if len(hits) != 2 || !hits[1].Rejected || likelyAmong(hits) != nil {
		t.Errorf("the hits are %+v", hits)
	}
}

func TestTheShorterOfTwoItemsDoesNotTakeTheOthersOffer(t *testing.T) {
	hits := match.New(shop("Sparkling water 24 cans")).Propose([]doc.Item{{Name: "water"}, {Name: "sparkling water"}}, nil, eight)
	if likelyAmong(hits[0]) != nil || likelyAmong(hits[1]) == nil {
		t.Errorf("%q is likely for water, and %q for sparkling water", likelyAmong(hits[0]), likelyAmong(hits[1]))
	}
}

func TestPartNumbers(t *testing.T) {
	catalogs := shop("A: RES 10K", "B: RES 10K", "C: RES 10K", "D: RES 10K", "E: RES 10K", "F: Resistor 10 kOhm 0402")
	for i, mpn := range []string{"RC0402FR-0710KL", "rc0402fr 0710kl", "RC0402FR-07100KL", "RC0402JR-0710KL", "RC0402FR-0710KL/T"} {
		catalogs[0].Offers[i].MPN = mpn
	}
	item := doc.Item{Name: "RC0402FR-0710KL", Description: "10K resistor 0402"}
	var got []string
	for _, h := range hitsFor(item, catalogs, confirmed(item.Name, "A: RES 10K")) {
		got = append(got, h.Supplier()+map[bool]string{true: "!"}[h.Likely])
	}
	if slices.Sort(got[2:]); strings.Join(got, " ") != "A! B! C D E F" {
		t.Errorf("the hits are %q, where ! is likely", got)
	}
}

func TestOneShopsCodeIsAnothersPeg(t *testing.T) {
	catalogs := shop("A: Dome shelter", "B: Steel peg")
	catalogs[0].Offers[0].Key, catalogs[0].Offers[1].Key = "101", "101"
	if hits := hitsFor(doc.Item{Name: "101"}, catalogs); len(hits) != 2 || !hits[0].Exact || !hits[1].Exact || likelyAmong(hits) != nil {
		t.Errorf("the hits are %+v", hits)
	}
}

func TestEverySupplierHasAShare(t *testing.T) {
	lines := []string{"B: PEN BALLPT FINE", "C: Rollerball pen"}
	for _, style := range strings.Fields("Alder Birch Cedar Elm Fir Hazel Larch Maple Oak Pine Rowan Yew") {
		lines = append(lines, "A: "+style+" pen, blue")
	}
	suppliers := map[string]int{}
	for _, h := range hitsFor(doc.Item{Name: "blue pens"}, shop(lines...)) {
		suppliers[h.Supplier()]++
	}
	if suppliers["A"] != 6 || suppliers["B"] != 1 || suppliers["C"] != 1 {
		t.Errorf("the eight are shared as %v", suppliers)
	}
}

func TestAKeyThatVariantsShareGivesWayToTheirSKUs(t *testing.T) {
	catalogs := shop("Shirt", "Shirt", "Shirt")
	for i, size := range []string{"Medium", "Large", "Large"} {
		o := &catalogs[0].Offers[i]
		o.SKU, o.Variant, o.Prices[0].From = "S-"+size[:1], size, int64(i+1)
	}
	hits := hitsFor(doc.Item{Name: "large shirts"}, catalogs)
	if len(hits) != 2 || hits[0].Key != "S-L" || len(hits[0].Rows) != 2 || !hits[0].Likely || hits[1].Likely {
		t.Errorf("the hits are %+v", hits)
	}
}

func FuzzPropose(f *testing.F) {
	f.Add("blue pens", "PEN BALLPT MED BLU 12/BX", "1-1/2\" x 4K7, M6x20 (5,000ct) テント")
	f.Add("no", "x large free", "0x 1/0 .5. 3 in 1 ' & +")
	f.Add("0", "1", "0")
	f.Add("index cards without a pack", "Index Cards 3 x 5 Manila, 0% Letter", "CARDS INDEX LTR 2X large")
	f.Fuzz(func(t *testing.T, name, x, y string) {
		catalogs := shop("A: "+x, "B: "+y)
		item := doc.Item{Name: name, Description: y}
		answers := []match.Answer{confirmed(name, "A: "+x)}
		if hits := hitsFor(item, catalogs, answers...); !slices.ContainsFunc(hits, func(h match.Hit) bool { return h.Confirmed }) || !hits[0].Used() {
			t.Errorf("the confirmed offer is missing, or one that no run uses is first, among %+v", hits)
		}
		match.Unconfirmed(catalogs, []doc.Item{item}, answers, func(string, int) bool { return true })
	})
}
