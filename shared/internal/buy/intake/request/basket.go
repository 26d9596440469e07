package request

import (
	"cmp"
	"slices"

	"github.com/rehearsal/rehearsal/shared/internal/buy/doc"
	"github.com/rehearsal/rehearsal/shared/internal/buy/intake/list"
	"github.com/rehearsal/rehearsal/shared/internal/core/input/text"
	"github.com/rehearsal/rehearsal/shared/internal/core/refusal"
	"github.com/rehearsal/rehearsal/shared/internal/core/words"
)

// A Basket is what a request asks for, line by line. It becomes the request's
// items in [Request.ResolveItems], once its lists and the catalogs have been read.
type Basket struct {
	// Lists are the files that it names.
	Lists []Catalog
	// Warnings are whole sentences.
	Warnings []string

	place    refusal.Place
	lines    []line
	times    int64
	skips    []skip
	unwanted []string
	added    []addedList
}

type line struct {
	list.Entry
	place refusal.Place
	// fault is reported unless an offer has the whole line as its name.
	fault *list.SkippedLine
}

type skip struct {
	name  string
	place refusal.Place
}

func (l *line) possibleNames() []string {
	return slices.Concat([]string{l.Name, l.Whole}, l.Singulars, l.AnyOf)
}

// Names returns every name that an item might have, folded, and whether any line can be read in more than one way.
func (b *Basket) Names() (names map[string]bool, ambiguous bool) {
	names = map[string]bool{}
	for i := range b.lines {
		l := &b.lines[i]
		for _, name := range l.possibleNames() {
			names[text.Fold(name)] = true
		}
		if l.Optional {
			names[text.Fold(l.Name+list.OptionalSuffix)] = true
		}
		ambiguous = ambiguous || l.Whole != ""
	}
	delete(names, "")
	return names, ambiguous
}

// ResolveItems fills in the request's Items and Skipped, and returns their problems.
// Offered holds those of [Basket.Names] that some offer has.
func (r *Request) ResolveItems(offered map[string]bool) (problems []refusal.Problem) {
	b := &r.Basket
	problem := func(at refusal.Place, message, remedy string) {
		problems = append(problems, refusal.Problem{Place: at, Message: message, Remedy: remedy})
	}
	if problems = b.finishLists(); problems != nil {
		r.LostItems = true
	}
	b.chooseReadings(offered)
	b.setApart()
	entries := make([]*list.Entry, len(b.lines))
	for i := range b.lines {
		entries[i] = &b.lines[i].Entry
	}
	b.Warnings = append(b.Warnings, list.SetOptionalApart(entries)...)
	out, unknown := b.skipped()
	var sum list.Sum
	var left []string
	r.Times = b.sets()
	for _, l := range b.lines {
		if out[text.Fold(l.Name)] {
			left = append(left, l.Name)
			continue
		}
		if l.fault != nil {
			problem(l.place, l.fault.Reason, l.fault.Remedy)
			r.LostItems = true
			continue
		}
		if r.Times != 0 {
			l.PerSet = cmp.Or(l.PerBoard, l.Quantity)
		}
		if l.Quantity = l.Needed(b.times); l.Quantity == 0 {
			left = append(left, l.Name)
			continue
		}
		at, clash := sum.Add(l.Item)
		if clash != nil {
			problem(l.place, clash.Message, clash.Remedy)
		}
		if at == len(r.ItemPlaces) {
			r.ItemPlaces = append(r.ItemPlaces, l.place)
		}
	}
	r.Items, r.Skipped = sum.Items, notAmong(sum.Items, append(left, b.unwanted...))
	switch {
	case r.LostItems:
	case len(r.Items) == 0:
		problem(b.place, "Every item is skipped.", "Take at least one out of skip.")
		r.LostItems = true
	default:
		for _, s := range unknown[:min(len(unknown), maxUnknownSkips)] {
			problem(s.place, text.Quote(s.name)+" is not an item of this request, so it cannot be skipped.", b.nearest(s.name))
		}
	}
	if len(r.Items) > doc.MaxItems {
		problem(b.place, "There are "+words.Count(len(r.Items), "item")+", and the limit is "+words.Number(doc.MaxItems)+".", "Split the request.")
		r.Items, r.ItemPlaces, r.LostItems = nil, nil, true
	}
	return problems
}

