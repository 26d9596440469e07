// Package orders turns a plan, or one of its fallbacks, into what a person needs to
// place its orders: a list with every line in the shop's own codes and currency, and
// that list as CSV files. The checklist, the printed brief and the sheets all show it.
//
// A list is a pure function of the snapshot and the plan, so it is never stored.
package orders

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/rehearsal/rehearsal/shared/internal/buy/cart"
	"github.com/rehearsal/rehearsal/shared/internal/buy/doc"
	"github.com/rehearsal/rehearsal/shared/internal/buy/format1"
	"github.com/rehearsal/rehearsal/shared/internal/buy/report"
	"github.com/rehearsal/rehearsal/shared/internal/buy/verify"
	"github.com/rehearsal/rehearsal/shared/internal/core/money"
	"github.com/rehearsal/rehearsal/shared/internal/core/words"
)

// A BuyingList is everything to buy for a plan, or for one of its fallbacks.
type BuyingList struct {
	Plan string `json:"plan"`
	// Fallback is set if the list is a fallback's. It then has the orders that the fallback adds.
	Fallback *Replacement `json:"fallback,omitzero"`
	// Currency is the budget's. Total is what the orders cost in it, and Limit the most that they may cost together.
	Currency       string       `json:"currency"`
	CurrencyDigits int          `json:"currency_digits"`
	Total          money.Amount `json:"total"`
	Limit          money.Amount `json:"limit"`
	// SharedSpare is how far all the plan's orders together may rise above their quotes. It is set if keeping to
	// each order's limit is not enough to stay within the plan's, and LimitSays then tells a shopper what to do.
	SharedSpare *money.Amount `json:"shared_spare,omitzero"`
	LimitSays   string        `json:"limit_says,omitzero"`
	// Orders are in the order of payment.
	Orders []ShopOrder `json:"orders"`
}

// A Replacement says when a fallback is taken, and what it takes the place of.
type Replacement struct {
	// Number counts from 1 in the plan.
	Number   int      `json:"number"`
	Says     string   `json:"says"`
	Replaces []string `json:"replaces"`
	// GoesWithout names the optional items that are given up with them.
	GoesWithout []string `json:"goes_without,omitempty"`
}

// A ShopOrder is one order as its shop will show it. Choice, TaxIncluded, Other and TotalFrom are as in a [doc.OrderReport].
type ShopOrder struct {
	ID doc.OrderID `json:"id"`
	// Turn is its place in the order of payment, from 1.
	Turn     int    `json:"turn"`
	Supplier string `json:"supplier"`
	Sheet    string `json:"sheet"`
	// Upload is set if the shop takes an order as a file in a layout of its own.
	Upload *ShopUpload `json:"upload,omitzero"`
	// Cart is set if a link can put the whole order in the shop's cart. CartSays then says what is left
	// to do there, if anything. For a shop that takes such links, it otherwise says why there is none.
	Cart     *cart.CartLink `json:"cart,omitzero"`
	CartSays string         `json:"cart_says,omitzero"`
	Lines    []ShopLine     `json:"lines"`
	doc.Choice

	// Currency is that of its lines, or the budget's if they have several. The next amounts are in it.
	// Total is Goods less Discount, with Shipping, Tax and Other.
	Currency       string       `json:"currency"`
	CurrencyDigits int          `json:"currency_digits"`
	Goods          money.Amount `json:"goods"`
	Discount       money.Amount `json:"discount,omitzero"`
	Shipping       money.Amount `json:"shipping"`
	Tax            money.Amount `json:"tax"`
	TaxIncluded    bool         `json:"tax_included"`
	Other          money.Amount `json:"other_charges,omitzero"`
	Total          money.Amount `json:"total"`
	TotalFrom      doc.Basis    `json:"total_from,omitzero" enum:"shop_quote,learnt_terms,typed_terms"`
	// Limit is the most that it may cost while the plan's other orders cost what was quoted.
	Limit money.Amount `json:"limit"`
	// BudgetTotal and BudgetLimit are the total and the limit in the budget's currency, as they were rehearsed.
	BudgetTotal money.Amount `json:"budget_total"`
	BudgetLimit money.Amount `json:"budget_limit"`
	Arrives     time.Time    `json:"arrives"`
}

// A ShopUpload is an order as a file that a distributor's site takes.
type ShopUpload struct {
	Shop string `json:"shop" enum:"Digi-Key,Mouser,LCSC"`
	File string `json:"file"`
}

