package prestashop

import (
	"regexp"
	"strconv"

	"github.com/rehearsal/rehearsal/shared/internal/buy/intake/catalog"
	"github.com/rehearsal/rehearsal/shared/internal/buy/intake/format/shippingterms"
	"github.com/rehearsal/rehearsal/shared/internal/buy/intake/goods"
	"github.com/rehearsal/rehearsal/shared/internal/core/input/text"
)

// lastSpan matches the last number of a text, and its unit in the languages that PrestaShop is most used in.
//
//nolint:misspell // It takes other languages for English.
var lastSpan = regexp.MustCompile(`(\d{1,3}) ?(?:\pL+ )??(?:(h\b|hour|heure|hora|ore|stund|uur|godz)|(day|jour|d[ií]a|tag|werktag|giorn|dag|werkdag|dni)|(week|semain|seman|woche|settiman|weken|tyg))\D*$`)

// delivery reads the free text in which a shop tells its delivery time, such as
// "Entre 3 y 5 días". Days in a sentence count as business days, which is the later reading.
func (e *export) delivery(written string) *shippingterms.Rules {
	if written == "" || e.deliveries[written] != nil {
		return e.deliveries[written]
	}
	rules := &shippingterms.Rules{}
	e.deliveries[written] = rules
	d, fault := goods.Delivery(e.notation, written)
	if m := lastSpan.FindStringSubmatch(text.Fold(written)); fault != nil && m != nil {
		count, _ := strconv.Atoi(m[1])
		switch {
		case m[2] != "":
			count = (count + 23) / 24
		case m[4] != "":
			count *= 5
		}
		d, fault = goods.Delivery(e.notation, strconv.Itoa(count)+" business days")
	}
	if fault != nil {
		rules.Note("The delivery time " + text.Quote(written) + " cannot be read, and is left out.")
		return rules
	}
	rules.Fees = []catalog.Fee{{Delivery: d}}
	return rules
}
