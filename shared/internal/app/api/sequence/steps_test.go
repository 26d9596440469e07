package sequence

import (
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/rehearsal/rehearsal/shared/internal/app/api"
	"github.com/rehearsal/rehearsal/shared/internal/app/service"
	"github.com/rehearsal/rehearsal/shared/internal/buy/doc"
	"github.com/rehearsal/rehearsal/shared/internal/buy/receipt"
	"github.com/rehearsal/rehearsal/shared/internal/buy/standing"
	"github.com/rehearsal/rehearsal/shared/internal/core/money"
)

// window is the seconds that approvers are given.
const window = 3600

// mostRuns is where a sequence turns from making runs to acting on those that it has, since each makes every check slower.
const mostRuns = 5

// randomStep does one thing, mostly to a recent run, whether or not that makes sense. The server may refuse it.
func (w *team) randomStep() {
	r := w.runs[max(w.random.IntN(len(w.runs)), w.random.IntN(len(w.runs)), w.random.IntN(len(w.runs)))]
	who := pick(w, people...)
	switch n := w.random.IntN(40); {
	case n < 14 || len(w.runs) > mostRuns && n%2 == 0:
		w.advance(r)
	case n < 17:
		w.follow(who, r, get[service.Run](w, who, r.path("")).Standing.Next[0])
	case n < 20:
		_, _ = w.rehearse(who, map[string]any{"again": r.id, "within": window, "plan": w.somePlan(r)})
	case n < 24:
		_ = w.approve(pick(w, buyer, lead), r, w.somePlan(r))
	case n < 26:
		if i := slices.IndexFunc(w.runs, func(r *run) bool { return len(r.signed) > 0 && !r.begun }); i >= 0 && w.chance(2) {
			r = w.runs[i]
		}
		w.revoke(r)
	case n < 28:
		w.withdraw(pick(w, who, owner), r)
	case n < 30:
		wait := pick(w, 4*time.Minute, 20*time.Minute, 2*time.Hour)
		w.Log(wait, "pass")
		time.Sleep(wait)
	case n < 31:
		w.edits++
		w.putCatalog()
	case n < 33:
		_ = w.apply(pick(w, who, buyer), r)
	case n < 35:
		w.correct(pick(w, w.runs...))
	case n < 37:
		_, _ = w.rehearse(who, map[string]any{"again": pick(w, w.runs...).id, "rest": true})
	case n < 38:
		_, _ = w.rehearse(who, map[string]any{"again": pick(w, w.runs...).id})
	case n < 39:
		if w.call(who, "POST "+r.path("/decline"), map[string]string{}, nil) == nil {
			r.declined = true
		}
	default:
		w.Log("the server restarts")
		w.must(w.home.Close())
		w.open()
		if w.chance(2) {
			w.must(w.home.Resume(w.Context()))
		}
	}
}

func (w *team) somePlan(r *run) string {
	if len(r.report.Plans) == 0 {
		return ""
	}
	return pick(w, r.report.Plans...).ID
}

// advance takes the first next step of a run, as the first person who can do more than wait. It returns the run to go on with.
func (w *team) advance(r *run) *run {
	var step standing.NextStep
	for _, who := range []string{buyer, lead} {
		if step = get[service.Run](w, who, r.path("")).Standing.Next[0]; step.Action != standing.Wait {
			return w.follow(who, r, step)
		}
	}
	if !r.unfinished() {
		w.Fatalf("everybody can only wait for run %s: %+v", r.id, step)
	}
	w.Log("four minutes pass")
	time.Sleep(4 * time.Minute)
	return r
}

