package orders

import (
	"cmp"
	"net/url"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"
)

type distributor struct {
	name string
	// known matches its name in a supplier's name, or in the host of an offer's link.
	known   *regexp.Regexp
	columns []column
}

var (
	quantityColumn = lineColumn("Quantity", func(l *ShopLine) string { return count(l.Quantity) })
	lcscCode       = regexp.MustCompile(`^C\d+$`)
)

var distributors = []distributor{
	{"Digi-Key", regexp.MustCompile(`(?i)(^|\PL)digi[ _-]?key`), []column{
		quantityColumn,
		lineColumn("Part Number", func(l *ShopLine) string { return l.SKU }), // It takes its own number or the maker's.
		lineColumn("Customer Reference", func(l *ShopLine) string { return label(l, 48) }),
	}},
	{"Mouser", regexp.MustCompile(`(?i)(^|\PL)mouser`), []column{
		lineColumn("Mouser Part Number", func(l *ShopLine) string {
			if l.SKU == l.MPN {
				return "" // The catalog gave only the maker's number.
			}
			return l.SKU
		}),
		quantityColumn,
		lineColumn("Customer Part Number", func(l *ShopLine) string { return label(l, 21) }),
		lineColumn("Manufacturer Part Number", func(l *ShopLine) string { return l.MPN }),
	}},
	// These are the headings of LCSC's own template, with its spelling.
	{"LCSC", regexp.MustCompile(`(?i)(^|\PL)lcsc`), []column{
		quantityColumn,
		lineColumn("Manufacture Part Number", func(l *ShopLine) string {
			if lcscCode.MatchString(l.SKU) {
				return l.MPN
			}
			return cmp.Or(l.MPN, l.SKU)
		}),
		lineColumn("Manufacturer(optional)", func(*ShopLine) string { return "" }),
		lineColumn("Description(optional)", func(l *ShopLine) string { return l.Title }),
		lineColumn("LCSC Part Number(optional)", func(l *ShopLine) string { return lcscCode.FindString(l.SKU) }),
		lineColumn("Package(optional)", func(*ShopLine) string { return "" }),
		lineColumn("Customer Part Number(optional)", func(l *ShopLine) string { return label(l, 48) }),
	}},
}

// distributorOf returns the distributor that an order goes to, or nil. The supplier's name decides,
// or else the site to which all its lines link, since a supplier may be named after a file.
func distributorOf(o *ShopOrder) *distributor {
	for i := range distributors {
		if distributors[i].known.MatchString(o.Supplier) {
			return &distributors[i]
		}
	}
	for i := range distributors {
		elsewhere := func(l ShopLine) bool {
			link, err := url.Parse(l.URL)
			return err != nil || !distributors[i].known.MatchString(link.Hostname())
		}
		if !slices.ContainsFunc(o.Lines, elsewhere) {
			return &distributors[i]
		}
	}
	return nil
}

// bySKU joins the lines that buy the same thing for several items, as a cart holds it once.
// A joined line has its quantity and its references summed, and its other figures are not to be used.
func bySKU(lines []ShopLine) []ShopLine {
	type thing struct {
		sku  string
		pack int64
	}
	var joined []ShopLine
	at := map[thing]int{}
	for _, l := range lines {
		if len(l.References) == 0 {
			l.References = []string{cmp.Or(l.Description, l.Item)}
		}
		if n, seen := at[thing{l.SKU, l.Pack}]; seen {
			joined[n].Quantity += l.Quantity
			joined[n].References = slices.Concat(joined[n].References, l.References)
			continue
		}
		at[thing{l.SKU, l.Pack}] = len(joined)
		joined = append(joined, l)
	}
	return joined
}

// label returns what a distributor should print on a line's bag, in up to most characters.
// It ends in "+" if references are left out. It cuts between them, since R12 cut to R1 names another part.
func label(l *ShopLine, most int) string {
	text := strings.Join(l.References, " ")
	if utf8.RuneCountInString(text) <= most {
		return text
	}
	text = string([]rune(text)[:most])
	if space := strings.LastIndexByte(text, ' '); space > 0 {
		return text[:space] + "+"
	}
	return string([]rune(text)[:most-1]) + "+"
}
