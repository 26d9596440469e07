package asking

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/rehearsal/rehearsal/shared/internal/buy/doc"
	"github.com/rehearsal/rehearsal/shared/internal/buy/intake"
	"github.com/rehearsal/rehearsal/shared/internal/buy/planner"
	"github.com/rehearsal/rehearsal/shared/internal/buy/pricing"
	"github.com/rehearsal/rehearsal/shared/internal/core/calendar"
	"github.com/rehearsal/rehearsal/shared/internal/core/refusal"
)

// searchTime bounds the planning that is done while the caller waits. It is well within what an API call may take.
const searchTime = 10 * time.Second

// Freeze is [intake.Freeze] for a request for approval. If the wanted plan fails to qualify only because the approvers'
// window is too long, it refuses and names the longest window that would do. If no window would do,
// or the planner cannot tell in time, the request is frozen and its run reports the result.
func (w Wanted) Freeze(ctx context.Context, in intake.Input) (*intake.Frozen, error) {
	frozen, failure := intake.Freeze(ctx, in)
	if failure != nil && !onlyTheWindow(failure) {
		return nil, failure
	}
	ctx, cancel := context.WithTimeout(ctx, searchTime)
	defer cancel()
	if failure == nil {
		if plan, err := w.qualifying(ctx, frozen.Snapshot); plan != nil || err != nil {
			return frozen, nil //nolint:nilerr // The run plans again, with all the time that it needs.
		}
	}
	shortest := in
	shortest.Within = time.Minute
	soon, err := intake.Freeze(ctx, shortest)
	if err != nil {
		return frozen, failure
	}
	plan, err := w.qualifying(ctx, soon.Snapshot)
	if plan == nil || err != nil {
		return frozen, failure
	}
	search := windowSearch{wanted: w, snapshot: soon.Snapshot, now: in.Now}
	if failure != nil {
		refusal.As(failure).Problems[0].Remedy = search.remedy(ctx, in)
		return nil, failure
	}
	var problems refusal.Problems
	problems.Add(refusal.Place{Field: intake.WindowField}, w.cause(frozen.Snapshot, plan, in.Within), search.remedy(ctx, in))
	why := refusal.New(refusal.InvalidInput, "The time for approval is too long.")
	why.Problems = problems.List()
	return nil, why
}

func onlyTheWindow(err error) bool {
	why := refusal.As(err)
	return why != nil && len(why.Problems) == 1 && why.Problems[0].Field == intake.WindowField
}

func (w Wanted) qualifying(ctx context.Context, s *doc.Snapshot) (*doc.Plan, error) {
	return planner.Qualifying(ctx, s, func(p *doc.Plan) bool {
		if w.Basket == "" {
			return w.Plan == "" || w.Plan == p.ID
		}
		var b basket
		for _, id := range p.Start {
			order := startingOrder(p, id)
			// A report names the usual shipping too, if the supplier has a name for it.
			shipping := cmp.Or(order.ShippingOption, s.Source.Supplier(order.Supplier).Terms.UsualShipping)
			for _, line := range order.Lines {
				b.add(order.Supplier, shipping, line)
			}
		}
		return b.hash() == w.Basket
	})
}

// startingOrder finds an order by searching, since a plan that has not been stored has no index.
func startingOrder(p *doc.Plan, id doc.OrderID) *doc.Order {
	return &p.Orders[slices.IndexFunc(p.Orders, func(o doc.Order) bool { return o.ID == id })]
}

// cause says what the window does to a plan that would qualify without it. late is the snapshot with the window.
func (w Wanted) cause(late *doc.Snapshot, plan *doc.Plan, window time.Duration) string {
	var arrives calendar.Instant
	for _, id := range plan.Start {
		order := startingOrder(plan, id)
		if supplier := late.Source.Supplier(order.Supplier); supplier != nil && offersAll(supplier, order.Lines) {
			_, at := pricing.Order(late, supplier, order.Choice, order.Lines, late.Request.OrderAt)
			arrives = max(arrives, at)
		}
	}
	zone, deadline := late.Zone(""), late.Request.Deadline
	says := fmt.Sprintf("Approvers would have %s, and ", calendar.Span(int64(window/time.Second)))
	switch {
	case arrives >= deadline && w.Plan != "":
		return says + fmt.Sprintf("plan %s, ordered after that, would arrive %s and miss the deadline of %s.", w.Plan, zone.SayInFull(arrives), zone.SayInFull(deadline))
	case w.Plan != "":
		return says + fmt.Sprintf("plan %s, ordered after that, would no longer be among the plans that are sure to meet the deadline of %s within the budget.", w.Plan, zone.SayInFull(deadline))
	}
	return says + fmt.Sprintf("no plan that is ordered after that is sure to meet the deadline of %s within the budget.", zone.SayInFull(deadline))
}

func offersAll(supplier *doc.Supplier, lines []doc.Line) bool {
	return !slices.ContainsFunc(lines, func(line doc.Line) bool { return supplier.Offer(line.Offer) == nil })
}

// A windowSearch looks for the longest window after which the wanted plan still qualifies.
type windowSearch struct {
	wanted Wanted
	// snapshot has a window of one minute, which is known to do.
	snapshot *doc.Snapshot
	now      time.Time
}

// remedy names the longest window that would do, in whole hours or else in minutes.
func (s windowSearch) remedy(ctx context.Context, in intake.Input) string {
	tooLong := min(in.Within, s.snapshot.Request.Deadline.UTC().Sub(s.now))
	if in.MaxValidFor > 0 {
		tooLong = min(tooLong, in.MaxValidFor+1)
	}
	longest, err := s.longest(ctx, time.Hour, tooLong)
	written := fmt.Sprintf("%dh", longest/time.Hour)
	if longest == 0 {
		longest, err = s.longest(ctx, time.Minute, min(tooLong, time.Hour))
		written = fmt.Sprintf("%dm", max(longest/time.Minute, 1))
	}
	if err != nil {
		return fmt.Sprintf("Give approvers less time: a window of %s would do, and the search for a longer one ran out of time.", written)
	}
	return fmt.Sprintf("Give approvers less time: the longest window that would do is %s.", written)
}

// longest bisects the multiples of step that are below tooLong. With an error, it returns the longest so far.
func (s windowSearch) longest(ctx context.Context, step, tooLong time.Duration) (time.Duration, error) {
	good, bad := time.Duration(0), (tooLong+step-1)/step*step
	for bad-good > step {
		middle := (good + bad) / 2 / step * step
		later := *s.snapshot
		later.Request.OrderAt = max(later.Request.OrderAt, calendar.InstantOf(s.now.Add(middle)))
		plan, err := s.wanted.qualifying(ctx, &later)
		switch {
		case err != nil:
			return good, err
		case plan != nil:
			good = middle
		default:
			bad = middle
		}
	}
	return good, nil
}
