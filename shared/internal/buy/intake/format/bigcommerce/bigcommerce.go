// Package bigcommerce reads BigCommerce's product CSV, in its current and its
// legacy layout. A product's row is followed by those of its variants, price
// rules, images and videos. The file names no currency.
package bigcommerce

import (
	"cmp"
	"strings"

	"github.com/rehearsal/rehearsal/shared/internal/buy/intake/catalog"
	"github.com/rehearsal/rehearsal/shared/internal/buy/intake/format/plain"
	"github.com/rehearsal/rehearsal/shared/internal/buy/intake/format/shopfile"
	"github.com/rehearsal/rehearsal/shared/internal/core/input/table"
	"github.com/rehearsal/rehearsal/shared/internal/core/input/text"
	"github.com/rehearsal/rehearsal/shared/internal/core/input/value"
)

// Read is the [catalog.Reader] of a product export.
func Read(in *catalog.Input) (*catalog.Catalog, error) {
	sheet, err := shopfile.Find(in, locate)
	if err != nil {
		return nil, err
	}
	e := &export{Sheet: sheet, notation: in.Notation}
	if !e.namesKinds() {
		return nil, catalog.ErrOtherFormat
	}
	c, err := plain.Translate(in, plain.Translation{Format: "bigcommerce", Table: e.Table, Knows: knows, Records: e.records})
	if e.comparisons > maxComparisons {
		return nil, catalog.TooLarge(0, "price rules times the variants that they may apply to")
	}
	return c, err
}

type export struct {
	shopfile.Sheet
	notation value.Notation
	// comparisons is the work that rules have taken so far.
	comparisons int
}

// namesKinds reports whether the Item column holds Product or Variant, as an export's does and a plain table's does not.
func (e *export) namesKinds() bool {
	const sample = 100
	seen := 0
	for row := range e.Rows {
		if kind := text.Word(e.Cell(row, rowKind)); kind == "product" || kind == "variant" || kind == "sku" {
			return true
		}
		if seen++; seen == sample {
			break
		}
	}
	return !e.Has(rowKind)
}

type entry struct {
	line   int
	fields [fieldCount]string
}

func (e *export) entry(row table.Row) entry {
	en := entry{line: row.Line}
	for field := range en.fields {
		en.fields[field] = e.Cell(row, field)
	}
	return en
}

// A family is a product with the rows that follow it. product.line is 0 if there is no product.
type family struct {
	product  entry
	variants []entry
	rules    []rule
}

func (e *export) records(yield func(*plain.Record) bool) {
	var f family
	var rec plain.Record
	for row := range e.Rows {
		switch kind := text.Word(e.Cell(row, rowKind)); {
		case plain.RejectRow(e.Table, row, &rec):
			// The rows after a damaged product must not pass for variants of the one before it.
			if kind == "product" && rec.NoOffer == "" {
				if !e.offers(&f, yield) {
					return
				}
				f = family{}
			}
		case kind == "product" || !e.Has(rowKind):
			if !e.offers(&f, yield) {
				return
			}
			f = family{product: e.entry(row), variants: f.variants[:0]}
			continue
		case (kind == "variant" || kind == "sku") && f.product.line > 0 && len(f.variants) <= catalog.MaxOffers:
			f.variants = append(f.variants, e.entry(row))
			continue
		case kind == "rule":
			if len(f.rules) <= catalog.MaxOffers {
				f.rules = append(f.rules, newRule(e.entry(row)))
			}
			rec = plain.Record{Line: row.Line, NoOffer: "The row is a rule for its product's variants."}
		case kind == "image" || kind == "video":
			rec = plain.Record{Line: row.Line, NoOffer: "The row only adds an image or a video to its product."}
		default:
			rec = plain.Record{Line: row.Line, Names: catalog.Names{SKU: e.Cell(row, sku), Title: e.Cell(row, name)}, Fault: catalog.Reason{
				Message: "The row is of the kind " + text.Quote(e.Cell(row, rowKind)) + ", and is neither a product nor a variant below one.",
				Remedy:  "Export the file again, and leave its rows in their order.",
			}}
		}
		if !yield(&rec) {
			return
		}
	}
	e.offers(&f, yield)
}

