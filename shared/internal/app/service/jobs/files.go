package jobs

import (
	"context"
	"errors"
	"io"

	"github.com/rehearsal/rehearsal/shared/deploy"
	"github.com/rehearsal/rehearsal/shared/internal/app/service/base"
	"github.com/rehearsal/rehearsal/shared/internal/core/auth"
	"github.com/rehearsal/rehearsal/shared/internal/core/policy"
	"github.com/rehearsal/rehearsal/shared/internal/core/refusal"
	"github.com/rehearsal/rehearsal/shared/internal/core/run"
	"github.com/rehearsal/rehearsal/shared/internal/core/store"
	"github.com/rehearsal/rehearsal/shared/internal/core/transfer"
)

// maxUploadBytes is enough for the zip of the largest run.
const maxUploadBytes = 2 << 30

// Files carries what is too large for a request or a reply: uploads for jobs to read, and the exports that they write.
type Files struct {
	base.Deps
	transit store.Evidence
	links   transfer.Links
}

// NewFiles returns Files that are kept in transit, and reached through links.
func NewFiles(deps base.Deps, transit store.Evidence, links transfer.Links) *Files {
	return &Files{deps, transit, links}
}

// An Upload is a place for one file, which a job then names by ID.
type Upload struct {
	ID   string        `json:"id"`
	Link transfer.Link `json:"link"`
}

func uploadObject(org, id string) store.Object {
	return store.Object{Writer: deploy.PrefixUpload, Org: org, Name: id}
}

func exportObject(org, job string) store.Object {
	return store.Object{Writer: deploy.PrefixExport, Org: org, Name: job + ".zip"}
}

// StartUpload returns a link that takes one file of the given size.
func (s *Files) StartUpload(ctx context.Context, who auth.Principal, size int64) (Upload, error) {
	if err := s.Allow(who, policy.Read); err != nil {
		return Upload{}, err
	}
	if size < 0 || size > maxUploadBytes {
		return Upload{}, refusal.New(refusal.LimitExceeded, "An upload may have 2 GiB.").Then("Check a larger bundle with rehearsal verify.")
	}
	id := run.NewID(s.Now())
	link, err := s.links.Upload(ctx, uploadObject(who.Org, id), size)
	return Upload{ID: id, Link: link}, err
}

// OpenUpload opens a file that was sent to the link of an [Upload].
func (s *Files) OpenUpload(ctx context.Context, who auth.Principal, id string) (body io.ReadCloser, err error) {
	if err = store.ErrNotFound; run.ValidID(id) {
		body, err = s.transit.Open(ctx, uploadObject(who.Org, id), store.Range{})
	}
	if errors.Is(err, store.ErrNotFound) {
		return nil, refusal.New(refusal.NotFound, "Nothing was uploaded as %.64q.", id).Then("Send the file to the upload's link, and then start the job.")
	}
	return body, err
}

// ReadUpload returns an upload, cut one byte past a limit so that its reader can refuse it.
func (s *Files) ReadUpload(ctx context.Context, who auth.Principal, id string, limit int64) ([]byte, error) {
	body, err := s.OpenUpload(ctx, who, id)
	if err != nil {
		return nil, err
	}
	defer body.Close()
	return io.ReadAll(io.LimitReader(body, limit+1))
}

// Export stores the zip file that a job writes.
func (s *Files) Export(ctx context.Context, org, job string, write func(io.Writer) error) error {
	err := s.transit.Put(ctx, exportObject(org, job), write)
	if errors.Is(err, store.ErrDifferent) {
		return nil // The job ran twice, and its run was decided in between. The first file stands.
	}
	return err
}

// ExportLink returns a link that downloads a job's export under a name.
func (s *Files) ExportLink(ctx context.Context, org, job, name string) (transfer.Link, error) {
	return s.links.Download(ctx, exportObject(org, job), name)
}
