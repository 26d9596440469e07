package purchases

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"strings"

	"github.com/rehearsal/rehearsal/shared/internal/app/service/catalogs"
	"github.com/rehearsal/rehearsal/shared/internal/buy/compare"
	"github.com/rehearsal/rehearsal/shared/internal/buy/doc"
	"github.com/rehearsal/rehearsal/shared/internal/buy/evidence"
	"github.com/rehearsal/rehearsal/shared/internal/buy/intake"
	"github.com/rehearsal/rehearsal/shared/internal/buy/intake/request"
	"github.com/rehearsal/rehearsal/shared/internal/core/auth"
	"github.com/rehearsal/rehearsal/shared/internal/core/calendar"
	"github.com/rehearsal/rehearsal/shared/internal/core/decision"
	"github.com/rehearsal/rehearsal/shared/internal/core/input/text"
	"github.com/rehearsal/rehearsal/shared/internal/core/refusal"
	"github.com/rehearsal/rehearsal/shared/internal/core/words"
)

// Amendments change a run's request when it is rehearsed again. Each value is written as in a request.
type Amendments struct {
	Budget   string `json:"budget,omitzero" doc:"In the same currency, unless it names another"`
	Deadline string `json:"deadline,omitzero"`
	OrderAt  string `json:"order_at,omitzero"`
	Times    int64  `json:"times,omitzero" minimum:"1" doc:"Multiplies every quantity of the list, in place of the request's own times"`
	Stress   *int   `json:"stress,omitzero" minimum:"0" maximum:"2" doc:"How many disruptions a stress condition combines"`
	// Quantities are totals, whatever the request's times.
	Quantities map[string]int64 `json:"quantities,omitempty" doc:"Units in all, by item; 0 leaves the item out"`
	// Destination leaves the fields that it does not name as they are.
	Destination map[string]string `json:"destination,omitempty" doc:"Fields of the destination, such as street. Once something is bought or in doubt, a rest can only add to them"`
	// Lists is for a request from another machine, whose lists the server cannot read again by itself.
	Lists []catalogs.Attachment `json:"lists,omitempty" maxItems:"100" doc:"Today's data for the lists that were sent with the request, by path"`
}

// none reports whether the request itself stays as it is.
func (a Amendments) none() bool {
	return a.Budget == "" && a.Deadline == "" && a.OrderAt == "" && a.Times == 0 && a.Stress == nil && len(a.Quantities) == 0 && len(a.Destination) == 0
}

// again resolves a submission that rehearses an earlier run's request once more.
func (s *Service) again(ctx context.Context, who auth.Principal, sub Submission) (next resolvedRequest, _ error) {
	record, err := s.record(ctx, who.Org, sub.Again)
	if err != nil {
		return next, err
	}
	earlier, err := readOrigin(ctx, s.evidence(who.Org, sub.Again))
	if err != nil {
		return next, err
	}
	next.storedRequest = earlier.storedRequest
	next.Earlier = sub.Again
	next.starters = startersOf(record)
	for _, list := range sub.Amend.Lists {
		i := slices.IndexFunc(next.Files, func(a catalogs.Attachment) bool { return a.Path == list.Path && a.Catalog == "" })
		if i < 0 && list.IfSent {
			continue
		}
		if i < 0 {
			return next, refusal.New(refusal.InvalidInput, "No list was sent as %.200q with run %s.", list.Path, sub.Again).Then("Give the path as its request has it.")
		}
		next.Files[i].Data = list.Data
	}
	next.Within, next.Model = cmp.Or(sub.Within, next.Within), cmp.Or(sub.Model, next.Model)
	if err := s.narrowToRest(ctx, who.Org, sub, &next); err != nil {
		return next, err
	}
	if sub.Take != "" {
		if sub.Amend, err = s.take(ctx, who, sub.Again, sub.Take, &next, sub.Amend); err != nil {
			return next, err
		}
	}
	if len(sub.Amend.Quantities) > 0 || sub.Amend.Times != 0 || len(sub.Plans) > 0 { // An assistant's earlier plans were for the earlier quantities.
		next.Plans = sub.Plans
	}
	if !sub.Amend.none() {
		err = s.amend(ctx, who, &next, sub.Amend)
	}
	return next, err
}

