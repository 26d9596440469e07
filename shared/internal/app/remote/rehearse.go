package remote

import (
	"cmp"
	"context"
	"slices"

	"github.com/rehearsal/rehearsal/shared/internal/app/service"
	"github.com/rehearsal/rehearsal/shared/internal/app/service/catalogs"
	"github.com/rehearsal/rehearsal/shared/internal/app/service/purchases"
	"github.com/rehearsal/rehearsal/shared/internal/buy/intake"
	"github.com/rehearsal/rehearsal/shared/internal/buy/intake/columns"
	"github.com/rehearsal/rehearsal/shared/internal/buy/intake/request"
	"github.com/rehearsal/rehearsal/shared/internal/core/auth"
	"github.com/rehearsal/rehearsal/shared/internal/core/refusal"
)

// Rehearse is [service.Service.Rehearse]. The files that a request names are
// sent with it.
func (c *Client) Rehearse(ctx context.Context, who auth.Principal, sub purchases.Submission) (_ service.Run, created bool, err error) {
	sub.Timezone = cmp.Or(sub.Timezone, intake.LocalZone())
	body := sub
	body.Dir, body.Key, body.Request, body.Name = "", "", nil, ""
	start := post("/jobs", service.JobRequest{Rehearse: &body})
	var files sentRecord
	switch {
	case sub.Again != "":
		files, err = c.sendAgain(ctx, who, sub.Again, sub.Rest, &body.Amend)
	case sub.Example == "":
		body.Request, body.Name = sub.Request, cmp.Or(sub.Name, "request")
		body.Files, files, err = c.attach(ctx, sub)
		start = post("/jobs/rehearse-file", body)
	}
	if err != nil {
		return service.Run{}, false, err
	}
	job, err := c.job(ctx, start.withKey(sub.Key))
	if err == nil {
		err = c.remember(job.Run, files)
	}
	if err != nil {
		return service.Run{}, false, err
	}
	run, err := c.Run(ctx, who, job.Run)
	return run, !job.Repeated, err
}

// sendAgain stores a run's catalogs as they are today, and adds its lists to some amendments. It returns the files behind the new run.
func (c *Client) sendAgain(ctx context.Context, who auth.Principal, id string, rest bool, amend *purchases.Amendments) (sentRecord, error) {
	files, err := c.filesBehind(ctx, who, id)
	if err != nil {
		return files, err
	}
	if rest {
		files.Lists = nil // A rest is of the items as they were frozen.
	}
	for _, list := range files.Lists {
		data, _, err := catalogs.ReadFile(list.Path, list.Label)
		if err != nil {
			return files, err
		}
		amend.Lists = append(amend.Lists, catalogs.Attachment{Path: list.Name, Data: data, IfSent: files.Inherited})
	}
	for _, n := range amend.Quantities {
		if n > 0 {
			files.Lists = nil // The new run's request spells its items out.
		}
	}
	return files, c.storeAgain(ctx, who, files.Catalogs)
}

type localFile struct {
	catalogs.Attachment
	at string // its absolute path
}

// readNamedFiles reads every file on this machine that a request names. Any other fault is left for the server to report, since
// it knows the organisation's matches and layouts.
func readNamedFiles(r *request.Request, sub purchases.Submission) (files []localFile, _ error) {
	var problems refusal.Problems
	for _, named := range slices.Concat(r.Basket.Lists, r.Catalogs) {
		if named.File == "" || sub.Dir == "" || slices.ContainsFunc(files, func(f localFile) bool { return f.Path == named.File }) {
			continue
		}
		f := localFile{Attachment: catalogs.Attachment{Path: named.File}}
		f.at, f.Label = sub.File().Locate(named.File)
		var err error
		f.Data, _, err = catalogs.ReadFile(f.at, f.Label)
		if why := refusal.As(err); why != nil {
			problems.Add(named.Place, why.Message, why.Remedy)
		}
		files = append(files, f)
	}
	slices.SortFunc(files, func(a, b localFile) int { return cmp.Compare(a.Path, b.Path) })
	return files, problems.Err()
}

// attach stores a request's catalogs on the server. Any other file goes with the request.
func (c *Client) attach(ctx context.Context, sub purchases.Submission) (attached []catalogs.Attachment, record sentRecord, err error) {
	r := sub.Parse()
	files, err := readNamedFiles(r, sub)
	if err != nil {
		return nil, record, err
	}
	who, err := c.me(ctx)
	if err != nil {
		return nil, record, err
	}
	for _, f := range files {
		if i := slices.IndexFunc(r.Catalogs, func(named request.Catalog) bool { return named.File == f.Path }); i >= 0 {
			ref := r.Catalogs[i]
			catalog := sentFile{
				Path: f.at, Label: f.Label, Name: storedName(who, f.at), Columns: ref.Columns,
				Settings: catalogs.Settings{Supplier: ref.Supplier, Currency: cmp.Or(ref.Currency, r.Currency.Code), Decimal: ref.Decimal, Dates: ref.Dates},
			}
			if err := c.sendColumns(ctx, who, catalog, f.Data); err != nil {
				return nil, record, err
			}
			if err := c.store(ctx, who, catalog, f.Data); err != nil {
				return nil, record, err
			}
			f.Catalog, f.Data, f.IgnoreSettings = catalog.Name, nil, true
			record.Catalogs = append(record.Catalogs, catalog)
		} else {
			record.Lists = append(record.Lists, sentFile{Path: f.at, Label: f.Label, Name: f.Path})
		}
		attached = append(attached, f.Attachment)
	}
	return attached, record, nil
}

// sendColumns has the server remember what a request says of a catalog's columns.
// Without that, it could not store a file that only those answers make readable.
func (c *Client) sendColumns(ctx context.Context, who auth.Principal, catalog sentFile, data []byte) error {
	if catalog.Columns == nil {
		return nil
	}
	// What is remembered is replaced whole, so it has to keep the earlier answers about other columns.
	all, err := c.Layouts(ctx, who)
	if err != nil {
		return err
	}
	ref := catalog.Settings.Ref()
	ref.Columns = catalog.Columns
	v, err := catalogs.Preview(intake.File{Label: catalog.Label, Data: data, Defaults: intake.Options{Memory: all.Memory()}}, ref, columns.Catalog)
	if err != nil || len(v.Headings) == 0 {
		return nil //nolint:nilerr // The server reads the same file, and says what is wrong with it.
	}
	_, err = c.RememberLayout(ctx, who, columns.Layout{Kind: v.Kind, Headings: v.Headings, Columns: v.Answers})
	return err
}
