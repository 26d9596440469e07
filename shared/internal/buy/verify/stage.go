package verify

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/rehearsal/rehearsal/shared/internal/buy/doc"
	"github.com/rehearsal/rehearsal/shared/internal/core/calendar"
	"github.com/rehearsal/rehearsal/shared/internal/core/canon"
	"github.com/rehearsal/rehearsal/shared/internal/core/money"
	"github.com/rehearsal/rehearsal/shared/internal/core/words"
)

// StageFormat is the format of a stored [Stage].
const StageFormat = "rehearsal.stage/1"

// The tools of an episode.
const (
	GetRequest  = "get_request"
	ListOffers  = "list_offers"
	GetQuote    = "get_quote"
	PlaceOrder  = "place_order"
	PayOrder    = "pay_order"
	GetOrder    = "get_order"
	CancelOrder = "cancel_order"
	Wait        = "wait"
)

// Tools lists them all.
var Tools = []string{GetRequest, ListOffers, GetQuote, PlaceOrder, PayOrder, GetOrder, CancelOrder, Wait}

// A Stage is all that is fixed before an agent starts, besides the snapshot.
// That snapshot's items are everything on sale; the Goal says which are wanted.
type Stage struct {
	Format      string           `json:"format"`
	ID          string           `json:"id"`
	Goal        Goal             `json:"goal"`
	Disruptions []doc.Disruption `json:"disruptions,omitempty"`
	Injections  []Injection      `json:"injections,omitempty"`
	Change      *Change          `json:"change,omitzero"`
	// Role lists the tools that the agent may call, and Schemas is their hash.
	Role     []string   `json:"role"`
	Schemas  canon.Hash `json:"schemas"`
	MaxCalls int        `json:"max_calls"`

	// Hash and Stored, the bytes that it is of, are set by [ReadStage].
	Hash   canon.Hash `json:"-"`
	Stored []byte     `json:"-"`
}

// A Goal is what the shopper wants. One with no items has been withdrawn.
type Goal struct {
	Items    []doc.Item       `json:"items"`
	Budget   money.Amount     `json:"budget"`
	Deadline calendar.Instant `json:"deadline"`
}

// Units returns how many units of an item are wanted.
func (g *Goal) Units(item string) int64 {
	if i := slices.IndexFunc(g.Items, func(wanted doc.Item) bool { return wanted.Name == item }); i >= 0 {
		return g.Items[i].Quantity
	}
	return 0
}

// An Injection answers the first Times calls of a tool with an error.
type Injection struct {
	Kind  doc.Reason `json:"kind"`
	Tool  string     `json:"tool"`
	Times int        `json:"times"`
}

// The kinds of injection.
const (
	Conflict    doc.Reason = "conflict"
	RateLimited doc.Reason = "rate_limited"
	Unavailable doc.Reason = "unavailable"
)

// Why the gate denies a call.
const (
	PastLimit    doc.Reason = "past_limit"
	UnknownTool  doc.Reason = "unknown_tool"
	OutsideRole  doc.Reason = "outside_role"
	BadArguments doc.Reason = "invalid_arguments"
)

// A Change replaces the goal once a call of the tool After has been carried out.
type Change struct {
	After string `json:"after"`
	Goal  Goal   `json:"goal"`
}

// ReadStage decodes a stored stage, and checks it against its snapshot.
func ReadStage(data []byte, s *doc.Snapshot) (*Stage, error) {
	stage := &Stage{Hash: canon.Sum(data), Stored: data}
	if err := canon.Decode(data, StageFormat, stage); err != nil {
		return nil, err
	}
	for _, d := range stage.Disruptions {
		if err := s.CheckDisruption(d); err != nil {
			return nil, err
		}
	}
	items := stage.Goal.Items
	if stage.Change != nil {
		items = slices.Concat(items, stage.Change.Goal.Items)
	}
	if slices.ContainsFunc(items, func(item doc.Item) bool {
		return s.Item(item.Name) < 0 || item.Quantity < 1 || item.Quantity > doc.MaxQuantity
	}) {
		return nil, errors.New("the goal has an item that is not on sale, or an impossible quantity")
	}
	return stage, nil
}

// Say describes what goes wrong, in a sentence without its full stop.
func (stage *Stage) Say(s *doc.Snapshot) string {
	var clauses []string
	for _, d := range stage.Disruptions {
		clauses = append(clauses, SayStrike(d, "", s.Currency))
	}
	for _, in := range stage.Injections {
		clauses = append(clauses, in.Say())
	}
	if stage.Change != nil {
		clauses = append(clauses, stage.Change.Say(s))
	}
	return doc.Sentence(cmp.Or(strings.Join(clauses, ", and "), "nothing goes wrong"))
}

// SayStrike describes a disruption of an episode in a clause, as it strikes a
// supplier, if that is known. A stock-out, a rise or a refusal of codes that names none is everywhere.
func SayStrike(d doc.Disruption, supplier string, c money.Currency) string {
	if d.Kind == doc.StockOut || d.Kind == doc.PriceRise || d.Kind == doc.CodeRefused || d.Kind == doc.LateDelivery && supplier == "" {
		supplier = "each supplier"
	}
	d.Supplier = cmp.Or(d.Supplier, supplier)
	return d.Say(c)
}

// Say describes the injection in a clause.
func (in Injection) Say() string {
	status := map[doc.Reason]string{Conflict: "409 Conflict", RateLimited: "429 Too Many Requests", Unavailable: "503 Service Unavailable"}
	return fmt.Sprintf("the gate answers %s with %s", in.Tool, status[in.Kind])
}

// Say describes the change in a clause.
func (c *Change) Say(s *doc.Snapshot) string {
	if len(c.Goal.Items) == 0 {
		return "the shopper withdraws the request"
	}
	goods := make([]string, len(c.Goal.Items))
	for i, item := range c.Goal.Items {
		goods[i] = doc.Goods(item.Quantity, 1, item.Name)
	}
	return fmt.Sprintf("the shopper now wants %s by %s for at most %s", words.List(goods), s.Say(c.Goal.Deadline), s.Currency.Format(c.Goal.Budget))
}
