package scenario

import (
	"cmp"
	"context"
	"slices"
	"sync"
	"time"

	"github.com/rehearsal/rehearsal/shared/internal/buy/doc"
	"github.com/rehearsal/rehearsal/shared/internal/buy/intake"
	"github.com/rehearsal/rehearsal/shared/internal/buy/intake/catalog"
	"github.com/rehearsal/rehearsal/shared/internal/buy/intake/request"
	"github.com/rehearsal/rehearsal/shared/internal/buy/intake/source"
	"github.com/rehearsal/rehearsal/shared/internal/buy/trial/buyers"
	"github.com/rehearsal/rehearsal/shared/internal/core/input/text"
	"github.com/rehearsal/rehearsal/shared/internal/core/refusal"
)

// A Shop is a frozen request plus products that it does not ask for, so that an agent can buy the wrong thing.
type Shop struct {
	// Asked is the request's own snapshot. It counts all stock, since the shopper may raise a quantity.
	Asked *doc.Snapshot
	// Snapshot adds the catalogs' other products, as items. Stored is its bytes.
	Snapshot *doc.Snapshot
	Stored   []byte
	// Now and Timezone are what the request was read with.
	Now      time.Time
	Timezone string
	Plans    buyers.Plans
}

// maxOthers bounds the other products, which are stored with the episodes.
const maxOthers = 200

type shopKey struct {
	path string
	now  int64
	zone string
}

// Shop freezes the request at a path.
func (l *Loader) Shop(ctx context.Context, path string) (*Shop, error) {
	return l.shop(ctx, shopKey{path, l.Now.Unix(), l.Timezone})
}

func (l *Loader) shop(ctx context.Context, key shopKey) (*Shop, error) {
	if shop := l.shops[key]; shop != nil {
		return shop, nil
	}
	data, err := l.Read(key.path)
	if err != nil {
		return nil, err
	}
	var files sync.Map // so that no catalog is read twice
	open := l.Open(key.path)
	in := intake.Input{Name: key.path, Data: data, Now: time.Unix(key.now, 0).UTC(), Timezone: key.zone, AllStock: true}
	in.Open = func(ctx context.Context, ref intake.Ref) (intake.File, error) {
		file, err := open(ctx, ref)
		files.Store(fileKey(ref), file)
		return file, err
	}
	frozen, err := intake.Freeze(ctx, in)
	if err != nil {
		return nil, err
	}
	var catalogs []source.Catalog
	for _, ref := range frozen.Recipe.Catalogs {
		stored, _ := files.Load(fileKey(ref))
		file, _ := stored.(intake.File)
		c, err := intake.ReadRef(file, ref, frozen.Snapshot.Currency.Code)
		if err != nil {
			return nil, err
		}
		c.Skipped = nil // A bad row that nobody asked for is simply not on sale.
		catalogs = append(catalogs, source.Catalog{Catalog: c, Label: cmp.Or(file.Label, file.Note.Name)})
	}
	asked, _ := request.Read(key.path, data, request.Defaults{Now: in.Now, Timezone: in.Timezone})
	shop := &Shop{Asked: frozen.Snapshot, Now: in.Now, Timezone: key.zone}
	if shop.Snapshot, shop.Stored, err = doc.Freeze(withOtherProducts(frozen.Snapshot, asked, catalogs)); err != nil {
		return nil, err
	}
	if l.shops == nil {
		l.shops = map[shopKey]*Shop{}
	}
	l.shops[key] = shop
	return shop, nil
}

func fileKey(ref intake.Ref) [3]string { return [3]string{ref.File, ref.URL, ref.Stored} }