// follow takes a step that the server offered, which it must not refuse. It returns the run to go on with.
func (w *team) follow(who string, r *run, step standing.NextStep) *run {
	w.Logf("%s follows the advice for %s: %s", who, r.id, step.Command)
	if step.Run != "" {
		r = w.run(step.Run)
	}
	var refused *api.Failure
	switch step.Action {
	case standing.Wait, standing.OpenRun:
		refused = w.call(who, "GET "+r.path(""), nil, nil)
	case standing.Receipts:
		refused = w.call(who, "GET "+r.path("/receipts"), nil, nil)
		r = w.elsewhere(r)
	case standing.Accept:
		// Nobody knows that the catalog has changed until it is read again.
		if refused = w.approve(who, r, step.Plan); codeOf(refused) == "source_changed" && r.edits != w.edits {
			refused = nil
		}
	case standing.Ask:
		r, refused = w.rehearse(who, map[string]any{"again": r.id, "within": window, "plan": step.Plan})
	case standing.Again, standing.Take, standing.Change:
		r, refused = w.rehearse(who, map[string]any{"again": r.id, "take": step.Take})
	case standing.Rest:
		r, refused = w.rehearse(who, map[string]any{"again": r.id, "rest": true, "without": step.Without})
	case standing.Apply:
		refused = w.apply(who, r)
	case standing.OrderByHand:
		refused = w.call(who, "GET "+r.path("/orders"), nil, nil)
		first := r.report.Plan(r.accepted).Orders[0]
		w.taken(w.settle(buyer, r, first.ID, first.Supplier, first.Total))
	case standing.Settle:
		refused = w.settleTruthfully(who, r, step)
	default:
		w.Fatalf("the first step of run %s is %+v", r.id, step)
	}
	w.taken(refused)
	return r
}

// elsewhere returns a purchase that still needs something, as a person would find it in the history, for a run that needs nothing.
func (w *team) elsewhere(r *run) *run {
	if i := slices.IndexFunc(w.runs, (*run).unsettled); i >= 0 {
		return w.runs[i]
	}
	return r
}

// rehearse makes a run, and adds it to the model.
func (w *team) rehearse(who string, body map[string]any) (*run, *api.Failure) {
	var from *run
	if id, again := body["again"].(string); again {
		from = w.run(id)
	}
	var made service.Run
	if refused := w.call(who, "POST /runs", body, &made); refused != nil {
		return from, refused
	}
	if slices.ContainsFunc(w.runs, func(r *run) bool { return r.id == made.ID }) {
		return w.run(made.ID), nil // The same request for approval stands already.
	}
	r := &run{id: made.ID, by: who, edits: w.edits, spent: w.spending(), signed: map[string]string{}, byHand: map[string]money.Amount{}}
	r.report = get[*doc.Report](w, who, r.path("/report"))
	for _, item := range r.report.Request.Items {
		r.items = append(r.items, item.Name)
	}
	if from != nil && (body["rest"] == true || from.first != nil) {
		r.first = from.root()
	}
	w.runs = append(w.runs, r)
	w.Logf("run %s is for %s, with %d plans", r.id, r.items, len(r.report.Plans))
	ask := get[service.Run](w, who, r.path("")).Ask
	if ask == nil {
		if body["within"] != nil {
			w.Fatalf("run %s has no request for approval", r.id)
		}
		return r, nil
	}
	r.asked = ask.Plan
	for _, older := range w.runs[:len(w.runs)-1] {
		before := older.accepted == "" && !older.declined && !older.withdrawn && (older.asked != "" || len(older.signed) > 0)
		// A member approves nothing, so theirs need not replace anybody else's.
		mayReplace := who != member || older.by == who
		if theirs := get[service.Run](w, who, older.path("")).Ask; theirs != nil && theirs.ReplacedBy == r.id || older == from && before && mayReplace {
			older.replaced = true
		}
	}
	return r, nil
}

func (w *team) approve(who string, r *run, plan string) *api.Failure {
	if plan == "" {
		return nil
	}
	var issued struct {
		Run string `json:"run"`
	}
	was := w.states(r)
	refused := w.call(who, "POST "+r.path("/accept"), map[string]string{"plan": plan}, &issued)
	r.foundStale = r.foundStale || codeOf(refused) == "source_changed"
	if refused != nil || r.accepted == plan {
		return refused
	}
	fixed := r.asked != "" || len(r.signed) > 0
	if was[0] != "open" && was[0] != "awaiting" && !r.foundStale || fixed && plan != r.plan() {
		w.Fatalf("plan %s of run %s was approved, although the run is %s and about plan %s", plan, r.id, was, r.plan())
	}
	r.signed[who] = plan
	if issued.Run != "" {
		r.accepted = plan
	}
	return nil
}

