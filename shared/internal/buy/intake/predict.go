package intake

import (
	"cmp"
	"context"
	"net/url"
	"slices"
	"strings"

	"github.com/rehearsal/rehearsal/shared/internal/buy/doc"
	"github.com/rehearsal/rehearsal/shared/internal/buy/intake/catalog"
	"github.com/rehearsal/rehearsal/shared/internal/buy/intake/request"
	"github.com/rehearsal/rehearsal/shared/internal/buy/intake/source"
	"github.com/rehearsal/rehearsal/shared/internal/core/input/text"
)

// A ShopToAsk is a shop that a request may send its destination to, for quotes.
type ShopToAsk struct {
	// Stored names a stored catalog, whose shops only the server knows. Supplier and Address are then empty.
	Supplier, Address, Stored string
}

// ShopsToAsk predicts which shops [Freeze] would ask for quotes, without contacting any, and returns the destination that they
// would get. It opens only local files, and includes a shop when in doubt. It ignores the request's problems, which Freeze
// reports.
func ShopsToAsk(ctx context.Context, r *request.Request, open Opener) (shops []ShopToAsk, to doc.Destination) {
	var want source.Want
	listed := factsBySupplier{}
	for _, s := range r.Suppliers {
		if addTerms(&want, s.Name, source.Given{Terms: s.Terms}); text.Fold(s.Name) != request.DefaultSupplier {
			listed.of(s.Name).note(s.Terms)
		}
	}
	for _, c := range r.Catalogs {
		if at, err := url.Parse(c.URL); err == nil && c.URL != "" {
			l := listed.of(cmp.Or(c.Supplier, strings.ToLower(at.Host)))
			l.address = cmp.Or(l.address, at.Scheme+"://"+at.Host)
		} else if c.Stored != "" && want.WouldAsk("") && r.Destination != (doc.Destination{}) {
			shops = append(shops, ShopToAsk{Stored: c.Stored})
		} else if c.File != "" {
			listed.read(ctx, c.Ref, open)
		}
	}
	for _, l := range listed {
		if want.Default.Terms != nil {
			l.note(want.Default.Terms)
		}
		typed := (l.fee || l.rows && !l.rowLacksFee) && (l.time || l.rows && !l.rowLacksTime)
		// A supplier with quote: live may have its address in a catalog that only the server reads.
		own := want.Overrides[text.Fold(l.name)].Terms
		named := own != nil && own.Quote == catalog.QuoteLive
		if named || l.address != "" && want.WouldAsk(l.name) && (!typed || want.Quoting(l.name) == catalog.QuoteLive) {
			shops = append(shops, ShopToAsk{Supplier: l.name, Address: l.address})
		}
	}
	slices.SortStableFunc(shops, func(a, b ShopToAsk) int { return cmp.Compare(a.Supplier, b.Supplier) })
	return shops, r.Destination
}

// supplierFacts are what decides whether a supplier is asked: its address, and which fees and delivery times are given.
type supplierFacts struct {
	name, address                   string
	fee, time                       bool
	rows, rowLacksFee, rowLacksTime bool
}

// factsBySupplier is keyed by folded name.
type factsBySupplier map[string]*supplierFacts

func (all factsBySupplier) of(supplier string) *supplierFacts {
	folded := text.Fold(supplier)
	if all[folded] == nil {
		all[folded] = &supplierFacts{name: supplier}
	}
	return all[folded]
}

func (l *supplierFacts) note(t *catalog.Terms) {
	if t != nil {
		options := len(t.ShippingOptions) > 0
		l.address, l.fee, l.time = cmp.Or(l.address, t.UCP), l.fee || options || t.Shipping.Amount != "", l.time || options || t.Delivery.Unit != ""
	}
}

// read adds the facts in a catalog file. One that cannot be read is ignored.
func (all factsBySupplier) read(ctx context.Context, ref Ref, open Opener) {
	file, err := open(ctx, ref)
	if err != nil {
		return
	}
	c, err := ReadRef(file, ref, "")
	if err != nil {
		return
	}
	for _, t := range c.Terms {
		all.of(t.Supplier).note(t.Terms)
	}
	for i := range c.Offers {
		o := &c.Offers[i]
		l := all.of(o.Supplier)
		l.note(o.Terms)
		anywhere := slices.ContainsFunc(o.Shipping, func(fee catalog.Fee) bool { return fee.Country == "" })
		l.rows, l.rowLacksFee, l.rowLacksTime = true, l.rowLacksFee || !anywhere, l.rowLacksTime || o.Delivery.Unit == ""
	}
}