// A ShopLine is one thing to put in a shop's cart.
type ShopLine struct {
	// SKU is the shop's code for it, and MPN its maker's.
	SKU string `json:"sku"`
	MPN string `json:"mpn,omitzero"`
	// Item and Description are the person's own names for it, and Title is the shop's, with its variant.
	Item        string   `json:"item"`
	Description string   `json:"description,omitzero"`
	Title       string   `json:"title"`
	References  []string `json:"references,omitempty"`
	URL         string   `json:"url,omitzero"`
	// Quantity is how many to order, each a pack of Pack units. Needed is the units that the request asks for.
	Quantity int64 `json:"quantity"`
	Pack     int64 `json:"pack"`
	Units    int64 `json:"units"`
	Needed   int64 `json:"needed"`
	// Extra is how many of the units are there only to reach free shipping, a minimum order or a discount.
	Extra int64 `json:"extra_units,omitzero"`
	// Optional is true if the request can do without the item.
	Optional bool `json:"optional,omitzero"`

	// Currency is the one in which the shop lists it. UnitPrice is for one of Quantity.
	Currency       string        `json:"currency"`
	CurrencyDigits int           `json:"currency_digits"`
	UnitPrice      money.Decimal `json:"unit_price"`
	Total          money.Amount  `json:"total"`
	// Limit is the line's share of its order's limit. Only the order's limit binds.
	Limit money.Amount `json:"limit"`
}

// Money returns the budget's currency.
func (l *BuyingList) Money() money.Currency {
	return money.Currency{Code: l.Currency, Digits: l.CurrencyDigits}
}

// Money returns the currency of the order's shipping, tax, total and limit.
func (o *ShopOrder) Money() money.Currency {
	return money.Currency{Code: o.Currency, Digits: o.CurrencyDigits}
}

// Money returns the currency of the line's price, total and limit.
func (l *ShopLine) Money() money.Currency {
	return money.Currency{Code: l.Currency, Digits: l.CurrencyDigits}
}

// Checkout says how the order's lines come to its total, and what to choose and enter on the way:
// "Goods $40.00, less $4.00 with code SAVE10, express shipping $15.00, tax not included".
func (o *ShopOrder) Checkout() string {
	text := report.SayCharges(o.Money(), o.Goods, &doc.OrderReport{
		Choice: o.Choice, Discount: o.Discount, Shipping: o.Shipping, Tax: o.Tax, TaxIncluded: o.TaxIncluded, Other: o.Other, TotalFrom: o.TotalFrom,
	})
	return strings.ToUpper(text[:1]) + text[1:]
}

// Effect says what becomes of the plan's orders when the fallback is taken.
func (r *Replacement) Effect() string {
	text := "This replaces what was to be ordered from " + words.Several(r.Replaces, "supplier")
	if len(r.GoesWithout) > 0 {
		text += ", and goes without " + words.Several(r.GoesWithout, "optional item")
	}
	return text + ". Every other order stands."
}

// HowMany returns "2", or "2 packs of 6".
func (l *ShopLine) HowMany() string {
	if l.Pack > 1 {
		return words.Count(l.Quantity, "pack") + " of " + words.Number(l.Pack)
	}
	return words.Number(l.Quantity)
}

// Len returns the number of lines in all the orders.
func (l *BuyingList) Len() (lines int) {
	for i := range l.Orders {
		lines += len(l.Orders[i].Lines)
	}
	return lines
}

// Of returns the list of what a checked plan buys when nothing goes wrong.
func Of(s *doc.Snapshot, p *doc.Plan) *BuyingList {
	return list(s, p, p.Start, nil, p.Cap, 0, "")
}

// OfFallback returns the list of what one of a checked plan's fallbacks buys. They count from 1.
// Its files are in a folder of their own, so that they cannot be taken for the plan's.
func OfFallback(s *doc.Snapshot, p *doc.Plan, number int) *BuyingList {
	facts := report.FallbackFacts(s, p, p.Fallbacks[number-1])
	l := list(s, p, facts.Add, facts.Drop, p.BudgetFor(&p.Fallbacks[number-1]), 1, "fallback-"+strconv.Itoa(number)+"/")
	l.Fallback = &Replacement{Number: number, Says: report.SayFallback(s, p, facts), GoesWithout: facts.GoesWithout}
	for _, id := range facts.Drop {
		if name := p.Orders[p.Index(id)].Supplier; !slices.Contains(l.Fallback.Replaces, name) {
			l.Fallback.Replaces = append(l.Fallback.Replaces, name)
		}
	}
	return l
}

// PageLines is about the most lines of fallbacks that are shown or sent at once.
// A plan of a thousand items can have a quarter of a million.
const PageLines = 4_000

// Fallbacks returns the lists of a plan's fallbacks, starting at number from, until they have [PageLines] lines.
func Fallbacks(s *doc.Snapshot, p *doc.Plan, from int) []*BuyingList {
	var lists []*BuyingList
	for number, lines := from, 0; number <= len(p.Fallbacks) && lines < PageLines; number++ {
		l := OfFallback(s, p, number)
		lists = append(lists, l)
		lines += l.Len()
	}
	return lists
}

