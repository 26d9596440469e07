package shopfile

import (
	"html"
	"iter"

	"github.com/rehearsal/rehearsal/shared/internal/buy/intake/jsonview"
	"github.com/rehearsal/rehearsal/shared/internal/buy/intake/text"
)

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
