package purchases

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"reflect"
	"slices"

	"github.com/go-json-experiment/json"

	"github.com/rehearsal/rehearsal/shared/internal/buy/asking"
	"github.com/rehearsal/rehearsal/shared/internal/buy/intake"
	"github.com/rehearsal/rehearsal/shared/internal/buy/standing"
	"github.com/rehearsal/rehearsal/shared/internal/core/auth"
	"github.com/rehearsal/rehearsal/shared/internal/core/canon"
	"github.com/rehearsal/rehearsal/shared/internal/core/decision"
	"github.com/rehearsal/rehearsal/shared/internal/core/policy"
	"github.com/rehearsal/rehearsal/shared/internal/core/refusal"
	"github.com/rehearsal/rehearsal/shared/internal/core/run"
	"github.com/rehearsal/rehearsal/shared/internal/core/store"
)

// askInput is what a run's record keeps of a request for approval.
type askInput struct {
	Wanted asking.Wanted `json:"wanted,omitzero"`
	// Terms is the hash of all else that was asked: the request, its files and the window.
	Terms canon.Hash `json:"terms"`
	// Series groups the asks for one purchase, of which only the latest can be approved: those made from one run, or by one person
	// from one request, and those made from any of them.
	Series string `json:"series"`
}

// seriesKey names the record whose tag is the latest run of a series.
func seriesKey(org, series string) store.Key {
	return store.Key{Org: org, Collection: "ask-series", ID: series}
}

type newAsk struct {
	askInput
	who auth.Principal
	req resolvedRequest
	// reuse is false for a plain rehearsal of an earlier ask, which always makes a new run.
	reuse bool
}

// stored returns what the run's record keeps, which is nothing if there is no ask.
func (a *newAsk) stored() *askInput {
	if a == nil {
		return nil
	}
	return &a.askInput
}

// newAsk works out what a submission asks approval for. It returns nil if it asks for none.
func (s *Service) newAsk(ctx context.Context, who auth.Principal, given Submission, resolved resolvedRequest) (*newAsk, error) {
	if resolved.Within <= 0 && given.Plan != "" {
		return nil, refusal.New(refusal.InvalidInput, "A plan is named only when asking for approval.").Then("Give the approvers' time as within, or leave the plan out.")
	}
	if resolved.Within <= 0 {
		return nil, nil
	}
	terms := resolved.storedRequest
	terms.Earlier, terms.Name = "", ""
	encoded, err := json.Marshal(terms, json.Deterministic(true))
	if err != nil {
		return nil, err
	}
	a := &newAsk{who: who, req: resolved, reuse: given.Within > 0}
	a.Terms, a.Wanted.Plan = canon.Sum(encoded), given.Plan
	if resolved.Earlier == "" {
		a.Series = string(canon.Sum(fmt.Appendf(nil, "%q %q %q", who.ID, resolved.Dir, resolved.Request)))
		return a, nil
	}
	from, err := s.record(ctx, who.Org, resolved.Earlier)
	if err != nil {
		return nil, err
	}
	_, decided, err := s.decisions.Get(ctx, who.Org, from.ID)
	if err != nil {
		return nil, err
	}
	a.Series = from.ID
	if earlier := inputOf(from).Ask; earlier != nil && !decided {
		a.Series = earlier.Series
	}
	if given.Rest && a.Series == from.ID { // An ask for the rest must not replace one for the whole purchase.
		a.Series += " rest"
	}
	// A request that has been changed has other plans, which nobody has seen yet.
	if given.Again == "" || given.Take != "" || given.Rest || len(given.Without) > 0 || !given.Amend.none() {
		return a, nil
	}
	if given.Plan != "" {
		a.Wanted, err = s.chosenPlan(ctx, from, given.Plan)
	} else if !decided {
		a.Wanted, err = s.stillWanted(ctx, from)
	}
	return a, err
}