// offers yields a family's records, and reports whether more are wanted.
func (e *export) offers(f *family, yield func(*plain.Record) bool) bool {
	if f.product.line == 0 {
		return true
	}
	e.comparisons += f.comparisons()
	if e.comparisons > maxComparisons {
		return false
	}
	product := e.product(&f.product)
	if len(f.variants) == 0 {
		if f.rules != nil {
			product.Notes = append(product.Notes, "A product has options that may change its price. Its base price is read.")
		}
		return yield(&product)
	}
	if !yield(&plain.Record{Line: product.Line, Names: product.Names, NoOffer: "The product is sold only as its variants."}) {
		return false
	}
	for i := range f.variants {
		if rec := e.variant(f, product, &f.variants[i]); !yield(&rec) {
			return false
		}
	}
	return true
}

// tracks says where a product's stock is counted: in its own row, in those of its variants, or nowhere.
func (e *export) tracks(product *entry) (own, byVariant bool) {
	how := text.Word(product.fields[tracking])
	if !e.Has(tracking) {
		return true, true
	}
	return strings.HasSuffix(how, "product") || shopfile.IsYes(how), how == "variant" || strings.HasSuffix(how, "option") || strings.HasSuffix(how, "sku")
}

func (e *export) product(product *entry) plain.Record {
	p := &product.fields
	rec := plain.Record{
		Line: product.line, Names: catalog.Names{Key: cmp.Or(p[sku], p[id]), SKU: p[sku], GTIN: p[gtin], MPN: p[mpn], Title: p[name]},
		Unique: cmp.Or(p[id], p[name]), Price: cmp.Or(p[price], p[calculatedPrice]), MinQuantity: shopfile.Step(p[minQuantity]),
	}
	if !shopfile.IsNothing(p[salePrice]) {
		rec.SalePrice = p[salePrice]
	}
	if own, byVariant := e.tracks(product); own || byVariant {
		rec.Stock = plain.OnHand(p[stock])
	}
	shopfile.Cap(&rec, p[maxQuantity])
	if !shopfile.IsNothing(p[fixedShipping]) {
		rec.Notes = []string{shopfile.ItemFee}
	}
	switch {
	case shopfile.IsOff(p[visible]):
		rec.NoOffer = "The product is not visible in the shop."
	case strings.EqualFold(p[purchasable], "P"):
		rec.Availability = catalog.Preorder
	case shopfile.IsOff(p[purchasable]):
		rec.NoOffer = "The shop does not allow purchases of the product."
	}
	return rec
}

func (e *export) variant(f *family, rec plain.Record, variant *entry) plain.Record {
	v := &variant.fields
	chosen := parseOptions(cmp.Or(v[options], v[name]))
	rec.Line, rec.SKU, rec.GTIN, rec.MPN, rec.Variant = variant.line, v[sku], v[gtin], v[mpn], chosen.join(" / ")
	rec.Unique = rec.Key + "/" + cmp.Or(chosen.join("/"), v[id])
	rec.Key = cmp.Or(rec.SKU, rec.Unique)
	if !shopfile.IsNothing(v[price]) {
		rec.Price, rec.SalePrice = v[price], ""
	}
	if !shopfile.IsNothing(v[salePrice]) {
		rec.SalePrice = v[salePrice]
	}
	if own, byVariant := e.tracks(&f.product); byVariant {
		rec.Stock = plain.OnHand(v[stock])
		shopfile.Cap(&rec, f.product.fields[maxQuantity])
	} else if own && len(f.variants) > 1 {
		rec.Notes = append(rec.Notes, shopfile.SharedStock)
	}
	if shopfile.IsOff(v[purchasable]) {
		rec.NoOffer = "The shop does not allow purchases of the variant."
	}
	applyRules(f.rules, chosen, e.notation, &rec)
	return rec
}
