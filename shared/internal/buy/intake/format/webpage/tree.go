package webpage

import (
	"bytes"
	"slices"
	"strings"

	"golang.org/x/net/html"

	"github.com/rehearsal/rehearsal/shared/internal/buy/intake/catalog"
)

// maxTags bounds a page whose whole tree must be held in memory. Large shop pages have a tenth of it.
const maxTags = 300_000

// formatting lists the elements that an HTML parser copies into each later block until they are closed.
// That can grow a small page into millions of elements, so they get a prefix before parsing.
var formatting = []string{"a", "b", "big", "code", "em", "font", "i", "nobr", "s", "small", "strike", "strong", "tt", "u"}

const renamed = "x-"

// parse returns a page's tree, or the refusal of one that is past a limit.
func parse(source string) (*html.Node, error) {
	var page bytes.Buffer
	page.Grow(len(source))
	tokens, tags := html.NewTokenizer(strings.NewReader(source)), 0
	for kind := tokens.Next(); kind != html.ErrorToken; kind = tokens.Next() {
		if kind == html.TextToken {
			page.Write(tokens.Raw())
			continue
		}
		tags++
		if tags > maxTags {
			return nil, catalog.TooLarge(0, "300,000 tags in a page with microdata")
		}
		raw := string(tokens.Raw())
		if name, _ := tokens.TagName(); slices.Contains(formatting, string(name)) {
			rest := strings.TrimLeft(raw, "</")
			raw = raw[:len(raw)-len(rest)] + renamed + rest
		}
		page.WriteString(raw)
	}
	root, err := html.Parse(&page)
	if err != nil { // Reading from memory, the parser fails only on nesting.
		return nil, catalog.TooLarge(0, "512 elements inside each other")
	}
	return root, nil
}

// tagOf returns an element's name as the page has it, or "" for any other node.
func tagOf(n *html.Node) string {
	if n.Type != html.ElementNode {
		return ""
	}
	return strings.TrimPrefix(n.Data, renamed)
}
