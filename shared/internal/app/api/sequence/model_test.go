package sequence

import (
	"maps"
	"slices"
	"time"

	"github.com/rehearsal/rehearsal/shared/internal/buy/doc"
	"github.com/rehearsal/rehearsal/shared/internal/buy/receipt"
	"github.com/rehearsal/rehearsal/shared/internal/core/money"
)

// A run is what the test knows of one from its report, from its own acts and from the ledger. It takes nothing from a standing.
type run struct {
	id, by string
	report *doc.Report
	items  []string
	// first is the purchase that this run is a rest of, and spent is what had been paid or was in doubt when it was made.
	first *run
	spent map[string]money.Amount
	// edits is the team's count when it was made. foundStale means that the server has said that its offers changed.
	edits      int
	foundStale bool

	// asked is the plan of its request for approval, and signed that of each approval that stands, by person.
	asked                         string
	signed                        map[string]string
	withdrawn, replaced, declined bool
	accepted                      string
	revoked                       bool

	begun bool
	// crashed is when its worker died, unless another has finished since.
	crashed time.Time
	shops   *shops
	// byHand has what a person paid to each supplier outside the sandbox.
	byHand map[string]money.Amount
	// touched means that a command has named it since the last check.
	touched bool
	// receipts are as they were read for the last check.
	receipts receipt.Receipts
}

func (w *team) run(id string) *run {
	w.Helper()
	i := slices.IndexFunc(w.runs, func(r *run) bool { return r.id == id })
	if i < 0 {
		w.Fatalf("the server names run %q, which nobody made", id)
	}
	return w.runs[i]
}

func (r *run) path(rest string) string { return "/runs/" + r.id + rest }

func (r *run) root() *run {
	if r.first != nil {
		return r.first
	}
	return r
}

// A payment is money that a supplier really has.
type payment struct {
	supplier string
	amount   money.Amount
}

func (r *run) payments() (all []payment) {
	if r.shops != nil {
		for _, p := range r.shops.Ledger().Payments {
			all = append(all, payment{p.Supplier, p.Amount})
		}
	}
	for _, supplier := range slices.Sorted(maps.Keys(r.byHand)) {
		all = append(all, payment{supplier, r.byHand[supplier]})
	}
	return all
}

// paidTo returns what a supplier really has from a run, or what all of them have if supplier is "".
func (r *run) paidTo(supplier string) (sum money.Amount) {
	for _, p := range r.payments() {
		if supplier == "" || p.supplier == supplier {
			sum += p.amount
		}
	}
	return sum
}

// timesPaid counts the payments for each item, over the runs that pass a test.
func (w *team) timesPaid(counts func(*run) bool) map[string]int {
	times := map[string]int{}
	for _, r := range w.runs {
		for _, p := range r.payments() {
			if counts(r) {
				times[itemOf(p.supplier)]++
			}
		}
	}
	return times
}

func everyRun(*run) bool { return true }

func (r *run) unfinished() bool { return !r.crashed.IsZero() && r.receipts.State != receipt.Finished }

func (r *run) has(outcomes ...doc.State) bool {
	return slices.ContainsFunc(r.receipts.Receipts, func(one receipt.Receipt) bool { return slices.Contains(outcomes, one.Outcome) })
}

// unsettled reports whether a person or a worker may yet pay for something under a run, or find that it was paid.
func (r *run) unsettled() bool { return r.unfinished() || r.has("unknown", "conflict", "handed_over") }

// unanswered reports whether a shop may have a payment of a run that its receipts do not show.
func (r *run) unanswered() bool { return r.unfinished() || r.has("unknown", "conflict") }

func (w *team) allBought() bool {
	return len(w.timesPaid(everyRun)) == len(items) && !slices.ContainsFunc(w.runs, (*run).unsettled)
}

// spending returns what each purchase has paid, with -1 for one that is unsettled.
func (w *team) spending() map[string]money.Amount {
	spent := map[string]money.Amount{}
	for _, r := range w.runs {
		if r.unsettled() {
			spent[r.id] = -1
		} else if r.begun {
			spent[r.id] = r.paidTo("")
		}
	}
	return spent
}

// plan returns the plan that a run's standing must be about.
func (r *run) plan() string {
	switch {
	case r.accepted != "":
		return r.accepted
	case r.asked != "" && !r.declined:
		return r.asked
	case len(r.signed) > 0 && !r.declined:
		return slices.Collect(maps.Values(r.signed))[0]
	case r.report.Recommended != nil:
		return *r.report.Recommended
	}
	return ""
}

// states returns those that a run may be in. There are several only where the server may or may not have noticed a change.
func (w *team) states(r *run) []string {
	expired := r.plan() != "" && !time.Now().Before(r.report.Plan(r.plan()).ExpiresAt)
	state := "open"
	switch {
	case r.begun:
		return w.purchaseStates(r)
	case r.declined:
		return []string{"declined"}
	case r.revoked:
		return []string{"revoked"}
	case r.accepted != "" && expired:
		return []string{"brief_expired"}
	case r.accepted != "":
		state = "accepted"
	case r.report.Recommended == nil:
		return []string{"no_plan"}
	case r.replaced:
		return []string{"replaced"}
	case r.withdrawn:
		return []string{"withdrawn"}
	case expired:
		return []string{"expired"}
	case r.foundStale:
		return []string{"stale"}
	case r.asked != "" || len(r.signed) > 0:
		state = "awaiting"
	}
	paid := w.timesPaid(everyRun)
	switch {
	case r.first != nil && slices.ContainsFunc(r.items, func(item string) bool { return paid[item] > 0 }):
		return []string{"stale"}
	case r.first != nil && !maps.Equal(r.spent, w.spending()), r.first != nil && slices.ContainsFunc(w.runs, (*run).unsettled):
		return []string{state, "stale"}
	case r.accepted == "" && r.edits != w.edits:
		return []string{state, "stale"}
	}
	return []string{state}
}

func (w *team) purchaseStates(r *run) []string {
	own := w.timesPaid(func(other *run) bool { return other == r })
	inFamily := func(other *run) bool { return other.root() == r.root() }
	complete := len(w.timesPaid(inFamily)) == len(r.root().items) &&
		!slices.ContainsFunc(w.runs, func(other *run) bool { return inFamily(other) && other.unsettled() })
	switch {
	case r.unfinished() && (!w.blind || time.Since(r.crashed) > 3*time.Minute):
		return []string{"interrupted"}
	case r.unfinished():
		return []string{"applying", "interrupted"}
	case r.has("unknown", "conflict"):
		return []string{"needs_settling"}
	case r.has("handed_over"):
		return []string{"handed_over"}
	case len(own) == len(r.items), complete && (r.first == nil || len(own) > 0):
		return []string{"bought"}
	case len(own) == 0:
		return []string{"bought_nothing"}
	}
	return []string{"part_bought"}
}
