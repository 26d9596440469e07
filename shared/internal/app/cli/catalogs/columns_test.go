package catalogs_test

import (
	"strings"
	"testing"

	"github.com/rehearsal/rehearsal/shared/internal/app/cli/clitest"
	"github.com/rehearsal/rehearsal/shared/internal/app/service/catalogs"
	"github.com/rehearsal/rehearsal/shared/internal/buy/intake/view"
)

const (
	// cartons has a pack under a heading that nothing knows, which only the pens fill.
	cartons     = "item,Gbd,price,Farbe\npens,12,5.00,blau\nink,24,9.00,rot\nruler,,2.00,klar\n"
	penRequest  = "items: [{item: pens, quantity: 12}]\nbudget: 100 USD\ndeadline: friday\ntimezone: UTC\nstress: 0\nsuppliers: {default: {shipping: 0, delivery: 1h}}\n"
	fromCartons = penRequest + "catalogs: [shop.csv]\n"
)

func TestAColumnIsAskedAboutOnceAndRemembered(t *testing.T) {
	t.Parallel()
	s := clitest.New(t, "shop.csv", cartons, "r.yaml", fromCartons, "ruler.yaml", strings.Replace(fromCartons, "pens", "ruler", 1))
	s.Sees(s.Gives(2, "run", s.Path("r.yaml")), "The input has a problem.", `What does the column "Gbd" mean? It holds "12" and "24".`)
	s.Costs(2400, "run", s.Path("ruler.yaml"))

	s.Save("answered.yaml", penRequest+"catalogs: [{file: shop.csv, columns: {gbd: Pack}}]\n")
	s.Costs(500, "run", s.Path("answered.yaml"))

	// Next month's export has another name, other prices and semicolons.
	s.Save("july.csv", strings.NewReplacer(",", ";", "5.00", "6,00", ".", ",").Replace(cartons))
	s.Save("july.yaml", penRequest+"catalogs: [july.csv]\n")
	july := s.Costs(600, "run", s.Path("july.yaml"))
	s.Sees(s.Gives(0, "show", july), `An earlier answer for these headings reads "Gbd" as pack.`)

	// The run keeps its own answers.
	s.Gives(0, "columns", s.Path("july.csv"), "--column", "Gbd=stock")
	s.Gives(0, "accept", july, "july")
	s.Costs(7200, "run", s.Path("july.yaml"))
	s.Sees(s.Gives(0, "columns"), "catalog item, Gbd, price, Farbe \"Gbd\" as stock")
	s.Sees(s.Gives(0, "columns", s.Path("shop.csv"), "--forget"), "Forgot")
	s.Gives(2, "run", s.Path("july.yaml"))
}

func TestATerminalAsksAndCarriesOn(t *testing.T) {
	t.Parallel()
	s := clitest.New(t, "shop.csv", cartons, "r.yaml", fromCartons)
	// Input that ends leaves the question open.
	_, asked := s.Types("nonsense\n", 2, "run", s.Path("r.yaml"))
	s.Sees(asked, "2 Gbd ? 12 | 24 | -", "Units in a pack (pack)")
	report, _ := s.Types("?\npack\n9\n\n", 0, "run", s.Path("r.yaml"))
	s.Sees(report, "$5.00")
	s.Costs(500, "run", s.Path("r.yaml"))
}

func TestATableInAnotherLanguageIsChosenColumnByColumn(t *testing.T) {
	t.Parallel()
	s := clitest.New(t, "tilaus.csv", "Nimike;Tarve\nkynä;12\nmuste;3\n")
	s.Gives(0, "columns", s.Path("tilaus.csv"), "--as", "list", "--column", "Nimike=item", "--column", "Tarve=quantity")
	var v view.CatalogView
	if s.Decodes(&v, 0, "catalog", s.Path("tilaus.csv")); summary(&v) != "12 × kynä; 3 × muste" {
		t.Errorf("as a list it reads %s", summary(&v))
	}

	s.Save("hinnat.csv", "Nimike;Hinta\nkynä;1,50\nmuste;3,20\n")
	s.Gives(0, "columns", s.Path("hinnat.csv"), "--column", "Nimike=item", "--column", "column 2=price")
	v = view.CatalogView{}
	if s.Decodes(&v, 0, "catalog", s.Path("hinnat.csv")); summary(&v) != "kynä at 1.50; muste at 3.20" {
		t.Errorf("as a catalog it reads %s", summary(&v))
	}
}

