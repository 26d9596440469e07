package request

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"github.com/rehearsal/rehearsal/shared/internal/buy/doc"
	"github.com/rehearsal/rehearsal/shared/internal/buy/intake/columns"
	"github.com/rehearsal/rehearsal/shared/internal/buy/intake/list"
	"github.com/rehearsal/rehearsal/shared/internal/core/input/form"
	"github.com/rehearsal/rehearsal/shared/internal/core/input/text"
	"github.com/rehearsal/rehearsal/shared/internal/core/input/tree"
	"github.com/rehearsal/rehearsal/shared/internal/core/input/value"
	"github.com/rehearsal/rehearsal/shared/internal/core/refusal"
	"github.com/rehearsal/rehearsal/shared/internal/core/words"
)

const (
	maxAnyOf    = 1_000
	itemExample = "{item: tent, quantity: 1}"
	noName      = "The item has no name."
	nameRemedy  = "Write it as " + itemExample + ", with quotes around a name that starts with #."
)

// listFile matches the name of a list's file, as opposed to an item.
var listFile = regexp.MustCompile(`(?i)\.(?:csv|tsv|tab|txt|md|xlsx|xlsm|xls|ods)$`)

func (r *reader) readItems(f form.Field) {
	r.Basket.place = r.Place(f)
	entries := r.list(f, list.MaxLines, "line")
	if f.Blank() || f.Kind == tree.List && len(f.Items) == 0 {
		r.Report(f, "The request has no items.", "List what is needed, such as items: ["+itemExample+"], or name a list, such as items: parts.csv.")
	}
	r.LostItems = len(entries) == 0
	for _, entry := range entries {
		entry.Key = "item"
		switch {
		case entry.Blank():
			r.readItem(entry)
		case entry.Kind == tree.Scalar && (entry.Block || strings.ContainsAny(strings.TrimSpace(entry.Text), "\r\n")):
			r.readBlock(entry)
		case namesList(entry, f.Kind != tree.List):
			r.readListRef(entry)
		case entry.Kind == tree.Scalar:
			r.readLine(entry)
		default:
			r.readItem(entry)
		}
	}
}

// namesList reports whether an entry names a file. An address does so only when it is alone, since it may also be an offer's
// id.
func namesList(f form.Field, alone bool) bool {
	if f.Kind == tree.Map {
		has := func(keys ...string) bool {
			return slices.ContainsFunc(f.Pairs, func(p tree.Pair) bool { return slices.Contains(keys, p.Key) })
		}
		return has("file", "url", "stored") && !has("item", "quantity")
	}
	s := strings.TrimSpace(f.Text)
	return listFile.MatchString(s) || alone && IsAddress(s)
}

func (r *reader) readListRef(f form.Field) {
	before := len(r.Problems)
	f.Key = "list"
	ref := r.readRef(f, columns.List)
	if len(r.Basket.Lists) == MaxCatalogs {
		r.Report(f, "There are more lists than the limit of "+words.Number(MaxCatalogs)+".", "Join some of them.")
	}
	if len(r.Problems) > before {
		r.LostItems = true
		return
	}
	r.Basket.Lists = append(r.Basket.Lists, Catalog{Ref: ref, Place: r.Place(f)})
}

func (r *reader) readBlock(f form.Field) {
	place := func(line int) refusal.Place {
		at := r.Place(f)
		if f.Block {
			at.Line += line
		}
		return at
	}
	l, err := list.Read([]byte(f.Text), nil)
	if refused := refusal.As(err); refused != nil {
		for _, p := range refused.Problems {
			p.Place = place(p.Line)
			r.Problems = append(r.Problems, p)
		}
		r.LostItems = true
		return
	}
	r.Problems = append(r.Problems, r.AddList(l, "items", place)...)
}

