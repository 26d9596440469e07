package apply

import (
	"context"
	"slices"

	"github.com/rehearsal/rehearsal/shared/internal/buy/doc"
	"github.com/rehearsal/rehearsal/shared/internal/core/canon"
	"github.com/rehearsal/rehearsal/shared/internal/core/store"
)

// An identity hashes the whole destination, so it changes when somebody only adds the street that a shop needs.
// This file finds the purchase that was made before, by leaving out again the fields that earlier purchases left out.

const outlinesFormat = "rehearsal.destination-outlines/1"

// An outline has a bit for each field that a destination gives, in the order of [fieldsOf].
type outline int

const countryOnly outline = 1

// outlines lists those of the destinations that an organisation's purchases have had.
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

// cut returns a destination with only the fields that an outline has.
func (o outline) cut(to doc.Destination) doc.Destination {
	for i, field := range fieldsOf(&to) {
		if o&(1<<i) == 0 {
			*field = ""
		}
	}
	return to
}

func (d *Desk) outlines(ctx context.Context, org string) (outlines, store.Check, error) {
	// A release that kept no outlines may have bought with the two that are commonest.
	all := outlines{Format: outlinesFormat, Used: []outline{0, countryOnly}}
	unchanged, err := d.read(ctx, familyKey(org, "destinations/outlines"), outlinesFormat, &all)
	return all, unchanged, err
}

// keepOutline has the commit that begins a purchase record its destination's outline, if that is new.
func (d *Desk) keepOutline(ctx context.Context, g *guard, org string, to doc.Destination) error {
	all, unchanged, err := d.outlines(ctx, org)
	if err != nil || slices.Contains(all.Used, outlineOf(to)) {
		return err
	}
	all.Used = append(all.Used, outlineOf(to))
	g.check(unchanged)
	return g.write(unchanged.Key, all)
}

// allIdentities returns a run's own [identities]. If another run has bought the same goods
// for a destination that this one only completes, it adds one of that run's.
func (d *Desk) allIdentities(ctx context.Context, org, run string, s *doc.Snapshot, p *doc.Plan) ([]canon.Hash, error) {
	own, err := identities(s, p)
	if err != nil {
		return nil, err
	}
	all, _, err := d.outlines(ctx, org)
	if err != nil {
		return nil, err
	}
	given := outlineOf(s.Request.Destination)
	for _, o := range slices.Backward(all.Used) {
		if o == given || o&^given != 0 {
			continue
		}
		earlier, err := identitiesAt(s, p, o.cut(s.Request.Destination))
		if err != nil {
			return nil, err
		}
		for _, id := range earlier {
			buyer, err := d.claimant(ctx, org, run, []canon.Hash{id})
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