func TestCatalogShowsWhatIsInDoubt(t *testing.T) {
	t.Parallel()
	s := clitest.New(t, "shop.csv", cartons)
	var shown struct {
		view.CatalogView
		Error struct {
			Message string `json:"message"`
		} `json:"error"`
	}
	s.Decodes(&shown, 2, "catalog", s.Path("shop.csv"))
	if o := shown.Offers; len(o) != 3 || !o[0].InDoubt || o[2].InDoubt || len(shown.Questions) != 1 || !strings.Contains(shown.Error.Message, `"Gbd"`) {
		t.Errorf("got %+v", shown)
	}
	s.Sees(s.Gives(0, "catalog", s.Path("shop.csv"), "--column", "Gbd=pack"), "pack of 12 for 5.00")
	var all catalogs.Layouts
	if s.Decodes(&all, 0, "columns"); len(all.Items) != 0 {
		t.Errorf("a trial answer was remembered: %v", all.Items)
	}
}

func TestSlipsInAnswers(t *testing.T) {
	t.Parallel()
	s := clitest.New(t, "shop.csv", cartons, "feed.json", `{"@context": "https://schema.org", "@type": "Product", "sku": "pens", "offers": {"price": 1, "priceCurrency": "USD"}}`)
	for columns, want := range map[string]string{
		"shop.csv, columns: {Gdb: pack}":     `There is no column "Gdb"`,
		"shop.csv, columns: {Gbd: pak}":      "Did you mean pack?",
		"shop.csv, columns: {Gbd: quantity}": `cannot mean "quantity"`,
		"shop.csv, columns: {Gbd: }":         `It is not said what the column "Gbd" means.`,
		"shop.csv, columns: [Gbd]":           "Write it as {Case Pack: pack, Notes: ignore}.",
		"feed.json, columns: {Gbd: pack}":    "it is not read as a table",
	} {
		s.Save("r.yaml", penRequest+"catalogs: [{file: "+columns+"}]\n")
		s.Sees(s.Gives(2, "run", s.Path("r.yaml")), "The input has a problem.", want)
	}
	s.Sees(s.Gives(2, "columns", s.Path("shop.csv"), "--column", "Gdb=pack"), `There is no column "Gdb".`)
	s.Sees(s.Gives(2, "columns", s.Path("shop.csv"), "--column", "Gbd"), "both a heading and a meaning")
	s.Sees(s.Gives(2, "columns", s.Path("feed.json")), "is not a table")
	s.Sees(s.Gives(2, "columns", s.Path("shop.csv"), "--forget"), "Nothing is remembered")
}

func TestColumnsAndAgainOnAServer(t *testing.T) {
	t.Parallel()
	l := clitest.New(t).SignIn()
	dir := t.TempDir()
	shop := l.SaveIn(dir, "shop.csv", "Nimike,Gbd,Hinta\npens,12,5.00\n")
	first, _ := l.Rehearse("run", l.SaveIn(dir, "answered.yaml", penRequest+"catalogs: [{file: shop.csv, columns: {Nimike: item, Gbd: pack, Hinta: price}}]\n"))
	l.SaveIn(dir, "shop.csv", "Nimike,Gbd,Hinta\npens,12,6.00\n")
	l.Expect(0, "$6.00", "run", l.SaveIn(dir, "r.yaml", fromCartons))
	l.Expect(0, "pack of 12", "catalog", shop)
	l.Expect(0, "$7.00 more", "again", first, "--quantity", "pens=24")
	l.Expect(0, "Forgot", "columns", shop, "--forget")
}

func TestARequestsColumnsJoinThoseThatAServerRemembers(t *testing.T) {
	t.Parallel()
	l := clitest.New(t).SignIn()
	dir := t.TempDir()
	l.Expect(0, "remembered", "columns", l.SaveIn(dir, "shop.csv", cartons), "--column", "Gbd=pack")
	l.Expect(0, "$5.00", "run", l.SaveIn(dir, "r.yaml", penRequest+"catalogs: [{file: shop.csv, columns: {Farbe: ignore}}]\n"))
	l.Expect(0, `"Farbe" as ignore, "Gbd" as pack`, "columns")
}

func TestAgainAsksAboutANewColumnAndOffersTheEarlierAnswers(t *testing.T) {
	t.Parallel()
	s := clitest.New(t, "shop.csv", cartons, "r.yaml", fromCartons)
	s.Gives(0, "columns", s.Path("shop.csv"), "--column", "Gbd=pack")
	first := s.Costs(500, "run", s.Path("r.yaml"))
	s.Save("shop.csv", "item,Gbd,price,Farbe,Notiz\npens,12,6.00,blau,neu\n")
	s.Sees(s.Gives(2, "again", first), "rehearsal columns --column")
	report, asked := s.Types("\n", 0, "again", first)
	s.Sees(asked, `was read with "Gbd" as pack`)
	s.Sees(report, "$1.00 more")
}
