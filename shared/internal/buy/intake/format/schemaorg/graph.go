package schemaorg

import (
	"cmp"
	"strings"

	"golang.org/x/net/html"

	"github.com/rehearsal/rehearsal/shared/internal/buy/intake/catalog"
	"github.com/rehearsal/rehearsal/shared/internal/buy/intake/format/shippingterms"
	"github.com/rehearsal/rehearsal/shared/internal/core/input/jsonview"
	"github.com/rehearsal/rehearsal/shared/internal/core/input/text"
	"github.com/rehearsal/rehearsal/shared/internal/core/input/value"
)

type graph struct {
	notation value.Notation
	byID     map[string]jsonview.Value
	// products and offers are the top-level ones. nested holds the ids of those
	// that another node refers to, and that are read with that node.
	products, offers []jsonview.Value
	nested           map[string]bool
	// services are an organisation's shipping, the default for its offers. details are shipping details that belong to no offer.
	services, details []jsonview.Value
	rules             map[string]*shippingterms.Rules
	// budget is how many more bytes of nodes may be read. Without it, a
	// small file could refer to one large node without end.
	budget int
}

func newGraph(in *catalog.Input, documents []jsonview.Value) *graph {
	g := &graph{
		notation: in.Notation, byID: map[string]jsonview.Value{}, nested: map[string]bool{},
		rules: map[string]*shippingterms.Rules{}, budget: 32<<20 + 32*len(in.Data),
	}
	for _, document := range documents {
		g.index(document, false)
	}
	return g
}

func (g *graph) overBudget() bool { return g.budget < 0 }

// index walks a value. Owned means that it is read as part of a product or an offer.
func (g *graph) index(v jsonview.Value, owned bool) {
	if v.IsList() {
		for item := range v.Items() {
			g.index(item, owned)
		}
		return
	}
	if !v.IsObject() || len(g.products)+len(g.offers) > 2*catalog.MaxOffers {
		return
	}
	n := g.wrap(v)
	if id := n.members.Text("@id"); id != "" {
		g.define(id, v)
		g.nested[id] = g.nested[id] || owned
	}
	product := n.has("offers") || n.has("hasVariant") || n.is("Product")
	offer := !product && n.is("Offer") || n.is("AggregateOffer")
	switch {
	case owned:
	case offer:
		g.offers = append(g.offers, v)
	case product:
		g.products = append(g.products, v)
	case n.is("OfferShippingDetails") || n.is("ShippingService"):
		g.details = append(g.details, v)
	case n.has("hasShippingService"):
		g.services = append(g.services, n.members.Get("hasShippingService"))
	}
	for _, m := range n.members {
		switch m.Key {
		case "offers", "hasVariant", "shippingDetails", "hasShippingService":
			g.index(m.Value, true)
		case "itemOffered":
			// It is read with its offer, but may be the very product that lists that offer.
			if thing := m.First(); thing.Get("name").IsSet() && thing.Get("@id").IsSet() {
				g.define(thing.Get("@id").Text(), thing)
			}
		case "@context", "review", "isVariantOf", "includesObject":
		default:
			g.index(m.Value, false)
		}
	}
}

func (g *graph) define(id string, v jsonview.Value) {
	if len(v.Raw()) > len(g.byID[id].Raw()) {
		g.byID[id] = v
	}
}

// A node is an object, whose members may refer to others by id.
type node struct {
	graph   *graph
	line    int
	members jsonview.Object
}

func (g *graph) wrap(v jsonview.Value) node {
	n := node{graph: g, line: v.Line, members: v.Object()}
	for i := range n.members {
		n.members[i].Key = local(n.members[i].Key)
	}
	return n
}

// node returns an object, joined with the one that it refers to.
func (g *graph) node(v jsonview.Value) node {
	if g.budget -= len(v.Raw()); g.overBudget() {
		return node{graph: g}
	}
	n := g.wrap(v)
	id := n.members.Text("@id")
	if !v.IsObject() {
		id = v.Text()
	}
	if whole := g.byID[id]; len(whole.Raw()) > len(v.Raw()) {
		g.budget -= len(whole.Raw())
		n.line, n.members = whole.Line, append(n.members, g.wrap(whole).members...)
	}
	return n
}

// local returns InStock for https://schema.org/InStock or schema:InStock.
func local(term string) string { return term[strings.LastIndexAny(term, "/:#")+1:] }

func (n node) has(key string) bool { return n.members.Get(key).IsSet() }

func (n node) is(kind string) bool {
	for t := range n.members.Get("@type").Items() {
		if strings.EqualFold(local(t.Text()), kind) {
			return true
		}
	}
	return false
}

func (n node) child(key string) node { return n.graph.node(n.members.Get(key).First()) }

func (n node) children(key string, most int) (all []node) {
	for v := range n.members.Get(key).Items() {
		if len(all) == most {
			break
		}
		all = append(all, n.graph.node(v))
	}
	return all
}

// literal returns the value under a key, from inside any list or value object.
func (n node) literal(key string) jsonview.Value {
	v := n.members.Get(key).First()
	if v.IsObject() {
		return cmp.Or(v.Get("@value"), v.Get("value"), v.Get("name"), v.Get("@id"))
	}
	return v
}

func (n node) text(keys ...string) string {
	for _, key := range keys {
		if s := n.literal(key).Text(); s != "" {
			return s
		}
	}
	return ""
}

// name undoes the escaping that a page's template leaves in a name.
func (n node) name() string { return text.Clean(html.UnescapeString(n.text("name"))) }

func (n node) term(key string) string { return text.Word(local(n.text(key))) }
