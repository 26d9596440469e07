package purchases

import (
	"cmp"
	"context"
	"maps"
	"slices"

	"github.com/rehearsal/rehearsal/shared/internal/buy/doc"
	"github.com/rehearsal/rehearsal/shared/internal/buy/evidence"
	"github.com/rehearsal/rehearsal/shared/internal/buy/intake/request"
	"github.com/rehearsal/rehearsal/shared/internal/buy/seal"
	"github.com/rehearsal/rehearsal/shared/internal/core/auth"
	"github.com/rehearsal/rehearsal/shared/internal/core/input/text"
	"github.com/rehearsal/rehearsal/shared/internal/core/refusal"
	"github.com/rehearsal/rehearsal/shared/internal/core/run"
	"github.com/rehearsal/rehearsal/shared/internal/core/store"
	"github.com/rehearsal/rehearsal/shared/internal/core/words"
)

// allowExtraUnits can be taken from any run whose request forbade extra units, since a report hints at them even when a plan qualifies.
var allowExtraUnits = doc.Remedy{ID: "extra-units", ExtraUnits: true}

// take applies one of a run's remedies, or a failed run's fixes, to its request in sub. It returns the remedy's budget and
// quantities as amendments, overridden by the person's own.
func (s *Service) take(ctx context.Context, who auth.Principal, run, id string, sub *resolvedRequest, own Amendments) (Amendments, error) {
	record, err := s.record(ctx, who.Org, run)
	if err != nil {
		return own, err
	}
	if record.Failure != nil && len(record.Failure.Fixes) > 0 {
		return own, takeFix(record, id, sub)
	}
	earlier, err := s.compared(ctx, who, run)
	if err != nil {
		return own, err
	}
	snapshot := earlier.Snapshot
	remedy, err := findRemedy(earlier.Report.Remedies, &snapshot.Request, run, id)
	if err != nil {
		return own, err
	}
	edited, err := request.Edit(sub.Request)
	if err != nil {
		return own, err
	}
	if remedy.ExtraUnits {
		delete(edited, "extra_units")
	}
	// This is set directly, since an amended deadline would drop the request's order time.
	if remedy.Deadline != 0 {
		edited["deadline"] = request.Exactly(remedy.Deadline, snapshot.Zone(""))
	}
	if remedy.Budget != 0 {
		own.Budget = cmp.Or(own.Budget, request.WrittenBudget(remedy.Budget, snapshot.Currency))
	}
	own.Times = cmp.Or(own.Times, remedy.Times)
	quantities := map[string]int64{}
	maps.Copy(quantities, remedy.Quantities)
	for _, item := range remedy.Drop {
		quantities[item] = 0
	}
	for given := range own.Quantities {
		maps.DeleteFunc(quantities, func(item string, _ int64) bool { return text.Fold(item) == text.Fold(given) })
	}
	edited.DropIdle(snapshot, func(item string) bool { n, changed := quantities[item]; return changed && n == 0 })
	maps.Copy(quantities, own.Quantities)
	own.Quantities = quantities
	sub.Request, err = edited.JSON()
	return own, err
}

// findRemedy returns the remedy with an ID, or a refusal that lists those of the run.
func findRemedy(remedies []doc.Remedy, asked *doc.Request, run, id string) (doc.Remedy, error) {
	if asked.NoExtraUnits && !slices.ContainsFunc(remedies, func(r doc.Remedy) bool { return r.ID == allowExtraUnits.ID }) {
		remedies = append(slices.Clip(remedies), allowExtraUnits)
	}
	ids := make([]string, len(remedies))
	for i, remedy := range remedies {
		if remedy.ID == text.Fold(id) {
			return remedy, nil
		}
		ids[i] = remedy.ID
	}
	if len(ids) == 0 {
		return doc.Remedy{}, refusal.New(refusal.InvalidInput, "Run %s proposes no change to its request, so %s cannot be taken.", run, text.Quote(id)).
			Then("Give a new budget, deadline or quantity of your own.")
	}
	return doc.Remedy{}, refusal.New(refusal.InvalidInput, "Run %s proposes no change called %s.", run, text.Quote(id)).Then("It proposes %s.", words.List(ids))
}

// LessStress returns the fixes that lower the stress of a run's request. They make it smaller, but are not known to be enough.
func LessStress(ctx context.Context, stored store.Evidence, record run.Run) (fixes []refusal.Fix) {
	from, err := readOrigin(ctx, evidence.Run{Store: stored, Org: record.Org, ID: record.ID})
	if err != nil {
		return nil
	}
	for lower := from.parse(record.Created).Stress - 1; lower >= 0; lower-- {
		fixes = append(fixes, seal.LessStress(lower))
	}
	return fixes
}

// takeFix applies one of a failed run's fixes to its request in sub.
func takeFix(failed run.Run, id string, sub *resolvedRequest) error {
	fixes := failed.Failure.Fixes
	i := slices.IndexFunc(fixes, func(fix refusal.Fix) bool { return fix.ID == text.Fold(id) })
	if i < 0 {
		ids := make([]string, len(fixes))
		for n, fix := range fixes {
			ids[n] = fix.ID
		}
		return refusal.New(refusal.InvalidInput, "Run %s proposes no change called %s.", failed.ID, text.Quote(id)).Then("It proposes %s.", words.List(ids))
	}
	edited, err := request.Edit(sub.Request)
	if err != nil {
		return err
	}
	maps.Copy(edited, fixes[i].Set)
	sub.Request, err = edited.JSON()
	return err
}
