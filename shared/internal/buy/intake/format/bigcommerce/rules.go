package bigcommerce

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"github.com/rehearsal/rehearsal/shared/internal/buy/intake/catalog"
	"github.com/rehearsal/rehearsal/shared/internal/buy/intake/format/plain"
	"github.com/rehearsal/rehearsal/shared/internal/buy/intake/format/shopfile"
	"github.com/rehearsal/rehearsal/shared/internal/core/input/value"
)

type option struct{ name, value string }

type choices []option

const maxOptions = 32

var (
	// optionStart matches what stands before a value: Type=Swatch|Name=Color|Value= in the
	// current layout, and [CS]Color= in the legacy one.
	optionStart = regexp.MustCompile(`Type=\w+\|Name=([^|]*)\|Value=|(?:^|,)\s*\[[A-Z]+\]([^=]*)=`)
	// swatch matches the colour or pattern after a value, as in Red[#FF0000] or Red:#FF0000.
	swatch = regexp.MustCompile(`(\[(#|http)[^\]]*\]|:(#|http).*)$`)
)

func parseOptions(cell string) (all choices) {
	starts := optionStart.FindAllStringSubmatchIndex(cell, maxOptions)
	for i, at := range starts {
		end := len(cell)
		if i+1 < len(starts) {
			end = starts[i+1][0]
		}
		chosen := swatch.ReplaceAllString(strings.Trim(cell[at[1]:end], " |"), "")
		all = append(all, option{name: cell[max(at[2], at[4]):max(at[3], at[5])], value: chosen})
	}
	return all
}

func (c choices) join(separator string) string {
	values := make([]string, len(c))
	for i, o := range c {
		values[i] = o.value
	}
	return strings.Join(values, separator)
}

// A rule of the legacy layout changes the price of some variants, or stops their sale.
// It names them by SKU or by their options.
type rule struct {
	sku   string
	when  choices
	price string
	// last means that no later rule applies to a variant that this one fits.
	forbids, last bool
}

// maxComparisons bounds the work on a file's rules, since each is compared with every variant of its product.
const maxComparisons = 200_000_000

// comparisons returns about how much work a family's rules are, counting a change of price as 50.
func (f *family) comparisons() (each int) {
	for i := range f.rules {
		named := len(f.rules[i].when)
		each += 50 + named*(named+maxOptions)
	}
	return each * len(f.variants)
}

func newRule(row entry) rule {
	r := &row.fields
	return rule{
		sku: r[sku], when: parseOptions(r[name]), price: r[price],
		forbids: shopfile.IsOff(r[purchasable]) || shopfile.IsOff(r[visible]), last: shopfile.IsYes(r[lastRule]),
	}
}

// fits reports whether a variant has the rule's SKU, or one of the rule's values for each option that the rule names.
func (r *rule) fits(code string, chosen choices) bool {
	if r.sku != "" {
		return r.sku == code
	}
	for _, wanted := range r.when {
		i := slices.IndexFunc(chosen, func(o option) bool { return o.name == wanted.name })
		if i < 0 || !slices.Contains(r.when, chosen[i]) {
			return false
		}
	}
	return r.when != nil
}

// applyRules gives a variant the price that its product's rules make, in their order.
func applyRules(rules []rule, chosen choices, n value.Notation, rec *plain.Record) {
	for i := range rules {
		r := &rules[i]
		if !r.fits(rec.SKU, chosen) {
			continue
		}
		if r.forbids {
			rec.NoOffer = "A rule of the shop does not allow purchases of the variant."
		}
		if r.price != "" && rec.Fault.Message == "" {
			rec.Price, rec.Fault = r.reprice(n, cmp.Or(rec.SalePrice, rec.Price))
			rec.SalePrice = ""
		}
		if r.last {
			return
		}
	}
}

// reprice reads [FIXED]12.00, [ADD]2.00 or [REMOVE]10%, and returns the new price.
func (r *rule) reprice(n value.Notation, current string) (string, catalog.Reason) {
	how, amount, _ := strings.Cut(strings.ToUpper(r.price), "]")
	switch amount = strings.TrimSpace(amount); how {
	case "[FIXED":
		return amount, catalog.Reason{}
	case "[ADD", "[REMOVE":
		return shopfile.Change{By: amount, Lower: how == "[REMOVE"}.Apply(n, current)
	}
	return r.price, catalog.Reason{}
}