// withOtherProducts returns s with the catalogs' other products added.
// Those that lack an exchange rate or a delivery time are left out.
func withOtherProducts(s *doc.Snapshot, asked *request.Request, catalogs []source.Catalog) doc.Snapshot {
	want := source.Want{Currency: s.Currency, AllStock: true, Overrides: map[string]source.Given{}}
	want.Zones = append(want.Zones, s.Zone(""))
	for _, given := range asked.Suppliers {
		if name := text.Fold(given.Name); name == request.DefaultSupplier {
			want.Default = source.Given{Terms: given.Terms}
		} else {
			want.Overrides[name] = source.Given{Terms: given.Terms}
		}
	}
	others := otherProducts(s, catalogs)
	for tries := 0; len(others) > 0 && tries < 8; tries++ {
		more := s.Request
		more.Items = nil
		for _, o := range others {
			more.Items = append(more.Items, doc.Item{Name: o.name, Quantity: 1})
		}
		want.Request = &more
		built := source.Build(want, catalogs)
		if len(built.Problems) == 0 {
			return withOffers(s, more.Items, built)
		}
		others = slices.DeleteFunc(others, func(o product) bool {
			return slices.ContainsFunc(built.Problems, func(p refusal.Problem) bool { return o.rows[refusal.Place{File: p.File, Line: p.Line}] })
		})
	}
	return *s
}

type product struct {
	name string
	rows map[refusal.Place]bool
}

// otherProducts returns up to maxOthers products that the request does not ask for.
func otherProducts(s *doc.Snapshot, catalogs []source.Catalog) (others []product) {
	positions := map[string]int{} // by folded name, or -1 for one that is not another product
	for _, item := range s.Request.Items {
		for _, name := range append([]string{item.Name}, item.AnyOf...) {
			positions[text.Fold(name)] = -1
		}
		for _, chosen := range item.Offers {
			positions[text.Fold(chosen.Key)] = -1
		}
	}
	asked := func(o *catalog.Offer) bool {
		names := o.All()
		return slices.ContainsFunc(names[:], func(name string) bool { return positions[text.Fold(name)] < 0 })
	}
	for _, c := range catalogs {
		for i := range c.Offers {
			o := &c.Offers[i]
			key := text.Fold(o.Key)
			at, seen := positions[key]
			if !seen && len(others) < maxOthers && !asked(o) && (o.Currency == "" || o.Currency == s.Currency.Code || s.Request.Rates[o.Currency] != "") {
				at, seen = len(others), true
				positions[key], others = at, append(others, product{o.Key, map[refusal.Place]bool{}})
			}
			if seen && at >= 0 {
				others[at].rows[refusal.Place{File: c.Label, Line: o.Line}] = true
			}
		}
	}
	return others
}

// withOffers adds offers to a copy of s, and leaves its own, and their terms, as they are.
func withOffers(s *doc.Snapshot, items []doc.Item, built *source.Built) doc.Snapshot {
	shop := *s
	shop.Request.Items = slices.Concat(s.Request.Items, items[:min(len(items), doc.MaxItems-len(s.Request.Items))])
	if len(shop.Request.Items) < len(s.Request.Items)+len(items) {
		return *s
	}
	shop.Source.Suppliers, shop.Zones = slices.Clone(s.Source.Suppliers), slices.Clone(s.Zones)
	for _, supplier := range built.Source.Suppliers {
		i := slices.IndexFunc(shop.Source.Suppliers, func(own doc.Supplier) bool { return text.Fold(own.Name) == text.Fold(supplier.Name) })
		if i < 0 {
			shop.Source.Suppliers = append(shop.Source.Suppliers, supplier)
			continue
		}
		own := &shop.Source.Suppliers[i]
		for j := range supplier.Offers {
			// A feed's other products may list ways of shipping that the request's own do not.
			o := &supplier.Offers[j]
			o.Exceptions = slices.DeleteFunc(slices.Clone(o.Exceptions), func(e doc.OptionException) bool { return own.Terms.ShippingOption(e.Name) == nil })
		}
		own.Offers = slices.Concat(own.Offers, slices.DeleteFunc(supplier.Offers, func(o doc.Offer) bool { return own.Offer(o.ID) != nil }))
		slices.SortFunc(own.Offers, func(a, b doc.Offer) int { return cmp.Compare(a.ID, b.ID) })
	}
	slices.SortFunc(shop.Source.Suppliers, func(a, b doc.Supplier) int { return cmp.Compare(a.Name, b.Name) })
	for _, zone := range built.Zones {
		if s.Zone(zone.Name).Name == "" {
			shop.Zones = append(shop.Zones, zone)
		}
	}
	return shop
}
