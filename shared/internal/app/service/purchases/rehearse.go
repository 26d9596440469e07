package purchases

import (
	"context"
	"errors"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/rehearsal/rehearsal/shared/internal/app/service/models"
	"github.com/rehearsal/rehearsal/shared/internal/buy/assistant/suggest"
	"github.com/rehearsal/rehearsal/shared/internal/buy/doc"
	"github.com/rehearsal/rehearsal/shared/internal/buy/evidence"
	"github.com/rehearsal/rehearsal/shared/internal/buy/intake"
	"github.com/rehearsal/rehearsal/shared/internal/buy/intake/columns"
	"github.com/rehearsal/rehearsal/shared/internal/core/auth"
	"github.com/rehearsal/rehearsal/shared/internal/core/policy"
	"github.com/rehearsal/rehearsal/shared/internal/core/refusal"
	"github.com/rehearsal/rehearsal/shared/internal/core/run"
	"github.com/rehearsal/rehearsal/shared/internal/core/words"
)

// Rehearse freezes a request and starts its run. created is false if the
// submission's key has been used for it before, or if it asks for an approval that is already asked for.
func (s *Service) Rehearse(ctx context.Context, who auth.Principal, sub Submission) (_ Run, created bool, err error) {
	if err := s.Allow(who, policy.Rehearse); err != nil {
		return Run{}, false, err
	}
	if err := s.checkProposers(sub); err != nil {
		return Run{}, false, err
	}
	fingerprint, err := sub.fingerprint()
	if err != nil {
		return Run{}, false, err
	}
	once := run.Idempotency{Key: sub.Key, Fingerprint: fingerprint}
	// The limit is checked before the key is looked up, so that a repeat still finds the run that reached the limit.
	overLimit := s.runs.CheckRunLimit(ctx, who)
	record, found, err := s.runs.Store.Recall(ctx, who.Org, who.ID, once)
	if err != nil {
		return Run{}, false, err
	}
	if !found {
		if record, created, err = s.create(ctx, who, sub, once, overLimit); err != nil {
			return Run{}, false, err
		}
	}
	if created {
		s.listWithFamily(ctx, record)
	}
	// The run is recorded, so if it cannot be started now, the next look at it tries again.
	view, err := s.viewFor(ctx, who, s.runs.Ensure(ctx, record))
	return view, created, err
}

// create freezes a submission and records its run. overLimit is returned if that would start a new run.
func (s *Service) create(ctx context.Context, who auth.Principal, given Submission, once run.Idempotency, overLimit error) (record run.Run, created bool, err error) {
	if overLimit != nil && given.Within == 0 {
		return record, false, overLimit
	}
	req, err := s.resolve(ctx, who, given)
	if err != nil {
		return record, false, err
	}
	ask, err := s.newAsk(ctx, who, given, req)
	if err != nil {
		return record, false, err
	}
	if standing, found, err := s.standingAsk(ctx, ask); err != nil || found {
		return standing, false, err
	}
	if overLimit != nil {
		return record, false, overLimit
	}
	frozen, err := s.freeze(ctx, who, req, given.Again != "", ask.stored())
	if err != nil {
		return record, false, err
	}
	if ask != nil {
		record, created, err = s.createAsk(ctx, ask, frozen, once)
	} else {
		record, created, err = s.runs.Store.Create(ctx, frozen, once)
	}
	if record.ID != frozen.ID {
		s.models.ChargeModel(ctx, who.Org, frozen.ID)
	}
	return record, created, err
}

