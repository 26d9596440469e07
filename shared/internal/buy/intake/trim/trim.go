// Package trim cuts a catalog down to what one request can use, so that many
// large ones need not be in memory together.
package trim

import (
	"reflect"
	"slices"
	"strings"

	"github.com/rehearsal/rehearsal/shared/internal/buy/intake/catalog"
	"github.com/rehearsal/rehearsal/shared/internal/buy/intake/columns"
	"github.com/rehearsal/rehearsal/shared/internal/core/input/text"
)

// To returns the part of a catalog that a request for the wanted names can use. The names are
// folded. The result gives the same source as c, and shares no memory with c's file.
func To(c *catalog.Catalog, wanted map[string]bool) *catalog.Catalog {
	var buffer []byte
	in := func(set map[string]bool, name string) bool {
		buffer = text.AppendFold(buffer[:0], name)
		return name != "" && set[string(buffer)]
	}
	// A row may take a name from another with its key, so those stay together.
	keys := map[string]bool{}
	for i := range c.Offers {
		o := &c.Offers[i]
		if names := o.All(); slices.ContainsFunc(names[:], func(name string) bool { return in(wanted, name) }) {
			keys[text.Fold(o.Key)] = true
		}
	}
	type statement struct {
		supplier, currency string
		terms              *catalog.Terms
	}
	// Any row may be the only one to name a supplier, or to state its terms.
	stated := map[statement]bool{}
	kept := *c
	kept.Offers = nil
	for i := range c.Offers {
		o := &c.Offers[i]
		// A price break may belong to an offer in another catalog.
		if s := (statement{o.Supplier, o.Currency, o.Terms}); !stated[s] || o.Prices[0].From > 1 || in(keys, o.Key) {
			stated[s], kept.Offers = true, append(kept.Offers, *o)
		}
	}
	kept.Skipped = nil
	for _, skip := range c.Skipped {
		if skip.Kind != catalog.NoOffer {
			kept.Skipped = append(kept.Skipped, skip)
		}
	}
	kept.Reading = readingFor(&kept)
	Detach(&kept)
	return &kept
}

// readingFor returns a catalog's reading, with its questions narrowed to the rows that the catalog still has.
func readingFor(c *catalog.Catalog) *columns.Reading {
	if c.Reading == nil {
		return nil
	}
	lines := map[int]bool{}
	for i := range c.Offers {
		lines[c.Offers[i].Line] = true
	}
	for i := range c.Skipped {
		lines[c.Skipped[i].Line] = true
	}
	reading := *c.Reading
	reading.Questions = nil
	for _, q := range c.Reading.Questions {
		if q.Lines != nil {
			// A question with no lines would be about every row.
			if q.Lines = slices.DeleteFunc(slices.Clone(q.Lines), func(line int) bool { return !lines[line] }); len(q.Lines) == 0 {
				continue
			}
		}
		reading.Questions = append(reading.Questions, q)
	}
	return &reading
}

// Detach copies every string and slice that can be reached from a pointer through exported fields. They
// are slices of a whole file or of large arrays, which would otherwise stay in memory.
func Detach(pointer any) { detach(reflect.ValueOf(pointer)) }

func detach(v reflect.Value) {
	switch v.Kind() {
	case reflect.String:
		if v.CanSet() {
			v.SetString(strings.Clone(v.String()))
		}
	case reflect.Pointer:
		detach(v.Elem())
	case reflect.Slice:
		if !v.IsNil() {
			v.Set(reflect.AppendSlice(reflect.MakeSlice(v.Type(), 0, v.Len()), v))
		}
		for i := range v.Len() {
			detach(v.Index(i))
		}
	case reflect.Struct:
		for i := range v.NumField() {
			if v.Field(i).CanSet() {
				detach(v.Field(i))
			}
		}
	case reflect.Map:
		for _, key := range v.MapKeys() {
			held := reflect.New(v.Type().Elem()).Elem()
			held.Set(v.MapIndex(key))
			detach(held)
			v.SetMapIndex(key, held)
		}
	}
}
