package orders

import (
	"bytes"
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/rehearsal/rehearsal/shared/internal/core/money"
)

// A Sheet is a table to be saved as a CSV file. Its cells hold values, and no prose.
type Sheet struct {
	// Path is relative, and has forward slashes.
	Path     string
	headings []string
	rows     [][]string
}

// A column is a heading, and the cell that a line of an order has under it.
//
// Stored bundles hold sheets, and [Sheet.Check] finds their columns by heading. So columns may be
// put in any order, and one may be added that is empty for earlier runs; but a heading keeps its meaning.
type column struct {
	heading string
	cell    func(o *ShopOrder, l *ShopLine) string
}

func lineColumn(heading string, cell func(l *ShopLine) string) column {
	return column{heading, func(_ *ShopOrder, l *ShopLine) string { return cell(l) }}
}

func orderColumn(heading string, cell func(o *ShopOrder) string) column {
	return column{heading, func(o *ShopOrder, _ *ShopLine) string { return cell(o) }}
}

func count(n int64) string { return strconv.FormatInt(n, 10) }

func plain(c money.Currency, a money.Amount) string { return c.Plain(c.Decimal(a)) }

func ifPositive(c money.Currency, a money.Amount) string {
	if a <= 0 {
		return ""
	}
	return plain(c, a)
}

// sheetColumns are those of a supplier's sheet. What holds for a whole order is repeated on
// each of its lines, since a row of totals would be taken for a product by whatever imports it.
var sheetColumns = []column{
	orderColumn("order", func(o *ShopOrder) string { return strconv.Itoa(o.Turn) }),
	orderColumn("supplier", func(o *ShopOrder) string { return o.Supplier }),
	lineColumn("sku", func(l *ShopLine) string { return l.SKU }),
	lineColumn("item", func(l *ShopLine) string { return l.Item }),
	lineColumn("title", func(l *ShopLine) string { return l.Title }),
	lineColumn("quantity", func(l *ShopLine) string { return count(l.Quantity) }),
	lineColumn("pack", func(l *ShopLine) string { return count(l.Pack) }),
	lineColumn("units", func(l *ShopLine) string { return count(l.Units) }),
	lineColumn("needed", func(l *ShopLine) string { return count(l.Needed) }),
	lineColumn("unit_price", func(l *ShopLine) string { return l.Money().Plain(l.UnitPrice) }),
	lineColumn("line_total", func(l *ShopLine) string { return plain(l.Money(), l.Total) }),
	lineColumn("line_limit", func(l *ShopLine) string { return plain(l.Money(), l.Limit) }),
	lineColumn("currency", func(l *ShopLine) string { return l.Currency }),
	lineColumn("description", func(l *ShopLine) string { return l.Description }),
	lineColumn("references", func(l *ShopLine) string { return strings.Join(l.References, ", ") }),
	lineColumn("mpn", func(l *ShopLine) string { return l.MPN }),
	lineColumn("url", func(l *ShopLine) string { return l.URL }),
	orderColumn("order_shipping", func(o *ShopOrder) string { return plain(o.Money(), o.Shipping) }),
	orderColumn("order_tax", func(o *ShopOrder) string {
		if !o.TaxIncluded {
			return ""
		}
		return plain(o.Money(), o.Tax)
	}),
	orderColumn("order_total", func(o *ShopOrder) string { return plain(o.Money(), o.Total) }),
	orderColumn("order_limit", func(o *ShopOrder) string { return plain(o.Money(), o.Limit) }),
	orderColumn("order_currency", func(o *ShopOrder) string { return o.Currency }),
	orderColumn("shipping_option", func(o *ShopOrder) string { return o.ShippingOption }),
	orderColumn("discount_code", func(o *ShopOrder) string { return o.DiscountCode }),
	orderColumn("order_discount", func(o *ShopOrder) string {
		if o.DiscountCode == "" && o.Discount == 0 {
			return ""
		}
		return plain(o.Money(), o.Discount)
	}),
	lineColumn("extra_units", func(l *ShopLine) string {
		if l.Extra == 0 {
			return ""
		}
		return count(l.Extra)
	}),
	lineColumn("optional", func(l *ShopLine) string {
		if !l.Optional {
			return ""
		}
		return "yes"
	}),
	// A cell cannot start with a minus sign, so what a quote leaves unexplained has a column for each sign.
	orderColumn("order_other_charges", func(o *ShopOrder) string { return ifPositive(o.Money(), o.Other) }),
	orderColumn("order_other_savings", func(o *ShopOrder) string { return ifPositive(o.Money(), -o.Other) }),
	orderColumn("order_total_from", func(o *ShopOrder) string { return string(o.TotalFrom) }),
}

func (l *BuyingList) spareColumns() []column {
	var spare, currency string
	if l.SharedSpare != nil {
		spare, currency = plain(l.Money(), *l.SharedSpare), l.Currency
	}
	return []column{
		orderColumn("spare_shared_by_all_orders", func(*ShopOrder) string { return spare }),
		orderColumn("spare_currency", func(*ShopOrder) string { return currency }),
	}
}