// list prices some of a plan's orders as they are when paid in a round. dropped names the orders that they replace, if
// they are a fallback's, and budget is what the plan's cap leaves for them.
func list(s *doc.Snapshot, p *doc.Plan, ids, dropped []doc.OrderID, budget money.Amount, round int, folder string) *BuyingList {
	l := &BuyingList{Plan: p.ID, Currency: s.Currency.Code, CurrencyDigits: s.Currency.Digits}
	v, paid := verify.New(s), s.PaidAt(round)
	extras := report.ExtraUnits(s, v, p, ids, dropped, paid)
	for _, id := range slices.SortedFunc(slices.Values(ids), func(a, b doc.OrderID) int { return p.Index(a) - p.Index(b) }) {
		order := *p.Order(id)
		if s.Rules != doc.FirstRules { // Older stored sheets hold each order's own cap.
			order.Cap = p.Limit(id, ids, budget)
		}
		o := shopOrder(s, &order, v.Bill(&order, paid), extras[id])
		o.Turn = len(l.Orders) + 1
		l.Orders = append(l.Orders, o)
		l.Total = l.Total.Plus(o.BudgetTotal)
		l.Limit = l.Limit.Plus(o.BudgetLimit)
	}
	if spare := budget - p.QuotedFor(ids); len(ids) > 1 && l.Limit > budget || len(ids) > 0 && budget < p.Cap {
		l.LimitSays = saySharing(s.Currency, spare, p.Cap, budget < p.Cap)
		if s.Rules != doc.FirstRules {
			l.SharedSpare = new(max(0, spare))
		}
	}
	l.Limit = min(l.Limit, budget)
	nameFiles(l.Orders, folder)
	return l
}

// saySharing says that a plan's orders share what its cap leaves above their quotes.
func saySharing(c money.Currency, spare, planCap money.Amount, othersStand bool) string {
	who := "The orders"
	if othersStand {
		who = "These and the orders that stand"
	}
	if spare <= 0 {
		return who + " have no money to spare: together they must not cost more than " + c.Format(planCap) + "."
	}
	return who + " share " + c.Format(spare) + " of spare money, and it can be spent only once. If one costs more than planned, " +
		"the others have that much less to spare: together they must not cost more than " + c.Format(planCap) + "."
}

func shopOrder(s *doc.Snapshot, order *doc.Order, bill verify.Bill, extras []int64) ShopOrder {
	supplier := s.Source.Supplier(order.Supplier)
	o := ShopOrder{
		ID: order.ID, Supplier: order.Supplier, Choice: bill.Choice, Currency: s.Currency.Code, CurrencyDigits: s.Currency.Digits,
		Goods: bill.Goods, Discount: bill.Discount, Shipping: bill.Shipping, Tax: bill.Tax, TaxIncluded: supplier.Terms.Tax != "" || bill.Quoted,
		Other: bill.Other, Total: bill.Total, TotalFrom: report.TotalFrom(s, supplier, &bill), Limit: order.Cap,
		BudgetTotal: bill.Total, BudgetLimit: order.Cap, Arrives: s.Zone("").Time(bill.Arrives),
	}
	for i, line := range order.Lines {
		offer, item := supplier.Offer(line.Offer), s.Need(line.Item)
		currency, price := s.ListedPrice(offer, bill.Each[i])
		total := currency.Line(price, line.Quantity)
		o.Lines = append(o.Lines, ShopLine{
			SKU: skuOf(s, supplier, offer), MPN: offer.MPN, Item: item.Name, Description: item.Description, Title: cmp.Or(offer.Title, offer.ID),
			References: item.References, URL: offer.URL,
			Quantity: line.Quantity, Pack: offer.Pack, Units: line.Quantity * offer.Pack, Needed: item.Quantity, Extra: extras[i], Optional: item.Optional,
			Currency: currency.Code, CurrencyDigits: currency.Digits, UnitPrice: price, Total: total, Limit: scaled(total, order.Cap, bill.Total),
		})
	}
	o.inShopCurrency(s, supplier, order)
	o.Cart, o.CartSays = cartOf(s, order)
	return o
}

func cartOf(s *doc.Snapshot, order *doc.Order) (link *cart.CartLink, says string) {
	link, err := cart.Of(s, order)
	switch {
	case err != nil:
		return nil, "No link can fill the cart, since " + err.Error() + ". Add each line by hand."
	case link == nil:
		return nil, ""
	}
	return link, link.Note()
}

func skuOf(s *doc.Snapshot, supplier *doc.Supplier, o *doc.Offer) string {
	if s.Version() == doc.FirstVersion {
		return format1.SKU(supplier, o)
	}
	return cmp.Or(o.SKU, o.ID)
}
