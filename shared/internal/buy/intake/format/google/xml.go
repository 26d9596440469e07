package google

import (
	"bytes"
	"cmp"
	"encoding/xml"
	"errors"
	"io"
	"strings"

	"github.com/rehearsal/rehearsal/shared/internal/buy/intake/catalog"
	"github.com/rehearsal/rehearsal/shared/internal/buy/intake/format/plain"
	"github.com/rehearsal/rehearsal/shared/internal/buy/intake/format/shippingterms"
	"github.com/rehearsal/rehearsal/shared/internal/core/input/text"
)

const maxDepth = 64

// ReadXML is the [catalog.Reader] of a feed as RSS or Atom.
func ReadXML(in *catalog.Input) (*catalog.Catalog, error) {
	s, err := in.Markup()
	if err != nil {
		return nil, err
	}
	if err := newParser(s).root(); err != nil {
		return nil, err
	}
	f, size := newFeed(in), strings.Count(s, "</item>")+strings.Count(s, "</entry>")
	var failed error
	c, err := plain.Translate(in, plain.Translation{Format: "google-xml", Size: size, UniqueKeys: true, Records: func(yield func(*plain.Record) bool) {
		var rec plain.Record
		p := newParser(s)
		for it := p.item(); it != nil; it = p.item() {
			if f.read(it, &rec); !yield(&rec) {
				return
			}
		}
		failed = p.err
	}})
	if err = cmp.Or(failed, err); err != nil {
		return nil, err
	}
	return c, nil
}

// A parser reads a document's items one by one. After a fault it yields nothing.
type parser struct {
	decoder *xml.Decoder
	depth   int
	err     error
	// fields holds what each element's name stands for, or -1.
	fields map[string]int
}

func newParser(s string) *parser {
	d := xml.NewDecoder(strings.NewReader(s))
	// Feeds are often written by hand, with a bare & or an entity of HTML.
	d.Strict, d.Entity = false, xml.HTMLEntity
	d.CharsetReader = func(_ string, decoded io.Reader) (io.Reader, error) { return decoded, nil }
	return &parser{decoder: d, fields: map[string]int{}}
}

func (p *parser) line() int {
	line, _ := p.decoder.InputPos()
	return line
}

// next returns the next token, or nil at the end or at a fault.
func (p *parser) next() xml.Token {
	if p.err != nil {
		return nil
	}
	token, err := p.decoder.Token()
	if err != nil && !errors.Is(err, io.EOF) {
		cause := err.Error()
		if syntax, ok := errors.AsType[*xml.SyntaxError](err); ok {
			cause = strings.Replace(syntax.Msg, "unexpected EOF", "it stops before its end", 1)
		}
		p.err = catalog.Refuse(p.line(), "The catalog is not valid XML: "+text.Quote(cause)+".", "Correct it there, or download it again.")
	}
	switch token := token.(type) {
	case xml.StartElement:
		if p.depth++; p.depth > maxDepth {
			p.err = catalog.TooLarge(p.line(), "64 levels of nesting")
		}
	case xml.EndElement:
		p.depth--
	case xml.Directive:
		if bytes.Contains(token, []byte("<!ENTITY")) {
			p.err = catalog.Refuse(p.line(), "The catalog declares XML entities of its own, which are not read.", "Write their text in place, and remove the DOCTYPE.")
		}
	}
	if p.err != nil {
		return nil
	}
	return token
}

func (p *parser) root() error {
	for token := p.next(); token != nil; token = p.next() {
		if start, ok := token.(xml.StartElement); ok {
			if name := strings.ToLower(start.Name.Local); name == "rss" || name == "feed" || name == "rdf" || name == "channel" {
				return nil
			}
			break
		}
	}
	return cmp.Or(p.err, catalog.ErrOtherFormat)
}

func (p *parser) item() *item {
	for token := p.next(); token != nil; token = p.next() {
		if start, ok := token.(xml.StartElement); ok && (start.Name.Local == "item" || start.Name.Local == "entry") {
			it := &item{line: p.line()}
			var own [shipping]bool
			p.content(func(child xml.StartElement) { p.attribute(it, child, &own) })
			return it
		}
	}
	return nil
}

// content reads to the end of the open element, and returns its text. If
// child is not nil, it must read each child element to its end.
func (p *parser) content(child func(xml.StartElement)) string {
	var b []byte
	for depth := p.depth; p.depth >= depth; {
		switch token := p.next().(type) {
		case nil:
			return ""
		case xml.CharData:
			b = append(b, token...)
		case xml.StartElement:
			if child != nil {
				child(token)
			}
		}
	}
	return text.Clean(string(bytes.TrimSpace(b)))
}

// attribute reads a child of an item. Own marks the fields that came from
// Google's namespace, which overrides Atom's id and RSS's title and link.
func (p *parser) attribute(it *item, start xml.StartElement, own *[shipping]bool) {
	field, known := p.fields[start.Name.Local]
	if !known {
		if field, known = attributes.Field(start.Name.Local); !known {
			field = -1
		}
		p.fields[start.Name.Local] = field
	}
	if field >= shipping {
		g := group{attribute: field}
		g.cell = p.content(func(part xml.StartElement) {
			if v := p.content(nil); len(g.values) < 32 {
				g.names, g.values = append(g.names, text.Word(part.Name.Local)), append(g.values, v)
			}
		})
		if (g.cell != "" || g.values != nil) && len(it.groups) <= shippingterms.Most {
			it.groups = append(it.groups, g)
		}
		return
	}
	v := p.content(nil)
	if (field == subscription || field == carrierShipping) && v == "" {
		v = start.Name.Local // That it is there is all that counts.
	}
	for _, a := range start.Attr {
		switch {
		case field == link && a.Name.Local == "rel" && a.Value != "alternate":
			return
		case field == link && a.Name.Local == "href":
			v = text.Clean(a.Value)
		}
	}
	google := start.Name.Space == "g" || strings.Contains(start.Name.Space, "base.google.com")
	if field >= 0 && v != "" && (it.values[field] == "" || google && !own[field]) {
		it.values[field], own[field] = v, google
	}
}
