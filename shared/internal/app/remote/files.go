package remote

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/rehearsal/rehearsal/shared/internal/app/service/catalogs"
	"github.com/rehearsal/rehearsal/shared/internal/app/service/runs"
	"github.com/rehearsal/rehearsal/shared/internal/buy/intake/columns"
	"github.com/rehearsal/rehearsal/shared/internal/core/auth"
	"github.com/rehearsal/rehearsal/shared/internal/core/canon"
	"github.com/rehearsal/rehearsal/shared/internal/core/refusal"
	"github.com/rehearsal/rehearsal/shared/internal/core/run"
)

// A sentFile is a file on this machine that the server has a copy of.
type sentFile struct {
	Path     string            `json:"path"`
	Label    string            `json:"label"`
	Name     string            `json:"name"`
	Settings catalogs.Settings `json:"settings"`
	// Columns is what the request says of the file's headings.
	Columns columns.Answers `json:"columns,omitempty"`
}

// storedName returns a name such as offers.csv~1f0c9a2b7d3e, unique to one person, path and machine. The hash goes after the
// extension, since the part before that names the supplier of rows that have none.
func storedName(who auth.Principal, path string) string {
	machine, _ := os.Hostname() // The person and the path serve without it.
	name := strings.TrimSpace(filepath.Base(path))
	if filepath.Ext(name) == "" {
		name += "."
	}
	return fmt.Sprintf("%s~%.12s", name, canon.Sum(fmt.Appendf(nil, "%q %q %q", who.ID, machine, path)))
}

// store makes data a catalog's latest revision, unless it is already, with the same settings.
func (c *Client) store(ctx context.Context, who auth.Principal, catalog sentFile, data []byte) error {
	latest, err := decode[catalogs.Revision](ctx, c, get("/catalogs"+segment(catalog.Name)))
	if err != nil && !refusal.Is(err, refusal.NotFound) {
		return err
	}
	if latest.Hash == canon.Sum(data) && latest.Settings == catalog.Settings {
		return nil
	}
	_, err = c.PutCatalog(ctx, who, catalog.Name, data, catalog.Settings)
	if why := refusal.As(err); why != nil {
		for i := range why.Problems {
			why.Problems[i].File = catalog.Label
		}
	}
	return err
}

func (c *Client) storeAgain(ctx context.Context, who auth.Principal, files []sentFile) error {
	for _, catalog := range files {
		data, _, err := catalogs.ReadFile(catalog.Path, catalog.Label)
		if err != nil {
			return err
		}
		err = c.store(ctx, who, catalog, data)
		// An old request must not overwrite answers about columns that were given since. So its own are sent only if the file cannot be
		// read without them.
		if refusal.Is(err, refusal.InvalidInput) && catalog.Columns != nil {
			if err = c.sendColumns(ctx, who, catalog, data); err == nil {
				err = c.store(ctx, who, catalog, data)
			}
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// resend sends today's copy of each catalog of a run that awaits a decision. A file that is gone, or is no longer a catalog,
// counts as a change of the offers.
func (c *Client) resend(ctx context.Context, who auth.Principal, id string) error {
	r, err := c.Run(ctx, who, id)
	if err != nil {
		return err
	}
	// One that is still running may have finished by the time of the decision.
	if r.Status != runs.Open && r.Status != runs.Awaiting && r.Status != runs.Running {
		return nil
	}
	files, err := c.filesBehind(ctx, who, id)
	if err != nil {
		return err
	}
	err = c.storeAgain(ctx, who, files.Catalogs)
	if !refusal.Is(err, refusal.InvalidInput) && !refusal.Is(err, refusal.LimitExceeded) {
		return err
	}
	cause := refusal.As(err)
	why := refusal.New(refusal.SourceChanged, "The offers have changed since run %s was rehearsed:", id).Then("Rehearse again with today's offers.")
	for _, p := range cause.Problems {
		why.Changes = append(why.Changes, p.String())
	}
	if len(why.Changes) == 0 {
		why.Changes = []string{cause.Message}
	}
	return why
}

const sentFormat = "rehearsal.sent/1"

// A sentRecord lists the files behind one run. It is kept on this machine, so
// that no server can say which of its files are to be read.
type sentRecord struct {
	Format   string     `json:"format"`
	Catalogs []sentFile `json:"catalogs"`
	// Lists are the files that went with the request. The Name of each is its path as the request has it.
	Lists []sentFile `json:"lists,omitempty"`
	// Inherited means that they are the files of an earlier run, which this one may no longer use.
	Inherited bool `json:"inherited,omitzero"`
}

// sentPath depends only on the run, since one server may have several addresses.
func (c *Client) sentPath(id string) string { return filepath.Join(c.dir, "sent", id+".json") }

func (c *Client) remember(id string, files sentRecord) error {
	if !run.ValidID(id) {
		return c.unexpected("no run")
	}
	if len(files.Catalogs)+len(files.Lists) == 0 {
		return nil
	}
	files.Format = sentFormat
	return writeJSON(c.sentPath(id), files)
}

func (c *Client) recall(id string) (files sentRecord, _ error) {
	if !run.ValidID(id) {
		return files, nil
	}
	if _, err := readJSON(c.sentPath(id), sentFormat, &files); err != nil {
		return files, fmt.Errorf("read which files run %s came from: %w", id, err)
	}
	return files, nil
}

// filesBehind returns the files on this machine that a run came from. One that was started
// elsewhere, as on the page, inherits those of the run that it was made from, if they still exist.
func (c *Client) filesBehind(ctx context.Context, who auth.Principal, id string) (sentRecord, error) {
	const mostAncestors = 20
	for generation := 0; generation <= mostAncestors && id != ""; generation++ {
		files, err := c.recall(id)
		if err != nil {
			return files, err
		}
		if files.Format != "" {
			files.Inherited = files.Inherited || generation > 0
			if files.Inherited {
				files.Catalogs, files.Lists = slices.DeleteFunc(files.Catalogs, sentFile.gone), slices.DeleteFunc(files.Lists, sentFile.gone)
			}
			return files, nil
		}
		r, err := c.Run(ctx, who, id)
		if err != nil {
			return files, err
		}
		id = r.Earlier
	}
	return sentRecord{}, nil
}

func (s sentFile) gone() bool {
	_, err := os.Stat(s.Path)
	return errors.Is(err, fs.ErrNotExist)
}
