package service

import (
	"bytes"
	"context"
	"errors"
	"io"
	"os"
	"time"

	"github.com/rehearsal/rehearsal/shared/deploy"
	"github.com/rehearsal/rehearsal/shared/internal/buy/audit"
	"github.com/rehearsal/rehearsal/shared/internal/buy/brief"
	"github.com/rehearsal/rehearsal/shared/internal/buy/intake"
	"github.com/rehearsal/rehearsal/shared/internal/core/auth"
	"github.com/rehearsal/rehearsal/shared/internal/core/bundle"
	"github.com/rehearsal/rehearsal/shared/internal/core/policy"
	"github.com/rehearsal/rehearsal/shared/internal/core/refusal"
	"github.com/rehearsal/rehearsal/shared/internal/core/run"
	"github.com/rehearsal/rehearsal/shared/internal/core/store"
	"github.com/rehearsal/rehearsal/shared/internal/core/transfer"
)

// maxUploadBytes is above the zip of the largest run.
const maxUploadBytes = 2 << 30

// An Upload is a place for one file, which a job then names by ID.
type Upload struct {
	ID   string        `json:"id"`
	Link transfer.Link `json:"link"`
}

// A CatalogErrand stores an upload as a catalog's next revision.
type CatalogErrand struct {
	Upload   string   `json:"upload"`
	Name     string   `json:"name"`
	Settings Settings `json:"settings,omitzero"`
	Base     *int     `json:"base,omitzero" minimum:"0" doc:"Store it only if this is still the latest revision; 0 asks for a new catalog"`
}

// A BundleErrand zips a run's evidence, with its brief if it has one.
type BundleErrand struct {
	Run string `json:"run"`
}

// A VerifyErrand checks an uploaded bundle or brief.
type VerifyErrand struct {
	Upload string `json:"upload"`
	// Name is what problems call the file.
	Name string `json:"name"`
}

func uploadObject(org, id string) store.Object {
	return store.Object{Writer: deploy.PrefixUpload, Org: org, Name: id}
}

func exportObject(org, job string) store.Object {
	return store.Object{Writer: deploy.PrefixExport, Org: org, Name: job + ".zip"}
}

// StartUpload returns a link that takes one file of the given size.
func (s *Service) StartUpload(ctx context.Context, who auth.Principal, size int64) (Upload, error) {
	if err := s.allow(who, policy.Read); err != nil {
		return Upload{}, err
	}
	if size < 0 || size > maxUploadBytes {
		return Upload{}, refusal.New(refusal.LimitExceeded, "An upload may have 2 GiB.").Then("Check a larger bundle with rehearsal verify.")
	}
	id := run.NewID(s.Now())
	link, err := s.config.Links.Upload(ctx, uploadObject(who.Org, id), size)
	return Upload{ID: id, Link: link}, err
}

func (s *Service) openUpload(ctx context.Context, who auth.Principal, id string) (body io.ReadCloser, err error) {
	if err = store.ErrNotFound; run.ValidID(id) {
		body, err = s.config.Transit.Open(ctx, uploadObject(who.Org, id), store.Range{})
	}
	if errors.Is(err, store.ErrNotFound) {
		return nil, refusal.New(refusal.NotFound, "Nothing was uploaded as %.64q.", id).Then("Send the file to the upload's link, and then start the job.")
	}
	return body, err
}

func (s *Service) runErrand(ctx context.Context, who auth.Principal, e Errand, job *Job) error {
	switch {
	case e.Catalog != nil:
		data, err := s.readUpload(ctx, who, e.Catalog.Upload, intake.MaxFileBytes)
		if err != nil {
			return err
		}
		revision, err := s.ReviseCatalog(ctx, who, e.Catalog.Name, data, e.Catalog.Settings, e.Catalog.Base)
		job.Catalog = &revision
		return err
	case e.Fetch != nil:
		var err error
		job.Fetched, err = s.fetchView(ctx, who, e.Fetch)
		return err
	case e.Bundle != nil:
		err := s.config.Transit.Put(ctx, exportObject(who.Org, job.ID), func(w io.Writer) error { return s.Zip(ctx, who, e.Bundle.Run, w) })
		if errors.Is(err, store.ErrDifferent) {
			return nil // The job ran twice, and the run was decided in between.
		}
		return err
	case e.Verify != nil:
		verification, err := s.verifyUpload(ctx, who, e.Verify)
		job.Verification = &verification
		return err
	default:
		if e.Rehearse.Key == "" {
			e.Rehearse.Key = "job " + job.ID
		}
		started, created, err := s.Rehearse(ctx, who, *e.Rehearse)
		job.Run, job.Repeated = started.ID, !created
		return err
	}
}

// Zip writes a run's bundle as a zip file.
func (s *Service) Zip(ctx context.Context, who auth.Principal, id string, w io.Writer) error {
	if err := s.allow(who, policy.Read); err != nil {
		return err
	}
	record, err := s.runs.Get(ctx, who.Org, id)
	if err != nil {
		return err
	}
	archive := bundle.NewZip(w, record.Created)
	if err := s.Bundle(ctx, who, id, archive); err != nil {
		return err
	}
	return archive.Close()
}

// ZipName returns the name under which a run's zip is downloaded.
func (s *Service) ZipName(ctx context.Context, who auth.Principal, id string) (string, error) {
	signed, err := s.Brief(ctx, who, id)
	switch {
	case err != nil && !refusal.Is(err, refusal.NoBrief):
		return "", err
	case signed != nil && !signed.RevokedAt.IsZero():
		return "rehearsal-" + id + "-REVOKED.zip", nil
	}
	return "rehearsal-" + id + ".zip", nil
}

func (s *Service) verifyUpload(ctx context.Context, who auth.Principal, e *VerifyErrand) (audit.Verification, error) {
	body, err := s.openUpload(ctx, who, e.Upload)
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
	return s.verify(ctx, who.Org, e.Name, file, size)
}

// VerifyBrief checks a brief, whether this service's key signed it, and whether it has been revoked here.
// It is quick and tells no more than [RevokedAt] does, so anyone may ask. org is the caller's, or empty if they have not signed in.
func (s *Service) VerifyBrief(ctx context.Context, org, name string, data []byte) (audit.Verification, error) {
	if bytes.HasPrefix(data, []byte("PK")) {
		return audit.Verification{}, refusal.New(refusal.InvalidInput, "%s is a zip file, as a bundle or a spreadsheet is, and only a brief is checked here.", name).
			Then("If it is a bundle, upload it and start a job with a verify errand, or use rehearsal verify.")
	}
	return s.verify(ctx, org, name, bytes.NewReader(data), int64(len(data)))
}

func (s *Service) verify(ctx context.Context, org, name string, file io.ReaderAt, size int64) (audit.Verification, error) {
	own, err := s.PublicKey(ctx)
	if err != nil {
		return audit.Verification{}, err
	}
	register := &audit.Register{Name: "this server", Lookup: func(b *brief.Signed) (time.Time, bool, error) {
		return RevokedAt(ctx, s.config.Records, org, b)
	}}
	return audit.File(name, file, size, audit.Options{Own: own, Now: s.Now(), Register: register})
}
