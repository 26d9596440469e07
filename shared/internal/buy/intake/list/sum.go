package list

import (
	"cmp"
	"slices"

	"github.com/rehearsal/rehearsal/shared/internal/buy/doc"
	"github.com/rehearsal/rehearsal/shared/internal/core/input/text"
	"github.com/rehearsal/rehearsal/shared/internal/core/refusal"
	"github.com/rehearsal/rehearsal/shared/internal/core/words"
)

// A Sum adds up the items that share a name. The zero value is ready to use.
type Sum struct {
	// Items is in the order of first mention.
	Items []doc.Item

	index  map[string]int
	others map[[2]string]bool
}

// A Clash says why an item cannot be added to an earlier one of its name. Both parts are whole sentences.
type Clash struct{ Message, Remedy string }

// Add adds an item and returns its position. After a clash, the quantity is as it was.
func (s *Sum) Add(item doc.Item) (at int, clash *Clash) {
	if s.index == nil {
		s.index, s.others = map[string]int{}, map[[2]string]bool{}
	}
	name := text.Fold(item.Name)
	at, repeated := s.index[name]
	if !repeated {
		at, s.index[name] = len(s.Items), len(s.Items)
		s.Items = append(s.Items, doc.Item{Name: item.Name, Optional: item.Optional})
	}
	sum := &s.Items[at]
	sum.Description, sum.References = cmp.Or(sum.Description, item.Description), append(sum.References, item.References...)
	for _, offer := range item.Offers {
		if !slices.Contains(sum.Offers, offer) {
			sum.Offers = append(sum.Offers, offer)
		}
	}
	for _, other := range item.AnyOf {
		if pair := [2]string{name, text.Fold(other)}; pair[1] != name && !s.others[pair] {
			s.others[pair], sum.AnyOf = true, append(sum.AnyOf, other)
		}
	}
	switch quoted := text.Quote(item.Name); {
	case sum.Optional != item.Optional:
		clash = &Clash{
			Message: "The item " + quoted + " is listed both as optional and as required.",
			Remedy:  "Mark both alike, or give one another name.",
		}
	case sum.Quantity+item.Quantity > doc.MaxQuantity:
		clash = &Clash{tooMany(item.Name), "Ask for fewer."}
	default:
		sum.Quantity, sum.PerSet = sum.Quantity+item.Quantity, sum.PerSet+item.PerSet
	}
	sum.Quantity = max(sum.Quantity, 1)
	return at, clash
}

func tooMany(name string) string {
	return "The quantities of " + text.Quote(name) + " add up to more than the limit of " + words.Number(doc.MaxQuantity) + "."
}

// A ShoppingList is a list as it was read, for people.
type ShoppingList struct {
	Format    string            `json:"format" enum:"lines,table,bom"`
	Items     []doc.Item        `json:"items" doc:"As a request takes them, with repeats summed"`
	PerBoard  []doc.Item        `json:"per_board,omitempty" doc:"The items for one board, if those above are totals for several. A request with times takes these"`
	LeftOut   []string          `json:"left_out,omitempty" doc:"The items that are marked as not needed, or of which enough are at hand"`
	Adjusted  bool              `json:"adjusted,omitzero" doc:"Some quantities allow for spares or for what is at hand, and so must not be multiplied"`
	Lines     int               `json:"lines" doc:"The lines that ask for something"`
	Units     int64             `json:"units" doc:"The sum of the quantities"`
	Skipped   []SkippedLine     `json:"skipped"`
	Warnings  []string          `json:"warnings"`
	Questions []refusal.Problem `json:"questions" doc:"One for each column that must be explained before a run can use the list"`
}

// Summed returns the list with its repeats summed.
func (l *List) Summed() *ShoppingList {
	shown := List{Skipped: slices.Clip(l.Skipped), Warnings: slices.Clip(l.Warnings)}
	var sum, perBoard Sum
	var units int64
	entries := make([]*Entry, len(l.Entries))
	for i, e := range l.Entries {
		entries[i] = &e
	}
	shown.Warnings = append(shown.Warnings, SetOptionalApart(entries)...)
	for _, e := range entries {
		one := e.Item
		one.Quantity, e.Quantity = e.Needed(1), e.Needed(0)
		if l.total != "" && one.Quantity > 0 {
			perBoard.Add(one)
		}
		if e.Quantity == 0 {
			shown.skip(e.Line, e.Name, "Enough are at hand.").Unwanted = e.Name
		} else if _, clash := sum.Add(e.Item); clash == nil {
			units += e.Quantity
		} else {
			shown.fault(e.Line, e.Name, clash.Message, clash.Remedy)
		}
	}
	if l.total != "" {
		shown.Warnings = append(shown.Warnings, "The quantities are the totals under "+l.total+", for all boards together.")
	}
	var leftOut []string
	for _, s := range shown.Skipped {
		if s.Unwanted != "" {
			leftOut = append(leftOut, s.Unwanted)
		}
	}
	return &ShoppingList{
		LeftOut: leftOut, Adjusted: slices.ContainsFunc(l.Entries, func(e Entry) bool { return e.Extra != 0 }),
		Format: l.Format, Items: sum.Items, PerBoard: perBoard.Items, Lines: len(l.Entries), Units: units,
		Skipped: shown.Skipped, Warnings: shown.Warnings, Questions: l.Questions(),
	}
}
