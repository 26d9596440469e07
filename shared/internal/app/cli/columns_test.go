package cli

import (
	"strings"
	"testing"

	"github.com/rehearsal/rehearsal/shared/internal/app/service"
	"github.com/rehearsal/rehearsal/shared/internal/buy/intake/view"
)

const (
	// cartons has a pack under a heading that nothing knows, which only the pens fill.
	cartons     = "item,Gbd,price,Farbe\npens,12,5.00,blau\nink,24,9.00,rot\nruler,,2.00,klar\n"
	penRequest  = "items: [{item: pens, quantity: 12}]\nbudget: 100 USD\ndeadline: friday\ntimezone: UTC\nstress: 0\nsuppliers: {default: {shipping: 0, delivery: 1h}}\n"
	fromCartons = penRequest + "catalogs: [shop.csv]\n"
)

func TestAColumnIsAskedAboutOnceAndRemembered(t *testing.T) {
	s := newShopper(t, "shop.csv", cartons, "r.yaml", fromCartons, "ruler.yaml", strings.Replace(fromCartons, "pens", "ruler", 1))
	s.sees(s.gives(exitUsage, "run", s.path("r.yaml")), "The input has a problem.", `What does the column "Gbd" mean? It holds "12" and "24".`)
	s.costs(2400, "run", s.path("ruler.yaml"))

	s.save("answered.yaml", penRequest+"catalogs: [{file: shop.csv, columns: {gbd: Pack}}]\n")
	s.costs(500, "run", s.path("answered.yaml"))

	// Next month's export has another name, other prices and semicolons.
	s.save("july.csv", strings.NewReplacer(",", ";", "5.00", "6,00", ".", ",").Replace(cartons))
	s.save("july.yaml", penRequest+"catalogs: [july.csv]\n")
	july := s.costs(600, "run", s.path("july.yaml"))
	s.sees(s.gives(exitYes, "show", july), `An earlier answer for these headings reads "Gbd" as pack.`)

	// The run keeps its own answers.
	s.gives(exitYes, "columns", s.path("july.csv"), "--column", "Gbd=stock")
	s.gives(exitYes, "accept", july, "july")
	s.costs(7200, "run", s.path("july.yaml"))
	s.sees(s.gives(exitYes, "columns"), "catalog item, Gbd, price, Farbe \"Gbd\" as stock")
	s.sees(s.gives(exitYes, "columns", s.path("shop.csv"), "--forget"), "Forgot")
	s.gives(exitUsage, "run", s.path("july.yaml"))
}

func TestATerminalAsksAndCarriesOn(t *testing.T) {
	s := newShopper(t, "shop.csv", cartons, "r.yaml", fromCartons)
	// Input that ends leaves the question open.
	_, asked := s.types("nonsense\n", exitUsage, "run", s.path("r.yaml"))
	s.sees(asked, "2 Gbd ? 12 | 24 | -", "Units in a pack (pack)")
	report, _ := s.types("?\npack\n9\n\n", exitYes, "run", s.path("r.yaml"))
	s.sees(report, "$5.00")
	s.costs(500, "run", s.path("r.yaml"))
}

func TestATableInAnotherLanguageIsChosenColumnByColumn(t *testing.T) {
	s := newShopper(t, "tilaus.csv", "Nimike;Tarve\nkynä;12\nmuste;3\n")
	s.gives(exitYes, "columns", s.path("tilaus.csv"), "--as", "list", "--column", "Nimike=item", "--column", "Tarve=quantity")
	var v view.CatalogView
	if s.decodes(&v, exitYes, "catalog", s.path("tilaus.csv")); summary(&v) != "12 × kynä; 3 × muste" {
		t.Errorf("as a list it reads %s", summary(&v))
	}

	s.save("hinnat.csv", "Nimike;Hinta\nkynä;1,50\nmuste;3,20\n")
	s.gives(exitYes, "columns", s.path("hinnat.csv"), "--column", "Nimike=item", "--column", "column 2=price")
	v = view.CatalogView{}
	if s.decodes(&v, exitYes, "catalog", s.path("hinnat.csv")); summary(&v) != "kynä at 1.50; muste at 3.20" {
		t.Errorf("as a catalog it reads %s", summary(&v))
	}
}

func TestCatalogShowsWhatIsInDoubt(t *testing.T) {
	s := newShopper(t, "shop.csv", cartons)
	var shown struct {
		view.CatalogView
		Error struct {
			Message string `json:"message"`
		} `json:"error"`
	}
	s.decodes(&shown, exitUsage, "catalog", s.path("shop.csv"))
	if o := shown.Offers; len(o) != 3 || !o[0].InDoubt || o[2].InDoubt || len(shown.Questions) != 1 || !strings.Contains(shown.Error.Message, `"Gbd"`) {
		t.Errorf("got %+v", shown)
	}
	s.sees(s.gives(exitYes, "catalog", s.path("shop.csv"), "--column", "Gbd=pack"), "pack of 12 for 5.00")
	var all service.Layouts
	if s.decodes(&all, exitYes, "columns"); len(all.Items) != 0 {
		t.Errorf("a trial answer was remembered: %v", all.Items)
	}
}

func TestSlipsInAnswers(t *testing.T) {
	s := newShopper(t, "shop.csv", cartons, "feed.json", `{"@context": "https://schema.org", "@type": "Product", "sku": "pens", "offers": {"price": 1, "priceCurrency": "USD"}}`)
	for columns, want := range map[string]string{
		"shop.csv, columns: {Gdb: pack}":     `There is no column "Gdb"`,
		"shop.csv, columns: {Gbd: pak}":      "Did you mean pack?",
		"shop.csv, columns: {Gbd: quantity}": `cannot mean "quantity"`,
		"shop.csv, columns: {Gbd: }":         `It is not said what the column "Gbd" means.`,
		"shop.csv, columns: [Gbd]":           "Write it as {Case Pack: pack, Notes: ignore}.",
		"feed.json, columns: {Gbd: pack}":    "it is not read as a table",
	} {
		s.save("r.yaml", penRequest+"catalogs: [{file: "+columns+"}]\n")
		s.sees(s.gives(exitUsage, "run", s.path("r.yaml")), "The input has a problem.", want)
	}
	s.sees(s.gives(exitUsage, "columns", s.path("shop.csv"), "--column", "Gdb=pack"), `There is no column "Gdb".`)
	s.sees(s.gives(exitUsage, "columns", s.path("shop.csv"), "--column", "Gbd"), "both a heading and a meaning")
	s.sees(s.gives(exitUsage, "columns", s.path("feed.json")), "is not a table")
	s.sees(s.gives(exitUsage, "columns", s.path("shop.csv"), "--forget"), "Nothing is remembered")
}

func TestColumnsAndAgainOnAServer(t *testing.T) {
	l, _ := loggedIn(t)
	dir := t.TempDir()
	shop := l.write(dir, "shop.csv", "Nimike,Gbd,Hinta\npens,12,5.00\n")
	first, _ := l.rehearse("run", l.write(dir, "answered.yaml", penRequest+"catalogs: [{file: shop.csv, columns: {Nimike: item, Gbd: pack, Hinta: price}}]\n"))
	l.write(dir, "shop.csv", "Nimike,Gbd,Hinta\npens,12,6.00\n")
	l.run(exitYes, "$6.00", "run", l.write(dir, "r.yaml", fromCartons))
	l.run(exitYes, "pack of 12", "catalog", shop)
	l.run(exitYes, "$7.00 more", "again", first, "--quantity", "pens=24")
	l.run(exitYes, "Forgot", "columns", shop, "--forget")
}
