package apply

import (
	"context"
	"slices"
	"strings"

	"github.com/rehearsal/rehearsal/shared/internal/buy/doc"
	"github.com/rehearsal/rehearsal/shared/internal/core/canon"
	"github.com/rehearsal/rehearsal/shared/internal/core/input/text"
	"github.com/rehearsal/rehearsal/shared/internal/core/store"
)

// An identity hashes the whole destination, so it changes when somebody only adds a street. To find the earlier
// purchase all the same, we hash the destination again without the fields that earlier purchases left out.

const outlinesFormat = "rehearsal.destination-outlines/1"

// An outline has a bit for each field that a destination gives, in the order of [fieldsOf].
type outline int

const countryOnly outline = 1

// outlines lists the outlines of the destinations that an organisation has bought for.
type outlines struct {
	Format string    `json:"format"`
	Used   []outline `json:"used"`
}

func fieldsOf(to *doc.Destination) []*string {
	return []*string{&to.Country, &to.Region, &to.PostalCode, &to.City, &to.Street, &to.Name, &to.Email, &to.Phone}
}

func outlineOf(to doc.Destination) (o outline) {
	for i, field := range fieldsOf(&to) {
		if *field != "" {
			o |= 1 << i
		}
	}
	return o
}

func (o outline) cut(to doc.Destination) doc.Destination {
	for i, field := range fieldsOf(&to) {
		if o&(1<<i) == 0 {
			*field = ""
		}
	}
	return to
}

func (s *Store) outlines(ctx context.Context, org string) (outlines, store.Check, error) {
	// Earlier releases stored no outlines, so always try the two commonest.
	all := outlines{Format: outlinesFormat, Used: []outline{0, countryOnly}}
	unchanged, err := s.read(ctx, familyKey(org, "destinations/outlines"), outlinesFormat, &all)
	return all, unchanged, err
}

func (s *Store) addOutline(ctx context.Context, tx *transaction, org string, to doc.Destination) error {
	all, unchanged, err := s.outlines(ctx, org)
	if err != nil || slices.Contains(all.Used, outlineOf(to)) {
		return err
	}
	all.Used = append(all.Used, outlineOf(to))
	tx.check(unchanged)
	return tx.write(unchanged.Key, all)
}

// allIdentities returns a run's [identities]. If another run bought the same goods for
// the same destination with fewer fields filled in, it adds one of that run's.
func (s *Store) allIdentities(ctx context.Context, org, run string, snap *doc.Snapshot, p *doc.Plan) ([]canon.Hash, error) {
	own, err := identities(snap, p)
	if err != nil {
		return nil, err
	}
	all, _, err := s.outlines(ctx, org)
	if err != nil {
		return nil, err
	}
	given := outlineOf(snap.Request.Destination)
	for _, o := range slices.Backward(all.Used) {
		if o == given || o&^given != 0 {
			continue
		}
		earlier, err := identitiesAt(snap, p, o.cut(snap.Request.Destination))
		if err != nil {
			return nil, err
		}
		for _, id := range earlier {
			buyer, err := s.earlierBuyer(ctx, org, run, []canon.Hash{id})
			if err != nil {
				return nil, err
			}
			if buyer != "" {
				return append(own, id), nil
			}
		}
	}
	return own, nil
}

// identities returns up to three hashes of a request's goods, quantities and destination. Two purchases that share
// one buy the same. The hashes know an item by its name, which survives a change of catalog; by the offers that
// match it, which survive a change of name or plan; and, if there is a plan, by the offers that it buys.
func identities(s *doc.Snapshot, p *doc.Plan) ([]canon.Hash, error) {
	return identitiesAt(s, p, s.Request.Destination)
}

func identitiesAt(s *doc.Snapshot, p *doc.Plan, to doc.Destination) ([]canon.Hash, error) {
	matched := map[string][]string{}
	for _, supplier := range s.Source.Suppliers {
		for i := range supplier.Offers {
			for _, item := range supplier.Offers[i].Items {
				matched[item] = append(matched[item], text.Fold(supplier.Name+"\t"+supplier.Offers[i].ID))
			}
		}
	}
	ways := []map[string][]string{namesOf(s.Request.Items), matched}
	if p != nil {
		bought := map[string][]string{}
		for _, id := range p.Start {
			order := p.Order(id)
			for _, line := range order.Lines {
				bought[line.Item] = append(bought[line.Item], text.Fold(order.Supplier+"\t"+line.Offer))
			}
		}
		ways = append(ways, bought)
	}
	var ids []canon.Hash
	for _, known := range ways {
		id, err := identity(s.Request.Items, known, to)
		if err != nil {
			return nil, err
		}
		if !slices.Contains(ids, id) {
			ids = append(ids, id)
		}
	}
	return ids, nil
}

func identityByName(items []doc.Item, to doc.Destination) (canon.Hash, error) {
	return identity(items, namesOf(items), to)
}

func namesOf(items []doc.Item) map[string][]string {
	names := map[string][]string{}
	for _, item := range items {
		names[item.Name] = []string{text.Fold(item.Name)}
	}
	return names
}

// identity hashes a destination and some items, each under the names that known gives it.
func identity(items []doc.Item, known map[string][]string, to doc.Destination) (canon.Hash, error) {
	place, err := canon.Marshal(to)
	if err != nil {
		return "", err
	}
	goods := map[string]int64{}
	for _, item := range items {
		if len(known[item.Name]) == 0 {
			continue // It is optional, and is not sold or not bought.
		}
		goods[strings.Join(distinct(known[item.Name]), "\n")] += item.Quantity
	}
	data, err := canon.Marshal([]any{goods, text.Fold(string(place))})
	return canon.Sum(data), err
}
