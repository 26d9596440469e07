package plain

import (
	"cmp"
	"regexp"
	"strings"

	"github.com/rehearsal/rehearsal/shared/internal/buy/intake/catalog"
	"github.com/rehearsal/rehearsal/shared/internal/buy/intake/goods"
	"github.com/rehearsal/rehearsal/shared/internal/buy/intake/hint"
	"github.com/rehearsal/rehearsal/shared/internal/core/input/text"
	"github.com/rehearsal/rehearsal/shared/internal/core/input/value"
)

// A caption is a title or a footnote about all the prices, such as "All prices in EUR incl. VAT".
type caption struct {
	line  string
	sign  value.Sign
	gross bool
	// scaled means that it gives the prices for many units, or in cents.
	scaled bool
}

// maxCaptions is more than any price list has.
const maxCaptions = 20

var (
	captionStart = regexp.MustCompile(`(?i)\b(prices?|pricelist|pricing|amounts|preise|preisliste|beträge|prix|tarifs?|precios|currency|währung)\b`)
	// otherPrices matches a line about prices that the table does not hold.
	otherPrices   = regexp.MustCompile(`(?i)on request|contact|\balso\b|auf anfrage|sur demande`)
	namedCurrency = regexp.MustCompile(`(?:^:?| in| en|\(| [-–]) *([A-Z]{3}\b|[Ee]uro|(?:[A-Z]{1,2})?\p{Sc})(?:$|\D)`)
	withoutTax    = regexp.MustCompile(`(?i)\b(ex|exc|excl\w*|exkl\w*|without|plus|zzgl|ohne|net|netto|ht)\b`)
	scaledPrices  = regexp.MustCompile(`(?i)\b(per|pro|je|par|por) (1[,.]?00|hundred|thousand|dozen)|\b(in|en) (cents?|pence|thousands)\b`)
)

// captionOf reads a row that is no offer. It reports false if the row says nothing that changes a price.
func captionOf(cells []string) (c caption, ok bool) {
	c.line = strings.Join(strings.Fields(strings.Join(cells, " ")), " ")
	if len(c.line) > 300 {
		return c, false
	}
	at := captionStart.FindStringIndex(c.line)
	if at == nil {
		return c, false
	}
	said := c.line[at[1]:]
	c.scaled = scaledPrices.MatchString(said)
	if included := withTax.FindStringIndex(said); included != nil {
		c.gross = includesTax(said) && !grossWord.MatchString(said) && !withoutTax.MatchString(said[:included[0]])
	}
	for _, m := range namedCurrency.FindAllStringSubmatch(said, -1) {
		if c.sign == "" && hint.IsCurrency(m[1]) && !otherPrices.MatchString(said) {
			c.sign, _ = value.ParseSign(m[1])
		}
	}
	return c, c.scaled || c.gross || c.sign != ""
}

// applyCaptions applies the captions' currency and tax to the price. It asks if they
// disagree, or price many units at once, since that may hold for only some rows.
func (d *detector) applyCaptions() {
	given := cmp.Or(d.of(price), d.of(breakPrice))
	if given == nil {
		return
	}
	var named value.Sign
	mixed := false
	for _, c := range d.captions {
		both, agree := named.And(c.sign)
		named, mixed = both, mixed || !agree
		if given.canChange() && (!agree && d.of(currency) == nil || c.scaled && given.per <= 1 && !given.cents && d.of(pricePer) == nil) {
			given.concerns, given.doubt = nil, &doubt{why: "The note " + text.Quote(c.line) + " could change what it is for.",
				choices: []string{"price", "price_per_100", "price_per_1000", "price_in_cents"}}
		}
		d.taxedByCaption = d.taxedByCaption || c.gross && !withoutTax.MatchString(strings.ReplaceAll(given.title, "_", " "))
	}
	if d.of(currency) == nil && !mixed {
		d.signByCaption = named
	}
}

func (r *reader) noteCaption() bool {
	if len(r.footnotes) == maxCaptions || filled(r.row.Cells) > 1 {
		return false
	}
	c, ok := captionOf(r.row.Cells)
	if ok {
		r.footnotes = append(r.footnotes, c)
	}
	return ok
}

// Free text may state a pack, a minimum or the like. It raises a question, and is read only after a person has answered.

var aboutRemark = &doubt{why: "It seems to say how something is sold, which could change what is paid.", choices: []string{remarks.String()}}

// checkRemark returns a doubt if free text states something that the row's own columns do not.
func (r *reader) checkRemark(written string) *doubt {
	n := hint.OfNote(written)
	if n == (hint.Note{}) {
		return nil
	}
	return when(n.Pack > 0 && r.packSize == 1 && isBlank(r.cell(pack)) ||
		n.Per > 0 && n.Per != cmp.Or(r.rowPer, r.packSize) ||
		n.Least > 0 && r.least == 1 && isBlank(r.cell(minQuantity)) ||
		n.Multiple > 0 && n.Multiple != r.packSize && isBlank(r.cell(multiple)) ||
		n.Currency != "" && string(n.Currency) != r.sign.Code(r.in.Currency, r.in.Budget) ||
		n.Gone && !r.soldOut && isBlank(r.cell(stock)) && isBlank(r.cell(available)), aboutRemark)
}

// readRemarks fills in what a row's notes state and its other columns leave open.
func (r *reader) readRemarks(o *catalog.Offer) {
	for _, c := range r.remarks {
		cell := r.row.Cell(c.index)
		n := hint.OfNote(cell)
		if n.Pack > 0 && r.packSize == 1 && isBlank(r.cell(pack)) {
			o.Pack, r.packSize = n.Pack, n.Pack
		}
		// A note counts single units, which may come in packs.
		if n.Least > 0 && isBlank(r.cell(minQuantity)) {
			r.least = max(r.least, (n.Least+r.packSize-1)/r.packSize)
		}
		if n.Multiple > 0 && o.Multiple == 0 {
			o.Multiple = n.Multiple / gcd(n.Multiple, r.packSize)
		}
		r.rowPer = cmp.Or(n.Per, r.rowPer)
		if says := goods.ParseStockWord(cell); n.Gone || says == goods.SoldOut || says == goods.Preorder {
			o.Availability = catalog.OutOfStock
		}
		if !r.sign.Refine(n.Currency) {
			r.fault(currency.String(), "The note "+text.Quote(cell)+" names another currency than "+string(r.sign)+".", "Correct the note or the currency.")
		}
	}
}
