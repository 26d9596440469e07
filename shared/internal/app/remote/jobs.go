package remote

import (
	"archive/zip"
	"bytes"
	"context"
	"fmt"
	"io"
	"io/fs"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/rehearsal/rehearsal/shared/internal/app/service"
	"github.com/rehearsal/rehearsal/shared/internal/app/service/jobs"
	"github.com/rehearsal/rehearsal/shared/internal/core/auth"
	"github.com/rehearsal/rehearsal/shared/internal/core/bundle"
	"github.com/rehearsal/rehearsal/shared/internal/core/pause"
	"github.com/rehearsal/rehearsal/shared/internal/core/refusal"
	"github.com/rehearsal/rehearsal/shared/internal/core/transfer"
)

// job starts a job, and returns it once it is done.
func (c *Client) job(ctx context.Context, start call) (service.Job, error) {
	var job service.Job
	next := start
	err := pause.Poll(ctx, 5*time.Millisecond, time.Second, func() (done bool, err error) {
		job, err = decode[service.Job](ctx, c, next)
		next = get("/jobs" + segment(job.ID))
		return job.State != jobs.Running, err
	})
	if err == nil && job.Failure != nil {
		err = job.Failure
	}
	return job, err
}

// upload sends a file, and returns the id by which a job names it.
func (c *Client) upload(ctx context.Context, data []byte) (string, error) {
	place, err := decode[jobs.Upload](ctx, c, post("/uploads", map[string]int{"size": len(data)}).withKey(""))
	if err != nil {
		return "", err
	}
	return place.ID, c.follow(ctx, place.Link, data, io.Discard)
}

// follow uses a link. It may lead to another host, so it gets no token.
func (c *Client) follow(ctx context.Context, link transfer.Link, body []byte, reply io.Writer) error {
	if strings.HasPrefix(link.URL, "/") {
		link.URL = c.Server() + link.URL
	}
	// Only a server on this machine may point at this machine's plain http.
	if !auth.Private(link.URL) || strings.HasPrefix(c.Server(), "https:") && !strings.HasPrefix(link.URL, "https:") {
		return c.unexpected("a link that is not https")
	}
	request, err := http.NewRequestWithContext(ctx, link.Method, link.URL, bytes.NewReader(body))
	if err != nil {
		return c.unexpected("a link that cannot be used")
	}
	for name, value := range link.Headers {
		request.Header.Set(name, value)
	}
	response, err := c.http.Do(request)
	if err != nil {
		return c.unreachable(ctx, err)
	}
	defer response.Body.Close()
	if response.StatusCode >= http.StatusMultipleChoices {
		return refusal.New(refusal.Unavailable, "A file's transfer ended with status %d.", response.StatusCode).Then("Try again.")
	}
	_, err = io.Copy(reply, response.Body)
	return err
}

func (c *Client) Bundle(ctx context.Context, _ auth.Principal, id string, to bundle.Sink) error {
	job, err := c.job(ctx, post("/jobs", service.JobRequest{Bundle: &service.BundleJob{Run: id}}).withKey(""))
	if err != nil {
		return err
	}
	if job.Download == nil {
		return c.unexpected("no link to the bundle")
	}
	// A zip is read from its end, which a stream cannot do.
	file, err := os.CreateTemp("", "rehearsal-bundle-")
	if err != nil {
		return err
	}
	defer os.Remove(file.Name())
	defer file.Close()
	if err := c.follow(ctx, *job.Download, nil, file); err != nil {
		return err
	}
	archive, err := zip.OpenReader(file.Name())
	if err != nil {
		return fmt.Errorf("read the server's bundle: %w", err)
	}
	defer archive.Close()
	for _, entry := range archive.File {
		if err := unpack(entry, to); err != nil {
			return fmt.Errorf("unpack %q from the server's bundle: %w", entry.Name, err)
		}
	}
	return nil
}

func unpack(entry *zip.File, to bundle.Sink) error {
	if !fs.ValidPath(entry.Name) || !filepath.IsLocal(entry.Name) || strings.HasPrefix(entry.Name, ".") {
		return zip.ErrInsecurePath
	}
	from, err := entry.Open()
	if err != nil {
		return err
	}
	defer from.Close()
	w, err := to.Create(entry.Name)
	if err == nil {
		_, err = io.Copy(w, from)
	}
	return err
}