// freeze stores a snapshot and its manifest, and returns the run to record. repeated says that the request came from an earlier
// run. ask is nil unless it asks for approval.
func (s *Service) freeze(ctx context.Context, who auth.Principal, req resolvedRequest, repeated bool, ask *askInput) (run.Run, error) {
	now := s.Now()
	if err := req.checkRestTerms(now); err != nil {
		return run.Run{}, err
	}
	in := s.input(who, req, now)
	in.Ask = s.asker(ctx, req.Dir)
	freeze := intake.Freeze
	if ask != nil {
		freeze = ask.Wanted.Freeze
	}
	frozen, err := freeze(ctx, in)
	if err != nil {
		return run.Run{}, req.withoutLines(err)
	}
	for i, ref := range frozen.Recipe.Catalogs {
		a, ok := req.Attached(ref)
		if ok && a.Catalog == "" {
			return run.Run{}, refusal.New(refusal.InvalidInput, "%.200s is a catalog, so a decision must be able to read it again.", a.Path).Then("Store it, and give its name in place of its data.")
		}
		if ok {
			frozen.Recipe.Catalogs[i].File, frozen.Recipe.Catalogs[i].Stored = "", a.Catalog
		}
	}
	if !repeated { // An old request must not overwrite answers about columns that were given since.
		s.rememberLayouts(ctx, who, frozen.Layouts)
	}
	r := s.evidence(who.Org, run.NewID(now))
	restOf, err := s.linkToFamily(ctx, who.Org, r.ID, &req, frozen)
	if err != nil {
		return run.Run{}, err
	}
	manifest := evidence.Manifest{
		Format: evidence.ManifestFormat,
		Origin: doc.Origin{Run: r.ID, FrozenAt: now.Truncate(time.Millisecond), Catalogs: frozen.Catalogs, Warnings: frozen.Warnings, Asked: frozen.Asked},
	}
	if manifest.Submission, err = json.Marshal(req.storedRequest); err != nil {
		return run.Run{}, err
	}
	if manifest.Recipe, err = json.Marshal(frozen.Recipe); err != nil {
		return run.Run{}, err
	}
	_, err = r.WriteJSON(ctx, evidence.Manifests, manifest)
	if err := errors.Join(err, r.Write(ctx, evidence.Snapshot, frozen.Bytes)); err != nil {
		return run.Run{}, err
	}
	if err := s.storeSuggestions(ctx, r, req.storedRequest); err != nil {
		return run.Run{}, err
	}
	kept := runInput{ByName: who.Name, Roles: who.Roles(), Earlier: req.starters, MadeFrom: req.Earlier, Asked: ask != nil, Ask: ask}
	kept.Told = askedShops(frozen.Snapshot, manifest.Origin.Asked)
	if restOf != nil {
		kept.RestOf, kept.Spent = restOf.First, restOf.Spent
	}
	input, err := json.Marshal(kept, jsontext.AllowInvalidUTF8(true))
	return run.Run{Org: who.Org, ID: r.ID, Kind: Kind, By: who.ID, Title: title(&frozen.Snapshot.Request), Created: now, Input: input}, err
}

func title(r *doc.Request) string {
	if r.Title != "" {
		return r.Title
	}
	var names []string
	for _, item := range r.Items {
		names = append(names, item.Name)
	}
	return words.List(names)
}

// rememberLayouts remembers the column meanings that a request gave. A failure is only logged, since the run has its own copy.
func (s *Service) rememberLayouts(ctx context.Context, who auth.Principal, layouts []columns.Layout) {
	for _, layout := range layouts {
		if _, err := s.catalogs.RememberLayout(ctx, who, layout); err != nil {
			s.Log.WarnContext(ctx, "could not remember a table's columns", "org", who.Org, "error", err)
		}
	}
}

// checkProposers refuses a submission that asks for a model when there is none, or brings too many plans.
func (s *Service) checkProposers(sub Submission) error {
	switch {
	case sub.Model != nil && *sub.Model && !s.models.HasModel():
		return models.NoModel()
	case len(sub.Plans) > suggest.MaxSuggestions:
		return refusal.New(refusal.LimitExceeded, "A run may be given %d plans.", suggest.MaxSuggestions).Then("Send the best of them.")
	}
	return nil
}

// storeSuggestions stores an assistant's plans and whether a model is to propose one, and reserves money for the model. If the
// allowance is too low, the run goes on without the model and its report says so.
func (s *Service) storeSuggestions(ctx context.Context, r evidence.Run, req storedRequest) error {
	suggested := suggest.ExtraPlans{Format: suggest.ExtraPlansFormat, Plans: req.Plans, Model: s.models.HasModel() && (req.Model == nil || *req.Model)}
	if !suggested.Model && len(suggested.Plans) == 0 {
		return nil
	}
	if suggested.Model {
		err := s.models.ReserveModel(ctx, r.Org, r.ID)
		if why := refusal.As(err); why != nil {
			suggested.Refused = "The model was not asked. " + why.Error()
		} else if err != nil {
			return err
		}
	}
	_, err := r.WriteJSON(ctx, evidence.Suggested, suggested)
	if err != nil {
		s.models.ChargeModel(ctx, r.Org, r.ID)
	}
	return err
}
