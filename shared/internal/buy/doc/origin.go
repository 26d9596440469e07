package doc

import (
	"time"

	"github.com/rehearsal/rehearsal/shared/internal/core/canon"
)

// An Origin says when a snapshot was taken, and from what. It is everything in
// a report that cannot be worked out again from the evidence.
type Origin struct {
	Run      string        `json:"run"`
	FrozenAt time.Time     `json:"frozen_at"`
	Catalogs []CatalogNote `json:"catalogs"`
	// Warnings are the catalog readers' remarks that bear on this request.
	Warnings []string `json:"warnings"`
	// Asked lists the shops at which unpaid checkouts were opened, sorted by supplier. A report
	// always has those whose terms are [Terms.Live], and also any that turned out to offer nothing.
	Asked []AskedShop `json:"asked,omitempty"`
}

// An AskedShop is one that was asked for quotes, and so was given the destination's address.
type AskedShop struct {
	Supplier string `json:"supplier"`
	// Contact names what else of the destination it was given, because it would not quote without: name, email or phone.
	Contact []string `json:"contact,omitempty"`
}

// A CatalogNote dates one catalog.
type CatalogNote struct {
	// Name is a file's base name, an upload's name, or an address without its query.
	Name string      `json:"name"`
	Kind CatalogKind `json:"kind" enum:"file,upload,shop,example"`
	Hash canon.Hash  `json:"hash"`
	// Dated is when the file was saved, the revision uploaded or the shop asked.
	Dated time.Time `json:"dated,omitzero"`
	// Offers counts all that it holds, and not only those that match.
	Offers int `json:"offers"`
}

// A CatalogKind is where a catalog lives, and so what a decision can check again.
type CatalogKind string

// The kinds of catalog.
const (
	FromFile    CatalogKind = "file"
	FromUpload  CatalogKind = "upload"
	FromShop    CatalogKind = "shop"
	FromExample CatalogKind = "example"
)
