package shopfile

import (
	"cmp"
	"html"
	"iter"
	"strings"

	"github.com/rehearsal/rehearsal/shared/internal/buy/intake/catalog"
	"github.com/rehearsal/rehearsal/shared/internal/core/input/jsonview"
	"github.com/rehearsal/rehearsal/shared/internal/core/input/text"
)

// ProductsWith returns the products of a JSON file if the first of them has a key, and else
// [catalog.ErrOtherFormat]. It looks at the file's start first, since going through JSON takes time.
func ProductsWith(in *catalog.Input, key string) (jsonview.Value, error) {
	const start = 1 << 20
	document, err := in.JSON()
	if raw := document.Raw(); err != nil || !strings.Contains(raw[:min(len(raw), start)], `"`+key+`"`) {
		return document, cmp.Or(err, catalog.ErrOtherFormat)
	}
	products, err := in.Products()
	if products.First().First().Get(key).Raw() == "" {
		return products, catalog.ErrOtherFormat
	}
	return products, err
}

// Entries yields the entries of an API's reply, or of several pages of it that were saved in one file.
func Entries(reply jsonview.Value) iter.Seq[jsonview.Value] {
	return func(yield func(jsonview.Value) bool) {
		for page := range reply.Items() {
			for entry := range page.Items() {
				if !yield(entry) {
					return
				}
			}
		}
	}
}

// Unescaped returns a member's text without the HTML entities that WordPress puts into it.
func Unescaped(o jsonview.Object, key string) string {
	return text.Clean(html.UnescapeString(o.Text(key)))
}
