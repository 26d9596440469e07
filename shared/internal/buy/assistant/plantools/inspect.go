package plantools

import (
	"context"
	"fmt"
	"strings"

	"github.com/rehearsal/rehearsal/shared/internal/buy/doc"
)

// A page of each list keeps a reply to a few thousand tokens.
const (
	itemsPerPage     = 100
	suppliersPerPage = 25
	conditionsShown  = 25
)

type inspection struct {
	Page int `json:"page,omitzero" min:"1" max:"1000" jsonschema:"For a request with more items or suppliers than one reply holds."`
}

// An Overview is a snapshot without its offers. It leaves out the destination, which no plan needs.
type Overview struct {
	Budget         string          `json:"budget"`
	OrderAt        string          `json:"order_at"`
	Deadline       string          `json:"deadline"`
	Items          []itemBrief     `json:"items"`
	Suppliers      []supplierBrief `json:"suppliers"`
	Conditions     []string        `json:"required_conditions"`
	MoreConditions int             `json:"more_conditions,omitzero"`
	NoExtraUnits   bool            `json:"no_extra_units,omitzero"`
	NextPage       int             `json:"next_page,omitzero"`
}

type itemBrief struct {
	Item     string `json:"item"`
	Units    int64  `json:"units"`
	Optional bool   `json:"optional,omitzero"`
}

type supplierBrief struct {
	Supplier        string        `json:"supplier"`
	Offers          int           `json:"offers"`
	Terms           string        `json:"terms"`
	ShippingOptions []choiceBrief `json:"shipping_options,omitempty"`
	Discounts       []choiceBrief `json:"discount_codes,omitempty"`
}

type choiceBrief struct {
	Name  string `json:"name"`
	Terms string `json:"terms"`
}

func inspect(_ context.Context, s *doc.Snapshot, in inspection) (Overview, error) {
	return Inspect(s, max(in.Page, 1)), nil
}

// Inspect returns a page of the overview, counting from 1.
func Inspect(s *doc.Snapshot, page int) Overview {
	r := &s.Request
	o := Overview{Budget: s.Currency.Format(r.Budget), OrderAt: s.Say(r.OrderAt), Deadline: s.Say(r.Deadline), NoExtraUnits: r.NoExtraUnits}
	for _, item := range pageOf(r.Items, page, itemsPerPage) {
		o.Items = append(o.Items, itemBrief{item.Name, item.Quantity, item.Optional})
	}
	for _, supplier := range pageOf(s.Source.Suppliers, page, suppliersPerPage) {
		t := &supplier.Terms
		o.Suppliers = append(o.Suppliers, supplierBrief{supplier.Name, len(supplier.Offers), terms(s, t), shippingOptions(s, t), discounts(s, t)})
	}
	for _, asked := range pageOf(r.Conditions, 1, conditionsShown) {
		o.Conditions = append(o.Conditions, asked.Say(s.Currency))
	}
	o.MoreConditions = len(r.Conditions) - len(o.Conditions)
	if len(r.Items) > page*itemsPerPage || len(s.Source.Suppliers) > page*suppliersPerPage {
		o.NextPage = page + 1
	}
	return o
}

func pageOf[T any](all []T, page, size int) []T {
	return all[min((page-1)*size, len(all)):min(page*size, len(all))]
}

func terms(s *doc.Snapshot, t *doc.Terms) string {
	parts := []string{"shipping " + s.Currency.Format(t.Shipping)}
	if t.FreeShippingOver != nil {
		parts = append(parts, "free from "+s.Currency.Format(*t.FreeShippingOver))
	}
	if t.MinimumOrder > 0 {
		parts = append(parts, "minimum order "+s.Currency.Format(t.MinimumOrder))
	}
	if t.Tax != "" {
		parts = append(parts, fmt.Sprintf("tax %s%%", t.Tax))
	}
	if t.Cancellable {
		parts = append(parts, "a paid order can be cancelled")
	}
	return strings.Join(parts, ", ")
}

func shippingOptions(s *doc.Snapshot, t *doc.Terms) (briefs []choiceBrief) {
	for _, option := range t.ShippingOptions {
		terms := fmt.Sprintf("shipping %s, delivery %s", s.Currency.Format(option.Shipping), option.Delivery)
		if option.FreeShippingOver != nil {
			terms += ", free from " + s.Currency.Format(*option.FreeShippingOver)
		}
		briefs = append(briefs, choiceBrief{option.Name, terms})
	}
	return briefs
}

func discounts(s *doc.Snapshot, t *doc.Terms) (briefs []choiceBrief) {
	for _, d := range t.Discounts {
		terms := s.Currency.Format(d.Amount) + " off the goods"
		if d.Percent != "" {
			terms = fmt.Sprintf("%s%% off the goods", d.Percent)
		}
		if d.Over > 0 {
			terms += ", from " + s.Currency.Format(d.Over)
		}
		briefs = append(briefs, choiceBrief{d.Code, terms})
	}
	return briefs
}
