package table

import (
	"errors"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/xuri/excelize/v2"

	"github.com/rehearsal/rehearsal/shared/internal/core/input/value"
)

// Limits on what is kept of a workbook's number formats. Excel's own are lower.
const (
	maxStyles     = 1 << 17
	maxFormats    = 1 << 10
	maxFormatSize = 512
	maxRemembered = 1 << 16
)

type formats struct {
	from1904 bool
	// ofStyle holds each style's format, and codes the formats that are the workbook's own.
	ofStyle []int
	codes   map[int]string
	// scratch is a workbook in whose first cell Excelize formats a number. scratchStyles holds its style for each format.
	scratch       *excelize.File
	scratchStyles map[int]int
	known         map[formatted]string
}

type formatted struct {
	stored string
	format int
}

func (f *formats) readStyle(e *element) error {
	id, _ := strconv.Atoi(e.get("numFmtId"))
	switch {
	case e.closed:
	case e.name == "xf" && e.parent == "cellXfs":
		f.addStyle(id)
	case e.name == "numFmt" && e.parent == "numFmts":
		f.define(id, e.get("formatCode"))
	}
	return nil
}

func (f *formats) addStyle(format int) {
	if len(f.ofStyle) < maxStyles {
		f.ofStyle = append(f.ofStyle, format)
	}
}

// define records a format of the workbook's own, such as 0.00%.
func (f *formats) define(format int, code string) {
	if f.codes == nil {
		f.codes = map[int]string{}
	}
	if len(f.codes) < maxStyles && len(code) <= maxFormatSize {
		f.codes[format] = withCurrencyCodes(code)
	}
}

func (f *formats) number(stored string, style int) string {
	return padDecimals(f.typedText(stored, style))
}

func (f *formats) typedText(stored string, style int) string {
	number, err := strconv.ParseFloat(stored, 64)
	if err != nil {
		return stored
	}
	key := formatted{stored: stored}
	if style >= 0 && style < len(f.ofStyle) {
		key.format = f.ofStyle[style]
	}
	if f.isBare(key.format) {
		return typedText(stored, strconv.FormatFloat(number, 'f', -1, 64), f.from1904)
	}
	cell, ok := f.known[key]
	if !ok {
		if f.known == nil || len(f.known) >= maxRemembered {
			f.known = map[formatted]string{}
		}
		cell = typedText(stored, f.show(key), f.from1904)
		f.known[key] = cell
	}
	return cell
}

// isBare reports whether a format adds only separators to a number's digits.
func (f *formats) isBare(format int) bool {
	code, own := f.codes[format]
	if !own {
		return format <= 4
	}
	whole, _, _ := strings.Cut(code, ".")
	return strings.EqualFold(code, "General") || strings.Trim(code, "#0,.") == "" && strings.Count(whole, "0") <= 1
}

// show returns a number as a spreadsheet shows it, or as it is stored if its format is unknown.
func (f *formats) show(n formatted) string {
	const sheet, cell = "Sheet1", "A1"
	if f.scratch == nil {
		f.scratch, f.scratchStyles = excelize.NewFile(excelize.Options{CultureInfo: excelize.CultureNameEnUS}), map[int]int{}
	}
	style, ok := f.scratchStyles[n.format]
	if !ok && len(f.scratchStyles) < maxFormats {
		wanted := excelize.Style{NumFmt: n.format}
		if code, own := f.codes[n.format]; own {
			wanted = excelize.Style{CustomNumFmt: &code}
		} else if n.format >= 164 {
			wanted.NumFmt = 0 // Excelize has currencies of its own under the numbers that a workbook may define.
		}
		style, _ = f.scratch.NewStyle(&wanted)
		f.scratchStyles[n.format] = style
	}
	set := errors.Join(f.scratch.SetCellDefault(sheet, cell, n.stored), f.scratch.SetCellStyle(sheet, cell, cell, style))
	shown, err := f.scratch.GetCellValue(sheet, cell)
	if set != nil || err != nil {
		return n.stored
	}
	return shown
}

// localSign matches the part of a number format that gives a currency's sign and a locale, as [$$-1009] and [$kr-nb-NO] do.
var localSign = regexp.MustCompile(`\[\$([^\]-]+)-([^\]]+)\]`)

// localCurrencies lists the countries whose currency symbol is ambiguous, with their Windows language
// identifiers. The United States is left out, since its $ is the default for people everywhere.
var localCurrencies = []struct {
	country, code string
	ids           []uint64
}{
	{"CA", "CAD", []uint64{0x1009, 0x0c0c, 0x045d, 0x085d}},
	{"AU", "AUD", []uint64{0x0c09}},
	{"NZ", "NZD", []uint64{0x1409, 0x0481}},
	{"SG", "SGD", []uint64{0x1004, 0x4809}},
	{"HK", "HKD", []uint64{0x0c04, 0x3c09}},
	{"TW", "TWD", []uint64{0x0404}},
	{"JM", "JMD", []uint64{0x2009}},
	{"MX", "MXN", []uint64{0x080a}},
	{"AR", "ARS", []uint64{0x2c0a}},
	{"CL", "CLP", []uint64{0x340a}},
	{"CO", "COP", []uint64{0x240a}},
	{"UY", "UYU", []uint64{0x380a}},
	{"DO", "DOP", []uint64{0x1c0a}},
	{"NO", "NOK", []uint64{0x0414, 0x0814, 0x043b}},
	{"SE", "SEK", []uint64{0x041d, 0x083b}},
	{"DK", "DKK", []uint64{0x0406}},
	{"FO", "DKK", []uint64{0x0438}},
	{"GL", "DKK", []uint64{0x046f}},
	{"IS", "ISK", []uint64{0x040f}},
	{"JP", "JPY", []uint64{0x0411}},
	{"CN", "CNY", []uint64{0x0804}},
}

// withCurrencyCodes returns a number format in which a sign that several currencies share
// is replaced by a code, where the locale beside it says which is meant.
func withCurrencyCodes(format string) string {
	return localSign.ReplaceAllStringFunc(format, func(part string) string {
		m := localSign.FindStringSubmatch(part)
		sign, fault := value.ParseSign(strings.TrimSpace(m[1]))
		if fault != nil || sign.IsCode() {
			return part
		}
		// The digits before the last four choose a calendar and the shape of numerals.
		id, _ := strconv.ParseUint(m[2], 16, 32)
		subtags := strings.Split(strings.ToUpper(m[2]), "-")[1:]
		for _, local := range localCurrencies {
			if (slices.Contains(local.ids, id&0xffff) || slices.Contains(subtags, local.country)) && sign.Allows(local.code) {
				return `"` + local.code + `"`
			}
		}
		return part
	})
}
