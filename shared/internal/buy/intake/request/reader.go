package request

import (
	"fmt"

	"github.com/rehearsal/rehearsal/shared/internal/buy/doc"
	"github.com/rehearsal/rehearsal/shared/internal/core/input/form"
	"github.com/rehearsal/rehearsal/shared/internal/core/input/text"
	"github.com/rehearsal/rehearsal/shared/internal/core/input/tree"
	"github.com/rehearsal/rehearsal/shared/internal/core/words"
)

type reader struct {
	*Request
	form.Reader
}

func newReader(file string) *reader {
	return &reader{Request: &Request{}, Reader: form.Reader{File: file, MaxText: 8192, Synonyms: synonyms}}
}

// synonyms maps words that people use to the keys that they may mean.
var synonyms = map[string][]string{
	"qty": {"quantity"}, "count": {"quantity"}, "amount": {"quantity", "off"}, "name": {"item", "title", "id", "code"}, "sku": {"item"},
	"product": {"item"}, "products": {"items"}, "type": {"kind"}, "vendor": {"supplier"}, "vendors": {"suppliers"},
	"path": {"file"}, "tz": {"timezone"}, "due": {"deadline"}, "zip": {"postal_code"}, "postcode": {"postal_code"},
	"state": {"region"}, "address": {"street"}, "leadtime": {"delivery"}, "vat": {"tax"}, "price": {"to", "shipping"},
	"exclude": {"skip"}, "omit": {"skip"}, "multiply": {"times"}, "list": {"items"}, "percent": {"by", "off"}, "delay": {"by"},
	"coupons": {"discounts"}, "codes": {"discounts"}, "coupon": {"code", "discounts"}, "discount": {"off", "discounts"}, "minimum": {"over", "minimum_order"},
	"min": {"over"}, "cost": {"shipping"}, "fee": {"shipping"}, "options": {"shipping_options"}, "nicetohave": {"optional"},
}

func (r *reader) words(f form.Field) string { return text.Clean(r.Text(f)) }

func (r *reader) name(f form.Field) string {
	s := r.words(f)
	if len(s) > doc.MaxName {
		r.Report(f, "The "+f.Key+" "+text.Quote(s)+" is longer than the limit of "+words.Count(doc.MaxName, "byte")+".", "Shorten it.")
		return ""
	}
	return s
}

func (r *reader) requiredName(f form.Field, message, remedy string) string {
	before := len(r.Problems)
	name := r.name(f)
	if name == "" && len(r.Problems) == before {
		r.Report(f, message, remedy)
	}
	return name
}

func (r *reader) list(f form.Field, most int, noun string) []form.Field {
	if f.Is(tree.List) && len(f.Items) > most {
		r.Report(f, fmt.Sprintf("There are %s, and the limit is %s.", words.Count(len(f.Items), noun), words.Number(most)), "Split the request.")
		return nil
	}
	return r.List(f, noun)
}
