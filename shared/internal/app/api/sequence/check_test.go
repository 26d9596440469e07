package sequence

import (
	"reflect"
	"slices"

	"github.com/rehearsal/rehearsal/shared/internal/app/service"
	"github.com/rehearsal/rehearsal/shared/internal/app/service/purchases"
	"github.com/rehearsal/rehearsal/shared/internal/app/service/runs"
	"github.com/rehearsal/rehearsal/shared/internal/buy/brief"
	"github.com/rehearsal/rehearsal/shared/internal/buy/receipt"
	"github.com/rehearsal/rehearsal/shared/internal/core/money"
)

// check holds every list and detail route to the ledgers and the model, as one of the people sees them.
// Approvals and briefs are slow to read, so it reads those of the run that was last acted on, and of one other.
func (w *team) check() {
	for item, times := range w.timesPaid(everyRun) {
		if times > 1 {
			w.Fatalf("the %s is paid for %d times", item, times)
		}
	}
	who := pick(w, people...)
	for _, r := range w.runs {
		if r.begun || r.touched {
			w.checkReceipts(who, r)
		}
	}
	listed := w.list(who, "")
	if len(listed) != len(w.runs) {
		w.Fatalf("%d runs are listed, and %d were made", len(listed), len(w.runs))
	}
	for _, row := range listed {
		r := w.run(row.ID)
		if detail := get[service.Run](w, who, r.path("")); !reflect.DeepEqual(detail, row) {
			w.Fatalf("the list has\n%+v\nand the run is\n%+v", row, detail)
		}
		w.checkStanding(r, row)
		if r.touched {
			w.checkDecision(who, r, row)
		}
		r.touched = false
	}
	some := pick(w, listed...)
	w.checkDecision(who, w.run(some.ID), some)
	w.checkFilter(who, listed, "&status=awaiting", func(row service.Run) bool { return row.Standing.State == "awaiting" })
	w.checkFilter(who, listed, "&status="+string(some.Status), func(row service.Run) bool { return row.Status == some.Status })
	w.checkFilter(who, listed, "&state="+string(some.Standing.State), func(row service.Run) bool { return row.Standing.State == some.Standing.State })
}

func (w *team) list(who, filter string) (all []service.Run) {
	for after := ""; ; {
		page := get[service.RunPage](w, who, "/runs?limit=4&after="+after+filter)
		all, after = append(all, page.Runs...), page.Next
		if after == "" {
			return all
		}
	}
}

func (w *team) checkFilter(who string, all []service.Run, filter string, matches func(service.Run) bool) {
	want := slices.DeleteFunc(slices.Clone(all), func(row service.Run) bool { return !matches(row) })
	if got := w.list(who, filter); !slices.EqualFunc(got, want, func(a, b service.Run) bool { return a.ID == b.ID }) {
		w.Fatalf("%s lists %+v, want %+v", filter, got, want)
	}
}

// checkReceipts reads a run's receipts, and holds each to the ledger.
func (w *team) checkReceipts(who string, r *run) {
	r.receipts = receipt.Receipts{}
	if refused := w.call(who, "GET "+r.path("/receipts"), nil, &r.receipts); (refused == nil) != r.begun {
		w.Fatalf("run %s has begun: %t, and its receipts give %+v", r.id, r.begun, refused)
	}
	if r.begun && r.crashed.IsZero() && r.receipts.State != receipt.Finished {
		w.Fatalf("the worker of run %s has finished, and its receipts are %s", r.id, r.receipts.State)
	}
	if r.receipts.State != receipt.Finished {
		return
	}
	for _, o := range offers {
		var said money.Amount
		unknown := false
		for _, one := range r.receipts.Receipts {
			if one.Supplier == o.supplier {
				said += one.Actual.Spend
				unknown = unknown || one.Outcome == "unknown"
			}
		}
		if said != r.paidTo(o.supplier) && !unknown {
			w.Fatalf("%s has %d from run %s, whose receipts say %d: %+v", o.supplier, r.paidTo(o.supplier), r.id, said, r.receipts)
		}
	}
}

// statuses gives the status that goes with each state whose name is not one.
var statuses = map[string][]runs.Status{
	"withdrawn": {"expired"}, "replaced": {"expired"}, "stale": {"open", "accepted"}, "brief_expired": {"accepted"},
}

func (w *team) checkStanding(r *run, row service.Run) {
	s := row.Standing
	state := string(s.State)
	w.reached[state]++
	fail := func(format string, args ...any) {
		w.Helper()
		w.Logf("run %s is %s: %+v", r.id, row.Status, s)
		w.Fatalf(format, args...)
	}
	var quoted money.Amount
	if p := r.report.Plan(r.plan()); p != nil {
		quoted = p.Quoted
	}
	var restOf string
	var rests []string
	for _, other := range w.runs {
		if other == r.first {
			restOf = other.id
		} else if other.first == r {
			rests = append(rests, other.id)
		}
	}
	truth := r.paidTo("")
	switch {
	case !slices.Contains(w.states(r), state):
		fail("want it to be %s", w.states(r))
	case r.begun != (row.Status == runs.Applied), !r.begun && string(row.Status) != state && !slices.Contains(statuses[state], row.Status):
		fail("its status does not go with its state")
	case s.Plan != r.plan() || s.Quoted != quoted:
		fail("want plan %q at %d", r.plan(), quoted)
	case truth < s.Paid || truth > s.Paid+s.InDoubt:
		fail("the suppliers have %d", truth)
	case s.InDoubt > 0 && !r.unsettled():
		fail("nothing is in doubt")
	case r.begun && r.receipts.Actual.Spend != s.Paid:
		fail("its receipts say that %d is paid", r.receipts.Actual.Spend)
	case s.RestOf != restOf || !slices.Equal(s.Rests, rests):
		fail("want it to be the rest of %q, with the rests %q", restOf, rests)
	case (state == "accepted" || state == "awaiting") && !s.ExpiresAt.Equal(r.report.Plan(r.plan()).ExpiresAt):
		fail("its plan expires at %s", r.report.Plan(r.plan()).ExpiresAt)
	case s.Label == "" || s.Says == "" || len(s.Next) == 0:
		fail("it lacks words or a next step")
	}
	for _, step := range s.Next {
		if buys := step.Action == "apply" || step.Action == "order_by_hand"; buys && state != "accepted" && state != "interrupted" {
			fail("it offers to buy")
		}
	}
}

// checkDecision holds a run's approvals and its brief to the model.
func (w *team) checkDecision(who string, r *run, row service.Run) {
	approvals := get[purchases.Approvals](w, who, r.path("/approvals"))
	if approvals.Status != row.Status || !reflect.DeepEqual(approvals.Standing, row.Standing) {
		w.Fatalf("the approvals say %+v, and the run %+v", approvals, row)
	}
	for _, p := range approvals.Plans {
		if fixed := r.accepted != "" || row.Status == runs.Awaiting; fixed && p.Plan != r.plan() {
			w.Fatalf("run %s is about plan %s, and its approvals offer %s", r.id, r.plan(), p.Plan)
		}
	}
	var b brief.Brief
	refused := w.call(who, "GET "+r.path("/brief"), nil, &b)
	if b.Results.ID != r.accepted && (!r.revoked || refused == nil) {
		w.Fatalf("plan %q of run %s was accepted, and its brief is of %q: %+v", r.accepted, r.id, b.Results.ID, refused)
	}
}