// chosenPlan describes one of a run's plans, so that it can be found in a new run. If the run has no report, only the ID is
// known.
func (s *Service) chosenPlan(ctx context.Context, from run.Run, plan string) (asking.Wanted, error) {
	unseen := asking.Wanted{Plan: plan}
	if from.State != run.Complete {
		return unseen, nil
	}
	report, err := s.readableReport(ctx, from)
	if err != nil || report == nil {
		return unseen, err
	}
	if report.Plan(plan) == nil {
		return unseen, noSuchPlan(report, plan)
	}
	return asking.Seen(report.Plan(plan)), nil
}

// stillWanted returns the plan that was named or approved in an undecided run, so that asking for more time does not change it.
func (s *Service) stillWanted(ctx context.Context, from run.Run) (wanted asking.Wanted, err error) {
	if earlier := inputOf(from).Ask; earlier != nil {
		wanted = earlier.Wanted
	}
	if from.State != run.Complete {
		return wanted, nil
	}
	history, err := s.decisions.History(ctx, from.Org, from.ID)
	if err != nil {
		return wanted, err
	}
	ask, err := s.askOf(ctx, from, history)
	_, approved := history.First()
	if err != nil || ask == nil || ask.Plan == "" || wanted.Plan == "" && !approved {
		return asking.Wanted{}, err
	}
	return s.chosenPlan(ctx, from, ask.Plan)
}

// latestAsk returns the latest run of an ask's series, if it has one, and a check that holds until there is a later.
func (s *Service) latestAsk(ctx context.Context, a *newAsk) (id string, unchanged store.Check, err error) {
	key := seriesKey(a.who.Org, a.Series)
	record, err := s.Records.Get(ctx, key)
	if errors.Is(err, store.ErrNotFound) {
		return "", store.Check{Key: key, Test: store.Absent}, nil
	}
	return record.Tag, store.Check{Key: key, Test: store.HasTag, Tag: record.Tag}, err
}

// standingAsk returns the run that already asks for the same thing, if one does. If the series' latest ask is one that this
// person may not replace, it gives the new ask a series of its own.
func (s *Service) standingAsk(ctx context.Context, a *newAsk) (run.Run, bool, error) {
	if a == nil {
		return run.Run{}, false, nil
	}
	latest, _, err := s.latestAsk(ctx, a)
	if err != nil {
		return run.Run{}, false, err
	}
	record, same, err := s.repeats(ctx, a, latest)
	if err != nil || same || latest == "" {
		return record, same, err
	}
	if may, err := s.mayReplace(ctx, a.who, latest); err != nil || may {
		return record, false, err
	}
	a.Series = string(canon.Sum(fmt.Appendf(nil, "%q %q", a.Series, a.who.ID)))
	return s.standingAsk(ctx, a)
}

// mayReplace reports whether who may end a run's ask by making another. Anybody may once it can no longer be approved.
// Until then it takes somebody who could withdraw or decline it, since its approvals are lost.
func (s *Service) mayReplace(ctx context.Context, who auth.Principal, id string) (bool, error) {
	record, err := s.record(ctx, who.Org, id)
	if err != nil {
		return false, err
	}
	if s.mayWithdraw(who, record) || s.Allow(who, policy.Approve) == nil {
		return true, nil
	}
	d, err := s.currentFacts(ctx, who, record)
	if err != nil {
		return false, err
	}
	return d.State() != standing.Running && d.State() != standing.Awaiting, nil
}

// repeats reports whether a run can still be approved, and asks for the same thing as a.
func (s *Service) repeats(ctx context.Context, a *newAsk, id string) (record run.Run, same bool, err error) {
	if id == "" || !a.reuse {
		return record, false, nil
	}
	if record, err = s.record(ctx, a.who.Org, id); err != nil {
		return record, false, err
	}
	record = s.runs.Revive(ctx, record)
	earlier := inputOf(record).Ask
	if earlier == nil || earlier.Terms != a.Terms || record.State == run.Failed {
		return record, false, nil
	}
	recorded, err := s.recordedAsk(ctx, record)
	if err != nil || recorded.End != nil {
		return record, false, err
	}
	if record.State == run.Running {
		return record, earlier.Wanted == a.Wanted, nil
	}
	_, decided, err := s.decisions.Get(ctx, record.Org, record.ID)
	offer := recorded.Offer
	if err != nil || decided || offer == nil || offer.Subject == "" || !s.Now().Before(offer.Expires) {
		return record, false, err
	}
	report, err := s.readableReport(ctx, record)
	if err != nil || report == nil {
		return record, false, err
	}
	if plan, _ := a.Wanted.Find(report); plan == nil || plan.Hash != offer.Hash {
		return record, false, nil
	}
	same, err = s.stillCurrent(ctx, a, record)
	return record, same, err
}