func (w *team) revoke(r *run) {
	who := pick(w, append(slices.Sorted(maps.Keys(r.signed)), buyer)...)
	if w.call(who, "POST "+r.path("/revoke"), map[string]string{}, nil) != nil || r.signed[who] == "" {
		return
	}
	if r.begun {
		w.Fatalf("an approval of run %s was revoked after its purchase began", r.id)
	}
	delete(r.signed, who)
	r.revoked = r.accepted != ""
}

func (w *team) withdraw(who string, r *run) {
	if w.call(who, "DELETE "+r.path("/ask"), nil, nil) == nil && !r.replaced {
		r.withdrawn = true
	}
}

func (w *team) apply(who string, r *run) *api.Failure {
	was, begun := w.states(r), r.begun
	refused := w.call(who, "POST "+r.path("/apply"), map[string]string{}, nil)
	if r.begun && !begun && was[0] != "accepted" {
		w.Fatalf("run %s was applied, although it is %s", r.id, was)
	}
	return refused
}

// settleTruthfully does what a receipt leaves to a person: finds out about a payment, or orders by hand, or decides not to.
func (w *team) settleTruthfully(who string, r *run, step standing.NextStep) *api.Failure {
	order := step.Order
	one := r.receipts.Receipts[slices.IndexFunc(r.receipts.Receipts, func(one receipt.Receipt) bool { return one.Order == order })]
	switch {
	case one.Outcome != "handed_over":
		amount := r.paidTo(one.Supplier)
		return w.call(who, "POST "+r.path("/settle"), map[string]any{"order": order, "paid": amount > 0, "amount": amount}, nil)
	case strings.Contains(step.Command, "--not-paid"), !w.calm && w.chance(3):
		return w.settle(who, r, order, one.Supplier, 0)
	}
	return w.settle(who, r, order, one.Supplier, one.Predicted.Spend)
}

// settle has a person pay a supplier by hand, or get all their money back if the amount is 0, and say so.
func (w *team) settle(who string, r *run, order doc.OrderID, supplier string, amount money.Amount) *api.Failure {
	refused := w.call(who, "POST "+r.path("/settle"), map[string]any{"order": order, "paid": amount > 0, "amount": amount, "ref": "PO-1"}, nil)
	if refused != nil {
		return refused
	}
	r.begun = true
	r.byHand[supplier] = amount
	if amount == 0 {
		delete(r.byHand, supplier)
	}
	return nil
}

// correct changes or cancels an order that was placed by hand, or buys by hand one that was held and that no shop is being paid for.
// Another run may be waiting for a person to order the same item. To record an item that is paid for must be questioned.
func (w *team) correct(r *run) {
	if len(r.receipts.Receipts) == 0 {
		return
	}
	one := pick(w, r.receipts.Receipts...)
	switch {
	case one.Outcome == "applied" && r.byHand[one.Supplier] > 0:
		w.taken(w.settle(buyer, r, one.Order, one.Supplier, pick(w, 0, one.Predicted.Spend-100)))
	case one.Outcome == "held" && w.timesPaid(everyRun)[itemOf(one.Supplier)] == 0 && !slices.ContainsFunc(w.runs, (*run).unanswered):
		w.taken(w.settle(buyer, r, one.Order, one.Supplier, one.Predicted.Spend))
	case one.Outcome == "held" && !slices.ContainsFunc(w.runs, (*run).unanswered):
		if refused := w.settle(buyer, r, one.Order, one.Supplier, one.Predicted.Spend); codeOf(refused) != "order_questioned" {
			w.Fatalf("recording the %s a second time gives %+v", itemOf(one.Supplier), refused)
		}
	}
}
