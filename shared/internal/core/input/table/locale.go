package table

import (
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/rehearsal/rehearsal/shared/internal/core/input/value"
)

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