// stillCurrent reports whether a run's catalogs and lists say today what they said when it was frozen.
func (s *Service) stillCurrent(ctx context.Context, a *newAsk, record run.Run) (bool, error) {
	snapshot, err := s.frozenSnapshot(ctx, record.Org, record.ID)
	if err != nil {
		return false, err
	}
	_, _, changes, err := s.recheck(ctx, a.who, s.evidence(record.Org, record.ID), snapshot)
	if err != nil {
		return false, err
	}
	s.noteChanges(ctx, record.Org, record.ID, changes)
	if len(changes) > 0 {
		return false, nil
	}
	// A decision does not read the lists again, so they are compared here, as of the moment of that run.
	in := s.input(a.who, a.req, record.Created)
	in.OnlyRequest = true
	today, err := intake.Freeze(ctx, in)
	if refusal.As(err) != nil {
		return false, nil //nolint:nilerr // The new run's freeze says what is wrong.
	}
	if err != nil {
		return false, err
	}
	was, is := &snapshot.Request, &today.Snapshot.Request
	return was.Budget == is.Budget && reflect.DeepEqual(was.Items, is.Items), nil
}

// createAsk records a frozen run as the latest of its series. The same commit replaces the ask before it, and the one that it was
// made from. If somebody has asked for the same thing meanwhile, their run is returned instead.
func (s *Service) createAsk(ctx context.Context, a *newAsk, frozen run.Run, once run.Idempotency) (_ run.Run, created bool, err error) {
	for {
		latest, unchanged, err := s.latestAsk(ctx, a)
		if err != nil {
			return run.Run{}, false, err
		}
		if rival, same, err := s.repeats(ctx, a, latest); err != nil || same {
			return rival, false, err
		}
		checks := []store.Check{unchanged}
		writes := []store.Write{{Record: store.Record{Key: unchanged.Key, Tag: frozen.ID, Value: []byte(frozen.ID)}}}
		for _, id := range slices.Compact([]string{cmp.Or(latest, a.req.Earlier), cmp.Or(a.req.Earlier, latest)}) {
			old, replaces, err := s.replaceable(ctx, a.who, id)
			if err != nil {
				return run.Run{}, false, err
			}
			if !replaces {
				continue
			}
			old.End = &decision.End{By: a.who.Name, At: s.Now(), Successor: frozen.ID}
			check, write, err := old.Staged()
			if err != nil {
				return run.Run{}, false, err
			}
			checks, writes = append(checks, check), append(writes, write)
		}
		record, created, err := s.runs.Store.CreateWith(ctx, frozen, once, checks, writes)
		if failed, ok := errors.AsType[*store.CheckError](err); !ok || !slices.Contains(checks, failed.Check) {
			return record, created, err
		}
	}
}

// replaceable returns a run's ask, and whether a new one by who ends it. An empty ID names none.
func (s *Service) replaceable(ctx context.Context, who auth.Principal, id string) (decision.Ask, bool, error) {
	if id == "" {
		return decision.Ask{}, false, nil
	}
	if may, err := s.mayReplace(ctx, who, id); err != nil || !may {
		return decision.Ask{}, false, err
	}
	org := who.Org
	record, err := s.record(ctx, org, id)
	if err != nil {
		return decision.Ask{}, false, err
	}
	history, err := s.decisions.History(ctx, org, id)
	if err != nil {
		return decision.Ask{}, false, err
	}
	_, decided, err := s.decisions.Get(ctx, org, id)
	if err != nil || decided || !awaitsApprovers(record, history) {
		return decision.Ask{}, false, err
	}
	recorded, err := s.decisions.Ask(ctx, org, id)
	return recorded, recorded.End == nil, err
}
