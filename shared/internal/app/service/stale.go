package service

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/rehearsal/rehearsal/shared/internal/buy/doc"
	"github.com/rehearsal/rehearsal/shared/internal/buy/intake"
	"github.com/rehearsal/rehearsal/shared/internal/core/auth"
	"github.com/rehearsal/rehearsal/shared/internal/core/canon"
	"github.com/rehearsal/rehearsal/shared/internal/core/decision"
	"github.com/rehearsal/rehearsal/shared/internal/core/refusal"
	"github.com/rehearsal/rehearsal/shared/internal/core/run"
)

// noteChanges records what a comparison with the source found. Changes take an undecided
// run out of the inbox, and none put it back. A failure to record them costs only that.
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
		s.config.Log.WarnContext(ctx, "could not record whether a run is stale", "org", org, "run", id, "error", err)
	}
}

// watchedDossier returns a run's dossier. If the run is before approvers and one of
// its catalogs has been edited, it first finds out whether that has made the run stale.
func (s *Service) watchedDossier(ctx context.Context, who auth.Principal, record run.Run) (*dossier, error) {
	d, err := s.dossier(ctx, record)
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
		s.config.Log.WarnContext(ctx, "could not tell whether a run is stale", "org", record.Org, "run", record.ID, "error", err)
	}
	if !compared {
		return d, nil
	}
	return s.dossier(ctx, record)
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
	manifest, err := s.evidence(record.Org, record.ID).Manifest(ctx)
	if err != nil {
		return "", "", err
	}
	sub, recipe, err := originIn(manifest.Submission, manifest.Recipe)
	if err != nil {
		return "", "", err
	}
	notes := manifest.Origin.Catalogs
	var was, is []canon.Hash
	for i, ref := range recipe.Catalogs[:min(len(recipe.Catalogs), len(notes))] {
		hash, err := s.opener(who, sub).hashOf(ctx, ref, notes[i])
		if err != nil && refusal.As(err) == nil { // One that is gone has no hash, and that is an edit too.
			return "", "", err
		}
		was, is = append(was, notes[i].Hash), append(is, hash)
	}
	return canon.Sum(fmt.Append(nil, was)), canon.Sum(fmt.Append(nil, is)), nil
}

// hashOf returns today's hash of a file or a stored catalog. For any other catalog it returns the frozen one.
func (o *opener) hashOf(ctx context.Context, ref intake.Ref, frozen doc.CatalogNote) (canon.Hash, error) {
	attachment, attached := o.sub.attached(ref)
	switch {
	case frozen.Kind == doc.FromFile:
		file, err := o.file(ref.File)
		return canon.Sum(file.Data), err
	case frozen.Kind == doc.FromUpload && (!attached || attachment.Catalog != ""):
		revision, err := o.Catalog(ctx, o.who, cmp.Or(attachment.Catalog, ref.Stored, ref.File), 0)
		return revision.Hash, err
	}
	return frozen.Hash, nil
}
