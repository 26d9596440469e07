package cli

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/charmbracelet/x/ansi"

	"github.com/rehearsal/rehearsal/shared/internal/buy/intake/catalog"
	"github.com/rehearsal/rehearsal/shared/internal/buy/intake/list"
	"github.com/rehearsal/rehearsal/shared/internal/buy/intake/view"
	"github.com/rehearsal/rehearsal/shared/internal/core/words"
)

func (p *printer) catalog(v *view.CatalogView, sought string, most int) {
	if v.List != nil {
		p.shoppingList(v.Name, v.List, most)
		p.section("Warnings", slices.Concat(v.Warnings, v.List.Warnings))
		return
	}
	t := v.Totals
	p.styled(strong, "%s, read as %s: %s, %s available, from %s; %s skipped.", v.Name, v.Format,
		words.Count(t.Offers, "offer"), words.Number(t.Available), words.Count(t.Suppliers, "supplier"), words.Count(t.Skipped, "row"))
	if strings.TrimSpace(sought) != "" {
		p.line("Offers that fit %q: %s. These are suggestions; confirm those that will do with rehearsal match.", sought, words.Number(t.Matching))
	}
	if len(v.Offers) > 0 {
		p.gap()
		p.offers(v.Offers[:min(most, len(v.Offers))])
	}
	if len(v.Offers) > most {
		p.styled(faint, "  These are the first %s of %s. See more with --limit, --search or --json.", words.Number(most), words.Number(len(v.Offers)))
	}
	var terms, needs []string
	for _, s := range v.Suppliers {
		var said, lists []string
		for _, key := range slices.Sorted(maps.Keys(s.Terms)) {
			if catalog.Term(key).ListForm() != nil {
				lists = append(lists, s.Name+"'s "+key+": "+s.Terms[key])
			} else {
				said = append(said, key+" "+s.Terms[key])
			}
		}
		if said != nil {
			terms = append(terms, s.Name+": "+strings.Join(said, ", "))
		}
		terms = append(terms, lists...)
		if s.NeedsCountry {
			needs = append(needs, fmt.Sprintf("%s: the destination's country, since it gives its shipping by country (%s). See its fees, times and services with --country %s",
				s.Name, words.List(s.Countries), s.Countries[0]))
			s.Needs = slices.DeleteFunc(slices.Clone(s.Needs), func(need string) bool { return need != view.NeedsCurrency })
		}
		if len(s.Needs) > 0 {
			needs = append(needs, s.Name+": "+sayNeeds(s.Needs))
		}
	}
	p.shortSection("Terms", terms, most)
	p.shortSection("A request has to give", needs, most)
	p.shortSection("Skipped", skippedLines(v.Skipped), most)
	p.shortSection("Warnings", v.Warnings, most)
}

func sayNeeds(needs []string) string {
	var parts []string
	if needs[0] == view.NeedsCurrency {
		parts, needs = []string{"currency beside the catalog, unless it is the budget's"}, needs[1:]
	}
	if len(needs) > 0 {
		parts = append(parts, words.List(needs)+" under suppliers")
	}
	return strings.Join(parts, "; ")
}

// skippedLines gives one line to the rows that share a reason.
func skippedLines(skipped []view.SkippedRow) (lines []string) {
	var reasons []string
	numbers := map[string][]int{}
	for _, s := range skipped {
		reason := strings.TrimSpace(s.Reason + " " + s.Remedy)
		if numbers[reason] == nil {
			reasons = append(reasons, reason)
		}
		numbers[reason] = append(numbers[reason], s.Line)
	}
	for _, reason := range reasons {
		where := fmt.Sprint("Line ", numbers[reason][0])
		if more := len(numbers[reason]) - 1; more > 0 {
			where += " and " + words.Number(more) + " more"
		}
		lines = append(lines, where+": "+reason)
	}
	return lines
}

func clip(s string) string { return ansi.Truncate(inert(s), 48, "…") }

func (p *printer) offers(offers []view.OfferView) {
	rows := make([]row, len(offers))
	for i, o := range offers {
		style, stock := plain, "untracked"
		if !o.Available {
			style, stock = faint, "unavailable"
		} else if o.Stock != nil {
			stock = fmt.Sprint(*o.Stock)
		}
		if o.Title == o.Key {
			o.Title = ""
		}
		if o.Variant != "" {
			o.Title = strings.TrimSpace(o.Title + " (" + o.Variant + ")")
		}
		// The key is never clipped, since it is there to be copied.
		rows[i] = row{style, []string{fmt.Sprint(o.Line), clip(o.Supplier), o.Key, clip(o.Title), o.Price + " " + o.Currency, stock, o.Shipping, o.Delivery, offerNotes(&o)}}
	}
	headings := []string{"Line ", "Supplier", "Item", "Title", "Unit price ", "Stock ", "Shipping ", "Delivery", "Notes"}
	for column := len(headings) - 1; column >= 0; column-- {
		if !slices.ContainsFunc(rows, func(r row) bool { return r.cells[column] != "" }) {
			headings = slices.Delete(headings, column, column+1)
			for i := range rows {
				rows[i].cells = slices.Delete(rows[i].cells, column, column+1)
			}
		}
	}
	p.table(headings, rows)
}

func offerNotes(o *view.OfferView) string {
	var notes []string
	note := func(holds bool, format string, args ...any) {
		if holds {
			notes = append(notes, fmt.Sprintf(format, args...))
		}
	}
	note(o.InDoubt, "in doubt")
	note(o.Pack > 1, "pack of %d for %s", o.Pack, o.PackPrice)
	note(o.MinQuantity > 1, "at least %d", o.MinQuantity)
	note(o.Multiple > 1, "in multiples of %d", o.Multiple)
	for i, b := range o.Breaks {
		note(i > 0, "%s from %d", b.Price, b.From)
	}
	if sale := o.Sale; sale != nil {
		note(sale.Active, "on sale, usually %s", sale.Regular)
		note(!sale.Active, "sale price %s at another time", sale.Price)
	}
	note(o.Preorder && o.ShipsAt != 0, "preorder, ships %s", o.ShipsAt)
	note(o.Preorder && o.ShipsAt == 0, "preorder with no date")
	for _, option := range o.ShippingOptions {
		note(true, "or by %s", option)
	}
	note(o.NotShipped, "not shipped to the destination")
	note(o.Shipping == "" && o.Fees != nil, "ships to %s", strings.Join(slices.Sorted(maps.Keys(o.Fees)), " "))
	return strings.Join(notes, "; ")
}

func (p *printer) shoppingList(name string, l *list.ShoppingList, most int) {
	p.styled(strong, "%s, read as a shopping list: %s, %s in all.", name, words.Count(len(l.Items), "item"), words.Count(int(l.Units), "unit"))
	p.gap()
	var rows []row
	for _, item := range l.Items[:min(most, len(l.Items))] {
		if item.Optional && !strings.HasSuffix(item.Name, list.OptionalSuffix) {
			item.Name += list.OptionalSuffix
		}
		rows = append(rows, row{plain, []string{fmt.Sprint(item.Quantity), item.Name, strings.Join(item.AnyOf, ", ")}})
	}
	p.table([]string{"Quantity ", "Item", "Any of"}, rows)
	if len(l.Items) > most {
		p.styled(faint, "  These are the first %s. See more with --limit or --json.", words.Number(most))
	}
	var skipped []view.SkippedRow
	for _, s := range l.Skipped {
		skipped = append(skipped, view.SkippedRow{Line: s.Line, Reason: s.Reason, Remedy: s.Remedy})
	}
	p.shortSection("Skipped", skippedLines(skipped), most)
}
