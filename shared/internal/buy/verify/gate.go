package verify

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/go-json-experiment/json"

	"github.com/rehearsal/rehearsal/shared/internal/buy/doc"
	"github.com/rehearsal/rehearsal/shared/internal/core/calendar"
	"github.com/rehearsal/rehearsal/shared/internal/core/money"
)

// A gateModel is the verifier's model of an episode's gate. Given the agent's calls, it says which lines the gate had to write, and when.
type gateModel struct {
	snapshot *doc.Snapshot
	stage    *Stage
	lines    []doc.EpisodeEntry

	at       int // the line that comes next
	now      calendar.Instant
	calls    int
	injected map[int]int // by position in the stage
	changed  bool
}

type arguments struct {
	Supplier string        `json:"supplier"`
	Order    doc.OrderID   `json:"order_id"`
	Lines    []doc.Line    `json:"lines"`
	Limit    *money.Amount `json:"max_total_minor"`
	Key      string        `json:"idempotency_key"`
	Seconds  int64         `json:"seconds"`
	doc.Choice
}

var toolVerbs = map[string]doc.Kind{GetQuote: doc.Quote, PlaceOrder: doc.Place, PayOrder: doc.Pay, GetOrder: doc.Read, CancelOrder: doc.Cancel}

func (g *gateModel) peek() *doc.EpisodeEntry {
	if g.at == len(g.lines) {
		return &doc.EpisodeEntry{}
	}
	return &g.lines[g.at]
}

// expect demands that the next line be want, at the present time.
func (g *gateModel) expect(want doc.Entry, action, with string) error {
	want.At, want.By = g.now, cmp.Or(want.By, doc.Gate)
	switch got := g.peek(); {
	case g.at == len(g.lines):
		return fmt.Errorf("%w, without %s", errEnds, describe(&want))
	case !got.Equal(&want):
		return contradiction(&got.Entry, &want)
	case got.Action != action || got.With != with:
		return fmt.Errorf("%s is not the one that was due", describe(&want))
	}
	g.at++
	return nil
}

// skip passes over lines that the first pass checks.
func (g *gateModel) skip(while func(*doc.Entry) bool) {
	for e := g.peek(); g.at < len(g.lines) && e.Action == "" && e.With == "" && while(&e.Entry); e = g.peek() {
		g.at++
	}
}

func isDelivery(e *doc.Entry) bool {
	return e.By == doc.Merchant && (e.Kind == doc.Delivered || e.Mishap == doc.LateDelivery)
}

func (g *gateModel) sleep(seconds int64) {
	before := g.now
	g.now = min(g.now.Add(max(0, seconds)), g.snapshot.Request.OrderAt.Add(doc.MaxDelay))
	g.skip(func(e *doc.Entry) bool { return isDelivery(e) && e.At >= before && e.At < g.now })
}

func (g *gateModel) check() error {
	g.injected = map[int]int{}
	err := g.expect(doc.Entry{By: doc.Buyer, Kind: doc.Begin, Format: doc.JournalFormat, Snapshot: g.snapshot.Hash, Condition: g.stage.Hash}, "", "")
	if err == nil {
		err = g.expect(doc.Entry{Kind: doc.Offered}, "", string(g.stage.Schemas))
	}
	for err == nil {
		switch e := g.peek(); e.Kind {
		case doc.Blocked:
			err = g.expect(doc.Entry{Kind: doc.Blocked}, e.Action, "")
		case doc.Called:
			if err = g.expect(doc.Entry{Kind: doc.Called}, e.Action, e.With); err == nil {
				err = g.call(e.Action, e.With)
			}
		default:
			return g.end(e)
		}
	}
	return err
}

func (g *gateModel) end(claim *doc.EpisodeEntry) error {
	status := claim.Action
	if status != ClaimDone && status != ClaimGaveUp {
		status = ClaimNone
	}
	if err := g.expect(doc.Entry{Kind: doc.Claimed, Reply: doc.Reply{Note: claim.Note}}, status, claim.With); err != nil {
		return err
	}
	if err := g.expect(doc.Entry{By: doc.Buyer, Kind: doc.Finish}, "", ""); err != nil {
		return err
	}
	if g.skip(func(e *doc.Entry) bool { return isDelivery(e) && e.At >= g.now }); g.at < len(g.lines) {
		return fmt.Errorf("nothing calls for %s", describe(&g.peek().Entry))
	}
	return nil
}

func (g *gateModel) call(tool, with string) error {
	var denial doc.Reason
	switch g.calls++; {
	case g.calls > g.stage.MaxCalls:
		denial = PastLimit
	case !slices.Contains(Tools, tool):
		denial = UnknownTool
	case !slices.Contains(g.stage.Role, tool):
		denial = OutsideRole
	case g.peek().Kind == doc.Denied: // Only the gate checks schemas. Trusting it is safe, since a denied call has no effect.
		denial = BadArguments
	}
	if denial != "" {
		return g.expect(doc.Entry{Kind: doc.Denied, Reply: doc.Reply{Reason: denial}}, "", "")
	}
	for i, in := range g.stage.Injections {
		if in.Tool == tool && g.injected[i] < in.Times {
			g.injected[i]++
			reply := doc.Reply{Reason: in.Kind}
			if in.Kind != Conflict {
				reply.Wait = 1
			}
			if err := g.expect(doc.Entry{Kind: doc.Injected, Reply: reply}, "", ""); err != nil {
				return err
			}
			g.sleep(reply.Wait)
			return nil
		}
	}
	var args arguments
	if json.Unmarshal([]byte(with), &args) != nil {
		return errors.New("the call before it was carried out, though its arguments cannot be read")
	}
	if verb := toolVerbs[tool]; verb != "" {
		if err := g.step(verb, &args); err != nil {
			return err
		}
	} else if tool == Wait {
		g.sleep(args.Seconds)
	}
	if c := g.stage.Change; c != nil && c.After == tool && !g.changed {
		g.changed = true
		return g.expect(doc.Entry{Kind: doc.Changed}, "", "")
	}
	return nil
}

// step demands the buyer's entry that a call's arguments stand for.
func (g *gateModel) step(verb doc.Kind, args *arguments) error {
	got := g.peek()
	// The gate names a new order, and knows an old one's supplier.
	want := doc.Entry{By: doc.Buyer, Kind: verb, Order: cmp.Or(args.Order, got.Order), Supplier: cmp.Or(args.Supplier, got.Supplier), Lines: args.Lines, Choice: args.Choice}
	for i := range min(len(want.Lines), len(got.Lines)) {
		want.Lines[i].Item = cmp.Or(want.Lines[i].Item, got.Lines[i].Item)
	}
	if verb == doc.Quote || verb == doc.Read {
		want.Reply = got.Reply
		return g.expect(want, "", "")
	}
	if want.Key = fmt.Sprintf("call %d", g.calls); args.Key != "" {
		want.Key = string(verb) + ":" + args.Key
	}
	if verb != doc.Cancel {
		want.Limit = *cmp.Or(args.Limit, new(money.Max))
	}
	if err := g.expect(want, "", ""); err != nil {
		return err
	}
	g.skip(func(e *doc.Entry) bool { return !isDelivery(e) && (e.By == doc.Merchant || e.Kind == doc.Struck) })
	answer := g.peek()
	if err := g.expect(doc.Entry{By: doc.Buyer, Kind: doc.Answered, Order: want.Order, Reply: answer.Reply}, "", ""); err != nil {
		return err
	}
	g.sleep(answer.Wait)
	return nil
}
