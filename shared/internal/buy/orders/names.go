package orders

import (
	"cmp"
	"regexp"
	"strconv"
	"strings"
	"unicode"

	"golang.org/x/text/cases"
	"golang.org/x/text/unicode/norm"
)

// UploadFolder holds the files for distributors' sites, apart from the suppliers' sheets.
const UploadFolder = "upload"

func nameFiles(orders []ShopOrder, folder string) {
	stems, taken := map[string]string{}, nameSet{}
	// Names that need no change go first, so that a changed name cannot take one of them.
	for _, unchanged := range [...]bool{true, false} {
		for i := range orders {
			name := orders[i].Supplier
			if stem := safeStem(name); stems[name] == "" && (stem == name) == unchanged {
				stems[name] = taken.add(stem)
			}
		}
	}
	uploads := nameSet{}
	for i := range orders {
		o := &orders[i]
		o.Sheet = folder + stems[o.Supplier] + ".csv"
		if shop := distributorOf(o); shop != nil {
			o.Upload = &ShopUpload{Shop: shop.name, File: folder + UploadFolder + "/" + uploads.add(stems[o.Supplier]) + ".csv"}
		}
	}
}

// A nameSet holds file names as the file systems of macOS and Windows compare them.
type nameSet map[string]bool

// add takes a name, with a number after it if that is taken, and returns what it took.
func (taken nameSet) add(stem string) string {
	for name, n := stem, 2; ; name, n = stem+"-"+strconv.Itoa(n), n+1 {
		if key := norm.NFC.String(cases.Fold().String(name)); !taken[key] {
			taken[key] = true
			return name
		}
	}
}

// device matches the names that Windows keeps for itself, whatever their ending.
var device = regexp.MustCompile(`(?i)^(con|prn|aux|nul|com\d|lpt\d) *(\.|$)`)

// safeStem returns a supplier's name as a file's name without its ending. It is fit
// for any system, cannot lead to another folder, and is neither hidden nor like a flag.
func safeStem(name string) string {
	const mostBytes = 100
	stem := strings.Map(func(r rune) rune {
		if unicode.In(r, unicode.Letter, unicode.Mark, unicode.Digit) || strings.ContainsRune(" -_.,&+()'", r) {
			return r
		}
		return '_'
	}, name)
	stem = strings.ToValidUTF8(stem[:min(len(stem), mostBytes)], "")
	stem = strings.TrimRight(strings.TrimLeft(stem, " .-"), " .")
	if device.MatchString(stem) {
		stem = "_" + stem
	}
	return cmp.Or(stem, "supplier")
}