// readLine reads an entry such as tent or 2x lantern.
func (r *reader) readLine(f form.Field) {
	written := r.requiredName(f, noName, nameRemedy)
	e, fault := list.Parse(written)
	if e.Name != written && !e.Optional || fault != nil {
		e.Name, e.Whole = cmp.Or(e.Name, written), written
	}
	r.addLine(line{Entry: e, place: r.Place(f), fault: fault})
}

func (r *reader) addLine(l line) {
	if l.Name == "" {
		r.LostItems = true
		return
	}
	r.Basket.lines = append(r.Basket.lines, l)
}

func (r *reader) readSkips(f form.Field) {
	for _, entry := range r.list(f, list.MaxLines, "skipped item") {
		if name := r.name(entry); name != "" {
			r.Basket.skips = append(r.Basket.skips, skip{name, r.Place(entry)})
		}
	}
}

func (r *reader) readItem(f form.Field) {
	item, at := r.itemOf(f)
	r.addLine(line{Entry: list.Entry{Item: item}, place: r.Place(at)})
}

// itemOf returns an item, with no name if it has none, and where its name stands.
func (r *reader) itemOf(f form.Field) (doc.Item, form.Field) {
	item := doc.Item{Quantity: 1}
	if f.Blank() || f.Kind != tree.Map {
		item.Name = r.requiredName(f, noName, nameRemedy)
		return item, f
	}
	if len(f.Pairs) == 1 && f.Pairs[0].Value.Kind == tree.Scalar {
		key := f.Pairs[0].Key
		if _, likely := text.Nearest(key, []string{"item", "quantity", "any_of", "optional"}); !likely && synonyms[text.Word(key)] == nil {
			r.Report(f, "The key "+text.Quote(key)+" is not known.", "If it is the item, write {item: "+text.Quote(key)+", quantity: 1} with its quantity.")
			return item, f
		}
	}
	keys, _ := r.Object(f, "item", "quantity", "optional", "any_of", "offers", "description", "references")
	item.Name = r.requiredName(keys.Get("item"), noName, nameRemedy)
	if quantity, ok := form.Parse(&r.Reader, keys.Get("quantity"), list.ParseQuantity); ok {
		item.Quantity = quantity
	} else if given := keys.Get("quantity"); given.Node != nil && given.Blank() {
		r.Report(given, "The quantity is blank.", "Write 1 or more.")
	}
	for _, entry := range r.list(keys.Get("any_of"), maxAnyOf, "name") {
		if other := r.name(entry); other != "" {
			item.AnyOf = append(item.AnyOf, other)
		}
	}
	item.Optional, _ = form.Parse(&r.Reader, keys.Get("optional"), value.Bool)
	item.Offers = r.readOffers(keys.Get("offers"))
	item.Description = r.words(keys.Get("description"))
	for _, entry := range r.list(keys.Get("references"), list.MaxLines, "reference") {
		if reference := r.name(entry); reference != "" {
			item.References = append(item.References, reference)
		}
	}
	return item, keys.Get("item")
}

// readOffers reads the only offers that an item may use.
func (r *reader) readOffers(f form.Field) (offers []doc.OfferRef) {
	const remedy = "Write it as {supplier: Northside, key: TENT-2P}."
	for _, entry := range r.list(f, maxAnyOf, "offer") {
		if entry.Blank() || entry.Kind != tree.Map {
			r.Report(entry, "An offer is named by its supplier and its key.", remedy)
			continue
		}
		keys, _ := r.Object(entry, "supplier", "key")
		ref := doc.OfferRef{
			Supplier: r.requiredName(keys.Get("supplier"), "The offer names no supplier.", remedy),
			Key:      r.requiredName(keys.Get("key"), "The offer has no key.", remedy),
		}
		if ref.Supplier != "" && ref.Key != "" {
			offers = append(offers, ref)
		}
	}
	return offers
}

// Written returns the item of each line as it was first read, before repeats are summed.
func (b *Basket) Written() []doc.Item {
	items := make([]doc.Item, len(b.lines))
	for i := range b.lines {
		items[i] = b.lines[i].Item
	}
	return items
}
