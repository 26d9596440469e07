package shops

import (
	"bytes"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/rehearsal/rehearsal/shared/internal/core/canon"
	"github.com/rehearsal/rehearsal/shared/internal/core/fetch"
)

// lenient leaves it to the catalog's reader to judge a product.
var lenient = json.JoinOptions(jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(true))

func decode(data []byte, v any) bool {
	return json.Unmarshal(bytes.TrimPrefix(data, []byte("\ufeff")), v, lenient) == nil
}

var errBrokenPage = &fetch.Error{Cause: "one of its pages is not a list of products"}

// products joins a shop's pages into one {"products": […]}, with a product a line.
type products struct {
	joined []byte
	seen   map[string]bool
}

// add adds a page, and returns how many of its products were new. One comes
// twice when the shop changes between pages, or takes no notice of paging.
func (p *products) add(page []jsontext.Value) (added int) {
	if p.seen == nil {
		p.seen = map[string]bool{}
	}
	for _, product := range page {
		var head struct {
			ID jsontext.Value `json:"id"`
		}
		if !decode(product, &head) || len(head.ID) == 0 || head.ID.Kind() == 'n' {
			head.ID = jsontext.Value(canon.Sum(product))
		}
		if p.seen[string(head.ID)] {
			continue
		}
		if len(p.seen) > 0 {
			p.joined = append(p.joined, ",\n"...)
		}
		_ = product.Compact() // It has just been parsed, and would do as it is.
		p.seen[string(head.ID)], p.joined = true, append(p.joined, product...)
		added++
	}
	return added
}

func (p *products) document() []byte {
	return bytes.Join([][]byte{[]byte(`{"products":[`), p.joined, []byte("]}\n")}, nil)
}
