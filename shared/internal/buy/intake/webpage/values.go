package webpage

import (
	"slices"
	"strings"

	"golang.org/x/net/html"
)

// valueAttributes gives the attribute in which each kind of element has its value.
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
	return w.text(n)
}

// text returns the words inside an element, less any that are struck through.
func (w *writer) text(n *html.Node) string {
	var b strings.Builder
	var visit func(n *html.Node)
	visit = func(n *html.Node) {
		for child := range n.ChildNodes() {
			if w.budget--; w.budget < 0 || b.Len() > maxText {
				return
			}
			switch tagOf(child) {
			case "script", "style", "del", "s", "strike":
			case "sup", "br": // Raised cents, as in 19<sup>99</sup>, must not join the digits before them.
				if !strings.HasSuffix(b.String(), ".") && !strings.HasSuffix(b.String(), ",") {
					b.WriteByte(' ')
				}
				visit(child)
			default:
				if child.Type == html.TextNode {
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

// isStruck reports whether an element is shown struck through, as a former price is.
func isStruck(n *html.Node) bool {
	for ; n != nil && !isItem(n); n = n.Parent {
		if tagOf(n) == "del" || tagOf(n) == "s" || tagOf(n) == "strike" {
			return true
		}
	}
	return false
}