// Sheets returns a sheet for each supplier, and after those each order that a distributor takes as a file.
func (l *BuyingList) Sheets() []*Sheet {
	var sheets, uploads []*Sheet
	columns := slices.Concat(sheetColumns, l.spareColumns())
	for i := range l.Orders {
		o := &l.Orders[i]
		n := slices.IndexFunc(sheets, func(s *Sheet) bool { return s.Path == o.Sheet })
		if n < 0 {
			n, sheets = len(sheets), append(sheets, newSheet(o.Sheet, columns))
		}
		sheets[n].add(columns, o, o.Lines)
		if shop := distributorOf(o); shop != nil && o.Upload != nil {
			upload := newSheet(o.Upload.File, shop.columns)
			upload.add(shop.columns, o, bySKU(o.Lines))
			uploads = append(uploads, upload)
		}
	}
	return append(sheets, uploads...)
}

func newSheet(path string, columns []column) *Sheet {
	s := &Sheet{Path: path}
	for _, c := range columns {
		s.headings = append(s.headings, c.heading)
	}
	return s
}

func (s *Sheet) add(columns []column, o *ShopOrder, lines []ShopLine) {
	for i := range lines {
		row := make([]string, len(columns))
		for j, c := range columns {
			row[j] = asText(c.cell(o, &lines[i]))
		}
		s.rows = append(s.rows, row)
	}
}

var (
	// formula matches a cell that a spreadsheet would run, with the full-width signs that some take too.
	formula = regexp.MustCompile(`^[\s\pZ]*[=+\-@＝＋－＠]`)
	// controls matches line breaks and the like, at which some importers end a row though it is quoted.
	controls = regexp.MustCompile(`[\p{Cc}\p{Zl}\p{Zp}]+`)
)

// asText keeps a cell on one line, and puts an apostrophe before one that starts like a formula.
func asText(cell string) string {
	cell = strings.TrimSpace(controls.ReplaceAllString(cell, " "))
	if formula.MatchString(cell) {
		return "'" + cell
	}
	return cell
}

const byteOrderMark = "\ufeff"

// CSV returns the sheet as RFC 4180 text in UTF-8. It starts with a byte order mark only if it
// is not plain ASCII: Excel then needs one, and many importers take it for part of a heading.
func (s *Sheet) CSV() []byte {
	var out bytes.Buffer
	w := csv.NewWriter(&out)
	w.UseCRLF = true
	_ = w.WriteAll(append([][]string{s.headings}, s.rows...)) // Writing to a buffer cannot fail.
	if utf8.RuneCount(out.Bytes()) != out.Len() {
		return append([]byte(byteOrderMark), out.Bytes()...)
	}
	return out.Bytes()
}

// IsSheet reports whether a file that starts with some bytes is a supplier's order sheet.
func IsSheet(start []byte) bool {
	first, _, _ := bytes.Cut(start, []byte{'\n'})
	return bytes.Contains(first, []byte(",line_limit,")) && bytes.Contains(first, []byte(",order_limit,"))
}

// IsLike reports whether a file that starts with some bytes is a sheet of the same sort as this one.
func (s *Sheet) IsLike(start []byte) bool {
	headings := []byte(strings.Join(s.headings, ",") + "\r\n")
	return IsSheet(start) || bytes.HasPrefix(bytes.TrimPrefix(start, []byte(byteOrderMark)), headings)
}

// Check compares a CSV file with the sheet, and returns the first line that is wrong, with a clause that says how. The
// order of columns and the quoting are free, and an empty column may be absent.
func (s *Sheet) Check(data []byte) (line int, err error) {
	r := csv.NewReader(bytes.NewReader(bytes.TrimPrefix(data, []byte(byteOrderMark))))
	headings, err := r.Read()
	if err != nil {
		return unreadable(err)
	}
	columns, err := s.columnsOf(headings)
	if err != nil {
		return 1, err
	}
	line = 1
	for _, want := range s.rows {
		got, err := r.Read()
		if errors.Is(err, io.EOF) {
			return line + 1, errors.New("it ends before the last line of the order")
		} else if err != nil {
			return unreadable(err)
		}
		line, _ = r.FieldPos(0)
		for i, column := range columns {
			if got[i] != want[column] {
				return line, fmt.Errorf("%s is %.120q, where it must be %.120q", headings[i], got[i], want[column])
			}
		}
	}
	if _, err := r.Read(); !errors.Is(err, io.EOF) {
		return line + 1, errors.New("it has a line that the order does not")
	}
	return 0, nil
}

func (s *Sheet) columnsOf(headings []string) ([]int, error) {
	columns := make([]int, len(headings))
	for i, heading := range headings {
		if columns[i] = slices.Index(s.headings, heading); columns[i] < 0 {
			return nil, fmt.Errorf("this release knows no column %.120q; if a newer release wrote it, upgrade Rehearsal", heading)
		}
	}
	for column, heading := range s.headings {
		filled := slices.ContainsFunc(s.rows, func(row []string) bool { return row[column] != "" })
		if filled && !slices.Contains(columns, column) {
			return nil, fmt.Errorf("it lacks the column %q", heading)
		}
	}
	return columns, nil
}

func unreadable(err error) (line int, _ error) {
	if wrong, ok := errors.AsType[*csv.ParseError](err); ok {
		return wrong.StartLine, fmt.Errorf("it cannot be read as CSV: %w", wrong.Err)
	}
	return 1, errors.New("it is empty")
}
