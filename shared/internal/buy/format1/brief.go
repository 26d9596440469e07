package format1

import (
	"bytes"
	_ "embed" // the page's template
	"html/template"
	"slices"
	"time"

	"github.com/rehearsal/rehearsal/shared/internal/buy/doc"
	"github.com/rehearsal/rehearsal/shared/internal/core/money"
)

// Statement is what a brief says of itself.
const Statement = "This brief records a decision. It orders nothing and authorises no payment."

// Rechecked says how a catalog was checked again at the decision.
func Rechecked(c doc.CatalogNote) string {
	if c.Kind == doc.FromShop {
		return dated(c) + " The shop itself was checked again at the decision."
	}
	return dated(c) + " Only the file was checked again at the decision, not the shop itself."
}

//go:embed page.html
var pageText string

// Page returns the part of a brief's page that stands before its JSON.
// The brief is a *brief.Brief, whose package imports this one.
func Page(brief any, c money.Currency) ([]byte, error) {
	page, err := template.New("brief").Funcs(template.FuncMap{
		"local":   func(t time.Time) string { return t.Format("Mon, Jan 2, 2006, 3:04 PM") },
		"utc":     func(t time.Time) string { return t.UTC().Format("2006-01-02 15:04:05 UTC") },
		"number":  number[int],
		"metOf":   metOf,
		"howMany": howMany,
		"clip":    clip,
		"first":   first[string],
		"limits":  limits,
		"orders":  firstOrders,
		"tests":   first[doc.Result],
		"plus":    func(a, b int) int { return a + b },
		"money":   func(a money.Amount) string { return amount(c, a) },
		"price":   func(d money.Decimal) string { return price(c, d) },
	}).Parse(pageText)
	if err != nil {
		return nil, err
	}
	var out bytes.Buffer
	err = page.Execute(&out, brief)
	return out.Bytes(), err
}

// An excerpt is the start of a list, and the number left out. The page shows
// only excerpts, so that any plan prints on two sheets; the JSON in it is whole.
type excerpt[T any] struct {
	Shown []T
	More  int
}

func first[T any](most int, all []T) excerpt[T] {
	most = min(most, len(all))
	return excerpt[T]{Shown: all[:most], More: len(all) - most}
}

// clip shortens a text to a number of characters.
func clip(most int, text string) string {
	if runes := []rune(text); len(runes) > most {
		return string(runes[:most-1]) + "…"
	}
	return text
}

// howMany says what stands before the name of a line's goods: "2 packs of 6 × ".
func howMany(line doc.LineReport) string {
	return goods(line.Quantity, line.Units/max(1, line.Quantity), "")
}

type orderExcerpt struct {
	doc.OrderReport
	// Turn is its place in the order of payment, from 1.
	Turn  int
	Lines excerpt[doc.LineReport]
}

// firstOrders deals the room for lines among the first orders, one each in turn.
func firstOrders(all []doc.OrderReport) excerpt[orderExcerpt] {
	const mostOrders, mostLines = 6, 24
	kept := first(mostOrders, all)
	shares := make([]int, len(kept.Shown))
	room := mostLines
	for round := range mostLines {
		for i, order := range kept.Shown {
			if room > 0 && round < len(order.Lines) {
				shares[i]++
				room--
			}
		}
	}
	orders := excerpt[orderExcerpt]{More: kept.More}
	for i, order := range kept.Shown {
		orders.Shown = append(orders.Shown, orderExcerpt{OrderReport: order, Turn: i + 1, Lines: first(shares[i], order.Lines)})
	}
	return orders
}

// limits lists a plan's drawbacks, and then its breaking points.
func limits(p doc.PlanReport) []string {
	says := slices.Clone(p.Drawbacks)
	var failures []string
	for _, group := range p.Groups {
		if group.Example.Outcome != doc.Met {
			failures = append(failures, "“"+group.Title+"”")
		}
	}
	if len(failures) > 0 {
		says = append([]string{"Under stress it fails in: " + series(failures) + "."}, says...)
	}
	for _, point := range p.BreakingPoints {
		says = append(says, point.Says)
	}
	return says
}
