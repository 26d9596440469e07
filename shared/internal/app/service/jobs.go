package service

import (
	"cmp"
	"context"
	"io"
	"os"

	"github.com/rehearsal/rehearsal/shared/internal/app/service/base"
	"github.com/rehearsal/rehearsal/shared/internal/app/service/catalogs"
	"github.com/rehearsal/rehearsal/shared/internal/app/service/jobs"
	"github.com/rehearsal/rehearsal/shared/internal/app/service/purchases"
	"github.com/rehearsal/rehearsal/shared/internal/buy/audit"
	"github.com/rehearsal/rehearsal/shared/internal/buy/intake/view"
	"github.com/rehearsal/rehearsal/shared/internal/core/auth"
	"github.com/rehearsal/rehearsal/shared/internal/core/refusal"
	"github.com/rehearsal/rehearsal/shared/internal/core/transfer"
)

// A JobRequest asks for work that may outlast a request to the API. Exactly one field is set.
type JobRequest struct {
	Catalog  *catalogs.CatalogJob  `json:"catalog,omitzero"`
	Fetch    *catalogs.FetchJob    `json:"fetch,omitzero"`
	Bundle   *BundleJob            `json:"bundle,omitzero"`
	Verify   *VerifyJob            `json:"verify,omitzero"`
	Rehearse *purchases.Submission `json:"rehearse,omitzero"`
}

// A BundleJob zips a run's evidence, with its brief if it has one.
type BundleJob struct {
	Run string `json:"run"`
}

// A VerifyJob checks an uploaded bundle or brief.
type VerifyJob struct {
	Upload string `json:"upload"`
	// Name is what problems call the file.
	Name string `json:"name"`
}

// Check implements [jobs.Request].
func (r JobRequest) Check() error {
	if !base.ExactlyOne(r.Catalog != nil, r.Fetch != nil, r.Bundle != nil, r.Verify != nil, r.Rehearse != nil) {
		return refusal.New(refusal.InvalidInput, "A job has exactly one errand.").Then("Set one of catalog, fetch, bundle, verify and rehearse.")
	}
	return nil
}

// RunID implements [jobs.Request].
func (r JobRequest) RunID() string {
	if r.Bundle == nil {
		return ""
	}
	return r.Bundle.Run
}

// A Job is work that is under way, or its result.
type Job struct {
	jobs.Progress
	JobResult
}

// A JobResult has the field that matches a job's request, once the job is done.
type JobResult struct {
	Catalog      *catalogs.Revision  `json:"catalog,omitzero"`
	Fetched      *view.CatalogView   `json:"fetched,omitzero"`
	Download     *transfer.Link      `json:"download,omitzero"`
	Verification *audit.Verification `json:"verification,omitzero"`
	Run          string              `json:"run,omitzero"`
	// Repeated is true if Run was there already, as when the same approval is asked for twice.
	Repeated bool `json:"repeated,omitzero"`
}

// StartUpload returns a link that takes one file of the given size, for a job to read.
func (s *Service) StartUpload(ctx context.Context, who auth.Principal, size int64) (jobs.Upload, error) {
	return s.files.StartUpload(ctx, who, size)
}

// StartJob starts a job, to be followed with [Service.Job].
func (s *Service) StartJob(ctx context.Context, who auth.Principal, r JobRequest) (Job, error) {
	if r.Bundle != nil {
		// A job's worker may have no right to sign.
		if err := s.SignReceipts(ctx, who, r.Bundle.Run); err != nil && refusal.As(err) == nil {
			return Job{}, err
		}
	}
	progress, err := s.jobs.Start(ctx, who, r)
	return Job{Progress: progress}, err
}

// Job returns one of the principal's own jobs. A finished bundle gets a fresh link each time.
func (s *Service) Job(ctx context.Context, who auth.Principal, id string) (Job, error) {
	stored, err := s.jobs.Get(ctx, who, id)
	if err != nil {
		return Job{}, err
	}
	job := Job{stored.Job.Progress, stored.Job.Result}
	if job.State != jobs.Done || stored.Request.Bundle == nil {
		return job, nil
	}
	name, err := s.ZipName(ctx, who, stored.Request.Bundle.Run)
	if err != nil {
		return Job{}, err
	}
	link, err := s.files.ExportLink(ctx, who.Org, id, name)
	job.Download = &link
	return job, err
}

// Work carries out a job and records its result. It may be called twice.
func (s *Service) Work(ctx context.Context, org, id string) error { return s.jobs.Work(ctx, org, id) }

func (s *Service) doJob(ctx context.Context, who auth.Principal, id string, r JobRequest) (JobResult, error) {
	switch {
	case r.Catalog != nil:
		revision, err := s.StoreUpload(ctx, who, r.Catalog)
		return JobResult{Catalog: &revision}, err
	case r.Fetch != nil:
		fetched, err := s.FetchView(ctx, who, r.Fetch)
		return JobResult{Fetched: fetched}, err
	case r.Bundle != nil:
		return JobResult{}, s.files.Export(ctx, who.Org, id, func(w io.Writer) error { return s.Zip(ctx, who, r.Bundle.Run, w) })
	case r.Verify != nil:
		verification, err := s.verifyUpload(ctx, who, r.Verify)
		return JobResult{Verification: &verification}, err
	default:
		// The key keeps a job that runs twice from starting two runs.
		r.Rehearse.Key = cmp.Or(r.Rehearse.Key, "job "+id)
		started, created, err := s.Rehearse(ctx, who, *r.Rehearse)
		return JobResult{Run: started.ID, Repeated: !created}, err
	}
}

func (s *Service) verifyUpload(ctx context.Context, who auth.Principal, e *VerifyJob) (audit.Verification, error) {
	body, err := s.files.OpenUpload(ctx, who, e.Upload)
	if err != nil {
		return audit.Verification{}, err
	}
	defer body.Close()
	// A zip is read from its end, which a stream cannot do.
	file, err := os.CreateTemp("", "rehearsal-verify-")
	if err != nil {
		return audit.Verification{}, err
	}
	defer os.Remove(file.Name())
	defer file.Close()
	size, err := io.Copy(file, body)
	if err != nil {
		return audit.Verification{}, err
	}
	return s.verify(ctx, who.Org, e.Name, io.NewSectionReader(file, 0, size))
}