func (s *Service) amend(ctx context.Context, who auth.Principal, sub *resolvedRequest, a Amendments) error {
	edited, err := request.Edit(sub.Request)
	if err != nil {
		return err
	}
	now := s.Now()
	was := sub.parse(now)
	if a.Budget != "" {
		if edited["budget"] = a.Budget; strings.Trim(a.Budget, "0123456789.,' ") == "" {
			edited["budget"] = a.Budget + " " + was.Currency.Code
		}
	}
	if a.Deadline != "" {
		if edited["deadline"] = a.Deadline; was.OrderAt < calendar.InstantOf(now) {
			delete(edited, "order_at") // An order time in the past does not fit a new deadline.
		}
	}
	if a.OrderAt != "" {
		edited["order_at"] = a.OrderAt
	}
	if a.Times != 0 {
		edited["times"] = a.Times
	}
	if a.Stress != nil {
		edited["stress"] = *a.Stress
	}
	if len(a.Destination) > 0 {
		to := map[string]any{}
		given, _ := edited["destination"].(map[string]any)
		maps.Copy(to, given)
		for field, value := range a.Destination {
			to[field] = value
		}
		edited["destination"] = to
	}
	counts := map[string]int64{}
	for _, item := range slices.Sorted(maps.Keys(a.Quantities)) {
		switch n := a.Quantities[item]; {
		case n < 0 || n > doc.MaxQuantity:
			return refusal.New(refusal.InvalidInput, "The quantity of %s is %d.", text.Quote(item), n).Then("Give one from 1 to %s, or 0 to leave it out.", words.Number(doc.MaxQuantity))
		case n == 0:
			edited.Skip(item)
		default:
			counts[item] = n
		}
	}
	if sub.Request, err = edited.JSON(); err != nil {
		return err
	}
	is := sub.parse(now)
	if is.Currency.Code != "" && is.Currency != was.Currency && len(was.Rates) > 0 {
		return refusal.New(refusal.InvalidInput, "The request's rates say what other currencies cost in %s, so they would be wrong for a budget in %s.", was.Currency.Code, is.Currency.Code).
			Then("Give the budget in %s, or change both it and the rates in the request and rehearse that.", was.Currency.Code)
	}
	if len(counts) == 0 {
		return nil
	}
	// The items may be in a separate file, which is read as it is today.
	in := s.input(who, *sub, now)
	in.OnlyRequest = true
	frozen, err := intake.Freeze(ctx, in)
	if err != nil {
		return sub.withoutLines(err)
	}
	items := slices.Clone(frozen.Snapshot.Request.Items)
	if err := recount(items, counts); err != nil {
		return err
	}
	edited.SetItems(items, cmp.Or(a.Times, was.Multiplier()))
	edited.KeepSkipped(frozen.Snapshot.Request.Skipped)
	sub.Request, err = edited.JSON()
	return err
}

func recount(items []doc.Item, counts map[string]int64) error {
	names := make([]string, len(items))
	for i, item := range items {
		names[i] = item.Name
	}
	var problems refusal.Problems
	for _, name := range slices.Sorted(maps.Keys(counts)) {
		if i := slices.IndexFunc(names, func(other string) bool { return text.Fold(other) == text.Fold(name) }); i >= 0 {
			items[i].Quantity = counts[name]
			continue
		}
		remedy := "The items are " + words.List(names) + "."
		if near, likely := text.Nearest(name, names); likely {
			remedy = "Did you mean " + text.Quote(near) + "?"
		}
		problems.Add(refusal.Place{Field: "quantities"}, text.Quote(name)+" is not an item of this request.", remedy)
	}
	return problems.Err()
}

// withoutLines removes the file and line from problems in an earlier run's request, leaving their keys. That request may have
// been amended, and its file edited, so the lines would mislead.
func (sub *resolvedRequest) withoutLines(err error) error {
	if why := refusal.As(err); why != nil && sub.starters != nil {
		for i := range why.Problems {
			if p := &why.Problems[i]; p.File == text.Clean(sub.Name) {
				p.File, p.Line = "", 0
			}
		}
	}
	return err
}

// Compare says what changed from one run to another. With no earlier run, it is the one that the later was made from.
func (s *Service) Compare(ctx context.Context, who auth.Principal, earlier, later string) (*compare.Comparison, error) {
	after, err := s.compared(ctx, who, later)
	if err != nil {
		return nil, err
	}
	if earlier == "" {
		record, err := s.record(ctx, who.Org, later)
		if err != nil {
			return nil, err
		}
		if earlier = inputOf(record).MadeFrom; earlier == "" {
			return nil, refusal.New(refusal.InvalidInput, "Run %s was not made from an earlier one.", later).Then("Name the run to compare it with.")
		}
	}
	before, err := s.compared(ctx, who, earlier)
	if err != nil {
		return nil, err
	}
	moved := compare.Runs(before, after)
	if first, err := s.journals().First(ctx, who.Org, later); err != nil {
		return nil, err
	} else if first != later {
		moved.Summary = "This run is only the rest of run " + first + ". " + moved.Summary
	}
	return moved, nil
}

func (s *Service) compared(ctx context.Context, who auth.Principal, id string) (side compare.Run, err error) {
	f, err := s.finished(ctx, who, id)
	if err != nil {
		return side, err
	}
	stored, err := f.Document(ctx, evidence.Snapshot)
	if err != nil {
		return side, err
	}
	if side.Snapshot, err = doc.ReadSnapshot(stored); err != nil {
		return side, err
	}
	side.Report = f.Report
	decided, found, err := s.decisions.Get(ctx, who.Org, id)
	if found && decided.Outcome == decision.Accepted {
		side.Accepted = decided.Subject
	}
	return side, err
}
