package webpage

import (
	"bytes"
	"regexp"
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

func tagOf(n *html.Node) string {
	if n.Type != html.ElementNode {
		return ""
	}
	return strings.TrimPrefix(n.Data, renamed)
}

var valueAttributes = map[string]string{
	"a": "href", "link": "href", "area": "href", "img": "src", "data": "value", "meter": "value", "input": "value", "time": "datetime",
}

// value returns what an element gives for its property. Search engines take a content attribute
// on any element and the text of a link that is a name, and pages rely on both.
func (w *writer) value(n *html.Node) string {
	if content, _ := attribute(n, "content"); strings.TrimSpace(content) != "" {
		return content
	}
	name, _ := attribute(n, "itemprop")
	key := valueAttributes[tagOf(n)]
	if name == "availability" {
		key = "href"
	}
	if v, found := attribute(n, key); found && (tagOf(n) != "a" || !slices.Contains(strings.Fields(name), "name")) {
		return v
	}
	if strings.Contains(strings.ToLower(name), "price") {
		return shownPrice(w.text(n, priceBreak))
	}
	return w.text(n, "")
}

// priceBreak marks where two elements of a price meet between digits.
const priceBreak = "\x00"

var (
	raisedCents = regexp.MustCompile(`^(\D*\d{1,3}([.,]?)[\d.,]*\d|\D*\d)\x00(\d\d)(\D*)$`)
	// continental matches a whole amount with a point after the thousands and its sign last, as in 1.299 €.
	continental = regexp.MustCompile(`^([1-9]\d{0,2})\.(\d{3} ?(?:€|kr\.?|Kč|zł|TL|₺|Ft|lei))$`)
)

// shownPrice returns a price as a visitor reads it. Cents often stand in an element of their own, with no mark before them.
func shownPrice(shown string) string {
	if m := raisedCents.FindStringSubmatch(shown); m != nil {
		mark := "."
		if m[2] == "." {
			mark = ","
		}
		return m[1] + mark + m[3] + m[4]
	}
	// Any other split is ambiguous, so it is made unreadable as a price.
	return continental.ReplaceAllString(strings.ReplaceAll(shown, priceBreak, " | "), "$1$2")
}

// text returns the words inside an element, less any that are struck through. It puts
// a separator between digits that meet at the edge of an element.
func (w *writer) text(n *html.Node, separator string) string {
	var b strings.Builder
	var visit func(n *html.Node)
	visit = func(n *html.Node) {
		for child := range n.ChildNodes() {
			if w.budget--; w.budget < 0 || b.Len() > maxText {
				return
			}
			switch tagOf(child) {
			case "script", "style", "del", "s", "strike":
			case "br":
				b.WriteByte(' ')
			default:
				if child.Type == html.TextNode {
					if so := b.String(); so != "" && child.Data != "" && isDigit(so[len(so)-1]) && isDigit(child.Data[0]) {
						b.WriteString(separator)
					}
					b.WriteString(child.Data[:min(len(child.Data), maxText)])
				}
				visit(child)
			}
		}
	}
	visit(n)
	w.budget -= b.Len() / 8
	return strings.Join(strings.Fields(b.String()), " ")
}

func isDigit(c byte) bool { return '0' <= c && c <= '9' }

func isStruck(n *html.Node) bool {
	for ; n != nil && !isItem(n); n = n.Parent {
		if tagOf(n) == "del" || tagOf(n) == "s" || tagOf(n) == "strike" {
			return true
		}
	}
	return false
}
