package webpage

import (
	"cmp"
	"slices"
	"strings"

	"github.com/go-json-experiment/json/jsontext"
	"golang.org/x/net/html"

	"github.com/rehearsal/rehearsal/shared/internal/buy/intake/catalog"
	"github.com/rehearsal/rehearsal/shared/internal/core/input/jsonview"
)

const (
	// maxItemDepth keeps items that refer to each other in a circle from nesting without end.
	maxItemDepth = 24
	// maxText is about the most that is kept of an element's text, with its indentation. Only descriptions are longer.
	maxText = 4000
)

// Microdata returns the page's items that stand inside no other. Its error is
// the refusal of a page that is past a limit.
func (p *Page) Microdata() ([]jsonview.Value, error) {
	if p.itemLines == nil {
		return nil, nil
	}
	root, err := parse(p.source)
	if err != nil {
		return nil, err
	}
	w := &writer{
		lines: map[*html.Node]int{}, byID: map[string]*html.Node{}, written: map[*html.Node]bool{},
		title: p.properties["title"].content, budget: 1<<20 + 4*len(p.source),
	}
	var items []jsonview.Value
	for _, item := range w.index(root, p.itemLines) {
		if w.written[item] {
			continue
		}
		w.json, w.line = w.json[:0], w.lines[item]
		if w.item(item, 0); w.budget < 0 {
			return nil, catalog.TooLarge(w.lines[item], "references from one part of it to another")
		}
		document, err := jsonview.Parse(string(w.json), w.lines[item])
		if err != nil {
			return nil, catalog.TooLarge(err.Line, cmp.Or(err.Limit, err.Cause))
		}
		items = append(items, document)
	}
	return items, nil
}

// A writer turns items into JSON-LD, with each on the line that it has in the page.
type writer struct {
	lines   map[*html.Node]int
	byID    map[string]*html.Node
	written map[*html.Node]bool
	// title is the page's, which names an offer that stands alone.
	title string

	json []byte
	line int
	// budget is how many more nodes may be visited, and bytes written. Without
	// it, a small page could refer to one large element without end.
	budget int
}

func attribute(n *html.Node, key string) (v string, found bool) {
	for _, a := range n.Attr {
		if a.Key == key {
			return a.Val, true
		}
	}
	return "", false
}

func isItem(n *html.Node) bool {
	_, found := attribute(n, "itemscope")
	return found
}

// index records the page's ids and title, and returns its items. Top-level items come first, and
// then those with an itemprop, in case bad markup has left one outside its parent.
func (w *writer) index(root *html.Node, lines []int) []*html.Node {
	var free, owned []*html.Node
	for n := range root.Descendants() {
		if id, found := attribute(n, "id"); found && w.byID[id] == nil {
			w.byID[id] = n
		}
		if tagOf(n) == "title" && w.title == "" {
			w.title = w.text(n, "")
		}
		if !isItem(n) {
			continue
		}
		// The parser keeps no lines, but it keeps the tags in their order.
		w.lines[n] = lines[min(len(w.lines), len(lines)-1)]
		if _, isProperty := attribute(n, "itemprop"); isProperty {
			owned = append(owned, n)
		} else {
			free = append(free, n)
		}
	}
	return append(free, owned...)
}

// olderNames gives schema.org's name for those of data-vocabulary.org, and for common slips of case.
var olderNames = map[string]string{
	"offerdetails": "offers", "offer": "offers", "offers": "offers", "currency": "priceCurrency", "pricecurrency": "priceCurrency",
	"price": "price", "sku": "sku", "name": "name", "availability": "availability", "productid": "productID", "lowprice": "lowPrice", "highprice": "highPrice",
}

// properties returns the elements that give an item's properties, by name, and the names in their order.
func (w *writer) properties(item *html.Node) (names []string, elements map[string][]*html.Node) {
	elements = map[string][]*html.Node{}
	var visit func(n *html.Node)
	visit = func(n *html.Node) {
		if w.budget -= 1 + len(n.Attr); w.budget < 0 || n == item {
			return
		}
		written, _ := attribute(n, "itemprop")
		w.budget -= len(written)
		for name := range strings.FieldsSeq(written) {
			name = cmp.Or(olderNames[strings.ToLower(name)], name)
			if name == "price" && isStruck(n) {
				continue
			}
			if elements[name] == nil {
				names = append(names, name)
			}
			elements[name] = append(elements[name], n)
		}
		if !isItem(n) {
			for child := range n.ChildNodes() {
				visit(child)
			}
		}
	}
	for child := range item.ChildNodes() {
		visit(child)
	}
	references, _ := attribute(item, "itemref")
	w.budget -= len(references)
	for id := range strings.FieldsSeq(references) {
		if n := w.byID[id]; n != nil {
			visit(n)
		}
	}
	return names, elements
}

func (w *writer) item(n *html.Node, depth int) {
	w.written[n] = true
	for ; w.line < w.lines[n]; w.line++ {
		w.json = append(w.json, '\n')
		w.budget--
	}
	kinds, _ := attribute(n, "itemtype")
	w.json = append(w.json, `{"@type":[`...)
	for i, kind := range strings.Fields(kinds) {
		w.separate(i)
		w.quote(strings.TrimRight(kind, "/"))
	}
	w.json = append(w.json, ']')
	names, elements := w.properties(n)
	for _, name := range names {
		w.key(name)
		w.json = append(w.json, '[')
		for i, element := range elements[name] {
			if w.separate(i); isItem(element) && depth < maxItemDepth && w.budget >= 0 {
				w.item(element, depth+1)
			} else {
				w.quote(w.value(element))
			}
		}
		w.json = append(w.json, ']')
	}
	if depth == 0 && strings.HasSuffix(kinds, "Offer") && !slices.Contains(names, "name") && !slices.Contains(names, "itemOffered") {
		w.key("name")
		w.quote(w.title)
	}
	w.json = append(w.json, '}')
}

func (w *writer) separate(position int) {
	if position > 0 {
		w.json = append(w.json, ',')
	}
}

func (w *writer) key(name string) {
	w.json = append(w.json, ',')
	w.quote(name)
	w.json = append(w.json, ':')
}

func (w *writer) quote(s string) {
	if w.budget -= len(s); w.budget >= 0 {
		w.json, _ = jsontext.AppendQuote(w.json, s) // The only fault is invalid UTF-8, which it replaces.
	}
}
