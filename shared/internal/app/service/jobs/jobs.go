// Package jobs runs work that may outlast a request to the API, and carries the large files that it reads and writes.
package jobs

import (
	"cmp"
	"context"
	"errors"
	"time"

	"github.com/go-json-experiment/json"

	"github.com/rehearsal/rehearsal/shared/internal/app/service/base"
	"github.com/rehearsal/rehearsal/shared/internal/core/auth"
	"github.com/rehearsal/rehearsal/shared/internal/core/canon"
	"github.com/rehearsal/rehearsal/shared/internal/core/policy"
	"github.com/rehearsal/rehearsal/shared/internal/core/refusal"
	"github.com/rehearsal/rehearsal/shared/internal/core/run"
	"github.com/rehearsal/rehearsal/shared/internal/core/store"
)

const (
	format = "rehearsal.job/1"
	// maxTime is the longest that a job may take.
	maxTime = 15 * time.Minute
)

// The states of a job.
const (
	Running = "running"
	Done    = "done"
	Failed  = "failed"
)

// Workers carry out jobs, by calling [Service.Work] in this process or another.
type Workers interface {
	// Launch returns once a job is on its way.
	Launch(ctx context.Context, org, job string) error
	// Lost reports whether a job that was launched is known to have no worker.
	Lost(org, job string) bool
}

// A Request says what a job is to do. It is stored as JSON.
type Request interface {
	// Check refuses a request that cannot be carried out.
	Check() error
	// RunID names the run that the job is about, if any, for the log.
	RunID() string
}

// Progress is how far a job has come.
type Progress struct {
	ID      string         `json:"id"`
	State   string         `json:"state" enum:"running,done,failed"`
	Failure *refusal.Error `json:"failure,omitzero"`
}

// A Record is a job as it is stored.
type Record[R Request, Result any] struct {
	Format  string         `json:"format"`
	Who     auth.Principal `json:"who"`
	Created time.Time      `json:"created"`
	Request R              `json:"errand"`
	Job     struct {
		Progress
		Result Result `json:",embed"` //nolint:staticcheck // It does not know this option of json v2.
	} `json:"job"`
}

// A Service starts jobs and keeps their results.
type Service[R Request, Result any] struct {
	base.Deps
	workers Workers
	do      func(ctx context.Context, who auth.Principal, id string, r R) (Result, error)
}

// New returns a Service whose jobs are carried out by do.
func New[R Request, Result any](deps base.Deps, workers Workers, do func(context.Context, auth.Principal, string, R) (Result, error)) *Service[R, Result] {
	return &Service[R, Result]{deps, workers, do}
}

// Start records a job, and launches a worker for it.
func (s *Service[R, Result]) Start(ctx context.Context, who auth.Principal, request R) (Progress, error) {
	if err := cmp.Or(s.Allow(who, policy.Read), request.Check()); err != nil {
		return Progress{}, err
	}
	r := Record[R, Result]{Format: format, Who: who, Created: s.Now(), Request: request}
	r.Job.Progress = Progress{ID: run.NewID(s.Now()), State: Running}
	if err := s.save(ctx, r, store.Check{Test: store.Absent}); err != nil {
		return Progress{}, err
	}
	return r.Job.Progress, s.workers.Launch(ctx, who.Org, r.Job.ID)
}

// Get returns one of the principal's own jobs. One that has lost its worker reads as failed.
func (s *Service[R, Result]) Get(ctx context.Context, who auth.Principal, id string) (r Record[R, Result], err error) {
	if err := s.Allow(who, policy.Read); err != nil {
		return r, err
	}
	// This is asked before the record is read, since a worker stops only after it has recorded its result.
	lost := s.workers.Lost(who.Org, id)
	switch r, err = s.load(ctx, who.Org, id); {
	case err != nil:
		return r, err
	case r.Who.ID != who.ID:
		return Record[R, Result]{}, noSuchJob(id)
	case r.Job.State == Running && (lost || s.Now().Sub(r.Created) > maxTime+time.Minute):
		r.Job.State, r.Job.Failure = Failed, refusal.New(refusal.RunFailed, "The job was cut off before it finished.").Then("Start it again.")
	}
	return r, nil
}

// Work carries out a job and records its result. If it is called twice, the first result stands.
func (s *Service[R, Result]) Work(ctx context.Context, org, id string) error {
	r, err := s.load(ctx, org, id)
	if err != nil || r.Job.State != Running {
		return err
	}
	limited, cancel := context.WithTimeout(ctx, maxTime-10*time.Second)
	defer cancel()
	result, err := s.do(limited, r.Who, id, r.Request)
	switch why := refusal.As(err); {
	case err == nil:
		r.Job.State, r.Job.Result = Done, result
	case why != nil:
		r.Job.State, r.Job.Failure = Failed, why
	default:
		log := s.Log
		if about := r.Request.RunID(); about != "" {
			log = log.With("run", about)
		}
		log.ErrorContext(ctx, "job failed", "org", org, "job", id, "error", err)
		r.Job.State = Failed
		r.Job.Failure = refusal.New(refusal.RunFailed, "The job failed on the server.").Then("Try again; the server's log has the cause under job %s.", id)
	}
	err = s.save(ctx, r, store.Check{Test: store.HasTag, Tag: Running})
	if _, ended := errors.AsType[*store.CheckError](err); ended {
		return nil
	}
	return err
}

func jobKey(org, id string) store.Key { return store.Key{Org: org, Collection: "jobs", ID: id} }

func (s *Service[R, Result]) save(ctx context.Context, r Record[R, Result], check store.Check) error {
	value, err := json.Marshal(r)
	if err != nil {
		return err
	}
	check.Key = jobKey(r.Who.Org, r.Job.ID)
	err = s.Records.Commit(ctx, []store.Check{check}, []store.Write{{Record: store.Record{Key: check.Key, Tag: r.Job.State, Value: value}}})
	if errors.Is(err, store.ErrTooLarge) {
		return refusal.New(refusal.LimitExceeded, "A job may take %d KiB.", store.MaxValueBytes>>10).Then("Send a smaller request.")
	}
	return err
}

func (s *Service[R, Result]) load(ctx context.Context, org, id string) (r Record[R, Result], _ error) {
	if !run.ValidID(id) {
		return r, noSuchJob(id)
	}
	record, err := s.Records.Get(ctx, jobKey(org, id))
	if errors.Is(err, store.ErrNotFound) {
		return r, noSuchJob(id)
	}
	if err == nil {
		err = canon.Decode(record.Value, format, &r)
	}
	return r, err
}

func noSuchJob(id string) error {
	return refusal.New(refusal.NotFound, "You have no job %.64q.", id).Then("Start it again.")
}