// sets returns how many identical sets the lines make up, or 0 if fewer than two. It is the request's times, or else the number
// of boards that every line's total is for.
func (b *Basket) sets() int64 {
	sets := b.times
	if sets == 0 && len(b.lines) > 0 && b.lines[0].PerBoard > 0 {
		sets = b.lines[0].Quantity / b.lines[0].PerBoard
		if slices.ContainsFunc(b.lines, func(l line) bool { return l.Quantity != l.PerBoard*sets }) {
			return 0
		}
	}
	if sets < 2 {
		return 0
	}
	return sets
}

// maxUnknownSkips bounds the search for near names.
const maxUnknownSkips = 20

// chooseReadings picks a reading for each ambiguous line. It changes a line only to an offer's exact name.
func (b *Basket) chooseReadings(offered map[string]bool) {
	has := func(name string) bool { return offered[text.Fold(name)] }
	for i := range b.lines {
		l := &b.lines[i]
		one := slices.IndexFunc(l.Singulars, has)
		switch {
		case has(l.Whole):
			if l.Quantity > 1 && has(l.Name) {
				b.Warnings = append(b.Warnings, text.Quote(l.Whole)+" is an offer's name, so it is read as one of that.")
			}
			l.Name, l.Quantity, l.Singulars, l.fault = l.Whole, 1, nil, nil
		case !has(l.Name) && one >= 0:
			b.Warnings = append(b.Warnings, text.Quote(l.Whole)+" is read as "+words.Number(int(l.Quantity))+" of "+text.Quote(l.Singulars[one])+".")
			l.Name, l.Labels = l.Singulars[one], append(l.Labels, l.Name)
		}
	}
	b.Warnings = slices.Compact(b.Warnings)
}

// setApart adds the size, footprint or the like to the names of lines that share a name but differ in it, so that they are not
// summed.
func (b *Basket) setApart() {
	first, mixed := map[string]string{}, map[string]bool{}
	for i := range b.lines {
		if l := &b.lines[i]; l.Detail != "" {
			name, detail := text.Fold(l.Name), text.Fold(l.Detail)
			first[name] = cmp.Or(first[name], detail)
			mixed[name] = mixed[name] || first[name] != detail
		}
	}
	for i := range b.lines {
		if l := &b.lines[i]; l.Detail != "" && mixed[text.Fold(l.Name)] {
			l.Name, l.Labels, l.Detail = l.Name+", "+l.Detail, append(l.Labels, l.Name), ""
		}
	}
}

// skipped returns the folded names of the items to leave out, and the skips that match no item.
func (b *Basket) skipped() (out map[string]bool, unknown []skip) {
	if b.skips == nil {
		return nil, nil
	}
	own, others := map[string]bool{}, map[string][]string{}
	for i := range b.lines {
		l := &b.lines[i]
		own[text.Fold(l.Name)] = true
		for _, name := range append(l.possibleNames(), l.Labels...) {
			others[text.Fold(name)] = append(others[text.Fold(name)], text.Fold(l.Name))
		}
	}
	for _, name := range b.unwanted {
		own[text.Fold(name)] = true
	}
	out = map[string]bool{}
	for _, s := range b.skips {
		// An item's own name skips only that item, even if another has it as an alternative.
		switch name := text.Fold(s.name); {
		case own[name]:
			out[name] = true
		case others[name] == nil:
			unknown = append(unknown, s)
		default:
			for _, item := range others[name] {
				out[item] = true
			}
		}
	}
	return out, unknown
}

func (b *Basket) nearest(name string) string {
	names := make([]string, min(len(b.lines), doc.MaxItems))
	for i := range names {
		names[i] = b.lines[i].Name
	}
	if near, likely := text.Nearest(name, names); likely {
		return "Did you mean " + text.Quote(near) + "?"
	}
	return "Name it as the list does, or take it out of skip."
}

func notAmong(items []doc.Item, names []string) (rest []string) {
	seen := map[string]bool{}
	for _, item := range items {
		seen[text.Fold(item.Name)] = true
	}
	for _, name := range names {
		if !seen[text.Fold(name)] {
			seen[text.Fold(name)], rest = true, append(rest, name)
		}
	}
	return rest
}
