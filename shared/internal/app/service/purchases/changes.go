package purchases

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/rehearsal/rehearsal/shared/internal/app/service/catalogs"
	"github.com/rehearsal/rehearsal/shared/internal/buy/doc"
	"github.com/rehearsal/rehearsal/shared/internal/buy/evidence"
	"github.com/rehearsal/rehearsal/shared/internal/buy/intake"
	"github.com/rehearsal/rehearsal/shared/internal/core/auth"
	"github.com/rehearsal/rehearsal/shared/internal/core/canon"
	"github.com/rehearsal/rehearsal/shared/internal/core/decision"
	"github.com/rehearsal/rehearsal/shared/internal/core/refusal"
	"github.com/rehearsal/rehearsal/shared/internal/core/run"
)

// Changes lists how a run's offers have changed since it was frozen.
type Changes struct {
	// Changes has a sentence for each. It is empty when nothing that matters has moved.
	Changes   []string  `json:"changes"`
	CheckedAt time.Time `json:"checked_at"`
}

// Changes reads a run's catalogs again, and decides nothing. An undecided run is stale for as long as the last look found changes.
func (s *Service) Changes(ctx context.Context, who auth.Principal, id string) (Changes, error) {
	r, err := s.cellReader(ctx, who, id)
	if err != nil {
		return Changes{}, err
	}
	// Looking at a run must not open checkouts at shops. So for live quotes, the changes that the last decision found still count.
	_, _, changes, err := s.recheck(WithoutQuotes(ctx), who, r.Run, r.grid.Snapshot)
	if err == nil && changes == nil && slices.ContainsFunc(r.grid.Snapshot.Source.Suppliers, func(at doc.Supplier) bool { return at.Terms.Live }) {
		var ask decision.Ask
		ask, err = s.decisions.Ask(ctx, who.Org, id)
		changes = ask.Changes
	} else if err == nil {
		s.noteChanges(ctx, who.Org, id, changes)
	}
	return Changes{Changes: changes, CheckedAt: s.Now()}, err
}

func (s *Service) recheck(ctx context.Context, who auth.Principal, r evidence.Run, snapshot *doc.Snapshot) (*catalogs.Opener, []doc.CatalogNote, []string, error) {
	from, err := readOrigin(ctx, r)
	if err != nil {
		return nil, nil, nil, err
	}
	source := s.catalogs.Opener(who, from.RequestFile)
	notes, changes, err := intake.Recheck(ctx, snapshot, from.recipe, source.Open, s.asker(ctx, from.Dir))
	return source, notes, changes, err
}

// noteChanges stores what a comparison with the source found. An undecided run leaves the inbox while it has changes. A failure
// is only logged, since no approval depends on it.
func (s *Service) noteChanges(ctx context.Context, org, id string, changes []string) {
	const most = 10
	changes = changes[:min(len(changes), most)]
	_, decided, err := s.decisions.Get(ctx, org, id)
	if err == nil && !decided {
		_, err = s.decisions.Amend(ctx, org, id, func(a *decision.Ask) bool {
			differ := !slices.Equal(a.Changes, changes)
			a.Changes = changes
			return differ
		})
	}
	if err != nil {
		s.Log.WarnContext(ctx, "could not record whether a run is stale", "org", org, "run", id, "error", err)
	}
}

// currentFacts returns a run's facts. If the run awaits approval and one of its catalogs has been edited, it first finds out
// whether that has made the run stale.
func (s *Service) currentFacts(ctx context.Context, who auth.Principal, record run.Run) (*runFacts, error) {
	d, err := s.readFacts(ctx, record)
	if err != nil {
		return nil, err
	}
	open := d.ask != nil && (d.ask.State == AskStanding || d.ask.State == AskStale)
	if !open || !awaitsApprovers(record, d.history) || !d.Now.Before(record.Expires) {
		return d, nil
	}
	compared, err := s.compareIfEdited(ctx, who, record)
	if err != nil {
		// The run is still shown, and no approval is taken without a comparison of its own.
		s.Log.WarnContext(ctx, "could not tell whether a run is stale", "org", record.Org, "run", record.ID, "error", err)
	}
	if !compared {
		return d, nil
	}
	return s.readFacts(ctx, record)
}

// compareIfEdited compares a run with its source, once for each edit of its catalogs, and reports whether it did.
func (s *Service) compareIfEdited(ctx context.Context, who auth.Principal, record run.Run) (bool, error) {
	frozen, today, err := s.catalogHashes(ctx, who, record)
	if err != nil {
		return false, err
	}
	// The edit is recorded first, so that a comparison which runs out of time does not slow every later list.
	var edited bool
	_, err = s.decisions.Amend(ctx, record.Org, record.ID, func(a *decision.Ask) bool {
		edited = today != cmp.Or(a.Catalogs, frozen)
		a.Catalogs = today
		return edited
	})
	if err != nil || !edited {
		return false, err
	}
	const longest = 10 * time.Second
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), longest)
	defer cancel()
	_, err = s.Changes(ctx, who, record.ID)
	return err == nil, err
}

// catalogHashes returns one hash of a run's files and stored catalogs as they were frozen, and one as they are today.
// It reads no snapshot and asks no shop.
func (s *Service) catalogHashes(ctx context.Context, who auth.Principal, record run.Run) (frozen, today canon.Hash, _ error) {
	from, err := readOrigin(ctx, s.evidence(record.Org, record.ID))
	if err != nil {
		return "", "", err
	}
	refs, notes := from.recipe.Catalogs, from.notes
	var was, is []canon.Hash
	for i, ref := range refs[:min(len(refs), len(notes))] {
		hash, err := s.catalogs.Opener(who, from.RequestFile).HashOf(ctx, ref, notes[i])
		if err != nil && refusal.As(err) == nil { // One that is gone has no hash, and that is an edit too.
			return "", "", err
		}
		was, is = append(was, notes[i].Hash), append(is, hash)
	}
	return canon.Sum(fmt.Append(nil, was)), canon.Sum(fmt.Append(nil, is)), nil
}
