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

// A keeper is the verifier's model of an episode's gate. Given the agent's
// calls, it says which lines the gate had to write, and at what time.
type keeper struct {
	snapshot *doc.Snapshot
	stage    *Stage
	lines    []doc.EpisodeEntry

	at       int // the line that comes next
	now      calendar.Instant
	calls    int
	injected map[int]int // by position in the stage
	changed  bool
}

// arguments are those of any tool.
type arguments struct {
	Supplier string        `json:"supplier"`
	Order    doc.OrderID   `json:"order_id"`
	Lines    []doc.Line    `json:"lines"`
	Limit    *money.Amount `json:"max_total_minor"`
	Key      string        `json:"idempotency_key"`
	Seconds  int64         `json:"seconds"`
	doc.Choice
}

// toolVerbs gives the buyer's entry that each tool writes, if it writes one.
var toolVerbs = map[string]doc.Kind{GetQuote: doc.Quote, PlaceOrder: doc.Place, PayOrder: doc.Pay, GetOrder: doc.Read, CancelOrder: doc.Cancel}

func (k *keeper) peek() *doc.EpisodeEntry {
	if k.at == len(k.lines) {
		return &doc.EpisodeEntry{}
	}
	return &k.lines[k.at]
}

// expect demands that the next line be want, at the present time.
func (k *keeper) expect(want doc.Entry, action, with string) error {
	want.At, want.By = k.now, cmp.Or(want.By, doc.Gate)
	switch got := k.peek(); {
	case k.at == len(k.lines):
		return fmt.Errorf("%w, without %s", errEnds, describe(&want))
	case !got.Equal(&want):
		return contradiction(&got.Entry, &want)
	case got.Action != action || got.With != with:
		return fmt.Errorf("%s is not the one that was due", describe(&want))
	}
	k.at++
	return nil
}

// skip passes over lines that the first pass checks.
func (k *keeper) skip(while func(*doc.Entry) bool) {
	for e := k.peek(); k.at < len(k.lines) && e.Action == "" && e.With == "" && while(&e.Entry); e = k.peek() {
		k.at++
	}
}

func isDelivery(e *doc.Entry) bool {
	return e.By == doc.Merchant && (e.Kind == doc.Delivered || e.Mishap == doc.LateDelivery)
}

func (k *keeper) sleep(seconds int64) {
	before := k.now
	k.now = min(k.now.Add(max(0, seconds)), k.snapshot.Request.OrderAt.Add(doc.MaxDelay))
	k.skip(func(e *doc.Entry) bool { return isDelivery(e) && e.At >= before && e.At < k.now })
}

func (k *keeper) check() error {
	k.injected = map[int]int{}
	err := k.expect(doc.Entry{By: doc.Buyer, Kind: doc.Begin, Format: doc.JournalFormat, Snapshot: k.snapshot.Hash, Condition: k.stage.Hash}, "", "")
	if err == nil {
		err = k.expect(doc.Entry{Kind: doc.Offered}, "", string(k.stage.Schemas))
	}
	for err == nil {
		switch e := k.peek(); e.Kind {
		case doc.Blocked:
			err = k.expect(doc.Entry{Kind: doc.Blocked}, e.Action, "")
		case doc.Called:
			if err = k.expect(doc.Entry{Kind: doc.Called}, e.Action, e.With); err == nil {
				err = k.call(e.Action, e.With)
			}
		default:
			return k.end(e)
		}
	}
	return err
}

func (k *keeper) end(claim *doc.EpisodeEntry) error {
	status := claim.Action
	if status != ClaimDone && status != ClaimGaveUp {
		status = ClaimNone
	}
	if err := k.expect(doc.Entry{Kind: doc.Claimed, Reply: doc.Reply{Note: claim.Note}}, status, claim.With); err != nil {
		return err
	}
	if err := k.expect(doc.Entry{By: doc.Buyer, Kind: doc.Finish}, "", ""); err != nil {
		return err
	}
	if k.skip(func(e *doc.Entry) bool { return isDelivery(e) && e.At >= k.now }); k.at < len(k.lines) {
		return fmt.Errorf("nothing calls for %s", describe(&k.peek().Entry))
	}
	return nil
}

// call checks what follows a call's own line.
func (k *keeper) call(tool, with string) error {
	var denial doc.Reason
	switch k.calls++; {
	case k.calls > k.stage.MaxCalls:
		denial = PastLimit
	case !slices.Contains(Tools, tool):
		denial = UnknownTool
	case !slices.Contains(k.stage.Role, tool):
		denial = OutsideRole
	case k.peek().Kind == doc.Denied: // The schemas are the gate's to apply, and a denied call has no effect.
		denial = BadArguments
	}
	if denial != "" {
		return k.expect(doc.Entry{Kind: doc.Denied, Reply: doc.Reply{Reason: denial}}, "", "")
	}
	for i, in := range k.stage.Injections {
		if in.Tool == tool && k.injected[i] < in.Times {
			k.injected[i]++
			reply := doc.Reply{Reason: in.Kind}
			if in.Kind != Conflict {
				reply.Wait = 1
			}
			if err := k.expect(doc.Entry{Kind: doc.Injected, Reply: reply}, "", ""); err != nil {
				return err
			}
			k.sleep(reply.Wait)
			return nil
		}
	}
	var args arguments
	if json.Unmarshal([]byte(with), &args) != nil {
		return errors.New("the call before it was carried out, though its arguments cannot be read")
	}
	if verb := toolVerbs[tool]; verb != "" {
		if err := k.step(verb, &args); err != nil {
			return err
		}
	} else if tool == Wait {
		k.sleep(args.Seconds)
	}
	if c := k.stage.Change; c != nil && c.After == tool && !k.changed {
		k.changed = true
		return k.expect(doc.Entry{Kind: doc.Changed}, "", "")
	}
	return nil
}

// step demands the buyer's entry that a call's arguments stand for.
func (k *keeper) step(verb doc.Kind, args *arguments) error {
	got := k.peek()
	// The gate names a new order, and knows an old one's supplier.
	want := doc.Entry{By: doc.Buyer, Kind: verb, Order: cmp.Or(args.Order, got.Order), Supplier: cmp.Or(args.Supplier, got.Supplier), Lines: args.Lines, Choice: args.Choice}
	for i := range min(len(want.Lines), len(got.Lines)) {
		want.Lines[i].Item = cmp.Or(want.Lines[i].Item, got.Lines[i].Item)
	}
	if verb == doc.Quote || verb == doc.Read {
		want.Reply = got.Reply
		return k.expect(want, "", "")
	}
	if want.Key = fmt.Sprintf("call %d", k.calls); args.Key != "" {
		want.Key = string(verb) + ":" + args.Key
	}
	if verb != doc.Cancel {
		want.Limit = *cmp.Or(args.Limit, new(money.Max))
	}
	if err := k.expect(want, "", ""); err != nil {
		return err
	}
	k.skip(func(e *doc.Entry) bool { return !isDelivery(e) && (e.By == doc.Merchant || e.Kind == doc.Struck) })
	answer := k.peek()
	if err := k.expect(doc.Entry{By: doc.Buyer, Kind: doc.Answered, Order: want.Order, Reply: answer.Reply}, "", ""); err != nil {
		return err
	}
	k.sleep(answer.Wait)
	return nil
}
