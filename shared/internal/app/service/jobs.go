package service

import (
	"context"
	"errors"
	"time"

	"github.com/go-json-experiment/json"

	"github.com/rehearsal/rehearsal/shared/internal/buy/audit"
	"github.com/rehearsal/rehearsal/shared/internal/buy/intake/view"
	"github.com/rehearsal/rehearsal/shared/internal/core/auth"
	"github.com/rehearsal/rehearsal/shared/internal/core/canon"
	"github.com/rehearsal/rehearsal/shared/internal/core/policy"
	"github.com/rehearsal/rehearsal/shared/internal/core/refusal"
	"github.com/rehearsal/rehearsal/shared/internal/core/run"
	"github.com/rehearsal/rehearsal/shared/internal/core/store"
	"github.com/rehearsal/rehearsal/shared/internal/core/transfer"
)

const jobFormat = "rehearsal.job/1"

// JobTime is the longest that a job may take.
const JobTime = 15 * time.Minute

// An Errand is work that may outlast a request to the API. Exactly one field is set.
type Errand struct {
	Catalog  *CatalogErrand `json:"catalog,omitzero"`
	Fetch    *FetchErrand   `json:"fetch,omitzero"`
	Bundle   *BundleErrand  `json:"bundle,omitzero"`
	Verify   *VerifyErrand  `json:"verify,omitzero"`
	Rehearse *Submission    `json:"rehearse,omitzero"`
}

// A Job is an errand under way, or what came of it.
type Job struct {
	ID    string `json:"id"`
	State string `json:"state" enum:"running,done,failed"`
	// Failure is set if it failed. If it is done, so is the field for its errand.
	Failure      *refusal.Error      `json:"failure,omitzero"`
	Catalog      *Revision           `json:"catalog,omitzero"`
	Fetched      *view.CatalogView   `json:"fetched,omitzero"`
	Download     *transfer.Link      `json:"download,omitzero"`
	Verification *audit.Verification `json:"verification,omitzero"`
	Run          string              `json:"run,omitzero"`
	// Repeated is true if Run was there already, as when the same approval is asked for twice.
	Repeated bool `json:"repeated,omitzero"`
}

// The states of a job.
const (
	JobRunning = "running"
	JobDone    = "done"
	JobFailed  = "failed"
)

type jobRecord struct {
	Format  string         `json:"format"`
	Who     auth.Principal `json:"who"`
	Created time.Time      `json:"created"`
	Errand  Errand         `json:"errand"`
	Job     Job            `json:"job"`
}

func jobKey(org, id string) store.Key { return store.Key{Org: org, Collection: "jobs", ID: id} }

// StartJob starts an errand, to be followed with [Service.Job].
func (s *Service) StartJob(ctx context.Context, who auth.Principal, errand Errand) (Job, error) {
	if err := s.allow(who, policy.Read); err != nil {
		return Job{}, err
	}
	if countSet(errand.Catalog != nil, errand.Fetch != nil, errand.Bundle != nil, errand.Verify != nil, errand.Rehearse != nil) != 1 {
		return Job{}, refusal.New(refusal.InvalidInput, "A job has exactly one errand.").Then("Set one of catalog, fetch, bundle, verify and rehearse.")
	}
	if errand.Bundle != nil {
		// A finished purchase is signed when it is first read, and a worker may have no right to sign.
		if _, err := s.Receipts(ctx, who, errand.Bundle.Run); err != nil && refusal.As(err) == nil {
			return Job{}, err
		}
	}
	r := jobRecord{Format: jobFormat, Who: who, Created: s.Now(), Errand: errand, Job: Job{ID: run.NewID(s.Now()), State: JobRunning}}
	if err := s.saveJob(ctx, r, store.Check{Test: store.Absent}); err != nil {
		return Job{}, err
	}
	return r.Job, s.config.Workers.Launch(ctx, who.Org, r.Job.ID)
}

func (s *Service) saveJob(ctx context.Context, r jobRecord, check store.Check) error {
	value, err := json.Marshal(r)
	if err != nil {
		return err
	}
	check.Key = jobKey(r.Who.Org, r.Job.ID)
	err = s.config.Records.Commit(ctx, []store.Check{check}, []store.Write{{Record: store.Record{Key: check.Key, Tag: r.Job.State, Value: value}}})
	if errors.Is(err, store.ErrTooLarge) {
		return refusal.New(refusal.LimitExceeded, "A job may take %d KiB.", store.MaxValueBytes>>10).Then("Send a smaller request.")
	}
	return err
}

func (s *Service) loadJob(ctx context.Context, org, id string) (r jobRecord, err error) {
	var record store.Record
	if err = store.ErrNotFound; run.ValidID(id) {
		record, err = s.config.Records.Get(ctx, jobKey(org, id))
	}
	if errors.Is(err, store.ErrNotFound) {
		return r, noSuchJob(id)
	}
	if err != nil {
		return r, err
	}
	return r, canon.Decode(record.Value, jobFormat, &r)
}

func noSuchJob(id string) error {
	return refusal.New(refusal.NotFound, "You have no job %.64q.", id).Then("Start it again.")
}

// Job returns one of the principal's own jobs.
func (s *Service) Job(ctx context.Context, who auth.Principal, id string) (Job, error) {
	if err := s.allow(who, policy.Read); err != nil {
		return Job{}, err
	}
	lost := s.config.Workers.Lost(who.Org, id) // first, since a worker leaves only after it has recorded its result
	r, err := s.loadJob(ctx, who.Org, id)
	switch {
	case err != nil:
		return Job{}, err
	case r.Who.ID != who.ID:
		return Job{}, noSuchJob(id)
	case r.Job.State == JobRunning && (lost || s.Now().Sub(r.Created) > JobTime+time.Minute):
		r.Job.State, r.Job.Failure = JobFailed, refusal.New(refusal.RunFailed, "The job was cut off before it finished.").Then("Start it again.")
	case r.Job.State == JobDone && r.Errand.Bundle != nil:
		name, err := s.ZipName(ctx, who, r.Errand.Bundle.Run)
		if err != nil {
			return Job{}, err
		}
		link, err := s.config.Links.Download(ctx, exportObject(who.Org, id), name)
		r.Job.Download = &link
		return r.Job, err
	}
	return r.Job, nil
}

// Work carries out a job and records what came of it. It may be called twice.
func (s *Service) Work(ctx context.Context, org, id string) error {
	r, err := s.loadJob(ctx, org, id)
	if err != nil || r.Job.State != JobRunning {
		return err
	}
	limited, cancel := context.WithTimeout(ctx, JobTime-10*time.Second)
	defer cancel()
	r.Job.State = JobDone
	if err := s.runErrand(limited, r.Who, r.Errand, &r.Job); err != nil {
		r.Job = Job{ID: id, State: JobFailed, Failure: refusal.As(err)}
		if r.Job.Failure == nil {
			log := s.config.Log
			if r.Errand.Bundle != nil {
				log = log.With("run", r.Errand.Bundle.Run)
			}
			log.ErrorContext(ctx, "job failed", "org", org, "job", id, "error", err)
			r.Job.Failure = refusal.New(refusal.RunFailed, "The job failed on the server.").Then("Try again; the server's log has the cause under job %s.", id)
		}
	}
	err = s.saveJob(ctx, r, store.Check{Test: store.HasTag, Tag: JobRunning})
	if _, ended := errors.AsType[*store.CheckError](err); ended {
		return nil
	}
	return err
}
