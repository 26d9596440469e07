package catalogs_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/rehearsal/rehearsal/shared/internal/app/cli/clitest"
	"github.com/rehearsal/rehearsal/shared/internal/buy/intake/view"
)

// A fileCase is a folder in testdata/cases with files as people really have them, and their right result.
// The data is invented, and the results are model-labelled.
type fileCase struct {
	// file is shown with the catalog command, and reads gives its offers or items. Without one, request.yaml is run.
	file, reads string
	// costs is what the recommended plan is quoted at. Without it, the run ends with status and says so.
	costs  int64
	status int
	says   string
}

var fileCases = map[string]fileCase{
	"01-merged-by-value":            {file: "bom.csv", reads: "3 × 47k, Thin film resistor; 1 × 47k, Rotary potentiometer"},
	"02-placeholder-part-number":    {file: "bom.csv", reads: "2 × 18pF ceramic capacitor; 1 × 220R resistor; 1 × QX-4410"},
	"03-tax-added-twice":            {costs: 5950},
	"04-arrival-time-dropped":       {status: 1, says: "Saturday 2:00 AM"},
	"05-price-per-hundred":          {costs: 900},
	"06-sale-that-is-over":          {costs: 4000},
	"07-not-for-sale":               {file: "products.csv", reads: "PN-1 at 22.00, stock 4"},
	"08-prestashop-price":           {file: "products.csv", reads: "OL-5 at 45.00, stock 20; JR-1 at 4.00, stock 20"},
	"09-sale-price-zero":            {file: "products.csv", reads: "WT-1 at 64.00; CU-1 at 15.00, usually 20.00"},
	"10-distributor-number-dropped": {costs: 400},
	"11-cart-quantity-as-stock":     {file: "cart.csv", reads: "900-HD20-ND at 2.00"},
	"12-quantity-column-unread":     {file: "order.csv", reads: "5 × 900-CAP47-ND; 2 × 900-FUSE1-ND"},
	"13-table-read-as-lines":        {costs: 420},
	"14-designator-as-name":         {file: "bom.csv", reads: "1 × Male header 1x4; 2 × ZR-330"},
	"15-not-fitted-is-bought":       {file: "bom.csv", reads: "1 × ZR-12K"},
	"16-ods-refused":                {file: "bom.ods", reads: "2 × QX-4410; 10 × ZR-100"},
	"17-microdata-page":             {file: "page.html", reads: "GT-3 at 7.40 GBP"},
	"18-pack-in-words":              {file: "prices.csv", reads: "Party candles at 3.50; Paper cups at 4.00 for 20; Chalk at 2.40 for 12"},
	"19-woocommerce-translated":     {file: "export.csv", reads: "MK-1 at 18.50, usually 22.90, stock 7"},
	"20-kicost-not-recalculated":    {file: "quote.xlsx", status: 2, says: "calculated"},
	"21-list-preview-refused":       {file: "bom.csv", reads: "2 × 330uF; 1 × Barrel jack"},
	"22-only-price-column":          {file: "prices.csv", reads: "RC-5 at 11.20"},
	"23-designator-ranges":          {file: "bom.csv", reads: "4 × C9000003; 4 × C9000004"},
	"24-handling-time-dropped":      {status: 1, says: "No plan"},
	"25-case-pack":                  {costs: 500},
	"26-breaks-in-columns":          {costs: 5000},
	"27-part-of-a-reel":             {costs: 2500},
	"28-alternate-part":             {costs: 100},
	"29-nearest-by-spelling":        {status: 2, says: `Nearest: "BIC Round Stic Ballpoint Pen, Medium, Blue`},
}

func TestPeoplesOwnFiles(t *testing.T) {
	t.Parallel()
	folders, err := os.ReadDir("testdata/cases")
	if err != nil || len(folders) != len(fileCases) {
		t.Fatalf("there are %d folders for %d cases: %v", len(folders), len(fileCases), err)
	}
	for name, c := range fileCases {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			s := clitest.New(t)
			args := []string{"run", filepath.Join("testdata/cases", name, "request.yaml")}
			if c.file != "" {
				args = []string{"catalog", filepath.Join("testdata/cases", name, c.file), "--at", "2027-06-07T09:00Z"}
			}
			switch {
			case c.costs != 0:
				s.Costs(c.costs, args...)
			case c.says != "":
				s.Sees(s.Gives(c.status, args...), c.says)
			default:
				var v view.CatalogView
				s.Decodes(&v, 0, args...)
				if summary(&v) != c.reads {
					t.Errorf("got  %s\nwant %s", summary(&v), c.reads)
				}
			}
		})
	}
}

// summary gives a list's items, or the offers that can be bought.
func summary(v *view.CatalogView) string {
	var said []string
	if v.List != nil {
		for _, item := range v.List.Items {
			said = append(said, strings.Join(append([]string{fmt.Sprintf("%d × %s", item.Quantity, item.Name)}, item.AnyOf...), " or "))
		}
	}
	for _, o := range v.Offers {
		price := o.Price
		if o.Pack > 1 {
			price = fmt.Sprintf("%s for %d", o.PackPrice, o.Pack)
		}
		line := strings.TrimSpace(o.Item + " at " + price + " " + o.Currency)
		if o.Sale != nil && o.Sale.Active {
			line += ", usually " + o.Sale.Regular
		}
		if o.Stock != nil {
			line += fmt.Sprint(", stock ", *o.Stock)
		}
		if o.Available {
			said = append(said, line)
		}
	}
	return strings.Join(said, "; ")
}
