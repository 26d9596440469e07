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

// A Prospect is a shop that a request may have asked for quotes.
type Prospect struct {
	// Supplier and Address are both empty for the shops of the catalog that is Stored.
	Supplier, Address, Stored string
}

// Foresee returns the shops that a request may have asked, and its destination, without reaching any. It opens only the
// catalogs that are files, and errs towards naming a shop. Whatever is wrong with the request is left for the freeze to say.
func Foresee(ctx context.Context, in Input) (shops []Prospect, to doc.Destination) {
	r, _ := request.Read("", in.Data, request.Defaults{Now: in.Now, Timezone: in.Timezone})
	var want source.Want
	listed := listings{}
	for _, s := range r.Suppliers {
		if give(&want, s.Name, source.Given{Terms: s.Terms}); text.Fold(s.Name) != request.DefaultSupplier {
			listed.of(s.Name).note(s.Terms)
		}
	}
	for _, c := range r.Catalogs {
		if at, err := url.Parse(c.URL); err == nil && c.URL != "" {
			l := listed.of(cmp.Or(c.Supplier, strings.ToLower(at.Host)))
			l.address = cmp.Or(l.address, at.Scheme+"://"+at.Host)
		} else if c.Stored != "" && want.WouldAsk("") && r.Destination != (doc.Destination{}) {
			shops = append(shops, Prospect{Stored: c.Stored})
		} else if c.File != "" {
			listed.read(ctx, c.Ref, in.Open)
		}
	}
	for _, l := range listed {
		if want.Default.Terms != nil {
			l.note(want.Default.Terms)
		}
		typed := (l.fee || l.rows && !l.rowLacksFee) && (l.time || l.rows && !l.rowLacksTime)
		// One that is named with quote: live may have its address in a catalog that only the server reads.
		own := want.Overrides[text.Fold(l.name)].Terms
		named := own != nil && own.Quote == catalog.QuoteLive
		if named || l.address != "" && want.WouldAsk(l.name) && (!typed || want.Quoting(l.name) == catalog.QuoteLive) {
			shops = append(shops, Prospect{Supplier: l.name, Address: l.address})
		}
	}
	slices.SortStableFunc(shops, func(a, b Prospect) int { return cmp.Compare(a.Supplier, b.Supplier) })
	return shops, r.Destination
}

// A listing is what a request and its files say of one supplier, as far as that decides whether it is asked.
type listing struct {
	name, address                   string
	fee, time                       bool
	rows, rowLacksFee, rowLacksTime bool
}

// listings holds them by folded name.
type listings map[string]*listing

func (all listings) of(supplier string) *listing {
	folded := text.Fold(supplier)
	if all[folded] == nil {
		all[folded] = &listing{name: supplier}
	}
	return all[folded]
}

func (l *listing) note(t *catalog.Terms) {
	if t != nil {
		options := len(t.ShippingOptions) > 0
		l.address, l.fee, l.time = cmp.Or(l.address, t.UCP), l.fee || options || t.Shipping.Amount != "", l.time || options || t.Delivery.Unit != ""
	}
}

// read takes in a file, if it can be read.
func (all listings) read(ctx context.Context, ref Ref, open Opener) {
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
