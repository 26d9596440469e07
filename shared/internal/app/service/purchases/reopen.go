package purchases

import (
	"cmp"
	"context"
	"fmt"

	"github.com/rehearsal/rehearsal/shared/internal/buy/doc"
	"github.com/rehearsal/rehearsal/shared/internal/buy/intake"
	"github.com/rehearsal/rehearsal/shared/internal/buy/intake/request"
	"github.com/rehearsal/rehearsal/shared/internal/core/auth"
	"github.com/rehearsal/rehearsal/shared/internal/core/calendar"
	"github.com/rehearsal/rehearsal/shared/internal/core/policy"
	"github.com/rehearsal/rehearsal/shared/internal/core/refusal"
	"github.com/rehearsal/rehearsal/shared/internal/core/words"
)

// Reopened is a run's request, ready to be changed and rehearsed from any machine.
type Reopened struct {
	Request request.Editable `json:"request" doc:"In the format of a request, with every item spelt out and every catalog stored or at an address"`
	Notes   []string         `json:"notes" doc:"What differs from the run's own request"`
}

// Reopen returns a run's request for a form. A form cannot name a file on the
// server's disk or in an example, so each such catalog is stored as it is today.
func (s *Service) Reopen(ctx context.Context, who auth.Principal, id string) (r Reopened, err error) {
	record, err := s.recordFor(ctx, who, policy.Rehearse, id)
	if err != nil {
		return r, err
	}
	if r.Notes, err = s.restNotes(ctx, record); err != nil {
		return r, err
	}
	from, err := readOrigin(ctx, s.evidence(who.Org, id))
	if err != nil {
		return r, err
	}
	snapshot, err := s.frozenSnapshot(ctx, who.Org, id)
	if err != nil {
		return r, err
	}
	if r.Request, err = request.Edit(from.Request); err != nil {
		return r, err
	}
	// Read today, "friday" is the next one, and a date stays what it was.
	today, _ := request.Read("", from.Request, request.Defaults{Now: s.Now(), Timezone: snapshot.Request.Timezone})
	r.restate(snapshot, today, calendar.InstantOf(s.Now()))
	refs := []intake.Ref{}
	opener := s.catalogs.Opener(who, from.RequestFile)
	for i, ref := range from.recipe.Catalogs {
		// The recipe also has the answers that were only remembered then. Written into a request, they would undo any given since.
		if ref.Columns = nil; i < len(today.Catalogs) {
			ref.Columns = today.Catalogs[i].Columns
		}
		kept, note, err := opener.Keep(ctx, ref)
		if why := refusal.As(err); why != nil {
			note = fmt.Sprintf("The catalog %s is left out. %s", cmp.Or(ref.File, ref.Stored), why.Message)
		} else if err != nil {
			return r, err
		} else {
			refs = append(refs, kept)
		}
		if note != "" {
			r.Notes = append(r.Notes, note)
		}
	}
	r.Request["catalogs"] = refs
	return r, nil
}

// restate spells out the items, the budget and the times, which a request may give in many ways.
func (r *Reopened) restate(snapshot *doc.Snapshot, today *request.Request, now calendar.Instant) {
	asked := &snapshot.Request
	r.Request.SetItems(asked.Items, today.Multiplier())
	r.Request.SpellOutTerms(today)
	r.Request["budget"] = request.WrittenBudget(asked.Budget, snapshot.Currency)
	r.Request["timezone"], r.Request["deadline"] = asked.Timezone, request.Written(today.Deadline, today.Zone)
	delete(r.Request, "order_at")
	switch {
	case today.OrderNow:
	case today.OrderAt < now:
		r.Notes = append(r.Notes, "Its order time has passed, so it is now rehearsed as ordered at once.")
	default:
		r.Request["order_at"] = request.Written(today.OrderAt, today.Zone)
	}
	if today.Deadline <= now {
		r.Notes = append(r.Notes, "Its deadline has passed, so it needs a new one.")
	}
	if len(asked.Skipped) > 0 {
		r.Notes = append(r.Notes, "These were left off its list, and stay off: "+words.List(asked.Skipped)+".")
	}
}
