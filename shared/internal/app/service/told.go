package service

import (
	"net/url"
	"slices"

	"github.com/rehearsal/rehearsal/shared/internal/buy/doc"
)

// Told says which shops a run asked for quotes, and so which will be asked if its request is frozen again.
type Told struct {
	Shops []ToldShop `json:"shops"`
	Parts []string   `json:"parts" doc:"The keys of the destination that are filled in. The name, email and phone go only to a shop that will not quote without them"`
}

// A ToldShop is a supplier that was asked.
type ToldShop struct {
	Supplier string `json:"supplier"`
	Host     string `json:"host" doc:"That of its UCP address. It is empty if the shop had none of the items"`
}

// toldOf returns who was asked at a freeze, or nil if nobody was.
func toldOf(s *doc.Snapshot, asked []doc.AskedShop) *Told {
	told := new(Told)
	for i := range s.Source.Suppliers {
		supplier := &s.Source.Suppliers[i]
		if address, err := url.Parse(supplier.Terms.UCP); err == nil && supplier.Terms.Live {
			told.Shops = append(told.Shops, ToldShop{supplier.Name, address.Host})
		}
	}
	for _, shop := range asked {
		if !slices.ContainsFunc(told.Shops, func(listed ToldShop) bool { return listed.Supplier == shop.Supplier }) {
			told.Shops = append(told.Shops, ToldShop{Supplier: shop.Supplier})
		}
	}
	if told.Shops == nil {
		return nil
	}
	told.Parts = s.Request.Destination.Given()
	return told
}
