package request

import "github.com/rehearsal/rehearsal/shared/internal/buy/intake/columns"

// A Ref names a catalog as a request does. Exactly one of File, URL and Stored is set.
type Ref struct {
	// File is a path, relative to the request's own file.
	File string `json:"file,omitzero"`
	URL  string `json:"url,omitzero"`
	// Stored is the name of a catalog that was uploaded to the server.
	Stored string `json:"stored,omitzero"`

	// Supplier and Currency serve the rows that name none.
	Supplier string `json:"supplier,omitzero"`
	Currency string `json:"currency,omitzero"`
	// Decimal is "point" or "comma": the mark before a price's cents.
	Decimal string `json:"decimal,omitzero"`
	// Dates is "dmy" or "mdy": the order in a date such as 01/02/2027.
	Dates string `json:"dates,omitzero"`
	// Columns says what headings mean.
	Columns columns.Answers `json:"columns,omitempty"`
}
